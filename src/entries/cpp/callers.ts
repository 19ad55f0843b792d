import type { Include, SourceFile } from '../../machine/include.ts';
import { type Program, isOpenTemplate } from './program.ts';

// A kernel in a header is launched from another file, which has its template arguments and its block. Such a file is
// read with the user's own, as the compiler reads them.

const SOURCE = /\.(cu|cuh|cpp|cc|cxx|h|hpp)$/;
const HEADER = /\.(cuh|h|hpp|inl)$/;
const MOST_CALLERS = 3;

/** The kernels that nothing in the file gives all template arguments and a block. */
function unlaunched({ kernels, starts }: Program): string[] {
  const closed = starts.filter(({ entry }) => !isOpenTemplate(entry) && entry.kind !== 'kernel');
  const launched = new Set(closed.flatMap((start) => start.kernels));
  return kernels.map(({ name }) => name).filter((name) => !launched.has(name));
}

/** The names by which another file could reach those kernels. */
function doors(program: Program, kernels: readonly string[]): string[] {
  const launchers = program.starts.filter((start) => start.kernels.some((name) => kernels.includes(name)));
  return [...new Set([...kernels, ...launchers.map(({ entry }) => entry.name)])];
}

function* candidates(include: Include, names: readonly string[]): Generator<SourceFile> {
  const use = new RegExp(`\\b(${names.join('|')})\\s*[<(,)]`);
  for (const each of include.neighbours?.() ?? []) if (SOURCE.test(each.file) && use.test(each.text)) yield each;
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
  if (missing.length === 0) return undefined;

  function joined(callers: readonly SourceFile[]): Program {
    let isRead = false;
    // The file's own text may be newer than the one on disk, and may have no include guard.
    const once: Include = (path, from) => {
      const found =
        path === file ? { file, text } : (callers.find((each) => each.file === path) ?? include(path, from));
      if (found?.file !== file) return found;
      const contents = isRead ? undefined : { file, text };
      isRead = true;
      return contents;
    };
    const files = callers.map((each) => each.file);
    const order = HEADER.test(file) ? [...files, file] : [file, ...files];
    return read(order.map((path) => `#include "${path}"\n`).join(''), once, files);
  }

  let [best, left] = [own, missing.length];
  const chosen: SourceFile[] = [];
  let tries = 0;
  for (const candidate of candidates(include, doors(own, missing))) {
    if (unit.sources.has(candidate.file)) continue;
    const program = joined([...chosen, candidate]);
    const isCopy = program.entries.some(
      (entry) =>
        entry.kind === 'kernel' && entry.file !== file && missing.includes(entry.name) && !unit.sources.has(entry.file),
    );
    if (!isCopy && unlaunched(program).length < left) {
      chosen.push(candidate);
      [best, left] = [program, unlaunched(program).length];
    }
    if (left === 0 || chosen.length === MOST_CALLERS || ++tries === 2 * MOST_CALLERS) break;
  }
  return best === own ? undefined : best;
}
