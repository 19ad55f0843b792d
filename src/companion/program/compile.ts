import type { Edit } from '../../analysis/fix/fix.ts';
import { requireTools } from '../machine/status.ts';
import { type JobContext, JobError } from '../machine/job.ts';
import { type Build, ROOT_FILE, type Recipe, build } from './build.ts';
import type { Harness } from './harness.ts';
import { linkerReason, readMessages } from './messages.ts';
import type { Program } from './program.ts';

/** What a job adds to the user's program. */
export interface Additions extends Omit<Recipe, 'files'> {
  readonly harness?: Harness;
  /** Code before everything else. */
  readonly prelude?: string;
  readonly edits?: readonly Edit[];
}

/** As much of a compiler's messages as anyone reads. */
const MOST_MESSAGE_CHARACTERS = 200_000;

export function hasKernels({ tree, inspection }: Program): boolean {
  return inspection.outcome.trace.launches.length > 0 || tree.mentions(/__global__|<<</);
}

/** Whether it needs the CUDA runtime, and not only its headers. */
export function needsCuda(program: Program): boolean {
  return hasKernels(program) || program.tree.mentions(/\b(cuda[A-Z]\w+\s*\(|thrust\/device|threadIdx|cublas)/);
}

/** The GPU's own architecture, unless one is chosen or the text asks which it is: then the one that cutescope ran it for. */
export function archFor({ tools }: JobContext, { options, tree, arch }: Program): number {
  return options.arch !== undefined || tree.mentions(/__CUDA_ARCH__/) ? arch : (tools.gpu?.cc ?? arch);
}

/** Macros are written into the source: nvcc hands its command line to a shell. */
export function recipeOf(program: Program, { harness, prelude, edits = [], flags = [], ...rest }: Additions): Recipe {
  const { tree, options } = program;
  const defines = (options.defines ?? [])
    .filter((define) => !define.startsWith('__CUDA_ARCH__'))
    .map((define) => `#define ${define.includes('=') ? define.replace('=', ' ') : `${define} 1`}\n`);
  const text = `#include "${tree.diskName(tree.main)}"`;
  const root = [...defines, prelude, harness?.support, harness?.before, text, harness?.after, ''];
  const files = tree.written([...(harness?.edits ?? []), ...edits]).set(ROOT_FILE, root.join('\n'));
  return { ...rest, files, flags: [...program.flags, ...flags] };
}

/** Passes on what the compiler said. Gives the program, or ends the job if there is none. */
export function reportBuild(job: JobContext, { tree, inspection }: Program, built: Build): string {
  const { entries, entry } = inspection.outcome;
  const { file = tree.main, line = 1 } = entries.find(({ id }) => id === entry) ?? {};
  job.write('compiler', built.messages.slice(0, MOST_MESSAGE_CHARACTERS));
  job.report({ diagnostics: readMessages(built.messages, tree, { file, line }) });
  if (built.program) return built.program;
  const unlinked = linkerReason(built.messages);
  throw new JobError(
    unlinked ? `It compiles, but does not link: ${unlinked}.` : `${built.compiler} could not compile the program.`,
  );
}

export function reportHarness(job: JobContext, { tree }: Program, harness: Harness | undefined): void {
  if (!harness) return;
  const opening = harness.edits.map(({ span, text }) => `\n// At line ${span.line}: ${text}`).join('');
  job.report({
    harness: `${harness.before}\n#include "${tree.diskName(tree.main)}"${opening}\n${harness.after}`.trim(),
  });
}

export async function compile(job: JobContext, program: Program, additions: Additions): Promise<string> {
  const recipe = recipeOf(program, additions);
  if ([...recipe.files.values()].some((text) => /#\s*include\s*[<"]cut(e|lass)\//.test(text)))
    requireTools(job.tools, 'cutlass');
  reportHarness(job, program, additions.harness);
  return reportBuild(job, program, await build(job, recipe));
}
