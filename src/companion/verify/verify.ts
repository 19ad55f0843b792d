import type { VerifyResult } from '../../protocol/replies.ts';
import { requireTools } from '../machine/status.ts';
import { type Build, ROOT_FILE, build } from '../program/build.ts';
import { archFor, needsCuda, recipeOf, reportBuild, reportHarness } from '../program/compile.ts';
import { type Harness, harnessOf } from '../program/harness.ts';
import { readMessages } from '../program/messages.ts';
import type { Program } from '../program/program.ts';
import { type JobContext, JobError } from '../machine/job.ts';
import { endingOf, runProcess } from '../queue/process.ts';
import { type Claim, type Evidence, claimsOf, compare } from './comparison.ts';
import { notationProgram } from './notation.ts';
import { FIRST_BUFFER_SITE, type Printout, printingPrelude, readPrintouts, showing } from './prelude.ts';
import { findSites, siteKey } from './sites.ts';
import { STAND_IN_PRELUDE, standInEdits, standInLauncher } from './stand-in.ts';

/** A program that prints the claimed values. */
interface Printer {
  readonly built: Build;
  readonly where: string;
  readonly buffers?: Harness['buffers'];
  /** The number under which a claim's declaration prints, or why it does not. */
  siteOf(claim: Claim): { readonly id: number; readonly isLocal: boolean } | string;
}

type Venue = 'host' | 'gpu' | 'stand-in' | 'no kernels';

const QUIET = ['-w'];
const ERROR_ROUNDS = 3;

async function cppPrinter(job: JobContext, program: Program, claims: readonly Claim[], venue: Venue): Promise<Printer> {
  const standsIn = venue === 'stand-in' || venue === 'no kernels';
  const harness = harnessOf(program, standsIn ? standInLauncher : undefined);
  const standIn = standsIn ? standInEdits(program, venue === 'no kernels') : undefined;
  const sites = findSites(program, harness?.wrapped ?? []);
  const ids = new Map<string, number>();
  const edits = [...(standIn?.edits ?? [])];
  const siteOf: Printer['siteOf'] = ({ binding }) => {
    const key = siteKey(binding);
    const site = sites.get(key);
    if (!site) return 'nothing that prints can be added where it is declared';
    if (!site.isSet && ['integer', 'pointer', 'unknown'].includes(binding.kind)) return 'it is declared with no value';
    if (standIn && !standIn.isKept(site.add('').span))
      return 'this kernel does not compile as plain C++, so it needs a GPU';
    if (!ids.has(key)) edits.push(site.add(showing(ids.size, site, binding.kind === 'pointer')));
    return { id: ids.get(key) ?? ids.set(key, ids.size).size - 1, isLocal: site.place === 'local' };
  };
  claims.forEach(siteOf);
  const { thread, options } = program;
  const prelude = printingPrelude(thread, options.block ?? [0, 0, 0]) + (standsIn ? STAND_IN_PRELUDE : '');
  reportHarness(job, program, harness);
  const recipe = recipeOf(program, {
    harness,
    prelude,
    edits,
    arch: venue === 'gpu' ? archFor(job, program) : undefined,
    flags: QUIET,
  });
  const where = {
    host: 'on the host',
    gpu: job.tools.gpu ? `thread ${thread} on ${job.tools.gpu.name}` : 'on the host',
    'stand-in': `on the host, with each kernel called as plain C++ for thread ${thread} alone`,
    'no kernels': 'on the host, with no kernels',
  }[venue];
  return { built: await build(job, recipe), where, siteOf, buffers: harness?.buffers };
}

/** A line that does not compile is left out, so that the others are still checked. */
async function notationPrinter(job: JobContext, program: Program, claims: readonly Claim[]): Promise<Printer> {
  const { text, tree, inspection } = program;
  const refusals = new Map<number, string>();
  const unknown = claims.flatMap(({ binding }) => (binding.kind === 'unknown' ? [binding.line] : []));
  const [file, name] = [tree.main, tree.diskName(tree.main) ?? ''];
  for (let round = 1; ; round++) {
    const source = notationProgram(
      text,
      inspection.outcome.dialect ?? 'dsl',
      new Set([...unknown, ...refusals.keys()]),
    );
    const root = `${printingPrelude(0, [0, 0, 0])}\n#include "${name}"\n`;
    const built = await build(job, {
      files: new Map([
        [name, source],
        [ROOT_FILE, root],
      ]),
      flags: QUIET,
    });
    const errors = readMessages(built.messages, tree, { file, line: 0 }).filter(({ line }) => line > 0);
    if (built.program || errors.length === 0 || round === ERROR_ROUNDS) {
      const siteOf: Printer['siteOf'] = ({ binding: { line } }) => refusals.get(line) ?? { id: line, isLocal: true };
      return { built, where: 'on the host', siteOf };
    }
    for (const { line, message } of errors.toReversed()) refusals.set(line, `as C++ it does not compile: ${message}`);
  }
}

async function printerOf(job: JobContext, program: Program, claims: readonly Claim[]): Promise<Printer> {
  if (program.language === 'notation') return notationPrinter(job, program, claims);
  if (!needsCuda(program)) return cppPrinter(job, program, claims, 'host');
  const { gpu, nvcc, compiler } = job.tools;
  if (nvcc && ((gpu && gpu.cc >= program.arch) || !compiler?.include)) return cppPrinter(job, program, claims, 'gpu');
  const whole = await cppPrinter(job, program, claims, 'stand-in');
  if (whole.built.program) return whole;
  const hasHostValues = claims.some(({ binding, text }) => binding.launch === null && text);
  const part = hasHostValues ? await cppPrinter(job, program, claims, 'no kernels') : undefined;
  if (!part?.built.program)
    job.write('compiler', 'No GPU here can run this, so it was compiled as plain C++, which not all CUDA is.\n');
  return part?.built.program ? part : whole;
}

export async function verifyJob(job: JobContext, program: Program): Promise<VerifyResult> {
  if (program.language === 'python')
    throw new JobError('Verify takes C++ and plain notation. Run gives what the real DSL prints.');
  const { cutlass } = requireTools(job.tools, 'cutlass');
  const claims = claimsOf(program);
  const { built, where, siteOf, buffers = [] } = await printerOf(job, program, claims);
  const binary = reportBuild(job, program, built);
  job.step('Running');
  const exit = await runProcess(job, binary, program.options.args ?? []);
  if (exit.exitCode !== 0)
    job.write('stderr', `${exit.stderr.slice(-4000)}The program ended with ${endingOf(exit)}.\n`);

  const printouts = new Map<string, Printout[]>();
  for (const printout of readPrintouts(exit.stdout)) {
    const key = `${printout.site} ${printout.inKernel}`;
    printouts.set(key, [...(printouts.get(key) ?? []), printout]);
  }
  const evidenceFor = (claim: Claim): Evidence => {
    const site = siteOf(claim);
    if (typeof site === 'string') return site;
    const key = `${site.id} ${site.isLocal && claim.binding.launch !== null}`;
    return { key, printouts: printouts.get(key) ?? [], isOrdered: site.isLocal };
  };
  const starts = new Map(
    [...buffers].map(([number, name]) => [name, printouts.get(`${FIRST_BUFFER_SITE + number} false`)?.[0].address]),
  );
  const whyUnprinted =
    exit.exitCode === 0 ? 'the real program did not print it' : `the program ended with ${endingOf(exit)} before it`;
  return {
    method: `${built.compiler} and CUTLASS ${cutlass.version}, ${where}`,
    values: compare(claims, evidenceFor, starts, whyUnprinted),
  };
}
