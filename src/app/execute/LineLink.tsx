import { Fragment, type ReactElement } from 'react';
import type { Span } from '../../machine/span.ts';
import { lineLabel } from '../state/files.ts';
import { goTo } from '../state/showing.ts';

/** A line, and the calls that lead to it, as links into the editor. */
export function LineLink({ span, callers }: { readonly span: Span; readonly callers: readonly Span[] }): ReactElement {
  return (
    <>
      {[span, ...callers.toReversed()].map((place, i) => (
        <Fragment key={i}>
          {i > 0 && ', from '}
          <button type="button" className="link" onClick={() => goTo(place)}>
            {lineLabel(place)}
          </button>
        </Fragment>
      ))}
    </>
  );
}
