import { type Lanes, laneOf, mapLanes } from '../algebra/lanes.ts';
import { Buffer, type BufferOptions, type Space } from '../tensor/buffer.ts';
import { type Reason, causeOf } from '../tensor/cause.ts';
import { type ElementType, Pointer } from '../tensor/iterator.ts';
import { LIMITS } from './limits.ts';
import { ArrayType } from './type.ts';

export interface Allocation {
  readonly space: Space;
  readonly type: ElementType;
  /** NaN if it is not known. */
  readonly count: number;
  readonly copies?: number;
  readonly zeroed?: boolean;
  /** In bytes. A kernel that switches buffers by flipping an address bit asks for more than the usual. */
  readonly alignment?: number;
}

// Every buffer starts on a 1024-byte boundary, which is what the widest swizzle of addresses asks for.
const ALIGNMENT = 1024;
/** The addresses that a buffer of unknown size is given, in bytes. */
const UNBOUNDED = { shared: 2 ** 18, other: 2 ** 36 };

/** A shared address has its block's rank in the cluster from bit 24 on, as on the GPU. */
export const RANK_STRIDE = 2 ** 24;

const NULL_BUFFER = new Buffer({ space: 'host', bits: Infinity, copies: 1, held: false, zeroed: false, address: 0 });
NULL_BUFFER.name = 'nullptr';
NULL_BUFFER.cause = causeOf('the pointer is null');

export function nullPointer(type: ElementType): Pointer {
  return new Pointer(NULL_BUFFER, 0, type);
}

export function isNull(pointer: Pointer): boolean {
  return pointer.buffer === NULL_BUFFER;
}

type OnForget = (buffer: Buffer, reason: Reason) => void;

/** Shared memory says when its contents are lost, since the accesses that lost them may be missing from the trace. */
class SharedBuffer extends Buffer {
  constructor(
    options: BufferOptions,
    private readonly onForget: OnForget,
  ) {
    super(options);
  }

  override forget(reason: Reason): void {
    super.forget(reason);
    this.onForget(this, reason);
  }
}

/** A pointer variable that was declared with no value. */
export function isUnsetPointer(pointer: Pointer): boolean {
  return isNull(pointer) && Number.isNaN(pointer.at);
}

/** The shared buffers of one block. */
export class SharedMemory {
  readonly buffers: Buffer[] = [];
  /** Those that another block of the cluster reached before this one declared them. */
  readonly early: Buffer[] = [];
  /** Stands for all of them, one after the other. */
  packed: Buffer | undefined = undefined;
  /** Set once the program has taken one of their addresses as a number. */
  isExposed = false;
  next: number;

  /** `peers` gives those of the cluster's blocks, by rank. */
  constructor(
    readonly rank = 0,
    readonly peers: () => readonly SharedMemory[] = () => [],
  ) {
    this.next = rank * RANK_STRIDE + ALIGNMENT;
  }
}

/** Hands out buffers with made-up addresses. Those of shared memory fit 32 bits, as in PTX. */
export class Heap {
  private readonly outsideKernels = new SharedMemory();
  private shared = this.outsideKernels;
  private readonly others: Buffer[] = [];
  /** Variables and host memory whose address the program has taken as a number, by that address over `ALIGNMENT`. */
  private readonly exposed = new Map<number, Buffer>();
  /** Each word of new shared memory, where it is not to be unknown. */
  sharedFill: number | undefined = undefined;
  private heldGlobalBits = 0;
  private nextOther = 0x7f00_0000_0000;

  constructor(
    private readonly heldBits: number,
    private readonly onForget: OnForget,
    /** Unset where one block runs, and stands for all of its cluster. */
    private readonly hasPeers: boolean,
  ) {}

  allocate({ space, type, count, copies = 1, zeroed = false, alignment = 1 }: Allocation): Pointer {
    const size = type.bits * count;
    const bits = size >= 0 ? Math.ceil(size / 8) * 8 : Infinity;
    const isShared = space === 'shared';
    const bytes = Math.min(bits / 8, isShared ? UNBOUNDED.shared : UNBOUNDED.other);
    const address = Math.ceil((isShared ? this.shared.next : this.nextOther) / alignment) * alignment;
    const next = address + Math.ceil((bytes + 1) / ALIGNMENT) * ALIGNMENT;
    if (isShared) this.shared.next = next;
    else this.nextOther = next;
    const hasRoom = space !== 'global' || this.heldGlobalBits + bits <= 8 * LIMITS.heldGlobalBytes;
    const held = hasRoom && bits <= this.heldBits && bits * copies <= Math.max(this.heldBits, 2 ** 25);
    if (held && space === 'global') this.heldGlobalBits += bits;
    const options = { space, bits, copies, held, zeroed, address };
    const buffer = isShared
      ? (this.shared.early.find((early) => early.address === address) ?? this.newShared(options))
      : new Buffer(options);
    let element = type;
    while (element instanceof ArrayType) element = element.of;
    if (element !== type && element.bits > 8) buffer.elementBits = element.bits;
    if (isShared) this.shared.buffers.push(buffer);
    else if (space === 'global') this.others.push(buffer);
    return new Pointer(buffer, 0, type);
  }

  private newShared(options: BufferOptions): Buffer {
    const { sharedFill } = this;
    const buffer = new SharedBuffer(sharedFill === undefined ? options : { ...options, zeroed: true }, this.onForget);
    if (sharedFill && buffer.held) buffer.storage().words.fill(sharedFill);
    return buffer;
  }

  /** With no space given, those of both. */
  buffersIn(space: 'shared' | 'global' | undefined): Buffer[] {
    return [...(space === 'global' ? [] : this.shared.buffers), ...(space === 'shared' ? [] : this.others)];
  }

  /** The block's shared buffers with no gaps but those of alignment. `startOf` gives a buffer's first bit there. */
  packedShared(): { readonly whole: Buffer; readonly startOf: (buffer: Buffer) => number } {
    const { shared } = this;
    const options = { space: 'shared', bits: Infinity, copies: 1, held: false, zeroed: false, address: 0 } as const;
    const startOf = (buffer: Buffer): number =>
      shared.buffers
        .slice(0, shared.buffers.indexOf(buffer))
        .reduce((sum, { bits }) => sum + Math.ceil(bits / 32) * 32, 0);
    return { whole: (shared.packed ??= new SharedBuffer(options, this.onForget)), startOf };
  }

  use(shared = this.outsideKernels): void {
    this.shared = shared;
  }

  /** The buffer at the same address in another block. */
  twin(buffer: Buffer, { buffers, early, rank }: SharedMemory): Buffer {
    const { space, bits, copies, held, name } = buffer;
    const address = (buffer.address % RANK_STRIDE) + rank * RANK_STRIDE;
    const found = [...buffers, ...early].find((other) => other.address === address);
    if (found) return found;
    const twin = this.newShared({ space, bits, copies, held, zeroed: false, address });
    twin.name = name;
    early.push(twin);
    return twin;
  }

  addressOf({ buffer, at }: Pointer): Lanes {
    const address = mapLanes(at, (bit) => buffer.address + Math.floor(bit / 8));
    if (buffer.space === 'shared') this.shared.isExposed = true;
    if (buffer.address > 0 && (buffer.space === 'register' || buffer.space === 'host'))
      this.exposed.set(Math.floor(laneOf(address, 0) / ALIGNMENT), buffer);
    return address;
  }

  /** Whether an integer of which nothing is known could be a shared address. */
  get hasExposedShared(): boolean {
    return this.shared.isExposed;
  }

  /** The pointer that an integer stands for, if it lies in a known buffer. `lane` picks the buffer. */
  pointerAt(address: Lanes, lane: number, type: ElementType): Pointer | undefined {
    const sample = laneOf(address, lane);
    if (sample === 0 && typeof address === 'number') return nullPointer(type);
    const isShared = sample < 2 ** 32;
    const rank = Math.floor(sample / RANK_STRIDE);
    const own = isShared ? sample + (this.shared.rank - rank) * RANK_STRIDE : sample;
    const holds = (buffer?: Buffer): buffer is Buffer => !!buffer && (own - buffer.address) * 8 <= buffer.bits;
    const found = [
      this.exposed.get(Math.floor(own / ALIGNMENT)),
      (isShared ? this.shared.buffers : this.others).findLast((buffer) => buffer.address <= own),
    ].find(holds);
    const peer = isShared && own !== sample ? this.shared.peers().at(rank) : this.shared;
    if (!found || !peer) return undefined;
    const start = found.address + sample - own;
    const buffer = peer !== this.shared && this.hasPeers ? this.twin(found, peer) : found;
    return new Pointer(
      buffer,
      mapLanes(address, (byte) => (byte - start) * 8),
      type,
    );
  }
}
