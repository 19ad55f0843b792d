import { messageOf, notify } from '../state/store.ts';
import type * as opening from './opening.ts';

/** Runs an action that opens or rearranges files. The code for those loads on demand. */
export function withOpening(action: (part: typeof opening) => unknown): void {
  import('./opening.ts').then(action).catch((error) => notify({ tone: 'error', text: messageOf(error) }));
}

/** Asks for files to add to the open document, or for a folder to open. */
export function choose(what: 'files' | 'folder'): void {
  const input = document.createElement('input');
  Object.assign(input, { type: 'file', multiple: true, webkitdirectory: what === 'folder' });
  input.onchange = () => withOpening(({ openFiles }) => openFiles([...(input.files ?? [])], what === 'files'));
  input.click();
}
