import { CuteError } from '../../algebra/error.ts';
import type { MmaOperation } from '../../atoms/catalogue/operation.ts';
import { decodeDescriptor, encodeDescriptor } from '../../atoms/descriptor.ts';
import { Swizzle } from '../../algebra/swizzle.ts';
import { type DescribedOperand, drawDescribedOperand } from '../pictures/described-operand.ts';
import { type Sheet, sheetOf } from './sheet.ts';

export type Side = 'a' | 'b';

/** The operands that an MMA reads through descriptors of 32 bytes along K. */
export function describedSides({ sources, sparsity, arithmetic, arch }: MmaOperation): Side[] {
  if (sparsity || arithmetic === 'complex' || arch === 103) return [];
  return (['a', 'b'] as const).filter((side) => sources[side] === 'smem');
}

/** `text` is the descriptor's 64 bits in hexadecimal. Without it, the tile has the 128-byte swizzle and starts at 1024. */
export function describedOperand(op: MmaOperation, side: Side, text?: string): DescribedOperand {
  const [family, major, of] = [op.ctaGroup ? 'UMMA' : 'GMMA', op.majors?.[side] ?? 'K', op.elements[side]] as const;
  const digits = text?.trim().replace(/^0x|[_' ]|u?l*$/gi, '');
  if (digits !== undefined && !/^[\da-f]{1,16}$/i.test(digits))
    throw new CuteError('A descriptor is up to 16 hexadecimal digits, such as 0x4000004000010040.');
  const usual = { family, major, of, swizzle: new Swizzle(3, 4, 3), leading: major === 'K' ? 1 : 128, stride: 64 };
  const bits = digits === undefined ? encodeDescriptor(usual, 1024) : BigInt(`0x${digits}`);
  const rows = op.shape[side === 'a' ? 0 : 1] / (op.ctaGroup ?? 1);
  return { ...decodeDescriptor(bits, family, major, of), rows, depth: op.shape[2] };
}

export function descriptorSheet(op: MmaOperation, side: Side, operand: DescribedOperand): Sheet {
  const [name, { address, rows, depth }] = [side.toUpperCase(), operand];
  const origin = address - (address % 1024);
  const {
    grids: [grid],
    notes,
  } = drawDescribedOperand(
    operand,
    `${name}, in elements from byte ${origin}`,
    `described ${name} ${rows}×${depth}`,
    origin,
  );
  const place = (row: number, k: number): string => {
    const cell = row * depth + k;
    const block = grid.parts?.names[grid.parts.index[cell]];
    return `Read from byte ${origin + Math.floor((grid.offsets[cell] * 32) / depth)}, bank ${grid.banks?.[cell]}, in the block at ${block}.`;
  };
  // The first note decodes the bits, which the page has as fields.
  return sheetOf(op.name, [{ name, grid, place }], 0, notes.slice(1));
}
