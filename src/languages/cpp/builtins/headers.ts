import type { Preprocessing } from '../syntax/directives.ts';
import { newExpansion } from '../syntax/expansion.ts';
import { HeaderIndex, readHeader } from '../syntax/header.ts';
import { type Macro, layered } from '../syntax/macro.ts';
import { predefined } from '../syntax/predefined.ts';

// The parts of CUDA, CUTLASS and the standard library that are plain structs and functions are written in C++, in
// `library/include`, so that layout, copying and deduction work for them as they do for the program's own.

export const PRELUDE_FILE = '<library>';

const FOLDER = '/library/include/';
const HEADERS = import.meta.glob<string>('/library/include/**', { query: '?raw', import: 'default', eager: true });

interface BuiltInHeaders {
  readonly index: HeaderIndex;
  /** By path: what including it defines. */
  readonly macros: ReadonlyMap<string, ReadonlyMap<string, Macro>>;
}

function readAll(): BuiltInHeaders {
  const index = new HeaderIndex();
  const macros = new Map<string, Map<string, Macro>>();

  /** An `#include` between them only brings macros, since every declaration is found by its name. */
  function read(path: string): ReadonlyMap<string, Macro> {
    const known = macros.get(path);
    if (known) return known;
    const own = new Map<string, Macro>();
    macros.set(path, own);
    const state: Preprocessing = {
      ...newExpansion(layered(predefined, own)),
      readOnce: new Set(),
      packing: [],
      hasInclude: (other) => FOLDER + other in HEADERS,
      include: (other) => FOLDER + other in HEADERS && read(other).forEach((macro, name) => own.set(name, macro)),
    };
    for (const declaration of readHeader(state, PRELUDE_FILE, HEADERS[FOLDER + path])) index.add(declaration);
    return own;
  }

  for (const path of Object.keys(HEADERS)) read(path.slice(FOLDER.length));
  return { index, macros };
}

let headers: BuiltInHeaders | undefined;

export const builtInHeaders = (): BuiltInHeaders => (headers ??= readAll());
