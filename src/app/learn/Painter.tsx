import { type KeyboardEvent, type ReactElement, useRef, useState } from 'react';
import { hex } from '../../views/marks.ts';
import { palettes } from '../../views/palette.ts';
import { IndexField, Picker } from '../controls/fields.tsx';
import { NumberField } from '../controls/NumberField.tsx';
import { notify, themeOf, useStore } from '../state/store.ts';
import { type Cells, MOST_PAINTED, UNPAINTED, cellsOf, painted, resized, textOf } from './painting.ts';

const moves: Readonly<Record<string, readonly [number, number]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

export function Painter({
  text,
  onChange,
}: {
  readonly text: string;
  readonly onChange: (text: string) => void;
}): ReactElement {
  const [thread, setThread] = useState<number>();
  const [[focusRow, focusColumn], setFocus] = useState([0, 0]);
  /** While the pointer is down: whether it paints or wipes. */
  const stroke = useRef<'paints' | 'wipes'>(undefined);
  const { categories, ramp } = palettes[useStore(themeOf)];
  const cells = cellsOf(text);
  const [rows, columns] = cells ? [cells.length, cells[0].length] : [4, 8];
  const replace = (next: Cells, what: string): void => {
    onChange(textOf(next));
    notify({ tone: 'info', text: what, actions: { Undo: () => onChange(text) } });
  };
  const clear = (): void => replace(resized([], rows, columns), 'The table was cleared.');
  if (!cells)
    return (
      <div className="card-bar">
        <button type="button" onClick={clear}>
          Paint a new table
        </button>
      </div>
    );

  const touch = (row: number, column: number): void => onChange(textOf(painted(cells, row, column, thread)));
  const resize = (height: number, width: number): void =>
    height < rows || width < columns
      ? replace(resized(cells, height, width), 'The table was cut.')
      : onChange(textOf(resized(cells, height, width)));
  const fillOf = (cell: string): string | undefined => {
    if (cell === UNPAINTED) return undefined;
    const shade = Math.round((Math.abs(Number(cell)) / (rows * columns)) * (ramp.length - 1));
    return hex(
      cell[0] === 'T'
        ? categories[parseInt(cell.slice(1)) % categories.length]
        : ramp[Math.min(ramp.length - 1, shade)],
    );
  };
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    if (!(event.key in moves)) return;
    const [row, column] = [focusRow + moves[event.key][0], focusColumn + moves[event.key][1]];
    if (column >= 0 && column < columns)
      event.currentTarget.querySelectorAll('button')[row * columns + column]?.focus();
    event.preventDefault();
  };
  return (
    <>
      <div className="card-bar">
        <span className="field">
          <span>Size</span>
          <NumberField
            label="Rows"
            caption=""
            value={rows}
            most={MOST_PAINTED}
            onChange={(height) => resize(height, columns)}
          />
          <NumberField
            label="Columns"
            caption="×"
            value={columns}
            most={MOST_PAINTED}
            onChange={(width) => resize(rows, width)}
          />
        </span>
        <Picker
          label="Paint"
          value={thread !== undefined}
          choices={[
            [false, 'offsets, in order'],
            [true, 'the values of thread'],
          ]}
          onChange={(owners) => setThread(owners ? 0 : undefined)}
        />
        {thread !== undefined && <IndexField label="Thread to paint" value={thread} size={1024} onChange={setThread} />}
        <span className="spacer" />
        <button type="button" className="quiet" onClick={clear}>
          Clear
        </button>
      </div>
      <div
        className="painter"
        role="group"
        aria-label="Cells to paint"
        style={{ gridTemplateColumns: `repeat(${columns}, max-content)` }}
        onKeyDown={onKeyDown}
      >
        {cells.flatMap((cellsOfRow, row) =>
          cellsOfRow.map((cell, column) => (
            <button
              key={`${row} ${column}`}
              type="button"
              aria-label={`(${row},${column}): ${cell === UNPAINTED ? 'unpainted' : cell}`}
              tabIndex={row === Math.min(focusRow, rows - 1) && column === Math.min(focusColumn, columns - 1) ? 0 : -1}
              style={{ background: fillOf(cell) }}
              onFocus={() => setFocus([row, column])}
              onPointerDown={({ pointerType }) => {
                stroke.current = pointerType === 'touch' ? undefined : cell === UNPAINTED ? 'paints' : 'wipes';
                if (stroke.current) touch(row, column);
              }}
              onPointerEnter={({ buttons }) => {
                if (buttons === 1 && stroke.current === (cell === UNPAINTED ? 'paints' : 'wipes')) touch(row, column);
              }}
              onClick={({ detail }) => (detail === 0 || !stroke.current) && touch(row, column)}
            >
              {cell === UNPAINTED ? '' : cell}
            </button>
          )),
        )}
      </div>
    </>
  );
}
