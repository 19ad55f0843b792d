import { askFiles } from '../companion/connection.ts';
import { changeDocument } from '../documents/autosave.ts';
import { textOf, withText } from '../state/files.ts';
import { messageOf, notify, useStore } from '../state/store.ts';
import { forgetCaller, inTurn, readDisk, setFollowing } from './following.ts';
import { editedFiles } from './merge.ts';
import { type Following, useDisk } from './state.ts';

// What the buttons of a document on disk do. Nothing else writes to the disk.

async function write(what: string, send: (following: Following) => Promise<unknown>): Promise<void> {
  await inTurn(async () => {
    const { following } = useDisk.getState();
    if (!following) return;
    await send(following);
    notify({ tone: 'info', text: `Saved ${what}.` });
  }).catch((error) => notify({ tone: 'error', text: `Not saved: ${messageOf(error)}.` }));
  await readDisk();
}

/** The companion writes only if each file on disk is still the one that its edits were made from. */
export function saveEdits(files: readonly string[]): Promise<void> {
  const { workspace } = useStore.getState();
  return write(files.join(', '), async (following) => {
    const { root, bases } = following;
    const saved = editedFiles(workspace, following).map((file) => [file, textOf(workspace, file)]);
    const changes = Object.fromEntries(saved.map(([file, after]) => [file, { before: bases[file], after }]));
    await askFiles('save', { root, changes });
    if (useDisk.getState().following === following)
      setFollowing({ ...following, bases: { ...bases, ...Object.fromEntries(saved) } });
  });
}

export function saveSettings(): Promise<void> {
  const { arch, entry, args, defines, lets } = useStore.getState().workspace.options;
  return write('cutescope.json', ({ root, main }) =>
    askFiles('settings', { root, main, options: { arch, entry, args, defines, lets } }),
  );
}

/** Undo and the history bring the edits back. They then count as made from the old text again, and not from the newer. */
export function discardEdits(files: readonly string[], { bases, newer }: Following): void {
  const { document, workspace } = useStore.getState();
  const next = files.reduce((each, file) => withText(each, file, newer[file] ?? bases[file]), workspace);
  changeDocument(next, `Loaded ${files.join(', ')} from the disk.`);
  void readDisk();
  const stop = useStore.subscribe((now) => {
    const { following } = useDisk.getState();
    const back = files.filter(
      (file) => now.document === document && textOf(now.workspace, file) === textOf(workspace, file),
    );
    if (!following || back.length === 0) return;
    stop();
    setFollowing({
      ...following,
      bases: { ...following.bases, ...Object.fromEntries(back.map((file) => [file, bases[file]])) },
    });
    void readDisk();
  });
}

export function closeLostFile(file: string): void {
  const { workspace } = useStore.getState();
  const files = Object.fromEntries(Object.entries(workspace.options.files ?? {}).filter(([other]) => other !== file));
  forgetCaller(file);
  changeDocument({ ...workspace, options: { ...workspace.options, files } }, `Closed ${file}.`);
  void readDisk();
}
