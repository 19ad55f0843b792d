import { makeLayout } from '../../algebra/construction.ts';
import { Layout } from '../../algebra/layout.ts';
import { fixed, typeSpelling } from './definition.ts';
import { type ElementCode, ELEMENTS, IN_REGISTERS, registersFor, valuesPerRegister } from './mma-element.ts';
import { quadPair, quadPairAccumulator, quadPairOperand, warpFragment } from './mma-fragment.ts';
import type { Definition, Identity, MmaOperation } from './operation.ts';

type Arithmetic = MmaOperation['arithmetic'];

/** BLAS's letters for A and B. K is contiguous in a `T` A and in an `N` B. */
type Majors = 'TN' | 'NT' | 'NN' | 'TT';

/** M and K. */
type Tile = readonly [m: number, k: number];

/** A family has one atom for each combination of its lists; A and B each take any of `inputs`. */
interface Family {
  readonly arch: number;
  readonly tiles: readonly Tile[];
  readonly inputs: readonly ElementCode[];
  readonly sums: readonly ElementCode[];
  readonly arithmetic?: readonly Arithmetic[];
  readonly majors?: readonly Majors[];
}

interface Form {
  readonly arch: number;
  readonly tile: Tile;
  readonly a: ElementCode;
  readonly b: ElementCode;
  readonly sum: ElementCode;
  readonly arithmetic: Arithmetic;
  readonly majors: Majors;
}

/** Every `mma.sync` shape has this N. */
const N = 8;
const VOLTA = 70;

const m8 = (k: number): Tile[] => [[8, k]];
const m16 = (...ks: number[]): Tile[] => ks.map((k) => [16, k]);

const INTEGER: readonly Arithmetic[] = ['multiply', 'saturate'];
const BINARY: readonly Arithmetic[] = ['xor-popcount', 'and-popcount'];

const FAMILIES: readonly Family[] = [
  { arch: 70, tiles: m8(4), inputs: ['F16'], sums: ['F16', 'F32'], majors: ['TN', 'NT', 'NN', 'TT'] },
  { arch: 75, tiles: m16(8), inputs: ['F16'], sums: ['F16', 'F32'] },
  { arch: 75, tiles: m8(16), inputs: ['S8'], sums: ['S32'] },
  { arch: 80, tiles: m16(8, 16), inputs: ['F16'], sums: ['F16', 'F32'] },
  { arch: 80, tiles: m16(8, 16), inputs: ['BF16'], sums: ['F32'] },
  { arch: 80, tiles: m16(4, 8), inputs: ['TF32'], sums: ['F32'] },
  { arch: 80, tiles: m8(4), inputs: ['F64'], sums: ['F64'] },
  { arch: 80, tiles: m8(4), inputs: ['C64'], sums: ['C64', 'GC64'], arithmetic: ['complex'] },
  { arch: 80, tiles: [...m8(16), ...m16(16, 32)], inputs: ['S8', 'U8'], sums: ['S32'], arithmetic: INTEGER },
  { arch: 80, tiles: [...m8(32), ...m16(32, 64)], inputs: ['S4', 'U4'], sums: ['S32'], arithmetic: INTEGER },
  { arch: 80, tiles: [...m8(128), ...m16(128, 256)], inputs: ['U1'], sums: ['S32'], arithmetic: BINARY },
  { arch: 89, tiles: m16(32), inputs: ['E4M3', 'E5M2'], sums: ['F16', 'F32'] },
  { arch: 90, tiles: m16(4, 8, 16), inputs: ['F64'], sums: ['F64'] },
  { arch: 90, tiles: m16(4, 8, 16), inputs: ['C64'], sums: ['C64'], arithmetic: ['complex'] },
];

/** What each kind of arithmetic adds to the atom's name, to its PTX and to its summary. */
const SUFFIXES: Readonly<Record<Arithmetic, { name: string; ptx: string; summary: string }>> = {
  multiply: { name: '', ptx: '', summary: '' },
  saturate: { name: '_SATURATE', ptx: '.satfinite', summary: ', clamping sums that overflow' },
  'xor-popcount': { name: '_XORPOPC', ptx: '.xor.popc', summary: ', with XOR in place of each product' },
  'and-popcount': { name: '_ANDPOPC', ptx: '.and.popc', summary: ', with AND in place of each product' },
  complex: { name: '', ptx: '', summary: ', with several real instructions' },
};

function* formsOf(family: Family): Generator<Form> {
  const { arch, inputs } = family;
  for (const sum of family.sums)
    for (const a of inputs)
      for (const b of inputs)
        for (const tile of family.tiles)
          for (const majors of family.majors ?? (['TN'] as const))
            for (const arithmetic of family.arithmetic ?? (['multiply'] as const))
              yield { arch, tile, a, b, sum, arithmetic, majors };
}

function fragments(form: Form): Pick<MmaOperation, 'thrId' | 'a' | 'b' | 'c' | 'defect'> {
  if (form.arch === VOLTA) {
    return {
      thrId: quadPair(),
      a: quadPairOperand(form.majors[0] === 'T'),
      b: quadPairOperand(form.majors[1] === 'N'),
      c: quadPairAccumulator(ELEMENTS[form.sum].type.bits),
    };
  }
  const [m, k] = form.tile;
  const run = valuesPerRegister(ELEMENTS[form.a]);
  const a = warpFragment(m, k, run);
  const layouts = { thrId: makeLayout(32), a, b: warpFragment(N, k, run), c: warpFragment(m, N, 2) };
  return m === 16 && k === 128 ? { ...layouts, ...misnested(a) } : layouts;
}

/** CUTLASS 4.7.0 declares the one-bit m16n8k128 A with one pair of parentheses too many around its value strides. */
function misnested(a: Layout): Pick<MmaOperation, 'a' | 'defect'> {
  const [threads, values] = a.stride as readonly Layout['stride'][];
  const message =
    "CuTe's A layout for the one-bit 16x8x128 MMA has a value shape of rank 2 and a value stride of rank 1, " +
    'so A cannot be partitioned: use the 16x8x256 or the 8x8x128 form.';
  return { a: new Layout(a.shape, [threads, [values]]), defect: { message, a } };
}

export function tensorCoreMma(identity: Identity, form: Form): MmaOperation {
  const { arch, arithmetic } = form;
  const [m, k] = form.tile;
  const [a, b, sum] = [ELEMENTS[form.a], ELEMENTS[form.b], ELEMENTS[form.sum]];
  const threads = arch === VOLTA ? 8 : 32;
  const accumulator = registersFor(sum, (m * N) / threads);
  const order = [...form.majors].map((letter) => (letter === 'T' ? 'row' : 'col')).join('.');
  const suffix = SUFFIXES[arithmetic];
  return {
    kind: 'mma',
    ...identity,
    arch,
    ptx: `mma.sync.aligned.m${m}n${N}k${k}.${order}.${sum.ptx}.${a.ptx}.${b.ptx}.${sum.ptx}${suffix.ptx}`,
    summary:
      `${arch === VOLTA ? 'A quad pair (8 threads)' : 'A warp'} multiplies ${m}×${k} ${typeSpelling(a.type)} ` +
      `by ${k}×${N} ${typeSpelling(b.type)} and accumulates in ${m}×${N} ${typeSpelling(sum.type)}${suffix.summary}.`,
    shape: [m, N, k],
    ...fragments(form),
    types: { d: sum.type, a: a.type, b: b.type, c: sum.type },
    elements: { a: a.type, b: b.type },
    sources: IN_REGISTERS,
    registers: {
      d: accumulator,
      a: registersFor(a, (m * k) / threads),
      b: registersFor(b, (N * k) / threads),
      c: accumulator,
    },
    arithmetic,
  };
}

function definition(form: Form): Definition {
  const { arch, tile, a, b, sum, majors, arithmetic } = form;
  const stem = `${tile[0]}x${N}x${tile[1]}_${sum}${a}${b}${sum}_${majors}${SUFFIXES[arithmetic].name}`;
  const atom = fixed(`SM${arch}_${stem}`, (identity) => tensorCoreMma(identity, form));
  return arch === 90 ? { ...atom, alias: `SM90::MMA_${stem}` } : atom;
}

export const TENSOR_CORE_FORMS: readonly Form[] = FAMILIES.flatMap((family) => [...formsOf(family)]);

/** The dense `mma.sync` atoms. */
export const TENSOR_CORE_MMAS: readonly Definition[] = TENSOR_CORE_FORMS.map(definition);
