import { type ReactElement, useEffect, useState } from 'react';
import { openFile, openWorkspace } from '../state/documents.ts';
import { newWorkspace } from '../state/workspace.ts';

function openPaste({ target, clipboardData }: ClipboardEvent): void {
  const text = clipboardData?.getData('text/plain');
  const isInField = target instanceof Element && target.closest('.editor, input, textarea');
  if (text?.trim() && !isInField && !document.activeElement?.closest('.editor'))
    openWorkspace(newWorkspace('Pasted text', text), 'the paste');
}

/** Opens a file that is dropped anywhere on the page, or text that is pasted outside the editor and the fields. */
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
      if (dataTransfer?.files[0]) void openFile(dataTransfer.files[0]);
    });
    addEventListener('paste', openPaste, { signal: listening.signal });
    return () => listening.abort();
  }, []);
  return active ? <div className="drop-zone">Drop the file to open it</div> : null;
}
