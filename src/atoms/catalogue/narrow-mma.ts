import { makeLayout } from '../../algebra/construction.ts';
import { Layout } from '../../algebra/layout.ts';
import { type ScalarType, UINT, unsignedOfBits } from '../../numerics/scalar-type.ts';
import { WARP } from '../../tensor/hardware.ts';
import { type Arguments, template, typeSpelling, typesNamed } from './definition.ts';
import { ELEMENTS, IN_REGISTERS, registersFor, sparseTypesOf } from './mma-element.ts';
import { warpFragment } from './mma-fragment.ts';
import type { BlockScale, Definition, Identity, MmaOperation, Parameter } from './operation.ts';

const [M, N] = [16, 8];

export interface NarrowForm {
  /** What an element takes in a register: the FP6 and FP4 of `kind::f8f6f4` take a byte each. */
  readonly bits: 4 | 8;
  readonly sparse: boolean;
  readonly scaled: boolean;
}

function depth({ bits, sparse }: NarrowForm): number {
  return (sparse ? 512 : 256) / bits;
}

export function narrowName(form: NarrowForm): string {
  const { sparse, scaled } = form;
  const space = sparse || scaled ? `SM120::${scaled ? 'BLOCKSCALED::' : ''}${sparse ? 'SPARSE::' : ''}` : '';
  return `${space}SM120_${sparse ? 'SPARSE_' : ''}${M}x${N}x${depth(form)}_TN${scaled ? '_VS' : ''}`;
}

/** PTX's name for a format: `e2m1` for `float_e2m1_t`. */
function ptxOf(type: ScalarType): string {
  return type.name.split('_')[1];
}

/** Of each four lanes, the first two give the factors of A's two rows, and the first those of B's row. The others repeat them. */
function scaleLayouts(k: number): BlockScale['layouts'] {
  // prettier-ignore
  return { a: new Layout([[2, 2, 8], k], [[8, 0, 1], M]), b: new Layout([[4, 8], k], [[0, 1], N]) };
}

/** A lane's 32 bits of metadata cover half of one row. */
function metadata(k: number): Layout {
  const half = k / 2;
  // CuTe writes the values of the 4-bit form as a tuple of one.
  const [extent, stride] = k === 128 ? [[half], [M]] : [half, M];
  // prettier-ignore
  return new Layout([[2, 2, 8], extent], [[8, M * half, 1], stride]);
}

function blockScale(form: NarrowForm, args: Arguments): BlockScale {
  args.require('SF');
  const type = args.type('SF');
  // CUTLASS checks the block length of float_ue4m3_t factors in the sparse form only.
  args.require('VS', form.sparse && ptxOf(type) === 'ue4m3' ? [32] : undefined);
  return { type, vector: args.number('VS')!, layouts: scaleLayouts(depth(form)) };
}

function operation(identity: Identity, form: NarrowForm, args: Arguments): MmaOperation {
  const { bits, sparse } = form;
  for (const name of 'ABC') args.require(name);
  const [a, b] = [args.type('A'), args.type('B')];
  const sum = args.type('C') === ELEMENTS.F32.type ? ELEMENTS.F32 : ELEMENTS.F16;
  const k = depth(form);
  const run = UINT.bits / bits;
  const container = unsignedOfBits(bits)!;
  const scale = form.scaled ? blockScale(form, args) : undefined;
  const factors = scale && k / scale.vector;
  const factorFile = factors ? { type: unsignedOfBits(8 * factors)!, count: 1 } : undefined;
  const sparseTypes = sparse ? sparseTypesOf(a, bits) : undefined;
  const accumulator = registersFor(sum, (M * N) / WARP);
  return {
    kind: 'mma',
    ...identity,
    arch: 120,
    ptx:
      `mma.sync.aligned.kind::${bits === 4 ? 'mxf4nvf4' : scale ? 'mxf8f6f4' : 'f8f6f4'}` +
      `${sparse ? '.sp::ordered_metadata' : ''}` +
      `${scale ? `.block_scale.scale_vec::${ptxOf(scale.type) === 'ue4m3' ? 4 : factors}X` : ''}` +
      `.m${M}n${N}k${k}.row.col.${sum.ptx}.${ptxOf(a)}.${ptxOf(b)}.${sum.ptx}${scale ? `.${ptxOf(scale.type)}` : ''}`,
    summary:
      `A warp multiplies ${sparse ? 'sparse ' : ''}${M}×${k} ${typeSpelling(a)} by ${k}×${N} ${typeSpelling(b)}` +
      `${scale ? `, with one ${typeSpelling(scale.type)} for each ${scale.vector} along K,` : ''} ` +
      `and accumulates in ${M}×${N} ${typeSpelling(sum.type)}.`,
    shape: [M, N, k],
    thrId: makeLayout(WARP),
    a: warpFragment(M, k, sparse ? 2 * run : run),
    b: warpFragment(N, k, run),
    c: warpFragment(M, N, 2),
    types: { d: sum.type, a: sparseTypes?.a ?? container, b: container, c: sum.type },
    elements: { a, b },
    registers: {
      d: accumulator,
      a: { type: UINT, count: 4 },
      b: { type: UINT, count: sparse ? 4 : 2 },
      c: accumulator,
      ...(sparse && { e: { type: UINT, count: 1 } }),
      ...(factorFile && { sfa: factorFile, sfb: factorFile }),
    },
    sources: IN_REGISTERS,
    sparsity: sparseTypes && { type: sparseTypes.e, layout: metadata(k) },
    scale,
    caveat:
      scale && ptxOf(scale.type) === 'ue4m3' && factors !== 4
        ? `${scale.type.name} scale factors need VS = ${k / 4}`
        : undefined,
    arithmetic: 'multiply',
  };
}

function definition(form: NarrowForm): Definition {
  const { bits, sparse, scaled } = form;
  const type = (name: string, choices: string): Parameter => ({ name, kind: 'type', choices: typesNamed(choices) });
  const inputs = bits === 4 ? 'float_e2m1_t' : 'float_e4m3_t float_e5m2_t float_e3m2_t float_e2m3_t float_e2m1_t';
  const parameters = [type('A', inputs), type('B', inputs), type('C', scaled ? 'float' : 'float half_t')];
  if (scaled) {
    const choices = (bits === 4 ? [16, 32] : [32]).map((vector) => (sparse ? 2 * vector : vector));
    parameters.push(type('SF', bits === 4 ? 'float_ue8m0_t float_ue4m3_t' : 'float_ue8m0_t'), {
      name: 'VS',
      kind: 'integer',
      choices,
    });
  }
  return template(narrowName(form), parameters, (identity, args) => operation(identity, form, args));
}

/** SM120's `mma.sync` atoms for FP8, FP6 and FP4: dense and sparse, with and without block scales. */
export function* narrowMmas(): Generator<Definition> {
  for (const sparse of [false, true]) {
    yield definition({ bits: 8, sparse, scaled: false });
    for (const bits of [8, 4] as const) yield definition({ bits, sparse, scaled: true });
  }
}
