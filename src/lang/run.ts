import { runCpp } from './cpp/run.ts';
import { runNotation } from './notation/run.ts';
import { type Include, includeAmong } from './runtime/include.ts';
import type { Mode } from './runtime/machine.ts';
import type { Outcome } from './runtime/outcome.ts';
import type { Language, RunOptions } from './runtime/report.ts';
import type { Run } from './runtime/signals.ts';
import './preload.ts';

const CPP_MARKS =
  /^[ \t]*#[ \t]*(include|define|pragma|ifn?def)\b|\b(auto|using|int|float|void|template|struct|constexpr|Tensor|__\w+__)[ \t]+[\w<*&[]|<<<|\b(Shape|Layout)</m;

/** Plain notation has no declarations, and no `;` after a call. */
export function detectLanguage(text: string, file = ''): Language {
  if (/\.(cu|cuh|cc|cpp|cxx|h|hpp)$/.test(file)) return 'cpp';
  const code = text.replace(/\/\/.*|^[ \t]*#[ \t](?!include|define).*/gm, '');
  return !file.endsWith('.cute') &&
    (CPP_MARKS.test(code) || (/[;{][ \t\r]*$/m.test(code) && !/[\d)]\s*:\s*[(_\d]/.test(code.replace(/\?.*/g, ''))))
    ? 'cpp'
    : 'notation';
}

export function* run(
  text: string,
  options: RunOptions,
  mode: Mode,
  include: Include | undefined = includeAmong(options, text),
): Run<Outcome> {
  const language = options.language ?? detectLanguage(text, options.file);
  const outcome = yield* language === 'cpp' ? runCpp(text, options, mode, include) : runNotation(text, options, mode);
  return outcome.trace.needsEveryLaunch ? yield* run(text, { ...options, everyLaunch: true }, mode, include) : outcome;
}
