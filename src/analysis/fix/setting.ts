import type { Cost } from '../access/summary.ts';

/** Values by name, as source text. */
export type Setting = Readonly<Record<string, string>>;

export interface SweepRow {
  readonly setting: Setting;
  readonly verdict: 'clean' | 'conflicts' | 'incomplete' | 'error';
  /** The wavefronts are those of the kernel's worst shared access. */
  readonly counts?: Cost & {
    readonly kernel: string;
    readonly conflicts: number;
    readonly sharedBytes: number;
    /** How many an SM has room for. */
    readonly blocks: number;
  };
  /** The first error, why the answer is incomplete, or a warning about something else than costs. */
  readonly remark?: string;
}

/** A sweep that names nothing of the program, or is not written as one. */
export class SweepError extends Error {}

const MOST_SETTINGS = 64;

/** Splits at the commas that are not inside brackets, so that a value may be `Shape<_8,_8>` or `(8, 8)`. */
export function splitList(text: string): string[] {
  const items = [''];
  let depth = 0;
  for (const character of text) {
    depth += Number('<([{'.includes(character)) - Number('>)]}'.includes(character));
    if (character === ',' && depth === 0) items.push('');
    else items[items.length - 1] += character;
  }
  return items.map((item) => item.trim());
}

/** Every combination of the values of axes such as `BK=8,16,32`. */
export function settingsOf(axes: readonly string[]): Setting[] {
  let settings: Setting[] = [{}];
  for (const axis of axes) {
    const [, name, list = ''] = /^\s*([A-Za-z_][\w.:]*)\s*=(.*)$/.exec(axis) ?? [];
    const values = splitList(list);
    if (values.includes('')) throw new SweepError(`a sweep is written NAME=VALUE,VALUE,…, and this is "${axis}"`);
    if (Object.hasOwn(settings[0], name)) throw new SweepError(`\`${name}\` is swept twice`);
    if (settings.length * values.length > MOST_SETTINGS)
      throw new SweepError(`a sweep may have ${MOST_SETTINGS} combinations at most`);
    settings = settings.flatMap((setting) => values.map((value) => ({ ...setting, [name]: value })));
  }
  return settings;
}
