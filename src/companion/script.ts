import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join, resolve } from 'node:path';
import type { Diagnostic } from '../machine/report.ts';
import { type RunResult, lineSpan } from '../protocol/replies.ts';
import { requireTools } from './machine/status.ts';
import type { Program } from './program/program.ts';
import { type JobContext, JobError } from './machine/job.ts';
import { runProcess } from './queue/process.ts';

/** Modules must keep their names to be imported, so only a path of plain words is written. */
const MODULE = /^(\w[\w-]*\/)*\w[\w-]*\.py$/;

interface Module {
  readonly file: string;
  readonly text: string;
}

/** The last frame of a traceback that is in the user's files, with the exception's message. */
function failureIn(stderr: string, modules: ReadonlyMap<string, Module>): Diagnostic[] {
  const frames = [...stderr.matchAll(/File "([^"]+)", line (\d+)/g)].filter(([, path]) => modules.has(path));
  const [, path, line] = frames.at(-1) ?? [];
  const module = modules.get(path ?? '');
  const message =
    [...stderr.matchAll(/^[\w.]*(?:Error|Exception)\b.*/gm)].at(-1)?.[0] ?? stderr.trim().split('\n').at(-1);
  return module
    ? [{ severity: 'error', message: message ?? '', ...lineSpan(module.text, module.file, Number(line)) }]
    : [];
}

/** Runs Python as a script. */
export async function runScript(
  job: JobContext,
  { text, options, tree, isOnDisk, inspection }: Program,
): Promise<RunResult> {
  const usesDsl = /^\s*(import|from)\s+cutlass\b|\bcute\./m.test(text);
  const python = usesDsl || !job.tools.python ? requireTools(job.tools, 'dsl').dsl.path : job.tools.python;
  const [lacking] = inspection.outcome.inputs;
  if (lacking)
    throw new JobError(
      `Python runs as a whole script, and this text does not set \`${lacking.name}\`. Add the lines that call it.`,
    );

  const main = MODULE.test(tree.main) ? tree.main : 'main.py';
  const others = Object.entries(options.files ?? {}).filter(([file]) => MODULE.test(file));
  const modules = new Map<string, Module>(others.map(([file, own]) => [join(job.folder, file), { file, text: own }]));
  modules.set(join(job.folder, main), { file: tree.main, text });
  for (const [path, module] of modules) {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, module.text);
  }
  const roots = [job.folder, isOnDisk && resolve(dirname(tree.main)), process.env.PYTHONPATH];
  const env = { PYTHONPATH: roots.filter(Boolean).join(delimiter), PYTHONUNBUFFERED: '1' };
  job.step('Running');
  const args = [join(job.folder, main), ...(options.args ?? [])];
  const { exitCode, signal, stderr } = await runProcess(job, python, args, { streams: true, env });
  if (exitCode !== 0) job.report({ diagnostics: failureIn(stderr, modules) });
  return { exitCode, signal };
}
