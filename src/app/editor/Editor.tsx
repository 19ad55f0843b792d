import { type ReactElement, useEffect, useRef, useState } from 'react';
import { textOf, withText } from '../state/files.ts';
import { firstPicture } from '../state/first-picture.ts';
import { messageOf, useStore } from '../state/store.ts';

function PlainEditor({ reason }: { readonly reason: string }): ReactElement {
  const text = useStore(({ workspace }) => textOf(workspace, workspace.open));
  return (
    <div className="editor plain-editor">
      <p role="alert">The full editor did not load: {reason}</p>
      <textarea
        aria-label="Source code"
        spellCheck={false}
        value={text}
        onChange={({ target }) =>
          useStore.setState(({ workspace }) => ({ workspace: withText(workspace, workspace.open, target.value) }))
        }
      />
    </div>
  );
}

/** Stands in until the editor is there. */
function Preview(): ReactElement {
  const text = useStore(({ workspace }) => textOf(workspace, workspace.open));
  return <pre className="editor-preview">{text?.slice(0, 10_000)}</pre>;
}

/** Monaco is most of the app's size, so it loads after the first picture. */
export function Editor(): ReactElement {
  const host = useRef<HTMLDivElement>(null);
  const [failure, setFailure] = useState<string>();
  const [isMounted, setMounted] = useState(false);
  useEffect(() => {
    let wanted = true;
    let unmount: (() => void) | undefined;
    firstPicture
      .then(() => import('./mount.ts'))
      .then(({ mountEditor }) => {
        if (!wanted || !host.current) return;
        unmount = mountEditor(host.current);
        setMounted(true);
      })
      .catch((error) => setFailure(messageOf(error)));
    return () => {
      wanted = false;
      unmount?.();
    };
  }, []);
  if (failure !== undefined) return <PlainEditor reason={failure} />;
  return (
    <div className="editor-place">
      <div className="editor" ref={host} />
      {!isMounted && <Preview />}
    </div>
  );
}
