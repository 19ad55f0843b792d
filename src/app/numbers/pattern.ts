import { hex, rounding } from '../../numerics/anatomy.ts';
import type { DataType } from '../../numerics/data-type.ts';
import { numberText } from '../../numerics/number-text.ts';
import { FLOAT } from '../../numerics/scalar-type.ts';
import { type Settings, settings } from './settings.ts';

/** The bits that a format shows for the float with the bits `input`. */
export function patternIn({ type, cpp }: DataType, input: number, { flipped, side }: Settings): number {
  if (flipped?.format === cpp) return flipped.pattern % 2 ** type.bits;
  return type === FLOAT ? input : rounding(type, input, 'round_to_nearest', side).pattern;
}

export function flipTo({ type, cpp }: DataType, pattern: number): void {
  const value = type.decode(pattern);
  // A NaN's payload can be typed only as bits.
  const text = type === FLOAT && Number.isNaN(value) ? hex(pattern, 32) : numberText(value);
  settings.set({ value: text, format: cpp, flipped: { format: cpp, pattern } });
}
