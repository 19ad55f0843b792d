// Whether a text is what a program or a compiler printed. What reads such a text loads only when one comes.

const CUTE_TYPE = /cute::(?:C|tuple|Layout)<(?:cute::|\(int\)|\d|C<|tuple<|int\b)/;
/** Before any quote on their line, since a program may print the same words. */
const COMPILER_WORDS =
  /^[^"\n]{0,2000}?(?:\b(?:error|note|warning)(?: #?\w+(?:-D)?)?: |required from|instantiation of)/m;
const LAYOUT = /\):\([-_\d(?]|_\d+:_-?\d/;
const CODE =
  /^[ \t\f]*(?:#[ \t]*(?:include|define)\b|import \w|from [\w.]+ import |def \w+\(|@cute\.|__global__|template ?<|(?:auto|using|Tensor) \w+ =)/m;
const PROSE =
  /^\s*(?:[$%] |\[|[-+=]{5}|(?:Tiled|Thr)(?:MMA|Copy)\s*$|(?:MMA|Copy)_Atom\s*$|[A-Za-z][^=()]{0,200}(?:: |:\(|:$)|[A-Za-z]\w*[ \t]+(?!o\s)(?:\w|\([-_\d(,) ]+:))/;

/** Values side by side with no operator between them, a word after a value, or a result after a call. */
const RESULTS = /^[-\s\d_(),:@|]*[\d)]\s+(?:[\d(_]|->|(?!o\b)[a-z])|^[^=]*(?:\)\s*= |=[^=]*\s\w+=)/;

/** Notation names such a type in no other way, and C++ that spells one out has statements. */
export function isCompilerMessage(text: string): boolean {
  if (!CUTE_TYPE.test(text) || /^[ \t\f]*#[ \t]*include\b/m.test(text)) return false;
  const code = text.replace(/\/\/.*|\/\*[^]*?(?:\*\/|$)/g, '');
  return COMPILER_WORDS.test(code) || !/[;{][ \t\r]*$|\b(?:using|auto) \w+ =/m.test(code);
}

/** A log has a printed layout, and a line that is no notation. `isKnown` tells the names that notation has. */
export function isLog(text: string, isKnown: (name: string) => boolean = () => false): boolean {
  if (isCompilerMessage(text)) return true;
  if (!LAYOUT.test(text) || CODE.test(text)) return false;
  const lines = text.split(/[\r\n]+/).map((line) => line.slice(0, 2000).replace(/(#|\/\/|").*|\s\?\s.*/, ''));
  return (
    (lines.some((line) => LAYOUT.test(line) && !/[;{]\s*$/.test(line)) || /layout<"/.test(text)) &&
    lines.some((line) => RESULTS.test(line) || (PROSE.test(line) && !isKnown(/\w+/.exec(line)?.[0] ?? '')))
  );
}
