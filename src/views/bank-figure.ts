import { count } from '../algebra/format.ts';
import type { BankPicture } from '../analysis/access/bank-picture.ts';
import type { AccessSummary } from '../analysis/access/summary.ts';
import { BANKS, BANK_BYTES } from '../tensor/hardware.ts';
import { bankChart } from './bank-chart.ts';
import { bankAxisHeight, bankAxisMarks, bankMarks } from './bank-marks.ts';
import { explanation } from './bank-reading.ts';
import type { Exportable } from './exportable.ts';
import { type Figure, Sheet } from './figure.ts';
import { palettes } from './palette.ts';

const width = 700;

/** One instruction on the banks, on paper. */
export function bankFigure(
  { op, buffer, line }: AccessSummary,
  picture: BankPicture,
  palette = palettes.light,
): Figure {
  const sheet = new Sheet(width, palette);
  sheet.title(`${op} ${buffer}, line ${line}: ${count(picture.wavefronts, 'wavefront')}, ideal ${picture.ideal}`);
  sheet.note(`Warp ${picture.warp}, ${picture.instructions[picture.instruction]}. ${explanation(picture, op)}`);
  const chart = bankChart(picture, { width, height: 700 }, sheet.y + bankAxisHeight);
  sheet.add([...bankAxisMarks(chart, palette, sheet.y), ...bankMarks(chart, palette)], chart.height - sheet.y);
  sheet.note('A row is 128 bytes. Cells show lanes, underlined where others share the word. Collisions are boxed.');
  sheet.note(picture.notes.join(' '));
  return sheet.finish();
}

export function exportedBanks(access: AccessSummary, picture: BankPicture): Exportable {
  return {
    title: `banks line ${access.line}`,
    figure: (palette) => bankFigure(access, picture, palette),
    table: () => [
      ['lane', 'thread', 'offset', 'byte', 'bank', 'phase'],
      ...picture.lanes.map(({ lane, thread, offset, byte, phase }) => {
        return [lane, thread, offset, byte, Math.floor(byte / BANK_BYTES) % BANKS, phase + 1];
      }),
    ],
  };
}
