import { CuteError } from '../../algebra/error.ts';
import { Layout } from '../../algebra/layout.ts';
import { type ScalarType, UINT } from '../../numerics/scalar-type.ts';
import { findOperation } from './catalogue.ts';
import { type ElementCode, ELEMENTS, registersFor, sparseTypesOf, valuesPerRegister } from './mma-element.ts';
import { warpFragment } from './mma-fragment.ts';
import { narrowName } from './narrow-mma.ts';
import type { MmaOperation } from './operation.ts';
import { TENSOR_CORE_FORMS, tensorCoreMma } from './tensor-core-mma.ts';

// The operation that an `mma.sync` opcode stands for. PTX has more of them than CuTe has atoms.

export function elementNamed(ptx: string | undefined): ElementCode | undefined {
  return (Object.keys(ELEMENTS) as ElementCode[]).find((code) => ELEMENTS[code].ptx === ptx);
}

export function shapeIn(parts: readonly string[]): number[] {
  return parts.flatMap((part) => /^m(\d+)n(\d+)k(\d+)$/.exec(part)?.slice(1).map(Number) ?? []);
}

/** Such as `m16n8k16`. */
export const shapeName = ([m, n, k]: readonly number[]): string => `m${m}n${n}k${k}`;

/** How many of each four lanes give metadata. The selector says which, and the layout repeats them in the others. */
export function metadataLanes({ shape, sparsity }: MmaOperation): number {
  return (2 * shape[2] * (sparsity?.type.bits ?? NaN)) / UINT.bits;
}

/** For elements of 16 or 32 bits, a lane's metadata covers a stretch of two rows; for narrower ones, of one row. */
function withSparseA(dense: MmaOperation, code: ElementCode): MmaOperation {
  const [element, [m, n, depth]] = [ELEMENTS[code], dense.shape];
  const [k, run, types] = [2 * depth, valuesPerRegister(element), sparseTypesOf(element.type, element.type.bits)];
  const covered = UINT.bits / types.e.bits;
  const [half, next] = [covered / 2, (stretch: number): number => (k > stretch ? m * stretch : 0)];
  // prettier-ignore
  const layout = element.type.bits >= 16
    ? new Layout([[2, 2, 8], [half, 2]], [[next(half), 0, 1], [m, 8]])
    : new Layout([[2, 2, 8], covered], [[8, next(covered), 1], m]);
  return {
    ...dense,
    shape: [m, n, k],
    a: warpFragment(m, k, 2 * run),
    b: warpFragment(n, k, run),
    types: { ...dense.types, a: types.a },
    registers: { ...dense.registers, b: registersFor(element, (n * k) / 32), e: { type: UINT, count: 1 } },
    sparsity: { type: types.e, layout },
  };
}

/** SM120's `.kind` forms. */
function narrowMma(parts: readonly string[], sparse: boolean, types: readonly ScalarType[]): MmaOperation | undefined {
  const [d, a, b, , factor] = types;
  const [bits, scaled] = [
    parts.some((part) => part.startsWith('kind::mxf4')) ? 4 : 8,
    parts.includes('block_scale'),
  ] as const;
  const factors = Number(/scale_vec::(\d)X/.exec(parts.join())?.[1] ?? 8 / bits);
  const scale = scaled ? [factor, shapeIn(parts)[2] / factors] : [];
  try {
    return findOperation(narrowName({ bits, sparse, scaled }), [a, b, d, ...scale]) as MmaOperation | undefined;
  } catch (error) {
    if (error instanceof CuteError) return undefined;
    throw error;
  }
}

/** `types` are the opcode's: those of D, A, B and C, and then that of any scale factors. */
export function warpMmaOf(
  parts: readonly string[],
  types: readonly { readonly name: string; readonly element: ScalarType }[],
): MmaOperation | undefined {
  const [[m, n, depth], sparse] = [shapeIn(parts), parts.some((part) => /^sp\b/.test(part))];
  const [d, a, b, sum] = [0, 1, 2, 3].map((i) => elementNamed(types.at(i)?.name));
  if (!d || !a || !b || !sum || n !== 8) return undefined;
  if (parts.some((part) => part.startsWith('kind::')))
    return narrowMma(
      parts,
      sparse,
      types.map(({ element }) => element),
    );
  const majors = parts.flatMap((part) => (part === 'row' ? 'T' : part === 'col' ? 'N' : [])).join('');
  const arithmetic = parts.includes('popc')
    ? parts.includes('xor')
      ? 'xor-popcount'
      : 'and-popcount'
    : parts.includes('satfinite')
      ? 'saturate'
      : 'multiply';
  const form = TENSOR_CORE_FORMS.find(
    (own) =>
      own.tile.join() === [m, sparse ? depth / 2 : depth].join() &&
      [own.a, own.b, own.sum, own.majors, own.arithmetic].join() === [a, b, sum, majors, arithmetic].join(),
  );
  if (!form || d !== sum) return undefined;
  const name = parts.join('.');
  const op = tensorCoreMma({ name, family: name, args: [] }, form);
  return sparse ? withSparseA(op, a) : { ...op, a: op.defect?.a ?? op.a };
}
