import type { Input } from './report.ts';

/** An input that nothing gave, as a search for better values needs it. */
export interface Guess {
  readonly name: string;
  readonly text: string;
  /** Whether the compiler knows it, as it does a template argument. */
  readonly isConstant: boolean;
  readonly isFloat?: boolean;
  /** The `origin` of its value, by which a copy of it is known. Absent if the program reads it from a text. */
  readonly origin?: string;
  /** Its other values, where it has only a few: those of a flag, an enum or an element type. */
  others: readonly string[];
}

/** What a pointer points to is data whichever buffer it is, a float is no part of an address, and a stream only orders launches. */
export const isHarmless = ({ name, value }: Input): boolean =>
  /^(|global_buffer<[^(]*>\(\)|\d*\.\d+f?)$/.test(value) || /(^|[._])(stream|handle)$/.test(name);
