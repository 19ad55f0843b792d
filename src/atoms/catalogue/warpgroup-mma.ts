import { makeLayout } from '../../algebra/construction.ts';
import { Layout } from '../../algebra/layout.ts';
import { UINT, ULONG } from '../../numerics/scalar-type.ts';
import { type Arguments, fixed, multiples, template, typeSpelling } from './definition.ts';
import { GMMA_MAJOR, GMMA_SCALE_IN, GMMA_SPARSE_SEL, enumParameter, majorOf, majorValue } from './enumeration.ts';
import { type ElementCode, ELEMENTS, registersFor, sparseTypesOf, valuesPerRegister } from './mma-element.ts';
import { warpgroupFragment, wholeTile } from './mma-fragment.ts';
import type { Definition, Identity, MmaOperation, RegisterFile } from './operation.ts';

const M = 64;
const WARPGROUP = 128;

/** A dense instruction takes 32 bytes of each row along K, and a sparse one twice that. */
const K_BITS = 256;

export const DESCRIPTOR: RegisterFile = { type: ULONG, count: 1 };

/** The values of N whose atoms CUTLASS declares without `CUTE_SM90_EXTENDED_MMA_SHAPES_ENABLED`. */
export const COMMON_WGMMA_N: readonly number[] = [8, 16, 32, 64, 96, 128, 192, 256];

/** A and B each take any of `inputs`. */
export const WGMMA_TYPES: readonly { inputs: readonly ElementCode[]; sums: readonly ElementCode[] }[] = [
  { inputs: ['F16'], sums: ['F16', 'F32'] },
  { inputs: ['BF16'], sums: ['F32'] },
  { inputs: ['TF32'], sums: ['F32'] },
  { inputs: ['S8', 'U8'], sums: ['S32'] },
  { inputs: ['E4M3', 'E5M2'], sums: ['F16', 'F32'] },
];

export interface WgmmaForm {
  readonly n: number;
  readonly a: ElementCode;
  readonly b: ElementCode;
  readonly sum: ElementCode;
  readonly aInRegisters: boolean;
  readonly sparse: boolean;
  readonly saturates: boolean;
}

export function wgmmaWidths(sum: ElementCode): number[] {
  return multiples(8, 256).filter((n) => sum !== 'S32' || n <= 32 || n % 16 === 0);
}

export function wgmmaDepth({ a, sparse }: Pick<WgmmaForm, 'a' | 'sparse'>): number {
  return ((sparse ? 2 : 1) * K_BITS) / ELEMENTS[a].type.bits;
}

/** Only 16-bit operands can be MN-major. */
export function wgmmaTransposes(a: ElementCode): boolean {
  return ELEMENTS[a].type.bits === 16;
}

export function wgmmaName(form: WgmmaForm): string {
  const { n, a, b, sum, aInRegisters, sparse, saturates } = form;
  const suffix = `${aInRegisters ? 'RS' : 'SS'}${wgmmaTransposes(a) ? '' : '_TN'}${saturates ? '_SATURATE' : ''}`;
  return `${sparse ? 'SM90::GMMA::SPARSE::GMMA' : 'SM90'}_${M}x${n}x${wgmmaDepth(form)}_${sum}${a}${b}_${suffix}`;
}

/**
 * A thread's 32 bits of metadata. For 8-bit elements they cover half of one row. For wider ones they cover half of two
 * rows, and lanes 2 and 3 of each four repeat lanes 0 and 1: the sparsity selector says which pair is read.
 */
function metadata(k: number): Layout {
  const half = k / 2;
  // prettier-ignore
  return k === 64
    ? new Layout([[2, 2, 8, 4], [half]], [[8, M * half, 1, 16], [M]])
    : new Layout([[2, 2, 8, 4], [half, 2]], [[M * half, 0, 1, 16], [M, 8]]);
}

function operation(identity: Identity, form: WgmmaForm, args?: Arguments): MmaOperation {
  const { n, aInRegisters, sparse, saturates } = form;
  const [a, b, sum] = [ELEMENTS[form.a], ELEMENTS[form.b], ELEMENTS[form.sum]];
  const k = wgmmaDepth(form);
  const majors = { a: majorOf(args?.number('MajorA')), b: majorOf(args?.number('MajorB')) };
  if (aInRegisters && majors.a !== 'K') args?.require('MajorA', [majorValue('K')]);
  const sparseTypes = sparse ? sparseTypesOf(a.type, a.type.bits) : undefined;
  const accumulator = registersFor(sum, (M * n) / WARPGROUP);
  const isNegated = (name: string): boolean => args?.number(name) === GMMA_SCALE_IN.enumerators.Neg;
  return {
    kind: 'mma',
    ...identity,
    arch: 90,
    ptx:
      `wgmma.mma_async${sparse ? '.sp' : ''}.sync.aligned.m${M}n${n}k${k}` +
      `.${sum.ptx}.${a.ptx}.${b.ptx}${saturates ? '.satfinite' : ''}`,
    summary:
      `A warpgroup (128 threads) multiplies ${sparse ? 'sparse ' : ''}${M}×${k} ${typeSpelling(a.type)} in ` +
      `${aInRegisters ? 'registers' : 'shared memory'} by ${k}×${n} ${typeSpelling(b.type)} in shared memory and ` +
      `accumulates in ${M}×${n} ${typeSpelling(sum.type)}${saturates ? ', clamping sums that overflow' : ''}.`,
    shape: [M, n, k],
    thrId: makeLayout(WARPGROUP),
    a: aInRegisters ? warpgroupFragment(k, valuesPerRegister(a) * (sparse ? 2 : 1)) : wholeTile(WARPGROUP, M, k),
    b: wholeTile(WARPGROUP, n, k),
    c: warpgroupFragment(n, 2),
    types: { d: sum.type, a: sparseTypes?.a ?? a.type, b: b.type, c: sum.type },
    elements: { a: a.type, b: b.type },
    registers: {
      d: accumulator,
      a: aInRegisters ? { type: UINT, count: 4 } : DESCRIPTOR,
      b: DESCRIPTOR,
      c: accumulator,
      ...(sparse && { e: { type: UINT, count: 1 } }),
    },
    sources: { a: aInRegisters ? 'registers' : 'smem', b: 'smem', c: 'registers' },
    majors,
    negated: { a: isNegated('ScaleA'), b: isNegated('ScaleB') },
    sparsity: sparseTypes && { type: sparseTypes.e, layout: metadata(k) },
    arithmetic: saturates ? 'saturate' : 'multiply',
  };
}

const MAJORS = ['MajorA', 'MajorB'].map((name) => enumParameter(name, GMMA_MAJOR));
const SIGNS = ['ScaleA', 'ScaleB'].map((name) => enumParameter(name, GMMA_SCALE_IN, true));
const SELECTOR = enumParameter('Selector', GMMA_SPARSE_SEL, true);

function definition(form: WgmmaForm): Definition {
  const name = wgmmaName(form);
  const parameters = [
    ...(wgmmaTransposes(form.a) ? MAJORS : []),
    ...(form.sum === 'S32' ? [] : SIGNS),
    ...(form.sparse ? [SELECTOR] : []),
  ];
  const atom =
    parameters.length > 0
      ? template(name, parameters, (identity, args) => operation(identity, form, args))
      : fixed(name, (identity) => operation(identity, form));
  return form.sparse ? atom : { ...atom, alias: name.replace('SM90_', 'SM90::GMMA::MMA_') };
}

/** The `wgmma` atoms, dense and sparse. */
export function* warpgroupMmas(): Generator<Definition> {
  for (const sparse of [false, true])
    for (const { inputs, sums } of WGMMA_TYPES)
      for (const sum of sums)
        for (const a of inputs)
          for (const b of inputs)
            for (const n of wgmmaWidths(sum))
              for (const aInRegisters of [false, true])
                for (const saturates of sum === 'S32' ? [false, true] : [false])
                  yield definition({ n, a, b, sum, aInRegisters, sparse, saturates });
}
