import type { RunOptions } from '../../machine/report.ts';
import { KEPT_OPTIONS, type OpenProgram } from '../../protocol/files.ts';
import { filesOf } from '../documents/folder.ts';
import type { Options, Workspace } from '../state/workspace.ts';
import type { Following } from './state.ts';

// How what is on disk now goes into a document. Whatever the user has changed in the app stays.

type Compared = RunOptions[(typeof KEPT_OPTIONS)[number]];

const spelled = (value: Compared): string =>
  JSON.stringify(
    typeof value === 'object' ? (Array.isArray(value) ? value : Object.entries(value).sort()) : (value ?? []),
  );

/** Whether the two differ in something that cutescope.json holds. */
export function differ(a: RunOptions, b: RunOptions): boolean {
  return KEPT_OPTIONS.some((name) => spelled(a[name]) !== spelled(b[name]));
}

/** With no options from before, the disk's take the place of all. */
function mergedOptions(own: Options, before: RunOptions = own, now: RunOptions): Options {
  const changed = KEPT_OPTIONS.filter((name) => spelled(before[name]) !== spelled(now[name]));
  const lets = Object.keys({ ...own.lets, ...now.lets }).flatMap((name) => {
    const value = (before.lets?.[name] === now.lets?.[name] ? own : now).lets?.[name];
    return value === undefined ? [] : [[name, value]];
  });
  return { ...own, ...Object.fromEntries(changed.map((name) => [name, now[name]])), lets: Object.fromEntries(lets) };
}

export function editedFiles(workspace: Workspace, { bases }: Pick<Following, 'bases'>): string[] {
  return [...filesOf(workspace)].flatMap(([file, text]) =>
    Object.hasOwn(bases, file) && bases[file] !== text ? file : [],
  );
}

export function merged(
  workspace: Workspace,
  old: Following,
  disk: OpenProgram,
): { workspace: Workspace; following: Following } {
  const { root, main, faults, warnings, options } = disk;
  const [held, edited] = [filesOf(workspace), editedFiles(workspace, old)];
  const [texts, bases] = [new Map(Object.entries(disk.texts)), new Map(Object.entries(disk.texts))];
  const newer = new Map<string, string>();
  for (const [file, text] of held) {
    const stored = texts.get(file);
    const isKept = Object.hasOwn(faults, file) || (edited.includes(file) && stored !== text);
    if (!isKept) continue;
    texts.set(file, text);
    bases.set(file, old.bases[file] ?? text);
    if (stored !== undefined && stored !== old.bases[file]) newer.set(file, stored);
  }
  const text = texts.get(main) ?? '';
  texts.delete(main);
  return {
    workspace: {
      ...workspace,
      text,
      options: {
        ...mergedOptions(workspace.options, old.options, options),
        file: main,
        files: Object.fromEntries(texts),
      },
    },
    following: {
      root,
      main,
      options,
      faults,
      warnings,
      bases: Object.fromEntries(bases),
      newer: Object.fromEntries(newer),
    },
  };
}
