import { programOf } from '../../languages/python/compile/module-file.ts';
import { type EntryPoint, entryPoints, isCallerOf, lastLine } from './entry.ts';
import type { Plan, Source } from './session.ts';

const MOST_FILES = 4;
/** A longer function does much besides compiling, and most of that is not followed. */
const MOST_LINES = 80;

/** The functions of the project's other files that compile one of these launchers, and so know its real arguments. */
export function* callersElsewhere({ include, parse, file }: Source, launchers: readonly EntryPoint[]): Generator<Pick<Plan, 'entry' | 'home'>> {
  const module = file.replace(/^.*[\\/]|\.py$/g, '');
  const names = launchers.map(({ owner, definition }) => owner ?? definition.name);
  let files = 0;
  for (const home of (names.length > 0 && include?.neighbours?.()) || []) {
    const { text } = home;
    if (!home.file.endsWith('.py') || !text.includes(module) || !text.includes('compile') || !names.some((name) => text.includes(name))) continue;
    const entry = entryPoints(programOf(parse, home), text).find(
      (each) => isCallerOf(each, launchers) && each.text.includes('compile(') && lastLine(each.definition) - each.line <= MOST_LINES,
    );
    if (entry) return yield { entry, home };
    if (++files >= MOST_FILES) return;
  }
}
