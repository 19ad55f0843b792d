import type { ReactElement } from 'react';
import { Icon, IconButton } from '../controls/Icon.tsx';
import { openWorkspace } from '../state/documents.ts';
import { showFile, textOf, withText } from '../state/files.ts';
import { notify, useStore } from '../state/store.ts';

function takeBack(file: string, text: string): void {
  showFile(file);
  useStore.setState(({ workspace }) => ({
    workspace: withText(workspace, file, text),
    edited: text,
    notice: undefined,
  }));
}

export function Toast(): ReactElement {
  const notice = useStore((state) => state.notice);
  const undo = notice?.undo;
  const edit = useStore(({ workspace }) =>
    notice?.edit?.after === textOf(workspace, notice?.edit?.file) ? notice.edit : undefined,
  );
  return (
    <div aria-live="polite">
      {notice && (
        <div
          key={notice.text}
          className={`toast toast-${notice.tone}`}
          onAnimationEnd={() => notify(undefined)}
          role={notice.tone === 'error' ? 'alert' : undefined}
        >
          <Icon name={notice.tone} />
          <span>{notice.text}</span>
          {notice.link && (
            <input
              type="text"
              readOnly
              aria-label="Share link"
              value={notice.link}
              onFocus={(event) => event.target.select()}
            />
          )}
          {undo && (
            <button type="button" onClick={() => (openWorkspace(undo, undo.name), notify(undefined))}>
              Undo
            </button>
          )}
          {notice.revert && (
            <button type="button" onClick={() => (notice.revert?.(), notify(undefined))}>
              Undo
            </button>
          )}
          {edit && (
            <button type="button" onClick={() => takeBack(edit.file, edit.before)}>
              Undo
            </button>
          )}
          <IconButton icon="close" label="Dismiss" onClick={() => notify(undefined)} />
        </div>
      )}
    </div>
  );
}
