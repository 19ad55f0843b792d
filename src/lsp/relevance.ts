import { extname } from 'node:path';
import type { Language } from '../machine/report.ts';
import { isCutlassFile } from '../project/cutlass.ts';
import { hasKernel, withoutProse } from '../project/kernel-files.ts';

// Most C++ and Python that an editor opens is none of ours.

/** By the editor's name for the language, or the file's extension. */
const LANGUAGES: readonly (readonly [RegExp, Language])[] = [
  [/^\.?(cuda(-cpp)?|cuh?|c|cc|cpp|cxx|h|hpp|inl)$/, 'cpp'],
  [/^(python|\.py)$/, 'python'],
  [/^\.?cute$/, 'notation'],
];

const CUTE =
  /\bcute::|\bnamespace\s+cute\b|#\s*include\s*[<"](cute|cutlass)\/|\bmake_(layout|tiled_mma|tiled_copy)\s*\(|\bLayout\s*<\s*Shape\s*</;
const DSL = /^[ \t]*(import|from)\s+cutlass\b|^[ \t]*@cute\.(kernel|jit)\b/m;

/** Undefined for a file with neither a kernel nor CuTe, and for CUTLASS's own, which one opens only to read. */
export function languageOf(file: string, languageId: string, text: string): Language | undefined {
  const [, language] =
    [extname(file), languageId].flatMap((name) => LANGUAGES.filter(([names]) => names.test(name))).at(0) ?? [];
  if (language === undefined || isCutlassFile(file)) return undefined;
  const isOurs =
    language === 'notation' ||
    (language === 'python' ? DSL.test(text) : hasKernel(file, text, language) || CUTE.test(withoutProse(text)));
  return isOurs ? language : undefined;
}
