import { scalarType } from '../../numerics/scalar-type.ts';
import type { Source } from './source.ts';

// A macro that the text defines only under `#ifndef`, or that it tests and never defines, is there to be set by -D.

const MOST_BUILDS = 12;

function othersFor(value: string): string[] {
  if (scalarType(value)) return ['short', 'float4'].filter((type) => type !== value);
  if (!/^\d+$/.test(value)) return [];
  const n = Number(value);
  return (n === 0 ? [1] : [n / 2, 2 * n, 4 * n]).filter(Number.isInteger).map(String);
}

/** Each is a -D option under which these files are another program. `given` are the options of the present build. */
export function otherBuilds(source: Source, files: Iterable<string>, given: readonly string[]): string[] {
  const values = new Map<string, string[]>();
  const isDefined = (name: string): boolean =>
    [...source.texts.values()].some((text) => new RegExp(`#\\s*define\\s+${name}\\b`).test(text));
  for (const file of files) {
    const text = source.texts.get(file) ?? '';
    for (const [, name, value] of text.matchAll(/#\s*ifndef\s+(\w+)\s+#\s*define\s+\1[ \t]+(\w+)/g))
      values.set(name, othersFor(value));
    for (const [, name] of text.matchAll(/(?:#\s*ifn?def\s+|\bdefined\s*\(?\s*)([A-Za-z]\w*)/g))
      if (!values.has(name) && !isDefined(name)) values.set(name, ['1']);
  }
  for (const [name, value = ''] of given.map((define) => define.split('='))) values.set(name, othersFor(value));
  // Each macro gets its first other value before any gets a second.
  const builds = [...values].flatMap(([name, all]) => all.map((value, turn) => ({ turn, define: `${name}=${value}` })));
  return builds
    .sort((a, b) => a.turn - b.turn)
    .slice(0, MOST_BUILDS)
    .map(({ define }) => define);
}
