import { descriptorSteps, descriptorText, operandLocator, swizzleName } from '../../atoms/descriptor.ts';
import { bankOfBit } from '../../tensor/hardware.ts';
import type { MatrixDescriptor } from '../../tensor/iterator.ts';
import type { Drawing } from './drawing.ts';
import { coordinateGrid } from './thread-value.ts';

/** One instruction's operand, as the hardware reads it through a descriptor. */
export interface DescribedOperand {
  readonly descriptor: MatrixDescriptor;
  /** In bytes of shared memory. */
  readonly address: number;
  readonly rows: number;
  readonly depth: number;
}

/** Every instruction takes 32 bytes of each row along K. */
const DEPTH_BITS = 256;

function blockName(leading: number, stride: number): string {
  const term = (times: number, name: string): string =>
    times === 0 ? '' : ` + ${times > 1 ? `${times} × ` : ''}${name}`;
  return `start${term(leading, 'leading')}${term(stride, 'stride')}`;
}

/** Rows by K, coloured by how many of the two offsets lead to each block. Offsets count from `origin`, in bytes. */
export function drawDescribedOperand(
  operand: DescribedOperand,
  label: string,
  elements: string,
  origin: number,
): Required<Pick<Drawing, 'grids' | 'notes'>> {
  const { descriptor, address, rows, depth } = operand;
  const { major, swizzle, leading, stride, baseOffset = 0 } = descriptor;
  const bits = DEPTH_BITS / depth;
  const plain = coordinateGrid(label, [rows, depth], ['row', 'K'], elements);
  const cells = Array.from(
    { length: plain.rows.count * depth },
    (_, cell) => [Math.floor(cell / depth), cell % depth] as const,
  );
  const [locate, steps] = [operandLocator(descriptor, 8 * address, bits), descriptorSteps(descriptor, bits)];
  const places = cells.map(([row, k]) => locate(row, k));
  const blocks = cells.map(([row, k]) => steps(row, k));
  const labels = blocks.map((block) => blockName(block.leading, block.stride));
  const names = [...new Set(labels)];
  const offset = (name: 'leading' | 'stride', units: number): string =>
    `${name} offset ${16 * units} bytes${blocks.some((block) => block[name] > 0) ? '' : ' (not used)'}`;
  const overlaps = new Set(places).size < places.length;
  return {
    grids: [
      {
        ...plain,
        texts: undefined,
        offsets: Float64Array.from(places, (bit) => (bit - 8 * origin) / bits),
        banks: Uint8Array.from(places, bankOfBit),
        parts: { index: Int32Array.from(labels, (name) => names.indexOf(name)), names },
      },
    ],
    notes: [
      `${descriptorText(descriptor, address)}: start ${address}, ${offset('leading', leading)}, ${offset('stride', stride)}, ${swizzleName(swizzle)}${baseOffset > 0 ? `, base offset ${baseOffset}` : ''}. The instruction reads it ${major}-major.`,
      'Each colour is one block that the two offsets lead to. A cell has the offset of the element that is read there.',
      ...(overlaps ? ['Some elements are read more than once, so an offset is probably wrong.'] : []),
    ],
  };
}
