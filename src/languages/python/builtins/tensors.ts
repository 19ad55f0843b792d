import { Basis, type IntTuple, asCoordinate, asInt, isInt } from '../../../algebra/int-tuple.ts';
import { commonDivisor, divisorOf } from '../../../algebra/int.ts';
import { laneOf, mapLanes } from '../../../algebra/lanes.ts';
import { type AnyLayout, ComposedLayout, Layout, isLayout, offsetIn, plainPart } from '../../../algebra/layout.ts';
import { dynamicParts } from '../../../algebra/measure.ts';
import { Swizzle } from '../../../algebra/swizzle.ts';
import { leaves } from '../../../algebra/tree.ts';
import { walkable } from '../../../cute/copy.ts';
import { nthElement } from '../../../cute/elements.ts';
import { holdingsOf } from '../../../machine/holdings.ts';
import { after } from '../../../machine/step.ts';
import { fromTerm, toTerm } from '../../../machine/terms.ts';
import { Stored, Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import { BOOL, type ScalarType } from '../../../numerics/scalar-type.ts';
import { setFragmentOrigin } from '../../../tensor/fragment-origin.ts';
import { sizeOf } from '../../../tensor/indexer.ts';
import { Counter, Pointer, type PointerFields } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Tensor, view } from '../../../tensor/tensor.ts';
import { known, requireRoom } from '../compile/collection.ts';
import type { Context } from '../compile/context.ts';
import { fail } from '../compile/error.ts';
import { indexOf } from '../compile/iteration.ts';
import { oneOf, selected } from '../compile/merge.ts';
import { converted } from '../compile/number.ts';
import { loadElement, requireStorable, setTensorItem, storeElement, tensorItem } from '../compile/subscript.ts';
import { alignmentOf, spaceName } from '../compile/text.ts';
import { NONE, Vector, flag, standsFor } from '../compile/value.ts';
import { asVector, broadcast, broadcastShape } from '../compile/vector.ts';
import { toRuntime } from './bridge.ts';
import { expect, natives } from './native.ts';
import { bitcast } from './numbers.ts';

const tensorOf = (value: Value): Tensor => expect(value, Tensor, 'a tensor');
const pointerOf = (value: Value): Pointer => expect(value, Pointer, 'a pointer');

/** In elements: the widest vector that the layout's run of stride 1 holds, and that every other stride is a multiple of. */
function maxAlignment(layout: AnyLayout): number {
  const { shape, stride } = plainPart(layout);
  const strides = leaves(stride);
  let modes = leaves(shape)
    .map((extent, i) => [asInt(extent), strides[i]] as const)
    .filter(([extent, by]) => extent !== 1 && by !== 0);
  let run = 1;
  for (let next; (next = modes.find(([, by]) => by === run));) {
    const [extent] = next;
    modes = modes.toSpliced(modes.indexOf(next), 1);
    run *= divisorOf(extent);
    if (typeof extent !== 'number') break;
  }
  const bounds = modes.map(([, by]) => (isInt(by) ? divisorOf(by) : 1));
  if (layout instanceof ComposedLayout) {
    const offset = offsetIn(layout);
    bounds.push(
      layout.outer instanceof Swizzle ? (layout.outer.bits > 0 ? 2 ** layout.outer.base : 0) : 1,
      isInt(offset) ? divisorOf(offset) : 1,
    );
  }
  return bounds.reduce(commonDivisor, run);
}

function isPositive(value: Value): boolean {
  if (isTupleValue(value)) return value.every(isPositive);
  return value instanceof Scalar ? value.type.category === 'integer' : typeof value === 'number' && value > 0;
}

function isStatic(value: Value): boolean {
  if (isTupleValue(value)) return value.every(isStatic);
  if (value instanceof Basis) return typeof value.scale === 'number';
  if (value instanceof Scalar || (value instanceof Unknown && value.type)) return false;
  return isLayout(value) ? dynamicParts(value).length === 0 : !(known(value) instanceof Tensor);
}

function load(cx: Context, tensor: Tensor): Vector {
  const { m } = cx;
  const { type, buffer } = pointerOf(tensor.iterator);
  const length = cx.isDry ? sizeOf(tensor) : walkable(m, tensor);
  requireRoom(length);
  const isBlank = cx.isDry || (buffer.isBlank && buffer.space === 'register');
  const items = isBlank
    ? Array<Value>(length).fill(new Unknown(buffer.cause, type as ScalarType))
    : Array.from({ length }, (_, i) => loadElement(cx, nthElement(m, tensor, i)));
  return new Vector(items, fromTerm(m, tensor.layout.shape), type as ScalarType, holdingsOf(m)?.of(tensor));
}

function store(cx: Context, tensor: Tensor, { items, type, held }: Vector): Value {
  const pointer = pointerOf(tensor.iterator);
  const { buffer } = pointer;
  if (items.length !== sizeOf(tensor))
    fail('ValueError', `the tensor has ${sizeOf(tensor)} elements, and the value ${items.length}`);
  requireStorable(type, tensor);
  const isIdle =
    cx.isDry || (buffer.isBlank && buffer.space === 'register' && items.every((item) => item instanceof Unknown));
  const run = (): void => {
    if (isIdle) storeElement(cx, new Stored(pointer.element()), items[0]);
    else
      for (let i = 0, length = walkable(cx.m, tensor); i < length; i++)
        storeElement(cx, nthElement(cx.m, tensor, i), items[i]);
  };
  const holdings = holdingsOf(cx.m);
  if (holdings) holdings.write(tensor, held && ((i) => held[i]), run);
  else run();
  return NONE;
}

function where(cx: Context, condition: Value, a: Value, b: Value): Value {
  const { mask } = cx.m;
  if (!(condition instanceof Scalar)) return oneOf(mask, a, b, (condition as Unknown).cause);
  const [yes, no] = [mask.where(condition.data), mask.where(condition.data, false)];
  return yes && no ? selected(yes, a, b) : yes ? a : b;
}

export const tensorNatives = natives({
  _is_static: (_cx, value: Value) => flag(isStatic(toRuntime(value))),
  _is_positive: (_cx, value: Value) => flag(isPositive(value)),
  _max_alignment: (_cx, layout: AnyLayout) => maxAlignment(layout),
  _swizzle(cx, ...parts: Value[]) {
    const swizzle = new Swizzle(indexOf(cx, parts[0]), indexOf(cx, parts[1]), indexOf(cx, parts[2]));
    cx.m.made(swizzle, 'Swizzle', parts);
    return swizzle;
  },
  _swizzle_parts: (_cx, { bits, base, shift }: Swizzle) => [bits, base, shift],
  _basis: (cx, scale: Value, path: readonly number[]) => new Basis(asInt(toTerm(cx.m, scale) as IntTuple), path),
  _basis_parts: (cx, { scale, path }: Basis) => [fromTerm(cx.m, scale), path],
  _as_coordinate: (cx, value: Value) => (value instanceof Basis ? fromTerm(cx.m, asCoordinate(value)) : value),
  _plain: (_cx, value: Value) => standsFor(value),
  _iterator(cx, given: Value) {
    const { iterator } = tensorOf(given);
    return iterator instanceof Counter ? fromTerm(cx.m, iterator.origin) : iterator;
  },
  _counter: (cx, origin: Value) => new Counter(toTerm(cx.m, toRuntime(origin)) as IntTuple),
  /** The same elements under another layout, which pictures can still trace to this tensor. */
  _view(_cx, given: Value, layout: Value) {
    const tensor = tensorOf(given);
    return view(tensor, () => (isLayout(layout) ? layout : expect(layout, Layout, 'a layout')));
  },
  _pointer_parts(_cx, given: Value) {
    const pointer = pointerOf(given);
    return [pointer.type as Value, spaceName(pointer), alignmentOf(pointer), pointer.swizzle ?? NONE];
  },
  /** The same address with another type, space, alignment in bytes, or swizzle. `None` keeps each but the swizzle. */
  _pointer_with(cx, given: Value, type: Value, space: Value, alignment: Value, swizzle: Value) {
    const pointer = pointerOf(given);
    return pointer.with({
      type: type === NONE ? pointer.type : (known(type) as ScalarType),
      tag: space === NONE ? pointer.tag : space === 'generic' ? undefined : (space as PointerFields['tag']),
      alignment: 8 * (alignment === NONE ? alignmentOf(pointer) : indexOf(cx, alignment)),
      swizzle: swizzle instanceof Swizzle && swizzle.bits > 0 ? swizzle : undefined,
    });
  },
  /** Gives the bytes from the pointer on a name of their own. */
  _name_region(cx, given: Value, name: string, bytes: Value) {
    const pointer = pointerOf(given);
    return typeof pointer.at === 'number'
      ? pointer.with({ region: { name, start: pointer.at, bits: 8 * indexOf(cx, bytes) } })
      : pointer;
  },
  _address_of(cx, given: Value, type: ScalarType) {
    const pointer = pointerOf(given);
    if (pointer.buffer.space === 'host') cx.addressed.add(pointer.buffer);
    const address = cx.m.heap.addressOf(pointer);
    return cx.m.mask.find(address, Number.isNaN) >= 0
      ? new Unknown('the address is not known', type)
      : converted(cx, new Scalar(type, address), type);
  },
  /** An address that lies in no known buffer gives memory of unknown size and contents. */
  _pointer_at(cx, given: Value, type: ScalarType, space: string) {
    const { heap, mask } = cx.m;
    const address = toRuntime(given);
    const data = address instanceof Scalar ? address.data : typeof address === 'number' ? address : NaN;
    const start = laneOf(data, mask.first);
    const buffer = [...cx.addressed].find(({ address: own, bits }) => start >= own && start < own + bits / 8);
    if (buffer)
      return new Pointer(
        buffer,
        mapLanes(data, (byte) => 8 * (byte - buffer.address)),
        type,
      );
    const found = data === 0 || mask.find(data, Number.isNaN) >= 0 ? undefined : heap.pointerAt(data, mask.first, type);
    return (
      found ??
      heap
        .allocate({ space: space === 'smem' && !cx.isDry ? 'shared' : 'global', type, count: NaN })
        .with({ at: Number.isNaN(data) ? NaN : 0 })
    );
  },
  /** A tensor in registers, which the DSL aligns to 32 bytes. */
  _in_registers(_cx, given: Value) {
    const { iterator, layout, step, owns } = tensorOf(given);
    return iterator instanceof Pointer && owns
      ? new Tensor(iterator.with({ tag: 'rmem', alignment: 256 }), layout, step, owns)
      : given;
  },
  /** Pictures draw the registers on the tensor that they are made like. */
  _standing_for(_cx, registers: Value, model: Value) {
    const like = standsFor(model);
    return like instanceof Tensor ? setFragmentOrigin(tensorOf(registers), () => like) : registers;
  },
  _aligned(_cx, pointer: Pointer, bytes: number) {
    const [alignment, start] = [8 * bytes, 8 * (pointer.buffer.address % bytes)];
    return pointer.with({
      alignment,
      at: mapLanes(pointer.at, (at) => Math.ceil((start + at) / alignment) * alignment - start),
    });
  },
  _item: (cx, tensor: Value, index: Value) => tensorItem(cx, tensorOf(tensor), index),
  _set_item: (cx, tensor: Value, index: Value, value: Value) =>
    after(setTensorItem(cx, tensorOf(tensor), index, value), () => NONE),
  _load: (cx, tensor: Value) => load(cx, tensorOf(tensor)),
  _store: (cx, tensor: Value, data: Value) =>
    store(cx, tensorOf(tensor), expect(data, Vector, 'a TensorSSA, such as .load() gives')),
  /** From a tuple of numbers, or from the elements of a TensorSSA. */
  _vector(cx, source: readonly Value[] | Vector, shape: Value, type: ScalarType) {
    const { items, held } = source instanceof Vector ? source : { items: source, held: undefined };
    let last: Value = 0;
    const own = items.map((item, i) => (i > 0 && item === items[i - 1] ? last : (last = converted(cx, item, type))));
    return new Vector(own, shape, type, held);
  },
  _vector_parts: (_cx, { items, shape, type }: Vector) => [items, shape, type],
  _broadcast: (_cx, vector: Vector, shape: number) => broadcast(vector, broadcastShape(vector.shape as number, shape)),
  _bitcast_all: (cx, { items, type }: Vector, to: ScalarType) => bitcast(cx, items, type, known(to)),
  /** One element, at an index that may differ between threads. */
  _vector_item(cx, { items, type }: Vector, index: Value) {
    if (index instanceof Unknown || (cx.isDry && index instanceof Scalar))
      return new Unknown(index instanceof Unknown ? index.cause : 'its index is not known', type);
    if (!(index instanceof Scalar) || cx.m.mask.uniform(index.data) !== undefined)
      return (
        items[indexOf(cx, index)] ??
        fail('IndexError', `there is no element ${indexOf(cx, index)} among ${items.length}`)
      );
    const { data } = index;
    return items.reduce((rest, item, i) =>
      where(
        cx,
        new Scalar(
          BOOL,
          (data as Float64Array).map((own) => Number(own === i)),
        ),
        item,
        rest,
      ),
    );
  },
  _where(cx, ...operands: Value[]) {
    const vectors = operands.map(
      (operand) =>
        asVector(operand) ??
        (known(operand), fail('TypeError', 'it takes TensorSSA values and numbers. Call .load() on a tensor first')),
    );
    const shape = vectors.map((vector) => vector.shape as number).reduce((a, b) => broadcastShape(a, b) as number);
    const [condition, a, b] = vectors.map((vector) => broadcast(vector, shape));
    return new Vector(
      condition.items.map((item, i) => where(cx, item, a.items[i], b.items[i])),
      shape,
      a.type,
    );
  },
});
