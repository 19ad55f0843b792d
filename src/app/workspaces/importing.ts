import { count } from '../../algebra/format.ts';
import { openWorkspace } from '../state/documents.ts';
import { messageOf, notify } from '../state/store.ts';
import { changeCollection, readCollection, withAdded } from './collection.ts';

const mostMebibytes = 32;

/** Adds a file's workspaces to the named ones, and opens its first. That opens even if the storage refuses. */
export async function importWorkspaces(file: File): Promise<void> {
  let isOpen = false;
  try {
    if (file.size > mostMebibytes * 2 ** 20)
      throw new Error(`it is larger than ${mostMebibytes} MiB, which is the limit.`);
    const entries = readCollection(await file.text());
    if (entries.length === 0) throw new Error('it holds no workspace.');
    openWorkspace(entries[0].workspace, entries[0].workspace.name);
    isOpen = true;
    changeCollection(
      () => localStorage,
      (now) => withAdded(now, entries.toReversed()),
    );
    if (entries.length > 1)
      notify({ tone: 'info', text: `Imported ${count(entries.length, 'workspace')}, and opened the first.` });
  } catch (error) {
    notify({
      tone: 'error',
      text: `${isOpen ? 'Opened, but cannot keep' : 'Cannot open'} ${file.name}: ${messageOf(error)}`,
    });
  }
}
