import { ARCH } from './arch-text.ts';
import { ARRAYS } from './array-text.ts';
import { ATOMS } from './atom-text.ts';
import { BUILTIN_FUNCTIONS, BUILTIN_TYPES } from './builtins-text.ts';
import { NUMPY, TORCH, TORCH_CUDA, TORCH_TESTING } from './framework-text.ts';
import { LAYOUTS } from './layout-text.ts';
import { CONTROL, CUTE_MATH, CUTLASS, NUMERIC_TYPES } from './numeric-text.ts';
import { CP_ASYNC, NVGPU, OPERATIONS, WARP } from './nvgpu-text.ts';
import { CUTE, RUNTIME, TESTING } from './runtime-text.ts';
import * as standard from './standard-text.ts';
import * as system from './system-text.ts';
import { STRUCT, TENSORS } from './tensor-text.ts';
import { CUTE_TYPES } from './typing-text.ts';
import { CUTLASS_TORCH, PIPELINE, UTILITIES } from './utilities-text.ts';

/** A module that is another under a second name. */
const sameAs = (name: string): string =>
  `from ${name} import *\nimport ${name} as _model\ndef __getattr__(name): return getattr(_model, name)`;

/**
 * The library's modules, as Python. Each is parsed once, when a program first imports it or names it as an attribute of its
 * package. Its code also sees the natives (`natives/table.ts`), and the runtime's functions as `_cute.NAME[TEMPLATE_ARGS](…)`;
 * one that moves data or waits is called as `_device.NAME(…)`, which does nothing while a function is traced.
 */
export const LIBRARY: ReadonlyMap<string, string> = new Map(
  Object.entries({
    builtins: BUILTIN_TYPES + BUILTIN_FUNCTIONS,
    abc: system.ABC,
    argparse: system.ARGPARSE,
    collections: standard.COLLECTIONS,
    'collections.abc': sameAs('typing'),
    contextlib: system.CONTEXTLIB,
    copy: system.COPY,
    dataclasses: standard.DATACLASSES,
    enum: standard.ENUM,
    functools: standard.FUNCTOOLS,
    itertools: standard.ITERTOOLS,
    logging: system.SILENT,
    math: standard.MATH,
    operator: standard.OPERATOR,
    os: system.OS,
    'os.path': system.OS_PATH,
    sys: system.SYS,
    time: system.TIME,
    types: system.TYPES,
    typing: standard.TYPING,
    typing_extensions: sameAs('typing'),
    warnings: system.SILENT,

    arrays: ARRAYS,
    cuda: '',
    'cuda.bindings': '',
    'cuda.bindings.driver': system.CUDA_DRIVER,
    'cuda.cuda': sameAs('cuda.bindings.driver'),
    cupy: `from numpy import _NAMED, _TYPES\n_ON_DEVICE = True\n${NUMPY}`,
    'cupy.cuda': system.SILENT,
    numpy: `import arrays as _arrays\n_TYPES, _NAMED = _arrays.data_types('numpy')\n_ON_DEVICE = False\n${NUMPY}`,
    torch: TORCH,
    'torch.backends': system.SILENT,
    'torch.cuda': TORCH_CUDA,
    'torch.testing': TORCH_TESTING,

    cutlass: CUTLASS,
    'cutlass.base_dsl': '',
    'cutlass.base_dsl.typing': NUMERIC_TYPES,
    'cutlass.cuda': system.SILENT,
    'cutlass.cutlass_dsl': CONTROL,
    'cutlass.cute': CUTE,
    'cutlass.cute.algorithm': sameAs('cutlass.cute'),
    'cutlass.cute.arch': ARCH,
    'cutlass.cute.atom': ATOMS,
    'cutlass.cute.core': LAYOUTS,
    'cutlass.cute.math': CUTE_MATH,
    'cutlass.cute.nvgpu': NVGPU,
    'cutlass.cute.nvgpu.common': sameAs('cutlass.cute.nvgpu'),
    'cutlass.cute.nvgpu.cpasync': CP_ASYNC,
    'cutlass.cute.nvgpu.operations': OPERATIONS,
    'cutlass.cute.nvgpu.warp': WARP,
    'cutlass.cute.nvgpu.warp.copy': sameAs('cutlass.cute.nvgpu.warp'),
    'cutlass.cute.nvgpu.warp.mma': sameAs('cutlass.cute.nvgpu.warp'),
    'cutlass.cute.runtime': RUNTIME,
    'cutlass.cute.structs': STRUCT,
    'cutlass.cute.tensor': TENSORS,
    'cutlass.cute.testing': sameAs('cutlass.testing'),
    'cutlass.cute.typing': CUTE_TYPES,
    'cutlass.pipeline': PIPELINE,
    'cutlass.testing': TESTING,
    'cutlass.torch': CUTLASS_TORCH,
    'cutlass.utils': UTILITIES,
    'cutlass.utils.layout': sameAs('cutlass.utils'),
    'cutlass.utils.smem_allocator': sameAs('cutlass.utils'),
    'cutlass.utils.tensor_helpers': sameAs('cutlass.utils'),
  }),
);
