import type { Mapping, Tiler } from '../../../algebra/layout.ts';
import type { CopyAtom } from '../../../atoms/tiled-copy.ts';
import type { MmaAtom } from '../../../atoms/tiled-mma.ts';

/** Writes values as one language's expressions. Each throws a `CuteError` for what the language cannot say. */
export interface Writer {
  term(value: Tiler | Mapping): string;
  copy(value: CopyAtom): string;
  mma(value: MmaAtom): string;
}

/** A call with one argument on each line. */
export function tallCall(callee: string, args: readonly string[]): string {
  return `${callee}(${args.map((arg) => `\n    ${arg}`).join(',')})`;
}
