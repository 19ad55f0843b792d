import { makeLayout } from '../../algebra/construction.ts';
import { INT, signedOfBits, UINT } from '../../numerics/scalar-type.ts';
import { fixed, overTypes, typeSpelling } from './definition.ts';
import type { Definition, MmaOperation } from './operation.ts';

/** One thread's dot product of `k` pairs. */
function dotProduct(k: number): Pick<MmaOperation, 'kind' | 'shape' | 'thrId' | 'a' | 'b' | 'c' | 'arithmetic'> {
  const operand = makeLayout([1, k]);
  return {
    kind: 'mma',
    shape: [1, 1, k],
    thrId: makeLayout(1),
    a: operand,
    b: operand,
    c: makeLayout([1, 1]),
    arithmetic: 'multiply',
  };
}

// UniversalFMA<D, A = D, B = A, C = D>
const universalFma = overTypes('UniversalFMA', [0, 1, 0], 'float', (identity, [d, a, b, c]) => ({
  ...identity,
  ...dotProduct(1),
  arch: 0,
  ptx: '',
  summary: `One thread multiplies one ${typeSpelling(a)} by one ${typeSpelling(b)} and accumulates in ${typeSpelling(d)}.`,
  types: { d, a, b, c },
  registers: {
    d: { type: d, count: 1 },
    a: { type: a, count: 1 },
    b: { type: b, count: 1 },
    c: { type: c, count: 1 },
  },
}));

function packedDotProduct(k: number): Definition {
  const input = signedOfBits(UINT.bits / k)!;
  const [packed, sum] = [UINT, INT].map((type) => ({ type, count: 1 }));
  return fixed(`SM61_DP${k}A`, (identity) => ({
    ...identity,
    ...dotProduct(k),
    arch: 61,
    ptx: `dp${k}a.s32.s32`,
    summary: `One thread adds the dot product of ${k} pairs of ${typeSpelling(input)} to an int32_t.`,
    types: { d: INT, a: input, b: input, c: INT },
    registers: { d: sum, a: packed, b: packed, c: sum },
  }));
}

/** The MMA atoms that one thread runs alone. */
export const THREAD_MMAS: readonly Definition[] = [universalFma, packedDotProduct(2), packedDotProduct(4)];
