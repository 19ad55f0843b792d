import { Dynamic } from '../../algebra/int.ts';
import { laneIndices, laneOf } from '../../algebra/lanes.ts';
import { dynamicParts } from '../../algebra/measure.ts';
import { mapDynamic } from '../../algebra/term.ts';
import { locator, sizeOf } from '../../tensor/indexer.ts';
import { Pointer, baseIterator } from '../../tensor/iterator.ts';
import { Mask } from '../../tensor/mask.ts';
import { mirrorOf } from '../../tensor/mirror.ts';
import { type Step, type Tensor } from '../../tensor/tensor.ts';

/** How the threads' copies of a tensor lie on a tile that they all share. */
export interface Sharing {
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

export function variesByThread({ iterator, layout }: Tensor): boolean {
  const base = baseIterator(iterator);
  const parts = dynamicParts(layout);
  if (!(base instanceof Pointer)) mapDynamic(base.origin, (n) => (parts.push(n), n));
  return (base instanceof Pointer && typeof base.at !== 'number') || parts.some(({ data }) => typeof data !== 'number');
}

/** The steps that made a tensor, first to last. */
function historyOf(tensor: Tensor): Step[] {
  const steps: Step[] = [];
  for (let { step } = tensor; step; step = step.parent.step) steps.push(step);
  return steps.reverse();
}

function laneCount(tensor: Tensor): number {
  const base = baseIterator(tensor.iterator);
  const parts = [...dynamicParts(tensor.layout).map(({ data }) => data), base instanceof Pointer ? base.at : 0];
  if (!(base instanceof Pointer)) mapDynamic(base.origin, (n) => (parts.push(n.data), n));
  return Math.max(...parts.map((data) => (typeof data === 'number' ? 1 : data.length)));
}

const MOST_THREADS = 1024;

function partitionOf(tensor: Tensor, mask: Mask): Sharing | undefined {
  const steps = historyOf(tensor);
  const lanes = laneCount(tensor);
  if (lanes > 1) {
    const first = steps.findLastIndex(({ parent }) => !variesByThread(parent));
    if (first < 0) return undefined;
    const step = steps.slice(first).find(({ threads }) => threads !== undefined);
    return {
      tile: steps[first].parent,
      share: tensor,
      threads: mask.lanes === lanes ? mask : Mask.all(lanes),
      step,
      isExtended: false,
    };
  }
  const first = steps.findIndex(({ threads }) => threads !== undefined);
  const count = steps[first]?.threads ?? 0;
  if (!(count >= 1 && count <= MOST_THREADS)) return undefined;
  const everyThread = new Dynamic(laneIndices(count));
  const share = steps
    .slice(first)
    .reduce((parent, { redo }, i) => redo(parent, i === 0 ? everyThread : undefined), steps[first].parent);
  return { tile: steps[first].parent, share, threads: Mask.all(count), step: steps[first], isExtended: true };
}

const MOST_REGISTER_VALUES = 1 << 16;
const REGISTER_BITS = 32;

/** Follows each value of a register tensor to the value of the partition that its fragment was made like. */
function throughMirror(tensor: Tensor, mask: Mask, depth: number): Sharing | undefined {
  const mirror = mirrorOf(tensor);
  if (!mirror || !(tensor.iterator instanceof Pointer) || !(mirror.view.iterator instanceof Pointer) || depth > 16)
    return undefined;
  if (variesByThread(tensor) || !(sizeOf(tensor) <= MOST_REGISTER_VALUES)) return undefined;
  const model = sharingOf(mirror.like(), mask, depth + 1);
  if (!model) return undefined;

  const [own, mirrored] = [locator(tensor), locator(mirror.view)];
  const [width, unit] = [tensor.iterator.type.bits, mirror.view.iterator.type.bits];
  const standsFor = new Map<number, number[]>();
  const indices =
    model.registers ?? Array.from({ length: sizeOf(mirror.view) }, (_, value) => ({ value, index: value }));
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
  return throughMirror(tensor, mask, depth) ?? partitionOf(tensor, mask);
}
