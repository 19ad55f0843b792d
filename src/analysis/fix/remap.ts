import type { Swizzle } from '../../algebra/swizzle.ts';

/** Stands for `(offset >> shift) & mask`. */
export interface XorTerm {
  readonly shift: number;
  readonly mask: number;
}

/** `pad` unused elements follow every `pitch`. */
export interface Padding {
  readonly kind: 'padding';
  readonly pitch: number;
  readonly pad: number;
}

/** A new place for every offset of a tile. */
export type Remap =
  | { readonly kind: 'swizzle'; readonly swizzle: Swizzle }
  | Padding
  /** A changed bit depends only on higher ones, so the map is one to one. */
  | { readonly kind: 'xor'; readonly terms: readonly XorTerm[] };

export function xorTerms(remap: Remap): readonly XorTerm[] {
  if (remap.kind !== 'swizzle') return remap.kind === 'xor' ? remap.terms : [];
  return remap.swizzle.bits === 0 ? [] : [{ shift: remap.swizzle.shift, mask: remap.swizzle.writeMask }];
}

export function changedBits(remap: Remap): number {
  return xorTerms(remap).reduce((bits, { mask }) => bits | mask, 0);
}

/** The least power of two after which an XOR map repeats. */
export function periodOf(remap: Remap): number {
  return Math.max(1, ...xorTerms(remap).map(({ shift, mask }) => 2 ** (32 - Math.clz32(mask) + Math.max(0, shift))));
}

export function offsetMap(remap: Remap): (offset: number) => number {
  if (remap.kind === 'padding') return (offset) => offset + Math.floor(offset / remap.pitch) * remap.pad;
  const terms = xorTerms(remap);
  return (offset) => {
    let moved = offset;
    for (const { shift, mask } of terms) moved ^= (offset >> shift) & mask;
    return moved;
  };
}

/** A map of offsets as one of byte addresses. A field keeps its place within its element. */
export function byteMap(map: (offset: number) => number, elementBytes: number): (byte: number) => number {
  return (byte) => {
    const offset = Math.floor(byte / elementBytes);
    return byte + (map(offset) - offset) * elementBytes;
  };
}

/** Whether no offset below `elements` leaves them. Only those of a last, partial run of the changed bits could. */
export function staysWithin(remap: Remap, elements: number): boolean {
  const run = 2 ** (32 - Math.clz32(changedBits(remap)));
  const map = offsetMap(remap);
  for (let offset = elements - (elements % run); offset < elements; offset++) if (map(offset) >= elements) return false;
  return true;
}

/** `value` must bind as tightly as a name. A negative shift goes left. */
export function termText(value: string, { shift, mask }: XorTerm): string {
  return `(${shift === 0 ? value : `(${value} ${shift > 0 ? '>>' : '<<'} ${Math.abs(shift)})`} & ${mask})`;
}

/** The map as a C expression of the variable `name`. */
export function formula(remap: Remap, name: string): string {
  if (remap.kind === 'padding') return `${name} + ${name} / ${remap.pitch}${remap.pad === 1 ? '' : ` * ${remap.pad}`}`;
  return [name, ...xorTerms(remap).map((term) => termText(name, term))].join(' ^ ');
}

export function swizzleType({ bits, base, shift }: Swizzle): string {
  return `Swizzle<${bits},${base},${shift}>`;
}
