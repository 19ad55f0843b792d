import { max, range } from 'd3';
import type { BankPicture } from '../analysis/access/bank-picture.ts';
import type { Picture } from '../analysis/pictures/picture.ts';
import { BANKS, BANK_BYTES } from '../tensor/hardware.ts';
import { colourings } from './fills.ts';
import { cellLines } from './labels.ts';
import { palettes } from './palette.ts';
import { headingDetails } from './scene.ts';

// Pictures for a terminal.

function table(rows: readonly (readonly string[])[]): string {
  const widths = rows[0].map((_, i) => max(rows, (row) => row[i].length) ?? 0);
  return rows.map((row) => row.map((text, i) => text.padStart(widths[i])).join(' ')).join('\n');
}

export function pictureToText(picture: Picture): string {
  const style = { palette: palettes.light, colouring: colourings(picture)[0] };
  const grids = picture.grids.map((grid) => {
    const { rows, columns, holders } = grid;
    const label = (cell: number): string =>
      cellLines(grid, cell, style, true)
        .slice(0, holders ? 2 : 1)
        .join('') || '.';
    const lines = range(rows.count).map((row) => [
      `${rows.start + row} │`,
      ...range(columns.count).map((column) => label(row * columns.count + column)),
    ]);
    const heading = ['', ...range(columns.count).map((column) => String(columns.start + column))];
    return `${`${grid.label}  ${headingDetails(grid)[0]}`.trim()}\n${table([heading, ...lines])}`;
  });
  return grids.join('\n\n');
}

/** The bank of each lane's first word, for each group of lanes that the hardware serves together. */
export function banksToText({ lanes, phases }: BankPicture): string {
  const tables = phases.flatMap(({ wavefronts }, phase) => {
    const own = lanes.filter((lane) => lane.phase === phase);
    const rows = [
      ['lane', ...own.map(({ lane }) => String(lane)), ''],
      [
        'bank',
        ...own.map(({ byte }) => String(Math.floor(byte / BANK_BYTES) % BANKS)),
        wavefronts > 1 ? ` ×${wavefronts}` : '',
      ],
    ];
    return own.length > 0 ? table(rows) : [];
  });
  return tables.join('\n\n');
}
