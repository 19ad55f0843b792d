import { notify, updateWorkspace, useStore } from './store.ts';
import { isEdited } from './welcome.ts';
import { newId, type Options, type Workspace } from './workspace.ts';

// Which document is open, and changes to its options.

/** Puts a document on the workbench. The one that was there stays in the storage, and Back returns to it. */
export function showDocument(document: string, workspace: Workspace): void {
  useStore.setState({
    document,
    // New options make a new run, even of the same text.
    workspace: { ...workspace, options: { ...workspace.options } },
    page: 'workbench',
    report: undefined,
    run: undefined,
    reportedText: undefined,
    current: undefined,
    panes: [],
    map: undefined,
    accessPane: undefined,
    list: workspace.access ? 'accesses' : 'values',
    edited: undefined,
    cursor: undefined,
    hover: undefined,
    notice: undefined,
  });
}

/** Opens a workspace as a new document, which shares nothing with the one before. */
export function openWorkspace(next: Workspace, description: string): void {
  const { document, workspace } = useStore.getState();
  showDocument(newId(), next);
  if (!isEdited(workspace)) return;
  notify({
    tone: 'info',
    text: `Opened ${description}. “${workspace.name}” is kept under Workspaces.`,
    actions: { Undo: () => showDocument(document, workspace) },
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
