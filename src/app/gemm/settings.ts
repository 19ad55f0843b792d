import * as v from 'valibot';
import { type Outline, type Spread, arrange, outlineOf } from '../../gemm/arrangement.ts';
import { type Plan, planSchema } from '../../gemm/plan.ts';
import { presetPlan } from '../../gemm/presets.ts';
import { SHADER_KINDS } from '../../gemm/wgsl/shader.ts';
import { pageState } from '../state/page-state.ts';
import { notify } from '../state/store.ts';

const schema = v.object({
  plan: planSchema,
  /** What the layouts are arranged with when the outline changes. */
  spread: v.picklist(['swizzle', 'padding', 'none']),
  tab: v.picklist(['design', 'shader', 'run', 'sweep']),
  level: v.picklist(['grid', 'block', 'warp', 'atom', 'thread', 'copies', 'shared']),
  kind: v.picklist(SHADER_KINDS),
  /** Where a lifted plan came from, and what was assumed. */
  origin: v.optional(v.string()),
});

export type Settings = v.InferOutput<typeof schema>;

export const settings = pageState<Settings>('gemm', schema, {
  plan: presetPlan('mma'),
  spread: 'swizzle',
  tab: 'design',
  level: 'block',
  kind: 'faithful',
});

/** Whether the layouts are just those that the outline gives, so that nothing is lost by arranging them again. */
export function isArranged(plan: Plan, spread: Spread): boolean {
  const { a, b, mma } = arrange(outlineOf(plan, spread));
  const text = (parts: Pick<Plan, 'a' | 'b' | 'mma'>): string =>
    JSON.stringify(v.parse(planSchema, { ...plan, ...parts }));
  return text({ a, b, mma }) === text(plan);
}

/** Layouts that were typed or lifted can be had back. */
export function replacePlan(change: Partial<Settings> & Pick<Settings, 'plan'>): void {
  const before = settings.get();
  settings.open({ origin: undefined, ...change });
  const { plan, spread, origin } = before;
  if (!isArranged(plan, spread) && JSON.stringify(plan) !== JSON.stringify(change.plan))
    notify({
      tone: 'info',
      text: 'The plan’s own layouts were replaced.',
      actions: { Undo: () => settings.set({ plan, spread, origin }) },
    });
}

export function rearrange(change: Partial<Outline>): void {
  const { plan, spread } = settings.get();
  const outline = { ...outlineOf(plan, spread), ...change };
  replacePlan({ plan: arrange(outline), spread: outline.spread });
}

/** Arranged layouts follow the change; typed or lifted ones stay. */
export function changePlan(change: Partial<Plan>): void {
  const { plan, spread } = settings.get();
  const follows = isArranged(plan, spread) && !(change.a ?? change.b ?? change.mma);
  settings.set({ plan: follows ? arrange(outlineOf({ ...plan, ...change }, spread)) : { ...plan, ...change } });
}
