import * as v from 'valibot';
import { type OpenProgram, isHeaderName } from '../../protocol/files.ts';
import { askFiles, currentToken } from '../companion/connection.ts';
import { recorder } from '../documents/autosave.ts';
import { filesOf } from '../documents/folder.ts';
import { setOptions, showDocument } from '../state/documents.ts';
import { baseName, textOf } from '../state/files.ts';
import { type State, diskDocument, messageOf, useStore } from '../state/store.ts';
import { newWorkspace } from '../state/workspace.ts';
import { editedFiles, merged } from './merge.ts';
import { type Following, programOf, useDisk } from './state.ts';

// Keeps a document in step with the files on disk that it was opened from.

/** Milliseconds until the companion is asked again whether a file has changed. */
const PAUSES = { following: 150, failed: 1000 };
const STORAGE_KEY = 'cutescope.disk';

type Origin = Pick<Following, 'bases' | 'options'>;

/** By document: what its edits were made from. It outlasts a reload, so that edits are still told from old texts. */
const origins = new Map<string, Origin>(storedOrigins());
/** Files that the run found by searching the project, which no include names. */
let callers = new Set<string>();
let reading: Promise<void> = Promise.resolve();

function storedOrigins(): [string, Origin][] {
  const origin = v.object({ bases: v.record(v.string(), v.string()), options: v.optional(v.looseObject({})) });
  const schema = v.pipe(v.string(), v.parseJson(), v.array(v.tuple([v.string(), origin])));
  try {
    return v.parse(schema, sessionStorage.getItem(STORAGE_KEY));
  } catch {
    return [];
  }
}

function storeOrigins(): void {
  const entries = [...origins].map(([document, origin]) => {
    const workspace = recorder.get(document)?.workspace;
    const edited = workspace ? editedFiles(workspace, origin) : Object.keys(origin.bases);
    return [document, { ...origin, bases: Object.fromEntries(edited.map((file) => [file, origin.bases[file]])) }];
  });
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify(entries));
}

export function setFollowing(following: Following): void {
  const { root, main, bases, options } = following;
  origins.set(diskDocument(root, main), { bases, options });
  useDisk.setState({ following });
}

function supplyProgram(disk: OpenProgram | undefined): void {
  const program = disk && { root: disk.root, main: disk.main, revision: disk.revision, hasCutlass: disk.hasCutlass };
  useStore.setState(({ supply }) => ({ supply: { ...supply, program, ...(disk && { token: currentToken() }) } }));
}

function take(disk: OpenProgram): void {
  const { document, workspace: before } = useStore.getState();
  const old = useDisk.getState().following;
  if (!old || document !== diskDocument(disk.root, disk.main)) return;
  const { workspace, following } = merged(before, old, disk);
  // Texts from another day may have had edits, which then stay in the history.
  if (!old.options) recorder.close(document);
  supplyProgram(disk);
  setFollowing(following);
  useStore.setState({ workspace, edited: old.options && textOf(workspace, workspace.open) });
}

function fail(document: string, error: unknown): void {
  const { following } = useDisk.getState();
  const failure = messageOf(error);
  if (!following || document !== useStore.getState().document || following.failure === failure) return;
  useDisk.setState({ following: { ...following, failure } });
  // The texts that the document holds are all that a run now has.
  supplyProgram(undefined);
  setOptions({});
}

/** Reads and writes go one after another, so that an old answer never comes after a new one. */
export function inTurn(task: () => Promise<void>): Promise<void> {
  const done = reading.then(task);
  reading = done.catch(() => undefined);
  return done;
}

/** With `onlyIfChanged` it first asks whether anything has. */
export function readDisk(onlyIfChanged = false): Promise<void> {
  return inTurn(async () => {
    const [{ following }, { document, workspace, supply }] = [useDisk.getState(), useStore.getState()];
    if (!following) return;
    const { root, main } = following;
    try {
      if (onlyIfChanged && (await askFiles('revision', { root })).revision === supply.program?.revision) return;
      const held = [...filesOf(workspace).keys()];
      const shown = held.filter((file) => file === workspace.open || workspace.tabs?.includes(file));
      const also = [...new Set([...shown, ...editedFiles(workspace, following), ...callers])];
      const disk = await askFiles('open', { root, main, also });
      // A file that no longer turns up may be no longer included, or may be gone, which the user must hear.
      const lost = held.filter((file) => !Object.hasOwn({ ...disk.texts, ...disk.faults }, file));
      const { faults } = lost.length > 0 ? await askFiles('open', { root, main, also: lost }) : disk;
      take({ ...disk, faults: { ...faults, ...disk.faults } });
    } catch (error) {
      fail(document, error);
    }
  });
}

export function forgetCaller(file: string): void {
  callers.delete(file);
}

async function adoptCallers({ report, run, workspace, document }: State): Promise<void> {
  if (!report || !run) return;
  const named = new Set(
    [...report.launches, ...report.bindings, ...report.accesses, ...report.diagnostics].map(({ file }) => file),
  );
  const held = filesOf(workspace);
  const { size } = callers;
  for (const file of named) {
    const isRead = !held.has(file) && !isHeaderName(file) && typeof (await run.textOf(file)) === 'string';
    if (isRead && document === useStore.getState().document) callers.add(file);
  }
  if (callers.size > size) await readDisk();
}

function follow(document: string): void {
  const program = programOf(document);
  callers = new Set();
  useDisk.setState({
    following: program && { ...program, bases: {}, newer: {}, faults: {}, ...origins.get(document) },
  });
  supplyProgram(undefined);
}

async function poll(): Promise<void> {
  if (!document.hidden) await readDisk(true);
  setTimeout(() => void poll(), useDisk.getState().following?.failure ? PAUSES.failed : PAUSES.following);
}

/** Opens a file of the companion's project as the main file. */
export function openOnDisk(main: string): Promise<void> {
  return inTurn(async () => {
    const disk = await askFiles('open', { main, also: [] });
    if (!Object.hasOwn(disk.texts, main)) throw new Error(`${disk.faults[main]}.`);
    const document = diskDocument(disk.root, main);
    const known = recorder.get(document)?.workspace;
    if (known) return showDocument(document, known);
    const blank = { ...newWorkspace(baseName(main), ''), options: { file: main } };
    const { workspace, following } = merged(blank, { ...disk, options: undefined, bases: {}, newer: {} }, disk);
    showDocument(document, workspace);
    supplyProgram(disk);
    setFollowing(following);
    setOptions({});
  });
}

follow(useStore.getState().document);
useStore.subscribe((now, before) => {
  if (now.document !== before.document) follow(now.document);
  else if (now.report !== before.report && now.supply.program) void adoptCallers(now);
});
addEventListener('pagehide', storeOrigins);
void poll();
