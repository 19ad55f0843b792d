import { type Definition, fn } from '../../../cute/builtin.ts';
import { scalarType } from '../../../numerics/scalar-type.ts';

// What to assume for something that a paste lacks, going by the names that CuTe authors give things. The guesses fit
// together: a 128×128×32 tile of half_t, K-major, and 128 threads. Each is C++ that the user sees and can change.

/** The choices that names say nothing about. */
export interface Variant {
  readonly element: string;
  readonly tiler: string;
}

const [GEMM_TILE, MATRIX_TILE] = ['Shape<_128,_128,_32>{}', 'Shape<_128,_64>{}'];

/** A run that fails under the first of these is tried under the others. */
export const VARIANTS: readonly Variant[] = [
  { element: 'half_t', tiler: GEMM_TILE },
  { element: 'float', tiler: GEMM_TILE },
  { element: 'half_t', tiler: MATRIX_TILE },
];

export interface Clues extends Variant {
  readonly name: string;
  /** The name of its type, if that is a template parameter or a CuTe class. */
  readonly typeName?: string;
  /** The whole paste. */
  readonly text: string;
}

type Rules = readonly (readonly [RegExp, string | ((clues: Clues) => string)])[];

function firstMatch(rules: Rules, clues: Clues, subject: string): string | undefined {
  const guess = rules.find(([pattern]) => pattern.test(subject))?.[1];
  return typeof guess === 'function' ? guess(clues) : guess;
}

/** `kBlockM` becomes `k block m`, so that the rules need not care about spelling. */
export function words(name: string): string {
  const last = name.split(/::|\./).at(-1) ?? name;
  return last
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, ' ')
    .replaceAll('_', ' ')
    .toLowerCase()
    .trim();
}

const isPipelined = ({ text }: Clues): boolean => /\bs[AB]\(\s*_\s*,\s*_\s*,|size<3>\(\s*t\w+s[AB]\s*\)/.test(text);
const operandTile = (clues: Clues): string =>
  isPipelined(clues)
    ? 'Layout<Shape<_128,_32,_3>, Stride<_32,_1,_4096>>{}'
    : 'Layout<Shape<_128,_32>, Stride<_32,_1>>{}';
const RESULT_TILE = 'Layout<Shape<_128,_128>, Stride<_128,_1>>{}';
const MMA = 'make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN{}, Layout<Shape<_2,_2>>{}, Tile<_32,_32,_16>{})';
const COPY =
  'make_tiled_copy(Copy_Atom<AutoVectorizingCopy, half_t>{}, Layout<Shape<_32,_4>, Stride<_4,_1>>{}, Layout<Shape<_1,_8>>{})';

function tensor(space: 'gmem' | 'smem', layout: string): (clues: Clues) => string {
  return ({ element }) => `make_tensor(make_${space}_ptr(${assumePointer(element, space)}), ${layout})`;
}

/** A tensor that a kernel slices by block index has its tiles as modes already. */
function wholeTensor(clues: Clues): string {
  const { name, text } = clues;
  const tiled = text
    .split(`${name}(`)
    .slice(1)
    .some((rest) => /^\s*make_coord\(\s*_\s*,\s*_\s*\)\s*,/.test(rest));
  const matrix = tensor('gmem', 'make_shape(512, 512), make_stride(512, _1{})')(clues);
  return tiled ? `tiled_divide(${matrix}, ${MATRIX_TILE})` : matrix;
}

/** `mA` is a whole matrix, `gA` a block's tiles of it, and `sA` a tile in shared memory. */
const TENSORS: Rules = [
  [/^s [co]\b/, tensor('smem', RESULT_TILE)],
  [/^s [a-z]t?\b/, (clues) => tensor('smem', operandTile(clues))(clues)],
  [/^g [cdo]\b/, tensor('gmem', 'Shape<_128,_128>{}, make_stride(512, _1{})')],
  [/^g [a-z]\b/, tensor('gmem', 'make_shape(_128{}, _32{}, 16), make_stride(512, _1{}, _32{})')],
  [/^m [a-z]\b/, wholeTensor],
];

const OBJECTS: Rules = [
  [/\bthr\b.*\bmma\b/, `${MMA}.get_slice(threadIdx.x)`],
  [/\bthr\b.*\bcopy\b/, `${COPY}.get_slice(threadIdx.x)`],
  [/\b(s2 ?r|ldsm|smem copy)\b.*\batom\b/, 'Copy_Atom<SM75_U32x4_LDSM_N, half_t>{}'],
  [/\bmma (atom|op)\b/, 'MMA_Atom<SM80_16x8x16_F32F16F16F32_TN>{}'],
  [/\bmma\b/, MMA],
  [/\bcopy op(eration)?\b/, 'UniversalCopy<uint128_t>{}'],
  [/\bcopy atom\b/, 'Copy_Atom<AutoVectorizingCopy, half_t>{}'],
  [/\bcopy\b/, COPY],
  [/\b(prob(lem)? (shape|size)|shape mnk)\b/, 'make_shape(512, 512, 512)'],
  [/\b(tiler|(tile|block|cta) shape)\b/, ({ tiler }) => tiler],
  [/\bc thread layout\b|^t c\b/, 'Layout<Shape<_16,_8>>{}'],
  [/\b(thr|thread) layout\b|^t [ab]\b/, 'Layout<Shape<_32,_4>, Stride<_4,_1>>{}'],
  [/\b(val|vec) layout\b/, 'Layout<Shape<_1,_8>>{}'],
  [/\b(c smem layout|smem layout [co]|s c layout)\b/, RESULT_TILE],
  [/\blayout\b/, operandTile],
  [/^shape$/, 'make_shape(512, 512)'],
  [/^stride$/, 'make_stride(512, _1{})'],
  [/\b([a-d] stride|stride [a-d])\b|^d [a-d]\b/, 'make_stride(512, _1{})'],
  ...TENSORS,
  [/\btensor\b/, wholeTensor],
  [/^(alpha|scale)\b/, '1.0f'],
  [/^beta\b/, '0.0f'],
  [/^(r?p dropout|softcap|eps(ilon)?)$|\bscale$/, '1.0f'],
];

const HEAD_DIMENSION = /\b(head ?dim|d)$/;

const FLAG = /^(is|has|use|return|enable|with|needs?|do) \w|\b(causal|flag|verbose|transposed?|trans [ab])$/;

/** Whether an integer is named like a `bool`. */
export const isFlag = (name: string): boolean => FLAG.test(words(name));

const INTEGERS: Rules = [
  [FLAG, '0'],
  [/^(tid|tidx|tx|thread|thr(ead)? (idx|id|index))$/, 'int(threadIdx.x)'],
  [/^lane( id| idx)?$/, 'int(threadIdx.x % 32)'],
  [/^warp( id| idx)?$/, 'int(threadIdx.x / 32)'],
  [/\b(idx|id|index|offset|start)$|^(b[xyz]|bid[a-z]?|i[xy]?|j|[mn] block|k (tile|block))$/, '0'],
  [/\b(stages?|pipe)\b|^b p$/, '3'],
  [/\bwarp ?size\b/, '32'],
  [/\b(multicast|num groups|cluster (size|[mn]))$/, '1'],
  [/\bswizzle\b.*\b(mode|bytes)$/, '128'],
  [/\bsms$/, '132'],
  [/\bnum warps? [mn]$|\bwarps [mn]$/, '2'],
  [/^(k )?w?mma (atom )?[mk]$|^wmma n$/, '16'],
  [/^(k )?mma (atom )?n$|^thread (tile |size )?[mn]$/, '8'],
  [/\bwarps\b/, '4'],
  [/iters?$/, '2'],
  [/^w[mn]$/, '64'],
  [/\bthreads\b/, '128'],
  [HEAD_DIMENSION, '64'],
  [/^d (rounded|v)$/, '256'],
  // Two heads of up to 256 values in a row, and 512 rows in a batch.
  [/\bhead stride\b/, '256'],
  [/\b(batch|split) stride\b/, '262144'],
  [/\bratio\b|\bsplits\b/, '1'],
  [/\w dim$/, '32'],
  [/\bstride\b/, '512'],
  [/\b(batch|heads)\b|^[bh]$|^h [qkv]+$/, '2'],
  [/\bpad|\bstream$/, '0'],
  [/\bvec|^t[mn]$/, '8'],
  [/^(k )?(b|blk|block|tile|cta) ?k$/, '32'],
  [/^(k )?(b|blk|block|tile|cta) ?[mn]$/, '128'],
  [/\b(tile|block)\b/, '32'],
  [/^[mnk]$|^ld ?[a-z]?$|\b(pitch|rows|cols|width|height|size|len|seqlen|count|num|total)\b/, '512'],
  [
    /^(prob(lem)?|size|dim|shape|image|img|input|output|mat(rix)?) [mnkwh]$|^[wh] [a-c]$|^[ctw]$|^n ?[xy]$|\b(length|elements?|elems|numel|hidden|channels|columns|dims?|seq|tokens)\b/,
    '512',
  ],
];

const ELEMENT_TYPES: Rules = [
  [/\b(acc|accum|accumulator|compute|alpha|beta)\b/, 'float'],
  [/\b(index|idx|offset|id type)\b/, 'int'],
  [/^(vec(tor)?|access) ?(type|t)\b/, 'uint128_t'],
  [
    /^(t ?[a-z]?|t ?(in|out)|(data|d|value|scalar|in|out|input|output|src|dst|weight|bias|residual|state|cache|(matrix )?[a-c]) ?(type|t))$|\b(element|elem|d ?type)\b/,
    ({ text, element }) => (/\b(cute|Layout|Tensor|make_\w+)\b/.test(text) ? element : 'float'),
  ],
];

function isUsedAsPointer({ name, text }: Clues): 'smem' | 'gmem' | undefined {
  if (!text.includes(name)) return undefined;
  const escaped = name.replace(/[^\w]/g, '\\$&');
  const wrapped = new RegExp(`make_([sg]mem)_ptr(?:<\\w+>)?\\(\\s*${escaped}\\b`).exec(text)?.[1];
  if (wrapped) return wrapped === 'smem' ? 'smem' : 'gmem';
  if (!new RegExp(`make_tensor\\(\\s*${escaped}\\b|\\b${escaped}\\s*\\[|\\*\\s*>\\(\\s*${escaped}\\s*\\)`).test(text))
    return undefined;
  return /smem|shared|shm|^s_/i.test(name) ? 'smem' : 'gmem';
}

const AROUND = 120;
let lastUses = { text: '', field: '', around: '' };

/** The text around each use of a field. The whole text may have megabytes, which are too many for each pattern. */
function usesOf(field: string, text: string): string {
  if (lastUses.field === field && lastUses.text === text) return lastUses.around;
  const uses = [...text.matchAll(new RegExp(`[.>]${field}\\b`, 'g'))];
  const around = uses.map(({ index }) => text.slice(Math.max(0, index - AROUND), index + AROUND)).join('\n');
  lastUses = { text, field, around };
  return around;
}

/** Whichever name its struct has there. */
function isFieldUsed({ name, text }: Clues, pattern: (field: string) => string): boolean {
  const field = /\.(\w+)$/.exec(name)?.[1];
  return field !== undefined && new RegExp(pattern(`(?:\\.|->)${field}\\b`)).test(usesOf(field, text));
}

const isTested = (clues: Clues): boolean =>
  isFieldUsed(
    clues,
    (field) => `[(!&|=]\\s*\\w+${field}\\s*(\\?|&&|\\|\\|)|(if\\s*\\(|!|&&|\\|\\|)\\s*\\w+${field}\\s*[);]`,
  );

/** The tables of paged and ragged attention. They are passed on under other names before anything tests them. */
const OPTIONAL_TABLE = /\.(page_table|seqused|leftpad|cu_seqlens|seqlens|[kv]new_ptr|\w+_(idx|dynamic)_ptr)/;

/** A pointer field that the code tests turns on a feature, whose data nobody has given. So the feature is off. */
export function assumeAbsent(clues: Clues): string | undefined {
  if (OPTIONAL_TABLE.test(clues.name)) return 'nullptr';
  if (isFieldUsed(clues, (field) => `assert\\s*\\(\\s*\\w+${field}\\s*!=\\s*(nullptr|NULL)\\s*\\)`)) return undefined;
  const isCompared = isFieldUsed(clues, (field) => `${field}\\s*[=!]=\\s*(nullptr|NULL)\\b`);
  return isCompared || (isTested(clues) && isFieldUsed(clues, (field) => `${field}\\s*\\[`)) ? 'nullptr' : undefined;
}

export function isHeadDimension(name: string): boolean {
  return HEAD_DIMENSION.test(words(name));
}

export function assumePointer(element: string, space: 'smem' | 'gmem' = 'gmem'): string {
  return `${space === 'smem' ? 'shared' : 'global'}_buffer<${element}>()`;
}

/** The parts of a `dim3` or the like, which is a block or else a problem's size. */
function assumeExtent(name: string): string | undefined {
  const [, owner, axis] = /^(.*)\.([xyz])$/.exec(name) ?? [];
  if (!owner) return undefined;
  return (/block|thread/i.test(owner) ? ['32', '8', '1'] : ['512', '512', '1'])['xyz'.indexOf(axis)];
}

export function assumeInteger(clues: Clues): string | undefined {
  return assumeExtent(clues.name) ?? firstMatch(INTEGERS, clues, words(clues.name));
}

/** The type that a check of the program's asks for. */
function checkedType({ name, text }: Clues): string | undefined {
  if (!/^\w{3,}$/.test(name)) return undefined;
  const check = new RegExp(`(?:assert|ASSERT)\\(\\s*(?:\\w+::)*is_same(?:_v)?<${name},\\s*((?:\\w+::)*\\w+)>`);
  const type = check.exec(text)?.[1];
  return type && scalarType(type.replace(/.*::/, '')) ? type : undefined;
}

export function assumeElementType(clues: Clues): string | undefined {
  return checkedType(clues) ?? firstMatch(ELEMENT_TYPES, clues, words(clues.name));
}

export function assumeObject(clues: Clues): string | undefined {
  return firstMatch(OBJECTS, clues, `${words(clues.name)} ${words(clues.typeName ?? '')}`.trim());
}

export function assumeTensor(clues: Clues): string | undefined {
  return firstMatch(TENSORS, clues, words(clues.name));
}

/** For a name of which only the use is known. */
export function assumeValue(clues: Clues): string | undefined {
  const absent = assumeAbsent(clues);
  if (absent) return absent;
  const space = isUsedAsPointer(clues);
  if (space) return assumePointer(assumeElementType({ ...clues, name: 'T' }) ?? 'float', space);
  const isNumber = isFieldUsed(clues, (field) => `${field} ?[-+*/%<>]=? |[-+*/%<>]=? \\w+${field}(?! ?[.([])`);
  return assumeObject(clues) ?? (isTested(clues) ? 'false' : (assumeInteger(clues) ?? (isNumber ? '1' : undefined)));
}

function unbounded(space: 'global' | 'shared'): Definition {
  return fn(
    `${space}_buffer<T>()`,
    `A pointer to ${space} memory of unknown size and contents, for use as an input.`,
    (c) => c.m.heap.allocate({ space, type: c.type(0), count: NaN }),
  );
}

export const assumedFunctions: readonly Definition[] = [unbounded('global'), unbounded('shared')];
