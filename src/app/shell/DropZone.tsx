import { type ReactElement, useEffect, useState } from 'react';
import { openFile } from '../state/documents.ts';

/** Opens a file that is dropped anywhere on the page. */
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
    return () => listening.abort();
  }, []);
  return active ? <div className="drop-zone">Drop the file to open it</div> : null;
}
