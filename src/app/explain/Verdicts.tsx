import { type ReactElement, useMemo } from 'react';
import { CuteError } from '../../algebra/error.ts';
import { type Compared, type Verdict, compareValues } from '../../analysis/explain/comparison/verdicts.ts';
import './explain.css';

function verdictsOn([a, b]: readonly Compared[]): Verdict[] {
  try {
    return compareValues(a, b);
  } catch (error) {
    if (error instanceof CuteError) return [{ subject: 'Not compared', text: error.message }];
    throw error;
  }
}

/** Compares two values. `pair` should keep its identity until it changes. */
export function Verdicts({ pair }: { readonly pair: readonly Compared[] }): ReactElement {
  const verdicts = useMemo(() => verdictsOn(pair), [pair]);
  return (
    <div className="verdicts" role="status" aria-label="Comparison" tabIndex={0}>
      {verdicts.map(({ subject, text }, i) => (
        <p key={i}>
          <strong>{subject}:</strong> {text}
        </p>
      ))}
    </div>
  );
}
