import { type KeyboardEvent, type ReactElement, useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react';
import type { Picture } from '../../analysis/pictures/picture.ts';
import { WARP } from '../../tensor/hardware.ts';
import { type Colouring, colourings } from '../../views/fills.ts';
import type { Highlights } from '../../views/highlights.ts';
import { palettes } from '../../views/palette.ts';
import { read } from '../../views/reading.ts';
import { Viewer } from '../../views/viewer.ts';
import { IconButton } from '../controls/Icon.tsx';
import { Picker } from '../controls/fields.tsx';
import { useExportable } from '../state/exportables.ts';
import { hover, pick, selectedSpot, step } from '../state/selection.ts';
import { themeOf, useStore } from '../state/store.ts';
import { GoTo } from './GoTo.tsx';
import { Legend } from './Legend.tsx';

const zoomStep = 1.5;

const arrows: Readonly<Record<string, readonly [number, number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Lists the holders of a shared cell, on the side of the picture away from the pointer. */
function HolderTip({ picture, atTop }: { readonly picture: Picture; readonly atTop: boolean }): ReactElement | null {
  const spot = useStore((state) => state.hover?.spot);
  const reading = spot && picture.grids.includes(spot.grid) ? read(spot) : undefined;
  if (!reading?.holders) return null;
  return (
    <div className={`tip ${atTop ? 'tip-top' : 'tip-bottom'}`} role="tooltip">
      <strong>Held by {reading.threads === 1 ? 'one thread' : `${reading.threads} threads`}</strong>{' '}
      <code>{reading.holders}</code>
    </div>
  );
}

interface DrawingProps {
  readonly picture: Picture;
  readonly wanted?: Colouring;
  readonly onColouring: (colouring: Colouring) => void;
  /** For a picture beside another: it opens on the cells that threads hold, and has no legend. */
  readonly inset?: boolean;
  readonly opensWhole?: boolean;
  /** Asks for the window that has this cell. */
  readonly onOutside?: (origin: [number, number]) => void;
  readonly linked?: Highlights['linked'];
}

export function Drawing({
  picture,
  wanted,
  onColouring,
  inset,
  opensWhole,
  linked,
  onOutside,
}: DrawingProps): ReactElement {
  const host = useRef<HTMLDivElement>(null);
  const viewer = useRef<Viewer>(undefined);
  const latest = useRef(picture);
  const [tipAtTop, setTipAtTop] = useState(false);
  const theme = useStore(themeOf);
  const thread = useStore((state) => state.workspace.selection.thread);
  const selected = useStore((state) => state.workspace.selection.element);
  const hovered = useStore((state) => state.hover);
  const [first] = picture.grids;
  const choices = colourings(picture);
  const colouring = choices.find((choice) => choice === wanted) ?? choices[0];
  useExportable(
    host,
    useMemo(() => ({ title: picture.title, picture, colouring, thread }), [picture, colouring, thread]),
  );

  useLayoutEffect(() => {
    const element = host.current;
    if (!element) return undefined;
    viewer.current = new Viewer(element, {
      hover(spot, [, y]) {
        hover(spot);
        setTipAtTop(y > element.clientHeight * 0.6);
      },
      pick(spot) {
        pick(latest.current, spot);
        element.focus({ preventScroll: true });
        hover(spot);
      },
    });
    return () => viewer.current?.dispose();
  }, []);
  useLayoutEffect(() => {
    latest.current = picture;
    viewer.current?.show(picture, { palette: palettes[theme], colouring, thread });
  }, [picture, theme, colouring, thread]);
  useLayoutEffect(() => {
    if (inset) viewer.current?.frameHeld();
    else if (opensWhole ?? picture.grids.some(({ parts }) => parts)) viewer.current?.frameWhole();
  }, [picture, inset, opensWhole]);
  useEffect(() => {
    viewer.current?.highlight({ selected, hovered: hovered?.element, hoveredThread: hovered?.thread, linked });
  }, [selected, hovered, linked]);
  useEffect(() => {
    const spot = selectedSpot(latest.current, useStore.getState().workspace.selection);
    if (spot) viewer.current?.reveal(spot);
  }, [selected, first.rows.start, first.columns.start]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
    if (ctrlKey || metaKey || altKey) return;
    if (key in arrows) step(picture, arrows[key][0] * (shiftKey ? WARP : 1), arrows[key][1]);
    else if (key === '+' || key === '=') viewer.current?.zoomBy(zoomStep);
    else if (key === '-') viewer.current?.zoomBy(1 / zoomStep);
    else if (key === '0') viewer.current?.fit();
    else if (key === 'Escape') pick(picture, undefined);
    else return;
    event.preventDefault();
  };
  const sizes = picture.grids.map(({ label, rows, columns }) => `${label} ${rows.size} by ${columns.size}`).join(', ');
  const keys =
    picture.threads > 0
      ? 'Left and right arrows choose a thread; up and down, one of its values.'
      : 'Arrow keys move through the cells.';
  return (
    <>
      <div className="stage">
        <div
          className="drawing"
          ref={host}
          role="application"
          tabIndex={0}
          aria-label={`${picture.title}: ${sizes}. ${keys}`}
          onKeyDown={onKeyDown}
        />
        <HolderTip picture={picture} atTop={tipAtTop} />
      </div>
      <div className="pane-footer">
        {!inset && <Legend picture={picture} colouring={colouring} thread={thread} />}
        <div className="view-tools">
          {!inset && <GoTo picture={picture} onOutside={onOutside} />}
          {choices.length > 1 && (
            <Picker
              label="Colour"
              value={colouring}
              choices={choices.map((choice) => [choice, choice])}
              onChange={onColouring}
            />
          )}
          <IconButton icon="minus" label="Zoom out" onClick={() => viewer.current?.zoomBy(1 / zoomStep)} />
          <IconButton icon="plus" label="Zoom in" onClick={() => viewer.current?.zoomBy(zoomStep)} />
          <button type="button" className="quiet" title="Show the whole picture" onClick={() => viewer.current?.fit()}>
            Fit
          </button>
        </div>
      </div>
    </>
  );
}
