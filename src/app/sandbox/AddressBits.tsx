import type { ReactElement, ReactNode } from 'react';
import type { BankPicture } from '../../analysis/access/bank-picture.ts';
import { BANK_BYTES } from '../../tensor/hardware.ts';
import { bankOf } from '../../views/bank-chart.ts';
import { spotsOf } from '../../views/bank-reading.ts';
import { findElement } from '../../views/element.ts';
import { read } from '../../views/reading.ts';
import { useStore } from '../state/store.ts';
import { type AddressBit, addressBits } from './bits.ts';
import { elementBytes, type Setup } from './setup.ts';

const names = { read: 'read', changed: 'changed', row: '128-byte row', bank: 'bank', byte: 'byte' };

/** One cell for each run of bits that agree in `field`. */
function brackets(bits: readonly AddressBit[], field: 'swizzle' | 'role'): ReactElement[] {
  return bits.flatMap((bit, i) => {
    const kind = bit[field];
    if (i > 0 && bits[i - 1][field] === kind) return [];
    const end = bits.findIndex((other, j) => j > i && other[field] !== kind);
    const span = (end < 0 ? bits.length : end) - i;
    return (
      <td key={bit.index} colSpan={span} data-bits={kind}>
        {kind && <span className="bracket">{kind === 'row' && span < 3 ? 'row' : names[kind]}</span>}
      </td>
    );
  });
}

/** The address of the hovered or selected element, bit by bit; with neither, that of the first phase's last lane. */
export function AddressBits({
  setup,
  picture,
}: {
  readonly setup: Setup;
  readonly picture: BankPicture;
}): ReactElement {
  const chosen = useStore((state) => (state.hover ?? state.workspace.selection).element);
  const last = picture.lanes.findLast((lane) => lane.phase === picture.lanes[0].phase);
  const element =
    chosen?.elements === picture.elements
      ? chosen
      : { elements: picture.elements, offset: last?.offset ?? 0, row: 0, column: 0 };
  const cell = findElement(picture.tile, element);
  const reading = cell && read(cell);
  const phase = spotsOf(picture, element).at(0)?.lanes[0].phase ?? last?.phase ?? 0;
  const bits = addressBits(setup, picture, phase);
  const width = elementBytes[setup.type];
  const after = (element.offset ?? 0) * width;
  const before = setup.bits === 0 ? after : reading?.unswizzled === undefined ? undefined : reading.unswizzled * width;

  const row = (label: string, className: string, cells: ReactNode, note?: string): ReactElement => (
    <tr className={className}>
      <th scope="row">{label}</th>
      {cells}
      <td className="bits-note">{note}</td>
    </tr>
  );
  const each = (text: (bit: AddressBit) => ReactNode): ReactElement[] =>
    bits.map((bit) => <td key={bit.index}>{text(bit)}</td>);
  const address = (label: string, byte: number | undefined, other = byte): ReactElement =>
    row(
      label,
      'bits-value',
      bits.map(({ index, swizzle, role }) => (
        <td
          key={index}
          data-swizzle={swizzle}
          data-role={role}
          data-flipped={(((byte ?? 0) ^ (other ?? 0)) >> index) & 1 ? '' : undefined}
        >
          {byte === undefined ? '?' : (byte >> index) & 1}
        </td>
      )),
      byte === undefined ? undefined : `byte\u00a0${byte}, bank\u00a0${bankOf(Math.floor(byte / BANK_BYTES))}`,
    );
  const name = `Element ${reading?.coordinate ?? ''}`;
  return (
    <table className="bits" aria-label="Address bits">
      <tbody>
        {row(
          'Bit of the offset in elements',
          'bits-index',
          each(({ elementIndex }) => elementIndex >= 0 && elementIndex),
        )}
        {setup.bits > 0
          ? row(
              `Swizzle<${setup.bits},${setup.base},${setup.shift}>`,
              'bits-above',
              brackets(bits, 'swizzle'),
              'changed ^= read',
            )
          : row('No swizzle', 'bits-above', brackets(bits, 'swizzle'))}
        {address(name, before)}
        {address('After the swizzle', after, before ?? after)}
        {row('In hardware', 'bits-below', brackets(bits, 'role'))}
        {row(
          'Bit of the byte address',
          'bits-index',
          each(({ index }) => index),
        )}
        {row(
          `Differs within phase ${phase + 1}`,
          'bits-varies',
          each(({ varies }) => varies && '●'),
        )}
      </tbody>
    </table>
  );
}
