import { type ReactElement, useDeferredValue, useEffect, useMemo } from 'react';
import { reviewPlan } from '../../gemm/review/problems.ts';
import { capitalised } from '../../views/sentence.ts';
import { Blank } from '../controls/Blank.tsx';
import { Tabs, tabLabel } from '../controls/Tabs.tsx';
import { DesignView } from './DesignView.tsx';
import { findAdapter } from './gpu.ts';
import { faultsOf } from './faults.ts';
import { PlanForm } from './PlanForm.tsx';
import { PlanText } from './PlanText.tsx';
import { RunView } from './RunView.tsx';
import { settings } from './settings.ts';
import { ShaderView } from './ShaderView.tsx';
import { openSource } from './source.ts';
import { SweepView } from './SweepView.tsx';
import './gemm.css';

export function GemmPage(): ReactElement {
  const { plan: typed, tab, origin, spread } = settings.use();
  // The form answers at once, and the pictures follow.
  const plan = useDeferredValue(typed);
  const review = useMemo(() => reviewPlan(plan), [plan]);
  const { layouts, problems, verdicts, source } = review;
  const faults = useMemo(() => faultsOf(plan, spread, review), [plan, spread, review]);
  useEffect(() => void findAdapter(), []);
  const tabs = [
    { id: 'design', label: tabLabel('Design', verdicts.filter(({ valid }) => !valid).length, ' failed', 'error') },
    { id: 'shader', label: 'Shader' },
    { id: 'run', label: 'Run' },
    { id: 'sweep', label: 'Sweep' },
  ] as const;
  return (
    <main className="sandbox gemm">
      <section aria-label="Plan">
        <div className="bar">
          <h2>{tabLabel('Plan', problems.length, problems.length > 1 ? ' problems' : ' problem', 'error')}</h2>
          <span className="spacer" />
          <button type="button" disabled={!source} onClick={() => source && openSource(plan, source)}>
            Open as CuTe source
          </button>
        </div>
        <div className="scroll">
          {origin && <p className="plan-origin">{origin}</p>}
          <PlanForm problems={faults} />
          <PlanText plan={typed} />
        </div>
      </section>
      <section className="pane" aria-label="GEMM" aria-busy={plan !== typed}>
        <div className="bar">
          <Tabs label="View" tabs={tabs} selected={tab} onSelect={(next) => settings.set({ tab: next })} />
          <span className="spacer" />
          <code className="hint">C = alpha · A · Bᵀ + beta · C</code>
        </div>
        {!layouts && (
          <Blank icon="warning" title="The parts of this plan do not fit together">
            {capitalised(problems[0].message)}.
          </Blank>
        )}
        {layouts && tab === 'design' && <DesignView plan={plan} layouts={layouts} review={review} />}
        {layouts && tab === 'shader' && <ShaderView plan={plan} />}
        {layouts && tab === 'run' && <RunView plan={plan} layouts={layouts} hasSource={source !== undefined} />}
        {layouts && tab === 'sweep' && <SweepView plan={plan} hasSource={source !== undefined} />}
      </section>
    </main>
  );
}
