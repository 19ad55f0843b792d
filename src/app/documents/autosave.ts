import { showDocument } from '../state/documents.ts';
import { notify, type State, useStore } from '../state/store.ts';
import { isEdited } from '../state/welcome.ts';
import { newId, type Workspace } from '../state/workspace.ts';
import type { Database, Settings } from './database.ts';
import { Recorder } from './recorder.ts';
import { loadTab, saveTab } from './tab.ts';
import { byDocument, type Stored } from './version.ts';

// Keeps the store's documents and settings in the database.

const savePause = 200;

export const recorder = new Recorder();
/** Absent where the browser blocks storage. */
let connected: Database | undefined;
let written: { settings: Settings; version?: string } = { settings: {} };
let timer: ReturnType<typeof setTimeout> | undefined;
let isSafe = true;

export function database(): Database {
  if (!connected) throw new Error('the browser’s storage is blocked.');
  return connected;
}

function ownSettings({ preferences, pageStates, setAside }: State): Settings {
  return { ...pageStates, ...setAside, preferences };
}

/** Only what this tab changed is written, so that it never puts an old value over another tab's new one. */
function changedFields(before: Settings, now: Settings): Settings {
  const changed = (old: object, fields: object): object =>
    Object.fromEntries(
      Object.keys({ ...old, ...fields }).flatMap((field) => {
        const value: unknown = Reflect.get(fields, field);
        return value === Reflect.get(old, field) ? [] : [[field, value]];
      }),
    );
  return Object.fromEntries(
    Object.entries(now).map(([group, fields]) => [group, changed(before[group] ?? {}, fields)]),
  );
}

/** Writes what is new. It settles when that is stored, or the user has been told that it is not. */
export async function flush(): Promise<void> {
  clearTimeout(timer);
  timer = undefined;
  const state = useStore.getState();
  const { document, page, pageStates, setAside } = state;
  const { id, time } = recorder.get(document)?.head ?? {};
  const [before, now] = [written, { settings: ownSettings(state), version: `${id} ${time}` }];
  const app = { page, ...(now.version !== before.version && { version: id }) };
  written = now;
  try {
    const settings = { ...changedFields(before.settings, now.settings), app };
    const writing = recorder.flush((changes) => database().write({ ...changes, settings }));
    const remembering = async (): Promise<void> =>
      saveTab({ document, versions: { ...loadTab()?.versions, ...recorder.versions() }, page, pageStates, setAside });
    await Promise.all([writing, remembering()]);
    isSafe = true;
  } catch {
    written = before;
    if (!isEdited(state.workspace) || !isSafe) return;
    isSafe = false;
    notify({
      tone: 'error',
      text: 'The browser’s storage is blocked or full, so your text is not being kept. Export it under Workspaces, or share it as a link.',
    });
  }
}

export function openStored(stored: Stored): void {
  recorder.adopt(stored);
  showDocument(stored.version.document, stored.workspace);
}

/** A change that the history and the notice can both take back. */
export function changeDocument(next: Workspace, text: string): void {
  const { document, workspace } = useStore.getState();
  const set = (to: Workspace): void => {
    recorder.close(document);
    useStore.setState({ document, workspace: to, page: 'workbench', cursor: undefined });
  };
  set(next);
  notify({ tone: 'info', text, actions: { Undo: () => set(workspace) } });
}

/** Marks the open version as saved. Under a second name, it is a second document. */
export async function saveAs(name: string): Promise<void> {
  const { document: own } = useStore.getState();
  const isRenamed = (await database().versions(own)).some((version) => version.isSaved && version.name !== name);
  const [document, workspace] = [isRenamed ? newId() : own, { ...useStore.getState().workspace, name }];
  recorder.record(document, workspace, true);
  useStore.setState({ document, workspace });
  await flush();
  if (!isSafe) throw new Error('the browser’s storage is full.');
}

let offered: number | undefined;

/** Says so if another tab has edited the open document since this one did. */
async function offerNewer(since: number): Promise<void> {
  const { document, supply } = useStore.getState();
  // Tabs on the same file on disk each record its saves.
  if (supply.program) return;
  const [[newest] = []] = byDocument((await connected?.versions(document)) ?? []);
  const own = recorder.get(document)?.head.time ?? Infinity;
  if (!newest || newest.time <= Math.max(own, since) || newest.time === offered) return;
  offered = newest.time;
  const open = (): void => void connected?.read(newest.id).then((stored) => stored && openStored(stored));
  notify({ tone: 'info', text: `Another tab has a newer version of ${newest.name}.`, actions: { 'Open it': open } });
}

export function startAutosave(opened: Database | undefined): void {
  connected = opened;
  const first = useStore.getState();
  const { id, time } = recorder.get(first.document)?.head ?? {};
  written = { settings: ownSettings(first), version: `${id} ${time}` };
  if (id === undefined) recorder.record(first.document, first.workspace);
  useStore.subscribe((now, before) => {
    const hasChanged = (field: keyof State): boolean => now[field] !== before[field];
    // Another listener may have changed the store again since, and is then heard first.
    const { document, workspace } = useStore.getState();
    if (hasChanged('workspace')) recorder.record(document, workspace);
    if ((['workspace', 'preferences', 'page', 'pageStates', 'setAside'] as const).some(hasChanged))
      timer ??= setTimeout(flush, savePause);
  });
  const hurry = (): void => void (timer !== undefined && flush());
  let leftAt = 0;
  addEventListener('pagehide', hurry);
  document.addEventListener('visibilitychange', hurry);
  addEventListener('blur', () => {
    hurry();
    leftAt = Date.now();
  });
  addEventListener('focus', () => void offerNewer(leftAt));
  addEventListener('beforeunload', (event) => {
    hurry();
    if (!isSafe) event.preventDefault();
  });
}
