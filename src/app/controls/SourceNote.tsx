import type { ReactElement, ReactNode } from 'react';
import { Icon } from './Icon.tsx';

interface SourceNoteProps {
  readonly tone: 'info' | 'warning' | 'error';
  /** Buttons, by their labels. */
  readonly actions?: Readonly<Record<string, () => void>>;
  readonly children: ReactNode;
}

/** A strip below the editor, which stays for as long as it is true. */
export function SourceNote({ tone, actions = {}, children }: SourceNoteProps): ReactElement {
  return (
    <div className={`source-note source-note-${tone}`} role={tone === 'error' ? 'alert' : undefined}>
      <Icon name={tone} />
      <p>{children}</p>
      {Object.entries(actions).map(([label, act]) => (
        <button key={label} type="button" onClick={act}>
          {label}
        </button>
      ))}
    </div>
  );
}
