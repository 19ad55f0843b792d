import { type ReactElement, useMemo } from 'react';
import type { DerivationRequest } from '../../analysis/explain/derivation/derivation.ts';
import { useAnswer } from '../state/answer.ts';
import { useStore } from '../state/store.ts';
import { DerivationView } from './DerivationView.tsx';

/** The derivation of one of the workbench's values. */
export function StepsPane({ binding, round }: DerivationRequest): ReactElement {
  const run = useStore((state) => state.run);
  const thread = useStore((state) => state.workspace.selection.thread);
  const { value, failure } = useAnswer(
    useMemo(() => run && (() => run.derive({ binding, round, thread })), [run, binding, round, thread]),
  );
  if (value) return <DerivationView derivation={value} />;
  return (
    <div className="blank">{failure !== undefined && <p role="alert">The steps could not be made: {failure}</p>}</div>
  );
}
