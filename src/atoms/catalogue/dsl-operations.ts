import { DSL_COPIES } from './dsl-copies.ts';
import { DSL_MMAS } from './dsl-mmas.ts';
import type { DslOperation } from './dsl-signature.ts';

/** The DSL's operation classes that settle an instruction by themselves, by their names after `cute.nvgpu.`. */
export const DSL_OPERATIONS: ReadonlyMap<string, DslOperation> = new Map(
  [...DSL_MMAS, ...DSL_COPIES].map((operation) => [operation.name, operation]),
);
