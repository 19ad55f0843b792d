import { type ReactElement, useMemo } from 'react';
import { count } from '../../algebra/format.ts';
import { type Slot, cellsHeld, registersHeld, rangeText } from '../../analysis/atoms/lookup.ts';
import type { Part, Sheet } from '../../analysis/atoms/sheet.ts';
import { WARP } from '../../tensor/hardware.ts';
import { IndexPicker } from '../controls/IndexPicker.tsx';
import { selectThread } from '../state/selection.ts';
import { useStore } from '../state/store.ts';
import { registerName } from './ElementLookup.tsx';
import { type Focus, selectCell, useFocus } from './focus.ts';

/** More slots than this have no room for a label each. */
const MOST_LABELS = 8;
const ROW_BITS = 128;

const slotText = ({ row, column, columns }: Slot): string => `${row},${rangeText(column, columns)}`;

function packingText(slots: readonly Slot[]): string {
  const [{ from, to, columns }] = slots;
  const bits = count(to - from + 1, 'bit');
  if (columns > 1) return `${columns / 2} of each ${columns} columns in ${bits}, low bits first`;
  return slots.length > 1 ? `${slots.length} × ${bits} in a register, low bits first` : `${bits}, one to a register`;
}

interface PartProps {
  readonly sheet: Sheet;
  readonly part: Part;
  readonly thread: number;
  readonly focus: Focus | undefined;
}

function Registers({ sheet, part, thread, focus }: PartProps): ReactElement | null {
  const registers = useMemo(() => registersHeld(part, thread), [part, thread]);
  if (registers.length === 0) return null;
  const [{ slots: sample }] = registers;
  const isFocus = ({ row, column, columns }: Slot): boolean =>
    focus?.part === part && focus.row === row && focus.column >= column && focus.column < column + columns;
  const { valuePrefix } = part.packing ?? {};
  const bits = sample[0].to - sample[0].from + 1;
  return (
    <div className="held" data-part={part.name}>
      <h3>
        {part.name} <span className="hint">{packingText(sample)}</span>
      </h3>
      <ul data-slots={Math.min(sample.length * (sample[0].columns > 1 || valuePrefix ? 2 : 1), 4)}>
        {registers.map(({ name, slots }) => (
          <li key={name}>
            <code title="Register">{registerName(part, name)}</code>
            <span className="register" data-dense={slots.length > 4}>
              {slots.map((slot) => (
                // The fields above and the picture's arrow keys reach the same cells.
                <span
                  key={slot.value}
                  title={`${part.name}[${slot.row}][${rangeText(slot.column, slot.columns)}]: value ${slot.value}, bits ${rangeText(slot.from, bits)}`}
                  data-focus={isFocus(slot)}
                  onClick={() => isFocus(slot) || selectCell(sheet, { part, row: slot.row, column: slot.column })}
                >
                  {slots.length <= 4 && valuePrefix && <b>{`${valuePrefix}${slot.value} `}</b>}
                  {slots.length <= MOST_LABELS && (slots.length > 4 ? `${slot.row},${slot.column}` : slotText(slot))}
                </span>
              ))}
            </span>
            {slots.length > MOST_LABELS && <code>{`${slotText(slots[0])} … ${slotText(slots.at(-1)!)}`}</code>}
          </li>
        ))}
      </ul>
    </div>
  );
}

function Addresses({ sheet, part, thread }: PartProps): ReactElement {
  const length = ROW_BITS / (sheet.parts.find(({ packing }) => packing)?.packing?.valueBits ?? 16);
  const starts = cellsHeld(part, thread).filter(({ value }) => value % length === 0);
  return (
    <div className="held" data-part={part.name}>
      <h3>
        {part.name}{' '}
        <span className="hint">
          {starts.length > 0 ? 'gives the address of the 16 bytes at' : 'this lane’s address is not read'}
        </span>
      </h3>
      <code>{starts.map(({ row, column }) => `[${row}][${column}]`).join(', ')}</code>
    </div>
  );
}

/** What one thread holds, register by register. */
export function ThreadLookup({ sheet }: { readonly sheet: Sheet }): ReactElement | null {
  const thread = useStore((state) => state.workspace.selection.thread);
  const focus = useFocus(sheet);
  const { picture, parts } = sheet;
  const shown = parts.filter(({ packing, grid }) => packing ?? grid.holders?.rowAddress);
  const takesPart = useMemo(
    () => picture.grids.some(({ holders }) => holders?.thread.includes(thread)),
    [picture, thread],
  );
  if (shown.length === 0) return null;
  return (
    <section aria-label="Thread">
      <div className="lookup">
        <IndexPicker
          label="Thread"
          value={thread}
          size={picture.threads}
          onChange={(next) => selectThread(next, picture)}
        />
        {picture.threads > WARP && (
          <span className="hint">
            warp {Math.floor(thread / WARP)}, lane {thread % WARP}
          </span>
        )}
      </div>
      {!takesPart && <p className="hint">This thread takes no part.</p>}
      {shown.map((part) => {
        const Held = part.packing ? Registers : Addresses;
        return takesPart && <Held key={part.name} sheet={sheet} part={part} thread={thread} focus={focus} />;
      })}
    </section>
  );
}
