import type { Detours } from '../../languages/python/compile/detour.ts';
import type { Span } from '../../machine/span.ts';
import type { Trace } from '../../machine/trace.ts';
import type { EntryPoint } from './entry.ts';

const MOST_DETOURS = 16;

/** The plain names of the functions that launch a kernel, or call one that does. */
function launchingNames(entries: readonly EntryPoint[]): string[] {
  const own = entries.filter(({ owner, kind }) => owner === undefined && kind !== 'kernel');
  const found = new Set(own.filter(({ kind }) => kind === 'launcher'));
  for (const { name } of found)
    for (const entry of own) if (new RegExp(`\\b${name}\\b`).test(entry.text)) found.add(entry);
  return [...found].map(({ name }) => name);
}

/** Code is worth a detour if one of its lines launches, and differs from those that run in its place. */
export function detoursFor(text: string, entries: readonly EntryPoint[]): Detours {
  const lines = text.split(/\r\n?|\n/).map((line) => line.replace(/#.*/, '').trim());
  const names = launchingNames(entries).map((name) => `\\b${name}\\s*[(,]`);
  const launches = new RegExp(['\\.launch\\(', ...names].join('|'));
  const linesOf = (span?: Span): string[] => (span ? lines.slice(span.line - 1, span.endLine) : []);
  const tried = new Map<Span, boolean>();
  const mayLaunch = (code: Span, instead?: Span): boolean =>
    tried.size < MOST_DETOURS &&
    linesOf(code).some((line) => launches.test(line) && !line.startsWith('def ')) &&
    linesOf(code).join() !== linesOf(instead).join();
  return { tried, mayLaunch };
}

/** A detour that failed leaves the verdict open. */
export function noteFailedDetours({ launches: [first] }: Trace, { tried }: Detours): void {
  for (const [{ file, line }, hasRun] of first ? tried : []) {
    const reason =
      'this code may launch a kernel in another way, and fails with these inputs. Give inputs that lead here';
    if (!hasRun) first.assumptions = [...(first.assumptions ?? []), { file, line, reason }];
  }
}
