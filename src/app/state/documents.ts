import { isEdited } from './pristine.ts';
import type * as opening from './opening.ts';
import { messageOf, notify, updateWorkspace, useStore } from './store.ts';
import { newWorkspace, type Options, type Workspace } from './workspace.ts';

// Changes to the text and its options.

const maxEarlier = 12;

function content({ text, options }: Workspace): string {
  return JSON.stringify([text, options]);
}

/** `earlier` with `workspace` put first, if the user typed any of it. */
export function remember(earlier: readonly Workspace[], workspace: Workspace, next: Workspace): Workspace[] {
  const kept = isEdited(workspace)
    ? [workspace, ...earlier.filter((old) => content(old) !== content(workspace))]
    : earlier;
  return kept.filter((old) => content(old) !== content(next)).slice(0, maxEarlier);
}

export function openWorkspace(next: Workspace, description: string): void {
  const { workspace, earlier } = useStore.getState();
  const replacesEdits = isEdited(workspace) && content(workspace) !== content(next);
  useStore.setState({
    // New options make a new run, even of the same text.
    workspace: { ...next, options: { ...next.options } },
    earlier: remember(earlier, workspace, next),
    page: 'workbench',
    report: undefined,
    run: undefined,
    reportedText: undefined,
    current: undefined,
    panes: [],
    accessPane: undefined,
    list: next.access ? 'accesses' : 'values',
    edited: undefined,
    cursor: undefined,
    hover: undefined,
    notice: replacesEdits
      ? { tone: 'info', text: `Opened ${description} in place of your text.`, undo: workspace }
      : undefined,
  });
}

/** Runs an action that opens or rearranges files. The code for those loads on demand. */
export function withOpening(action: (part: typeof opening) => unknown): void {
  import('./opening.ts').then(action).catch((error) => notify({ tone: 'error', text: messageOf(error) }));
}

/** A paste that replaces the text is a new program: choices that named parts of the old one are dropped. */
export function startAfresh(textBefore: string): void {
  const { workspace, earlier } = useStore.getState();
  const { arch, lets, args, defines } = workspace.options;
  const next = {
    ...newWorkspace('Pasted text', workspace.text),
    options: { arch, lets, args, defines },
    dock: workspace.dock,
  };
  useStore.setState({
    workspace: next,
    earlier: remember(earlier, { ...workspace, text: textBefore }, next),
    list: 'values',
    notice: undefined,
    cursor: undefined,
  });
}

export function setOptions(change: Options): void {
  updateWorkspace({ options: { ...useStore.getState().workspace.options, ...change } });
}

/** An empty value goes back to the assumed one. */
export function setLet(name: string, value: string): void {
  const others = Object.entries(useStore.getState().workspace.options.lets ?? {}).filter(([other]) => other !== name);
  setOptions({ lets: Object.fromEntries(value.trim() === '' ? others : [...others, [name, value]]) });
}
