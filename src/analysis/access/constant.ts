import type { Instruction } from '../../machine/trace.ts';
import { warpAddresses, warpCount } from './wavefronts.ts';

/** The constant cache serves one address at a time, to all lanes that ask for it. */
export function mostAddresses(instructions: readonly Instruction[]): number {
  let most = 1;
  for (const instruction of instructions.filter(({ at }) => typeof at !== 'number'))
    for (let warp = 0; warp < warpCount(instruction); warp++)
      most = Math.max(most, new Set(warpAddresses(instruction, warp).filter(Number.isFinite)).size);
  return most;
}
