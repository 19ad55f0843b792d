import { makeLayout } from '../../algebra/construction.ts';
import { FLOAT, INT, signedOfBits, UINT } from '../../numerics/scalar-type.ts';
import { fixed, overTypes, typeSpelling } from './definition.ts';
import { IN_REGISTERS, severalOf } from './mma-element.ts';
import type { Definition, MmaOperation, RegisterFile } from './operation.ts';

/** One thread's dot product of `k` pairs. */
function dotProduct(
  k: number,
): Pick<MmaOperation, 'kind' | 'shape' | 'thrId' | 'a' | 'b' | 'c' | 'arithmetic' | 'sources'> {
  const operand = makeLayout([1, k]);
  return {
    kind: 'mma',
    shape: [1, 1, k],
    thrId: makeLayout(1),
    a: operand,
    b: operand,
    c: makeLayout([1, 1]),
    arithmetic: 'multiply',
    sources: IN_REGISTERS,
  };
}

// UniversalFMA<D, A = D, B = A, C = D>
const universalFma = overTypes(
  'UniversalFMA',
  [0, 1, 0],
  'float double half_t bfloat16_t int32_t',
  (identity, [d, a, b, c]) => ({
    ...identity,
    ...dotProduct(1),
    arch: 0,
    ptx: '',
    summary: `One thread multiplies one ${typeSpelling(a)} by one ${typeSpelling(b)} and accumulates in ${typeSpelling(d)}.`,
    types: { d, a, b, c },
    elements: { a, b },
    registers: {
      d: { type: d, count: 1 },
      a: { type: a, count: 1 },
      b: { type: b, count: 1 },
      c: { type: c, count: 1 },
    },
  }),
);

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
    elements: { a: input, b: input },
    registers: { d: sum, a: packed, b: packed, c: sum },
  }));
}

/** Two single-precision FMAs in one instruction, with one operand shared between them. */
function pairedFma(m: number, n: number): Definition {
  return fixed(`SM100_${m}x${n}x1_F32F32F32F32`, (identity) => {
    const pair = { type: severalOf('float2', FLOAT, 2), count: 1 };
    const file = (values: number): RegisterFile => (values > 1 ? pair : { type: FLOAT, count: 1 });
    return {
      ...identity,
      ...dotProduct(1),
      shape: [m, n, 1],
      a: makeLayout([1, m]),
      b: makeLayout([1, n]),
      c: makeLayout([1, 2]),
      arch: 100,
      ptx: 'fma.rn.f32x2',
      summary: `One thread multiplies two floats of ${m > 1 ? 'A by one of B' : 'B by one of A'}, and accumulates both products.`,
      types: { d: FLOAT, a: FLOAT, b: FLOAT, c: FLOAT },
      elements: { a: FLOAT, b: FLOAT },
      registers: { d: pair, a: file(m), b: file(n), c: pair },
    };
  });
}

/** The MMA atoms that one thread runs alone. */
export const THREAD_MMAS: readonly Definition[] = [
  universalFma,
  packedDotProduct(2),
  packedDotProduct(4),
  pairedFma(2, 1),
  pairedFma(1, 2),
];
