import { type ReactElement, useMemo, useState } from 'react';
import type { Stop } from '../../analysis/journey/journey.ts';
import { moveFocus } from '../controls/focus.ts';
import { useAnswer } from '../state/answer.ts';
import { placeLabel } from '../state/files.ts';
import { goToStop } from '../state/following.ts';
import { useStore } from '../state/store.ts';

export function JourneyList(): ReactElement {
  const run = useStore((state) => state.run);
  const followed = useStore((state) => state.followed);
  const thread = useStore((state) => state.workspace.selection.thread);
  const { value, failure, pending } = useAnswer(
    useMemo(() => run && followed && (() => run.follow(followed.element)), [run, followed]),
  );
  const [visited, setVisited] = useState<Stop>();
  if (!followed) {
    return (
      <div className="scroll">
        <p className="hint">
          Click a cell of a tile in global or shared memory, and its way through the kernel is listed here.
        </p>
      </div>
    );
  }
  const stops = value?.stops ?? [];
  const visit = (stop: Stop): void => {
    const next = stop === visited ? stop.threads[stop.threads.indexOf(thread) + 1] : undefined;
    setVisited(stop);
    // A run that fails here has already reported why.
    goToStop(stops, stops.indexOf(stop), next).catch(() => undefined);
  };
  return (
    <>
      <div className="list-tools">
        <span className="field">
          <span>Following</span> <code>{followed.name}</code>
        </span>
      </div>
      <div
        className="scroll"
        aria-busy={pending}
        onKeyDown={(event) => moveFocus(event, '.stop', ['ArrowUp', 'ArrowDown'])?.click()}
      >
        <ol className="journey" aria-label="Stops">
          {stops.map((stop, i) => (
            <li key={i}>
              <button
                type="button"
                className="value stop"
                aria-current={stop === visited}
                title={stop.threads.length > 1 ? 'Click again for its next thread' : undefined}
                onClick={() => visit(stop)}
              >
                <span className="stop-number">{i + 1}</span> <code className="value-name">{stop.op}</code>{' '}
                <span>{stop.text}</span> <span className="value-line">{placeLabel(stop)}</span>
              </button>
            </li>
          ))}
        </ol>
        {(failure ?? value?.notes.join(' ')) && <p className="hint">{failure ?? value?.notes.join(' ')}</p>}
      </div>
    </>
  );
}
