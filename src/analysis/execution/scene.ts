import { makeLayout } from '../../algebra/construction.ts';
import { laneIndices, laneOf, mapLanes } from '../../algebra/lanes.ts';
import { type Sample, Trace } from '../../machine/trace.ts';
import { ArrayType, type Type, isScalarType, pointee, typeOf } from '../../machine/type.ts';
import { Cell, type Result, Struct, type Value, isRef } from '../../machine/value.ts';
import { Buffer } from '../../tensor/buffer.ts';
import { readNumber } from '../../tensor/fragment.ts';
import { WARP } from '../../tensor/hardware.ts';
import { type Indexer, locator } from '../../tensor/indexer.ts';
import { Pointer } from '../../tensor/iterator.ts';
import type { Mask } from '../../tensor/mask.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { Tensor } from '../../tensor/tensor.ts';
import { pictureOfValue } from '../pictures/binding.ts';
import { CELL, type Grid, type Picture } from '../pictures/picture.ts';
import type { ValuesRequest } from './result.ts';

type Shown = Pick<Sample, 'mask' | 'round'> & { readonly value: Tensor };

/** A tensor of numbers in memory, or an array of them as one. */
function asTensor(value: Value): Tensor | undefined {
  if (value instanceof Tensor)
    return value.iterator instanceof Pointer && isScalarType(pointee(value.iterator)) ? value : undefined;
  if (!(value instanceof Pointer) || value.extent === undefined) return undefined;
  const shape = [value.extent];
  let type: Type = pointee(value);
  for (; type instanceof ArrayType; type = type.of) shape.push(type.length);
  return isScalarType(type) && shape.every((extent) => extent > 0)
    ? new Tensor(value.with({ type }), makeLayout(shape, 'right'))
    : undefined;
}

/** Adds the values that memory holds now to a grid of a tensor. */
function withContents(grid: Grid, tensor: Tensor, thread: number): Grid {
  const pointer = tensor.iterator as Pointer;
  const type = pointee(pointer);
  const { holders, offsets } = grid;
  const [values, states] = [new Float64Array(offsets.length), new Uint8Array(offsets.length)];
  const locate = locator(tensor);
  const places: ReturnType<Indexer>[] = [];
  offsets.forEach((offset, cell) => {
    const holder = holders?.start[cell] ?? 0;
    if (holders && holders.start[cell + 1] === holder) return void (states[cell] = CELL.absent);
    const lane = holders?.thread[holder] ?? thread;
    const at = holders
      ? laneOf((places[holders.value[holder]] ??= locate(holders.value[holder])), lane)
      : offset * type.bits + (pointer.region?.start ?? 0);
    const value = isScalarType(type) && type.bits <= 64 ? readNumber(pointer.buffer, type, lane, at) : undefined;
    values[cell] = value ?? NaN;
    states[cell] = value === undefined ? CELL.unknown : CELL.known;
  });
  return { ...grid, contents: { values, states } };
}

/** The tensors, arrays and numbers that a block has named so far. */
export class Scene {
  private readonly named = new Map<string, Shown[]>();

  private readonly numbers = new Map<string, { readonly held: Cell | Scalar; readonly mask: Mask }[]>();

  add(name: string, value: Result, mask: Mask): void {
    if (value instanceof Scalar || (value instanceof Cell && isScalarType(typeOf(value.value)))) {
      const others = this.numbers.get(name)?.filter((number) => !mask.on[number.mask.first]) ?? [];
      this.numbers.set(name, [{ held: value, mask }, ...others]);
    }
    if (isRef(value)) return;
    if (value instanceof Struct)
      for (const [field, cell] of value.fields) this.add(`${name}.${field}`, cell.value, mask);
    const tensor = asTensor(value);
    if (!tensor) return;
    // Groups of threads that run apart each have a variable of their own.
    const others = this.named.get(name)?.filter((shown) => !mask.on[shown.mask.first]) ?? [];
    this.named.set(name, [{ value: tensor, mask, round: undefined }, ...others]);
  }

  get names(): string[] {
    return [...this.named.keys()];
  }

  get numberNames(): string[] {
    return [...this.numbers.keys()];
  }

  /** Each thread's value of a variable, with a row for each warp. */
  private ofThreads(name: string, running: Mask): Shown | undefined {
    const owners = (this.numbers.get(name) ?? []).map(({ held, mask }) => ({
      mask,
      value: held instanceof Cell ? held.value : held,
    }));
    const type = owners.length > 0 ? typeOf(owners[0].value) : undefined;
    if (!isScalarType(type)) return undefined;
    const shape = [Math.ceil(running.lanes / WARP), Math.min(running.lanes, WARP)];
    const buffer = new Buffer({
      space: 'host',
      bits: shape[0] * WARP * type.bits,
      copies: 1,
      held: true,
      zeroed: false,
      address: 0,
    });
    const at = mapLanes(laneIndices(running.lanes), (thread) => thread * type.bits);
    for (const { value, mask } of owners) if (value instanceof Scalar) buffer.write(value, type.bits, at, mask);
    const value = new Tensor(new Pointer(buffer, 0, type), makeLayout(shape, 'right'));
    return { value, mask: running, round: undefined };
  }

  /** `running` are the threads whose variable is meant, if they have one. */
  picture(name: string, running: Mask, request: ValuesRequest): Picture | undefined {
    const all = this.named.get(name);
    const shown = all?.find(({ mask }) => mask.on[running.first]) ?? all?.[0] ?? this.ofThreads(name, running);
    if (!shown) return undefined;
    // A partition is drawn on its parent tile, which the picture calls by its name.
    const trace = new Trace();
    Object.assign(trace, { bindings: [...this.named].map(([own, samples]) => ({ name: own, samples })) });
    const thread = shown.mask.on[request.thread ?? -1] ? (request.thread ?? 0) : shown.mask.first;
    const picture = pictureOfValue(trace, name, shown, { ...request, thread, binding: 0 });
    const isOwn = shown.value.iterator instanceof Pointer && shown.value.iterator.buffer.copies > 1;
    return {
      ...picture,
      tabs: picture.tabs.map(({ id, label }) => ({ id, label: id === 'offsets' ? `Thread ${thread}` : label })),
      followsThread: picture.followsThread || (isOwn && picture.tab === 'offsets'),
      grids: picture.grids.slice(0, 1).map((grid) => withContents(grid, shown.value, thread)),
    };
  }
}
