import type { ReactElement, ReactNode } from 'react';
import type { Plan } from '../../gemm/plan.ts';
import { Icon } from '../controls/Icon.tsx';
import { findAdapter } from './gpu.ts';
import { executeOnCpu } from './source.ts';

export function Trouble({
  title,
  action,
  children,
}: {
  readonly title: string;
  readonly action?: ReactNode;
  readonly children: ReactNode;
}): ReactElement {
  return (
    <div className="blank" role="alert">
      <Icon name="warning" />
      <h3>{title}</h3>
      <p>{children}</p>
      {action}
    </div>
  );
}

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
    <Trouble title="This browser has no WebGPU" action={actions}>
      It offers no adapter here. The workbench can execute the plan’s CUDA source on the CPU, for up to two tiles each
      way, and compare the result with a reference.
    </Trouble>
  );
}
