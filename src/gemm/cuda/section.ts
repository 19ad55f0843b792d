import type { PlanLayouts } from '../layouts.ts';
import { INPUTS, type Input, type Plan, ROW_MODE } from '../plan.ts';

/** What every section of the generated program is written from. */
export interface Design {
  readonly plan: Plan;
  readonly layouts: PlanLayouts;
  readonly usesTma: boolean;
  /** Blocks along M and N that share their loads. Only TMA can, so other plans have none. */
  readonly cluster: readonly [number, number] | undefined;
}

/** An input, and the names that the program has for it. */
export interface Names {
  readonly input: Input;
  /** `A` or `B`. */
  readonly X: string;
  /** `M` or `N`. */
  readonly rows: string;
  readonly mode: 0 | 1;
}

/** The code for A, and then that for B. */
export function forInputs(write: (names: Names) => string, separator = '\n'): string {
  return INPUTS.map((input) => {
    const mode = ROW_MODE[input];
    return write({ input, X: input.toUpperCase(), rows: 'MN'[mode], mode });
  })
    .filter((text) => text !== '')
    .join(separator);
}

/**
 * Tags a template of source code. A value of several lines takes the indentation of its place, and a line that holds
 * only an empty value or `false` goes.
 */
export function code(
  strings: TemplateStringsArray,
  ...values: readonly (string | number | false | undefined)[]
): string {
  const GONE = '\0';
  const text = values.reduce<string>((before, value, i) => {
    const indentation = /^ */.exec(before.slice(before.lastIndexOf('\n') + 1))![0];
    const lines = value || value === 0 ? String(value).replace(/\n(?=.)/g, `\n${indentation}`) : GONE;
    return before + lines + strings[i + 1];
  }, strings[0]);
  return text
    .split('\n')
    .filter((line) => line.trim() !== GONE)
    .join('\n')
    .replaceAll(GONE, '')
    .replace(/\n{3,}/g, '\n\n')
    .replace(/^\n|\n$/g, '');
}
