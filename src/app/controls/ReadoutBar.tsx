import type { ReactElement, ReactNode } from 'react';
import { useStore } from '../state/store.ts';

/** A field with no value is left out. */
export type Field = readonly [label: string, value: string | number | undefined];

interface ReadoutBarProps {
  readonly fields?: readonly Field[];
  /** Shown when there are no fields. */
  readonly hint: string;
  readonly children?: ReactNode;
}

export function ReadoutBar({ fields, hint, children }: ReadoutBarProps): ReactElement {
  const isHovering = useStore((state) => state.hover !== undefined);
  return (
    // Speech follows the keyboard, not every move of the pointer.
    <div className="readout" role="status" aria-label="Readout" aria-live={isHovering ? 'off' : 'polite'}>
      <div>
        {fields ? (
          <dl>
            {fields.map(
              ([label, text]) =>
                text !== undefined && (
                  <div key={label} data-field={label}>
                    <dt>{label}</dt>
                    <dd>{text}</dd>
                  </div>
                ),
            )}
          </dl>
        ) : (
          <p className="hint">{hint}</p>
        )}
        {children}
      </div>
    </div>
  );
}
