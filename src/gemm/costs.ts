import { FIRST_MULTISTAGE, mostSharedBytes } from '../atoms/capability.ts';
import { WARP } from '../tensor/hardware.ts';
import type { PlanLayouts } from './layouts.ts';
import { partitionsOf, valuesIn } from './partitions.ts';
import { INPUTS, type Plan } from './plan.ts';

export interface Costs {
  /** Bytes of A's and B's tiles, with their padding. */
  readonly sharedPerStage: number;
  readonly shared: number;
  /** 32-bit registers of one thread. `other` is an allowance; only the compiler knows. */
  readonly registers: {
    readonly sums: number;
    readonly fragments: number;
    readonly other: number;
    readonly total: number;
  };
  readonly occupancy: {
    readonly blocks: number;
    readonly warps: number;
    readonly mostWarps: number;
    readonly limitedBy: string;
  };
  /** What a block reads from global memory, for each of its floating-point operations. */
  readonly bytesPerFlop: number;
}

export const MOST_REGISTERS = 255;
/** For addresses and counters. */
const OTHER_REGISTERS = 32;
/** An SM has four schedulers. Each has this many registers, which it gives to a warp in units of 256. */
const [SCHEDULERS, SCHEDULER_REGISTERS, REGISTER_UNIT] = [4, 16384, 256];
const RESERVED_BYTES = 1024;

/** The warps and the blocks that an SM holds, where they are not 64 and 32. */
// prettier-ignore
const RESIDENT: Readonly<Record<number, readonly [number, number]>> = {
  75: [32, 16], 86: [48, 16], 87: [48, 16], 89: [48, 24], 101: [48, 24], 110: [48, 24], 120: [48, 24], 121: [48, 24],
};

function occupancyOf(cc: number, threads: number, registers: number, shared: number): Costs['occupancy'] {
  const [mostWarps, mostBlocks] = RESIDENT[cc] ?? [64, 32];
  const warps = Math.ceil(threads / WARP);
  const reserved = cc >= FIRST_MULTISTAGE ? RESERVED_BYTES : 0;
  const perWarp = Math.ceil((Math.min(registers, MOST_REGISTERS) * WARP) / REGISTER_UNIT) * REGISTER_UNIT;
  const bounds = {
    'shared memory': ((mostSharedBytes(cc) ?? 0) + reserved) / (shared + reserved),
    registers: (SCHEDULERS * Math.floor(SCHEDULER_REGISTERS / perWarp)) / warps,
    threads: mostWarps / warps,
    'the number of blocks': mostBlocks,
  };
  const blocks = Math.floor(Math.min(...Object.values(bounds)));
  const limits = Object.entries(bounds).flatMap(([name, bound]) => (Math.floor(bound) === blocks ? [name] : []));
  return { blocks, warps: blocks * warps, mostWarps, limitedBy: limits.join(' and ') };
}

export function costsOf(plan: Plan, layouts: PlanLayouts): Costs {
  const partitions = partitionsOf(layouts);
  const { op } = layouts.mma;
  const words = (values: number, bits: number): number => Math.ceil((values * bits) / 32);
  const sum = (each: (input: 'a' | 'b') => number): number => INPUTS.reduce((total, input) => total + each(input), 0);
  const sums = words(valuesIn(partitions.c), op.types.c.bits);
  // One slice of K is multiplied while the next is loaded.
  const fragments = sum((input) => {
    const [values, atoms, slices] = partitions[input].counts;
    return op.sources[input] === 'registers'
      ? Math.min(2, slices) * words(values * atoms, layouts[input].type.bits)
      : 0;
  });
  const registers = { sums, fragments, other: OTHER_REGISTERS, total: sums + fragments + OTHER_REGISTERS };
  const shared = sum((input) => layouts[input].smemBytes);
  const [m, n] = plan.tile;
  return {
    sharedPerStage: Math.ceil(shared / plan.stages),
    shared,
    registers,
    occupancy: occupancyOf(plan.cc, layouts.threads, registers.total, shared),
    bytesPerFlop: sum((input) => (layouts[input].extents[0] * layouts[input].type.bits) / 8) / (2 * m * n),
  };
}
