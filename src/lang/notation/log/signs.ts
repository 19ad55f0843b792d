import { OnDemand } from '../../runtime/on-demand.ts';
import type * as reader from './reader.ts';

// Whether a text is what a program or a compiler printed. What reads such a text loads only when one comes.

export const logReader = new OnDemand<typeof reader>(() => import('./reader.ts'));

const CUTE_TYPE = /cute::(?:C|tuple|Layout)<(?:cute::|\(int\)|\d|C<|tuple<|int\b)/;
const COMPILER_WORDS = /\b(?:error|note|warning)(?: #?\w+(?:-D)?)?: |required from|instantiation of|\[with /;
const LAYOUT = /\):\([-_\d(?]|_\d+:_-?\d/;
const CODE =
  /^[ \t\f]*(?:#[ \t]*(?:include|define)\b|import \w|from [\w.]+ import |def \w+\(|@cute\.|__global__|template ?<|(?:auto|using|Tensor) \w+ =)/m;
const PROSE =
  /^\s*(?:[$%] |\[|[-+=]{5}|(?:Tiled|Thr)(?:MMA|Copy)\s*$|(?:MMA|Copy)_Atom\s*$|[A-Za-z][^=()]{0,200}(?:: |:\(|:$)|[A-Za-z]\w*[ \t]+(?!o\s)(?:\w|\([-_\d(,) ]+:))/;

/** Notation names such a type in no other way, and C++ that spells one out declares something with it. */
export function isCompilerMessage(text: string): boolean {
  return (
    CUTE_TYPE.test(text) &&
    (COMPILER_WORDS.test(text.replace(/\/\/.*|\/\*[^]*?(?:\*\/|$)/g, '')) || !/[;=#{]/.test(text))
  );
}

/** A log has a printed layout, and a line that is no notation. `isKnown` tells the names that notation has. */
export function isLog(text: string, isKnown: (name: string) => boolean = () => false): boolean {
  if (isCompilerMessage(text)) return true;
  if (!LAYOUT.test(text) || CODE.test(text)) return false;
  const lines = text.split(/[\r\n]+/).map((line) => line.slice(0, 2000).replace(/(#|\/\/|").*|\s\?\s.*/, ''));
  return (
    (lines.some((line) => LAYOUT.test(line) && !/[;{]\s*$/.test(line)) || /layout<"/.test(text)) &&
    lines.some((line) => PROSE.test(line) && !isKnown(/\w+/.exec(line)?.[0] ?? ''))
  );
}
