import { type ComponentType, type ReactElement, useLayoutEffect, useState } from 'react';
import { themeOf, useStore } from '../state/store.ts';
import { Workbench } from '../workbench/Workbench.tsx';
import { DropZone } from './DropZone.tsx';
import { Toast } from './Toast.tsx';
import { ExamplesMenu, ExportMenu, ShareButton, ThemeMenu } from './tools.tsx';

const pages: readonly { readonly label: string; readonly Page: ComponentType }[] = [
  { label: 'Workbench', Page: Workbench },
];

export function App(): ReactElement {
  const [page, setPage] = useState(pages[0]);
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
            <button key={each.label} type="button" aria-current={each === page && 'page'} onClick={() => setPage(each)}>
              {each.label}
            </button>
          ))}
        </nav>
        <ExamplesMenu />
        <ExportMenu />
        <ThemeMenu />
        <ShareButton />
      </header>
      <page.Page />
      <Toast />
      <DropZone />
    </>
  );
}
