import { type ReactElement, useState } from 'react';
import * as v from 'valibot';
import { type Plan, planSchema } from '../../gemm/plan.ts';
import { messageOf } from '../state/store.ts';
import { settings } from './settings.ts';

function readPlan(text: string): Plan | string {
  try {
    const { success, output, issues } = v.safeParse(planSchema, JSON.parse(text));
    return success ? output : `${v.getDotPath(issues[0]) ?? 'The plan'}: ${issues[0].message}`;
  } catch (error) {
    return messageOf(error);
  }
}

/** The plan as the JSON that `cutescope gemm` reads. Text that is no plan stays until it is fixed or dropped. */
export function PlanText({ plan }: { readonly plan: Plan }): ReactElement {
  const [draft, setDraft] = useState<string>();
  const read = draft === undefined ? plan : readPlan(draft);
  const change = (text: string): void => {
    setDraft(text);
    const next = readPlan(text);
    if (typeof next !== 'string') settings.set({ plan: next, origin: undefined });
  };
  const lines = Object.entries(plan).map(([key, value]) => `  "${key}": ${JSON.stringify(value)}`);
  return (
    <details className="plan-text">
      <summary>As JSON</summary>
      <textarea
        aria-label="The plan as JSON"
        aria-invalid={typeof read === 'string'}
        spellCheck={false}
        rows={16}
        value={draft ?? `{\n${lines.join(',\n')}\n}`}
        onChange={({ target }) => change(target.value)}
        onBlur={() => typeof read !== 'string' && setDraft(undefined)}
      />
      {typeof read === 'string' && (
        <p className="plan-problem" role="alert">
          <span>{read}</span>
          <button type="button" className="link" onClick={() => setDraft(undefined)}>
            Show the plan again
          </button>
        </p>
      )}
    </details>
  );
}
