import { laneOf, laneIndices, addScaled } from '../algebra/lanes.ts';
import type { Buffer } from '../tensor/buffer.ts';
import type { Pointer } from '../tensor/iterator.ts';
import { Mask } from '../tensor/mask.ts';
import { Scalar } from '../tensor/scalar.ts';
import type { Frame } from './branch.ts';
import type { Loop } from './loop.ts';
import type { Machine } from './machine.ts';
import { type Run, Signal } from './signals.ts';
import { finish } from './step.ts';
import { type Cell, Unknown } from './value.ts';

// The rounds of a host loop that fills an array or computes a reference do not depend on each other, so they run as the
// threads of a block do, each in a lane. Whatever could tell that from running them in turn is refused as it happens:
// the batch is then undone, and the loop goes on round by round.

/** The rounds that run in turn first, and the fewest and the most of a batch. */
export const ROUNDS_IN_TURN = 4;
const [FEWEST_LANES, MOST_LANES] = [16, 1024];
/** A statement of this many lanes takes about as long as one of a single round. */
export const LANES_PER_STEP = 64;
/** What is kept of one buffer: the reads before its first write, and its elements. */
const [MOST_READS, MOST_ELEMENTS] = [16, 1 << 18];

class Refusal extends Signal {}

/** What a batch has done with one buffer. */
interface Use {
  /** Undefined once there were too many. */
  reads: (readonly [Pointer, Mask])[] | undefined;
  /** From the first write on: the size of its elements, each that was touched, and by which lane. */
  bits: number;
  readonly elements: number[];
  readonly lanes: number[];
  /** The old contents of those elements, 32 bits at a time. */
  readonly saved: number[];
  /** The lane of each element. None is needed while they come in rising order, as they do when an array is filled. */
  owners: Map<number, number> | undefined;
}

/** One batch of rounds. */
export class HostLockstep {
  readonly stepsPerStatement: number;
  /** The one variable from outside that may be assigned, while the loop advances. */
  counter: Cell | undefined = undefined;
  private readonly uses = new Map<Buffer, Use>();

  constructor(lanes: number) {
    this.stepsPerStatement = Math.ceil(lanes / LANES_PER_STEP);
  }

  refuse(): never {
    throw new Refusal('the rounds of this loop have to run in turn');
  }

  /** A variable of the host has one thread, and one that a round declares has that round's lane. */
  assign(cell: Cell): void {
    if (cell.threads === 1 && cell !== this.counter) this.refuse();
  }

  /** No two rounds may touch one element of a buffer that is written. */
  touch(pointer: Pointer, mask: Mask, writes: boolean): void {
    const { buffer } = pointer;
    let use = this.uses.get(buffer);
    if (!use)
      this.uses.set(buffer, (use = { reads: [], bits: 0, elements: [], lanes: [], saved: [], owners: undefined }));
    if (use.bits === 0 && !writes) {
      if (use.reads && use.reads.push([pointer, mask]) > MOST_READS) use.reads = undefined;
      return;
    }
    use.bits ||= pointer.type.bits;
    for (const [read, lanes] of (use.reads ?? this.refuse()).splice(0)) this.claim(use, read, lanes);
    this.claim(use, pointer, mask);
  }

  private claim(use: Use, { buffer, at, type }: Pointer, { on, first }: Mask): void {
    const { bits, elements, lanes, saved } = use;
    if (type.bits !== bits || buffer.copies > 1 || elements.length > MOST_ELEMENTS) this.refuse();
    for (let lane = first; lane < on.length; lane++) {
      if (!on[lane]) continue;
      const start = laneOf(at, lane);
      const element = Math.floor(start / bits);
      if (!use.owners && elements.length > 0 && !(element > elements[elements.length - 1]))
        use.owners = new Map(elements.map((each, i) => [each, lanes[i]]));
      const owner = use.owners?.get(element);
      if (element * bits !== start || (owner !== undefined && owner !== lane)) this.refuse();
      if (owner !== undefined) continue;
      use.owners?.set(element, lane);
      elements.push(element);
      lanes.push(lane);
      for (let done = 0; done < bits; done += 32)
        saved.push(buffer.readBits(0, start + done, Math.min(32, bits - done)));
    }
  }

  undo(): void {
    for (const [buffer, { bits, elements, saved }] of this.uses) {
      let next = 0;
      for (const element of elements)
        for (let done = 0; done < bits; done += 32)
          buffer.writeBits(0, element * bits + done, Math.min(32, bits - done), saved[next++]);
    }
  }
}

const mayStart = (m: Machine): boolean =>
  m.mode === 'execute' &&
  !m.launch &&
  !m.lockstep &&
  !m.probe &&
  m.uncertainty === undefined &&
  !m.unevaluated &&
  !m.trials;

/** Runs a batch of the loop's next rounds, and gives how many. 0 if they have to run in turn. */
export function* runInLockstep(m: Machine, frame: Frame, loop: Loop, round: number): Run<number> {
  if (!mayStart(m) || m.loopsInTurn.has(loop.span)) return 0;
  const [counter, outlook] = [loop.counter(), loop.outlook(round)];
  const first = counter?.value;
  const [count, stride] = [Math.min(MOST_LANES, Number(outlook?.left)), Number(outlook?.stride)];
  if (!counter || !(first instanceof Scalar) || first.wide || !(count >= FEWEST_LANES)) return 0;
  const [{ mask, span }, { exits }] = [m, frame];
  const [all, lockstep] = [Mask.all(count), new HostLockstep(count)];
  const start = Number(first.data);
  counter.value = new Scalar(first.type, addScaled(start, laneIndices(count), stride));
  Object.assign(m, { mask: all, lockstep });
  frame.exits = {};
  try {
    const holds = yield* finish(loop.test(round));
    if (holds instanceof Unknown || all.where(holds) !== all) lockstep.refuse();
    yield* finish(loop.body(round));
    m.mask = all;
    lockstep.counter = counter;
    yield* finish(loop.advance?.());
    const next = counter.value instanceof Scalar ? counter.value.data : NaN;
    all.forEach((lane) => laneOf(next, lane) === start + (lane + 1) * stride || lockstep.refuse());
    counter.value = new Scalar(first.type, start + count * stride);
    return count;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    lockstep.undo();
    counter.value = first;
    m.span = span;
    m.loopsInTurn.add(loop.span);
    return 0;
  } finally {
    Object.assign(m, { mask, lockstep: undefined });
    frame.exits = exits;
  }
}
