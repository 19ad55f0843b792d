import { PRELUDE_FILE } from '../syntax/ast.ts';
import type { Preprocessing } from '../syntax/directives.ts';
import { newExpansion } from '../syntax/expansion.ts';
import { Header, HeaderIndex } from '../syntax/header.ts';
import { type Macro, layered } from '../syntax/macro.ts';
import { predefined } from '../syntax/predefined.ts';

// The parts of CUDA, CUTLASS and the standard library that are plain structs and functions are written in C++, in
// `library/include`, so that layout, copying and deduction work for them as they do for the program's own.

const FOLDER = '/library/include/';
const HEADERS = import.meta.glob<string>('/library/include/**', { query: '?raw', import: 'default', eager: true });

/** These namespaces are full of common words, so their names count only where the program says whose they are. */
export const OPTIONAL_SPACE = /^(torch|at|c10|cub|cuda|cooperative_groups)(::|$)/;

/** Headers that few programs need, and a pattern that fits each name which they add to the global namespace. */
export const OPTIONAL_HEADERS: readonly (readonly [paths: RegExp, names: RegExp])[] = [
  [/^(ATen|c10|torch)\//, /^((torch|at|c10)$|WARP_(SHFL|BALLOT))/],
  [/^cub\//, /^(cub$|CUB_)/],
  [/^(cuda\/|cooperative_groups)/, /^(cuda$|cooperative_groups$|__nv_atomic|__NV_(ATOMIC|THREAD))/],
  [/^cuda_fp16\.h$/, /(half|bfloat16)(2|_raw|2_rn|2_raw|22float2)$|nv_half$|^__(low|high|hcmadd)/],
  [/^cuda_fp16\.hpp$/, /^(__h[a-z]+2(_[a-z]+)?|__h2div|h2\w+)$/],
  [/^cuda_fp4\.h$/, /^(__nv_\w*(fp[46]|e8m0)|__nv_(narrow|scale|one|two|four)$|__NV_E[23]M|cudaRound)/],
  [/^cuda_fp8\.h$/, /^__(nv_(cvt|fp8x|fp8_\w+_t$|saturation)|NV_(NO|SAT|E)|from_fp8)/],
  [/^math_constants\.h$/, /^CUDART_(?!VERSION)/],
];

interface BuiltInHeaders {
  readonly index: HeaderIndex;
  /** What including it defines. */
  readonly macrosOf: (path: string) => ReadonlyMap<string, Macro> | undefined;
  /** Adds to the index the optional headers that may declare this global name. */
  readonly require: (name: string) => void;
}

export function readHeaders(): BuiltInHeaders {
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
    for (const declaration of new Header(PRELUDE_FILE, HEADERS[FOLDER + path], path).read(state))
      index.add(declaration);
    return own;
  }

  const paths = Object.keys(HEADERS).map((path) => path.slice(FOLDER.length));
  const unread = new Set(OPTIONAL_HEADERS);
  for (const path of paths) if (!OPTIONAL_HEADERS.some(([pattern]) => pattern.test(path))) read(path);

  function require(name: string): void {
    for (const group of unread)
      if (group[1].test(name) && unread.delete(group)) paths.filter((path) => group[0].test(path)).forEach(read);
  }

  function macrosOf(path: string): ReadonlyMap<string, Macro> | undefined {
    if (/^(ATen|c10|torch)\//.test(path)) return read('torch/extension.h');
    if (!(FOLDER + path in HEADERS)) return undefined;
    return OPTIONAL_HEADERS.some(([pattern]) => pattern.test(path)) ? new Map() : read(path);
  }

  return { index, macrosOf, require };
}

let headers: BuiltInHeaders | undefined;

export const builtInHeaders = (): BuiltInHeaders => (headers ??= readHeaders());
