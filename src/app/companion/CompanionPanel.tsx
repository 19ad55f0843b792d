import { type ReactElement, useLayoutEffect, useRef } from 'react';
import { type Results, tally } from '../../protocol/replies.ts';
import type { ProgramKind } from '../../protocol/requests.ts';
import { useStore } from '../state/store.ts';
import type { Options } from '../state/workspace.ts';
import { ProblemList } from '../controls/ProblemList.tsx';
import { useConnection } from './connection.ts';
import { CompilerMessages, Failure, Folded, JobButton, Lack, Mark, Progress, worstOf } from './JobParts.tsx';
import { MeasuredTable, VerifiedTable } from './ResultTables.tsx';
import { isAbout, requestOf, task } from './workbench-task.ts';

const JOBS: readonly (readonly [ProgramKind, string, string])[] = [
  ['run', 'Run', 'compiles the code and runs it.'],
  ['verify', 'Verify', 'prints each named value with the real CuTe, for the chosen thread, and compares it with ours.'],
  ['measure', 'Measure banks', 'counts each line’s wavefronts with Nsight Compute.'],
];

function Summary({ result }: { readonly result: Results[ProgramKind] }): ReactElement {
  if ('exitCode' in result) {
    const { exitCode, signal } = result;
    return (
      <Mark agreement={exitCode === 0 ? 'equal' : 'different'}>
        {signal ? `Ended by ${signal}` : `Exit status ${exitCode}`}
      </Mark>
    );
  }
  const rows = 'values' in result ? result.values : result.lines;
  return <Mark agreement={worstOf(rows)}>{tally(rows)}</Mark>;
}

/** A link may bring these, and they are compiled too, so they are shown in full beside the buttons. */
function OutsideTheEditor({ options }: { readonly options: Options }): ReactElement | null {
  const { entry, lets = {}, kernelLets = {}, defines = [], args = [], files = {} } = options;
  const parts = [
    ...Object.keys(files).map((file) => `file ${file}`),
    ...defines.map((define) => `-D${define}`),
    ...Object.entries(lets).flatMap(([name, value]) => (value.trim() ? `${name} = ${value}` : [])),
    ...Object.entries(kernelLets).flatMap(([kernel, own]) =>
      Object.entries(own).map(([name, value]) => `${name} = ${value} for ${kernel}`),
    ),
    ...(entry === undefined ? [] : [`start at ${entry}`]),
    ...(args.length > 0 ? [`arguments ${args.join(' ')}`] : []),
  ];
  if (parts.length === 0) return null;
  return (
    <p className="job-extras">
      <span className="hint">Also goes into the program:</span>
      {parts.map((part, i) => (
        <code key={i}>{part}</code>
      ))}
    </p>
  );
}

function Introduction(): ReactElement {
  return (
    <ul className="job-introduction hint">
      {JOBS.map(([kind, label, text]) => (
        <li key={kind}>
          <strong>{label}</strong> {text}
        </li>
      ))}
      <li>Each runs this code on the companion’s machine, as you. Read code from a link before you run it.</li>
    </ul>
  );
}

export function CompanionPanel(): ReactElement {
  const { job, body, output } = task.use();
  const options = useStore((state) => state.workspace.options);
  const isCurrent = useStore((state) => isAbout(body, state.workspace));
  const lacking = useConnection(({ status }) => JOBS.find(([kind]) => status?.lacks[kind].length !== 0));
  const result = job?.result;
  const printed = output.filter(({ stream }) => stream !== 'compiler');
  // It follows new output, unless the user has scrolled up to read.
  const host = useRef<HTMLDivElement>(null);
  const heightBefore = useRef(0);
  useLayoutEffect(() => {
    const scroller = host.current?.parentElement;
    if (!scroller) return;
    const wasAtEnd = scroller.scrollTop + scroller.clientHeight >= heightBefore.current - 24;
    if (wasAtEnd && output.some(({ stream }) => stream !== 'compiler')) scroller.scrollTop = scroller.scrollHeight;
    heightBefore.current = scroller.scrollHeight;
  }, [output]);
  return (
    <div className="job" ref={host}>
      <div className="job-bar">
        {JOBS.map(([kind, label, text]) => (
          <JobButton
            key={kind}
            kind={kind}
            title={`${label} ${text}`}
            onClick={() => task.start(kind, requestOf(useStore.getState().workspace))}
          >
            {label}
          </JobButton>
        ))}
        {lacking && !job && <Lack kind={lacking[0]} subject={lacking[0] === 'run' ? 'This' : lacking[1]} />}
        <Progress job={job} summary={result && <Summary result={result} />} onCancel={task.cancel} />
        {job && !isCurrent && <span className="count warning">The code has changed since</span>}
      </div>
      <OutsideTheEditor options={options} />
      {!job && <Introduction />}
      <Failure job={job} />
      {job && job.diagnostics.length > 0 && <ProblemList diagnostics={job.diagnostics} />}
      {result && 'values' in result && result.values.length > 0 && <VerifiedTable values={result.values} />}
      {result && 'lines' in result && result.lines.length > 0 && <MeasuredTable lines={result.lines} />}
      {printed.length > 0 && (
        <pre className="output" role="log" aria-label="What the program printed">
          {printed.map(({ stream, text }, i) => (
            <span key={i} className={stream === 'stderr' ? 'hint' : undefined}>
              {text}
            </span>
          ))}
        </pre>
      )}
      {result && 'method' in result && <p className="hint job-method">{result.method}</p>}
      <Folded title="The harness that was generated from the Inputs" text={job?.harness} />
      <CompilerMessages output={output} />
    </div>
  );
}
