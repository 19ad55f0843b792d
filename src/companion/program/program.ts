import { setImmediate } from 'node:timers/promises';
import { Excerpts } from '../../analysis/access/excerpts.ts';
import { parseProgram } from '../../entries/cpp/run.ts';
import { DEFAULT_FILES, loadLanguage, pasteOf } from '../../entries/run.ts';
import type { Statement } from '../../languages/cpp/syntax/ast.ts';
import { type Include, includeAmong } from '../../machine/include.ts';
import type { Language, RunOptions } from '../../machine/report.ts';
import type { ProgramRequest } from '../../protocol/requests.ts';
import { type Inspection, inspect } from '../../service/inspection.ts';
import type { JobContext } from '../machine/job.ts';
import { SourceTree } from './tree.ts';

/** A user's text, and cutescope's own run of it. */
export interface Program {
  readonly text: string;
  readonly options: RunOptions;
  readonly language: Language;
  /** Whether its name is a path on this machine, with other files beside it. */
  readonly isOnDisk: boolean;
  readonly thread: number;
  readonly flags: readonly string[];
  readonly tree: SourceTree;
  readonly excerpts: Excerpts;
  readonly inspection: Inspection;
  /** Such as 80. */
  readonly arch: number;
  /** The syntax of C++; empty for another language. */
  readonly body: readonly Statement[];
}

/** `onDisk` reads includes from this machine. Only the CLI passes it: a request has just the files that it brings. */
export async function readProgram(job: JobContext, request: ProgramRequest, onDisk?: Include): Promise<Program> {
  const { thread = 0, flags = [] } = request;
  const { text, language } = pasteOf(request.text, request.options ?? {});
  const options = { ...request.options, language, file: request.options?.file ?? DEFAULT_FILES[language] };
  const excerpts = new Excerpts(text);
  const find = onDisk ?? includeAmong(options, text);
  const include: Include = (path, from) => excerpts.keep(find?.(path, from));

  job.step('Reading the code');
  await loadLanguage(language);
  const running = inspect(text, { ...options, firstEntryOnly: true }, include);
  let step = running.next();
  for (; !step.done; step = running.next()) await setImmediate(undefined, { signal: job.signal });
  const inspection = step.value;
  const arch = Number(/\d+/.exec(inspection.outcome.arch)?.[0]);
  const body = language === 'cpp' ? parseProgram(text, options, arch, include).body : [];
  const tree = new SourceTree(options.file, text, include);
  return {
    text,
    options,
    language,
    thread,
    flags,
    tree,
    excerpts,
    inspection,
    arch,
    body,
    isOnDisk: onDisk !== undefined,
  };
}
