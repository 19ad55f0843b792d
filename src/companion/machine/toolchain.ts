import { readdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Headers, checkoutHeaders, findCutlass, firstFound, headersFolder } from '../../project/cutlass.ts';
import { type Gpu, findGpu } from './gpu.ts';
import { cudaHeadersAt } from './headers.ts';
import { ask, findCompiler, findProgram } from './programs.ts';

export interface Tool {
  readonly path: string;
  readonly version: string;
}

/** What this machine has. */
export interface Toolchain {
  readonly gpu?: Gpu;
  readonly nvcc?: Tool;
  /** For host code. It comes with the folders of the CUDA runtime's headers, if they were found. */
  readonly compiler?: Tool & { readonly include?: readonly string[] };
  readonly ncu?: Tool;
  readonly cuobjdump?: string;
  readonly nvdisasm?: string;
  readonly cutlass?: Headers;
  readonly cublas?: string;
  readonly python?: string;
  /** A Python that has the CuTe DSL, with the DSL's version. */
  readonly dsl?: Tool;
}

/** The entries of a folder that match, the newest name first. */
function matching(folder: string, pattern: RegExp): string[] {
  try {
    const names = readdirSync(folder).filter((name) => pattern.test(name));
    return names.sort((a, b) => b.localeCompare(a, 'en', { numeric: true })).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

async function tool(path: string | undefined, version: RegExp): Promise<Tool | undefined> {
  const found = version.exec((await ask(path, ['--version'])) ?? '');
  return path && found ? { path, version: found[1] } : undefined;
}

// Asks the installed packages' records, since importing the DSL takes seconds. No module of the current folder may run.
const PYTHON_QUERY = `
import sys
sys.path = [folder for folder in sys.path if folder]
import sysconfig, importlib.metadata as m
print(sysconfig.get_path("purelib"))
try: print(m.version("nvidia-cutlass-dsl"))
except m.PackageNotFoundError: pass`;

/** `given` is the value of `--cutlass`. */
export async function findToolchain(given?: string): Promise<Toolchain> {
  const { CUDA_HOME, CUDA_PATH, CONDA_PREFIX, PYTHON, LD_LIBRARY_PATH = '' } = process.env;
  const toolkits = [CUDA_HOME, CUDA_PATH, CONDA_PREFIX, '/usr/local/cuda', '/opt/cuda'].flatMap((root) => root || []);
  const bins = toolkits.map((root) => join(root, 'bin'));
  const [nvccPath, python] = [findProgram(['nvcc'], bins), findProgram([PYTHON, 'python3', 'python'])];
  if (nvccPath) toolkits.unshift(dirname(dirname(realpathSync(nvccPath))));
  const [gpu, nvcc, compiler, ncu, answers] = await Promise.all([
    findGpu(python),
    tool(nvccPath, /\bV(\d[\d.]+)/),
    tool(findCompiler(), /(\d+\.\d+\.\d+)/),
    tool(findProgram(['ncu'], [...bins, ...matching('/opt/nvidia/nsight-compute', /^\d/)]), /Version (\d[\d.]+)/),
    ask(python, ['-c', PYTHON_QUERY]),
  ]);
  const [packages, dsl] = (answers ?? '').split(/\r?\n/);
  const installed = [headersFolder(), checkoutHeaders()];
  const cutlass = findCutlass(given);
  const libraries = [
    ...toolkits.flatMap((root) => [join(root, 'lib64'), join(root, 'lib')]),
    ...LD_LIBRARY_PATH.split(':'),
    ...matching('/usr/lib', /-linux-gnu$/),
    ...(packages ? matching(join(packages, 'nvidia'), /^cu(\d+|blas)$/).map((folder) => join(folder, 'lib')) : []),
  ];
  return {
    gpu,
    nvcc,
    compiler: compiler && {
      ...compiler,
      include: firstFound([cutlass?.root, ...toolkits, ...installed], cudaHeadersAt),
    },
    ncu,
    cuobjdump: findProgram(['cuobjdump'], bins),
    nvdisasm: findProgram(['nvdisasm'], bins),
    cutlass,
    cublas: firstFound(libraries, (folder) => matching(folder, /^libcublas\.so\.\d+$/).at(0)),
    python: answers === undefined ? undefined : python,
    dsl: python && dsl ? { path: python, version: dsl } : undefined,
  };
}
