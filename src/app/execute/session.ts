import { proxy, type Remote, wrap } from 'comlink';
import { create } from 'zustand';
import type { ExecutionReport, OperandSummary, Progress, Refusal, Table } from '../../analysis/execution/result.ts';
import type { Executor } from '../../workers/executor.ts';
import { messageOf, supplyNow, useStore } from '../state/store.ts';
import type { Workspace } from '../state/workspace.ts';
import { filesInUse, hold, settingsOf } from './settings.ts';
import { loadTables } from './tables.ts';

// Keeps an execution in step with the workspace, in a worker of its own.

export interface Session {
  /** Set while it runs. The rest is then about the run before. */
  readonly progress?: Progress;
  readonly report?: ExecutionReport;
  /** Answers questions about the report. Absent while it runs, and after it was stopped. */
  readonly executor?: Pick<Remote<Executor>, 'values' | 'writer' | 'timeline'>;
  readonly refusal?: Refusal;
  readonly failure?: string;
  readonly isStopped?: boolean;
  /** They outlast a run that fails, so that the setting at fault can be changed. */
  readonly operands?: readonly OperandSummary[];
  /** The workspace's data files that this browser has. */
  readonly tables?: ReadonlyMap<string, Table>;
}

export const useSession = create<Session>()(() => ({}));

/** The tab under the picture, and the fault that the timeline points out. */
export const usePanel = create<{ panel: 'result' | 'operands' | 'printed'; fault?: number }>()(() => ({
  panel: 'result',
}));

const typingPause = 500;

let worker: { readonly thread: Worker; readonly executor: Remote<Executor>; isBusy: boolean } | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

function endWorker(): void {
  clearTimeout(timer);
  worker?.thread.terminate();
  worker = undefined;
}

function finish(session: Session): void {
  useSession.setState(session, true);
  useStore.setState({ faults: session.report?.faults });
}

function startWorker(): NonNullable<typeof worker> {
  const thread = new Worker(new URL('../../workers/executor.worker.ts', import.meta.url), { type: 'module' });
  thread.addEventListener('error', ({ message }) => {
    endWorker();
    finish({ failure: `The engine crashed: ${message || 'its script did not load'}` });
  });
  return { thread, executor: wrap<Executor>(thread), isBusy: false };
}

/** A run that lacked a file did not check what the user asked for. */
function lacking(report: ExecutionReport, files: readonly string[]): ExecutionReport {
  const reasons = files.length > 0 ? [`this browser lacks ${files.join(', ')}. Add the data again`] : [];
  const verdict = files.length > 0 && report.verdict === 'clean' ? 'incomplete' : report.verdict;
  return { ...report, verdict, unchecked: [...report.unchecked, ...reasons] };
}

async function run(): Promise<void> {
  const { text, options, execution = {} } = useStore.getState().workspace;
  const own = (worker ??= startWorker());
  const onProgress = (progress: Progress): unknown => worker === own && own.isBusy && useSession.setState({ progress });
  own.isBusy = true;
  let tables: Session['tables'];
  try {
    tables = await loadTables();
    const result = await own.executor.execute(
      text,
      options,
      settingsOf(execution, options, tables),
      proxy(onProgress),
      supplyNow(),
    );
    if (worker !== own) return;
    if ('reason' in result) return finish({ refusal: result, tables });
    const { report, finding } = result;
    const isNew = !report.held || (!report.held.reference && report.found);
    if (finding && isNew && (execution.reference === undefined || !report.found))
      hold(options, finding.kernel, finding);
    const { values, writer, timeline } = own.executor;
    const lost = filesInUse(execution).filter((file) => !tables?.has(file));
    finish({
      report: lacking(report, lost),
      operands: report.operands,
      tables,
      executor: { values, writer, timeline },
    });
  } catch (error) {
    finish({ failure: messageOf(error), operands: useSession.getState().operands, tables });
  } finally {
    own.isBusy = false;
  }
}

/** What the kernel is said to compute. Only a reference of the user's makes a cell right. */
export function useFinding({ comparison, found, held }: ExecutionReport): ExecutionReport['found'] {
  const isGiven = useStore((state) => state.workspace.execution?.reference !== undefined);
  return found ?? (isGiven || comparison?.wrong !== 0 ? undefined : held);
}

export function runAgain(delay = 0): void {
  if (worker?.isBusy) endWorker();
  clearTimeout(timer);
  timer = setTimeout(() => void run(), delay);
  useSession.setState({ progress: { done: 0, doing: 'Starting' }, executor: undefined, isStopped: false });
}

export function stop(): void {
  endWorker();
  finish({ isStopped: true });
}

function differ(now: Workspace, before: Workspace): boolean {
  const fields = ['launch', 'inputs', 'orders', 'seed', 'reference', 'output', 'tables'] as const;
  return now.options !== before.options || fields.some((field) => now.execution?.[field] !== before.execution?.[field]);
}

/** Returns a function that ends the session. */
export function startSession(): () => void {
  runAgain();
  const unsubscribe = useStore.subscribe(({ workspace: now, document }, { workspace: before, document: old }) => {
    if (document !== old) {
      finish({});
      usePanel.setState({ panel: 'result', fault: undefined });
    }
    if (now.text !== before.text || now.options.files !== before.options.files) runAgain(typingPause);
    else if (differ(now, before)) runAgain(typingPause / 5);
  });
  return () => {
    unsubscribe();
    endWorker();
    finish({});
  };
}
