import type { Inspection } from '../service/inspection.ts';
import type { Report } from '../machine/report.ts';
import { cellIndex } from '../views/element.ts';
import { read } from '../views/reading.ts';
import { UsageError } from './command.ts';

/** What the app's readout says of one cell, such as `tCrA(17,9)`. Indices after the second choose the page. */
export function cellText(inspection: Inspection, { bindings, thread }: Report, wanted: string): string {
  const [, name, numbers] = /^\s*(\w+)\s*\(\s*(\d+(?:\s*,\s*\d+)*)\s*\)\s*$/.exec(wanted) ?? [];
  if (!name) throw new UsageError(`--at takes a name and a coordinate, as in "tCrA(17,9)", and got "${wanted}"`);
  const named = bindings.filter((each) => each.name === name && each.drawable);
  const binding = named.find(({ launch }) => launch !== null) ?? named.at(0);
  if (!binding) throw new UsageError(`--at: no value named ${name} has a picture`);
  const indices = numbers.split(',').map(Number);
  const [row, column, ...page] = indices.length === 1 ? [0, ...indices] : indices;
  const { grids, pages, notes } = inspection.picture({ binding: binding.id, origin: [row, column], page, thread });
  const isPage = page.every((index, i) => index < pages[i]?.size);
  const lines = grids.flatMap((grid) => {
    const cell = cellIndex(grid, row, column);
    if (cell === undefined || !isPage) return [];
    const { offset, bank, part, holder, holders, threads } = read({ grid, cell }, thread);
    const register = holder?.register === undefined ? '' : `, register ${holder.register}`;
    const facts = [
      `offset ${offset}`,
      bank !== undefined && `bank ${bank}`,
      part && `in ${part}`,
      threads === 0 && 'held by no thread',
      holder && `thread ${holder.thread} (warp ${holder.warp}, lane ${holder.lane}), value ${holder.value}${register}`,
      holders && `held by ${holders}`,
    ];
    return `${name}(${indices.join()})${grid.label && grid.label !== name ? ` on ${grid.label}` : ''}: ${facts.filter(Boolean).join('; ')}\n`;
  });
  if (lines.length > 0) return lines.join('');
  const sizes = grids.map(({ rows, columns }) => [rows, columns, ...pages].map(({ size }) => size).join('×'));
  throw new UsageError(
    grids.length > 0
      ? `--at: (${indices.join()}) is outside ${name}, which is ${sizes.join(' and ')}`
      : `--at: ${notes.join(' ')}`,
  );
}
