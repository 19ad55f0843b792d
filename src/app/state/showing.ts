import { greatest } from 'd3';
import type { AccessSummary, AnalysedReport } from '../../analysis/access/summary.ts';
import type { Binding } from '../../machine/report.ts';
import { priority } from '../../service/accesses.ts';
import { accessKey, resolveAccess, keyOf, resolve } from './keys.ts';
import { type Cursor, firstChoice } from '../../service/choice.ts';
import { shownAt } from '../../service/cursor.ts';
import { type Place, isInEditor, isUpToDate } from './files.ts';
import { tellingLaunch } from './launches.ts';
import { type Pane, type State, updateWorkspace, useStore } from './store.ts';
import { type AccessView, type View, maxPins } from './workspace.ts';

// Which values are on the screen, and how.

/** The tab that shows a value's derivation. It stays when another value is chosen. */
export const stepsTab = 'steps';

export function hasMap({ accesses }: AnalysedReport, launch: number | undefined): boolean {
  return accesses.some((access) => access.launch === launch && access.op !== 'unknown');
}

function worstIn({ accesses }: AnalysedReport, launch: number | undefined): AccessSummary | undefined {
  const own = accesses.filter((access) => access.launch === launch);
  return greatest(own.length > 0 ? own : accesses, priority);
}

/** The chosen access, or a launch's map, or else the pins, then the shown value unless it is one of them. No pictures yet. */
export function plannedPanes({ report, workspace }: State): {
  current?: Binding;
  panes: Pane[];
  access?: AccessSummary;
  map?: number;
} {
  if (!report) return { panes: [] };
  const access = workspace.access && resolveAccess(report, workspace.access.key);
  if (access) return { access, panes: [] };
  const panes: Pane[] = workspace.pins.map((view, pin) => ({ pin, view, binding: resolve(report, view.value) }));
  const chosen = workspace.shown && resolve(report, workspace.shown.value);
  const launch = tellingLaunch(report);
  const current = chosen ?? firstChoice(report.bindings, launch);
  const isUnchosen = !chosen && panes.length === 0 && current?.role !== 'print';
  const map = [workspace.map, isUnchosen || workspace.map !== undefined ? launch : undefined].find((each) =>
    hasMap(report, each),
  );
  if (map !== undefined) return { map, panes: [] };
  // Plain CUDA has no layouts to draw.
  const worst = worstIn(report, launch);
  if (!chosen && !current?.drawable && panes.length === 0 && worst) return { access: worst, panes };
  if (!chosen && !current?.drawable && report.stopped) return { panes };
  if (current && !panes.some((pane) => pane.binding === current)) {
    panes.push({
      view: chosen && workspace.shown ? workspace.shown : { value: keyOf(report, current) },
      binding: current,
    });
  }
  return { current, panes };
}

function setShown(binding: Binding): void {
  const { report, workspace } = useStore.getState();
  if (!report) return;
  const isSame = workspace.shown && resolve(report, workspace.shown.value)?.id === binding.id;
  if (isSame && !workspace.access && workspace.map === undefined) return;
  const tab = workspace.shown?.tab === stepsTab ? stepsTab : undefined;
  updateWorkspace({
    map: undefined,
    access: undefined,
    shown: isSame ? workspace.shown : { value: keyOf(report, binding), tab },
  });
  if (useStore.getState().list === 'accesses') useStore.setState({ list: 'values' });
}

function setAccess(access: AccessSummary, tab?: AccessView['tab']): void {
  const { report, workspace, list } = useStore.getState();
  if (!report || (workspace.access && resolveAccess(report, workspace.access.key)?.id === access.id)) return;
  updateWorkspace({ access: { key: accessKey(report, access), tab } });
  if (list === 'values') useStore.setState({ list: 'accesses' });
}

export function showAccess(access: AccessSummary, tab?: AccessView['tab']): void {
  useStore.setState({ cursor: undefined, reveal: { file: access.file, line: access.line, focus: false } });
  setAccess(access, tab);
}

export function showMap(launch: number): void {
  useStore.setState({ cursor: undefined });
  updateWorkspace({ map: launch, access: undefined });
}

/** Shows the launch's map, or else its worst shared access or a value of it. */
export function showLaunch(launch: number): void {
  const { report, list } = useStore.getState();
  if (!report) return;
  if (hasMap(report, launch)) return showMap(launch);
  const access = worstIn(report, launch);
  const binding = firstChoice(report.bindings.filter((each) => each.launch === launch));
  const isOwn = access?.launch === launch;
  if (isOwn && (access.space === 'shared' || !binding?.drawable)) showAccess(access);
  else if (binding) show(binding);
  else goTo(report.launches[launch]);
  useStore.setState({ list });
}

export function changeAccessView(change: Partial<AccessView>): void {
  const { report, accessPane, workspace } = useStore.getState();
  if (!report || !accessPane) return;
  updateWorkspace({ access: { ...workspace.access, key: accessKey(report, accessPane.access), ...change } });
}

/** For a choice made outside the editor, which scrolls to the declaration. */
export function show(binding: Binding): void {
  useStore.setState({ cursor: undefined, reveal: { file: binding.file, line: binding.line, focus: false } });
  setShown(binding);
}

/** While the report lags behind the text its lines cannot be trusted; the runner calls this again when it has caught up. */
export function followCursor(cursor: Cursor): void {
  useStore.setState({ cursor });
  const state = useStore.getState();
  const { report, workspace, current, accessPane } = state;
  if (!report || !isUpToDate(state)) return;
  const before = { binding: current, access: accessPane?.access };
  const { binding, access } = shownAt(report, (place) => isInEditor(workspace, place), cursor, before);
  if (binding) setShown(binding);
  else if (access) setAccess(access);
}

export function goTo({ file, line, column = 1 }: Place): void {
  useStore.setState({ enlarged: false, reveal: { file, line, column, focus: true } });
}

export function changeView({ pin, view }: Pane, change: Partial<View>): void {
  const { pins, shown } = useStore.getState().workspace;
  // The pane lags behind the workspace until its picture arrives, and a change made meanwhile must not be lost.
  const newest = pin === undefined ? shown : pins[pin];
  const next = { ...(newest?.value === view.value ? newest : view), ...change };
  updateWorkspace(pin === undefined ? { shown: next } : { pins: pins.map((old, i) => (i === pin ? next : old)) });
}

export function unpin(pin: number): void {
  updateWorkspace({ pins: useStore.getState().workspace.pins.filter((_, i) => i !== pin) });
}

/** One pin too many replaces the oldest. */
export function togglePin(binding: Binding): void {
  const state = useStore.getState();
  const pane = plannedPanes({
    ...state,
    workspace: { ...state.workspace, map: undefined, access: undefined },
  }).panes.find((candidate) => candidate.binding?.id === binding.id);
  if (pane?.pin !== undefined) return unpin(pane.pin);
  if (!state.report) return;
  const view = { ...pane?.view, value: keyOf(state.report, binding) };
  updateWorkspace({ map: undefined, access: undefined, pins: [...state.workspace.pins, view].slice(-maxPins) });
}
