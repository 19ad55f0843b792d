import { type Include, normalised } from '../../../machine/include.ts';
import type { Parse } from '../syntax/parse.ts';
import { ModuleCode } from './module-code.ts';

// Where the file of a module is, and what it reads as.

type Source = NonNullable<ReturnType<Include>>;

const UPWARDS = [0, 1, 2, 3, 4, 5, 6].map((levels) => '../'.repeat(levels));

export function fileOfModule(include: Include | undefined, path: string, from: string): Source | undefined {
  return include?.(`${path}/__init__.py`, from) ?? (/\w$/.test(path) ? include?.(`${path}.py`, from) : undefined);
}

/** Answers only with the file at that very path from the folder of `from`, and with none from an include folder. */
function strictly(include: Include): Include {
  return (path, from) => {
    const found = include(path, from);
    return found && normalised(found.file) === normalised(`${from}/../${path}`) ? found : undefined;
  };
}

/**
 * Looks beside `from` and in the folders above it, which scripts add to `sys.path`. Then it looks there for a checkout
 * that is named after the package, as in `quack/quack/utils.py`. A name that starts with dots is relative.
 */
export function findModuleFile(include: Include | undefined, name: string, from: string): Source | undefined {
  const dots = /^\.*/.exec(name)?.[0].length ?? 0;
  const path = name.slice(dots).replaceAll('.', '/');
  const [top] = path.split('/');
  const folders =
    dots > 0
      ? ['../'.repeat(dots - 1)]
      : ['', `${top}/`, 'src/', `${top}/src/`].flatMap((inner) => UPWARDS.map((up) => up + inner));
  const beside = include && fileOfModule(strictly(include), folders[0] + (path || '.'), from);
  // Files that were chosen one by one have lost their folders.
  if (beside || (dots > 0 && /[\\/]/.test(from))) return beside;
  for (const folder of folders) {
    const found = fileOfModule(include, folder + (path || '.'), from);
    if (found) return found;
  }
  return undefined;
}

const MOST_KEPT = 400;
const kept = new Map<string, { readonly text: string; readonly code: ModuleCode }>();

/** An imported file seldom changes between two runs, so it is parsed and compiled once. */
export function codeOfFile(parse: Parse, { file, text }: Source, isLibrary = false): ModuleCode {
  const known = kept.get(file);
  const isSame = known?.text === text && known.code.symbols.isLibrary === isLibrary;
  const code = isSame ? known.code : new ModuleCode(parse(text, file, known !== undefined), isLibrary);
  kept.delete(file);
  if (kept.set(file, { text, code }).size > MOST_KEPT) kept.delete([...kept.keys()][0]);
  return code;
}
