import type { Outline } from '../arrangement.ts';

/** What a fast shader is free to choose. */
export interface Tuning {
  readonly threads: number;
  /** The rows and columns of C that one thread keeps, or one subgroup. */
  readonly own: readonly [number, number];
  /** The lanes of a subgroup, along M and N. */
  readonly lanes: readonly [number, number];
  /** How far one step goes along K. */
  readonly depth: number;
  /** How many k the code spells out. */
  readonly unroll: number;
  readonly buffers: 1 | 2;
  readonly spread: Outline['spread'];
  readonly turn: 'blocks' | 'scalars' | 'none';
  readonly early: boolean;
  readonly guard: boolean;
  readonly zigzag: boolean;
  readonly snake: boolean;
  /** Whether workgroup memory holds f16. */
  readonly half: boolean;
  /** M, N and K of the subgroup matrices, if they are used. */
  readonly matrix?: readonly [number, number, number];
}
