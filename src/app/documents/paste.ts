import { openWorkspace, showDocument } from '../state/documents.ts';
import { baseName, textOf, withText } from '../state/files.ts';
import { notify, useStore } from '../state/store.ts';
import { newWorkspace } from '../state/workspace.ts';
import { changeDocument } from './autosave.ts';
import { isShareLink } from './link.ts';
import { nameOf } from './naming.ts';
import { followLink } from './navigation.ts';

/** Whether most lines of each text are in the other. Braces and directives are in any two programs, and do not count. */
export function isRevision(old: string, text: string): boolean {
  const [before, after] = [old, text].map(
    (each) =>
      new Set(each.split('\n').flatMap((line) => (/^\s*(?!#|using |import )\S.*\w/.test(line) ? line.trim() : []))),
  );
  const shared = [...after].filter((line) => before.has(line)).length;
  return shared > (2 / 3) * Math.max(before.size, after.size);
}

/**
 * A text that was pasted over the whole of `file`, or outside the editor. A revision of that file is an edit. Any
 * other text is a new document, with none of the old one's files and inputs.
 */
export function openPaste(text: string, file?: string): void {
  if (isShareLink(text)) return void followLink(text.trim().replace(/^[^#]*/, ''));
  const { document, workspace } = useStore.getState();
  const label = baseName(file || workspace.name);
  const replace = (): void =>
    changeDocument(withText(workspace, file, text), `Replaced the text of ${label}. Its inputs stay.`);
  const openAsNew = (): void => openWorkspace(newWorkspace(nameOf(text), text), 'the paste');
  const offer = (action: string, act: () => void): void => {
    const { notice } = useStore.getState();
    const instead = (): void => (showDocument(document, workspace), act());
    const hasMore = Object.values(workspace.options).some((option) => option !== undefined);
    if (notice && hasMore) notify({ ...notice, actions: { ...notice.actions, [action]: instead } });
  };
  if (file !== undefined && isRevision(textOf(workspace, file), text)) {
    replace();
    offer('Open it alone', openAsNew);
  } else {
    openAsNew();
    if (file !== undefined) offer(`Put it in ${label}`, replace);
  }
}
