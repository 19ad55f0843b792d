import { type ReactElement, useMemo, useState } from 'react';
import { type Derivation, type DerivationStep, openingPath } from '../../analysis/explain/derivation/derivation.ts';
import { animationsOf } from '../../analysis/explain/animations/choice.ts';
import { AnimationPlayer } from './AnimationPlayer.tsx';
import { StepTree, type TreeState } from './StepTree.tsx';

function opening(derivation: Derivation): TreeState {
  const path = openingPath(derivation);
  return { chosen: path.join('.'), open: new Set(path.map((_, i) => path.slice(0, i + 1).join('.'))) };
}

/** The chosen step and those around it, outermost first. */
function stepsTo(steps: readonly DerivationStep[], [index, ...rest]: readonly string[]): DerivationStep[] {
  const step = steps[Number(index)];
  return step ? [step, ...stepsTo(step.steps, rest)] : [];
}

/** The tree of steps, above the picture of the chosen one. A line of arithmetic keeps that of its operation. */
export function DerivationView({ derivation }: { readonly derivation: Derivation }): ReactElement {
  const { calls, notes } = derivation;
  const shape = openingPath(derivation).join();
  const [own, setOwn] = useState<TreeState & { shape: string }>();
  const isValid = own?.shape === shape && stepsTo(calls, own.chosen.split('.')).length === own.chosen.split('.').length;
  const state = isValid ? own : opening(derivation);
  const { chosen } = state;
  const pictured = useMemo(() => {
    for (const step of stepsTo(calls, chosen.split('.')).reverse()) {
      const animations = animationsOf(step);
      if (animations.length > 0) return { animations, title: step.expression || (step.result ?? '') };
    }
    return undefined;
  }, [calls, chosen]);
  return (
    <div className="derivation">
      {calls.length > 0 && <StepTree calls={calls} state={state} onChange={(next) => setOwn({ ...next, shape })} />}
      {notes.length > 0 && <p className="derivation-notes">{notes.join(' ')}</p>}
      {pictured && <AnimationPlayer {...pictured} />}
    </div>
  );
}
