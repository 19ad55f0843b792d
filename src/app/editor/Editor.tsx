import { type ReactElement, useEffect, useRef, useState } from 'react';
import { textOf, withText } from '../state/files.ts';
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

/** Monaco is most of the app's size, so it loads after the first picture is on its way. */
export function Editor(): ReactElement {
  const host = useRef<HTMLDivElement>(null);
  const [failure, setFailure] = useState<string>();
  useEffect(() => {
    let wanted = true;
    let unmount: (() => void) | undefined;
    import('./mount.ts')
      .then(({ mountEditor }) => {
        if (wanted && host.current) unmount = mountEditor(host.current);
      })
      .catch((error) => setFailure(messageOf(error)));
    return () => {
      wanted = false;
      unmount?.();
    };
  }, []);
  return failure === undefined ? <div className="editor" ref={host} /> : <PlainEditor reason={failure} />;
}
