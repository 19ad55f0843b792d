import { concatenate } from '../algebra/construction.ts';
import { logicalDivide } from '../algebra/divide.ts';
import { CuteError } from '../algebra/error.ts';
import { format } from '../algebra/format.ts';
import { valueOf } from '../algebra/int.ts';
import { Layout, UNIT } from '../algebra/layout.ts';
import { rank, size } from '../algebra/measure.ts';
import { mode, replace } from '../algebra/modes.ts';
import { congruent } from '../algebra/shape.ts';
import { Swizzle, swizzleFunction } from '../algebra/swizzle.ts';
import { leaves } from '../algebra/tree.ts';
import { knownType } from '../numerics/scalar-type.ts';
import { type ElementType, type MatrixDescriptor, Pointer } from '../tensor/iterator.ts';
import { Tensor, derive, recastTensor } from '../tensor/tensor.ts';

// wgmma and tcgen05 read an operand in shared memory through a descriptor: a start, two strides and a swizzle. They
// count in units of 16 bytes. The operand is made of atoms of 8 rows, and a row is as long as the swizzle is wide.

const UNIT_BITS = 128;
const UNITS = knownType('uint128_t');

type Major = MatrixDescriptor['major'];
type Family = MatrixDescriptor['family'];

/** Sw<2,5,2> moves pairs of units, in atoms of 4 rows. */
const movesPairs = (swizzle: Swizzle | undefined): boolean => swizzle?.base === 5;

function atomOf(swizzle: Swizzle | undefined): { readonly width: number; readonly rows: number } {
  return movesPairs(swizzle) ? { width: 8, rows: 4 } : { width: 2 ** (swizzle?.bits ?? 0), rows: 8 };
}

function checkSwizzle(swizzle: Swizzle | undefined, family: Family, major: Major): void {
  const name = swizzle?.toString() ?? 'Sw<0,4,3>';
  if (/^Sw<[0-3],4,3>$/.test(name) || (name === 'Sw<2,5,2>' && family === 'UMMA' && major === 'MN')) return;
  throw new CuteError(
    `a ${major}-major descriptor has no swizzle ${name}. Tile the shared layout from a ${family}::Layout_${major}_…_Atom`,
  );
}

/** The descriptor of one instruction's operand, given as (rows, K) over shared memory. */
export function makeDescriptor(operand: Tensor, family: Family, major: Major): Pointer {
  const { iterator, layout } = operand;
  if (!(iterator instanceof Pointer) || iterator.tag !== 'smem') {
    throw new CuteError(
      'this MMA reads the operand from shared memory, so its fragment must be made from a tensor over make_smem_ptr',
    );
  }
  const wayOut = `Tile the shared layout from a ${family}::Layout_${major}_…_Atom`;
  if (!(layout instanceof Layout))
    throw new CuteError(
      `a descriptor needs the swizzle in the pointer, and ${format(layout)} has it in the layout. ${wayOut}`,
    );
  const { swizzle } = iterator;
  checkSwizzle(swizzle, family, major);
  const refuse = (why: string): never => {
    throw new CuteError(
      `no ${major}-major descriptor describes ${format(layout)}: ${why}. ${wayOut}, or change the MMA's Major`,
    );
  };
  if (rank(layout) !== 2) refuse('it must have the two modes (rows, K)');
  const units = recastTensor(operand, UNITS).layout;
  const [height, depth] = [0, 1].map((i) => valueOf(size(units, i)));
  const depths = major === 'K' ? [2, 4] : [128, 256, 512].map((bits) => Math.floor(bits / iterator.type.bits));
  if ((major === 'K' && height % 8 !== 0) || (family === 'GMMA' && !depths.includes(depth)))
    refuse(`its elements are not contiguous along ${major === 'K' ? 'K' : 'M or N'} in runs of 16 bytes`);

  const { width, rows } = atomOf(swizzle);
  const atoms = logicalDivide(
    units,
    (major === 'K' ? [rows, 2] : [width, rows]).map((n) => new Layout(n, 1)),
  );
  const strides =
    atoms instanceof Layout &&
    congruent(atoms.shape, [
      [1, 1],
      [1, 1],
    ])
      ? leaves(atoms.stride)
      : [];
  if (strides.length === 0 || !strides.every((d) => typeof d === 'number'))
    return refuse('its atoms of 8 rows are not a static, constant stride apart');
  const [inRows, betweenRows, inK, betweenK] = strides;
  const [rowStep, unitStep] = major === 'K' ? [inRows, inK] : [inK, inRows];
  if (rowStep !== width) refuse(`the rows of an atom must be ${16 * width} bytes apart, and are ${16 * rowStep}`);
  if (swizzle && unitStep !== 1) refuse('the 16-byte units of a swizzled row must be contiguous');
  const [leading, stride] =
    major === 'K' ? [inK, betweenRows] : swizzle ? [betweenRows, betweenK] : [betweenK, betweenRows];
  const descriptor = { family, major, swizzle, leading, stride, of: iterator.type };
  return iterator.with({ type: UNITS, tag: undefined, swizzle: undefined, descriptor });
}

/** One descriptor for each instruction, from a partition shaped ((rows, K), …). */
export function descriptorFragment(partition: Tensor, family: Family, major: Major): Tensor {
  const redo = (tensor: Tensor): Tensor => {
    const start = makeDescriptor(new Tensor(tensor.iterator, mode(tensor.layout, 0)), family, major);
    return new Tensor(start, replace(recastTensor(tensor, UNITS).layout as Layout, 0, UNIT));
  };
  return derive({ parent: partition, redo });
}

/** How an element is reached from a descriptor's start: by so many of each offset, and then so many bits into a block. */
export interface DescriptorStep {
  readonly leading: number;
  readonly stride: number;
  readonly bit: number;
}

/** For element (row, k) of an operand whose elements take `bits` bits. */
export function descriptorSteps(
  { major, swizzle }: MatrixDescriptor,
  bits: number,
): (row: number, k: number) => DescriptorStep {
  const { width, rows } = atomOf(swizzle);
  const stridesLines = major === 'K' || swizzle !== undefined;
  // A K-major row that is swizzled holds all of an instruction's K.
  const run = major === 'K' && swizzle ? Infinity : width * UNIT_BITS;
  return (row, k) => {
    const [line, along] = major === 'K' ? [row, k * bits] : [k, row * bits];
    const [down, across] = [Math.floor(line / rows), Math.floor(along / run)];
    const bit = (line % rows) * width * UNIT_BITS + (along % run);
    return { leading: stridesLines ? across : down, stride: stridesLines ? down : across, bit };
  };
}

/** Where the hardware finds element (row, k) of an operand whose descriptor starts at the bit `start` of its buffer. */
export function operandLocator(
  descriptor: MatrixDescriptor,
  start: number,
  bits: number,
): (row: number, k: number) => number {
  const { swizzle, baseOffset = 0 } = descriptor;
  const [steps, permute] = [descriptorSteps(descriptor, bits), swizzle && swizzleFunction(swizzle)];
  // The pattern starts `baseOffset` rows of 128 bytes past a multiple of 1024.
  const shift = 128 * ((8 - baseOffset) % 8);
  return (row, k) => {
    const { leading, stride, bit } = steps(row, k);
    const at = start + (leading * descriptor.leading + stride * descriptor.stride) * UNIT_BITS + bit;
    return permute ? (permute(Math.floor(at / 8) + shift) - shift) * 8 + (at % 8) : at;
  };
}

/** The operand as a layout of elements, before the swizzle. */
export function operandLayout(
  descriptor: MatrixDescriptor,
  extents: readonly [rows: number, depth: number],
  bits: number,
): Layout {
  const steps = descriptorSteps(descriptor, bits);
  const modes = extents.map((extent, mode) => {
    const stepAt = (i: number): DescriptorStep => (mode === 0 ? steps(i, 0) : steps(0, i));
    const block = Array.from({ length: extent }, (_, i) => stepAt(i)).filter(
      ({ leading, stride }) => leading + stride === 0,
    ).length;
    const [inner, { leading, stride }] = [stepAt(1).bit / bits, stepAt(block)];
    const outer = ((leading * descriptor.leading + stride * descriptor.stride) * UNIT_BITS) / bits;
    return block === extent
      ? new Layout(extent, inner)
      : new Layout([block, Math.ceil(extent / block)], [inner, outer]);
  });
  return concatenate(modes);
}

export function swizzleName(swizzle: Swizzle | undefined): string {
  if (!swizzle) return 'no swizzle';
  return swizzle.base === 4 ? `the ${16 << swizzle.bits}-byte swizzle` : `the swizzle ${format(swizzle)}`;
}

export function descriptorText(descriptor: MatrixDescriptor, address: number): string {
  return `0x${encodeDescriptor(descriptor, address).toString(16).padStart(16, '0')}`;
}

/** The 64 bits that the instruction takes. `address` is in bytes. */
export function encodeDescriptor(
  { family, swizzle, leading, stride, baseOffset = 0 }: MatrixDescriptor,
  address: number,
): bigint {
  const field = (n: number, at: number): bigint => BigInt(n & 0x3fff) << BigInt(at);
  const kind = movesPairs(swizzle) ? 1 : swizzle ? 2 * (4 - swizzle.bits) : 0;
  const version = Number(family === 'UMMA');
  return (
    field(address >> 4, 0) |
    field(leading, 16) |
    field(stride, 32) |
    field(version, 46) |
    field(baseOffset, 49) |
    field(kind, 61)
  );
}

/** The reverse of `encodeDescriptor`. The instruction says which mode is contiguous, and what the elements are. */
export function decodeDescriptor(
  bits: bigint,
  family: Family,
  major: Major,
  of: ElementType,
): { readonly address: number; readonly descriptor: MatrixDescriptor } {
  const field = (at: number, width: number): number => Number(BigInt.asUintN(width, bits >> BigInt(at)));
  const kind = family === 'GMMA' ? 2 * field(62, 2) : field(61, 3);
  if (kind % 2 === 1 && kind > 1)
    throw new CuteError(`bits 61 to 63 of a descriptor are 0, 1, 2, 4 or 6, and not ${kind}`);
  const swizzle = kind === 1 ? new Swizzle(2, 5, 2) : kind > 0 ? new Swizzle(4 - kind / 2, 4, 3) : undefined;
  const [leading, stride, baseOffset] = [field(16, 14), field(32, 14), field(49, 3)];
  return { address: 16 * field(0, 14), descriptor: { family, major, swizzle, leading, stride, baseOffset, of } };
}
