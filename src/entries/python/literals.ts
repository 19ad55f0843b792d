import type { Guess } from '../../machine/guess.ts';
import type { Guesses } from '../search/comparisons.ts';
import { type Source, moduleName } from './session.ts';

// A project says what it passes for a parameter in its calls, defaults, tests and command lines. Those values were chosen
// to fit each other, and guesses were not.

const KINDS = [
  String.raw`[1-9]\d*`,
  String.raw`\(\d+(?:, \d+)+\)`,
  String.raw`"\w+"|'\w+'`,
  String.raw`cutlass\.[A-Z]\w+\d\w*`,
  String.raw`torch\.[a-z]+\d\w*`,
];
const LITERAL = `(${KINDS.join('|')})`;

/** Each has a name and then its value. */
const PLACES = [
  String.raw`\b(\w+)(?:: *[^=\n:]+?)? ?= ?${LITERAL}(?=[,)\n]| +#)`,
  String.raw`"(?:--)?(\w+)"(?:: |,\s*\[\s*|,[^()]*?default=)${LITERAL}(?=\s*[,)\]}])`,
  String.raw`\b(\w+) (?:not )?in [([{]\s*${LITERAL}`,
].map((pattern) => new RegExp(pattern, 'g'));

const MOST_FILES = 4;

function* textsOf({ text, file, entries, include }: Source): Generator<string> {
  yield text;
  const names = [moduleName(file), ...entries.flatMap(({ owner }) => owner ?? [])];
  const isUser = new RegExp(String.raw`\b(${[...new Set(names)].join('|').replace(/[^\w|]/g, '.')})\b`);
  let files = 0;
  for (const other of include?.neighbours?.() ?? []) {
    if (!other.file.endsWith('.py') || !isUser.test(other.text)) continue;
    yield other.text;
    if (++files === MOST_FILES) return;
  }
}

const found = new WeakMap<Source, Map<string, string[]>>();

function literalsOf(source: Source): Map<string, string[]> {
  const known = found.get(source);
  if (known) return known;
  const all = new Map<string, string[]>();
  for (const text of textsOf(source))
    for (const pattern of PLACES)
      for (const [, name, value] of text.matchAll(pattern)) all.set(name, [...(all.get(name) ?? []), value]);
  found.set(source, all);
  return all;
}

const kindOf = (text: string): number => KINDS.findIndex((kind) => new RegExp(`^(?:${kind})$`).test(text));

/** For each guess that is still the first, the first value of its kind that the project gives to that name. */
export function valuesInProject(source: Source, guessed: readonly Guess[], changed: Guesses): Guesses {
  const pairs = guessed.flatMap(({ name, text }) => {
    const kind = Object.hasOwn(changed, name) ? -1 : kindOf(text === "''" ? "'s'" : text === '0' ? '1' : text);
    const value =
      kind < 0
        ? undefined
        : literalsOf(source)
            .get(name)
            ?.find((each) => kindOf(each) === kind);
    return value === undefined || value === text ? [] : [[name, value] as const];
  });
  return Object.fromEntries(pairs);
}
