import { type ReactElement, type ReactNode, useMemo } from 'react';
import type { Sheet } from '../../analysis/atoms/sheet.ts';
import { useThreadRange } from '../state/thread-range.ts';
import { Drawing } from '../picture/Drawing.tsx';
import { ElementLookup } from './ElementLookup.tsx';
import { useFocus } from './focus.ts';
import { settings } from './settings.ts';
import { ThreadLookup } from './ThreadLookup.tsx';

export function SheetDrawing({ sheet }: { readonly sheet: Sheet }): ReactElement {
  const { colouring } = settings.use();
  const { part, row = 0, column = 0 } = useFocus(sheet) ?? {};
  const linked = useMemo(() => part?.linked?.(row, column), [part, row, column]);
  return (
    <Drawing
      picture={sheet.picture}
      linked={linked}
      opensWhole={sheet.opensWhole}
      wanted={colouring}
      onColouring={(next) => settings.set({ colouring: next })}
    />
  );
}

interface SheetViewProps {
  readonly sheet: Sheet | undefined;
  /** Stands in for a sheet that there is not. */
  readonly blank: ReactNode;
  readonly above?: ReactNode;
  /** Before and after the lookups. */
  readonly first?: ReactNode;
  readonly last?: ReactNode;
}

/** A picture, with the lookups beside it. */
export function SheetView({ sheet, blank, above, first, last }: SheetViewProps): ReactElement {
  useThreadRange(sheet?.picture.threads ?? 0);
  return (
    <div className="sheet">
      <div className="pane">
        {above}
        {sheet ? <SheetDrawing sheet={sheet} /> : blank}
      </div>
      <div className="inspector scroll" role="group" aria-label="Lookups" tabIndex={0}>
        {first}
        {sheet && <ElementLookup sheet={sheet} />}
        {sheet && <ThreadLookup sheet={sheet} />}
        {last}
      </div>
    </div>
  );
}
