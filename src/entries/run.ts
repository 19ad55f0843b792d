import { isLog } from '../languages/notation/log/signs.ts';
import { DEFAULT_NOTATION_FILE, runNotation } from '../languages/notation/run.ts';
import { isCudaNotebook } from '../languages/paste/notebook.ts';
import { type Paste, readPaste } from '../languages/paste/paste.ts';
import { DEFAULT_PYTHON_FILE, isPython } from '../languages/python/syntax/signs.ts';
import { type Include, includeAmong } from '../machine/include.ts';
import type { Mode } from '../machine/machine.ts';
import type { Outcome } from '../machine/outcome.ts';
import type { Language, RunOptions } from '../machine/report.ts';
import type { Run } from '../machine/signals.ts';
import { DEFAULT_FILE, cppFrontEnd } from './cpp/demand.ts';
import { pythonFrontEnd, pythonParser } from './python/demand.ts';

export const DEFAULT_FILES: Readonly<Record<Language, string>> = {
  cpp: DEFAULT_FILE,
  python: DEFAULT_PYTHON_FILE,
  notation: DEFAULT_NOTATION_FILE,
};

const CPP_MARKS =
  /^[ \t]*#[ \t]*(include|define|pragma|ifn?def)\b|\b(auto|using|int|float|void|template|struct|constexpr|Tensor|__\w+__)[ \t]+[\w<*&[]|<<<|\b(Shape|Layout)</m;

/** Plain notation has no declarations, and no `;` after a call. */
export function detectLanguage(text: string, file = ''): Language {
  if (/\.(cu|cuh|cc|cpp|cxx|h|hpp)$/.test(file)) return 'cpp';
  if (/\.(py|ipynb)$/.test(file)) return isCudaNotebook(text) ? 'cpp' : 'python';
  if (isLog(text)) return 'notation';
  if (!file.endsWith('.cute') && isPython(text)) return 'python';
  const code = text.replace(/\/\/.*|^[ \t]*#[ \t](?!include|define).*/gm, '');
  return !file.endsWith('.cute') &&
    (CPP_MARKS.test(code) || (/[;{][ \t\r]*$/m.test(code) && !/[\d)]\s*:\s*[(_\d]/.test(code.replace(/\?.*/g, ''))))
    ? 'cpp'
    : 'notation';
}

/** The text as the front ends read it. */
export function pasteOf(text: string, { language, file }: RunOptions): Paste {
  return readPaste(text, (code) => language ?? detectLanguage(code, file));
}

export async function loadLanguage(language: Language): Promise<void> {
  const parts = { cpp: [cppFrontEnd], python: [pythonFrontEnd, pythonParser], notation: [] }[language];
  await Promise.all(parts.map((part) => part.load()));
}

/** Fetches the front end that a text needs. A host awaits this before it runs the text. */
export function loadFrontEnd({
  text,
  options,
}: {
  readonly text: string;
  readonly options: RunOptions;
}): Promise<void> {
  return loadLanguage(pasteOf(text, options).language);
}

export function* run(
  given: string,
  options: RunOptions,
  mode: Mode,
  include: Include | undefined = includeAmong(options, given),
): Run<Outcome> {
  const { text, language, notes } = pasteOf(given, options);
  const outcome = yield* (
    language === 'python' ? pythonFrontEnd.get().runPython : language === 'cpp' ? cppFrontEnd.get().runCpp : runNotation
  )(text, options, mode, include);
  const file = options.file ?? DEFAULT_FILES[language];
  for (const { line, ...note } of notes)
    outcome.trace.diagnostics.push({ ...note, file, line, column: 1, endLine: line, endColumn: 2 });
  const { rerunWith } = outcome.trace;
  return rerunWith ? yield* run(given, { ...options, ...rerunWith }, mode, include) : outcome;
}
