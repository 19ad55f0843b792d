import type { AccessSummary, AnalysedReport } from '../../analysis/access/summary.ts';
import { cudaSource } from '../../gemm/cuda/source.ts';
import type { Plan } from '../../gemm/plan.ts';
import { accessKey } from '../state/keys.ts';
import { openWorkspace } from '../state/documents.ts';
import { type Workspace, newWorkspace } from '../state/workspace.ts';

function workspaceOf({ cc }: Plan, source: string): Workspace {
  return { ...newWorkspace('gemm.cu', source), options: { arch: `sm_${cc}` } };
}

export function openSource(
  plan: Plan,
  source: string,
  shown?: { readonly report: AnalysedReport; readonly access: AccessSummary },
): void {
  const access = shown && { key: accessKey(shown.report, shown.access) };
  openWorkspace({ ...workspaceOf(plan, source), access }, 'the plan’s source');
}

/** The interpreter runs every thread, so it gets two tiles each way at most, with the same ragged edges. */
export function executeOnCpu(plan: Plan): void {
  const [m, n, k] = plan.problem.map((extent, i) =>
    Math.min(extent, plan.tile[i] + (extent % plan.tile[i] || plan.tile[i])),
  );
  openWorkspace(
    { ...workspaceOf(plan, cudaSource({ ...plan, problem: [m, n, k] })), execution: { open: true, reference: 'gemm' } },
    'the plan’s source',
  );
}

export function openLayout(name: string, layout: string): void {
  openWorkspace(newWorkspace(`${name}.cute`, `${name} = ${layout}\n`), `the layout of ${name}`);
}
