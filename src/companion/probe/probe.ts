import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { allDefinitions, findDefinition, findOperation } from '../../atoms/catalogue/catalogue.ts';
import { ELEMENTS } from '../../atoms/catalogue/mma-element.ts';
import { narrowName } from '../../atoms/catalogue/narrow-mma.ts';
import type { Definition, OpArgument, Operation } from '../../atoms/catalogue/operation.ts';
import { readSpelling } from '../../atoms/catalogue/spelled.ts';
import { whyNotProbed } from '../../protocol/probing.ts';
import type { ProbeResult, ProbedAtom } from '../../protocol/replies.ts';
import type { Requests } from '../../protocol/requests.ts';
import { requireTools } from '../machine/status.ts';
import { ROOT_FILE, build } from '../program/build.ts';
import { type JobContext, JobError } from '../machine/job.ts';
import { endingOf, runProcess } from '../queue/process.ts';
import { recover } from './recovery.ts';
import { probeSource } from './source.ts';

const ATOMS_IN_A_PROGRAM = 16;

function usualArguments({ parameters = [] }: Definition): OpArgument[] {
  return parameters.filter(({ fallback }) => fallback === undefined).map(({ choices }) => choices[0]);
}

/** A template that is named with no arguments gets its usual ones. */
export function namedOperation(name: string): Operation {
  const read = readSpelling(name);
  const definition = read && findDefinition(read.family);
  const op = definition && findOperation(definition.name, read.args ?? usualArguments(definition));
  if (op) return op;
  throw new JobError(`"${name}" is not an MMA or copy operation. \`cutescope atom\` lists them.`);
}

/** The argument lists that are tried. Of wgmma: each type at two widths, and f16 at every width and with every major. */
function samplesOf(definition: Definition): OpArgument[][] {
  const { name, parameters } = definition;
  const pairs = <T>(first: T[], second: T[]): T[][] => first.flatMap((a) => second.map((b) => [a, b]));
  const wgmma = /^SM90(?:::GMMA::SPARSE::GMMA)?_64x(\d+)x\d+_(\w+)$/.exec(name);
  if (wgmma) {
    const [, n, form] = wgmma;
    const isSampled = n === '8' || n === '64';
    if (isSampled && form.startsWith('F32F16F16')) return pairs(form.endsWith('SS') ? [0, 1] : [0], [0, 1]);
    return isSampled || form === 'F32F16F16_SS' ? [usualArguments(definition)] : [];
  }
  if (name === narrowName({ bits: 8, sparse: true, scaled: false })) {
    const fp8 = [ELEMENTS.E4M3.type, ELEMENTS.E5M2.type];
    return pairs(fp8, fp8).map((inputs) => [...inputs, ELEMENTS.F32.type]);
  }
  return /^SM\d+_/.test(name) && !parameters ? [[]] : [];
}

/** Every mma.sync, ldmatrix and stmatrix, and a sample of wgmma. */
export function everyFamily(cc: number): Operation[] {
  const ops = allDefinitions().flatMap((definition) =>
    samplesOf(definition).flatMap((args) => findOperation(definition.name, args) ?? []),
  );
  return ops.filter((op) => whyNotProbed(op, cc) === undefined);
}

function unchecked({ name, ptx }: Operation, note: string): ProbedAtom {
  return { name, ptx, agreement: 'unchecked', operands: [], note };
}

/** If the program fails, its halves are tried apart, so that one instruction does not take the others with it. */
async function probeTogether(job: JobContext, ops: readonly Operation[], arch: number): Promise<ProbedAtom[]> {
  const files = new Map([[ROOT_FILE, probeSource(ops)]]);
  const { program, messages } = await build(job, { files, arch, flags: ['-w'] }, () => undefined);
  const exit = program === undefined ? undefined : await runProcess(job, program, [], { folder: dirname(program) });
  if (program !== undefined && exit?.exitCode === 0) {
    // One at a time, so that the server answers in between: a wide atom has up to a million products.
    const atoms: ProbedAtom[] = [];
    for (const [i, op] of ops.entries()) {
      const output = await readFile(join(dirname(program), String(i)));
      atoms.push(recover(op, new Uint16Array(new Uint8Array(output).buffer)));
    }
    return atoms;
  }
  if (ops.length === 1) {
    const said = (exit ? exit.stderr : messages).trim().split('\n')[0];
    return [
      unchecked(
        ops[0],
        exit ? `its probe ended with ${endingOf(exit)}. ${said}` : `its probe did not compile: ${said}`,
      ),
    ];
  }
  const half = Math.ceil(ops.length / 2);
  return [
    ...(await probeTogether(job, ops.slice(0, half), arch)),
    ...(await probeTogether(job, ops.slice(half), arch)),
  ];
}

export async function probeJob(job: JobContext, request: Requests['probe']): Promise<ProbeResult> {
  const named = request.atoms?.map(namedOperation);
  const { gpu, nvcc } = requireTools(job.tools, 'gpu', 'nvcc');
  const ops = named?.length ? named : everyFamily(gpu.cc);
  const waiting = [...new Set(ops)].filter((op) => whyNotProbed(op, gpu.cc) === undefined);
  const total = waiting.length;
  const results = new Map<string, ProbedAtom>();
  const work = async (): Promise<void> => {
    while (waiting.length > 0) {
      job.step(total === 1 ? 'Compiling and running the probe' : `Probed ${results.size} of ${total} atoms`);
      for (const atom of await probeTogether(job, waiting.splice(0, ATOMS_IN_A_PROGRAM), gpu.cc))
        results.set(atom.name, atom);
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return {
    method: `${gpu.name}, nvcc ${nvcc.version}`,
    atoms: ops.map((op) => results.get(op.name) ?? unchecked(op, whyNotProbed(op, gpu.cc) ?? '')),
  };
}
