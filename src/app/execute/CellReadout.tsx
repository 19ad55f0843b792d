import { type ReactElement, useMemo } from 'react';
import type { Values } from '../../analysis/execution/result.ts';
import { writerSentence } from '../../analysis/execution/wording.ts';
import { CELL, type Picture } from '../../analysis/pictures/picture.ts';
import { elementAt } from '../../views/element.ts';
import { contentText, valueText } from '../../views/heat.ts';
import { read } from '../../views/reading.ts';
import { capitalised } from '../../views/sentence.ts';
import { type Field, ReadoutBar } from '../controls/ReadoutBar.tsx';
import { useAnswer } from '../state/answer.ts';
import { selectedSpot } from '../state/selection.ts';
import { useStore } from '../state/store.ts';
import { LineLink } from './LineLink.tsx';
import { useSession } from './session.ts';
import { changeExecution } from './settings.ts';

const digits = 7;

function WriterOf({ name, cell }: { readonly name: string; readonly cell: string }): ReactElement {
  const executor = useSession((session) => session.executor);
  const question = useMemo(
    () => executor && (() => executor.writer(name, cell.split(',').map(Number))),
    [executor, name, cell],
  );
  const { value, pending } = useAnswer(question);
  const writer = value?.found;
  if (pending || !value) return <p className="execute-writer hint">Running that block again…</p>;
  const sentence = writerSentence(writer);
  const stopThere = (): void =>
    writer &&
    changeExecution({
      line: writer.span.line,
      file: writer.span.file,
      block: [...writer.block],
      visit: writer.visit,
      name: undefined,
    });
  return (
    <p className="execute-writer">
      <span>
        {capitalised(sentence)}
        {writer && (
          <>
            , on <LineLink span={writer.span} callers={writer.callers} />
          </>
        )}
        .
      </span>
      {writer && (
        <button type="button" onClick={stopThere}>
          Stop there
        </button>
      )}
    </p>
  );
}

interface CellReadoutProps {
  readonly shown: Values;
  /** The picture on the screen, which lacks the holders. */
  readonly drawn: Picture;
  /** Whether it is an output, whose cells have writers. */
  readonly isWritten: boolean;
}

export function CellReadout({ shown, drawn, isWritten }: CellReadoutProps): ReactElement {
  const selection = useStore((state) => state.workspace.selection);
  const hovered = useStore((state) => state.hover?.spot);
  const selected = selectedSpot(drawn, selection);
  const spot = hovered && drawn.grids.includes(hovered.grid) ? hovered : selected;
  const [grid] = shown.picture.grids;
  const { contents } = grid;
  let fields: Field[] | undefined;
  if (spot && contents) {
    const { cell } = spot;
    const { coordinate, holder, offset } = read({ grid, cell }, selection.thread);
    const state = contents.states[cell];
    const expected = state === CELL.absent ? undefined : contents.expected?.[cell];
    fields = [
      ['Coordinate', coordinate],
      ['Value', contentText(contents, cell, digits) || undefined],
      ['Expected', expected === undefined ? undefined : valueText(expected, digits)],
      ['Verdict', expected === undefined ? undefined : state === CELL.wrong ? 'wrong' : 'right'],
      ['Offset', offset],
      ['Held by', holder && `T${holder.thread} V${holder.value}`],
    ];
  }
  const { row, column } = selected ? elementAt(selected) : { row: 0, column: 0 };
  const cell = [row, column, ...drawn.pages.map(({ index }) => index)].join();
  return (
    <ReadoutBar
      fields={fields}
      hint={`Point at a cell to read it.${isWritten ? ' Click it to find the thread that wrote it.' : ''}`}
    >
      {isWritten && selected && selected.cell === spot?.cell && <WriterOf name={shown.name} cell={cell} />}
    </ReadoutBar>
  );
}
