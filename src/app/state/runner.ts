import type { Picture } from '../../analysis/pictures/picture.ts';
import type { Report } from '../../lang/runtime/report.ts';
import type { EngineClient, Run } from '../../workers/client.ts';
import { threadCount } from './selection.ts';
import { followCursor, plannedPanes } from './showing.ts';
import { messageOf, type Pane, updateWorkspace, useStore } from './store.ts';

const typingPause = 120;

interface Job {
  readonly run: Run;
  readonly text: string;
  report?: Report;
  thread?: number;
  /** The pictures on the screen, by request, so that changing one pane does not fetch the others again. */
  pictures: Map<string, { readonly picture: Picture; readonly thread: number }>;
  busy: boolean;
  stale: boolean;
}

/** Keeps the store's report and pictures in step with its workspace. Returns a function that stops it. */
export function startRunner(client: EngineClient): () => void {
  let job: Job | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  async function draw(own: Job, pane: Pane, thread: number, kept: Job['pictures']): Promise<Pane> {
    if (!pane.binding?.drawable) return pane;
    const { round, tab, page, origin } = pane.view;
    const request = { binding: pane.binding.id, round, tab, page, origin };
    const key = JSON.stringify(request);
    const known = own.pictures.get(key);
    try {
      const reusable = known && (known.thread === thread || !known.picture.followsThread);
      const picture = reusable ? known.picture : await own.run.picture({ ...request, thread });
      if (picture) kept.set(key, { picture, thread });
      return { ...pane, picture: picture ?? undefined };
    } catch (error) {
      return { ...pane, failure: messageOf(error) };
    }
  }

  async function update(own: Job): Promise<void> {
    const { thread } = useStore.getState().workspace.selection;
    const isFirst = own.report === undefined;
    const report = own.thread === thread ? own.report : await own.run.report(thread);
    if (!report || job !== own) return;
    Object.assign(own, { report, thread });
    useStore.setState({ report, reportedText: own.text, failure: undefined });
    const { cursor } = useStore.getState();
    if (isFirst && cursor) followCursor(cursor);

    const planned = plannedPanes(useStore.getState());
    const kept: Job['pictures'] = new Map();
    const panes = await Promise.all(planned.panes.map((pane) => draw(own, pane, thread, kept)));
    if (job !== own) return;
    own.pictures = kept;
    useStore.setState({ current: planned.current, panes, running: false });
    const threads = threadCount(useStore.getState());
    if (threads > 0 && thread >= threads && !own.stale) updateWorkspace({ selection: { thread: thread % threads } });
  }

  /** Changes that arrive during an update are served together by the next, so a dragged slider builds no queue. */
  async function refresh(own: Job): Promise<void> {
    own.stale = true;
    if (own.busy) return;
    own.busy = true;
    try {
      while (own.stale && job === own) {
        own.stale = false;
        await update(own);
      }
    } catch (error) {
      const blank = { report: undefined, current: undefined, panes: [], running: false };
      if (job === own) useStore.setState({ ...blank, reportedText: own.text, failure: messageOf(error) });
    }
    own.busy = false;
  }

  function start(delay: number): void {
    job = undefined;
    clearTimeout(timer);
    timer = setTimeout(() => {
      const { text, options } = useStore.getState().workspace;
      job = { run: client.start(text, options), text, pictures: new Map(), busy: false, stale: false };
      void refresh(job);
    }, delay);
    useStore.setState({ running: true, hover: undefined });
  }

  start(0);
  client.help().then(
    (help) => useStore.setState({ help }),
    (error) => useStore.setState({ failure: messageOf(error) }),
  );
  const unsubscribe = useStore.subscribe(({ workspace: now }, { workspace: before }) => {
    if (now.options !== before.options) start(0);
    else if (now.text !== before.text) start(typingPause);
    else if (
      now.shown !== before.shown ||
      now.pins !== before.pins ||
      now.selection.thread !== before.selection.thread
    ) {
      if (job) void refresh(job);
    }
  });
  return () => {
    job = undefined;
    clearTimeout(timer);
    unsubscribe();
  };
}
