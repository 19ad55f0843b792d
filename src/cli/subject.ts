import { existsSync } from 'node:fs';
import { loadFrontEnd } from '../entries/run.ts';
import type { Binding, Report } from '../machine/report.ts';
import { type Fallback, bindingNamed } from '../service/choice.ts';
import { type Inspection, inspectNow } from '../service/inspection.ts';
import { checkThread } from './inspect.ts';
import { printDiagnostics, readSource, sourceOf } from './source.ts';

interface Subject {
  readonly inspection: Inspection;
  readonly report: Report;
  readonly binding: Binding | undefined;
  readonly status: number;
}

/** The one value of a file or an expression that a command is about. The run's warnings and errors are printed. */
export async function chooseSubject(
  words: readonly string[],
  flags: Parameters<typeof readSource>[1] & { readonly name?: string },
  rest: readonly string[],
  fallback: Fallback,
): Promise<Subject> {
  const isExpression = words.length === 1 && !existsSync(words[0]) && /[(:<]|^SM\d+_\w+$/.test(words[0]);
  const { text, options, include, thread } = isExpression
    ? sourceOf('<expression>', words[0], flags, rest)
    : readSource(words, flags, rest);
  await loadFrontEnd({ text, options });
  const inspection = inspectNow(text, options, include);
  const report = inspection.report(thread);
  checkThread(report);
  const status = printDiagnostics(report.diagnostics.filter(({ severity }) => severity !== 'info'));
  return { inspection, report, binding: bindingNamed(report.bindings, flags.name, fallback), status };
}
