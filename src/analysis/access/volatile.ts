// `volatile` changes no value, so types do not carry it. It is read off the text, and a doubt counts as volatile.

const NOT_A_QUALIFIER = /\/\/.*|\/\*[^]*?\*\/|\b(?:asm|__asm__)\s+volatile\b/g;
const ALIAS = /\btypedef\b[^;]*\bvolatile\b[^;]*?(\w+)\s*;|\b(?:using|define)\s+(\w+)[ \t=][\w \t=]*\bvolatile\b/g;
const MACRO = /#\s*define\s+(\w+)(.*)/g;

/** A word that makes an access volatile, between these lines. */
export interface VolatileWord {
  readonly word: string;
  readonly line: number;
  readonly endLine: number;
}

/** Without comments, but with the same lines. */
const codeOf = (text: string): string => text.replace(NOT_A_QUALIFIER, (found) => found.replace(/[^\n]/g, ''));

export const wordsOf = (text: string): string[] => codeOf(text).match(/\w+/g) ?? [];

/** A name that is declared in a function holds to its end. One in a struct, or outside both, holds to the end of the file. */
function scopeOf(lines: readonly string[], line: number): Omit<VolatileWord, 'word'> {
  const closing = lines.findIndex((text, i) => i >= line && text.startsWith('}'));
  const isLocal = /^\s|\(/.test(lines[line - 1]) && closing >= 0 && !/^\}\s*;/.test(lines[closing]);
  return { line, endLine: isLocal ? closing + 1 : Infinity };
}

/** `volatile`, its aliases, and the names that they qualify. */
export function volatileWords(text: string): VolatileWord[] {
  const code = codeOf(text);
  if (!code.includes('volatile')) return [];
  const qualifiers = ['volatile', ...[...code.matchAll(ALIAS)].map(([, type, other]) => type ?? other)];
  const qualifier = `\\b(?:${qualifiers.join('|')})\\b`;
  const declaration = new RegExp(`${qualifier}[^;,(){}=[]*?(\\w+)\\s*[[=,;)]|\\b(\\w+)\\s*=[^;=]*${qualifier}`, 'g');
  const macros = new Map([...code.matchAll(MACRO)].map(([, name, body]) => [name, body]));
  const lines = code.split('\n');
  const names = lines.flatMap((own, i) =>
    [...own.matchAll(declaration)].flatMap(([, declared, assigned]) =>
      wordsOf(macros.get(declared) ?? declared ?? assigned).map((word) => ({ word, ...scopeOf(lines, i + 1) })),
    ),
  );
  return [...qualifiers.map((word) => ({ word, line: 1, endLine: Infinity })), ...names];
}
