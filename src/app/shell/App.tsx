import { type ReactElement, lazy, useLayoutEffect } from 'react';
import { Icon } from '../controls/Icon.tsx';
import { firstPicture } from '../state/first-picture.ts';
import { keepSettings, turnTo } from '../state/page-state.ts';
import { notify, themeOf, useStore } from '../state/store.ts';
import { Workbench } from '../workbench/Workbench.tsx';
import { DropZone } from './DropZone.tsx';
import { pageOf, pages } from './pages.ts';
import { ErrorBoundary } from './ErrorBoundary.tsx';
import { Toast } from './Toast.tsx';

const Tools = lazy(async () => ({ default: (await firstPicture.then(() => import('./tools.tsx'))).Tools }));

function LinkedSettings({ page }: { readonly page: string }): ReactElement | null {
  if (!useStore(({ setAside }) => Object.hasOwn(setAside, page))) return null;
  return (
    <aside className="linked-settings" aria-label="Settings from a link">
      <Icon name="info" />
      These settings came from a link, and last as long as this tab. Yours are kept.
      <button type="button" onClick={() => keepSettings(page, 'own')}>
        Back to mine
      </button>
      <button type="button" onClick={() => keepSettings(page, 'linked')}>
        Make these mine
      </button>
    </aside>
  );
}

/** News is about the page that is left. An error stays. */
function leaveFor(page: string): void {
  if (useStore.getState().notice?.tone === 'info') notify(undefined);
  turnTo(page);
}

export function App(): ReactElement {
  const { id: page, Content } = useStore((state) => pageOf(state.page));
  const showsEditor = useStore(({ enlarged }) => !enlarged) && page === 'workbench';
  const theme = useStore(themeOf);
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  return (
    <>
      <header className="top-bar">
        <h1>
          <img src="./icon.svg" alt="" width={16} height={16} />
          cutescope
        </h1>
        <nav aria-label="Pages">
          {pages.map((each) => (
            <button
              key={each.label}
              type="button"
              aria-current={each.id === page && 'page'}
              onClick={() => each.id !== page && leaveFor(each.id)}
            >
              {each.label}
            </button>
          ))}
        </nav>
        <ErrorBoundary>
          <Tools />
        </ErrorBoundary>
      </header>
      <LinkedSettings page={page} />
      <ErrorBoundary>
        <Workbench hidden={page !== 'workbench'} notice={showsEditor && <Toast />} />
      </ErrorBoundary>
      <ErrorBoundary key={page}>{Content && <Content />}</ErrorBoundary>
      {!showsEditor && <Toast />}
      <DropZone />
    </>
  );
}
