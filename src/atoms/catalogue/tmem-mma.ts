import { makeLayout } from '../../algebra/construction.ts';
import { FLOAT, type ScalarType, UINT } from '../../numerics/scalar-type.ts';
import { type Arguments, multiples, template, typeSpelling, typesNamed } from './definition.ts';
import { UMMA_MAJOR, UMMA_SATURATE, UMMA_SCALE_IN, enumParameter, majorOf, majorValue } from './enumeration.ts';
import { ELEMENTS, severalOf, sparseTypesOf } from './mma-element.ts';
import { wholeTile } from './mma-fragment.ts';
import type { BlockScale, Definition, Identity, Major, MmaOperation, Parameter, RegisterFile } from './operation.ts';
import { DESCRIPTOR } from './warpgroup-mma.ts';

/** One `.kind` of `tcgen05.mma`. */
interface Kind {
  readonly ptx: string;
  /** Of the dense form. */
  readonly k: number;
  /** What an element takes in shared memory. */
  readonly bits: number;
  readonly inputs: string;
  readonly sums: string;
  /** How many elements of a dense operand may share a scale factor. */
  readonly vectors?: readonly number[];
  /** The forms that CuTe has traits for, each on one SM and on two. */
  readonly forms: string;
}

const NARROW = 'float_e4m3_t float_e5m2_t float_e3m2_t float_e2m3_t float_e2m1_t';
const FP4 = { ptx: 'mxf4nvf4', k: 64, bits: 4, inputs: 'float_e2m1_t', sums: 'float', vectors: [16, 32] };

// prettier-ignore
const KINDS = {
  TF32: { ptx: 'tf32', k: 8, bits: 32, inputs: 'tfloat32_t', sums: 'float', forms: 'SS TS TS_SCALED SS_SPARSE' },
  F16BF16: { ptx: 'f16', k: 16, bits: 16, inputs: 'half_t bfloat16_t', sums: 'float half_t', forms: 'SS TS SS_SCALED TS_SCALED SS_SPARSE' },
  S8: { ptx: 'i8', k: 32, bits: 8, inputs: 'int8_t uint8_t', sums: 'int32_t', forms: 'SS TS SS_SPARSE' },
  F8F6F4: { ptx: 'f8f6f4', k: 32, bits: 8, inputs: NARROW, sums: 'float half_t', forms: 'SS TS SS_SPARSE' },
  MXF8F6F4: { ptx: 'mxf8f6f4', k: 32, bits: 8, inputs: NARROW, sums: 'float', vectors: [32], forms: 'SS SS_SPARSE' },
  MXF4: { ...FP4, forms: 'SS' },
  MXF4NVF4: { ...FP4, forms: 'SS_SPARSE' },
  MXF4_ULTRA: { ...FP4, k: 96, forms: 'SS_VS' },
} satisfies Record<string, Kind>;

export type UmmaKind = keyof typeof KINDS;

interface Form {
  readonly code: UmmaKind;
  readonly kind: Kind;
  readonly ctas: 1 | 2;
  readonly aInTmem: boolean;
  readonly sparse: boolean;
  readonly scalesC: boolean;
  /** A and B are complex, with real and imaginary parts side by side along K. */
  readonly interleaved: boolean;
}

export interface UmmaChoice
  extends Pick<Form, 'code' | 'ctas' | 'aInTmem'>, Partial<Pick<Form, 'sparse' | 'interleaved'>> {
  readonly a: ScalarType;
  readonly b: ScalarType;
  readonly sum: ScalarType;
  readonly m: number;
  readonly n: number;
  readonly majors: Readonly<Record<'a' | 'b', Major>>;
  readonly negated?: MmaOperation['negated'];
  readonly saturates?: boolean;
  readonly shift?: number;
  readonly scale?: BlockScale;
}

const ADDRESS: RegisterFile = { type: UINT, count: 1 };
const COMPLEX_TF32 = severalOf('complex<tfloat32_t>', ELEMENTS.TF32.type, 2);
const [UE8M0, UE4M3] = typesNamed('float_ue8m0_t float_ue4m3_t');

export function ummaName(code: UmmaKind, ctas: number, form: string): string {
  return `${code === 'MXF4_ULTRA' ? 'SM103::SM103' : 'SM100_MMA'}_${code}${ctas > 1 ? '_2x1SM' : ''}_${form}`;
}

function heights({ kind, ctas }: Form): number[] {
  // A block-scaled block has 128 rows; a pair of blocks may share that many in the 4-bit kinds.
  const own = kind.vectors && (ctas === 1 || kind.bits > 4) ? [128] : [128, 64];
  return own.map((rows) => rows * ctas);
}

/** N is a multiple of this, up to 256. */
function widthStep({ code, ctas, aInTmem, sparse }: Form, m: number, bIsKMajor: boolean): number {
  if (code === 'MXF4_ULTRA') return 16;
  const isCoarse =
    code === 'S8' || (code === 'F8F6F4' && !aInTmem && !sparse ? !bIsKMajor : (aInTmem || code === 'F8F6F4') && m > 64);
  return 8 * ctas * (isCoarse ? 2 : 1);
}

function checkShape(form: Form, args: Arguments, m: number, n: number): void {
  args.require('M');
  const step = widthStep(form, m, majorOf(args.number('MajorB')) === 'K');
  const takes8 = form.code === 'S8' && form.ctas === 1;
  if (!multiples(step, 256).includes(n) && !(takes8 && n === 8))
    args.refuse(`N must be ${takes8 ? '8 or ' : ''}a multiple of ${step} up to 256, and is ${n}`);
  const onlyKMajor = form.code === 'MXF4_ULTRA' || form.interleaved;
  if (onlyKMajor || form.aInTmem) args.require('MajorA', [majorValue('K')]);
  if (onlyKMajor) args.require('MajorB', [majorValue('K')]);
}

/** CUTLASS has stand-ins for the narrow formats: `float_e2m1_unpacksmem_t`, `type_erased_dynamic_float8_t` and so on. */
function checkInput({ kind }: Form, args: Arguments, name: string): ScalarType {
  const type = args.type(name);
  const standsIn = /_unpacksmem_t$|^type_erased_dynamic_float/.test(type.name) && kind.ptx.includes('f4');
  if (!standsIn || type.bits > kind.bits) args.require(name);
  return type;
}

function scaleMisfit({ type, vector }: BlockScale, sparse = false): string | undefined {
  if (vector !== (sparse ? 64 : 32) || type === UE8M0) return undefined;
  return `blocks of ${vector} take ${UE8M0.name} scale factors, and ${type.name} needs VS = ${vector / 2}`;
}

function blockScale({ code, kind, ctas, sparse }: Form, args: Arguments): BlockScale | undefined {
  if (!kind.vectors) return undefined;
  args.require('SF');
  if (kind.bits === 4) args.require('VS');
  const scale = { type: args.type('SF'), vector: args.number('VS') ?? (sparse ? 64 : 32) };
  const misfit = scaleMisfit(scale, sparse);
  // CUTLASS checks this in every form but the dense one on two SMs.
  if (misfit && !(code === 'MXF4' && ctas > 1)) args.refuse(misfit);
  return scale;
}

function caveatOf({ code, a, b, sum, majors, scale, sparse }: UmmaChoice): string | undefined {
  if ([a, b].includes(ELEMENTS.BF16.type) && sum !== FLOAT) return 'bfloat16_t inputs accumulate in float only';
  if (KINDS[code].bits === 4 && (majors.a !== 'K' || majors.b !== 'K'))
    return 'the 4-bit kinds read K-major operands only';
  return scale && scaleMisfit(scale, sparse);
}

/** The arguments, checked as CUTLASS checks them. */
function choiceOf(form: Form, args: Arguments): UmmaChoice {
  const [a, b] = ['A', 'B'].map((name) => (form.interleaved ? COMPLEX_TF32 : checkInput(form, args, name)));
  if (!form.interleaved) args.require('C');
  const [m, n, shift] = [args.number('M')!, args.number('N')!, args.number('ScaleC')];
  checkShape(form, args, m, n);
  if (shift !== undefined && !(shift >= 0 && shift <= 15)) args.refuse(`ScaleC must be 0 to 15, and is ${shift}`);
  const isOn = (name: string): boolean => args.number(name) === 1;
  return {
    ...form,
    a,
    b,
    sum: form.interleaved ? FLOAT : args.type('C'),
    m,
    n,
    majors: { a: majorOf(args.number('MajorA')), b: majorOf(args.number('MajorB')) },
    negated: { a: isOn('ScaleA'), b: isOn('ScaleB') },
    saturates: isOn('Saturate') && form.code === 'S8',
    shift,
    scale: blockScale(form, args),
  };
}

/** Checks nothing: the DSL allows some shapes that CuTe's C++ has no class for. */
export function tmemMma(identity: Identity, choice: UmmaChoice): MmaOperation {
  const { code, ctas, aInTmem, sparse, interleaved, a, b, sum, m, n, majors, shift, scale } = choice;
  const kind = KINDS[code];
  const k = kind.k * (sparse ? 2 : interleaved ? 0.5 : 1);
  const block = scale && kind.bits === 4 ? scale.vector / (sparse ? 2 : 1) : undefined;
  const ptx = `${block === 32 && code !== 'MXF4_ULTRA' ? 'mxf4' : kind.ptx}${scale ? '.block_scale' : ''}${block ? `.block${block}` : ''}`;
  const sparseTypes = sparse ? sparseTypesOf(a, kind.bits) : undefined;
  return {
    kind: 'mma',
    ...identity,
    arch: code === 'MXF4_ULTRA' ? 103 : 100,
    ptx: `tcgen05.mma${sparse ? '.sp' : ''}.cta_group::${ctas}.kind::${ptx}`,
    summary:
      `One thread has ${ctas > 1 ? 'a pair of SMs' : 'its SM'} multiply ${sparse ? 'sparse ' : ''}${m}×${k} ` +
      `${typeSpelling(a)} in ${aInTmem ? 'TMEM' : 'shared memory'} by ${k}×${n} ${typeSpelling(b)} in shared memory` +
      `${scale ? `, with one ${typeSpelling(scale.type)} for each ${scale.vector} along K,` : ''} and accumulate in ` +
      `${m}×${n} ${typeSpelling(sum)} in TMEM${shift ? `, which is first divided by ${2 ** shift}` : ''}.`,
    shape: [m, n, k],
    thrId: makeLayout(ctas),
    a: wholeTile(ctas, m, k, ctas),
    b: wholeTile(ctas, n, k, ctas),
    c: wholeTile(ctas, m, n, ctas),
    types: { d: sum, a: sparseTypes?.a ?? a, b, c: sum },
    elements: { a, b },
    registers: {
      d: ADDRESS,
      a: aInTmem ? ADDRESS : DESCRIPTOR,
      b: DESCRIPTOR,
      c: ADDRESS,
      ...(sparse && { e: ADDRESS }),
      ...(scale && { sfa: ADDRESS, sfb: ADDRESS }),
    },
    sources: { a: aInTmem ? 'tmem' : 'smem', b: 'smem', c: 'tmem' },
    majors,
    negated: choice.negated ?? { a: false, b: false },
    ctaGroup: ctas,
    accumulatorShift: shift,
    sparsity: sparseTypes && { type: sparseTypes.e },
    scale,
    caveat: caveatOf(choice),
    arithmetic: interleaved ? 'complex' : choice.saturates ? 'saturate' : 'multiply',
  };
}

export function ummaDepth(code: UmmaKind): number {
  return KINDS[code].k;
}

function parametersOf(form: Form): Parameter[] {
  const { code, kind, aInTmem, sparse, scalesC, interleaved } = form;
  const type = (name: string, choices: readonly ScalarType[]): Parameter => ({ name, kind: 'type', choices });
  const integer = (name: string, choices: readonly number[]): Parameter => ({ name, kind: 'integer', choices });
  const inputs = typesNamed(kind.inputs);
  const vectors = kind.bits === 4 ? kind.vectors : undefined;
  return [
    ...(interleaved ? [] : [type('A', inputs), type('B', inputs), type('C', typesNamed(kind.sums))]),
    ...(kind.vectors ? [type('SF', vectors ? [UE8M0, UE4M3] : [UE8M0])] : []),
    integer('M', heights(form)),
    integer('N', multiples(8, 256).reverse()),
    ...(vectors
      ? [
          integer(
            'VS',
            vectors.map((vector) => vector * (sparse ? 2 : 1)),
          ),
        ]
      : []),
    ...['MajorA', 'MajorB'].map((name) => enumParameter(name, UMMA_MAJOR)),
    ...(scalesC ? [integer('ScaleC', [...multiples(1, 15), 0])] : []),
    ...(code === 'S8' && !aInTmem ? [] : ['ScaleA', 'ScaleB'].map((name) => enumParameter(name, UMMA_SCALE_IN, true))),
    ...(code === 'S8' || aInTmem ? [enumParameter('Saturate', UMMA_SATURATE, true)] : []),
  ];
}

/** The `tcgen05.mma` atoms. */
export function* tmemMmas(): Generator<Definition> {
  for (const [code, kind] of Object.entries(KINDS) as [UmmaKind, Kind][])
    for (const ctas of [1, 2] as const)
      for (const suffix of [
        ...kind.forms.split(' '),
        ...(code === 'TF32' ? ['TS_INTERLEAVED_CF32CTF32CTF32CF32_TN'] : []),
      ]) {
        const [aInTmem, sparse, scalesC, interleaved] = ['TS', 'SPARSE', 'SCALED', 'INTERLEAVED'].map((word) =>
          suffix.includes(word),
        );
        const form = { code, kind, ctas, aInTmem, sparse, scalesC, interleaved };
        yield template(ummaName(code, ctas, suffix), parametersOf(form), (identity, args) =>
          tmemMma(identity, choiceOf(form, args)),
        );
      }
}
