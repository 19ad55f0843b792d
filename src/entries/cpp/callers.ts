import { givenValue } from '../../machine/given.ts';
import type { Include, SourceFile } from '../../machine/include.ts';
import { mentionedNames, walk } from '../../languages/cpp/syntax/walk.ts';
import { topLevel } from './entry.ts';
import { type Program, isOpenTemplate } from './program.ts';
import { spelledInstances } from './spelled-instances.ts';

// A kernel in a header is launched from another file, which has its template arguments and its block. Such a file is
// read with the user's own, as the compiler reads them.

const SOURCE = /\.(cu|cuh|cpp|cc|cxx|h|hpp)$/;
const HEADER = /\.(cuh|h|hpp|inl)$/;
const MOST_TRIES = 6;
const ALREADY_READ = '<already read>';

/** The kernels that nothing gives all template arguments and a block. */
function unlaunched({ kernels, starts }: Program): string[] {
  const closed = starts.filter(({ entry }) => !isOpenTemplate(entry) && entry.kind !== 'kernel');
  const launched = new Set(closed.flatMap((start) => start.kernels));
  return kernels.map(({ name }) => name).filter((name) => !launched.has(name));
}

/** How many kernels are written somewhere with their template arguments, as in a table of pointers. */
const spelledOut = ({ kernels, unit }: Program): number =>
  kernels.filter((kernel) => spelledInstances(unit.body, kernel)[0].args).length;

/** The names by which another file could reach those kernels. */
function doors(program: Program): string[] {
  const kernels = unlaunched(program);
  const launchers = program.starts.filter((start) => start.kernels.some((name) => kernels.includes(name)));
  const classes = program.entries.filter(
    ({ kind, decl }) => kind === 'type' && program.graph.kernelsFrom(decl).some((name) => kernels.includes(name)),
  );
  return [...new Set([...kernels, ...[...launchers.map(({ entry }) => entry), ...classes].map(({ name }) => name)])];
}

/** Matches where a text uses one of the doors. */
function useOfDoors(program: Program): RegExp {
  // A kernel is never called as a function is, so such a call means something else of the same name.
  const isCalled = (door: string): boolean =>
    program.entries.some(({ kind, name }) => name === door && kind !== 'kernel');
  const names = doors(program).map((door) => (isCalled(door) ? door : `${door}(?!\\s*\\()`));
  return new RegExp(`\\b(${names.join('|')})\\s*(?:[<(,)*]|::|\\w+\\s*[;({=])`);
}

/** The nearest source of the project that passes the test. */
function nearest(include: Include, test: (source: SourceFile) => boolean): SourceFile | undefined {
  for (const each of include.neighbours?.() ?? []) if (SOURCE.test(each.file) && test(each)) return each;
  return undefined;
}

const baseName = (file: string): string => file.replace(/.*[\\/]/, '');

function includesAny({ text, file: from }: SourceFile, files: readonly string[], include: Include): boolean {
  const names = new Set(files.map(baseName));
  return [...text.matchAll(/#\s*include\s*["<]([^">\n]+)/g)].some(
    ([, path]) => names.has(baseName(path)) && files.includes(include(path, from)?.file ?? ''),
  );
}

/** Whether a header uses a macro or a declaration that it has only where it is included. */
function leansOn({ unit, file }: Program, included: Program): boolean {
  const declared = new Set<string>();
  walk(unit.body, (node) => {
    if (node.kind === 'name' || node.kind === 'member') return;
    for (const each of [
      node,
      ...('template' in node ? (node.template ?? []) : []),
      ...(node.kind === 'function' ? node.params : []),
    ])
      if ('name' in each && typeof each.name === 'string') declared.add(each.name);
  });
  const statements = topLevel(included.unit.body).map(({ statement }) => statement);
  const start = statements.findIndex(({ span }) => span.file === file);
  const before = new Set(statements.slice(0, start).map((each) => ('name' in each ? each.name : undefined)));
  const left = mentionedNames(statements.filter(({ span }) => span.file === file));
  const used = mentionedNames(topLevel(unit.body).filter(({ statement }) => statement.span.file === file));
  return start >= 0 && [...used].some((name) => !declared.has(name) && (before.has(name) || !left.has(name)));
}

/** The names that several callers give to functions of their own, which would be overloads when read as one. */
function sharedNames({ entries, callers }: Program): string[] {
  const own = entries.filter(({ kind, file }) => callers.includes(file) && kind !== 'type' && kind !== 'main');
  const shared = own.filter(({ name, file }) => own.some((other) => other.name === name && other.file !== file));
  return [...new Set(shared.map(({ name }) => name))];
}

/** The program with those files of the project that launch its kernels. Undefined if it needs none, or there are none. */
export function withCallers(
  own: Program,
  include: Include,
  read: (text: string, include: Include, callers: readonly string[]) => Program,
): Program | undefined {
  const { file, unit } = own;
  const text = unit.sources.get(file) ?? '';
  const missing = unlaunched(own);
  // What the user sets comes before what a call says.
  const settable = own.kernels.flatMap(({ decl }) => decl.template?.flatMap(({ name }) => name ?? []) ?? []);
  const isSet = [...settable, 'blockDim', 'blockDim.x', 'blockDim.y', 'blockDim.z'].some((name) =>
    givenValue(
      own.options,
      own.kernels.map((kernel) => kernel.name),
      name,
    ),
  );

  const mayBeIncluded = own.kernels.length > 0 && (HEADER.test(file) || missing.length > 0);
  const includer = mayBeIncluded ? nearest(include, (each) => includesAny(each, [file], include)) : undefined;
  /** The callers that were the first to include the file. Kernels of the same name there are overloads, and no copies. */
  const includers = new Set<string>();
  function joined(callers: readonly SourceFile[]): Program {
    const seen = new Set<string>();
    // The file's own text may be newer than the one on disk, and none of these files need have an include guard.
    const listed = new Map([{ file, text }, ...callers].map((each) => [each.file, each]));
    const once: Include = (path, from) => {
      const found = listed.get(path) ?? include(path, from);
      if (!found || !listed.has(found.file)) return found;
      const isAgain = seen.size === seen.add(found.file).size;
      if (!isAgain && found.file === file && callers.length === 1 && !listed.has(path)) includers.add(callers[0].file);
      return isAgain ? { file: ALREADY_READ, text: '' } : listed.get(found.file);
    };
    const files = callers.map((each) => each.file);
    const order = HEADER.test(file) || includer ? [...files, file] : [file, ...files];
    const listing = (own: readonly string[]): Program => {
      const lines = order.flatMap((path, i) => {
        const names = path === file ? [] : own;
        return [
          ...names.map((name) => `#define ${name} ${name}_${i}`),
          `#include "${path}"`,
          ...names.map((name) => `#undef ${name}`),
        ];
      });
      seen.clear();
      return read(`${lines.join('\n')}\n`, once, files);
    };
    const program = listing([]);
    const clashes = sharedNames(program);
    return clashes.length === 0 ? program : listing(clashes);
  }

  const included = includer && joined([includer]);
  const isNeeded = included && leansOn(own, included);
  let best = isNeeded ? included : own;
  const chosen = isNeeded && includer ? [includer] : [];
  const tried = new Set(chosen.map((each) => each.file));
  const uses = missing.length > 0 ? [useOfDoors(own)] : [];
  while (!isSet && tried.size < MOST_TRIES && unlaunched(best).length > 0) {
    const [use, { sources }] = [useOfDoors(best), best.unit];
    const candidate = nearest(
      include,
      (each) => !tried.has(each.file) && !sources.has(each.file) && use.test(each.text),
    );
    if (!candidate) break;
    tried.add(candidate.file);
    // A launcher's header comes after the source that includes it, which may define what it needs.
    const program = joined([candidate, ...chosen]);
    const isCopy =
      !includers.has(candidate.file) &&
      program.entries.some(
        ({ kind, name, file: home }) => kind === 'kernel' && missing.includes(name) && !unit.sources.has(home),
      );
    const isCloser =
      unlaunched(program).length < unlaunched(best).length ||
      doors(program).length > doors(best).length ||
      spelledOut(program) > spelledOut(best);
    if (isCopy || !isCloser) continue;
    chosen.unshift(candidate);
    best = program;
    uses.push(use);
  }
  // A macro may paste a kernel's name together, so that no search of the text finds it.
  const isPasted = !isSet && !!included && unlaunched(included).length < unlaunched(best).length;
  if (isPasted) best = included;
  if (best === own) return undefined;
  const { sources } = best.unit;
  const mayLaunch = (each: SourceFile): boolean =>
    isPasted
      ? includesAny(each, [file], include)
      : uses.some((use) => use.test(each.text)) &&
        !new RegExp(`__global__[^;{]*\\b(${missing.join('|')})\\s*\\([^;{]*\\{`).test(each.text) &&
        includesAny(each, [...sources.keys()], include);
  const unread =
    missing.length > 0 ? nearest(include, (each) => !sources.has(each.file) && mayLaunch(each)) : undefined;
  return { ...best, unreadCaller: unread?.file };
}
