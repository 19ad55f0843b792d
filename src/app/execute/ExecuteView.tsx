import { type ReactElement, useEffect } from 'react';
import { count } from '../../algebra/format.ts';
import type { ExecutionReport, Refusal } from '../../analysis/execution/result.ts';
import { computedText, verdictText } from '../../analysis/execution/wording.ts';
import { capitalised } from '../../views/sentence.ts';
import { Blank } from '../controls/Blank.tsx';
import { Picker } from '../controls/fields.tsx';
import { Icon, IconButton } from '../controls/Icon.tsx';
import { setOptions } from '../state/documents.ts';
import { useStore } from '../state/store.ts';
import { EnlargeButton } from '../picture/EnlargeButton.tsx';
import { Findings } from './Findings.tsx';
import { HeatPane } from './HeatPane.tsx';
import { useMoment } from './Moments.tsx';
import { runAgain, startSession, stop, useFinding, useSession } from './session.ts';
import { changeExecution } from './settings.ts';
import { TimelinePane } from './TimelinePane.tsx';
import './execute.css';

function Verdict({ report }: { readonly report: ExecutionReport }): ReactElement {
  const { comparison, faults, unchecked, diagnostics, verdict } = report;
  const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
  const isBad = verdict === 'faulty';
  const isPartial = verdict === 'incomplete';
  const problems = [
    faults.length > 0 ? count(faults.length, 'fault') : errors > 0 && count(errors, 'error'),
    unchecked.length > 0 && `not all was checked: ${unchecked[0]}`,
  ].filter(Boolean);
  const finding = useFinding(report);
  const result = comparison && (finding ? `computes ${computedText(finding, comparison)}` : verdictText(comparison));
  const parts = problems.length > 0 && comparison?.wrong === 0 ? [...problems, result] : [result, ...problems];
  const text = [...parts, problems.length === 0 && 'no faults'].filter(Boolean).join('; ');
  return (
    <span
      className={`execute-verdict ${isBad ? 'bad' : isPartial ? '' : 'good'}`}
      title={finding ? undefined : comparison?.formula}
    >
      <Icon name={isBad ? 'error' : isPartial ? 'warning' : 'check'} />
      <span>{capitalised(text)}</span>
    </span>
  );
}

function Bar(): ReactElement {
  const { progress, report, failure, isStopped } = useSession();
  const launches = report?.launches ?? [];
  return (
    <div className="bar execute-bar">
      {launches.length > 1 && (
        <Picker
          label="Launch"
          value={report?.launch ?? useStore.getState().workspace.execution?.launch}
          choices={launches.map(({ kernel, line }, i) => [
            i,
            launches.some((other, j) => j !== i && other.kernel === kernel) ? `${kernel}, line ${line}` : kernel,
          ])}
          onChange={(launch) => changeExecution({ launch, name: undefined, line: undefined })}
        />
      )}
      <span className="execute-status" role="status" aria-label="Execution" aria-live={progress ? 'off' : 'polite'}>
        {progress ? (
          <>
            <progress aria-label="Progress" value={progress.done} />
            <span className="hint">{progress.doing}</span>
          </>
        ) : isStopped ? (
          <span className="hint">Stopped</span>
        ) : (
          report && failure === undefined && <Verdict report={report} />
        )}
      </span>
      {(progress ?? isStopped) && (
        <button type="button" onClick={() => (progress ? stop() : runAgain())}>
          {progress ? 'Stop' : 'Run again'}
        </button>
      )}
      <EnlargeButton />
      <IconButton icon="close" label="Back to the layouts" onClick={() => changeExecution({ open: false })} />
    </div>
  );
}

function TooLarge({ refusal: { reason, shrinking } }: { readonly refusal: Refusal }): ReactElement {
  const shrink = (): void => {
    const { workspace } = useStore.getState();
    const { args, lets, text, description } = shrinking ?? {};
    if (text === undefined) return setOptions(args ? { args: [...args] } : { lets });
    const edit = { file: workspace.options.file ?? '', before: workspace.text, after: text };
    useStore.setState({
      workspace: { ...workspace, text },
      edited: text,
      notice: { tone: 'info', text: `Set ${description}.`, edit },
    });
  };
  return (
    <div className="blank" role="alert">
      <h3>This problem is too large to run here</h3>
      <p>{capitalised(reason)}.</p>
      {shrinking ? (
        <button type="button" className="primary" onClick={shrink}>
          Shrink it to {shrinking.description}
        </button>
      ) : (
        <p>Make its sizes smaller, in the text or under Inputs.</p>
      )}
    </div>
  );
}

function Stage(): ReactElement {
  const { progress, report, refusal, failure, isStopped } = useSession();
  const Pane = useMoment(report) === 'timeline' ? TimelinePane : HeatPane;
  const message = (heading: string, text: string): ReactElement => <Blank title={heading}>{text}</Blank>;
  if (failure !== undefined) return message('It could not be run', failure);
  if (refusal) return <TooLarge refusal={refusal} />;
  if (report?.launch !== undefined) return <Pane report={report} />;
  if (progress) return message('Running every block', 'Each thread moves real values, and every access is checked.');
  return isStopped
    ? message('Stopped', 'An edit starts it again.')
    : report && report.launches.length > 0
      ? message('The launch was not reached', 'The program ends before it. Findings has the reason.')
      : message('No kernel was launched', 'What the program wrote is under Printed.');
}

/** Takes the place of the pictures and the lists. */
export function ExecuteView(): ReactElement {
  const isRunning = useSession((session) => session.progress !== undefined);
  useEffect(startSession, []);
  return (
    <>
      <section className="pictures" aria-label="Execution" aria-busy={isRunning}>
        <Bar />
        <div className="panes">
          <Stage />
        </div>
      </section>
      <Findings />
    </>
  );
}
