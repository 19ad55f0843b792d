import type { Status, ToolStatus } from '../../protocol/replies.ts';
import type { JobKind } from '../../protocol/requests.ts';
import { JobError } from './job.ts';
import { VERSION } from './version.ts';
import type { Tool, Toolchain } from './toolchain.ts';

type ToolId = ToolStatus['id'];

const TOOLKIT = 'Install the CUDA Toolkit (developer.nvidia.com/cuda-downloads)';

const located = (tool: Tool | undefined): string | undefined => tool && `${tool.version}, ${tool.path}`;

function toolStatuses(tools: Toolchain): ToolStatus[] {
  const { gpu, compiler, cutlass, ncu } = tools;
  const rows: readonly (readonly [ToolId, string, string | undefined, string])[] = [
    [
      'gpu',
      'GPU',
      gpu && `${gpu.name}, sm_${gpu.cc}`,
      'Start cutescope on a machine with an NVIDIA GPU, and reach it with: ssh -L 7878:127.0.0.1:7878 HOST',
    ],
    ['driver', 'Driver', gpu?.driver, 'Install the NVIDIA driver, so that nvidia-smi lists the GPU.'],
    ['nvcc', 'nvcc', located(tools.nvcc), `${TOOLKIT} or conda-forge's cuda-nvcc, or set $CUDA_HOME.`],
    [
      'compiler',
      'C++ compiler',
      compiler?.include && located(compiler),
      compiler
        ? `${compiler.path} lacks the CUDA runtime's headers, which CuTe includes. Run: cutescope doctor --install`
        : 'Install g++ or clang++, or set $CXX.',
    ],
    [
      'ncu',
      'Nsight Compute',
      tools.cuobjdump && tools.nvdisasm && located(ncu),
      ncu
        ? `${ncu.path} needs cuobjdump and nvdisasm beside it, to find source lines. ${TOOLKIT}.`
        : `${TOOLKIT}, or conda-forge's nsight-compute, cuda-cuobjdump and cuda-nvdisasm.`,
    ],
    [
      'cutlass',
      'CUTLASS headers',
      cutlass && `${cutlass.version}, ${cutlass.root}`,
      'Run: cutescope doctor --install (it takes them from conda-forge). Or name a checkout with --cutlass DIR or $CUTLASS_PATH.',
    ],
    ['cublas', 'cuBLAS', tools.cublas, `${TOOLKIT} or conda-forge's libcublas, or add its folder to $LD_LIBRARY_PATH.`],
    ['dsl', 'Python DSL', located(tools.dsl), 'Run: pip install nvidia-cutlass-dsl. $PYTHON names another Python.'],
  ];
  return rows.map(([id, label, found, advice]) => (found ? { id, label, found } : { id, label, advice }));
}

function missing(tools: Toolchain, ids: readonly ToolId[]): ToolStatus[] {
  return toolStatuses(tools).filter(({ id, found }) => ids.includes(id) && !found);
}

/** The least that each job needs for C++. Run needs nvcc and a GPU only for a text with a kernel. */
function needs(tools: Toolchain): Record<JobKind, readonly ToolId[]> {
  const host: ToolId[] = [tools.nvcc ? 'nvcc' : 'compiler', 'cutlass'];
  return {
    run: tools.dsl ? [] : host,
    verify: host,
    measure: ['gpu', 'nvcc', 'ncu', 'cutlass'],
    probe: ['gpu', 'nvcc'],
    gemm: ['gpu', 'nvcc', 'cutlass'],
  };
}

export function statusOf(tools: Toolchain): Status {
  const lacks = Object.entries(needs(tools)).map(([kind, ids]) => [
    kind,
    missing(tools, ids).map(({ label }) => label),
  ]);
  return {
    name: 'cutescope',
    version: VERSION,
    gpu: tools.gpu && { name: tools.gpu.name, cc: tools.gpu.cc },
    tools: toolStatuses(tools),
    lacks: Object.fromEntries(lacks),
  };
}

/** Ends the job, with how to get them, if any of these is missing. */
export function requireTools<Id extends ToolId & keyof Toolchain>(
  tools: Toolchain,
  ...ids: readonly Id[]
): Required<Pick<Toolchain, Id>> {
  const absent = missing(tools, ids);
  if (absent.length > 0)
    throw new JobError(absent.map(({ label, advice }) => `${label}: not found. ${advice}`).join('\n'));
  return tools as Required<Pick<Toolchain, Id>>;
}
