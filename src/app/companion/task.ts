import { type StoreApi, type UseBoundStore, create } from 'zustand';
import { type Job, type JobEvent, type Stream, isOver } from '../../protocol/replies.ts';
import type { JobKind, Requests } from '../../protocol/requests.ts';
import { messageOf } from '../state/store.ts';
import { connect, request } from './connection.ts';

export interface Printed {
  readonly stream: Stream;
  readonly text: string;
}

export interface TaskState<Kind extends JobKind> {
  readonly body?: Requests[Kind];
  readonly job?: Job<Kind>;
  readonly output: readonly Printed[];
}

/** The latest job of one place in the app. It goes on while another page is shown. */
export interface Task<Kind extends JobKind> {
  readonly use: UseBoundStore<StoreApi<TaskState<Kind>>>;
  /** Call it only for a click: nothing else may make the companion run code. */
  start(kind: Kind, body: Requests[Kind]): void;
  cancel(): void;
}

const RETRY_PAUSE = 2000;

/** The companion has answered, and will not do it. */
class Refused extends Error {}

async function accepted(answer: Promise<Response>): Promise<Response> {
  const response = await answer;
  if (response.ok) return response;
  if (response.status === 401) throw new Refused('The companion has been started again, and this job is gone.');
  throw new Refused(`The companion refused: ${((await response.json()) as { error: string }).error}`);
}

/** The events that have come, a batch at a time. */
async function* eventsOf<Kind extends JobKind>({ body }: Response): AsyncGenerator<JobEvent<Kind>[]> {
  const reader = body!.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split('\n');
    rest = lines.pop() ?? '';
    yield lines.map((line) => JSON.parse(line) as JobEvent<Kind>);
  }
}

function withEvent<Kind extends JobKind>(state: TaskState<Kind>, event: JobEvent<Kind>): TaskState<Kind> {
  if (event.type === 'job') return { ...state, job: event.job };
  const last = state.output.at(-1);
  const joins = last?.stream === event.stream;
  const printed = { stream: event.stream, text: (joins ? last.text : '') + event.text };
  return { ...state, output: [...state.output.slice(0, joins ? -1 : undefined), printed] };
}

export function createTask<Kind extends JobKind>(): Task<Kind> {
  const use = create<TaskState<Kind>>()(() => ({ output: [] }));
  let current = new AbortController();
  const change = (fields: Partial<Job<Kind>>): void =>
    use.setState(({ job }) => ({ job: job && { ...job, ...fields } }));

  /** A broken tunnel ends the stream and not the job, so it is followed again from its start. */
  async function follow(id: string, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        const response = await accepted(request(`jobs/${id}/events`, { signal }));
        use.setState({ output: [] });
        for await (const events of eventsOf<Kind>(response)) use.setState((state) => events.reduce(withEvent, state));
      } catch (error) {
        if (error instanceof Refused) throw error;
      }
      if (signal.aborted || isOver(use.getState().job!)) return;
      change({ step: 'Waiting for the companion to answer again' });
      await connect();
      await new Promise((resolve) => setTimeout(resolve, RETRY_PAUSE));
    }
  }

  async function run(kind: Kind, body: Requests[Kind], signal: AbortSignal): Promise<void> {
    try {
      const response = await accepted(request(`jobs/${kind}`, { method: 'POST', body: JSON.stringify(body) }));
      const { id } = (await response.json()) as Job;
      const stop = (): void => void request(`jobs/${id}`, { method: 'DELETE', keepalive: true }).catch(() => undefined);
      if (signal.aborted) return stop();
      signal.addEventListener('abort', stop);
      await follow(id, signal).finally(() => signal.removeEventListener('abort', stop));
    } catch (error) {
      if (signal.aborted) return;
      change({
        state: 'failed',
        error: error instanceof Refused ? error.message : `The companion did not answer: ${messageOf(error)}`,
      });
      void connect();
    }
  }

  function cancel(): void {
    const { job } = use.getState();
    current.abort();
    if (job && !isOver(job)) change({ state: 'cancelled' });
  }

  // Nobody could see or stop a job whose page has gone.
  addEventListener('pagehide', cancel);
  return {
    use,
    cancel,
    start(kind, body) {
      cancel();
      current = new AbortController();
      use.setState({ body, output: [], job: { id: '', kind, state: 'queued', step: 'Sending', diagnostics: [] } });
      void run(kind, body, current.signal);
    },
  };
}
