import { valueOf } from '../../algebra/int.ts';
import { product } from '../../algebra/int-tuple.ts';
import { laneOf } from '../../algebra/lanes.ts';
import { ComposedLayout, plainPart } from '../../algebra/layout.ts';
import { cosize } from '../../algebra/measure.ts';
import { Swizzle } from '../../algebra/swizzle.ts';
import { wrap } from '../../algebra/tree.ts';
import type { TensorMap } from '../../atoms/tma-tensor-map.ts';
import type { Space } from '../../machine/report.ts';
import type { BindingRecord, Launch, Slot, Trace } from '../../machine/trace.ts';
import { ArrayType, RecordType } from '../../machine/type.ts';
import { Stored, Struct, type Value } from '../../machine/value.ts';
import { CHAR } from '../../numerics/scalar-type.ts';
import { Buffer } from '../../tensor/buffer.ts';
import { type ElementType, Pointer, type Region } from '../../tensor/iterator.ts';
import { Tensor } from '../../tensor/tensor.ts';
import { parametersOf } from '../execution/operand.ts';
import { hasWholeOperands, matrixLayout } from '../pictures/matrix.ts';

// Which array or variable of the program an address belongs to, and what the program calls it.

export const UNNAMED = 'registers';

/** A named tensor, array or pointer. */
interface View {
  readonly id: number;
  readonly record: BindingRecord;
  readonly pointer: Pointer;
  readonly tensor?: Tensor;
}

/** An array or a variable, as one instruction sees it. */
export interface Place {
  readonly space: Space | 'constant';
  /** Places with the same key are the same storage, under whichever name. */
  readonly key: string;
  readonly name: string;
  /** For single variables that one instruction takes together: their names. */
  readonly members?: readonly string[];
  readonly extents: readonly number[];
  readonly type?: string;
  /** NaN where it is not known. */
  readonly bits: number;
  readonly swizzle?: string;
  /** For shared memory: the byte at which it starts, and its number of stages. */
  readonly address?: number;
  readonly stages?: number;
  /** The value that names it: its `Binding.id`, and the tensor if it is one. */
  readonly binding?: number;
  readonly tensor?: Tensor;
}

export function pointerOf(value: Value): Pointer | undefined {
  const pointer = value instanceof Tensor ? value.iterator : value instanceof Stored ? value.pointer : value;
  return pointer instanceof Pointer ? pointer : undefined;
}

/** A struct that holds one array and nothing else, as a wmma fragment does, is that array. */
export function storageOf(value: Value): Pointer | undefined {
  if (!(value instanceof Struct) || value.fields.size !== 1) return pointerOf(value);
  const [{ value: only }] = value.fields.values();
  const array = storageOf(only);
  return array?.extent === undefined ? undefined : array;
}

/**
 * The kernel's parameter that leads to a bit of a buffer, and the bits from there to the next parameter or the buffer's
 * end. It has the elements' own type, which a cast to vectors hides.
 */
export function parameterOf(
  launch: Launch,
  buffer: Buffer,
  bit: number,
): { name: string; pointer: Pointer; bits: number } | undefined {
  const all = parametersOf(launch).flatMap(([name, value]) => {
    const pointer = pointerOf(value);
    const isOwn = pointer?.buffer === buffer && pointer.type.bits > 0;
    return isOwn ? { name: name.replace(/\.\w+_$/, ''), pointer, start: laneOf(pointer.at, 0) } : [];
  });
  const ordered = all.toSorted((a, b) => b.start - a.start);
  const found = ordered.find(({ start }) => start <= bit) ?? ordered.at(-1);
  if (!found) return undefined;
  return { ...found, bits: (ordered.findLast(({ start }) => start > found.start)?.start ?? buffer.bits) - found.start };
}

/** A tensor, then the one that it was cut from, and so on. */
function ancestry(tensor: Tensor | undefined): Tensor[] {
  return tensor ? [tensor, ...ancestry(tensor.step?.parent)] : [];
}

function extentsOf({ layout }: Tensor): number[] {
  const { shape } = hasWholeOperands(layout) ? matrixLayout(layout) : layout;
  return wrap(shape).map((mode) => laneOf(valueOf(product(mode)), 0));
}

function arrayOf(type: ElementType): ArrayType | undefined {
  if (type instanceof RecordType) return type.fields.length === 1 ? arrayOf(type.fields[0].type) : undefined;
  return type instanceof ArrayType ? type : undefined;
}

type Shaped = Pick<View, 'pointer' | 'tensor'>;
type Shape = Pick<Place, 'extents' | 'type' | 'bits' | 'swizzle' | 'stages'>;

function shapeOf({ pointer, tensor }: Shaped): Shape {
  if (tensor) {
    const { layout } = tensor;
    const extents = extentsOf(tensor);
    const { name, bits } = pointer.descriptor?.of ?? pointer.type;
    const swizzle =
      layout instanceof ComposedLayout && layout.outer instanceof Swizzle ? layout.outer : pointer.swizzle;
    const elements =
      pointer.buffer.space === 'shared' ? valueOf(cosize(plainPart(layout))) : extents.reduce((a, b) => a * b, 1);
    const stages = extents.slice(2).reduce((a, b) => a * b, 1);
    return { extents, type: name, bits: elements * bits, swizzle: swizzle?.bits ? String(swizzle) : undefined, stages };
  }
  const extents = pointer.extent === undefined ? [] : [pointer.extent];
  let type: ElementType = pointer.type;
  for (let array; (array = arrayOf(type)); type = array.of) extents.push(array.length);
  const isArray = Number.isFinite(pointer.extent);
  const stages = extents.slice(0, -2).reduce((a, b) => a * b, 1);
  return {
    extents: isArray ? extents : [],
    // PTX and iterators count in bytes, whatever the elements are.
    type: type === CHAR && !isArray ? undefined : type.name,
    bits: isArray ? (pointer.extent ?? 0) * pointer.type.bits : NaN,
    stages,
  };
}

const startOf = ({ pointer }: View): number => laneOf(pointer.at, 0);

/** Whether a pointer to numbers starts where one of another type, which was cut from the allocation earlier, does. */
function isPlainReuse(view: View, arrays: readonly View[]): boolean {
  const { type, buffer } = view.pointer;
  const isBefore = (other: View): boolean =>
    other.id < view.id &&
    other.record.name !== buffer.name &&
    other.pointer.type.name !== type.name &&
    startOf(other) === startOf(view);
  return !view.tensor && !(type instanceof RecordType) && arrays.some(isBefore);
}

export class Places {
  private readonly views = new Map<Buffer, View[]>();
  private readonly named = new Map<Tensor, View>();
  /** By buffer: the views at which its arrays begin. */
  private readonly arrays = new Map<Buffer, View[]>();

  constructor(
    private readonly trace: Trace,
    private readonly launch: Launch,
  ) {
    trace.bindings.forEach((record, id) => {
      if (record.path.launch !== launch && record.path.launch !== undefined) return;
      for (const { value } of record.samples) {
        const pointer = storageOf(value);
        if (!pointer) continue;
        const view = { id, record, pointer, tensor: value instanceof Tensor ? value : undefined };
        const views = this.views.get(pointer.buffer) ?? [];
        this.views.set(pointer.buffer, views);
        if (views.at(-1)?.record !== record) views.push(view);
        const known = view.tensor && this.named.get(view.tensor);
        if (view.tensor && (!known || (!known.record.path.launch && record.path.launch)))
          this.named.set(view.tensor, view);
      }
    });
  }

  /** The `Binding.id` of a tensor, or of the nearest one that it was cut from. */
  bindingOf(tensor: Tensor | undefined): number | undefined {
    return ancestry(tensor).flatMap((each) => this.named.get(each) ?? [])[0]?.id;
  }

  /** The `Binding.id` of a tensor that lies in a shared place, such as the tile that a descriptor describes. */
  bindingWithin({ address = NaN, bits }: Place): number | undefined {
    const isWithin = (view: View): boolean => {
      const { space, address: base } = view.pointer.buffer;
      const offset = 8 * (base - address) + startOf(view);
      return view.tensor !== undefined && space === 'shared' && offset >= 0 && offset < bits;
    };
    return [...this.views.values()].flat().find(isWithin)?.id;
  }

  /** The place that a pointer, or a tensor with that pointer, is in. `bit` is one of its addresses, at the run's `step`. */
  at(pointer: Pointer, tensor?: Tensor, bit = laneOf(pointer.at, 0), step = Infinity): Place {
    const { buffer } = pointer;
    const root = ancestry(tensor).at(-1);
    // A library's tensors have no recorded names, but they have their shapes.
    const unnamed = root?.iterator instanceof Pointer ? { pointer: root.iterator, tensor: root } : undefined;
    if (buffer.space === 'register') return this.registers(buffer, unnamed ?? { pointer });
    const whole = ancestry(tensor)
      .flatMap((each) => this.named.get(each) ?? [])
      .at(-1);
    const views = this.views.get(buffer) ?? [];
    if (buffer.space === 'shared') {
      // An address that went through an integer no longer knows its member of a shared-storage struct.
      const holds = ({ pointer: { region } }: View): boolean =>
        region !== undefined && region.start <= bit && bit < region.start + region.bits;
      const member = pointer.region || whole ? undefined : views.findLast(holds)?.pointer;
      const region = member?.region ?? pointer.region ?? this.member(buffer, bit, step);
      return this.shared(pointer.with({ region, extent: pointer.extent }), whole, bit, unnamed);
    }
    const tensors = views.filter((each) => each.tensor && !each.tensor.step);
    const view = whole ?? tensors.find(({ record }) => record.path.launch) ?? tensors.at(0);
    const parameter = parameterOf(this.launch, buffer, bit);
    const name =
      (view?.record.path.launch ? view.record.name : whole?.record.name) ??
      parameter?.name ??
      view?.record.name ??
      (pointer.name || `${buffer.space} memory`);
    const shape = shapeOf(view ?? parameter ?? (buffer.space === 'tmem' ? unnamed : undefined) ?? { pointer });
    const allocated = parameter?.bits ?? buffer.bits;
    const isFlat = buffer.space === 'global' && Number.isNaN(shape.bits) && Number.isFinite(allocated);
    const bits = isFlat ? allocated : shape.bits;
    const elements = bits / (parameter ?? { pointer }).pointer.type.bits;
    const extents =
      isFlat && Number.isInteger(elements) && shape.type && shape.extents.length === 0 ? [elements] : shape.extents;
    const key =
      buffer.space === 'tmem' ? `tmem ${laneOf((unnamed?.pointer ?? pointer).at, 0)}` : `${buffer.address} ${name}`;
    return {
      ...shape,
      extents,
      bits,
      space: buffer.isConstant ? 'constant' : buffer.space,
      key,
      name,
      binding: whole?.id,
      tensor: view?.tensor,
    };
  }

  /** The global side of a TMA copy, whose tensor holds coordinates. */
  behindTensorMap(pointer: Pointer, coordinates: Tensor): Place {
    const place = this.at(pointer);
    const lineage = ancestry(coordinates);
    const named = (tensor: Tensor): BindingRecord[] =>
      this.trace.bindings.filter(({ samples, path }) => path.launch === this.launch && samples[0].value === tensor);
    const whole = lineage.findLast((tensor) => named(tensor).length > 0);
    if (!whole) return place;
    const [{ name }] = named(whole);
    const [partition] = lineage.flatMap(named);
    const extents = extentsOf(whole);
    const bits = extents.reduce((a, b) => a * b, pointer.type.bits);
    return {
      ...place,
      key: `${pointer.buffer.address} ${name}`,
      name,
      extents,
      bits,
      binding: this.trace.bindings.indexOf(partition),
    };
  }

  /** The global side of a TMA copy outside CuTe. */
  ofTensorMap(name: string, map: TensorMap | undefined): Place {
    if (!map) return { ...variable(name || 'a tensor map'), space: 'global', key: `map ${name}` };
    const { base, extents } = map;
    const place = this.at(base);
    return {
      ...place,
      key: `${base.buffer.address} at ${laneOf(base.at, 0)}`,
      name: name || place.name,
      extents: extents.toReversed(),
      type: base.type.name,
      bits: extents.reduce((a, b) => a * b, base.type.bits),
    };
  }

  of({ home, name, region, at }: Slot, type: ElementType = { name: '', bits: 8 }): Place {
    if (!(home instanceof Buffer)) return variable(name);
    const pointer = new Pointer(home, at, type).with({ region });
    return this.at(pointer);
  }

  /** A fragment that a loop declares is new in each round, so registers go by their name in the outermost function. */
  private registers(buffer: Buffer, unnamed: Shaped): Place {
    const views = this.views.get(buffer) ?? [];
    const depth = Math.min(...views.map(({ record }) => record.path.depth));
    const view = views.find(({ record }) => record.path.depth === depth);
    const name = view?.record.name ?? (buffer.name || UNNAMED);
    const { tensor } = view ?? unnamed;
    return { ...variable(name), ...shapeOf(view ?? unnamed), bits: buffer.bits, binding: tensor && view?.id, tensor };
  }

  /** For memory of which the program names no part. The members of a union take turns, so the last one named is meant. */
  private member(buffer: Buffer, bit: number, step: number): Region | undefined {
    const namesPart = ({ record, pointer, tensor }: View): boolean =>
      tensor !== undefined || (record.name !== buffer.name && !(pointer.type instanceof RecordType));
    if (this.arraysOf(buffer).some(namesPart)) return undefined;
    return this.trace.sharedMembers.findLast(
      (each) => each.buffer === buffer && each.step <= step && each.start <= bit && bit < each.start + each.bits,
    );
  }

  /** One allocation is often cut into arrays by hand: each whole tensor begins one, and so does a pointer outside them. */
  private arraysOf(buffer: Buffer): View[] {
    const known = this.arrays.get(buffer);
    if (known) return known;
    const fixed = (this.views.get(buffer) ?? []).filter(
      ({ pointer, tensor, record }) =>
        typeof pointer.at === 'number' &&
        pointer.at >= 0 &&
        !tensor?.step &&
        !record.samples[0].round &&
        record.role === 'variable',
    );
    const isShaped = (view: View): boolean => view.tensor !== undefined || shapeOf(view).extents.length > 1;
    const arrays: View[] = [];
    for (const view of [...fixed.filter(isShaped), ...fixed.filter((each) => !isShaped(each))]) {
      const isInside = (outer: View): boolean =>
        isShaped(outer) &&
        (!view.tensor || view.record.path.depth > outer.record.path.depth) &&
        outer.pointer.name === view.pointer.name &&
        startOf(outer) < startOf(view) &&
        startOf(view) < startOf(outer) + shapeOf(outer).bits;
      if (!arrays.some(isInside)) arrays.push(view);
    }
    this.arrays.set(buffer, arrays);
    return arrays;
  }

  private shared(pointer: Pointer, whole: View | undefined, bit: number, unnamed: Shaped | undefined): Place {
    const { buffer, region } = pointer;
    const [first, end] = region ? [region.start, region.start + region.bits] : [0, buffer.bits];
    const endsBefore = (view: View): boolean =>
      view !== whole && view.tensor !== undefined && startOf(view) + shapeOf(view).bits <= bit;
    const all = this.arraysOf(buffer).filter((view) => view.pointer.name === pointer.name && !endsBefore(view));
    // An epilogue may use the same bytes again as an array of another type, which the arrays before it do not cut short.
    const ofType = all.filter((view) => view.pointer.type.name === pointer.type.name);
    const isReuse = !whole && ofType.some((view) => startOf(view) <= bit && isPlainReuse(view, all));
    const arrays = isReuse ? ofType : all;
    const own = whole && arrays.includes(whole) ? whole : undefined;
    const passed = this.arraysOf(buffer)
      .filter(endsBefore)
      .map((view) => startOf(view) + shapeOf(view).bits);
    const starts = arrays.map(startOf).filter((each) => each <= bit);
    const isWithin = arrays.some((view) => view.tensor && startOf(view) <= bit);
    const start = own ? startOf(own) : Math.max(first, ...starts, ...(isWithin ? [] : passed));
    const here = arrays.filter((view) => startOf(view) === start);
    const next = Math.min(end, ...arrays.map(startOf).filter((each) => each > start));
    // Of the names for one address, a pointer that was cut from the allocation says more than the allocation's own.
    const isCut = (view: View): boolean =>
      view.tensor !== undefined || (view.record.name !== buffer.name && (isReuse || next < end));
    const view = own ?? here.find(isCut) ?? here.at(0);
    const shaped: Shaped = view ?? (unnamed?.pointer.at === start ? unnamed : { pointer });
    const shape = shapeOf(shaped);
    const bits = shape.bits > 0 ? shape.bits : Number.isFinite(next) ? next - start : NaN;
    const name = view?.record.name ?? (pointer.name || 'shared memory');
    const address = buffer.address + start / 8;
    const binding = view?.tensor && view.id;
    return { ...shape, bits, space: 'shared', key: `shared ${address}`, name, address, binding, tensor: shaped.tensor };
  }
}

export function variable(name: string): Place {
  return { space: 'register', key: `register ${name}`, name, extents: [], bits: NaN };
}
