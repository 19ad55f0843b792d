import { LIMITS } from '../../machine/limits.ts';
import type { Language } from '../../machine/report.ts';
import { FRAMES, blank, outsideDocumentation, withoutMargin } from './frame.ts';
import { plainCharacters, plainSpaces } from './typography.ts';

/** What was read otherwise than it is written. */
export interface Note {
  readonly severity: 'info' | 'warning';
  readonly line: number;
  readonly message: string;
}

/** A text as the front ends read it. Every character has the line and column that it had. */
export interface Paste {
  readonly text: string;
  readonly language: Language;
  readonly notes: readonly Note[];
}

type Change = (lines: readonly string[]) => readonly string[] | undefined;

const indentOf = (line: string): number => /^(?:[ \t]*\f)*[ \t]*/.exec(line)?.[0].length ?? 0;
const depthOf = (line: string): number => indentOf(line) - (line.slice(0, indentOf(line)).lastIndexOf('\f') + 1);

/** Lines from inside a function are all indented, but a selection often starts after the first one's indentation. */
const dedented: Change = (lines) => {
  const code = lines.filter((line) => /^\s*[^\s#]/.test(line));
  if (code.length === 0) return undefined;
  const rest = code.slice(1).reduce((least, line) => Math.min(least, depthOf(line)), Infinity);
  const opens = /[:,([{\\]\s*(#.*)?$|"""|'''|\([^)]*$/.test(code[0].slice(-400));
  const depth = opens || rest === Infinity ? Math.min(depthOf(code[0]), rest) : rest;
  if (depth === 0) return undefined;
  return lines.map((line) => withoutMargin(line, indentOf(line) - Math.max(0, depthOf(line) - depth)));
};

const ELISION = /^\s*(?:\.{3,}|…|\[(?:\.\.\.|…)\]|⋮)[;,]?\s*(?:(?:\/\/|#).*)?$/;

/** In Python three dots are a statement, and in C++ they may end a list that began on the line before. */
function withoutElisions(language: Language): Change {
  const isElision = (line: string, next = ''): boolean =>
    ELISION.test(line) &&
    (language !== 'cpp' || !/^\s*[)>]/.test(next)) &&
    (language !== 'python' || !/^\s*\.\.\.(?!\.)/.test(line));
  const filler = (line: string): string =>
    language === 'python' ? line.replace(/\S.*/, (dots) => '0'.padEnd(dots.length)) : blank(line);
  return (lines) => {
    const code = lines.some((line) => ELISION.test(line)) ? outsideDocumentation(lines) : [];
    return lines.map((line, i) => (code[i] && isElision(line, lines[i + 1]) ? filler(line) : line));
  };
}

/** `detect` is given the text without its frames. */
export function readPaste(original: string, detect: (text: string) => Language): Paste {
  // The front end refuses a text past the limit.
  if (original.length > LIMITS.sourceCharacters)
    return { text: original, language: detect(original.slice(0, 10_000)), notes: [] };
  const parts = original.split(/(\r\n?|\n)/);
  let lines: readonly string[] = parts.filter((_, i) => i % 2 === 0);
  const notes: Note[] = [];
  const joined = (): string => lines.map((line, i) => line + (parts[2 * i + 1] ?? '')).join('');
  const apply = (change: Change, message?: string): void => {
    const changed = change(lines);
    if (!changed) return;
    const first = changed.findIndex((line, i) => line !== lines[i] && plainSpaces(line) !== plainSpaces(lines[i]));
    if (first >= 0 && message !== undefined) notes.push({ severity: 'info', line: first + 1, message });
    lines = changed;
  };
  if (original.startsWith('\ufeff')) lines = lines.with(0, withoutMargin(lines[0], 1));
  const spaced =
    plainSpaces(original) === original
      ? (all: readonly string[]) => all
      : (all: readonly string[]) => all.map(plainSpaces);
  for (const [unframe, what] of FRAMES) apply((all) => unframe(spaced(all)), `${what} are passed over`);
  const language = detect(plainCharacters(joined(), false));
  apply(
    (all) => plainCharacters(all.join('\n'), language === 'cpp').split('\n'),
    'typographic quotes, dashes and the like are read as their ASCII forms, from here on',
  );
  apply(withoutElisions(language), 'the dots are taken for code that is left out. What it would do is not known');
  if (language === 'python') apply(dedented);
  const ligature = lines.findIndex((line) => /[\ufb00-\ufb04]/.test(line.replace(/(\/\/|#).*/, '')));
  if (ligature >= 0)
    notes.push({
      severity: 'warning',
      line: ligature + 1,
      message: 'a PDF has joined letters such as "fi" or "fl" into one character here. Type them again',
    });
  return { text: joined(), language, notes };
}
