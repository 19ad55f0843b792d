import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { MeasureResult } from '../../protocol/replies.ts';
import { requireTools } from '../machine/status.ts';
import { archFor, compile, hasKernels } from '../program/compile.ts';
import { harnessOf } from '../program/harness.ts';
import type { Program } from '../program/program.ts';
import { type JobContext, JobError } from '../machine/job.ts';
import { outputOf, runProcess } from '../queue/process.ts';
import { compareLines } from './lines.ts';
import { placeInstructions } from './placement.ts';
import { METRICS, readProfile } from './profile.ts';

const REPORT = 'profile.ncu-rep';

const ALLOW_COUNTERS = `This user may not read the GPU's performance counters (ERR_NVGPUCTRPERM). Either:
- start cutescope as root, or in a container with --cap-add=SYS_ADMIN; or
- on Linux, put "options nvidia NVreg_RestrictProfilingToAdminUsers=0" in /etc/modprobe.d/nvidia-profiling.conf, rebuild the initial RAM disk and reboot; or
- on Windows and WSL, allow all users under Developer > Manage GPU Performance Counters in the NVIDIA Control Panel.`;

/** Why Nsight Compute gave no report, from what it printed. */
export function profilerFailure(output: string): string {
  if (output.includes('ERR_NVGPUCTRPERM')) return ALLOW_COUNTERS;
  const complaints = [...output.matchAll(/^==(?:ERROR|WARNING)== (?!Note:)(.*)$/gm)].map(([, text]) => text);
  return `Nsight Compute measured nothing. ${complaints.join(' ')}`.trim();
}

export async function measureJob(job: JobContext, program: Program): Promise<MeasureResult> {
  if (program.language !== 'cpp' || !hasKernels(program))
    throw new JobError('There is no C++ kernel in this text to measure.');
  const { gpu, ncu } = requireTools(job.tools, 'gpu', 'nvcc', 'ncu');
  const binary = await compile(job, program, {
    harness: harnessOf(program),
    arch: archFor(job, program),
    keepsPtx: true,
    flags: ['-lineinfo'],
  });

  job.step('Counting with Nsight Compute');
  // The clocks stay as they are, since no count depends on them. `:::1` is the first launch of each kernel.
  const settings = [
    '--clock-control',
    'none',
    '--cache-control',
    'none',
    '--kernel-name-base',
    'mangled',
    '--kernel-id',
    ':::1',
  ];
  const collect = ['--metrics', METRICS.join(), '--export', REPORT, binary, ...(program.options.args ?? [])];
  const { stdout, stderr } = await runProcess(job, ncu.path, [...settings, ...collect]);
  job.write('stdout', stdout.replace(/^==(PROF==|WARNING== Note:).*\n/gm, ''));
  job.write('stderr', stderr);
  if (!existsSync(join(job.folder, REPORT))) throw new JobError(profilerFailure(stdout + stderr));

  job.step('Finding the source lines');
  const page = [
    '--page',
    'source',
    '--print-source',
    'sass',
    '--print-kernel-base',
    'mangled',
    '--print-units',
    'base',
    '--csv',
  ];
  const launches = readProfile(
    await outputOf(job, ncu.path, ['--import', REPORT, ...page, '--metrics', METRICS.join()]),
  );
  const placed = await placeInstructions(job, program, binary, launches);
  return {
    method: `Nsight Compute ${ncu.version} on ${gpu.name}`,
    lines: compareLines(
      program.inspection,
      launches.map(({ kernel }) => kernel),
      placed,
    ),
  };
}
