import { type ReactElement, useMemo } from 'react';
import type { Verdict } from '../../analysis/configuration/configuration.ts';
import type { PlanLayouts } from '../../gemm/layouts.ts';
import { LEVELS, type Level, levelPicture } from '../../gemm/pictures.ts';
import type { Plan } from '../../gemm/plan.ts';
import type { Review } from '../../gemm/review/problems.ts';
import type { Colouring } from '../../views/fills.ts';
import { IndexPicker } from '../controls/IndexPicker.tsx';
import { Icon } from '../controls/Icon.tsx';
import { Tabs } from '../controls/Tabs.tsx';
import { selectThread } from '../state/selection.ts';
import { useStore } from '../state/store.ts';
import { Figures } from './Figures.tsx';
import { PictureView } from './PictureView.tsx';
import { settings } from './settings.ts';

const levels: Readonly<Record<Level, readonly [string, Colouring]>> = {
  grid: ['Grid', 'offset'],
  block: ['Block', 'warp'],
  warp: ['Warp', 'thread'],
  atom: ['Atom', 'thread'],
  thread: ['Thread', 'value'],
  copies: ['Copies', 'thread'],
  shared: ['Shared memory', 'bank'],
};

/** They are folded away while all of them hold. */
function Checks({ verdicts }: { readonly verdicts: readonly Verdict[] }): ReactElement {
  const checks = verdicts.filter(({ check }) => check !== 'schedule');
  const held = checks.filter(({ valid }) => valid).length;
  return (
    <details open={checks.some(({ valid, warning }) => !valid || warning)}>
      <summary className="plan-passed">
        {held} of {checks.length} checks hold
      </summary>
      <ul className="plan-checks" aria-label="Checks">
        {checks.map(({ check, valid, found, limit, nearest, warning }) => (
          <li key={check} data-valid={valid}>
            <span role="img" aria-label={valid ? 'Valid' : 'Not valid'}>
              <Icon name={valid ? (warning ? 'warning' : 'check') : 'error'} />
            </span>
            <strong>{check}</strong>
            <span>
              {found}. <span className="hint">Limit: {limit}.</span>{' '}
              {nearest && <strong>Nearest valid: {nearest}.</strong>} {warning}
            </span>
          </li>
        ))}
      </ul>
    </details>
  );
}

export function DesignView({
  plan,
  layouts,
  review,
}: {
  readonly plan: Plan;
  readonly layouts: PlanLayouts;
  readonly review: Review;
}): ReactElement {
  const { level } = settings.use();
  const selected = useStore((state) => state.workspace.selection.thread) % layouts.threads;
  const thread = level === 'warp' || level === 'thread' ? selected : 0;
  const picture = useMemo(() => levelPicture(plan, layouts, level, thread), [plan, layouts, level, thread]);
  return (
    <>
      <Figures plan={plan} layouts={layouts} source={review.source} />
      <div className="pane-controls plan-levels">
        <Tabs
          label="Level"
          tabs={LEVELS.map((id) => ({ id, label: levels[id][0] }))}
          selected={level}
          onSelect={(next) => settings.set({ level: next })}
        />
        <span className="spacer" />
        {picture.threads > 1 && (
          <IndexPicker
            label="Thread"
            value={selected}
            size={picture.threads}
            onChange={(next) => selectThread(next, picture)}
          />
        )}
      </div>
      <PictureView
        key={level}
        picture={picture}
        colouring={levels[level][1]}
        opensWhole={level !== 'copies' && level !== 'shared'}
      >
        <p className="plan-caption">
          <strong>{picture.title}</strong> <span className="hint">{picture.subtitle}</span>
        </p>
      </PictureView>
      <Checks verdicts={review.verdicts} />
    </>
  );
}
