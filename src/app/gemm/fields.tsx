import type { ReactElement } from 'react';
import { PLAN_LIMITS } from '../../gemm/plan.ts';
import { replacePlan } from './settings.ts';
import type { Fault } from './faults.ts';
import { Icon } from '../controls/Icon.tsx';
import { NumberField } from '../controls/NumberField.tsx';

interface TripleProps {
  readonly label: string;
  readonly value: readonly [number, number, number];
  readonly most: number;
  readonly onChange: (value: [number, number, number]) => void;
}

export function TripleField({ label, value, most, onChange }: TripleProps): ReactElement {
  const set = (i: number, extent: number): void => onChange(value.with(i, extent) as [number, number, number]);
  return (
    <>
      {[...'MNK'].map((mode, i) => (
        <NumberField
          key={mode}
          label={`${label} ${mode}`}
          caption={mode}
          value={value[i]}
          most={most}
          onChange={(extent) => set(i, extent)}
        />
      ))}
    </>
  );
}

interface LayoutFieldProps {
  readonly label: string;
  readonly caption: string;
  readonly value: string;
  readonly invalid: boolean;
  readonly wide?: boolean;
  readonly onChange: (value: string) => void;
}

export function LayoutField({ label, caption, value, invalid, wide, onChange }: LayoutFieldProps): ReactElement {
  return (
    <label className={`field plan-layout${wide ? ' wide' : ''}`}>
      <span>{caption}</span>
      <input
        type="text"
        aria-label={label}
        aria-invalid={invalid}
        spellCheck={false}
        autoComplete="off"
        maxLength={PLAN_LIMITS.text}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    </label>
  );
}

/** The problems whose field starts with one of `fields`. */
export function FieldProblems({
  problems,
  fields,
}: {
  readonly problems: readonly Fault[];
  readonly fields: readonly string[];
}): ReactElement {
  return (
    <>
      {problems
        .filter(({ field }) => fields.includes(field.split('.')[0]))
        .map(({ field, message, fix }) => (
          <p key={field} className="plan-problem">
            <Icon name="error" />
            <span>
              {message}
              {fix && (
                <button type="button" onClick={() => replacePlan({ plan: fix.plan })}>
                  {fix.label}
                </button>
              )}
            </span>
          </p>
        ))}
    </>
  );
}

export function named<T extends string | number>(
  values: readonly T[],
  text: (value: T) => string = String,
): [T, string][] {
  return values.map((value) => [value, text(value)]);
}
