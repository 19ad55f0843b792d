import { count } from '../../algebra/format.ts';
import { CAPABILITIES } from '../../atoms/capability.ts';
import { type Spread, arrange, outlineOf } from '../../gemm/arrangement.ts';
import type { Plan } from '../../gemm/plan.ts';
import { type Problem, type Review, reviewPlan } from '../../gemm/review/problems.ts';
import { capitalised } from '../../views/sentence.ts';

// For each fault of a plan, the smallest change that ends it. Each is found by trying it.

export interface PlanFix {
  readonly label: string;
  readonly plan: Plan;
}

export interface Fault extends Problem {
  readonly fix?: PlanFix;
}

/** The field beside which a failed check stands, by the first word of its name. */
const FIELDS: Readonly<Record<string, string>> = {
  stages: 'tile',
  shared: 'tile',
  cluster: 'cluster',
  alignment: 'problem',
};

function faultsIn({ problems, verdicts }: Review): Problem[] {
  const failed = verdicts.filter(({ valid }) => !valid);
  return [
    ...problems,
    ...failed.map(({ check, found, limit }) => ({
      field: `${FIELDS[check.split(' ')[0]] ?? 'cc'}.${check}`,
      message: `${capitalised(check)}: ${found}. The limit is ${limit}`,
    })),
  ];
}

function* changesFor(
  { field, message }: Problem,
  plan: Plan,
  spread: Spread,
  { verdicts }: Review,
): Generator<PlanFix> {
  const arranged = (change: Partial<Plan>): Plan => arrange(outlineOf({ ...plan, ...change }, spread));
  const [group, part] = field.split('.');
  const nearest = verdicts.find(({ check }) => check === part)?.nearest ?? '';
  const triple = (of: readonly number[], map: (extent: number) => number): Plan['tile'] => [
    map(of[0]),
    map(of[1]),
    map(of[2]),
  ];
  if (group === 'alpha' || group === 'beta')
    yield { label: `Round ${group}`, plan: { ...plan, [group]: Math.round(plan[group]) } };
  if (group === 'cluster') {
    const [m = plan.cluster[0], n = plan.cluster[1]] = nearest.match(/\d+/g)?.map(Number) ?? [];
    yield { label: `Use ${m}×${n}×1`, plan: arranged({ cluster: [m, n, 1] }) };
  }
  if (group === 'problem') {
    const problem = triple(plan.problem, (extent) => Math.ceil(extent / 16) * 16);
    yield { label: `Pad to ${problem.join('×')}`, plan: arranged({ problem }) };
  }
  const stages = Number(/^(\d+) stage/.exec(nearest)?.[1]);
  if (stages > 0 && stages !== plan.stages)
    yield { label: `Use ${count(stages, 'stage')}`, plan: arranged({ stages }) };
  const cc = Number(/needs SM(\d+)/.exec(message)?.[1]);
  if (CAPABILITIES.includes(cc)) yield { label: `Target SM${cc}`, plan: { ...plan, cc } };
  yield { label: 'Reset the layouts', plan: arranged({}) };
  for (const most of [256, 128, 64]) {
    const tile = triple(plan.tile, (extent) => Math.min(most, Math.max(16, 2 ** Math.round(Math.log2(extent)))));
    yield { label: `Use a ${tile.join('×')} tile`, plan: arranged({ tile }) };
  }
}

export function faultsOf(plan: Plan, spread: Spread, review: Review): Fault[] {
  const faults = faultsIn(review);
  const helps = ({ plan: next }: PlanFix, { field }: Problem): boolean => {
    const after = reviewPlan(next);
    const left = faultsIn(after);
    const isNew = (each: Problem): boolean => !faults.some((old) => old.field === each.field);
    return after.layouts !== undefined && !left.some((each) => each.field === field || isNew(each));
  };
  return faults.map((fault) => {
    for (const fix of changesFor(fault, plan, spread, review)) if (helps(fix, fault)) return { ...fault, fix };
    return fault;
  });
}
