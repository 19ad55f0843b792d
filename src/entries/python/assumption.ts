import { VARIANTS as CPP_VARIANTS, assumeInteger, words } from '../../languages/cpp/compile/assumption.ts';
import type { Assumption } from '../../languages/python/compile/inputs.ts';
import { SHAPES, dimensionsOf, extentOf, leastRank, tensorText } from './tensor-guess.ts';

// What to assume for something that a paste lacks, going by its name and its annotation. The guesses fit together, as
// those for C++ do. Each is Python that the user sees and can change.

/** The choices that names say nothing about. */
export interface Variant {
  readonly element: string;
  readonly shape: readonly number[];
}

/** A run that fails under the first of these is tried under the others. */
export const VARIANTS: readonly Variant[] = [
  { element: '16', shape: [512, 512] },
  { element: '32', shape: [512, 512] },
  { element: '16', shape: [512, 512, 1] },
  { element: '32', shape: [512] },
  { element: '16', shape: [2, 512, 2, 64] },
];

const matrix = ({ element, shape }: Variant): string =>
  `from_dlpack(torch.empty(${shape.slice(0, 2).join(', ')}, dtype=torch.float${element}, device="cuda"), 16)`;
const TILE = 'cute.make_layout((128, 32), stride=(32, 1))';
const THREADS = 'cute.make_layout((32, 4), stride=(4, 1))';
const VALUES = 'cute.make_layout((1, 8))';
const atom = ({ element }: Variant): string =>
  `cute.make_copy_atom(cute.nvgpu.CopyUniversalOp(), cutlass.Float${element})`;
const MMA =
  'cute.make_tiled_mma(cute.nvgpu.warp.MmaF16BF16Op(cutlass.Float16, cutlass.Float32, (16, 8, 16)), (2, 2, 1), (32, 32, 16))';
const copy = (variant: Variant): string => `cute.make_tiled_copy_tv(${atom(variant)}, ${THREADS}, ${VALUES})`;
const THREAD = 'cute.arch.thread_idx()[0]';

export interface Clues extends Variant {
  readonly name: string;
  /** Of the paste, and of the function whose parameter it is. */
  readonly text: string;
  readonly own?: string;
  /** Set if that function is not compiled, and so takes a framework's tensors. */
  readonly isHost?: boolean;
  /** 80 for sm_80. */
  readonly arch: number;
  /** The value that the user has given for another input. */
  readonly given: (name: string) => string | undefined;
}

const isTiled = ({ name, text }: Clues): boolean => /\(None, None\)|\[\(?None, \(/.test(text) && /^g[A-Z]/.test(name);

/** The operands and the scale factors of a block-scaled MMA, as MXFP8 has them. */
function scaledType({ name, text }: Clues): readonly [string, string] | undefined {
  if (!text.includes('sf_vec_size') || !/blockscaled/i.test(text)) return undefined;
  if (/^(m )?sf[a-z]?\b/.test(words(name))) return ['ue8m0', 'Float8E8M0FNU'];
  return /^(m )?(a|b|ab)( tensor| ptr| d?type|$)/.test(words(name)) ? ['e4m3', 'Float8E4M3FN'] : undefined;
}

function globalTensor(clues: Clues): Assumption {
  // A tensor that a kernel slices as `t[(None, None), i]` has its tiles as modes already.
  if (isTiled(clues)) return { text: `cute.zipped_divide(${matrix(clues)}, (32, 32))` };
  const { name, own = '', given } = clues;
  const plain = name.replace(/\W/g, '.');
  const named = dimensionsOf(plain, own)?.map((dimension) => Number(given(dimension)) || extentOf(dimension));
  const shapes = [clues.shape, ...SHAPES].filter(({ length }) => length >= leastRank(plain, own));
  const shape = named ?? shapes.at(0) ?? clues.shape;
  const isIndex = /\b(idx|index|indices|ids|offsets?|seqlens?|seqs|indptr|table|counts?|labels?|targets?)\b/.test(
    words(name),
  );
  const isSingle = /acc(um)?\b|\b(lse|rstd|mean|alpha|amax)\b/.test(words(name));
  const type = isIndex ? 'i32' : isSingle ? 'f32' : (scaledType(clues)?.[0] ?? `f${clues.element}`);
  return {
    text: tensorText(type, shape),
    others: [
      ...['f32', 'f16', 'bf16', 'i32', 'e4m3']
        .filter((other) => other !== type)
        .map((other) => tensorText(other, shape)),
      ...(named ? [] : shapes.slice(1).map((other) => tensorText(type, other))),
    ],
  };
}

const TYPES = ['Float16', 'BFloat16', 'Float32', 'Float8E4M3FN', 'Int32'].map((name) => `cutlass.${name}`);

type Rule = string | Assumption | ((clues: Clues) => string | Assumption);

const RULES: readonly (readonly [RegExp, Rule])[] = [
  [/^device\b/, "'cuda'"],
  [/\bstream\b/, 'cuda.CUstream(0)'],
  [/^(sm|arch|compute capability)\b.* str$/, ({ arch }) => `'sm_${arch}'`],
  [/\bmajor mode\b/, { text: 'cute.nvgpu.OperandMajorMode.K', others: ['cute.nvgpu.OperandMajorMode.MN'] }],
  [
    /\bd?type\b.* str$/,
    ({ element }) => ({ text: `'float${element}'`, others: ["'bfloat16'", "'float32'", "'float8_e4m3fn'"] }),
  ],
  [/\b(acc|accum|accumulator) d?type\b/, { text: 'cutlass.Float32', others: TYPES }],
  [
    /\b(dtype|element type|numeric)\b/,
    (clues) => ({ text: `cutlass.${scaledType(clues)?.[1] ?? `Float${clues.element}`}`, others: [...TYPES, 'None'] }),
  ],
  [
    /^(is|use|has|skip|do|swap|per|enable|disable|with|need|should|return|compute|store|apply|pack|allow) (?!capab|d?type|.*(atom|op|layout|size|warps?|threads)\b)|\bbool(ean)?$|^(causal|persistent|pingpong)$/,
    { text: 'False', others: ['True'] },
  ],
  [/\bthr\b.*\bmma\b/, `${MMA}.get_slice(${THREAD})`],
  [/\bthr\b.*\bcopy\b/, (clues) => `${copy(clues)}.get_slice(${THREAD})`],
  [/\batom layout\b/, { text: '(2, 2, 1)', others: ['1', '(1, 1, 1)'] }],
  [/\bcluster (size|[mn])\b/, '1'],
  [/\bcluster layout vmnk\b/, 'cute.make_layout((1, 1, 1, 1))'],
  [/\bcluster layout\b/, 'cute.make_layout((1, 1, 1))'],
  [/\bcluster\b.* mnk\b/, '(1, 1, 1)'],
  [/\bcluster\b/, { text: '(1, 1)', others: ['(1, 1, 1)', '(2, 1)'] }],
  [/\b(tiler|(tile|block|cta) shape) mn\b/, '(128, 128)'],
  [
    /\b(tiler|(tile|block|cta) shape)\b/,
    ({ arch }) => ({ text: `(128, 128, ${arch < 90 ? 32 : 64})`, others: ['(128, 128)'] }),
  ],
  [/\b(tiled mma|mma atom)\b|^mma\b/, MMA],
  [/\btiled copy\b/, copy],
  [/\bcopy atom\b/, atom],
  [/\b(tv layout|layout tv)\b/, `cute.make_layout_tv(${THREADS}, ${VALUES})[1]`],
  [/\b(thr|thread) layout\b/, THREADS],
  [/\b(val|vec) layout\b/, VALUES],
  [/\bswizzle\b/, 'cute.make_swizzle(2, 4, 3)'],
  [/\blayout\b/, TILE],
  [
    /^s [a-z]t?\b/,
    ({ element }) => `cutlass.utils.SmemAllocator().allocate_tensor(cutlass.Float${element}, ${TILE}, 16)`,
  ],
  [
    /^c [a-z]\b/,
    (clues) => {
      const whole = 'cute.make_identity_tensor((512, 512))';
      return isTiled({ ...clues, name: 'gC' }) ? `cute.zipped_divide(${whole}, (32, 32))` : whole;
    },
  ],
  [/\bpointer$/, (clues) => ({ ...globalTensor(clues), form: 'pointer' })],
  [/^[mg] [a-z]\b|\btensor\b|^([a-dxyz]|src|dst|out|res|inp(ut)?|output)$/, globalTensor],
  [/\b(pointer|ptr)\b/, (clues) => ({ ...globalTensor(clues), form: 'pointer' })],
  [/\bmnkl\b/, '(512, 512, 512, 1)'],
  [/\bmnk\b/, '(512, 512, 512)'],
  [/\bshape\b/, ({ shape }) => `(${shape.join(', ')})`],
  [/^beta\b/, '0.0'],
  [/\b(alpha|scale|eps|float\d*)\b/, '1.0'],
  [/\b(op|fn|func|callable)\b/, { text: 'lambda x, *rest, **named: x', others: ['None'] }],
  [/\b(tuple|list)$/, { text: '()', others: ['None'] }],
];

const INTEGERS: readonly (readonly [RegExp, Rule])[] = [
  [/^(arch|compute capability)$/, ({ arch }) => ({ text: String(arch), others: ['80', '90', '100'] })],
  [/^sf vec size$/, { text: '32', others: ['16'] }],
  [/^(\w+ )?rank$/, '0'],
  [/\b(sms|sm count|active clusters)\b/, '132'],
  [/\bcluster\b|\bper kvhead\b|^split ?k\b/, '1'],
  [/^n(um)? ?([qkv]+ )?heads?\b/, '2'],
  [/^hdim\b|^head dim\b/, '64'],
  [/^(tile [mn]|[mn] block size|block size)$/, '128'],
];

function applied(rules: typeof RULES, subject: string, clues: Clues): Assumption | undefined {
  const rule = rules.find(([pattern]) => pattern.test(subject))?.[1];
  const made = typeof rule === 'function' ? rule(clues) : rule;
  return typeof made === 'string' ? { text: made } : made;
}

/** A parameter that is unpacked into sizes, or that has no annotation and is used as a tensor. */
function asUsed(clues: Clues, annotation: string): Assumption | undefined {
  const { name, own = '' } = clues;
  if (!/^\w+$/.test(name)) return undefined;
  const parts =
    /^(tuple|list|shape)?$/i.test(annotation) && /size|shape/.test(name) && !/tile|cluster|block|cta/.test(name)
      ? new RegExp(String.raw`^ *([\w(][\w ()]*,[\w, ()]*) = ${name}$`, 'm').exec(own)?.[1]
      : undefined;
  if (parts)
    return { text: `(${parts.replace(/^\(([^()]*)\)$/, '$1').replace(/\w+/g, (part) => String(extentOf(part)))})` };
  const asTensor = new RegExp(
    String.raw`(?<![\w.])${name}\.(device|is_cuda|contiguous|data_ptr|numel|ndim)\b|dlpack\(${name}\b`,
  );
  return annotation === '' && asTensor.test(own) ? globalTensor(clues) : undefined;
}

/** For a parameter whose name says nothing: a value that the text gives to its namesake, or one that suits its use. */
function fromUses({ name, text, own }: Clues, annotation: string): Assumption | undefined {
  if (own === undefined || !/^\w+$/.test(name)) return undefined;
  const literal = String.raw`(True|False|\d+(?:\.\d+)?|"\w*"|'\w*')`;
  const given = new RegExp(String.raw`\b${name}(?:: *[\w.[\]]+)? *==? *${literal} *[,):\n]`).exec(text)?.[1];
  const isTested = new RegExp(String.raw`\b(if|not|and|or|const_expr\() ?(self\.)?${name}( ?[:)]| (and|or|else)\b)`);
  if (/^(True|False)$/.test(given ?? '') || (annotation === '' && given === undefined && isTested.test(text)))
    return { text: 'False', others: ['True'] };
  if (given !== undefined || annotation === 'str') return { text: given ?? "''" };
  const isNumber = new RegExp(
    String.raw`[-+*/%<>] (self\.)?${name}\b(?![.[(])|\b${name} [-+*/%<>]|range\w*\((self\.)?${name}\b`,
  );
  return annotation === '' && isNumber.test(text) ? { text: '2' } : undefined;
}

/** `annotation` is the last name in it, such as `Tensor`. */
export function assumption(clues: Clues, annotation = ''): Assumption {
  const subject = `${words(clues.name)} ${words(annotation)}`.replace(' constexpr', '').trim();
  const used = asUsed(clues, annotation);
  if (used) return used;
  const isInteger = /^u?int\d*$/i.test(annotation);
  const found =
    (isInteger
      ? undefined
      : applied(RULES, annotation === 'Tensor' && /^m/.test(subject) ? 'tensor' : subject, clues)) ??
    applied(INTEGERS, words(clues.name), clues);
  if (found) return found;
  const integer = assumeInteger({ ...CPP_VARIANTS[0], name: clues.name, text: clues.text })
    ?.replace(/^int\((.*)\)$/, '$1')
    .replace('threadIdx.x', THREAD)
    .replace(' / ', ' // ');
  if (integer !== undefined) return { text: integer };
  return fromUses(clues, annotation) ?? { text: isInteger || annotation === 'Constexpr' ? '32' : undefined };
}
