import { greatestIndex } from 'd3';
import { type ReactElement, useMemo } from 'react';
import type { Plan } from '../../gemm/plan.ts';
import type { Bar } from '../../views/speed-chart.ts';
import type { RunAnswer } from '../../workers/gpu.ts';
import { Blank } from '../controls/Blank.tsx';
import { type Sweep, runSweep, useGpu } from './gpu.ts';
import { Progress } from './Outcome.tsx';
import { replacePlan } from './settings.ts';
import { SpeedChart } from './SpeedChart.tsx';
import { NoWebGpu } from './NoWebGpu.tsx';

/** Only a right result has a speed. */
function speedOf(answer: RunAnswer | undefined): number | undefined {
  return answer && 'result' in answer && answer.result.accuracy.wrong === 0 ? answer.result.tflops : undefined;
}

function bestOf({ answers }: Sweep): number {
  const best = greatestIndex(answers, (answer) => speedOf(answer) || 0) ?? -1;
  return speedOf(answers[best]) ? best : -1;
}

function barsOf(sweep: Sweep): Bar[] {
  const best = bestOf(sweep);
  return sweep.candidates.map(({ label }, i) => {
    const answer = sweep.answers.at(i);
    const tflops = speedOf(answer);
    const trouble =
      answer && tflops === undefined ? ('failure' in answer ? answer.failure : 'wrong result') : undefined;
    return { label, tflops, note: i === best ? 'best' : trouble, stressed: i === best };
  });
}

export function SweepView({ plan, hasSource }: { readonly plan: Plan; readonly hasSource: boolean }): ReactElement {
  const { abilities, sweep, busy } = useGpu();
  const bars = useMemo(() => sweep && barsOf(sweep), [sweep]);
  if (abilities === null) return <NoWebGpu plan={plan} hasSource={hasSource} />;
  const best = sweep?.candidates[bestOf(sweep)];
  const swept = sweep?.candidates.at(0)?.plan;
  // The best plan differs from the one that was swept only in its tiling, so it may replace no other.
  const isCurrent = [sweep?.plan, best?.plan].some((each) => JSON.stringify(each) === JSON.stringify(plan));
  return (
    <>
      <div className="pane-controls plan-actions">
        <button
          type="button"
          className={best && isCurrent ? '' : 'primary'}
          disabled={!abilities}
          onClick={() => void runSweep(plan)}
        >
          Start the sweep
        </button>
        {best && isCurrent && (
          <button
            type="button"
            className="primary"
            onClick={() => replacePlan({ plan: best.plan, spread: best.spread })}
          >
            Use the best: {best.label}
          </button>
        )}
        <Progress />
        {sweep && swept && (
          <span className="hint" role="status">
            {`${sweep.answers.length} of ${sweep.candidates.length} plans run, for ${swept.a.type} at ${swept.problem.join('×')}.`}
            {!isCurrent && ' The plan has changed since, so sweep again.'}
          </span>
        )}
      </div>
      {bars && swept ? (
        <div className="scroll" role="group" aria-label="Sweep" tabIndex={0}>
          <SpeedChart title="Sweep of the fast shader" bars={bars} />
        </div>
      ) : (
        <Blank title={sweep && !busy ? 'No plan of the sweep can run here' : 'Find the fastest tiling'}>
          {sweep && !busy
            ? 'Each has a problem, or passes a limit of the adapter. Run this plan to see which.'
            : 'The sweep runs the fast shader on this problem under other tiles, each with swizzled, padded and plain shared memory, and checks every result.'}
        </Blank>
      )}
    </>
  );
}
