export const DEFAULT_PYTHON_FILE = 'main.py';

const STATEMENT =
  /^[ \t\f]*(import [\w.]+( as \w+|, .*)?[ \t\r]*(#.*)?$|from [\w.]+ import |def \w+\(|class \w+(\(.*\))?:[ \t\r]*$|@\w[\w.]*(\(.*)?[ \t\r]*$|for [\w, ()]+ in .*:)/m;
const CPP_DIRECTIVE = /^[ \t\f]*#include\b/m;

/** Plain notation also takes `cute.size(x)`, but none of these. */
const BEYOND_NOTATION =
  /[(,]\s*\w+=|\w\[|\bprintf?\(|\bcutlass\.\w|^[ \t\f]*\w+, *\w[\w, ]*=|\bcute\.(arch|nvgpu|make_swizzle|make_rmem\w+|slice_|\w+_tv)\b/m;

export function isPython(text: string): boolean {
  const code = text.slice(0, 200_000).replace(/\/\*[^]*?(\*\/|$)|^[ \t\f]*\/\/.*/g, '');
  if (CPP_DIRECTIVE.test(code) && !/\bimport cutlass\b/.test(code)) return false;
  return (
    STATEMENT.test(code) ||
    (/\b(cute|cutlass)\.\w+[.(]/.test(code) && !/;[ \t\r]*$/m.test(code) && BEYOND_NOTATION.test(code))
  );
}
