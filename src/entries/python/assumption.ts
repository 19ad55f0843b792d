import { VARIANTS as CPP_VARIANTS, assumeInteger, words } from '../../languages/cpp/compile/assumption.ts';

// What to assume for something that a paste lacks, going by its name and its annotation. The guesses fit together, as
// those for C++ do. Each is Python that the user sees and can change.

/** The choices that names say nothing about. */
export interface Variant {
  readonly element: string;
  readonly shape: string;
}

/** A run that fails under the first of these is tried under the others. */
export const VARIANTS: readonly Variant[] = [
  { element: '16', shape: '512, 512' },
  { element: '32', shape: '512, 512' },
  { element: '16', shape: '512, 512, 1' },
  { element: '32', shape: '512' },
  { element: '16', shape: '2, 512, 2, 64' },
];

const matrix = ({ element, shape }: Variant): string => {
  const isBatched = shape.endsWith(', 1');
  const made = `torch.empty(${isBatched ? '1, 512, 512' : shape}, dtype=torch.float${element}, device="cuda")`;
  return `from_dlpack(${made}${isBatched ? '.permute(1, 2, 0)' : ''}, 16)`;
};
const TILE = 'cute.make_layout((128, 32), stride=(32, 1))';
const THREADS = 'cute.make_layout((32, 4), stride=(4, 1))';
const VALUES = 'cute.make_layout((1, 8))';
const atom = ({ element }: Variant): string =>
  `cute.make_copy_atom(cute.nvgpu.CopyUniversalOp(), cutlass.Float${element})`;
const MMA =
  'cute.make_tiled_mma(cute.nvgpu.warp.MmaF16BF16Op(cutlass.Float16, cutlass.Float32, (16, 8, 16)), (2, 2, 1), (32, 32, 16))';
const copy = (variant: Variant): string => `cute.make_tiled_copy_tv(${atom(variant)}, ${THREADS}, ${VALUES})`;
const THREAD = 'cute.arch.thread_idx()[0]';

interface Clues extends Variant {
  readonly name: string;
  readonly text: string;
}

/** A tensor that a kernel slices as `t[(None, None), i]` has its tiles as modes already. */
function globalTensor(clues: Clues): string {
  const isTiled = /\(None, None\)|\[\(?None, \(/.test(clues.text) && /^g/.test(clues.name);
  return isTiled ? `cute.zipped_divide(${matrix(clues)}, (32, 32))` : matrix(clues);
}

const RULES: readonly (readonly [RegExp, string | ((clues: Clues) => string)])[] = [
  [/\bstream\b/, 'cuda.CUstream(0)'],
  [/\b(acc|accum|accumulator) d?type\b/, 'cutlass.Float32'],
  [/\b(dtype|element type|numeric)\b/, ({ element }) => `cutlass.Float${element}`],
  [/^(is|use|has|skip|do) |\bbool(ean)?$/, 'False'],
  [/\bthr\b.*\bmma\b/, `${MMA}.get_slice(${THREAD})`],
  [/\bthr\b.*\bcopy\b/, (clues) => `${copy(clues)}.get_slice(${THREAD})`],
  [/\batom layout\b/, '(2, 2, 1)'],
  [/\bcluster\b/, '(1, 1)'],
  [/\b(tiler|(tile|block|cta) shape) mn\b/, '(128, 128)'],
  [/\b(tiler|(tile|block|cta) shape)\b/, '(128, 128, 32)'],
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
    (clues) => globalTensor({ ...clues, name: 'g' }).replace(matrix(clues), 'cute.make_identity_tensor((512, 512))'),
  ],
  [/^[mg] [a-z]\b|\btensor\b|^([a-dxyz]|src|dst|out|res|inp(ut)?|output)$/, globalTensor],
  [/\b(pointer|ptr)\b/, (clues) => `${matrix(clues)}.iterator`],
  [/\bmnk\b/, '(512, 512, 512)'],
  [/\bshape\b/, ({ shape }) => `(${shape})`],
  [/^beta\b/, '0.0'],
  [/\b(alpha|scale|eps|float\d*)\b/, '1.0'],
  [/\b(op|fn|func)\b/, 'lambda x: x'],
];

/** `annotation` is the last name in it, such as `Tensor`. */
export function assumption(clues: Clues, annotation: string): string | undefined {
  const subject = `${words(clues.name)} ${words(annotation)}`.replace(' constexpr', '').trim();
  const isInteger = /^u?int\d*$/i.test(annotation);
  const guess = isInteger ? undefined : RULES.find(([pattern]) => pattern.test(subject))?.[1];
  if (guess !== undefined) return typeof guess === 'string' ? guess : guess(clues);
  const integer = assumeInteger({ ...CPP_VARIANTS[0], ...clues })
    ?.replace(/^int\((.*)\)$/, '$1')
    .replace('threadIdx.x', THREAD)
    .replace(' / ', ' // ');
  return integer ?? (isInteger || annotation === 'Constexpr' ? '32' : undefined);
}
