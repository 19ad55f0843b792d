import { parseFloatBits } from '../../numerics/number-text.ts';

export const MOST_VALUES = 256;

/** The bits of each float in a list, or what is wrong with it. */
export function valueList(text: string): { readonly values: readonly number[]; readonly problem?: string } {
  const words = text.split(/[\s,;[\]{}()]+/).filter(Boolean);
  if (words.length > MOST_VALUES)
    return { values: [], problem: `There are ${words.length} values, and the limit is ${MOST_VALUES}.` };
  const values = words.flatMap((word) => parseFloatBits(word) ?? []);
  const bad = words.findIndex((word) => parseFloatBits(word) === undefined);
  return bad < 0
    ? { values }
    : { values: [], problem: `Value ${bad + 1}, “${words[bad].slice(0, 24)}”, is no number.` };
}
