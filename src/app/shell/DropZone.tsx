import { type ReactElement, useEffect, useState } from 'react';
import { openPaste } from '../documents/paste.ts';
import { withOpening } from '../documents/file-chooser.ts';

function onPaste({ target, clipboardData }: ClipboardEvent): void {
  const text = clipboardData?.getData('text/plain');
  const isInField = target instanceof Element && target.closest('.editor, input, textarea');
  if (text?.trim() && !isInField && !document.querySelector('.editor:focus-within, dialog[open]')) openPaste(text);
}

/** Opens files or a folder that are dropped anywhere on the page, or text that is pasted outside the editor and the fields. */
export function DropZone(): ReactElement | null {
  const [active, setActive] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const listen = (type: 'dragover' | 'dragleave' | 'drop', react: (event: DragEvent) => void): void => {
      const handle = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        event.stopPropagation();
        react(event);
      };
      addEventListener(type, handle, { capture: true, signal: listening.signal });
    };
    listen('dragover', () => setActive(true));
    listen('dragleave', (event) => setActive(event.relatedTarget !== null));
    listen('drop', ({ dataTransfer }) => {
      setActive(false);
      // The browser gives these only while the event lasts.
      const files = [...(dataTransfer?.files ?? [])];
      const entries = [...(dataTransfer?.items ?? [])].flatMap((item) => item.webkitGetAsEntry() ?? []);
      const hasFolder = entries.some((entry) => entry.isDirectory);
      withOpening(({ openEntries, openFiles }) => (hasFolder ? openEntries(entries) : openFiles(files)));
    });
    addEventListener('paste', onPaste, { signal: listening.signal });
    return () => listening.abort();
  }, []);
  return active ? <div className="drop-zone">Drop files or a folder to open them</div> : null;
}
