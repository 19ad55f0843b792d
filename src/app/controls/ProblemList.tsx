import type { ReactElement } from 'react';
import type { Diagnostic } from '../../machine/report.ts';
import { Icon } from './Icon.tsx';
import { placeLabel } from '../state/files.ts';
import { goTo } from '../state/showing.ts';

export const severityOrder = ['error', 'warning', 'info'];

export function ProblemList({ diagnostics }: { readonly diagnostics: readonly Diagnostic[] }): ReactElement {
  const sorted = diagnostics.toSorted(
    (a, b) =>
      severityOrder.indexOf(a.severity) - severityOrder.indexOf(b.severity) ||
      a.file.localeCompare(b.file) ||
      a.line - b.line,
  );
  return (
    <ul className="problems">
      {sorted.map(({ severity, message, ...place }, i) => (
        <li key={i}>
          <button type="button" onClick={() => goTo(place)}>
            <span role="img" aria-label={severity}>
              <Icon name={severity} />
            </span>
            <span className="message">{message}</span>
            <span className="value-line">
              {placeLabel(place)}:{place.column}
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}
