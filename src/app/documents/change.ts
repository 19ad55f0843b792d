import { count } from '../../algebra/format.ts';
import { sharedEnds } from '../../wasm-bridge/shared-ends.ts';
import { baseName } from '../state/files.ts';
import type { Workspace } from '../state/workspace.ts';
import { textsOf } from './version.ts';

/** The first line that differs, as it is now. Where lines were only taken out, their number. */
function editOf(old: string, text: string): string {
  const { head, tail } = sharedEnds(old, text);
  const [removed, added] = [old, text].map((each) => each.slice(head, each.length - tail));
  const start = head + (added.trim() === '' ? 0 : added.search(/\S/));
  const line = text.slice(0, start).split('\n').length;
  const lost = removed.split('\n').length - 1;
  return added === '' && lost > 0
    ? `${count(lost, 'line')} removed at line ${line}`
    : `line ${line}: ${text.split('\n')[line - 1].trim()}`;
}

function inputsOf({ options: { lets, arch, entry, args, defines, block, language } }: Workspace): Map<string, string> {
  const all = { ...lets, target: arch, entry, arguments: args?.join(' '), macros: defines?.join(' '), language };
  return new Map(
    Object.entries({ ...all, block: block?.join() }).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  );
}

function differences(
  before: ReadonlyMap<string, string>,
  after: ReadonlyMap<string, string>,
  describe: (name: string, old?: string, now?: string) => string,
): string[] {
  return [...new Set([...after.keys(), ...before.keys()])]
    .filter((name) => before.get(name) !== after.get(name))
    .map((name) => describe(name, before.get(name), after.get(name)));
}

/** What tells a version from the one that it was edited from, in a few words. */
export function changeText(before: Workspace | undefined, after: Workspace): string {
  if (!before) return 'as it came';
  const changes = [
    ...differences(textsOf(before), textsOf(after), (file, old, now) =>
      old === undefined || now === undefined
        ? `${baseName(file)} ${now === undefined ? 'removed' : 'added'}`
        : `${file && `${baseName(file)}, `}${editOf(old, now)}`,
    ),
    ...differences(inputsOf(before), inputsOf(after), (name, _, now) => (now ? `${name} = ${now}` : `${name} reset`)),
    ...(before.name === after.name ? [] : [`named ${after.name}`]),
  ];
  return changes.slice(0, 3).join('; ') + (changes.length > 3 ? `; and ${changes.length - 3} more` : '');
}
