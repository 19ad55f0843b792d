import type { Lanes } from '../algebra/lanes.ts';
import type { Buffer } from '../tensor/buffer.ts';
import { causeOf } from '../tensor/cause.ts';
import type { Pointer } from '../tensor/iterator.ts';
import type { Mask } from '../tensor/mask.ts';
import type { Tensor } from '../tensor/tensor.ts';
import type { Machine } from './machine.ts';
import { Halt } from './signals.ts';
import { isScheduled } from './strand.ts';
import { executing } from './threads/demand.ts';

/** One instruction's access of one buffer. */
export interface Touch {
  readonly writes: boolean;
  /** Gives the buffer, and the name and element type for messages. */
  readonly pointer: Pointer;
  /** Each thread's first bit. */
  readonly at: Lanes;
  readonly bits: number;
  /** The running threads, unless given. */
  readonly mask?: Mask;
  /** Lets a message name the cell by its coordinates. */
  readonly tensor?: Tensor;
  /** What a thread writes, `offset` bits in. Two threads may write the same value to one place. */
  readonly written?: (thread: number, offset: number, bits: number) => number;
  /** The name of an asynchronous instruction, or `atomic`. */
  readonly op?: string;
  readonly flight?: Flight;
  /** Set where that is known already. */
  readonly isInBounds?: boolean;
}

/** The epochs from here on stand for operations that have not landed, so no clock reaches them. */
export const IN_FLIGHT = 1 << 29;

/** What the accesses of one asynchronous operation have in common. */
export interface Flight {
  readonly epoch: number;
  readonly landings: ((threads: Mask, agent?: number) => void)[];
}

let flights = 0;

export function newFlight(): Flight {
  flights = (flights + 1) % IN_FLIGHT;
  return { epoch: IN_FLIGHT + flights, landings: [] };
}

/** In `execute` mode, reports an access that is out of bounds, races with another, or reads what nothing wrote. */
export function checkAccess(m: Machine, touch: Touch): void {
  if (m.block && isScheduled(m)) executing.get().checkTouch(m, m.block, touch);
}

export const SKIPPED = causeOf('a repeated launch that writes it was run only once');

/** Call before the contents of a buffer are used. If a launch that writes it was left out, the run starts again. */
export function requireEveryLaunch(m: Machine, buffer: Buffer): void {
  if (buffer.cause !== SKIPPED || m.unevaluated > 0) return;
  m.trace.needsEveryLaunch = true;
  throw new Halt(SKIPPED.text, m.span.line);
}
