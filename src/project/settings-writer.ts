import { existsSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type JSONPath, applyEdits, modify } from 'jsonc-parser';
import type { RunOptions } from '../machine/report.ts';
import { ProjectError } from './error.ts';
import { parseSettings } from './settings.ts';
import { readText } from './text.ts';
import { writeChanges } from './writing.ts';

/**
 * Makes `wanted` the options of the source `name`, which are `now` at present. Only that source's own settings are
 * touched, and the comments and the layout of the rest stay.
 */
export function writeSettings(file: string, name: string, now: RunOptions, wanted: RunOptions): void {
  const before = existsSync(file) ? readText(file) : undefined;
  const { files = {} } = parseSettings(file, before ?? '');
  const key = Object.keys(files).find((path) => posix.normalize(path) === name) ?? name;
  const own = files[key] ?? {};
  const inherited = (what: string): ProjectError =>
    new ProjectError(`${what} is not set for ${name} alone. Take it away where it is set. No file was changed`);

  let after = before ?? '{}\n';
  function set(path: JSONPath, value: unknown, present: unknown, stored: unknown): void {
    if (isDeepStrictEqual(value, present)) return;
    if (value === undefined && stored === undefined) throw inherited(`"${path.at(-1)}"`);
    const formattingOptions = { insertSpaces: !/^\t/m.test(after), tabSize: /^ +/m.exec(after)?.[0].length ?? 2 };
    after = applyEdits(after, modify(after, ['files', key, ...path], value, { formattingOptions }));
  }
  const unlessEmpty = (list: readonly string[] = []): readonly string[] | undefined =>
    list.length > 0 ? list : undefined;

  set(['arch'], wanted.arch, now.arch, own.arch);
  set(['entry'], wanted.entry, now.entry, own.entry);
  set(['args'], unlessEmpty(wanted.args), unlessEmpty(now.args), own.args);
  for (const input of Object.keys({ ...now.lets, ...wanted.lets }))
    set(['inputs', input], wanted.lets?.[input], now.lets?.[input], own.inputs?.[input]);

  const macro = (define: string): string => define.replace(/\W.*/s, '');
  const shared = (now.defines ?? []).filter((define) => !own.defines?.includes(define));
  const dropped = shared.map(macro).find((each) => !wanted.defines?.map(macro).includes(each));
  if (dropped !== undefined) throw inherited(`the macro ${dropped}`);
  set(['defines'], unlessEmpty(wanted.defines?.filter((define) => !shared.includes(define))), own.defines, own.defines);

  parseSettings(file, after);
  if (before === undefined) writeFileSync(file, after, { flag: 'wx' });
  else writeChanges(new Map([[file, { before, after }]]));
}
