import { architecturesOf } from '../../atoms/catalogue/architecture.ts';
import { registersOf, traitsOf } from '../../atoms/catalogue/record.ts';
import type { Entry } from '../../atoms/catalogue/spelled.ts';
import { copySheet, smemSheet } from './copy-sheet.ts';
import { holdingsOf } from './lookup.ts';
import { mmaSheet } from './mma-sheet.ts';
import type { Part, Sheet } from './sheet.ts';

/** One atom by itself. */
export function atomSheet(entry: Entry): Sheet | undefined {
  return entry.kind === 'mma' ? mmaSheet(entry) : entry.kind === 'copy' ? copySheet(entry) : smemSheet(entry);
}

const pairs = (record: Readonly<Record<string, string>>): string =>
  Object.entries(record)
    .map((pair) => pair.join(' '))
    .join(', ');

/** Everything that the catalogue says of an atom, as text, by the name of the field. */
export function factsOf(entry: Entry): ReadonlyMap<string, string> {
  const fields = {
    ptx: entry.kind === 'smem' ? '' : entry.ptx,
    architectures: architecturesOf(entry).join(', '),
    registers: registersOf(entry),
    ...traitsOf(entry),
  };
  const texts = Object.entries(fields).map(([name, value = '']): [string, string] => [
    name,
    typeof value === 'object' ? pairs(value) : `${value}`,
  ]);
  return new Map(texts.filter(([, text]) => text !== ''));
}

function compareParts(one: Part, other: Part): string {
  const sizes = [one, other].map(({ grid }) => `${grid.rows.size}×${grid.columns.size}`);
  const [mine, theirs] = [one, other].map(({ place, grid }) => !place && !!grid.holders);
  if (mine !== theirs) return `only the ${mine ? 'first' : 'second'} has it in threads`;
  const [rows, columns] = (['rows', 'columns'] as const).map((axis) =>
    Math.min(one.grid[axis].size, other.grid[axis].size),
  );
  const scope = sizes[0] === sizes[1] ? '' : `${sizes.join(' against ')}; in the first ${rows}×${columns}, `;
  if (!mine && !one.grid.banks)
    return sizes[0] === sizes[1] ? 'the same tile, in memory' : `${sizes.join(' against ')}, in memory`;
  let reordered = false;
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const [x, y] = [one, other].map((part) => holdingsOf(part, row, column));
      const [at, otherAt] = [one, other].map(({ grid }) => grid.offsets[row * grid.columns.size + column]);
      const [holder, otherHolder] = [x, y].map((held) => held.map(({ thread }) => `T${thread}`).join('+'));
      const cell = `${scope}[${row}][${column}] is the first to differ`;
      if (one.grid.banks && at !== otherAt) return `${cell}: offset ${at} against ${otherAt}`;
      if (holder !== otherHolder) return `${cell}: ${holder} against ${otherHolder}`;
      reordered ||= x.some(({ value }, i) => value !== y[i].value);
    }
  }
  return (
    scope +
    (one.grid.banks
      ? 'the same offsets'
      : reordered
        ? 'the same threads, with the values in another order'
        : 'the same threads and values')
  );
}

/** A sentence for each part that both atoms have. */
export function compareSheets(one: Sheet, other: Sheet): string[] {
  return one.parts.flatMap((part) => {
    const match = other.parts.find(({ name }) => name === part.name);
    return match ? `${part.name}: ${compareParts(part, match)}.` : [];
  });
}
