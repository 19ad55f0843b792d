import { type ReactElement, useMemo, useState } from 'react';
import type { PlanLayouts } from '../../gemm/layouts.ts';
import { type Plan, tileCounts } from '../../gemm/plan.ts';
import { type Abilities, SHADER_KINDS, type ShaderKind } from '../../gemm/wgsl/shader.ts';
import type { GemmResult } from '../../protocol/replies.ts';
import type { Bar } from '../../views/speed-chart.ts';
import { NativeGemm, useNativeResult } from '../companion/NativeGemm.tsx';
import { Blank } from '../controls/Blank.tsx';
import { IndexPicker } from '../controls/IndexPicker.tsx';
import { type Finished, runPlan, useGpu } from './gpu.ts';
import { Outcome, Progress, kindNames } from './Outcome.tsx';
import { OwnershipView } from './OwnershipView.tsx';
import { SpeedChart } from './SpeedChart.tsx';
import { NoWebGpu } from './NoWebGpu.tsx';

function adapterText({ name, software, f16, subgroupSize, matrix }: Abilities): string {
  const features = [
    f16 && 'shader-f16',
    subgroupSize && `subgroups of ${subgroupSize}`,
    matrix && 'subgroup matrices',
  ].filter(Boolean);
  return `On ${name}${software ? ', which runs on the CPU' : ''}${features.length > 0 ? `, with ${features.join(', ')}` : ''}.`;
}

/** Only a right result gets a bar. */
function shaderBars({ answer }: Finished): Bar[] {
  const result = 'result' in answer ? answer.result : undefined;
  return result?.accuracy.wrong === 0 ? [{ label: `WebGPU, ${result.kind}`, tflops: result.tflops }] : [];
}

function nativeBars(native: GemmResult | undefined): Bar[] {
  if (!native?.correct) return [];
  const bars = [{ label: 'CuTe kernel', tflops: native.kernel.tflops }];
  return native.cublas ? [...bars, { label: 'cuBLAS', tflops: native.cublas.tflops }] : bars;
}

interface RunViewProps {
  readonly plan: Plan;
  readonly layouts: PlanLayouts;
  readonly hasSource: boolean;
}

export function RunView({ plan, layouts, hasSource }: RunViewProps): ReactElement {
  const { abilities, runs, busy } = useGpu();
  const [block, setBlock] = useState(0);
  const blocks = tileCounts(plan)[0] * tileCounts(plan)[1];
  const watched = Math.min(block, blocks - 1);
  const current = useMemo(
    () =>
      SHADER_KINDS.flatMap((kind): (Finished & { kind: ShaderKind })[] =>
        runs[kind] && JSON.stringify(runs[kind].plan) === JSON.stringify(plan) ? [{ kind, ...runs[kind] }] : [],
      ),
    [runs, plan],
  );
  const native = useNativeResult(plan);
  const bars = useMemo(() => [...current.flatMap(shaderBars), ...nativeBars(native)], [current, native]);
  const faithful = current.find(({ kind }) => kind === 'faithful');
  const ownership = faithful && 'result' in faithful.answer ? faithful.answer.result.ownership : undefined;
  const onCuda = (
    <>
      <NativeGemm plan={plan} disabled={!hasSource} />
      {bars.length > 1 && <SpeedChart title="Speed" bars={bars} />}
    </>
  );
  if (abilities === null) {
    return (
      <>
        {onCuda}
        <NoWebGpu plan={plan} hasSource={hasSource} />
      </>
    );
  }
  return (
    <>
      <div className="pane-controls plan-actions">
        <button
          type="button"
          className="primary"
          disabled={!abilities}
          onClick={() => void runPlan(plan, SHADER_KINDS, watched)}
        >
          Run both
        </button>
        {SHADER_KINDS.map((kind) => (
          <button key={kind} type="button" disabled={!abilities} onClick={() => void runPlan(plan, [kind], watched)}>
            {kindNames[kind]} only
          </button>
        ))}
        <IndexPicker label="Record block" value={watched} size={blocks} onChange={setBlock} />
        <Progress />
        {abilities && !busy && <span className="hint">{adapterText(abilities)}</span>}
      </div>
      <ul className="plan-checks" aria-label="Results" aria-live="polite">
        {current.map(({ kind, answer }) => (
          <Outcome key={kind} kind={kind} answer={answer} />
        ))}
      </ul>
      {onCuda}
      {faithful && ownership && (
        <OwnershipView plan={plan} layouts={layouts} ownership={ownership} block={faithful.watched} />
      )}
      {current.length === 0 && (
        <Blank title="Run this plan on WebGPU">
          The faithful shader has the plan’s own partitions and swizzles, and records which thread touches which
          element. The fast one keeps the block tiles, and is tuned for speed. Both are compared with a reference on the
          CPU.
        </Blank>
      )}
    </>
  );
}
