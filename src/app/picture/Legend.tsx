import { type ReactElement, useMemo } from 'react';
import type { Picture } from '../../analysis/pictures/picture.ts';
import type { Colouring } from '../../views/fills.ts';
import { legend } from '../../views/legend.ts';

interface LegendProps {
  readonly picture: Picture;
  readonly colouring: Colouring;
  readonly thread: number;
}

export function Legend({ picture, colouring, thread }: LegendProps): ReactElement {
  const entries = useMemo(() => legend(picture, colouring), [picture, colouring]);
  return (
    <ul className="legend" aria-label="Legend">
      {picture.threads > 0 && (
        <li>
          <i className="sign sign-selected" /> selected thread
        </li>
      )}
      {picture.followsThread && <li>As thread {thread} sees it</li>}
      {entries.map(({ sign, text }) => (
        <li key={text}>
          {typeof sign === 'string' ? <i className={`sign sign-${sign}`} /> : <code>{sign.text}</code>} {text}
        </li>
      ))}
      {picture.notes.map((note, i) => (
        <li key={i} className="note">
          {note}
        </li>
      ))}
    </ul>
  );
}
