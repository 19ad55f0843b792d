import { type CSSProperties, type ReactElement, type ReactNode, Suspense, lazy, useEffect, useRef } from 'react';
import { Splitter } from '../controls/Splitter.tsx';
import { SourceNotes } from '../disk/SourceNotes.tsx';
import { Editor } from '../editor/Editor.tsx';
import { useStore } from '../state/store.ts';
import { Dock } from './Dock.tsx';
import { FileTabs } from './FileTabs.tsx';
import { VerdictBar, hasKernels } from './Kernels.tsx';
import { Lists } from './Lists.tsx';
import { Pictures } from './Pictures.tsx';
import { SourceBar } from './SourceBar.tsx';

const ExecuteView = lazy(async () => ({ default: (await import('../execute/ExecuteView.tsx')).ExecuteView }));

interface WorkbenchProps {
  readonly hidden: boolean;
  /** Stands under the editor. */
  readonly notice: ReactNode;
}

/** It is hidden, not removed, behind another page, so that the editor keeps its history. */
export function Workbench({ hidden, notice }: WorkbenchProps): ReactElement {
  const { columns, rows } = useStore((state) => state.preferences);
  const enlarged = useStore((state) => state.enlarged);
  const executes = useStore((state) => state.workspace.execution?.open);
  const report = useStore((state) => state.report);
  const main = useRef<HTMLElement>(null);
  const document = useStore((state) => state.document);
  // On a phone the editor is below the picture, which a new text should open on.
  useEffect(() => void main.current?.scrollTo(0, 0), [document]);
  const shares = { '--columns': `${columns * 100}%`, '--rows': `${rows * 100}%` } as CSSProperties;
  return (
    <main ref={main} className={enlarged ? 'workbench enlarged' : 'workbench'} style={shares} hidden={hidden}>
      <section className="source" aria-label="Source">
        <SourceBar />
        <FileTabs />
        <Editor />
        <SourceNotes />
        {notice}
      </section>
      {executes ? (
        <Suspense>
          <ExecuteView />
        </Suspense>
      ) : (
        <>
          <Pictures />
          <Lists />
        </>
      )}
      <Dock />
      {!executes && hasKernels(report) && <VerdictBar report={report} />}
      <Splitter side="columns" />
      <Splitter side="rows" />
    </main>
  );
}
