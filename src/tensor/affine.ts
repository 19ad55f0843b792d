import { commonDivisor } from '../algebra/int.ts';
import { type Lanes, zipLanes } from '../algebra/lanes.ts';
import type { Mask } from './mask.ts';

/**
 * What is known of an unknown integer: it is `base + step * u`, for a whole number u that all running threads share.
 * Moving every address of a warp by the same number of words changes no bank conflict, so `base` stands for them all.
 */
export interface Affine {
  readonly base: Lanes;
  readonly step: number;
  /** The least and the most that `step * u` can be, where that is known. */
  readonly range?: readonly [number, number];
}

/** A number of which nothing is known, but that all threads share it. */
export const UNIFORM: Affine = { base: 0, step: 1 };

export const commonStep = (a: number, b: number): number => commonDivisor(Math.abs(a), Math.abs(b));

/** The form of a number that is one of the two, where all of these threads take the same one. */
export function joined(a: Affine, b: Affine, threads: Mask): Affine | undefined {
  const distance = threads.uniform(zipLanes(a.base, b.base, (x, y) => x - y));
  return distance !== undefined && Number.isSafeInteger(distance)
    ? { base: a.base, step: commonStep(commonStep(a.step, b.step), distance) }
    : undefined;
}
