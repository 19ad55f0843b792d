import type { Binding } from '../../lang/runtime/report.ts';
import { type Cursor, drawableAt, firstChoice, keyOf, resolve } from './choice.ts';
import { type Pane, type State, updateWorkspace, useStore } from './store.ts';
import { maxPins, type View } from './workspace.ts';

// Which values are on the screen, and how.

/** The pins, then the shown value unless it is one of them. No pictures yet. */
export function plannedPanes({ report, workspace }: State): { current?: Binding; panes: Pane[] } {
  if (!report) return { panes: [] };
  const panes: Pane[] = workspace.pins.map((view, pin) => ({ pin, view, binding: resolve(report, view.value) }));
  const chosen = workspace.shown && resolve(report, workspace.shown.value);
  const current = chosen ?? firstChoice(report.bindings);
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
  if (!report || (workspace.shown && resolve(report, workspace.shown.value)?.id === binding.id)) return;
  updateWorkspace({ shown: { value: keyOf(report, binding) } });
}

/** For a choice made outside the editor, which scrolls to the declaration. */
export function show(binding: Binding): void {
  useStore.setState({ cursor: undefined, reveal: { line: binding.line, focus: false } });
  setShown(binding);
}

/** While the report lags behind the text its lines cannot be trusted; the runner calls this again when it has caught up. */
export function followCursor(cursor: Cursor): void {
  useStore.setState({ cursor });
  const { report, reportedText, workspace, current } = useStore.getState();
  const binding = report && reportedText === workspace.text ? drawableAt(report, cursor, current) : undefined;
  if (binding) setShown(binding);
}

export function goToLine(line: number, column = 1): void {
  useStore.setState({ enlarged: false, reveal: { line, column, focus: true } });
}

export function changeView({ pin, view }: Pane, change: Partial<View>): void {
  const { pins } = useStore.getState().workspace;
  const next = { ...view, ...change };
  updateWorkspace(pin === undefined ? { shown: next } : { pins: pins.map((old, i) => (i === pin ? next : old)) });
}

export function unpin(pin: number): void {
  updateWorkspace({ pins: useStore.getState().workspace.pins.filter((_, i) => i !== pin) });
}

/** One pin too many replaces the oldest. */
export function togglePin(binding: Binding): void {
  const state = useStore.getState();
  const pane = plannedPanes(state).panes.find((candidate) => candidate.binding?.id === binding.id);
  if (pane?.pin !== undefined) return unpin(pane.pin);
  if (!state.report) return;
  const view = { ...pane?.view, value: keyOf(state.report, binding) };
  updateWorkspace({ pins: [...state.workspace.pins, view].slice(-maxPins) });
}
