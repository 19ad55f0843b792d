import { readFile, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { target } from '../program/build.ts';
import { archFor } from '../program/compile.ts';
import type { Program } from '../program/program.ts';
import { type JobContext, JobError } from '../machine/job.ts';
import { outputOf } from '../queue/process.ts';
import { readLineTable, withOwnLines } from './line-table.ts';
import type { PlacedInstruction } from './lines.ts';
import type { ProfiledLaunch } from './profile.ts';

/** Assembles the program's PTX again, with the user's lines in it. Lines have no effect on the machine code. */
async function listingOf(job: JobContext, program: Program, binary: string): Promise<string> {
  const { cuobjdump = '', nvdisasm = '', nvcc } = job.tools;
  await outputOf(job, cuobjdump, ['--extract-ptx', 'all', binary]);
  const name = (await readdir(job.folder)).find((each) => each.endsWith('.ptx')) ?? '';
  const ptx = await readFile(join(job.folder, name), 'utf8');
  await writeFile(
    join(job.folder, 'lines.ptx'),
    withOwnLines(ptx, (path) => program.tree.userName(path) !== undefined),
  );
  const flags = [target(archFor(job, program), job.tools), '-lineinfo', ...program.flags];
  await outputOf(job, nvcc?.path ?? '', [...flags, '--cubin', '-o', 'lines.cubin', 'lines.ptx']);
  return outputOf(job, nvdisasm, ['--print-code', '--print-line-info', 'lines.cubin']);
}

/** The counted instructions that come from the user's files. Those of libraries' kernels are left out. */
export async function placeInstructions(
  job: JobContext,
  program: Program,
  binary: string,
  launches: readonly ProfiledLaunch[],
): Promise<PlacedInstruction[]> {
  const table = readLineTable(await listingOf(job, program, binary));
  return launches.flatMap(({ kernel, instructions }) =>
    instructions.flatMap((instruction) => {
      if (!table.has(kernel)) return [];
      const located = table.get(kernel)?.get(instruction.offset);
      if (located?.op !== instruction.op)
        throw new JobError(
          `The counts of ${kernel} cannot be tied to source lines: its machine code came out otherwise a second time.`,
        );
      const file = program.tree.userName(located.path);
      return file === undefined ? [] : [{ ...instruction, kernel, file, line: located.line }];
    }),
  );
}
