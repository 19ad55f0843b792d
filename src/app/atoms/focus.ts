import type { Part, Sheet } from '../../analysis/atoms/sheet.ts';
import { type Spot, elementAt, findElement } from '../../views/element.ts';
import { pick, selectedSpot } from '../state/selection.ts';
import { useStore } from '../state/store.ts';

/** The cell of a sheet that the page talks about. */
export interface Focus {
  readonly part: Part;
  readonly row: number;
  readonly column: number;
}

function focusOf({ parts }: Sheet, spot: Spot | undefined): Focus | undefined {
  const part = parts.find(({ grid }) => grid === spot?.grid);
  if (!spot || !part) return undefined;
  const { row, column } = elementAt(spot);
  return { part, row, column };
}

/** The hovered cell, else the selected one. */
export function useFocus(sheet: Sheet): Focus | undefined {
  const hover = useStore((state) => state.hover);
  const selection = useStore((state) => state.workspace.selection);
  const hovered = hover && (focusOf(sheet, hover.spot) ?? focusOf(sheet, findElement(sheet.picture, hover.element)));
  return hovered ?? focusOf(sheet, selectedSpot(sheet.picture, selection));
}

export function selectCell({ picture }: Sheet, { part: { grid }, row, column }: Focus): void {
  const cell = Math.min(row, grid.rows.size - 1) * grid.columns.size + Math.min(column, grid.columns.size - 1);
  pick(picture, { grid, cell });
}
