import { type ReactElement, useMemo } from 'react';
import { atomSheet, compareSheets, factsOf } from '../../analysis/atoms/comparison.ts';
import type { Sheet } from '../../analysis/atoms/sheet.ts';
import type { Entry } from '../../atoms/catalogue/spelled.ts';
import { Blank } from '../controls/Blank.tsx';
import { locationText } from './ElementLookup.tsx';
import { factLabel } from './Facts.tsx';
import { useFocus } from './focus.ts';
import { SheetDrawing } from './SheetView.tsx';

function Side({ sheet }: { readonly sheet: Sheet }): ReactElement {
  const focus = useFocus(sheet);
  return (
    <>
      <SheetDrawing sheet={sheet} />
      <p className="answer side-answer">
        {focus ? (
          `${focus.part.name}[${focus.row}][${focus.column}]: ${locationText(sheet, focus)}`
        ) : (
          <span className="hint">Point at a cell to read it.</span>
        )}
      </p>
    </>
  );
}

/** The shown atom beside the pinned one. */
export function Comparison({ entries }: { readonly entries: readonly [Entry, Entry] }): ReactElement {
  const [entry, pinned] = entries;
  const sheets = useMemo(() => [entry, pinned].map(atomSheet), [entry, pinned]);
  const findings = useMemo(() => (sheets[0] && sheets[1] ? compareSheets(sheets[0], sheets[1]) : []), [sheets]);
  const facts = entries.map(factsOf);
  const fields = [...new Set(facts.flatMap((each) => [...each.keys()]))];
  return (
    <div className="atom-comparison">
      <div className="panes">
        {sheets.map((sheet, i) => (
          <article key={i} className="pane" aria-label={`${i === 0 ? 'Shown' : 'Pinned'}: ${entries[i].name}`}>
            <header>
              <span className="count">{i === 0 ? 'shown' : 'pinned'}</span>
              <code title={entries[i].name}>{entries[i].name}</code>
            </header>
            {sheet ? (
              <Side sheet={sheet} />
            ) : (
              <Blank title="No picture" icon="info">
                Its size comes from the tensors that it is given.
              </Blank>
            )}
          </article>
        ))}
      </div>
      <div className="scroll differences" role="group" aria-label="Differences" tabIndex={0}>
        <ul>
          {findings.map((finding) => (
            <li key={finding}>{finding}</li>
          ))}
        </ul>
        <table>
          <tbody>
            {fields.map((field) => {
              const [one, other] = facts.map((each) => each.get(field) ?? 'none');
              return (
                <tr key={field} data-same={one === other}>
                  <th scope="row">{factLabel(field)}</th>
                  <td>
                    <code>{one}</code>
                  </td>
                  <td>{one === other ? 'the same' : <code>{other}</code>}</td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
    </div>
  );
}
