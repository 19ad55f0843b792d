import type { ReactElement } from 'react';
import type { Plan } from '../../gemm/plan.ts';
import { Blank } from '../controls/Blank.tsx';
import { findAdapter } from './gpu.ts';
import { executeOnCpu } from './source.ts';

export function NoWebGpu({ plan, hasSource }: { readonly plan: Plan; readonly hasSource: boolean }): ReactElement {
  const actions = (
    <div className="pane-controls">
      <button type="button" className="primary" disabled={!hasSource} onClick={() => executeOnCpu(plan)}>
        Execute on the CPU
      </button>
      <button type="button" onClick={() => void findAdapter()}>
        Look again
      </button>
    </div>
  );
  return (
    <Blank icon="warning" title="This browser has no WebGPU" action={actions}>
      It offers no adapter here. The workbench can execute the plan’s CUDA source on the CPU, for up to two tiles each
      way, and compare the result with a reference.
    </Blank>
  );
}
