import { CuteError } from '../algebra/error.ts';
import { type Lanes, collapse, laneIndices, mapLanes } from '../algebra/lanes.ts';
import { CHAR } from '../numerics/scalar-type.ts';
import type { Buffer } from '../tensor/buffer.ts';
import { WARP } from '../tensor/hardware.ts';
import type { Pointer } from '../tensor/iterator.ts';
import { Mask } from '../tensor/mask.ts';
import { type Heap, SharedMemory } from './heap.ts';
import type { Machine } from './machine.ts';
import type { Dim3 } from './report.ts';
import { Order, warpsOf } from './order.ts';

export interface Geometry {
  readonly grid: Dim3 | null;
  readonly blockDim: Dim3;
  /** NaN if it is not known. */
  readonly sharedBytes: number;
  /** In blocks. Absent for a launch without clusters. */
  readonly cluster?: Dim3;
  /** Set where it is known that the blocks may not wait at the grid's barrier. */
  readonly isUncooperative?: boolean;
}

export const volume = ([x, y, z]: Dim3): number => x * y * z;

/** The coordinates of a position in a box, x fastest. */
export function coordinatesIn([x, y]: Dim3, position: number): Dim3 {
  return [position % x, Math.floor(position / x) % y, Math.floor(position / (x * y))];
}

/** What all blocks of a launch have in common. */
export class Grid {
  readonly threadIdx: readonly Lanes[];
  readonly threads: Mask;
  readonly clusterDim: Dim3;
  /** The global and host memory that its blocks have used. */
  readonly read = new Set<Buffer>();
  readonly written = new Set<Buffer>();
  /** Clusters run one after the other, unless a block turns out to wait for a later one. */
  running: readonly Cluster[] = [];
  needsAllBlocks = false;
  /** Set if what has been learnt calls for running the blocks again. */
  mustRestart = false;

  constructor(
    readonly geometry: Geometry,
    readonly heap: Heap,
    /** The dynamic shared memory of a launch that does not say how much it has. */
    readonly spareBytes = NaN,
  ) {
    const lanes = laneIndices(volume(geometry.blockDim));
    this.threadIdx = [0, 1, 2].map((i) => collapse(mapLanes(lanes, (t) => coordinatesIn(geometry.blockDim, t)[i])));
    this.threads = Mask.all(lanes.length);
    this.clusterDim = geometry.cluster ?? [1, 1, 1];
  }
}

/** Blocks that run together and reach each other's shared memory. Without clusters, each block is one. */
export class Cluster {
  /** By rank. */
  readonly blocks: readonly ThreadBlock[];
  readonly order: Order;

  /** `member` is the index of any of its blocks. */
  constructor(
    readonly grid: Grid,
    member: Dim3,
  ) {
    const { clusterDim, threads } = grid;
    this.blocks = Array.from({ length: volume(clusterDim) }, (_, rank) => {
      const [x, y, z] = coordinatesIn(clusterDim, rank).map((n, i) => n + member[i] - (member[i] % clusterDim[i]));
      return new ThreadBlock(this, [x, y, z], rank);
    });
    this.order = new Order(this.blocks.length * Math.ceil(threads.lanes / WARP));
  }

  blockAt(index: Dim3): ThreadBlock {
    return this.blocks.find((block) => block.index.join() === index.join()) ?? this.blocks[0];
  }
}

export class ThreadBlock {
  readonly shared: SharedMemory;
  /** The threads that have not left the kernel. */
  live: Mask | undefined = undefined;
  /** Its first warp, among those of the cluster. */
  readonly firstWarp: number;
  private dynamic: Pointer | undefined = undefined;

  constructor(
    readonly cluster: Cluster,
    readonly index: Dim3,
    /** Its place in the cluster, x fastest. */
    readonly rank: number,
  ) {
    this.shared = new SharedMemory(rank, () => cluster.blocks.map(({ shared }) => shared));
    this.live = cluster.grid.threads;
    this.firstWarp = rank * Math.ceil(this.live.lanes / WARP);
  }

  /** x, y and z. */
  get threadIdx(): readonly Lanes[] {
    return this.cluster.grid.threadIdx;
  }

  get geometry(): Geometry {
    return this.cluster.grid.geometry;
  }

  /** Every `extern __shared__` array is this one buffer. */
  dynamicShared(alignment?: number): Pointer {
    const { heap, geometry } = this.cluster.grid;
    const count = Number.isNaN(geometry.sharedBytes) ? this.cluster.grid.spareBytes : geometry.sharedBytes;
    return (this.dynamic ??= heap.allocate({ space: 'shared', type: CHAR, count, alignment }));
  }

  /** Its shared memory of known size, up to where the dynamic part starts. Variables lie in the order of their declarations. */
  get declaredBytes(): number {
    const sized = this.shared.buffers.filter((buffer) => buffer !== this.dynamic?.buffer && buffer.bits < Infinity);
    const padded = (end: number, alignment = 1): number => Math.ceil(end / alignment) * alignment;
    const bytes = sized.reduce((end, { bits, declared }) => padded(end, declared?.alignment) + bits / 8, 0);
    return padded(bytes, this.dynamic?.buffer.declared?.alignment);
  }

  /** The warps of these threads, numbered through the cluster. */
  warps(threads: Mask): number[] {
    return warpsOf(threads).map((warp) => this.firstWarp + warp);
  }

  /** Barriers stop counting on these threads. */
  exit(threads: Mask): void {
    if (threads.count === threads.lanes) this.live = undefined;
    else this.live = this.live?.where(Float64Array.from(threads.on), false);
  }
}

export function runningBlock(m: Machine): ThreadBlock {
  if (m.block) return m.block;
  throw new CuteError('this runs only in a kernel');
}

/** The same shared-memory address in the block of that rank. `inspect` runs one block, so there it is the same pointer. */
export function inBlockOfRank(m: Machine, pointer: Pointer, rank: number): Pointer {
  const { blocks } = runningBlock(m).cluster;
  if (m.mode === 'inspect') return pointer;
  if (!(rank >= 0 && rank < blocks.length))
    throw new CuteError(`there is no block of rank ${rank} in a cluster of ${blocks.length}`);
  if (pointer.buffer.space !== 'shared') throw new CuteError('only shared memory has a copy in each block');
  return pointer.with({ buffer: m.heap.twin(pointer.buffer, blocks[rank].shared), extent: pointer.extent });
}

/** State that is made when it is first needed, and lives as long as its owner. */
export function perOwner<K extends object, T>(create: (owner: K) => T): (owner: K) => T {
  const states = new WeakMap<K, T>();
  return (owner) => {
    let found = states.get(owner);
    if (found === undefined) states.set(owner, (found = create(owner)));
    return found;
  };
}
