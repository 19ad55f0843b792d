import { unlessRefused } from '../../algebra/error.ts';
import { FLOAT, INT, type ScalarType, knownType } from '../../numerics/scalar-type.ts';
import { findOperation } from './catalogue.ts';
import { anyOf, multiples } from './definition.ts';
import { majorValue } from './enumeration.ts';
import { ELEMENTS, elementCode } from './mma-element.ts';
import { narrowName } from './narrow-mma.ts';
import type { BlockScale, Major } from './operation.ts';
import { selectWgmma } from './selector.ts';
import { tensorCoreMma } from './tensor-core-mma.ts';
import { type UmmaKind, tmemMma, ummaDepth, ummaName } from './tmem-mma.ts';
import { wgmmaDepth } from './warpgroup-mma.ts';
import {
  type DslCall,
  type DslOperation,
  type DslParameter,
  dslOperation,
  memberParameter,
  typeParameter,
} from './dsl-signature.ts';

const [HALVES, FP8, BYTES] = ['Float16 BFloat16', 'Float8E4M3FN Float8E5M2', 'Int8 Uint8'];
const NARROW = `${FP8} Float6E3M2FN Float6E2M3FN Float4E2M1FN`;
const UE8M0 = knownType('float_ue8m0_t');
const FP4 = ELEMENTS.E2M1.type;

const same = (choices: string): DslParameter => typeParameter('ab_dtype', choices);
const each = (choices: string): DslParameter[] => ['a_dtype', 'b_dtype'].map((name) => typeParameter(name, choices));
const sum = (choices = 'Float16 Float32'): DslParameter => typeParameter('acc_dtype', choices);

/** A, B and the accumulator. `input` is the type of an operation that has no parameter for it. */
function typesOf(call: DslCall, input?: ScalarType): [a: ScalarType, b: ScalarType, sum: ScalarType] {
  const typeOf = (name: string): ScalarType | undefined => (call.has(name) ? call.get<ScalarType>(name) : undefined);
  const [a, b] = ['a_dtype', 'b_dtype'].map((name) => typeOf(name) ?? typeOf('ab_dtype') ?? input!);
  return [a, b, typeOf('acc_dtype') ?? (a.category === 'integer' ? INT : FLOAT)];
}

/** The DSL writes an unsigned e4m3 scale factor as `Float8E4M3FN`. */
function scaleType(type: ScalarType): ScalarType {
  return type === ELEMENTS.E4M3.type ? knownType('float_ue4m3_t') : type;
}

function requireFloatSum(call: DslCall, a: ScalarType, c: ScalarType): void {
  if (a === ELEMENTS.BF16.type && c !== FLOAT) call.refuse('BFloat16 inputs accumulate in Float32 only');
}

function warpMma(name: string, arch: number, types: readonly DslParameter[], depths: readonly number[]): DslOperation {
  return dslOperation(`warp.${name}`, [...types, { name: 'shape_mnk' }], (call) => {
    const [a, b, c] = typesOf(call, ELEMENTS.TF32.type);
    requireFloatSum(call, a, c);
    const shape = call.get<number[]>('shape_mnk');
    const k = depths.find((depth) => shape.join() === `16,8,${depth}`);
    if (!k)
      return call.refuse(
        `shape_mnk must be ${anyOf(depths.map((depth) => `(16, 8, ${depth})`))}, and is (${shape.join(', ')})`,
      );
    const [codeA, codeB, codeC] = [a, b, c].map(elementCode);
    return (
      findOperation(`SM${arch}_16x8x${k}_${codeC}${codeA}${codeB}${codeC}_TN`) ??
      tensorCoreMma(call.identity, {
        arch,
        tile: [16, k],
        a: codeA,
        b: codeB,
        sum: codeC,
        arithmetic: 'multiply',
        majors: 'TN',
      })
    );
  });
}

function warpBlockScaled(name: string, inputs: readonly DslParameter[], scale: string, vector: number): DslOperation {
  return dslOperation(`warp.${name}`, [...inputs, sum('Float32'), typeParameter('sf_type', scale)], (call) => {
    const [a, b, c] = typesOf(call);
    if (call.has('a_dtype') && (a === FP4) === (b === FP4))
      call.refuse(
        'one of A and B must be Float4E2M1FN and the other FP8. For one type, use MmaMXF4Op, MmaMXF4NVF4Op or MmaMXF8Op',
      );
    const family = narrowName({ bits: a === FP4 && b === FP4 ? 4 : 8, sparse: false, scaled: true });
    return findOperation(family, [a, b, c, scaleType(call.get('sf_type')), vector])!;
  });
}

const SHAPE: DslParameter = { name: 'instruction_shape' };
const MAJORS = ['a_major_mode', 'b_major_mode'].map((name) => memberParameter(name, 'OperandMajorMode', 'K MN'));

function majorsOf(call: DslCall): Record<'a' | 'b', Major> {
  const [a, b] = MAJORS.map(({ name }) => (call.has(name) ? call.get<Major>(name) : 'K'));
  return { a, b };
}

/** M and N. K may be left out. */
function shapeOf(call: DslCall, heights: readonly number[], step: number, depth: number): [m: number, n: number] {
  const shape = call.get<number[]>(SHAPE.name);
  const [m, n, k = depth] = shape;
  if (shape.length < 2 || shape.length > 3)
    call.refuse(`instruction_shape must be (M, N) or (M, N, K), and is (${shape.join(', ')})`);
  if (!heights.includes(m)) call.refuse(`M must be ${anyOf(heights)}, and is ${m}`);
  if (!multiples(step, 256).includes(n)) call.refuse(`N must be a multiple of ${step} up to 256, and is ${n}`);
  if (k !== depth) call.refuse(`K must be ${depth}, and is ${k}`);
  return [m, n];
}

function warpgroupMma(name: string, types: readonly DslParameter[]): DslOperation {
  const source = memberParameter('a_src', 'warpgroup.OperandSource', 'SMEM RMEM');
  return dslOperation(`warpgroup.${name}`, [...types, SHAPE, source, ...MAJORS], (call) => {
    const [a, b, c] = typesOf(call);
    requireFloatSum(call, a, c);
    const k = wgmmaDepth({ a: elementCode(a), sparse: false });
    const [m, n] = shapeOf(call, [64], 8, k);
    if (c === INT && n > 24 && n % 16 !== 0) call.refuse(`N must be 8, 24 or a multiple of 16, and is ${n}`);
    return selectWgmma(
      { a, b, c, tile: [m, n, k], majors: majorsOf(call) },
      { aInRegisters: call.get('a_src') === 'RMEM', extended: true },
    );
  });
}

/** `vector` is set for the block-scaled kinds. */
function tcgen05Mma(name: string, code: UmmaKind, types: readonly DslParameter[], vector?: number): DslOperation {
  const isFp4 = code.startsWith('MXF4');
  const parameters = [
    ...types,
    SHAPE,
    memberParameter('cta_group', 'tcgen05.CtaGroup', 'ONE TWO'),
    memberParameter('a_src', 'tcgen05.OperandSource', 'SMEM TMEM'),
    ...(isFp4 ? [] : MAJORS),
  ];
  return dslOperation(`tcgen05.${name}`, parameters, (call) => {
    const [a, b, c] = typesOf(call, isFp4 ? FP4 : ELEMENTS.TF32.type);
    const ctas = call.get('cta_group') === 'TWO' ? 2 : 1;
    const [aInTmem, majors] = [call.get('a_src') === 'TMEM', majorsOf(call)];
    const step = 8 * ctas * (!vector && b.bits === 8 && majors.b === 'MN' ? 2 : 1);
    const [m, n] = shapeOf(call, vector && ctas === 1 ? [128] : [64 * ctas, 128 * ctas], step, ummaDepth(code));
    if (aInTmem && majors.a !== 'K') call.refuse('an A in TMEM must be K-major');
    const scale: BlockScale | undefined = vector
      ? { type: call.has('sf_dtype') ? scaleType(call.get('sf_dtype')) : UE8M0, vector }
      : undefined;
    const family = ummaName(code, ctas, aInTmem ? 'TS' : code === 'MXF4_ULTRA' ? 'SS_VS' : 'SS');
    const args = [
      a,
      b,
      c,
      ...(scale ? [scale.type] : []),
      m,
      n,
      ...(isFp4 && scale ? [scale.vector] : []),
      majorValue(majors.a),
      majorValue(majors.b),
    ];
    return (
      unlessRefused(() => findOperation(family, args)) ??
      tmemMma(call.identity, { code, ctas, aInTmem, a, b, sum: c, m, n, majors, scale })
    );
  });
}

const EITHER_SCALE = [typeParameter('sf_dtype', 'Float8E8M0FNU Float8E4M3FN')];

export const DSL_MMAS: readonly DslOperation[] = [
  dslOperation('MmaUniversalOp', [typeParameter('abacc_dtype', 'Float16 Float32 Float64')], (call) =>
    findOperation('UniversalFMA', [call.get<ScalarType>('abacc_dtype')])!,
  ),
  warpMma('MmaF16BF16Op', 80, [same(HALVES), sum()], [8, 16]),
  warpMma('MmaTF32Op', 80, [], [4, 8]),
  warpMma('MmaFP8Op', 89, [same(FP8), sum()], [16, 32]),
  warpBlockScaled('MmaMXF4Op', [same('Float4E2M1FN')], 'Float8E8M0FNU', 32),
  warpBlockScaled('MmaMXF4NVF4Op', [same('Float4E2M1FN')], 'Float8E4M3FN', 16),
  warpBlockScaled('MmaMXF8Op', [same(FP8)], 'Float8E8M0FNU', 32),
  warpBlockScaled('MmaMXF8F6F4Op', each(`${FP8} Float4E2M1FN`), 'Float8E8M0FNU', 32),
  warpgroupMma('MmaF16BF16Op', [same(HALVES), sum()]),
  warpgroupMma('MmaF8Op', [...each(FP8), sum()]),
  warpgroupMma('MmaI8Op', [...each(BYTES), sum('Int32')]),
  tcgen05Mma('MmaTF32Op', 'TF32', []),
  tcgen05Mma('MmaF16BF16Op', 'F16BF16', [same(HALVES), sum()]),
  tcgen05Mma('MmaI8Op', 'S8', [same(BYTES)]),
  tcgen05Mma('MmaF8F6F4Op', 'F8F6F4', [...each(NARROW), sum()]),
  tcgen05Mma('MmaFP8Op', 'F8F6F4', [same(FP8), sum()]),
  tcgen05Mma('MmaMXF8F6F4Op', 'MXF8F6F4', each(NARROW), 32),
  tcgen05Mma('MmaMXF8Op', 'MXF8F6F4', [same(FP8)], 32),
  tcgen05Mma('MmaMXF4Op', 'MXF4', [], 32),
  tcgen05Mma('MmaMXF4NVF4Op', 'MXF4', EITHER_SCALE, 16),
  tcgen05Mma('SM103MmaMXF4Op', 'MXF4_ULTRA', [], 32),
  tcgen05Mma('SM103MmaMXF4NVF4Op', 'MXF4_ULTRA', EITHER_SCALE, 16),
];
