import { codeOfFile } from '../../languages/python/compile/module-file.ts';
import { type EntryPoint, entryPoints, isCallerOf, lastLine } from './entry.ts';
import { type Source, type Start, moduleName } from './session.ts';

const MOST_FILES = 4;
/** A longer function does much besides compiling, and is tried last. */
const MOST_LINES = 80;

/** The functions of the project's other files that compile one of these launchers, and so know its real arguments. */
export function* callersElsewhere(
  { include, parse, file }: Source,
  launchers: readonly EntryPoint[],
  isLong = false,
): Generator<Start> {
  const module = moduleName(file);
  const names = launchers.map(({ owner, definition }) => owner ?? definition.name);
  let files = 0;
  for (const home of (names.length > 0 && include?.neighbours?.()) || []) {
    const { text } = home;
    if (
      !home.file.endsWith('.py') ||
      !text.includes(module) ||
      !text.includes('compile') ||
      !names.some((name) => text.includes(name))
    )
      continue;
    const entry = entryPoints(codeOfFile(parse, home).program, text).find(
      (each) =>
        isCallerOf(each, launchers) &&
        each.text.includes('compile(') &&
        lastLine(each.definition) - each.line > MOST_LINES === isLong,
    );
    if (entry) return yield { entry, home };
    if (++files >= MOST_FILES) return;
  }
}

/** A base class may leave parts to be filled in. This gives its launcher on the first class that derives from it. */
export function* subclassesElsewhere({ include }: Source, [entry]: readonly EntryPoint[]): Generator<Start> {
  if (entry?.owner === undefined) return;
  const derived = new RegExp(String.raw`^class (\w+)\((?:[^()]*,\s*)?${entry.owner}\):(\s+pass\b)?`, 'm');
  const found = [...(include?.neighbours?.() ?? [])].flatMap((home) => {
    const [, name, isEmpty] = (home.file.endsWith('.py') && derived.exec(home.text)) || [];
    return name ? [{ home, name, isEmpty }] : [];
  });
  // One that adds nothing but its bases is the plainest.
  const subclass = found.find(({ isEmpty }) => isEmpty) ?? found.at(0);
  if (subclass) yield { entry, subclass };
}
