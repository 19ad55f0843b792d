import { mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { requireTools } from '../machine/status.ts';
import type { Tool, Toolchain } from '../machine/toolchain.ts';
import type { JobContext } from '../machine/job.ts';
import { runProcess } from '../queue/process.ts';
import { buildKey, keepBuild, restoreBuild } from './cache.ts';

/** The file that is compiled. It includes the others. */
export const ROOT_FILE = 'cutescope-main.cu';

export interface Recipe {
  /** By their names on disk, which have no folder. */
  readonly files: ReadonlyMap<string, string>;
  /** The architecture that device code is written for, such as 80. Absent for host code. */
  readonly arch?: number;
  /** Whether the program also holds the PTX that its machine code was made from. */
  readonly keepsPtx?: boolean;
  /** From the allowed list, or our own. */
  readonly flags?: readonly string[];
}

export interface Build {
  /** Absent if it did not compile. */
  readonly program?: string;
  readonly messages: string;
  /** Such as `g++ 12.2.0`. */
  readonly compiler: string;
}

const HOST_FLAG = /^-(O\d|g$|std=|w$)/;

/** The TMA code of some CUTLASS versions makes this one call to the driver, whose library a toolkit may have no stub for. */
const DRIVER_CALL = process.platform === 'linux' ? ['-Xlinker=--defsym=cuDriverGetVersion=cudaDriverGetVersion'] : [];

/** The oldest that current toolkits compile for. */
const OLDEST_ARCH = 75;

/** By architecture, the later GPUs that run its own instructions, such as tcgen05, when it is compiled with `f`. */
const FAMILIES: Readonly<Record<number, readonly number[]>> = { 100: [103], 120: [121] };

/** Code for an older architecture is compiled as such, into the GPU's machine code. `a` opens a chip's own instructions. */
export function target(arch: number, { gpu }: Toolchain, code: 'machine' | 'ptx' = 'machine'): string {
  const real = Math.max(gpu?.cc ?? arch, gpu ? 0 : OLDEST_ARCH);
  const isOfFamily = FAMILIES[arch]?.includes(real);
  // Another Blackwell has these instructions only under its own name.
  const virtual = arch >= 100 && !isOfFamily ? real : Math.min(Math.max(arch, OLDEST_ARCH), real);
  const own = virtual === real && real >= 90 ? 'a' : '';
  const ptx = `compute_${virtual}${isOfFamily ? 'f' : own}`;
  return `-gencode=arch=${ptx},code=${code === 'ptx' ? ptx : `sm_${real}${own}`}`;
}

function command(tools: Toolchain, { arch, keepsPtx, flags = [] }: Recipe): { tool: Tool; args: string[] } {
  const standard = flags.some((flag) => flag.startsWith('-std=')) ? [] : ['-std=c++17'];
  const common = [...standard, ...(tools.cutlass?.include ?? []).map((folder) => `-I${folder}`)];
  const output = ['-MD', '-MF', 'headers.d', '-o', 'program'];
  if (arch === undefined && (tools.compiler?.include || !tools.nvcc)) {
    const { compiler } = requireTools(tools, 'compiler');
    const cuda = (compiler.include ?? []).flatMap((folder) => ['-idirafter', folder]);
    // Some of CUTLASS's headers declare `using Array = Array<…>`, which nvcc takes, and g++ only with -fpermissive.
    const lenient = flags.includes('-w') ? ['-fpermissive'] : [];
    const own = flags.filter((flag) => HOST_FLAG.test(flag));
    return {
      tool: compiler,
      args: [...common, ...cuda, '-Wno-psabi', ...lenient, ...own, ...output, '-x', 'c++', ROOT_FILE],
    };
  }
  const language = [
    '--expt-relaxed-constexpr',
    '--extended-lambda',
    ...DRIVER_CALL,
    target(arch ?? OLDEST_ARCH, tools),
  ];
  if (keepsPtx) language.push(target(arch ?? OLDEST_ARCH, tools, 'ptx'));
  return { tool: requireTools(tools, 'nvcc').nvcc, args: [...common, ...language, ...output, ROOT_FILE, ...flags] };
}

/** The absolute paths in a makefile's rule. */
function headersIn(rule: string): string[] {
  const words = rule.replace(/\\\r?\n/g, ' ').match(/(?:\\ |\S)+/g) ?? [];
  return [...new Set(words.filter((word) => word.startsWith('/')).map((word) => word.replaceAll('\\ ', ' ')))];
}

/** Compiles in a new folder inside the job's, unless the cache has the program. Nothing a user typed is in the command. */
export async function build(job: JobContext, recipe: Recipe, announce = job.step): Promise<Build> {
  const { tool, args } = command(job.tools, recipe);
  const compiler = `${basename(tool.path)} ${tool.version}`;
  const folder = await mkdtemp(join(job.folder, 'build-'));
  const program = join(folder, 'program');
  const key = buildKey([tool, args, [...recipe.files]]);
  const remembered = await restoreBuild(key, program);
  if (remembered !== undefined) return { program, messages: remembered, compiler };

  announce(`Compiling with ${compiler}`);
  for (const [name, text] of recipe.files) await writeFile(join(folder, name), text);
  const { exitCode, stdout, stderr } = await runProcess(job, tool.path, args, { folder });
  const messages = (stdout + stderr).replaceAll(`${folder}/`, '');
  if (exitCode !== 0) return { messages, compiler };
  const headers = headersIn(await readFile(join(folder, 'headers.d'), 'utf8'));
  await keepBuild(
    key,
    program,
    messages,
    headers.filter((path) => !path.includes(basename(job.folder))),
  );
  return { program, messages, compiler };
}
