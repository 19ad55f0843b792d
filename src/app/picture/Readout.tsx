import type { ReactElement } from 'react';
import type { Picture } from '../../analysis/pictures/picture.ts';
import { findElement } from '../../views/element.ts';
import { read, type Reading } from '../../views/reading.ts';
import { type Field, ReadoutBar } from '../controls/ReadoutBar.tsx';
import { selectedSpot } from '../state/selection.ts';
import { useStore } from '../state/store.ts';
import { FollowButton } from './FollowButton.tsx';

function fields({ coordinate, nested, offset, unswizzled, bank, part, holder, threads, holders }: Reading): Field[] {
  return [
    ['Coordinate', coordinate],
    ['Offset', offset],
    ['In', part],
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
export function Readout({ picture, inFlow }: { readonly picture: Picture; readonly inFlow?: boolean }): ReactElement {
  const hover = useStore((state) => state.hover);
  const selection = useStore((state) => state.workspace.selection);
  const hovered =
    hover && (hover.spot && picture.grids.includes(hover.spot.grid) ? hover.spot : findElement(picture, hover.element));
  const spot = hover ? hovered : selectedSpot(picture, selection);
  const { thread, value } = hover ?? selection;
  const idle =
    picture.threads > 0 ? 'Point at a cell to read it; click to select its thread.' : 'Point at a cell to read it.';
  const hint = inFlow ? idle : hover ? 'That element is not in this picture.' : `${idle} Scroll to zoom, drag to pan.`;
  return (
    <ReadoutBar fields={spot && fields(read(spot, thread, value))} hint={hint}>
      <FollowButton spot={selectedSpot(picture, selection)} />
    </ReadoutBar>
  );
}
