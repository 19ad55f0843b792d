import { type ReactElement, useLayoutEffect } from 'react';
import { themeOf, useStore } from '../state/store.ts';
import { Pictures } from '../workbench/Pictures.tsx';

/** The workbench's pictures alone, for a frame in someone else's page. It neither reads nor writes the storage. */
export function Embed(): ReactElement {
  const theme = useStore(themeOf);
  const notice = useStore((state) => state.notice);
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  return (
    <main className="embed in-flow">
      {notice?.tone === 'error' ? (
        <p className="blank" role="alert">
          {notice.text}
        </p>
      ) : (
        <Pictures />
      )}
      <footer>
        <h1>cutescope</h1>
        <a href={location.href.replace(/&embed=1/, '')} target="_blank" rel="noreferrer">
          Open with its code
        </a>
      </footer>
    </main>
  );
}
