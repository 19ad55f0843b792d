import { CELL, CHECK, type Grid, type Holders, type Picture } from '../analysis/pictures/picture.ts';
import type { Colouring } from './fills.ts';
import { someCell, threadCount } from './holders.ts';

export interface LegendEntry {
  /** A sample of a label, or the name of a drawn sign. */
  readonly sign: { readonly text: string } | 'arrow' | 'empty' | 'wrong';
  readonly text: string;
}

/** Explains only the signs that this picture uses. */
export function legend(picture: Picture, colouring: Colouring): LegendEntry[] {
  const held = (test: (holders: Holders, cell: number) => boolean): boolean =>
    picture.grids.some((grid) => {
      const { holders } = grid;
      return holders !== undefined && someCell(grid, (cell) => test(holders, cell));
    });
  const some = (test: (grid: Grid) => unknown): boolean => picture.grids.some(test);
  const entries: LegendEntry[] = [];
  const label = (sample: string, text: string): unknown => entries.push({ sign: { text: sample }, text });
  const contents = picture.grids.at(0)?.contents;
  if (contents) {
    if (contents.states.includes(CELL.wrong)) entries.push({ sign: 'wrong', text: 'wrong' });
    if (contents.values.some((value, cell) => Number.isNaN(value) && contents.states[cell] !== CELL.known))
      label('?', 'never written, or not known');
    return entries;
  }
  if (colouring === 'thread' || colouring === 'warp' || colouring === 'value') {
    label('T', 'thread');
    label('V', 'its value');
    if (held((holders, cell) => threadCount(holders, cell) > 1)) label('T+', 'more threads hold it too');
    if (held((holders, cell) => holders.start[cell + 1] - holders.start[cell] > threadCount(holders, cell))) {
      label('V+', 'the thread holds it more than once');
    }
  } else if (colouring === 'part') {
    for (const { parts } of picture.grids)
      label(parts?.texts?.some((text) => text.includes(',')) ? 'i,j' : 'n', parts?.meaning ?? 'offset, in elements');
  } else if (colouring === 'bank') {
    label('B', 'bank, above the offset');
  } else if (picture.grids.length > 0) {
    label('n', some((grid) => grid.texts) ? 'coordinate' : (picture.grids[0].meaning ?? 'offset, in elements'));
    if (some((grid) => grid.unswizzled)) label('(n)', 'offset before the swizzle');
  }
  if (some((grid) => grid.checks?.includes(CHECK.agrees))) label('✓', 'recorded as predicted');
  if (some((grid) => grid.checks?.includes(CHECK.differs))) label('╳', 'recorded otherwise');
  if (some((grid) => grid.holders?.rowAddress?.includes(1))) {
    entries.push({ sign: 'arrow', text: 'this thread supplies the address of the row that starts here' });
  }
  if (held((holders, cell) => holders.start[cell] === holders.start[cell + 1])) {
    entries.push({ sign: 'empty', text: 'held by no thread' });
  }
  return entries.filter(({ text }, i) => entries.findIndex((other) => other.text === text) === i);
}
