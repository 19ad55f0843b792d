import type { AnalysedReport } from '../analysis/access/summary.ts';
import type { Picture } from '../analysis/pictures/picture.ts';
import type { Inspection } from '../service/inspection.ts';
import { cellIndex } from '../views/element.ts';
import { read } from '../views/reading.ts';
import { UsageError } from './command.ts';

/** A line for each grid of the picture that has the cell. */
function readouts(
  { grids }: Picture,
  row: number,
  column: number,
  thread: number,
): { label?: string; facts: string }[] {
  return grids.flatMap((grid) => {
    const cell = cellIndex(grid, row, column);
    if (cell === undefined) return [];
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
    return { label: grid.label, facts: facts.filter(Boolean).join('; ') };
  });
}

/**
 * What the app's readout says of one cell, such as `tCrA(17,9)`. Indices after the second choose the page. A plain array has a
 * picture for each of its accesses.
 */
export function cellText(
  inspection: Inspection,
  { bindings, accesses, thread }: AnalysedReport,
  wanted: string,
): string {
  const [, name, numbers] = /^\s*(\w+)\s*\(\s*(\d+(?:\s*,\s*\d+)*)\s*\)\s*$/.exec(wanted) ?? [];
  if (!name) throw new UsageError(`--at takes a name and a coordinate, as in "tCrA(17,9)", and got "${wanted}"`);
  const named = bindings.filter((each) => each.name === name && each.drawable);
  const binding = named.find(({ launch }) => launch !== null) ?? named.at(0);
  const indices = numbers.split(',').map(Number);
  const [row, column, ...page] = indices.length === 1 ? [0, ...indices] : indices;
  const own = accesses.filter(({ buffer }) => buffer === name);
  const pictures = binding
    ? [{ where: '', picture: inspection.picture({ binding: binding.id, origin: [row, column], page, thread }) }]
    : own
        .filter(({ launch }) => launch === own[0].launch)
        .map(({ id, op, line }) => ({
          where: ` in the ${op} on line ${line}`,
          picture: inspection.threads({ access: id, pass: page[0] }),
        }));
  if (pictures.length === 0) throw new UsageError(`--at: no value named ${name} has a picture`);
  const lines = pictures
    .filter(({ picture }) => page.every((index, i) => index < picture.pages[i]?.size))
    .flatMap(({ where, picture }) =>
      readouts(picture, row, column, thread).map(
        ({ label, facts }) =>
          `${name}(${indices.join()})${label && label !== name ? ` on ${label}` : ''}${where}: ${facts}\n`,
      ),
    );
  if (lines.length > 0) return lines.join('');
  const { grids, pages, notes } = pictures[0].picture;
  const sizes = grids.map(({ rows, columns }) => [rows, columns, ...pages].map(({ size }) => size).join('×'));
  throw new UsageError(
    grids.length > 0
      ? `--at: (${indices.join()}) is outside ${name}, which is ${sizes.join(' and ')}`
      : `--at: ${notes.join(' ')}`,
  );
}
