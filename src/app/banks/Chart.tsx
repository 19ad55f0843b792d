import { pointer } from 'd3';
import { type KeyboardEvent, type MouseEvent, type ReactElement, useLayoutEffect, useMemo, useRef } from 'react';
import type { BankPicture } from '../../analysis/access/bank-picture.ts';
import { bankChart, type BankSpot, bankSpotAt } from '../../views/bank-chart.ts';
import { bankAxisHeight, bankAxisMarks, bankHighlightMarks, bankMarks } from '../../views/bank-marks.ts';
import { spotsOf } from '../../views/bank-reading.ts';
import { palettes } from '../../views/palette.ts';
import { Marks } from '../controls/Marks.tsx';
import { scrollToShow } from '../controls/scrolling.ts';
import { useSize } from '../controls/size.ts';
import { costText } from '../../service/accesses.ts';
import { hoverWord, pickWord, stepLane } from '../state/selection.ts';
import { themeOf, useStore } from '../state/store.ts';

const steps: Readonly<Record<string, 1 | -1>> = { ArrowLeft: -1, ArrowRight: 1 };

interface ChartProps {
  readonly picture: BankPicture;
  /** For a picture of another run, whose offsets stand for other elements: it shares only the thread. */
  readonly foreign?: boolean;
}

/** One instruction on the banks. It is as wide as its place, and scrolls if it is taller. */
export function Chart({ picture: given, foreign }: ChartProps): ReactElement {
  const host = useRef<HTMLDivElement>(null);
  const box = useSize(host);
  const size = useMemo(() => box && { width: box.width, height: box.height - bankAxisHeight }, [box]);
  const palette = palettes[useStore(themeOf)];
  const { thread, element: selected } = useStore((state) => state.workspace.selection);
  const hover = useStore((state) => state.hover);
  const picture = useMemo(
    () => (foreign ? { ...given, elements: `other ${given.elements}` } : given),
    [given, foreign],
  );
  const chart = useMemo(() => size && bankChart(picture, size), [picture, size]);
  const axis = useMemo(() => (chart ? [bankAxisMarks(chart, palette)] : []), [chart, palette]);
  const base = useMemo(() => (chart ? bankMarks(chart, palette, thread) : []), [chart, palette, thread]);
  useLayoutEffect(() => {
    const lane = spotsOf(picture, selected).at(0)?.lanes[0];
    const box = lane && chart?.blocks.flatMap((block) => block.stretches).find(({ lanes }) => lanes.includes(lane));
    if (box && host.current) scrollToShow(host.current, box.y, box.height + bankAxisHeight);
  }, [chart, picture, selected]);
  const highlights = { selected, hovered: hover?.element, hoveredThread: hover?.thread };

  const spotAt = (event: MouseEvent): BankSpot | undefined =>
    chart && bankSpotAt(chart, pointer(event.nativeEvent, event.currentTarget));
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in steps) stepLane(picture, steps[event.key]);
    else if (event.key === 'Escape') pickWord(picture, undefined);
    else return;
    event.preventDefault();
  };
  return (
    <div
      className="bank-chart"
      ref={host}
      role="application"
      tabIndex={0}
      aria-label={`Banks of warp ${picture.warp}: ${costText(picture)}. Left and right arrows choose a lane.`}
      onKeyDown={onKeyDown}
    >
      {chart && (
        <>
          <Marks layers={axis} width={chart.width} height={bankAxisHeight} />
          <div
            onPointerMove={(event) => hoverWord(picture, spotAt(event))}
            onPointerLeave={() => hoverWord(picture, undefined)}
            onClick={(event) => pickWord(picture, spotAt(event))}
          >
            <Marks
              layers={[base, bankHighlightMarks(chart, highlights, palette)]}
              width={chart.width}
              height={chart.height}
            />
          </div>
        </>
      )}
    </div>
  );
}
