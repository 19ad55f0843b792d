import { greatest } from 'd3';
import { type ReactElement, type ReactNode, useMemo } from 'react';
import { count } from '../../algebra/format.ts';
import type { AccessSummary, AnalysedReport, Cost } from '../../analysis/access/summary.ts';
import { MOST_REGISTERS, costsOf } from '../../gemm/costs.ts';
import type { PlanLayouts } from '../../gemm/layouts.ts';
import type { Plan } from '../../gemm/plan.ts';
import { Verdict } from '../banks/Verdict.tsx';
import { costText } from '../../service/accesses.ts';
import { useTrial } from '../state/trial.ts';
import { openSource } from './source.ts';

function Figure({
  name,
  value,
  children,
}: {
  readonly name: string;
  readonly value: ReactNode;
  readonly children: ReactNode;
}): ReactElement {
  return (
    <div data-figure={name}>
      <dt>{name}</dt>
      <dd>{value}</dd>
      <dd className="hint">{children}</dd>
    </div>
  );
}

/** The compiler merges a thread's neighbouring loads, so that is what the GPU runs. */
function costOf({ merged, wavefronts, ideal }: AccessSummary): Cost | undefined {
  return merged ?? (wavefronts === undefined || ideal === undefined ? undefined : { wavefronts, ideal });
}

function sharedAccesses({ accesses }: AnalysedReport): AccessSummary[] {
  return accesses.filter(({ space }) => space === 'shared');
}

function excess(access: AccessSummary): number {
  const cost = costOf(access);
  return cost ? cost.wavefronts / cost.ideal : 1.01;
}

const chooseNone = (): undefined => undefined;

/** Read off a run of the plan's CUDA source, so that it is what the workbench says of that source. */
function Conflicts({ plan, source }: { readonly plan: Plan; readonly source?: string }): ReactElement {
  const { cc } = plan;
  const request = useMemo(
    () => (source ? { text: source, options: { arch: `sm_${cc}` }, choose: chooseNone } : undefined),
    [source, cc],
  );
  const { value, failure, pending } = useTrial(request);
  const figure = (shown: ReactNode, detail: ReactNode): ReactElement => (
    <Figure name="Bank conflicts" value={shown}>
      {detail}
    </Figure>
  );
  if (pending) return figure('…', 'counting');
  const error = value?.report.diagnostics.find(({ severity }) => severity === 'error');
  if (!value || !source || error) return figure('unknown', error?.message ?? failure ?? 'the plan has no source');
  const accesses = sharedAccesses(value.report);
  const worst = greatest(accesses, excess);
  const cost = worst && costOf(worst);
  if (!worst) return figure(<Verdict tone="clean" text="none" />, 'no thread reads or writes the tiles');
  if (!cost) return figure('unknown', worst.unknown);
  if (cost.wavefronts <= cost.ideal)
    return figure(<Verdict tone="clean" text="none" />, `in ${count(accesses.length, 'place')} in the source`);
  return figure(
    <Verdict tone="conflict" text={costText(cost)} />,
    <button
      type="button"
      className="link"
      onClick={() => openSource(plan, source, { report: value.report, access: worst })}
    >
      {`${worst.op} on ${worst.buffer}`}
    </button>,
  );
}

const kib = (bytes: number): string => `${Number((bytes / 1024).toFixed(1))} KiB`;

export function Figures({
  plan,
  layouts,
  source,
}: {
  readonly plan: Plan;
  readonly layouts: PlanLayouts;
  readonly source?: string;
}): ReactElement {
  const { sharedPerStage, shared, registers, occupancy, bytesPerFlop } = useMemo(
    () => costsOf(plan, layouts),
    [plan, layouts],
  );
  const spills = registers.total > MOST_REGISTERS;
  return (
    <dl className="plan-figures">
      <Figure name="Shared memory" value={`${kib(sharedPerStage)} a stage`}>
        {`${kib(shared)} in ${count(plan.stages, 'stage')}`}
      </Figure>
      <Figure
        name="Registers"
        value={
          spills ? <Verdict tone="conflict" text={`about ${registers.total}: spills`} /> : `about ${registers.total}`
        }
      >
        {`${registers.sums} accumulators, ${registers.fragments} fragments, ${registers.other} allowed for the rest`}
      </Figure>
      <Figure name="Occupancy" value={`${occupancy.warps} of ${occupancy.mostWarps} warps`}>
        {`${count(occupancy.blocks, 'block')} an SM, limited by ${occupancy.limitedBy}`}
      </Figure>
      <Conflicts plan={plan} source={source} />
      <Figure name="Bytes per flop" value={Number(bytesPerFlop.toPrecision(3))}>
        {`${Number((1 / bytesPerFlop).toPrecision(3))} flops for each byte that a block reads`}
      </Figure>
    </dl>
  );
}
