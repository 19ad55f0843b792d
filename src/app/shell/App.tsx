import { type ReactElement, lazy, useLayoutEffect } from 'react';
import { firstPicture } from '../state/first-picture.ts';
import { type State, themeOf, updateWorkspace, useStore } from '../state/store.ts';
import { Workbench } from '../workbench/Workbench.tsx';
import { DropZone } from './DropZone.tsx';
import { pageOf, pages } from './pages.ts';
import { Safeguard } from './Safeguard.tsx';
import { Toast } from './Toast.tsx';

const Tools = lazy(async () => ({ default: (await firstPicture.then(() => import('./tools.tsx'))).Tools }));

/** The pages draw different runs, so the selected element means nothing on the other. */
function turnTo(page: State['page']): void {
  const { thread } = useStore.getState().workspace.selection;
  updateWorkspace({ selection: { thread } });
  useStore.setState({ page, hover: undefined });
}

export function App(): ReactElement {
  const { id: page, Content } = useStore((state) => pageOf(state.page));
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
              onClick={() => each.id !== page && turnTo(each.id)}
            >
              {each.label}
            </button>
          ))}
        </nav>
        <Safeguard>
          <Tools />
        </Safeguard>
      </header>
      <Safeguard>
        <Workbench hidden={page !== 'workbench'} />
      </Safeguard>
      <Safeguard key={page}>{Content && <Content />}</Safeguard>
      <Toast />
      <DropZone />
    </>
  );
}
