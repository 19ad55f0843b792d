import { currentToken, useConnection } from '../companion/connection.ts';
import { setOptions } from '../state/documents.ts';
import { isHeader, showFile } from '../state/files.ts';
import { followCursor, goTo, show } from '../state/showing.ts';
import { type State, messageOf, notify, updateWorkspace, useStore } from '../state/store.ts';
import { loadCutlass } from '../documents/kept-cutlass.ts';
import { programOf } from './state.ts';

// Gives runs the files that the document does not hold, and opens the file that the address names.

export async function openOnDisk(main: string): Promise<void> {
  try {
    await (await import('./following.ts')).openOnDisk(main);
  } catch (error) {
    notify({ tone: 'error', text: `Cannot open ${main}: ${messageOf(error)}` });
  }
}

/** Shows the value of this name or line, once there is a report. */
function showWhenRun(file: string, line: number, name: string | null): void {
  const stop = useStore.subscribe(({ report, running }) => {
    if (!report || running) return;
    stop();
    const named = report.bindings.filter((binding) => binding.name === name && binding.drawable);
    const binding = named.find((each) => each.file === file && each.line === line) ?? named.at(0);
    showFile(file);
    if (binding) return show(binding);
    if (line <= 0) return;
    goTo({ file, line });
    followCursor({ line });
  });
}

async function followAddress(): Promise<void> {
  const fields = new URLSearchParams(location.hash.slice(1));
  const [file, line, name] = ['file', 'line', 'name'].map((field) => fields.get(field));
  if (file === null) return;
  // They leave the address; otherwise a reload would open the file again over later choices.
  for (const field of ['file', 'line', 'name']) fields.delete(field);
  history.replaceState(history.state, '', location.pathname + location.search + (fields.size > 0 ? `#${fields}` : ''));
  await openOnDisk(file);
  if (line !== null || name !== null) showWhenRun(file, Number(line), name);
}

async function fetchHeader({ run, workspace }: State): Promise<void> {
  const { open } = workspace;
  if (!run || !isHeader(workspace, open)) return;
  const text = await run.textOf(open);
  if (text === null || useStore.getState().workspace.open !== open) return;
  const { header, reveal } = useStore.getState();
  if (header?.file === open && header.text === text) return;
  // The line that was asked for can be shown only now.
  if (text !== undefined)
    useStore.setState({ header: { file: open, text }, reveal: reveal?.file === open ? { ...reveal } : reveal });
  else updateWorkspace({ open: undefined, tabs: workspace.tabs?.filter((file) => file !== open) });
}

async function noteLacking({ run }: State): Promise<void> {
  const lacking = run ? await run.lacking() : [];
  if (!lacking) return;
  if (lacking.join() !== useStore.getState().lacking.join()) useStore.setState({ lacking });
  if (lacking.length > 0 && run?.supply?.token !== useStore.getState().supply.token) setOptions({});
}

/** Only a run that could not have all of its files is repeated. */
function followCompanion(): void {
  const { supply, lacking, failure } = useStore.getState();
  const token = useConnection.getState().state === 'connected' || supply.program ? currentToken() : undefined;
  useStore.setState({ supply: { ...supply, token } });
  const lacks = lacking.some((path) => !path.endsWith('.py') || token !== supply.token);
  if (lacks || failure !== undefined) setOptions({});
}

/** Settles when the first run can start. */
export async function startSupply(): Promise<void> {
  useConnection.subscribe(followCompanion);
  useStore.subscribe((now, before) => {
    if (now.run !== before.run) void noteLacking(now);
    if (now.run !== before.run || now.workspace.open !== before.workspace.open) void fetchHeader(now);
    if (now.document !== before.document && programOf(now.document)) void import('./following.ts');
  });
  addEventListener('hashchange', () => void followAddress());
  const kept = await loadCutlass();
  useStore.setState(({ supply }) => ({ supply: { ...supply, kept } }));
  await followAddress();
  if (programOf(useStore.getState().document)) await (await import('./following.ts')).readDisk(true);
}
