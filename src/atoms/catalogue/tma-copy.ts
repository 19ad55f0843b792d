import { makeLayout } from '../../algebra/construction.ts';
import { Layout } from '../../algebra/layout.ts';
import { UINT } from '../../numerics/scalar-type.ts';
import { fixed } from './definition.ts';
import type { CopyOperation, Definition } from './operation.ts';

/** What one instruction of the Tensor Memory Accelerator does. */
export interface TmaKind {
  /** `either` is the bulk copy that takes its direction from its operands. */
  readonly direction: 'load' | 'store' | 'reduce' | 'either';
  /** A bulk copy moves a run of bytes, and has no tensor map. */
  readonly isBulk: boolean;
  readonly multicasts: boolean;
  /** 2 for the loads of a pair of blocks, which report to the barrier of the even one. */
  readonly blocks: 1 | 2;
}

/** A TMA instruction, before it is given a tensor map. */
export interface TmaInstruction extends CopyOperation {
  readonly tma: TmaKind;
}

function bitLayout({ blocks }: TmaKind, bits: number): Layout {
  return new Layout([blocks, bits], [blocks === 1 ? 0 : bits, 1]);
}

/** The operation when one instruction moves `bits` bits for each block. */
export function withBits(op: TmaInstruction, bits: number): TmaInstruction {
  const layout = bitLayout(op.tma, bits);
  return { ...op, args: [bits], src: layout, dst: layout, ref: layout };
}

function define(name: string, ptx: string, summary: string, kind: Partial<TmaKind>): Definition {
  const tma = { direction: 'load', isBulk: false, multicasts: false, blocks: 1, ...kind } as const;
  // Until it is given a box, the layouts stand for the least that TMA moves: 16 bytes.
  const least = tma.direction === 'either' ? makeLayout([1, 1]) : bitLayout(tma, 128);
  const none = { type: UINT, count: 0 };
  return fixed(name, (identity): TmaInstruction => ({
    ...identity,
    kind: 'copy',
    instruction: 'tma',
    arch: tma.blocks === 2 ? 100 : 90,
    ptx,
    summary,
    thrId: makeLayout(tma.blocks),
    src: least,
    dst: least,
    ref: least,
    registers: { src: none, dst: none },
    tma,
  }));
}

const INTO_SHARED = 'shared::cluster.global.mbarrier::complete_tx::bytes';
const [LOAD, PAIR_LOAD] = ['', 'cta_group::2.'].map((group) => `cp.async.bulk.tensor.2d.${group}${INTO_SHARED}`);
const STORE = 'tensor.2d.global.shared::cta';

export const tmaCopies = (): readonly Definition[] => [
  define('SM90_TMA_LOAD', LOAD, 'One thread has a box of a global tensor copied to shared memory.', {}),
  define(
    'SM90_TMA_LOAD_MULTICAST',
    `${LOAD}.multicast::cluster`,
    'One thread has a box of a global tensor copied to the shared memory of several blocks of its cluster.',
    { multicasts: true },
  ),
  define(
    'SM90_TMA_STORE',
    `cp.async.bulk.${STORE}.bulk_group`,
    'One thread has shared memory copied to a box of a global tensor.',
    {
      direction: 'store',
    },
  ),
  define(
    'SM90_TMA_REDUCE_ADD',
    `cp.reduce.async.bulk.${STORE}.add.bulk_group`,
    'One thread has shared memory added to a box of a global tensor.',
    { direction: 'reduce' },
  ),
  define(
    'SM100_TMA_2SM_LOAD',
    PAIR_LOAD,
    "Each block of a pair loads a box, and both report to the even block's barrier.",
    {
      blocks: 2,
    },
  ),
  define(
    'SM100_TMA_2SM_LOAD_MULTICAST',
    `${PAIR_LOAD}.multicast::cluster`,
    'Each block of a pair loads a box for several blocks, and reports to the even block of each of their pairs.',
    { blocks: 2, multicasts: true },
  ),
  define(
    'SM90_BULK_COPY_G2S',
    `cp.async.bulk.${INTO_SHARED}`,
    'One thread has a run of bytes copied to shared memory.',
    {
      isBulk: true,
    },
  ),
  define(
    'SM90_BULK_COPY_S2G',
    'cp.async.bulk.global.shared::cta.bulk_group',
    'One thread has a run of bytes copied to global memory.',
    { isBulk: true, direction: 'store' },
  ),
  define('SM90_BULK_COPY_AUTO', 'cp.async.bulk', 'Bulk copies of the longest runs that source and destination share.', {
    isBulk: true,
    direction: 'either',
  }),
];
