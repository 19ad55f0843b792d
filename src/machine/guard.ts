import type { Lanes } from '../algebra/lanes.ts';
import type { Buffer } from '../tensor/buffer.ts';
import { causeOf } from '../tensor/cause.ts';
import type { Pointer } from '../tensor/iterator.ts';
import type { Mask } from '../tensor/mask.ts';
import type { Tensor } from '../tensor/tensor.ts';
import type { ThreadBlock } from './block.ts';
import { type Fault, hostParty, noteUnchecked, reportFault } from './fault.ts';
import type { Machine } from './machine.ts';
import { Halt } from './signals.ts';
import { isScheduled } from './strand.ts';
import { checkStreams } from './stream-race.ts';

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
  /** For an atomic or a reduction: what it does, such as `add`. */
  readonly atomic?: string;
  /** Set for an atomic that is one only among the threads of a block. */
  readonly isBlockScoped?: boolean;
  readonly flight?: Flight;
  /** Set if it needs no alignment, as for `memcpy`. */
  readonly isBytewise?: boolean;
  /** Set where that is known already. */
  readonly isInBounds?: boolean;
  readonly isAligned?: boolean;
  /** Set for the later fields of a struct that is read whole, which the program need never have written. */
  readonly mayBeUnwritten?: boolean;
}

/** A load or a store of what a pointer points to. Most checks of one never ask for its addresses. */
export class PointeeTouch implements Touch {
  readonly bits: number;
  readonly isAligned: boolean;

  constructor(
    readonly pointer: Pointer,
    readonly writes: boolean,
    readonly written: Touch['written'],
    readonly tensor: Tensor | undefined,
    readonly isInBounds: boolean,
    readonly mayBeUnwritten: boolean,
  ) {
    this.bits = pointer.type.bits;
    this.isAligned = pointer.scale % this.bits === 0 && pointer.offset % this.bits === 0;
  }

  get at(): Lanes {
    return this.pointer.at;
  }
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

/** What `execute` looks for in each access. */
export interface Checks {
  checkTouch(m: Machine, block: ThreadBlock, touch: Touch): void;
  checkAlignment(m: Machine, block: ThreadBlock, touch: Touch, alignment: number): void;
}

/** In `execute` mode, reports an access that is out of bounds, races with another, or reads what nothing wrote. */
export function checkAccess(m: Machine, touch: Touch): void {
  if (m.block && isScheduled(m)) m.checks?.checkTouch(m, m.block, touch);
  else skipAccess(m, touch.pointer);
}

/** For an access that cannot be checked, since its address is not known or it may not happen at all. */
export function skipAccess(m: Machine, { buffer, name }: Pointer): void {
  if (m.mode !== 'execute' || (buffer.space !== 'shared' && buffer.space !== 'global')) return;
  const why = m.uncertainty === undefined ? 'its address is not known' : 'whether it happens is not known';
  noteUnchecked(m, `the access of \`${name || 'memory'}\` on line ${m.span.line} was not checked: ${why}`);
}

/** A struct is checked field by field, but moves in pieces as wide as its alignment. */
export function checkWhole(m: Machine, pointer: Pointer, alignment: number, writes: boolean): void {
  const { at, buffer } = pointer;
  if (m.block && isScheduled(m) && (buffer.space === 'shared' || buffer.space === 'global'))
    m.checks?.checkAlignment(m, m.block, { pointer, at, bits: alignment, writes }, Math.min(128, alignment));
}

export const isFreedBy = ({ freed }: Buffer, launch: number): boolean =>
  freed !== undefined && launch >= freed.launches;

const isOnHost = (m: Machine): boolean =>
  m.mode === 'execute' && !m.launch && m.unevaluated === 0 && m.uncertainty === undefined;

function reportOnHost(m: Machine, kind: Fault['kind'], message: string): void {
  if (!m.trace.faults.some((fault) => fault.message === message && fault.parties[0].span === m.span))
    reportFault(m, { kind, severity: 'error', message, parties: [hostParty(m)] });
}

/** In `execute` mode, reports the host's use of freed memory, of the device's, or of what a stream is still using. */
export function checkHostAccess(m: Machine, pointer: Pointer, writes: boolean, isDirect: boolean): void {
  if (!isOnHost(m)) return;
  if (pointer.buffer.owner) checkHostOwner(m, pointer, writes, isDirect);
  if (!m.streams.isIdle) checkStreams(m, { pointer, at: pointer.at, bits: pointer.type.bits, writes });
}

/** A call of the runtime, which is not direct, may reach device memory. */
function checkHostOwner(m: Machine, { buffer, name }: Pointer, writes: boolean, isDirect: boolean): void {
  if (!buffer.freed && !(isDirect && buffer.owner === 'device')) return;
  const what = `the host ${writes ? 'writes' : 'reads'} \`${name || 'memory'}\``;
  const message = buffer.freed
    ? `freed memory: ${what}, which line ${buffer.freed.line} has freed`
    : `device memory: ${what}, which is from cudaMalloc. Use cudaMemcpy`;
  reportOnHost(m, 'pointer', message);
}

/** Reports memory that is freed twice, and device memory that is given to `free`. */
export function checkFree(m: Machine, { buffer: { freed, owner }, name }: Pointer, isRuntime: boolean): void {
  if (!isOnHost(m)) return;
  const what = `this frees \`${name || 'memory'}\``;
  if (freed) reportOnHost(m, 'pointer', `freed memory: ${what}, which line ${freed.line} has freed`);
  else if (owner === 'device' && !isRuntime)
    reportOnHost(m, 'pointer', `device memory: ${what}, which is from cudaMalloc. Use cudaFree`);
}

/** As `checkHostAccess`, for a copy or a fill of that many bytes, which must also stay within device memory. False if it does not. */
export function checkHostRange(
  m: Machine,
  pointer: Pointer,
  bytes: number,
  writes: boolean,
  isDirect: boolean,
): boolean {
  const { buffer, name, at } = pointer;
  if (!isOnHost(m)) return true;
  checkHostOwner(m, pointer, writes, isDirect);
  checkStreams(m, { pointer, at, bits: 8 * bytes, writes });
  if (buffer.space !== 'global' || typeof at !== 'number' || !(at + 8 * bytes > buffer.bits)) return true;
  const what = `${writes ? 'writes' : 'reads'} ${bytes} bytes${at === 0 ? '' : ` from byte ${at / 8}`}`;
  reportOnHost(m, 'bounds', `out of bounds: this ${what} of \`${name || 'memory'}\`, which has ${buffer.bits / 8}`);
  return false;
}

export const SKIPPED = causeOf('a repeated launch that writes it was run only once');

/** Call before the contents of a buffer are used. If a launch that writes it was left out, the run starts again. */
export function requireEveryLaunch(m: Machine, buffer: Buffer): void {
  if (buffer.cause !== SKIPPED || m.unevaluated > 0) return;
  m.trace.rerunWith = { everyLaunch: true };
  throw new Halt(SKIPPED.text, m.span.line);
}
