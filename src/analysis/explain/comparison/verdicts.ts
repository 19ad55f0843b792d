import { unlessRefused } from '../../../algebra/error.ts';
import { type AnyLayout, isLayout } from '../../../algebra/layout.ts';
import { parse } from '../../../algebra/notation.ts';
import type { ValueSummary } from '../../../machine/report.ts';
import type { Grid, Picture } from '../../pictures/picture.ts';
import { compareFunctions, describeFunctions } from './functions.ts';
import { describeMovement, holdingsOfGrid, holdingsOfLayout, movementBetween } from './movement.ts';

/** One side of a comparison. */
export interface Compared {
  readonly name: string;
  readonly summary: ValueSummary;
  readonly picture?: Picture;
}

export interface Verdict {
  readonly subject: string;
  readonly text: string;
}

/** Of a layout or a tensor whose numbers are all known. */
export function layoutIn({ kind, layout }: ValueSummary): AnyLayout | undefined {
  if ((kind !== 'layout' && kind !== 'tensor') || layout === undefined) return undefined;
  const term = unlessRefused(() => parse(layout, 'dsl'));
  return isLayout(term) ? term : undefined;
}

/** Whether two grids are one tile, perhaps turned, as B is in the picture of an MMA. */
function alignment(a: Grid, b: Grid): 'same' | 'transposed' | undefined {
  const isNamed = ({ rows, columns }: Grid): boolean => /^[MNK]{2}$/.test(rows.label + columns.label);
  const fits = (x: Grid['rows'], y: Grid['rows']): boolean =>
    x.size === y.size &&
    x.start === y.start &&
    x.count === y.count &&
    (!isNamed(a) || !isNamed(b) || x.label === y.label);
  if (isNamed(a) && isNamed(b) && fits(a.rows, b.columns) && fits(a.columns, b.rows)) return 'transposed';
  return fits(a.rows, b.rows) && fits(a.columns, b.columns) ? 'same' : undefined;
}

/** Grids whose holders only supply addresses say nothing of where data is. */
function heldGrids({ picture }: Compared): Grid[] {
  return picture?.grids.filter(({ holders }) => holders && !holders.rowAddress?.includes(1)) ?? [];
}

function tileVerdicts(a: Compared, b: Compared): Verdict[] {
  const names = [a.name, b.name];
  const label = (side: Compared, grid: Grid): string =>
    side.picture?.grids.length === 1 ? side.name : `${side.name}'s ${grid.label}`;
  return heldGrids(a).flatMap((from) =>
    heldGrids(b).flatMap((to) => {
      const aligned = alignment(from, to);
      const isOther =
        a.picture?.arrangement === b.picture?.arrangement &&
        from.label !== to.label &&
        b.picture?.grids.some((grid) => grid.label === from.label);
      if (!aligned || isOther) return [];
      const movement = movementBetween(holdingsOfGrid(from, false), holdingsOfGrid(to, aligned === 'transposed'));
      const isPart =
        from.rows.count * from.columns.count < from.rows.size * from.columns.size ||
        a.picture?.pages.some(({ size }) => size > 1);
      const subject = `From ${label(a, from)} to ${label(b, to)}${isPart ? ', in the part that is drawn' : ''}`;
      return [{ subject, text: describeMovement(movement, names) }];
    }),
  );
}

/** Whatever can be said of two values: as functions, and as ways of sharing out one tile. */
export function compareValues(a: Compared, b: Compared): Verdict[] {
  const names = [a.name, b.name];
  const [first, second] = [layoutIn(a.summary), layoutIn(b.summary)];
  const arePlain = a.summary.kind === 'layout' && b.summary.kind === 'layout';
  const verdicts: Verdict[] = [];
  if (first && second) {
    verdicts.push({
      subject: arePlain ? 'As functions' : 'Their layouts',
      text: describeFunctions(compareFunctions(first, second), names),
    });
    const [have, want] = arePlain ? [first, second].map(holdingsOfLayout) : [];
    if (have && want)
      verdicts.push({ subject: 'Read as (thread, value)', text: describeMovement(movementBetween(have, want), names) });
  }
  if (!arePlain) verdicts.push(...tileVerdicts(a, b));
  if (verdicts.length > 0) return verdicts;
  const areShared = heldGrids(a).length > 0 && heldGrids(b).length > 0;
  const text = areShared
    ? 'They share out tiles of different shapes.'
    : 'Only layouts whose numbers are known, and tiles that threads hold, can be compared.';
  return [{ subject: 'Not compared', text }];
}
