import type { ReactElement } from 'react';
import { CodeBox } from './CodeBox.tsx';
import { useSettled, usePreview } from './preview-runner.ts';
import type { Wanted } from './preview.ts';
import { Problems, PreviewView } from './PreviewView.tsx';
import { learnState } from './state.ts';

const wanted: Wanted = { view: 'compare', show: ['A', 'B'] };

export function CompareTool(): ReactElement {
  const { pair } = learnState.use();
  const { value: preview, failure } = usePreview(useSettled(pair), wanted);
  return (
    <>
      <h2>Compare two layouts</h2>
      <p>
        Name them <code>A</code> and <code>B</code>. They may be layouts, tiled copies or tiled MMAs. In the workbench,
        pin one value and choose another.
      </p>
      <div className="card">
        <CodeBox label="The two values" text={pair} onChange={(text) => learnState.set({ pair: text })} />
        {failure !== undefined && (
          <p className="lesson-problem" role="alert">
            {failure}
          </p>
        )}
        {preview && <Problems preview={preview} view="compare" />}
        {preview?.values.length === 2 && <PreviewView preview={preview} view="compare" />}
        {preview && preview.values.length < 2 && <p className="lesson-problem">The text must name both A and B.</p>}
        {preview && <PreviewView preview={preview} view="picture" />}
      </div>
    </>
  );
}
