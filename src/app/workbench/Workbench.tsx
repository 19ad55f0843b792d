import type { CSSProperties, ReactElement } from 'react';
import { Splitter } from '../controls/Splitter.tsx';
import { Editor } from '../editor/Editor.tsx';
import { useStore } from '../state/store.ts';
import { Dock } from './Dock.tsx';
import { Pictures } from './Pictures.tsx';
import { SourceBar } from './SourceBar.tsx';
import { Values } from './Values.tsx';

export function Workbench(): ReactElement {
  const { columns, rows } = useStore((state) => state.preferences);
  const enlarged = useStore((state) => state.enlarged);
  const shares = { '--columns': `${columns * 100}%`, '--rows': `${rows * 100}%` } as CSSProperties;
  return (
    <main className={enlarged ? 'workbench enlarged' : 'workbench'} style={shares}>
      <section className="source" aria-label="Source">
        <SourceBar />
        <Editor />
      </section>
      <Pictures />
      <Values />
      <Dock />
      <Splitter side="columns" />
      <Splitter side="rows" />
    </main>
  );
}
