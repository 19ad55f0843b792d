import type { ReactElement, ReactNode } from 'react';
import { type Agreement, type Job, isOver } from '../../protocol/replies.ts';
import type { JobKind } from '../../protocol/requests.ts';
import { Icon } from '../controls/Icon.tsx';
import './companion.css';
import { CompanionButton } from './CompanionButton.tsx';
import { useConnection } from './connection.ts';
import type { Printed } from './task.ts';

interface JobButtonProps {
  readonly kind: JobKind;
  readonly title?: string;
  readonly disabled?: boolean;
  readonly onClick: () => void;
  readonly children: ReactNode;
}

export function JobButton({ kind, disabled, ...rest }: JobButtonProps): ReactElement {
  const isReady = useConnection(({ status }) => status?.lacks[kind].length === 0);
  return <button type="button" disabled={disabled || !isReady} {...rest} />;
}

/** Says what keeps a job from running, if anything does. `subject` names the job. */
export function Lack({ kind, subject }: { readonly kind: JobKind; readonly subject: string }): ReactElement | null {
  const lacks = useConnection(({ status }) => status?.lacks[kind]);
  if (lacks?.length === 0) return null;
  return (
    <span className="hint">
      {subject} needs {lacks ? new Intl.ListFormat('en').format(lacks).replace('GPU', 'a GPU') : 'the companion'}.{' '}
      <CompanionButton label={lacks ? 'How to get that' : 'How to start it'} />
    </span>
  );
}

/** The step while a job runs, and then `summary`. */
export function Progress({
  job,
  summary,
  onCancel,
}: {
  readonly job?: Job;
  readonly summary?: ReactNode;
  readonly onCancel: () => void;
}): ReactElement {
  const isBusy = job && !isOver(job);
  return (
    <span className="job-progress">
      <span role="status" aria-label="Job">
        {isBusy && <span className="job-step">{job.step}…</span>}
        {job?.state === 'cancelled' && 'Cancelled.'}
        {job?.state === 'failed' &&
          (job.isCompiledOnly ? (
            <Mark agreement="unchecked">Compiled; no GPU to run on</Mark>
          ) : (
            <Mark agreement="different">Failed</Mark>
          ))}
        {job?.state === 'done' && summary}
      </span>
      {isBusy && (
        <button type="button" onClick={onCancel}>
          Cancel
        </button>
      )}
    </span>
  );
}

const ICONS = { equal: 'check', different: 'error', unchecked: 'unknown' } as const;
const TONES = { equal: 'clean', different: 'conflict', unchecked: 'unknown' };

export function Mark({
  agreement,
  children,
}: {
  readonly agreement: Agreement;
  readonly children?: ReactNode;
}): ReactElement {
  return (
    <span className={`verdict verdict-${TONES[agreement]}`}>
      <Icon name={ICONS[agreement]} />
      <span>{children ?? agreement}</span>
    </span>
  );
}

export function worstOf(rows: readonly { readonly agreement: Agreement }[]): Agreement {
  return (
    (['different', 'equal'] as const).find((one) => rows.some(({ agreement }) => agreement === one)) ?? 'unchecked'
  );
}

export function Failure({ job }: { readonly job?: Job }): ReactElement | null {
  return job?.error === undefined || job.isCompiledOnly ? null : <p className="job-failure">{job.error}</p>;
}

export function Folded({
  title,
  text,
}: {
  readonly title: string;
  readonly text: string | undefined;
}): ReactElement | null {
  if (!text) return null;
  return (
    <details className="job-details">
      <summary>{title}</summary>
      <pre>{text}</pre>
    </details>
  );
}

export function CompilerMessages({ output }: { readonly output: readonly Printed[] }): ReactElement {
  return (
    <Folded
      title="All that the compiler said"
      text={output.flatMap(({ stream, text }) => (stream === 'compiler' ? text : [])).join('')}
    />
  );
}
