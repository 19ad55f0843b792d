import type { ReactElement } from 'react';
import type { Picture } from '../../analysis/pictures/picture.ts';
import { findElement } from '../../views/element.ts';
import { read, type Reading } from '../../views/reading.ts';
import { selectedSpot } from '../state/selection.ts';
import { useStore } from '../state/store.ts';

function fields({
  coordinate,
  nested,
  offset,
  unswizzled,
  bank,
  holder,
  threads,
  holders,
}: Reading): [string, string | number | undefined][] {
  return [
    ['Coordinate', coordinate],
    ['Offset', offset],
    ['Thread', threads === 0 ? 'none' : holder?.thread],
    ['Warp', holder?.warp],
    ['Lane', holder?.lane],
    ['Value', holder?.value],
    ['Register', holder?.register],
    ['Bank', bank],
    ['Unswizzled', unswizzled],
    ['Nested', nested],
    ['Row address', holder?.suppliesAddress ? `from lane ${holder.lane}` : undefined],
    ['Held by', holders],
  ];
}

/** The hovered element, else the selected one, as this picture has it. */
export function Readout({ picture }: { readonly picture: Picture }): ReactElement {
  const hover = useStore((state) => state.hover);
  const selection = useStore((state) => state.workspace.selection);
  const hovered = hover && (picture.grids.includes(hover.spot.grid) ? hover.spot : findElement(picture, hover.element));
  const spot = hover ? hovered : selectedSpot(picture, selection);
  const { thread, value } = hover ?? selection;
  const idle =
    picture.threads > 0 ? 'Point at a cell to read it; click to select its thread.' : 'Point at a cell to read it.';
  return (
    // Speech follows the keyboard, not every move of the pointer.
    <div className="readout" role="status" aria-label="Readout" aria-live={hover ? 'off' : 'polite'}>
      {spot ? (
        <dl>
          {fields(read(spot, thread, value)).map(
            ([label, text]) =>
              text !== undefined && (
                <div key={label} data-field={label}>
                  <dt>{label}</dt>
                  <dd>{text}</dd>
                </div>
              ),
          )}
        </dl>
      ) : (
        <p className="hint">
          {hover ? 'That element is not in this picture.' : `${idle} Scroll to zoom, drag to pan.`}
        </p>
      )}
    </div>
  );
}
