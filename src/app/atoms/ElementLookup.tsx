import type { ReactElement } from 'react';
import { type Holding, bitsText, feedsOf, holdingsOf, rangeText, threadText } from '../../analysis/atoms/lookup.ts';
import type { Part, Sheet } from '../../analysis/atoms/sheet.ts';
import { numberList } from '../../views/reading.ts';
import { IndexPicker } from '../controls/IndexPicker.tsx';
import { Picker } from '../controls/fields.tsx';
import { useStore } from '../state/store.ts';
import { type Focus, selectCell, useFocus } from './focus.ts';

/** The PTX manual has a0, a1, … for an MMA's values, and Ra0, Ra1, … for their registers. */
export function registerName({ packing }: Part, register: string): string {
  return packing?.valuePrefix ? `R${packing.valuePrefix}${register.slice(packing.prefix.length)}` : register;
}

export function locationText({ picture }: Sheet, { part, row, column }: Focus): string {
  if (part.place) return part.place(row, column);
  const held = holdingsOf(part, row, column);
  const [first] = held;
  if (!first) return 'No thread holds it.';
  const threads = [...new Set(held.map(({ thread }) => thread))];
  const who = threads.length > 1 ? `threads ${numberList(threads)}` : threadText(first.thread, picture.threads);
  if (first.addresses) return `In shared memory. Its row’s address comes from ${who}.`;
  const stored = part.packing?.group ? ', if it is stored' : '';
  return `Held by ${who} as ${part.packing?.valuePrefix ?? 'value '}${first.value}${first.bits && part.packing ? `, in ${registerName(part, bitsText(first.bits, part.packing))}${stored}` : ''}.`;
}

function supplier(part: Part, holding: Holding | undefined): string {
  return holding
    ? `T${holding.thread} ${registerName(part, holding.bits?.register ?? '')}`
    : part.grid.label.includes('TMEM')
      ? 'TMEM'
      : 'shared';
}

function Feeds({ sheet, focus }: { readonly sheet: Sheet; readonly focus: Focus }): ReactElement {
  const [a, b] = sheet.parts;
  const { row, column } = focus;
  return (
    <table className="feeds" aria-label={`The inputs of C[${row}][${column}]`}>
      <thead>
        <tr>
          <th scope="col">k</th>
          <th scope="col">A[{row}][k] from</th>
          <th scope="col">B[k][{column}] from</th>
        </tr>
      </thead>
      <tbody>
        {feedsOf(sheet, row, column).map((feed) => (
          <tr key={feed.first}>
            <th scope="row">{rangeText(feed.first, feed.count)}</th>
            <td>{supplier(a, feed.a)}</td>
            <td>{supplier(b, feed.b)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Which thread and register hold a cell, and what it goes with. */
export function ElementLookup({ sheet }: { readonly sheet: Sheet }): ReactElement {
  const isHovering = useStore((state) => state.hover !== undefined);
  const focus = useFocus(sheet) ?? { part: sheet.parts[0], row: 0, column: 0 };
  const { part, row, column } = focus;
  const { rows, columns } = part.grid;
  const move = (change: Partial<Focus>): void => selectCell(sheet, { ...focus, ...change });
  return (
    <section aria-label="Element">
      <div className="lookup">
        <Picker
          label="Element"
          value={part}
          choices={sheet.parts.map((each) => [each, each.name])}
          onChange={(next) => move({ part: next })}
        />
        <IndexPicker
          caption={rows.label}
          label={`Row (${rows.label})`}
          value={row}
          size={rows.size}
          onChange={(next) => move({ row: next })}
        />
        <IndexPicker
          caption={columns.label}
          label={`Column (${columns.label})`}
          value={column}
          size={columns.size}
          onChange={(next) => move({ column: next })}
        />
      </div>
      <p className="answer" role="status" aria-label="Where the element is" aria-live={isHovering ? 'off' : 'polite'}>
        <code>
          {part.name}[{row}][{column}]
        </code>{' '}
        {locationText(sheet, focus)} <span className="hint">{part.role?.(row, column)}</span>
      </p>
      {sheet.cooperate && part === sheet.parts[2] && <Feeds sheet={sheet} focus={focus} />}
    </section>
  );
}
