import { type ReactElement, useEffect, useMemo, useRef, useState } from 'react';
import type { ExecutionReport } from '../../analysis/execution/result.ts';
import type { Timeline } from '../../analysis/timeline/timeline.ts';
import { palettes } from '../../views/palette.ts';
import { capitalised } from '../../views/sentence.ts';
import { TIMELINE_KEY, exportedTimeline, faultLabel, timelineMarks } from '../../views/timeline-figure.ts';
import { bottomOf, layOutTimeline } from '../../views/timeline-layout.ts';
import { moveFocus } from '../controls/focus.ts';
import { Marks } from '../controls/Marks.tsx';
import { useSize } from '../controls/size.ts';
import { useAnswer } from '../state/answer.ts';
import { useExportable } from '../state/exportables.ts';
import { themeOf, useStore } from '../state/store.ts';
import { LineLink } from './LineLink.tsx';
import { BlockFields, Moments } from './Moments.tsx';
import { usePanel, useSession } from './session.ts';

const leastWidth = 360;

function Chart({ timeline }: { readonly timeline: Timeline }): ReactElement {
  const { steps, faults, notes } = timeline;
  const host = useRef<HTMLDivElement>(null);
  const width = Math.max(leastWidth, Math.floor(useSize(host)?.width ?? 0));
  const palette = palettes[useStore(themeOf)];
  const wanted = usePanel(({ fault }) => fault);
  const fault = faults.find(({ index }) => index === wanted) ?? faults.at(0);
  const bands = useMemo(() => layOutTimeline(timeline, { x: 0, y: 0, width }), [timeline, width]);
  const layers = useMemo(() => [timelineMarks(timeline, bands, palette, fault)], [timeline, bands, palette, fault]);
  const pieces = bands.flatMap((band) => band.pieces).sort((a, b) => a.step - b.step);
  const [hovered, setHovered] = useState<number>();
  const [selected, setSelected] = useState<number>();
  const step = steps.at(hovered ?? selected ?? steps.length);
  useExportable(
    host,
    useMemo(() => exportedTimeline(timeline), [timeline]),
  );
  const faultTop = bands.findLast((band) => band.pieces.some((piece) => piece.step === fault?.steps[0]))?.y ?? 0;
  useEffect(() => void host.current?.scrollTo({ top: faultTop }), [faultTop, fault]);
  const select = (index: number): void => {
    const { file, line } = steps[index].place;
    setSelected(index);
    useStore.setState({ reveal: { file, line, focus: false, marked: true } });
  };
  useEffect(() => () => useStore.setState({ reveal: undefined }), []);
  return (
    <>
      <div className="timeline-scroller" ref={host}>
        <div
          className="map-sheet"
          role="group"
          aria-label="Steps"
          onKeyDown={(event) => moveFocus(event, 'button', ['ArrowLeft', 'ArrowRight'])?.click()}
        >
          <Marks layers={layers} width={width} height={bottomOf(bands)} />
          {pieces.map(({ step: index, x, y, width: across, height }, i) => (
            <button
              key={i}
              type="button"
              className={step?.causes.includes(index) ? 'timeline-cause' : undefined}
              style={{ left: x, top: y, width: across, height }}
              tabIndex={
                i ===
                Math.max(
                  0,
                  pieces.findIndex((piece) => piece.step === selected),
                )
                  ? 0
                  : -1
              }
              aria-label={[
                ...faults.flatMap((own) => (own.steps.includes(index) ? faultLabel(own) : [])),
                steps[index].text,
              ].join(': ')}
              aria-current={index === selected}
              onPointerEnter={() => setHovered(index)}
              onPointerLeave={() => setHovered(undefined)}
              onClick={() => select(index)}
            />
          ))}
        </div>
      </div>
      <div className="timeline-step" role="status" aria-label="Step">
        {step ? (
          <p>
            {capitalised(step.text)}, on <LineLink span={step.span} callers={step.callers} />.
          </p>
        ) : (
          <p className="hint">{[TIMELINE_KEY, 'Click a step for its line.', ...notes].join(' ')}</p>
        )}
      </div>
    </>
  );
}

export function TimelinePane({ report }: { readonly report: ExecutionReport }): ReactElement {
  const executor = useSession((session) => session.executor);
  const block = useStore((state) => state.workspace.execution?.block);
  // While a new run is under way nothing answers, and the last picture stays.
  const question = useMemo(() => () => executor?.timeline(block) ?? Promise.resolve(null), [executor, block]);
  const { value: timeline, failure, pending } = useAnswer(question);
  return (
    <article className="pane timeline" aria-label="Timeline" aria-busy={pending}>
      <header>
        <h2>Timeline</h2>
        <code>{timeline?.title}</code>
      </header>
      <div className="pane-controls">
        <Moments report={report} />
        {timeline && <BlockFields launch={report.launches[report.launch ?? 0]} block={block ?? timeline.block} />}
      </div>
      {timeline && timeline.steps.length > 0 ? (
        <Chart timeline={timeline} />
      ) : (
        <div className="blank">
          <p>
            {failure ?? (timeline ? 'This block has no barrier, and stores nothing.' : 'Running that block again…')}
          </p>
        </div>
      )}
    </article>
  );
}
