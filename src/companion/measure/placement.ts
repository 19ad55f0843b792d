import { readFile, readdir, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { target } from '../program/build.ts';
import { archFor } from '../program/compile.ts';
import type { Program } from '../program/program.ts';
import { type JobContext, JobError } from '../machine/job.ts';
import { outputOf } from '../queue/process.ts';
import { readLineTable, withOwnLines } from './line-table.ts';
import type { PlacedInstruction } from './lines.ts';
import { pairLaunches } from './pairing.ts';
import type { ProfiledLaunch } from './profile.ts';

/** Gives cutescope's name for a file that the compiler names: one of the user's, or a header of CUTLASS in which it found an access. */
function namesOfFiles({ tree, inspection }: Program): (path: string) => string | undefined {
  const headers = new Map(inspection.report().accesses.map(({ file }) => [resolve(file), file]));
  return (path) => tree.userName(path) ?? headers.get(resolve(path));
}

/** Assembles the program's PTX again, with the lines of those files in it. Lines have no effect on the machine code. */
async function listingOf(
  job: JobContext,
  program: Program,
  binary: string,
  isKnown: (path: string) => boolean,
): Promise<string> {
  const { cuobjdump = '', nvdisasm = '', nvcc } = job.tools;
  await outputOf(job, cuobjdump, ['--extract-ptx', 'all', binary]);
  const name = (await readdir(job.folder)).find((each) => each.endsWith('.ptx')) ?? '';
  const ptx = await readFile(join(job.folder, name), 'utf8');
  await writeFile(join(job.folder, 'lines.ptx'), withOwnLines(ptx, isKnown));
  const flags = [target(archFor(job, program), job.tools), '-lineinfo', ...program.flags];
  await outputOf(job, nvcc?.path ?? '', [...flags, '--cubin', '-o', 'lines.cubin', 'lines.ptx']);
  return outputOf(job, nvdisasm, ['--print-code', '--print-line-info', 'lines.cubin']);
}

/** The counted instructions, on their lines. Those of kernels that cutescope did not run are left out, unless they are the user's. */
export async function placeInstructions(
  job: JobContext,
  program: Program,
  binary: string,
  launches: readonly ProfiledLaunch[],
): Promise<PlacedInstruction[]> {
  const nameOf = namesOfFiles(program);
  const table = readLineTable(await listingOf(job, program, binary, (path) => nameOf(path) !== undefined));
  const pairs = pairLaunches(
    program.inspection.report().launches,
    launches.map(({ kernel }) => kernel),
  );
  return launches.flatMap(({ kernel, instructions }) =>
    instructions.flatMap((instruction) => {
      if (!table.has(kernel)) return [];
      const located = table.get(kernel)?.get(instruction.offset);
      if (located?.op !== instruction.op)
        throw new JobError(
          `The counts of ${kernel} cannot be tied to source lines: its machine code came out otherwise a second time.`,
        );
      const file = nameOf(located.path) ?? (pairs.has(kernel) ? located.path : undefined);
      return file === undefined ? [] : [{ ...instruction, kernel, file, line: located.line }];
    }),
  );
}
