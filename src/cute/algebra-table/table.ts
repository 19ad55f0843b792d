import type { AlgebraFunction } from './definition.ts';
import { integerFunctions } from './integer-functions.ts';
import { layoutFunctions } from './layout-functions.ts';
import { methods } from './methods.ts';
import { modeFunctions } from './mode-functions.ts';
import { operations } from './operations.ts';

export type { Operand } from './call.ts';
export type { AlgebraFunction } from './definition.ts';

/** CuTe's functions on integers, tuples, layouts and swizzles. A name with a leading dot is a method of `args[0]`. */
export const algebraFunctions: readonly AlgebraFunction[] = [
  ...integerFunctions,
  ...modeFunctions,
  ...layoutFunctions,
  ...operations,
  ...methods,
];
