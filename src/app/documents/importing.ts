import { count } from '../../algebra/format.ts';
import { openWorkspace } from '../state/documents.ts';
import { messageOf, notify } from '../state/store.ts';
import { asVersions, type Named, readCollection } from './collection.ts';
import { database, openStored } from './autosave.ts';

const mostMebibytes = 32;

async function entriesOf(file: File): Promise<Named[]> {
  if (file.size > mostMebibytes * 2 ** 20)
    throw new Error(`it is larger than ${mostMebibytes} MiB, which is the limit.`);
  const entries = readCollection(await file.text());
  if (entries.length === 0) throw new Error('it holds no workspace.');
  return entries;
}

/** Adds a file's workspaces to the stored ones, and opens its first. That opens even if the storage refuses. */
export async function importWorkspaces(file: File): Promise<void> {
  let entries: Named[] | undefined;
  try {
    entries = await entriesOf(file);
    const [version] = await database().addNew(asVersions(entries));
    openStored({ version, workspace: entries[0].workspace });
    if (entries.length > 1)
      notify({ tone: 'info', text: `Imported ${count(entries.length, 'workspace')}, and opened the first.` });
  } catch (error) {
    if (entries) openWorkspace(entries[0].workspace, file.name);
    const outcome = entries ? 'Opened, but cannot keep' : 'Cannot open';
    notify({ tone: 'error', text: `${outcome} ${file.name}: ${messageOf(error)}` });
  }
}
