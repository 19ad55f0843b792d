import type { AccessSummary, AnalysedReport } from '../../analysis/access/summary.ts';
import type { KernelMap } from '../../analysis/map/map.ts';
import type { Picture } from '../../analysis/pictures/picture.ts';
import { hasAllInView, launchesInView } from '../../machine/in-view.ts';
import type { RunOptions } from '../../machine/report.ts';
import type { EngineClient, Run } from '../../workers/client.ts';
import { firstPicture } from './first-picture.ts';
import { threadCount } from './selection.ts';
import { followCursor, plannedPanes } from './showing.ts';
import {
  type AccessPane,
  isOnWorkbench,
  messageOf,
  type Pane,
  type State,
  updateWorkspace,
  useStore,
} from './store.ts';

/** Half-typed code is usually broken, so a new error waits this long to be shown. All else is shown at once. */
const errorPause = 250;

function errorsIn(report: AnalysedReport | undefined): number {
  return report?.diagnostics.filter(({ severity }) => severity === 'error').length ?? Infinity;
}

/** The launches that the screen shows. A value of the host code comes with the launch that follows it. */
function shownLaunches({ report, current, panes, accessPane, map }: State): RunOptions['inView'] {
  if (!report) return undefined;
  const values = [current, ...panes.map(({ binding }) => binding)].flatMap((binding) => {
    const next = binding && report.bindings.slice(binding.id).find(({ launch }) => launch !== null);
    return binding ? (next?.launch ?? report.launches.length - 1) : [];
  });
  const indices = [...values, accessPane?.access.launch ?? -1, map?.launch ?? -1].filter((i) => i in report.launches);
  return indices.length > 0 ? launchesInView(report.launches, indices) : undefined;
}

interface Job {
  readonly run: Run;
  report?: AnalysedReport;
  thread?: number;
  /** The pictures on the screen, by request, so that changing one pane does not fetch the others again. */
  pictures: Map<string, { readonly picture: Picture; readonly thread: number }>;
  banks?: { readonly request: string; readonly picture: AccessPane['picture'] };
  map?: KernelMap;
  busy: boolean;
  stale: boolean;
  /** The run of every kernel, once it has been started after a partial one. */
  whole?: Promise<void>;
}

/** Keeps the store's report and pictures in step with its workspace. Returns a function that stops it. */
export function startRunner(client: EngineClient): () => void {
  let job: Job | undefined;
  /** It is kept while half-typed code launches nothing. */
  let inView: RunOptions['inView'];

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

  async function drawBanks(own: Job, access: AccessSummary): Promise<AccessPane> {
    if (access.space !== 'shared') return { access };
    const { instruction, warp } = useStore.getState().workspace.access ?? {};
    const wanted = { access: access.id, instruction, warp };
    const request = JSON.stringify(wanted);
    try {
      if (own.banks?.request !== request) own.banks = { request, picture: (await own.run.banks(wanted)) ?? undefined };
      return { access, picture: own.banks.picture };
    } catch (error) {
      return { access, failure: messageOf(error) };
    }
  }

  async function drawMap(own: Job, launch: number): Promise<KernelMap | undefined> {
    const failed = (error: unknown): KernelMap => ({
      launch,
      title: '',
      nodes: [],
      edges: [],
      buffers: [],
      sharedBytes: 0,
      notes: [`It could not be made: ${messageOf(error)}`],
    });
    if (own.map?.launch !== launch) own.map = (await own.run.map(launch).catch(failed)) ?? undefined;
    return own.map;
  }

  async function update(own: Job): Promise<void> {
    const { thread } = useStore.getState().workspace.selection;
    const isFirst = own.report === undefined;
    // The picture comes first, and then the other blocks and rounds, unless what is on the screen is from one of those.
    const atOnce = isFirst ? !useStore.getState().accessPane?.access.isUnreached : own.report?.isPartial;
    const isKept = own.thread === thread && (!own.report?.isPending || own.report.isPartial);
    const report = isKept ? own.report : await own.run.report(thread, atOnce);
    if (report?.isPartial && job === own && !hasAllInView(own.run.options, report.launches)) return startJob();
    if (isFirst && report && errorsIn(report) > errorsIn(useStore.getState().report))
      await new Promise((resume) => setTimeout(resume, errorPause));
    if (!report || job !== own) return;
    // With the likely pictures at hand, they and the new values reach the screen in one frame.
    const likely = isFirst ? plannedPanes({ ...useStore.getState(), report }).panes : [];
    await Promise.all(likely.map((pane) => draw(own, pane, thread, own.pictures)));
    if (job !== own) return;
    if (!isKept) own.banks = own.map = undefined;
    Object.assign(own, { report, thread });
    useStore.setState({ report, run: own.run, reportedText: own.run.text, failure: undefined });
    const { cursor } = useStore.getState();
    if (isFirst && cursor) followCursor(cursor);

    const planned = plannedPanes(useStore.getState());
    const kept: Job['pictures'] = new Map();
    const panes = await Promise.all(planned.panes.map((pane) => draw(own, pane, thread, kept)));
    const accessPane = planned.access && (await drawBanks(own, planned.access));
    const map = planned.map === undefined ? undefined : await drawMap(own, planned.map);
    if (job !== own) return;
    own.pictures = kept;
    useStore.setState({ current: planned.current, panes, accessPane, map, running: false });
    if (report.isPartial) own.whole ??= runWhole(own);
    else own.stale ||= report.isPending;
    const threads = threadCount(useStore.getState());
    const isInView = isOnWorkbench(useStore.getState());
    if (threads > 0 && thread >= threads && !own.stale && isInView)
      updateWorkspace({ selection: { thread: thread % threads } });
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
      const blank = {
        report: undefined,
        current: undefined,
        panes: [],
        accessPane: undefined,
        map: undefined,
        running: false,
      };
      if (job === own) useStore.setState({ ...blank, reportedText: own.run.text, failure: messageOf(error) });
    }
    own.busy = false;
  }

  function startJob(
    run = client.start(useStore.getState().workspace.text, useStore.getState().workspace.options),
  ): void {
    job = { run, pictures: new Map(), busy: false, stale: false };
    void refresh(job);
  }

  /** The partial run goes on answering until this one can. */
  async function runWhole(partial: Job): Promise<void> {
    const { text, options, selection } = useStore.getState().workspace;
    const run = client.start(text, options);
    // The job asks again, and shows a failure.
    await run.report(selection.thread, true).catch(() => undefined);
    if (job === partial) startJob(run);
  }

  function start(): void {
    const { text, options } = useStore.getState().workspace;
    inView = shownLaunches(useStore.getState()) ?? inView;
    if (
      inView?.some(({ kernel }) => ![text, ...Object.values(options.files ?? {})].some((each) => each.includes(kernel)))
    )
      inView = undefined;
    startJob(client.start(text, { ...options, inView }));
    useStore.setState({ running: true, hover: undefined, followed: undefined });
  }

  start();
  // This also fetches the C++ front end, ahead of the first paste.
  firstPicture
    .then(() => client.help())
    .then(
      (help) => useStore.setState({ help }),
      (error) => useStore.setState({ failure: messageOf(error) }),
    );
  const unsubscribe = useStore.subscribe(({ workspace: now }, { workspace: before }) => {
    if (now.options !== before.options || now.text !== before.text) start();
    else if (
      now.shown !== before.shown ||
      now.access !== before.access ||
      now.map !== before.map ||
      now.pins !== before.pins ||
      now.selection.thread !== before.selection.thread
    ) {
      if (job) void refresh(job);
    }
  });
  return () => {
    job = undefined;
    unsubscribe();
  };
}
