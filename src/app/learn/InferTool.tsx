import { type ReactElement, useMemo } from 'react';
import { CuteError } from '../../algebra/error.ts';
import { count } from '../../algebra/format.ts';
import { bare } from '../../algebra/plain-numbers.ts';
import { type Reading, inferLayout } from '../../analysis/explain/inference/infer.ts';
import { Picker } from '../controls/fields.tsx';
import { openWorkspace } from '../state/documents.ts';
import { newWorkspace } from '../state/workspace.ts';
import { CodeBox } from './CodeBox.tsx';
import { useSettled } from './preview-runner.ts';
import { Painter } from './Painter.tsx';
import { UNPAINTED, cellsOf } from './painting.ts';
import { learnState } from './state.ts';

const readings = [
  ['auto', 'whatever it looks like'],
  ['table', 'offsets, by row and column'],
  ['list', 'offsets, in index order'],
  ['owners', 'threads, by row and column'],
] as const;

function findingOf(text: string, reading: Reading | 'auto'): { layout?: string; remark: string } {
  const left =
    cellsOf(text)
      ?.flat()
      .filter((cell) => cell === UNPAINTED).length ?? 0;
  if (left > 0) return { remark: `${count(left, 'cell')} to paint. Click or drag over them in order.` };
  try {
    const inference = inferLayout(text, reading === 'auto' ? undefined : reading, 'table');
    if ('reason' in inference) return { remark: `No layout fits: ${inference.reason}.` };
    const meanings = {
      list: 'It maps each index to its offset.',
      table: 'It maps (row, column) to the offset.',
      owners: `It maps (thread, value) to a place in the ${inference.tile?.join('×')} tile, counted down the columns.`,
    };
    return { layout: bare(inference.layout), remark: meanings[inference.reading] };
  } catch (error) {
    if (error instanceof CuteError) return { remark: `This cannot be read: ${error.message}.` };
    throw error;
  }
}

export function InferTool(): ReactElement {
  const { table, reading } = learnState.use();
  const settled = useSettled(table);
  const { layout, remark } = useMemo(() => findingOf(settled, reading), [settled, reading]);
  const setTable = (text: string): void => learnState.set({ table: text });
  return (
    <>
      <h2>Infer a layout</h2>
      <p>
        Paste a table of offsets, the output of <code>print_layout</code>, or a table of owners such as <code>T3</code>{' '}
        or <code>T3V1</code>. Or clear the grid, and paint one. You get the layout, swizzled if need be, or the reason
        why there is none.
      </p>
      <div className="card">
        <CodeBox label="Table" text={table} onChange={setTable} />
        <Painter text={table} onChange={setTable} />
      </div>
      <div className="card">
        <div className="finding" role="status" aria-label="Inferred layout">
          {layout && <code>{layout}</code>}
          <p>{remark}</p>
        </div>
        <div className="card-bar">
          <Picker
            label="Read the table as"
            value={reading}
            choices={readings}
            onChange={(next) => learnState.set({ reading: next })}
          />
          <span className="spacer" />
          {layout && (
            <button
              type="button"
              className="quiet"
              onClick={() => openWorkspace(newWorkspace('Inferred layout', `inferred = ${layout}\n`), 'the layout')}
            >
              Open in the workbench
            </button>
          )}
        </div>
      </div>
    </>
  );
}
