import type { RunResult } from '../protocol/replies.ts';
import { compile, needsCuda } from './program/compile.ts';
import { harnessOf } from './program/harness.ts';
import type { Program } from './program/program.ts';
import { type JobContext, JobError } from './machine/job.ts';
import { runProcess } from './queue/process.ts';
import { runScript } from './script.ts';

/** Into a pipe, C's stdout would come only in blocks. This needs no header, so it hides no missing include. */
const LINE_BUFFERING = String.raw`
#ifdef __linux__
extern "C" struct _IO_FILE* cutescope_stdout __asm__("stdout");
extern "C" void cutescope_line_buffer(struct _IO_FILE*) __asm__("setlinebuf");
__attribute__((constructor(101))) static void cutescope_buffer_lines() { cutescope_line_buffer(cutescope_stdout); }
#endif`;

export async function runJob(job: JobContext, program: Program): Promise<RunResult> {
  if (program.language === 'python') return runScript(job, program);
  if (program.language === 'notation')
    throw new JobError('Plain notation is no program. Verify prints its values with the real CuTe.');
  const { gpu } = job.tools;
  const wanted = gpu && program.options.arch === undefined ? gpu.cc : program.arch;
  const arch = needsCuda(program) ? wanted : undefined;
  const built = await compile(job, program, { harness: harnessOf(program), prelude: LINE_BUFFERING, arch });
  if (program.inspection.outcome.trace.launches.length > 0 && !gpu) {
    job.report({ isCompiledOnly: true });
    throw new JobError(
      'Compiled; no GPU to run on. The program launches a kernel, so start cutescope on a machine with an NVIDIA GPU.',
    );
  }
  job.step('Running');
  const { exitCode, signal } = await runProcess(job, built, program.options.args ?? [], { streams: true });
  return { exitCode, signal };
}
