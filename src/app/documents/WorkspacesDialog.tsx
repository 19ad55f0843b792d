import { type ReactElement, type SubmitEvent, useMemo, useRef, useState } from 'react';
import { count } from '../../algebra/format.ts';
import { Dialog } from '../controls/Dialog.tsx';
import { download, fileStem } from '../controls/download.ts';
import { useAnswer } from '../state/answer.ts';
import { messageOf, useStore } from '../state/store.ts';
import { changeText } from './change.ts';
import { type Named, writeCollection } from './collection.ts';
import { importWorkspaces } from './importing.ts';
import { database, flush, openStored, recorder, saveAs } from './autosave.ts';
import { byDocument, type Stored, type Version } from './version.ts';
import './workspaces.css';

const when = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** Examples that nobody changed are under Examples. */
async function listing(): Promise<Version[][]> {
  await flush();
  const histories = byDocument(await database().versions());
  return histories.filter((history) => history.some(({ isEdited, isSaved }) => isEdited || isSaved));
}

async function readAll(versions: readonly Version[]): Promise<Stored[]> {
  return (await Promise.all(versions.map(({ id }) => database().read(id)))).flatMap((stored) => stored ?? []);
}

function exportAs(name: string, entries: readonly Named[]): void {
  download(`${fileStem(name)}.cutescope.json`, new Blob([writeCollection(entries)], { type: 'application/json' }));
}

async function exportVersions(name: string, versions: readonly Version[]): Promise<void> {
  const stored = await readAll(versions);
  exportAs(
    name,
    stored.map(({ version, workspace }) => ({ saved: new Date(version.time).toISOString(), workspace })),
  );
}

function sizeOf({ files, lines }: Version): string {
  return files > 1 ? count(files, 'file') : count(lines, 'line');
}

interface RowProps {
  readonly history: readonly Version[];
  readonly onOpen: (version: Version) => void;
  readonly onDelete: () => void;
}

/** By version: how it differs from its parent, or from the next older one if that was dropped. */
async function changesIn(history: readonly Version[]): Promise<Map<string, string>> {
  const stored = await readAll(history);
  return new Map(
    stored.map(({ version, workspace }, i) => {
      const parent = version.parent && (stored.find((each) => each.version.id === version.parent) ?? stored.at(i + 1));
      return [version.id, changeText(parent ? parent.workspace : undefined, workspace)];
    }),
  );
}

function Versions({ history, onOpen }: Omit<RowProps, 'onDelete'>): ReactElement {
  const open = useStore((state) => state.document);
  const { value: changes } = useAnswer(useMemo(() => () => changesIn(history), [history]));
  return (
    <ol aria-label={`Versions of ${history[0].name}`}>
      {history.map((version) => (
        <li key={version.id} aria-current={recorder.get(open)?.head.id === version.id}>
          <button type="button" className="quiet workspaces-name" onClick={() => onOpen(version)}>
            <span title={changes?.get(version.id)}>{changes && (changes.get(version.id) || 'the same text')}</span>
            <small>{`${version.isSaved ? 'saved · ' : ''}${when.format(version.time)}`}</small>
          </button>
        </li>
      ))}
    </ol>
  );
}

function Row({ history, onOpen, onDelete }: RowProps): ReactElement {
  const [newest] = history;
  const isOpen = useStore((state) => state.document === newest.document);
  const [showsHistory, setShowsHistory] = useState(false);
  const action = (label: string, onClick: () => void, more?: object): ReactElement => (
    <button type="button" className="quiet" aria-label={`${label} ${newest.name}`} onClick={onClick} {...more}>
      {label}
    </button>
  );
  return (
    <li aria-current={isOpen}>
      <button type="button" className="quiet workspaces-name" onClick={() => onOpen(newest)}>
        <span>{newest.name}</span>
        <small>{`${sizeOf(newest)} · ${when.format(newest.time)}`}</small>
      </button>
      {action('History', () => setShowsHistory(!showsHistory), {
        'aria-expanded': showsHistory,
        disabled: history.length === 1,
      })}
      {action('Export', () => void exportVersions(newest.name, [newest]))}
      {action('Delete', onDelete, { disabled: isOpen })}
      {showsHistory && <Versions history={history} onOpen={onOpen} />}
    </li>
  );
}

export function WorkspacesDialog({ onClose }: { readonly onClose: () => void }): ReactElement {
  const [dialog, chooser] = [useRef<HTMLDialogElement>(null), useRef<HTMLInputElement>(null)];
  const [name, setName] = useState(() => useStore.getState().workspace.name);
  const [outcome, setOutcome] = useState<{ readonly text: string; readonly hasFailed?: boolean }>();
  /** What was deleted since the dialog opened, newest last. */
  const [deleted, setDeleted] = useState<readonly Stored[][]>([]);
  // Every change has an outcome, after which the list is read again.
  const { value: histories = [], failure } = useAnswer(useMemo(() => () => (void outcome, listing()), [outcome]));
  const close = (): void => dialog.current?.close();
  const change = (action: () => Promise<void>, text: string): void =>
    void action().then(
      () => setOutcome({ text }),
      (error) => setOutcome({ text: `That was not done: ${messageOf(error)}`, hasFailed: true }),
    );
  const save = (event: SubmitEvent): void => {
    event.preventDefault();
    change(() => saveAs(name.trim()), `Saved ${name.trim()}.`);
  };
  const open = async (version: Version): Promise<void> => {
    (await readAll([version])).forEach(openStored);
    close();
  };
  const remove = async (history: readonly Version[]): Promise<void> => {
    const removed = await database().versions(history[0].document);
    const copies = await readAll(removed.toSorted((a, b) => b.time - a.time));
    await database().write({ removed });
    recorder.forget(history[0].document);
    setDeleted((earlier) => [...earlier, copies]);
  };
  const bringBack = async (): Promise<void> => {
    await database().write({ versions: deleted.at(-1) });
    setDeleted(deleted.slice(0, -1));
  };
  const exportOpen = (): void =>
    exportAs(name, [
      { saved: new Date().toISOString(), workspace: { ...useStore.getState().workspace, name: name.trim() } },
    ]);

  return (
    <Dialog title="Workspaces" className="workspaces" ref={dialog} onClose={onClose}>
      <form onSubmit={save}>
        <input
          type="text"
          aria-label="Name"
          required
          pattern=".*\S.*"
          value={name}
          onFocus={({ target }) => target.select()}
          onChange={({ target }) => setName(target.value)}
        />
        <button type="submit" className="primary">
          Save
        </button>
        <button type="button" onClick={exportOpen}>
          Export
        </button>
      </form>
      <p className="hint">
        This browser keeps all that you paste, open and edit, with its inputs and its history. Save names the open
        workspace and marks this version.
      </p>
      <ul aria-label="Your workspaces">
        {histories.map((history) => (
          <Row
            key={history[0].document}
            history={history}
            onOpen={(version) => void open(version)}
            onDelete={() => change(() => remove(history), `Deleted ${history[0].name}.`)}
          />
        ))}
      </ul>
      <footer>
        <p role="status" className={(failure ?? outcome?.hasFailed) ? 'workspaces-failure' : 'hint'}>
          {failure === undefined ? outcome?.text : `The workspaces cannot be read: ${failure}`}{' '}
          {deleted.length > 0 && (
            <button type="button" className="link" onClick={() => change(bringBack, 'It is back.')}>
              Bring back {deleted.at(-1)?.[0].version.name}
            </button>
          )}
        </p>
        <button type="button" onClick={() => chooser.current?.click()}>
          Import…
        </button>
        <button
          type="button"
          disabled={histories.length === 0}
          onClick={() =>
            void exportVersions(
              'workspaces',
              histories.flatMap((history) => history.filter(({ isSaved }, i) => i === 0 || isSaved)),
            )
          }
        >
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
