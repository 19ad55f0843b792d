import { type ReactElement, useEffect, useState } from 'react';
import type { Picture } from '../../analysis/pictures/picture.ts';
import { cellIndex } from '../../views/element.ts';
import { selectCell, selectedSpot } from '../state/selection.ts';
import { useStore } from '../state/store.ts';

interface GoToProps {
  readonly picture: Picture;
  readonly onOutside?: (origin: [number, number]) => void;
}

/** Selects the cell at a typed coordinate, in the grid that has the selection or else the first. */
export function GoTo({ picture, onOutside }: GoToProps): ReactElement {
  /** A cell outside the window, which is selected once its window has come. */
  const [awaited, setAwaited] = useState<[number, number]>();
  const awaitedCell = awaited && cellIndex(picture.grids[0], ...awaited);
  useEffect(() => {
    if (awaitedCell !== undefined) selectCell(picture, { grid: picture.grids[0], cell: awaitedCell });
  }, [picture, awaitedCell]);
  const go = (input: HTMLInputElement): void => {
    const { grid } = selectedSpot(picture, useStore.getState().workspace.selection) ?? { grid: picture.grids[0] };
    const numbers = input.value.match(/-?\d+/g)?.map(Number) ?? [];
    const [row, column] = numbers.length === 1 && grid.rows.size === 1 ? [0, ...numbers] : numbers;
    const isInside =
      numbers.length <= 2 && row >= 0 && row < grid.rows.size && column >= 0 && column < grid.columns.size;
    const cell = cellIndex(grid, row, column);
    if (isInside && cell !== undefined) selectCell(picture, { grid, cell });
    else if (isInside && onOutside) {
      setAwaited([row, column]);
      onOutside([row, column]);
    } else {
      const [rows, columns] = [grid.rows, grid.columns].map(({ start, count, size }) =>
        onOutside ? `0 to ${size - 1}` : `${start} to ${start + count - 1}`,
      );
      input.setCustomValidity(`Type a row from ${rows}, and a column from ${columns}.`);
      input.reportValidity();
    }
  };
  return (
    <input
      type="text"
      className="go-to"
      aria-label="Go to coordinate"
      placeholder="go to 3,5"
      autoComplete="off"
      onInput={({ currentTarget }) => currentTarget.setCustomValidity('')}
      onKeyDown={({ key, currentTarget }) => key === 'Enter' && go(currentTarget)}
      onBlur={() => setAwaited(undefined)}
    />
  );
}
