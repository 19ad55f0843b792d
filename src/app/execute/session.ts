import { proxy, type Remote, wrap } from 'comlink';
import { create } from 'zustand';
import type { ExecutionReport, Finding, Order, Progress, Refusal } from '../../analysis/execution/result.ts';
import type { Executor } from '../../workers/executor.ts';
import { messageOf, useStore } from '../state/store.ts';
import type { Options, Workspace } from '../state/workspace.ts';
import { settingsOf } from './settings.ts';

// Keeps an execution in step with the workspace, in a worker of its own.

export interface Session {
  /** Set while it runs. The rest is then about the run before. */
  readonly progress?: Progress;
  readonly report?: ExecutionReport;
  /** Answers questions about the report. Absent while it runs, and after it was stopped. */
  readonly executor?: Pick<Remote<Executor>, 'values' | 'writer'>;
  readonly refusal?: Refusal;
  readonly failure?: string;
  readonly isStopped?: boolean;
  /** Set if the reference is what the kernel computed before it was edited. */
  readonly isHeld?: boolean;
}

export const useSession = create<Session>()(() => ({}));

const typingPause = 500;

let worker: { readonly thread: Worker; readonly executor: Remote<Executor>; isBusy: boolean } | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

/**
 * How each operand lay in the first run of this program. An edit of the kernel does not move the data, so the reference
 * goes on reading it that way, and strides that are then swapped show as wrong cells.
 */
let first: { readonly options: Options; readonly orders: Record<string, Order>; found?: Found } | undefined;

/** What a kernel was first found to compute. Later runs of that kernel are held to it. */
type Found = Finding & { readonly kernel: string };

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

const sameProgram = (a: Options, b: Options): boolean =>
  (['args', 'lets', 'entry', 'defines', 'file'] as const).every((field) => a[field] === b[field]);

async function run(): Promise<void> {
  const { text, options, execution = {} } = useStore.getState().workspace;
  const own = (worker ??= startWorker());
  const kept = (first = first && sameProgram(first.options, options) ? first : { options, orders: {} });
  const found = kept.found && text.includes(kept.found.kernel) && !execution.reference ? kept.found : undefined;
  const orders = { ...found?.orders, ...kept.orders, ...execution.orders };
  const settings = settingsOf({ ...execution, reference: execution.reference ?? found?.reference, orders });
  const onProgress = (progress: Progress): unknown => worker === own && own.isBusy && useSession.setState({ progress });
  own.isBusy = true;
  try {
    const result = await own.executor.execute(text, options, settings, proxy(onProgress));
    if (worker !== own) return;
    if ('reason' in result) return finish({ refusal: result });
    for (const { name, order, ownOrder } of result.operands)
      if (order && ownOrder && !execution.orders?.[name]) kept.orders[name] ??= order;
    if (!found) kept.found = result.found && { ...result.found, kernel: result.launches[result.launch ?? 0].kernel };
    const { values, writer } = own.executor;
    finish({ report: result, executor: { values, writer }, isHeld: found !== undefined });
  } catch (error) {
    finish({ failure: messageOf(error), report: useSession.getState().report });
  } finally {
    own.isBusy = false;
  }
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

/** The reference reads every operand as the kernel now has it. */
export function forgetOrders(): void {
  first = undefined;
}

function differ(now: Workspace, before: Workspace): boolean {
  const fields = ['launch', 'inputs', 'orders', 'seed', 'reference'] as const;
  return now.options !== before.options || fields.some((field) => now.execution?.[field] !== before.execution?.[field]);
}

/** Returns a function that ends the session. */
export function startSession(): () => void {
  runAgain();
  const unsubscribe = useStore.subscribe(({ workspace: now }, { workspace: before }) => {
    if (now.name !== before.name || now.execution?.launch !== before.execution?.launch) forgetOrders();
    if (now.text !== before.text || now.options.files !== before.options.files) runAgain(typingPause);
    else if (differ(now, before)) runAgain(typingPause / 5);
  });
  return () => {
    unsubscribe();
    endWorker();
    finish({});
  };
}
