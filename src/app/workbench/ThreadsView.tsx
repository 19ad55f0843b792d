import { type ReactElement, useMemo, useState } from 'react';
import type { Colouring } from '../../views/fills.ts';
import { Blank } from '../controls/Blank.tsx';
import { Stepper } from '../controls/fields.tsx';
import { useAnswer } from '../state/answer.ts';
import { useStore } from '../state/store.ts';
import { Drawing } from '../picture/Drawing.tsx';
import { Readout } from '../picture/Readout.tsx';

/** Which thread touches which element on one line, and the thread-value layout that equals it. */
export function ThreadsView({ access }: { readonly access: number }): ReactElement | null {
  const run = useStore((state) => state.run);
  const [pass, setPass] = useState(0);
  const [colouring, setColouring] = useState<Colouring>();
  const { value, failure } = useAnswer(
    useMemo(() => run && (() => run.threads({ access, pass })), [run, access, pass]),
  );
  const picture = useMemo(() => value && { ...value, notes: value.notes.slice(1) }, [value]);
  if (failure !== undefined || value?.grids.length === 0)
    return <Blank title="Nothing to draw">{failure ?? value?.notes[0]}</Blank>;
  if (!value || !picture) return null;
  const [passes] = value.pages;
  return (
    <>
      <div className="pane-controls">
        <p className="thread-value" role="status" aria-label="Thread-value layout">
          {value.notes[0]}
        </p>
        {passes?.names && (
          <Stepper label={passes.label} value={passes.index} labels={passes.names} onChange={setPass} />
        )}
      </div>
      <Drawing picture={picture} wanted={colouring} onColouring={setColouring} />
      <Readout picture={picture} />
    </>
  );
}
