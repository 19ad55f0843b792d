import { Dynamic, valueOf } from '../../algebra/int.ts';
import { type Lanes, hasUnknown, laneIndices, laneOf } from '../../algebra/lanes.ts';
import { Layout, UNIT, plainPart } from '../../algebra/layout.ts';
import { coprofile, cosize, dynamicParts } from '../../algebra/measure.ts';
import { mapDynamic } from '../../algebra/term.ts';
import { locator, sizeOf } from '../../tensor/indexer.ts';
import { Counter, Pointer, baseIterator } from '../../tensor/iterator.ts';
import { Mask } from '../../tensor/mask.ts';
import { fragmentOriginOf } from '../../tensor/fragment-origin.ts';
import { type Step, Tensor } from '../../tensor/tensor.ts';

/** How the threads' copies of a tensor lie on a tile that they all share. */
export interface Sharing {
  readonly parent: Tensor;
  /** The parent, or if its start is not known, the same layout counted from that start. */
  readonly tile: Tensor;
  /** With an offset, and perhaps strides, for each thread. */
  readonly share: Tensor;
  readonly threads: Mask;
  readonly step?: Step;
  /** Set if the program asked for one thread's share only, and the others were worked out for the picture. */
  readonly isExtended: boolean;
  /** For values in registers: the index in `share` that each stands for, and its register. */
  readonly registers?: readonly { readonly value: number; readonly index: number; readonly register: number }[];
}

/** The run-time numbers that settle where a tensor's elements are. */
function numbersOf({ iterator, layout }: Tensor): Lanes[] {
  const base = baseIterator(iterator);
  const numbers = dynamicParts(layout).map(({ data }) => data);
  if (base instanceof Pointer) numbers.push(base.at, base.type.bits);
  else mapDynamic(base.origin, (n) => (numbers.push(n.data), n));
  return numbers;
}

function laneCount(tensor: Tensor): number {
  return Math.max(1, ...numbersOf(tensor).map((data) => (typeof data === 'number' ? 1 : data.length)));
}

export function variesByThread(tensor: Tensor): boolean {
  return laneCount(tensor) > 1;
}

export const UNKNOWN_START = 'Where this starts in memory is not known, so offsets are counted from its own start.';

/** A tensor whose start is not known, as one that counts from that start. Its layout still says where its elements are. */
export function fromOwnStart(tensor: Tensor): Tensor | undefined {
  const { iterator, layout } = tensor;
  const isAdrift = numbersOf(new Tensor(iterator, UNIT)).some(hasUnknown);
  return isAdrift && !(iterator instanceof Pointer && iterator.swizzle)
    ? new Tensor(new Counter(coprofile(plainPart(layout))), layout)
    : undefined;
}

/** The steps that made a tensor, first to last. */
function historyOf(tensor: Tensor): Step[] {
  const steps: Step[] = [];
  for (let { step } = tensor; step; step = step.parent.step) steps.push(step);
  return steps.reverse();
}

const MOST_THREADS = 1024;

const ROW = 32;

/** A view that each thread made from its own pointer has no parent, so it is drawn on the memory that it spans. */
function onMemory(share: Tensor, threads: Mask): Sharing | undefined {
  const { iterator, layout } = share;
  if (!(iterator instanceof Pointer) || iterator.buffer.copies > 1 || threads.lanes !== laneCount(share))
    return undefined;
  const starts: number[] = [];
  threads.forEach((lane) => starts.push(iterator.offsetAt(lane)));
  const firstRow = Math.floor(Math.min(...starts) / ROW);
  const rows = Math.ceil((Math.max(...starts) + valueOf(cosize(layout))) / ROW) - firstRow;
  if (!(rows > 0)) return undefined;
  const start = iterator.with({ at: iterator.region?.start ?? 0 }).plus(firstRow * ROW);
  const tile = new Tensor(start, new Layout([rows, ROW], [ROW, 1]));
  return { parent: tile, tile, share, threads, isExtended: false };
}

function partitionOf(tensor: Tensor, mask: Mask): Sharing | undefined {
  const history = historyOf(tensor);
  const lanes = laneCount(tensor);
  const isExtended = lanes === 1;
  const first = isExtended
    ? history.findIndex(({ threads }) => threads !== undefined)
    : history.findLastIndex(({ parent }) => !variesByThread(parent));
  if (first < 0) return isExtended ? undefined : onMemory(tensor, mask);
  const steps = history.slice(first);
  const count = isExtended ? (steps[0].threads ?? 0) : lanes;
  if (!(count >= 1 && count <= MOST_THREADS)) return undefined;
  const { parent } = steps[0];
  const tile = fromOwnStart(parent) ?? parent;
  const replay = (thread?: Dynamic): Tensor =>
    steps.reduce((from, { redo }, i) => redo(from, i === 0 ? thread : undefined), tile);
  const asWritten = replay();
  // An index that is not known may be anything but the thread's own, so it is not replaced.
  const share = isExtended && !fromOwnStart(asWritten) ? replay(new Dynamic(laneIndices(count))) : asWritten;
  return {
    parent,
    tile,
    share,
    threads: !isExtended && mask.lanes === count ? mask : Mask.all(count),
    step: steps.find(({ threads }) => threads !== undefined),
    isExtended,
  };
}

const MOST_REGISTER_VALUES = 1 << 16;
export const REGISTER_BITS = 32;

/** Follows each value of a register tensor to the value of the partition that its fragment was made like. */
function throughFragmentOrigin(tensor: Tensor, mask: Mask, depth: number): Sharing | undefined {
  const fragmentOrigin = fragmentOriginOf(tensor);
  if (
    !fragmentOrigin ||
    !(tensor.iterator instanceof Pointer) ||
    !(fragmentOrigin.view.iterator instanceof Pointer) ||
    depth > 16
  )
    return undefined;
  if (variesByThread(tensor) || !(sizeOf(tensor) <= MOST_REGISTER_VALUES)) return undefined;
  const model = sharingOf(fragmentOrigin.like(), mask, depth + 1);
  if (!model) return undefined;

  const [own, mirrored] = [locator(tensor), locator(fragmentOrigin.view)];
  const [width, unit] = [tensor.iterator.type.bits, fragmentOrigin.view.iterator.type.bits];
  const standsFor = new Map<number, number[]>();
  const indices =
    model.registers ?? Array.from({ length: sizeOf(fragmentOrigin.view) }, (_, value) => ({ value, index: value }));
  for (const { value, index } of indices) {
    const at = laneOf(mirrored(value), 0);
    standsFor.set(at, [...(standsFor.get(at) ?? []), index]);
  }
  const registers = Array.from({ length: sizeOf(tensor) }, (_, value) => {
    const at = laneOf(own(value), 0);
    const parts = Array.from({ length: Math.ceil(width / unit) }, (_part, i) => at - (at % unit) + i * unit);
    return parts.flatMap((part) =>
      (standsFor.get(part) ?? []).map((index) => ({
        value,
        index,
        register: Math.floor(Math.max(at, part) / REGISTER_BITS),
      })),
    );
  }).flat();
  return { ...model, step: model.step && { ...model.step, rowLength: undefined }, registers };
}

export function sharingOf(tensor: Tensor, mask: Mask, depth = 0): Sharing | undefined {
  return throughFragmentOrigin(tensor, mask, depth) ?? partitionOf(tensor, mask);
}
