import type { ReactElement } from 'react';
import {
  type MeasuredLine,
  type PrintedValue,
  type VerifiedValue,
  printedValueText,
  wavefrontsText,
} from '../../protocol/replies.ts';
import { Headings } from '../controls/Headings.tsx';
import { type Place, placeLabel } from '../state/files.ts';
import { goTo } from '../state/showing.ts';
import { Mark } from './JobParts.tsx';

const MOST_ROWS = 500;

function LineCell({ place }: { readonly place: Place }): ReactElement {
  return (
    <td>
      <button
        type="button"
        className="link"
        aria-label={`Go to line ${placeLabel(place)}`}
        onClick={() => goTo({ file: place.file, line: place.line })}
      >
        {placeLabel(place)}
      </button>
    </td>
  );
}

/** An atom's traits take many lines, which matter only where they differ. */
function Value({ value, isWhole }: { readonly value: PrintedValue; readonly isWhole: boolean }): ReactElement {
  const text = printedValueText(value);
  return <code title={text}>{isWhole ? text : text.replace(/\n[^]*/, ' …')}</code>;
}

export function VerifiedTable({ values }: { readonly values: readonly VerifiedValue[] }): ReactElement {
  const sorted = values.toSorted((a, b) => Number(b.agreement === 'different') - Number(a.agreement === 'different'));
  return (
    <table className="job-table" aria-label="Verified values">
      <Headings columns={['Verdict', 'Line', 'Name', 'The real CuTe']} />
      <tbody>
        {sorted.slice(0, MOST_ROWS).map(({ agreement, name, ours, real, note, ...place }, i) => (
          <tr key={i}>
            <td>
              <Mark agreement={agreement} />
            </td>
            <LineCell place={place} />
            <th scope="row">
              <code>{name}</code>
            </th>
            <td>
              {real && <Value value={real} isWhole={agreement === 'different'} />}
              {agreement === 'different' && ours && (
                <p className="hint">
                  cutescope has <Value value={ours} isWhole />
                </p>
              )}
              {note && <p className="hint">{note}</p>}
            </td>
          </tr>
        ))}
        {values.length > MOST_ROWS && (
          <tr>
            <td colSpan={4} className="hint">
              {values.length - MOST_ROWS} more are not listed. <code>cutescope verify</code> lists them all.
            </td>
          </tr>
        )}
      </tbody>
    </table>
  );
}

export function MeasuredTable({ lines }: { readonly lines: readonly MeasuredLine[] }): ReactElement {
  return (
    <table className="job-table" aria-label="Wavefronts for one instruction">
      <Headings columns={['Verdict', 'Line', 'Access', 'Predicted', 'Measured wavefronts']} />
      <tbody>
        {lines.map(({ agreement, op, predicted, measured, note, ...place }, i) => (
          <tr key={i}>
            <td>
              <Mark agreement={agreement} />
            </td>
            <LineCell place={place} />
            <th scope="row">
              <code>{op}</code>
              {lines.some(({ kernel }) => kernel !== place.kernel) && (
                <span className="hint job-kernel" title={place.kernel}>
                  {place.kernel}
                </span>
              )}
            </th>
            <td>{predicted ? wavefrontsText(predicted) : '–'}</td>
            <td>
              {measured && (
                <>
                  {wavefrontsText(measured)}{' '}
                  <span className="hint">over {measured.instructions.toLocaleString('en')} instructions</span>
                </>
              )}
              {note && <p className="hint">{note}</p>}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
