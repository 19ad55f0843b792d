import { type ReactElement, type SubmitEvent, useRef, useState } from 'react';
import { Dialog } from '../controls/Dialog.tsx';
import { download, fileStem } from '../shell/download.ts';
import { openWorkspace } from '../state/documents.ts';
import { messageOf, updateWorkspace, useStore } from '../state/store.ts';
import { type Named, changeCollection, loadCollection, withAdded, writeCollection } from './collection.ts';
import { importWorkspaces } from './importing.ts';
import './workspaces.css';

const storage = (): Storage => localStorage;
const when = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

interface Listing {
  readonly entries: readonly Named[];
  readonly failure?: string;
  /** What the last change replaced or deleted. */
  readonly removed?: Named;
}

function listing(): Listing {
  try {
    return { entries: loadCollection(storage) };
  } catch (error) {
    return { entries: [], failure: `The saved workspaces cannot be read: ${messageOf(error)}` };
  }
}

function exportAs(name: string, entries: readonly Named[]): void {
  download(`${fileStem(name)}.cutescope.json`, new Blob([writeCollection(entries)], { type: 'application/json' }));
}

export function WorkspacesDialog({ onClose }: { readonly onClose: () => void }): ReactElement {
  const [dialog, chooser] = [useRef<HTMLDialogElement>(null), useRef<HTMLInputElement>(null)];
  const [{ entries, failure, removed }, setListing] = useState(listing);
  const [name, setName] = useState(() => useStore.getState().workspace.name);
  const close = (): void => dialog.current?.close();
  const current = (): Named => ({
    saved: new Date().toISOString(),
    workspace: { ...useStore.getState().workspace, name: name.trim() },
  });
  const namesake = (all: readonly Named[], of: string): Named | undefined =>
    all.find(({ workspace }) => workspace.name === of);

  /** Takes out the workspace of that name, if there is one, and puts in `added`. */
  const change = (out: string | undefined, added: readonly Named[]): void => {
    try {
      const gone = out === undefined ? undefined : namesake(loadCollection(storage), out);
      changeCollection(storage, (now) =>
        withAdded(
          now.filter(({ workspace }) => workspace.name !== out),
          added,
        ),
      );
      setListing({ ...listing(), removed: gone });
    } catch (error) {
      setListing({ entries, failure: `That was not saved: ${messageOf(error)}` });
    }
  };
  const save = (event: SubmitEvent): void => {
    event.preventDefault();
    change(name.trim(), [current()]);
    updateWorkspace({ name: name.trim() });
  };

  return (
    <Dialog title="Workspaces" className="workspaces" ref={dialog} onClose={onClose}>
      <form onSubmit={save}>
        <input
          type="text"
          aria-label="Name"
          required
          pattern=".*\S.*"
          autoFocus
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
        <button type="submit" className="primary">
          {namesake(entries, name.trim()) ? 'Replace' : 'Save'}
        </button>
        <button type="button" onClick={() => exportAs(name, [current()])}>
          Export
        </button>
      </form>
      <p className="hint">A workspace is the workbench’s text, inputs and view. Saved ones stay in this browser.</p>
      <ul aria-label="Saved workspaces">
        {entries.map((entry) => {
          const { workspace, saved } = entry;
          return (
            <li key={workspace.name}>
              <button
                type="button"
                className="quiet workspaces-name"
                onClick={() => (openWorkspace(workspace, workspace.name), close())}
              >
                <span>{workspace.name}</span>
                <small>{Number.isNaN(Date.parse(saved)) ? '' : when.format(new Date(saved))}</small>
              </button>
              <button
                type="button"
                className="quiet"
                aria-label={`Export ${workspace.name}`}
                onClick={() => exportAs(workspace.name, [entry])}
              >
                Export
              </button>
              <button
                type="button"
                className="quiet"
                aria-label={`Delete ${workspace.name}`}
                onClick={() => change(workspace.name, [])}
              >
                Delete
              </button>
            </li>
          );
        })}
      </ul>
      <footer>
        <p role="status" className={failure ? 'workspaces-failure' : 'hint'}>
          {failure}
          {removed && (
            <>
              The earlier {removed.workspace.name} is gone.{' '}
              <button type="button" className="link" onClick={() => change(undefined, [removed])}>
                Bring it back
              </button>
            </>
          )}
        </p>
        <button type="button" onClick={() => chooser.current?.click()}>
          Import…
        </button>
        <button type="button" disabled={entries.length === 0} onClick={() => exportAs('workspaces', entries)}>
          Export all
        </button>
        <input
          ref={chooser}
          type="file"
          accept=".json"
          hidden
          onChange={({ target }) => target.files?.[0] && void importWorkspaces(target.files[0]).then(close)}
        />
      </footer>
    </Dialog>
  );
}
