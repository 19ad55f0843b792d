import { type ReactElement, useEffect, useMemo, useState } from 'react';
import type { ExecutionReport, Values, ValuesRequest } from '../../analysis/execution/result.ts';
import type { Picture } from '../../analysis/pictures/picture.ts';
import type { Dim3, LaunchSummary } from '../../machine/report.ts';
import { heatColour, heatRange, valueText } from '../../views/heat.ts';
import { hex } from '../../views/marks.ts';
import { palettes } from '../../views/palette.ts';
import { IndexPicker } from '../controls/IndexPicker.tsx';
import { IndexField, Picker, Stepper } from '../controls/fields.tsx';
import { useAnswer } from '../state/answer.ts';
import { isOther, openFileOf } from '../state/files.ts';
import { selectThread } from '../state/selection.ts';
import { themeOf, useStore } from '../state/store.ts';
import { Drawing } from '../picture/Drawing.tsx';
import { PartPickers } from '../picture/PartPickers.tsx';
import { CellReadout } from './CellReadout.tsx';
import { BlockFields, Moments } from './Moments.tsx';
import { useSession } from './session.ts';
import { changeExecution, currentView } from './settings.ts';

/** While it stops at a line, that is the one under the editor's cursor, and a name there chooses the tensor. */
function useCursor(names: readonly string[] | undefined): void {
  useEffect(
    () =>
      useStore.subscribe(({ cursor, workspace }, before) => {
        if (!cursor || cursor === before.cursor || cursor.column === undefined || currentView().line === undefined)
          return;
        const file = isOther(workspace, openFileOf(workspace)) ? openFileOf(workspace) : undefined;
        const name =
          names?.find((own) => own === cursor.word) ??
          (cursor.line === currentView().line ? currentView().name : undefined);
        changeExecution({ line: cursor.line, file, name });
      }),
    [names],
  );
}

function StopControls({
  stop,
  launch,
  block,
}: {
  readonly stop: Values['stop'];
  readonly launch: LaunchSummary;
  readonly block: Dim3;
}): ReactElement {
  return (
    <div className="pane-controls execute-stop">
      {stop && (
        <span className="field" title="Click a line in the editor, or type its number">
          <span>After line</span>
          <IndexField
            label="Line"
            value={stop.span.line}
            size={10_000}
            onChange={(line) => changeExecution({ line })}
          />
        </span>
      )}
      {stop && stop.visits.length > 1 && (
        <Stepper
          label="Round"
          value={stop.visit}
          labels={stop.visits.map((label, i) => label || `time ${i + 1}`)}
          onChange={(visit) => changeExecution({ visit })}
        />
      )}
      <BlockFields launch={launch} block={block} />
    </div>
  );
}

function Scale({ picture }: { readonly picture: Picture }): ReactElement | null {
  const palette = palettes[useStore(themeOf)];
  const contents = picture.grids.at(0)?.contents;
  const range = useMemo(() => (contents ? heatRange(contents) : 0), [contents]);
  if (range === 0) return null;
  const colours = [-1, -0.5, 0, 0.5, 1].map((share) => hex(heatColour(palette, share)));
  return (
    <span
      className="execute-scale"
      role="img"
      aria-label={`Colours run from ${valueText(-range)} to ${valueText(range)}`}
    >
      {valueText(-range)}
      <i style={{ background: `linear-gradient(90deg, ${colours.join()})` }} />
      {valueText(range)}
    </span>
  );
}

const origin: Dim3 = [0, 0, 0];

export function HeatPane({ report }: { readonly report: ExecutionReport }): ReactElement {
  const executor = useSession((session) => session.executor);
  const { name, line, file, visit = 0, block = origin } = useStore((state) => state.workspace.execution) ?? {};
  const thread = useStore((state) => state.workspace.selection.thread);
  const [part, setPart] = useState<Pick<ValuesRequest, 'tab' | 'page' | 'origin'>>({});
  const question = useMemo(() => {
    const at = line === undefined ? undefined : { file, line, visit, block };
    // While a new run is under way nothing answers, and the last picture stays.
    return () => executor?.values({ ...part, name, at, thread }) ?? Promise.resolve(null);
  }, [executor, name, line, file, visit, block, part, thread]);
  const { value: shown, failure, pending } = useAnswer(question);
  const stop = shown?.stop;
  useCursor(shown?.names);
  const [stopFile, stopLine] = [stop?.span.file, stop?.span.line];
  useEffect(() => {
    useStore.setState({
      reveal: stopLine === undefined ? undefined : { file: stopFile, line: stopLine, focus: false, marked: true },
    });
  }, [stopFile, stopLine]);
  // The arrow keys move through cells here, and not through threads.
  const drawn = useMemo(
    () =>
      shown && {
        ...shown.picture,
        threads: 0,
        grids: shown.picture.grids.map((grid) => ({ ...grid, holders: undefined })),
      },
    [shown],
  );
  const launch = report.launches[report.launch ?? 0];
  const [x, y, z] = launch.blockDim;
  const choose = (next: string | undefined): void => {
    setPart({});
    changeExecution({ name: next });
  };
  return (
    <article className="pane" aria-label={`Values of ${shown?.name ?? ''}`} aria-busy={pending}>
      <header>
        <h2>{shown?.name || 'Values'}</h2>
        <code title={shown?.picture.subtitle}>{shown?.picture.subtitle}</code>
        {drawn && <Scale picture={drawn} />}
      </header>
      <div className="pane-controls">
        <Moments report={report} />
        {shown && shown.names.length > 0 && (
          <Picker label="Tensor" value={shown.name} choices={shown.names.map((own) => [own, own])} onChange={choose} />
        )}
        {drawn && drawn.tabs.length > 1 && (
          <Picker
            label="View"
            value={drawn.tab}
            choices={drawn.tabs.map(({ id, label }) => [id, label])}
            onChange={(tab) => setPart({ tab })}
          />
        )}
        {drawn?.followsThread && (
          <IndexPicker label="Thread" value={thread} size={x * y * z} onChange={(next) => selectThread(next)} />
        )}
        {drawn && <PartPickers picture={drawn} onChange={(change) => setPart({ ...part, ...change })} />}
      </div>
      {line !== undefined && <StopControls stop={stop} launch={launch} block={block} />}
      {shown && drawn && drawn.grids.length > 0 ? (
        <>
          <Drawing picture={drawn} onColouring={() => undefined} opensWhole />
          <CellReadout
            shown={shown}
            drawn={drawn}
            isWritten={!stop && report.operands.some((operand) => operand.name === shown.name && operand.isWritten)}
          />
        </>
      ) : (
        <div className="blank">
          <p>{failure ?? drawn?.notes.join(' ')}</p>
        </div>
      )}
    </article>
  );
}
