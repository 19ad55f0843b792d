import type { ReactElement } from 'react';
import { Icon, IconButton } from '../controls/Icon.tsx';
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
          {Object.entries(notice.actions ?? {}).map(([label, act]) => (
            <button key={label} type="button" onClick={() => (notify(undefined), act())}>
              {label}
            </button>
          ))}
          {edit && (
            <button type="button" onClick={() => takeBack(edit.file, edit.before)}>
              Undo
            </button>
          )}
          <IconButton icon="close" label="Dismiss" onClick={() => notify(undefined)} />
          {notice.files && (
            <ul aria-label="Files in the link" tabIndex={0}>
              {notice.files.map((file) => (
                <li key={file}>{file}</li>
              ))}
            </ul>
          )}
        </div>
      )}
    </div>
  );
}
