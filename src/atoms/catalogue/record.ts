import { format } from '../../algebra/format.ts';
import { type AnyLayout, type Layout, compose } from '../../algebra/layout.ts';
import { recastLayout } from '../../algebra/recast.ts';
import { unqualified } from './catalogue.ts';
import { typeSpelling } from './definition.ts';
import type { MmaOperation } from './operation.ts';
import { SWIZZLE_BYTES } from './smem-atom.ts';
import type { Entry, SmemEntry } from './spelled.ts';
import { COMMON_WGMMA_N } from './warpgroup-mma.ts';

/** An atom's traits, as CuTe prints them. */
export type Traits = Readonly<Record<string, string | number | Readonly<Record<string, string>> | undefined>>;

/** Where CUTLASS defines the traits, if C++ has them. */
export function headerOf(entry: Entry): string | undefined {
  if (entry.kind !== 'smem' && entry.dslOnly) return undefined;
  if (entry.kind === 'smem')
    return `cute/atom/mma_traits_${entry.family.startsWith('UMMA') ? 'sm100' : 'sm90_gmma'}.hpp`;
  const level = entry.arch === 103 ? 100 : entry.arch;
  const parts = [`${entry.kind}_traits`, ...(level > 0 ? [`sm${level}`] : [])];
  if (entry.kind === 'copy' && entry.instruction === 'tma') parts.push(/IM2COL/.test(entry.name) ? 'im2col' : 'tma');
  if (entry.kind === 'mma' && !entry.ctaGroup) {
    if (entry.majors) parts.push('gmma');
    if (entry.sparsity) parts.push('sparse');
    if (entry.majors && !COMMON_WGMMA_N.includes(entry.shape[1])) parts.push('ext');
  }
  return `cute/atom/${parts.join('_')}.hpp`;
}

/** The same swizzle on element offsets: right only where the tile starts at a multiple of the swizzle's period. */
export function positionIndependent({ layout: { outer, inner }, type }: SmemEntry): AnyLayout {
  return compose(recastLayout(8, type.bits, outer), 0, inner) as AnyLayout;
}

const printed = (layout: Layout | undefined): string | undefined => layout && format(layout);

function mmaTraits(op: MmaOperation): Traits {
  const { sparsity, scale } = op;
  // These traits alone lack a `ValTypeSF`.
  const namesScale = scale && op.family !== 'SM100_MMA_MXF8F6F4_2x1SM_SS_SPARSE';
  const types = { ...op.types, ...(sparsity && { e: sparsity.type }), ...(namesScale && { sf: scale.type }) };
  return {
    shape_mnk: format(op.shape),
    thr_id: format(op.thrId),
    a: format(op.a),
    b: format(op.b),
    c: format(op.c),
    e: printed(sparsity?.layout),
    sfa: printed(scale?.layouts?.a),
    sfb: printed(scale?.layouts?.b),
    sf_vec_size: scale?.vector,
    types: Object.fromEntries(Object.entries(types).map(([operand, type]) => [operand, typeSpelling(type)])),
  };
}

export function traitsOf(entry: Entry): Traits {
  if (entry.kind === 'mma') return mmaTraits(entry);
  if (entry.kind === 'smem') {
    return { layout: format(entry.layout), position_independent: format(positionIndependent(entry)) };
  }
  const { thrId, src, dst, ref, valId } = entry;
  return { thr_id: format(thrId), src: format(src), dst: format(dst), ref: format(ref), val_id: printed(valId) };
}

export function summaryOf(entry: Entry): string {
  if (entry.kind !== 'smem') return entry.summary;
  const { mode, major, type } = entry;
  const swizzle =
    mode === 'INTER'
      ? 'no swizzle'
      : `a swizzle of ${mode === 'SW128_32B' ? 32 : 16}-byte units that acts on byte addresses`;
  return `The smallest ${major}-major tile of ${typeSpelling(type)} that a descriptor can name: runs of ${SWIZZLE_BYTES[mode]} bytes, with ${swizzle}.`;
}

/** Each operand's registers in one thread, as CuTe declares them: `uint32_t[4]`. */
export function registersOf(entry: Entry): Readonly<Record<string, string>> {
  const files = entry.kind === 'smem' ? [] : Object.entries(entry.registers);
  const inPlace = entry.kind === 'mma' && entry.sources.b !== 'registers';
  return Object.fromEntries(
    files
      .filter(([operand, { count }]) => count > 0 && !(inPlace && operand === 'd'))
      .map(([operand, { type, count }]) => [operand, `${unqualified(typeSpelling(type))}[${count}]`]),
  );
}
