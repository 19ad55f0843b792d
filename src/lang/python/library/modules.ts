import { ARCH } from './arch-text.ts';
import { ARRAYS } from './array-text.ts';
import { ATOMS } from './atom-text.ts';
import { BUILTIN_FUNCTIONS, BUILTIN_TYPES } from './builtins-text.ts';
import { NUMPY, TORCH, TORCH_CUDA, TORCH_FUNCTIONAL, TORCH_TESTING } from './framework-text.ts';
import { ARCHITECTURES } from './hopper/architecture-text.ts';
import { BARRIERS } from './hopper/barrier-text.ts';
import { EPILOGUES } from './hopper/epilogue-text.ts';
import { BLACKWELL_HELPERS, HOPPER_HELPERS } from './hopper/helper-text.ts';
import { MIXED_INPUT } from './hopper/mixed-input-text.ts';
import { DESCRIPTOR_MMA, TCGEN05, WARPGROUP } from './hopper/mma-text.ts';
import { PIPELINE } from './hopper/pipeline-text.ts';
import { SCALE_FACTOR_LAYOUTS, WARP_SCALE_FACTORS } from './hopper/scale-factor-text.ts';
import { TILE_SCHEDULERS } from './hopper/scheduler-text.ts';
import { BLACKWELL_ARCH, TMEM_ALLOCATOR } from './hopper/tensor-memory-text.ts';
import { TENSOR_MAPS, TMA } from './hopper/tma-text.ts';
import { LAYOUTS } from './layout-text.ts';
import { CONTROL, CUTE_MATH, CUTLASS, NUMERIC_TYPES } from './numeric-text.ts';
import { CP_ASYNC, NVGPU, OPERATIONS, WARP } from './nvgpu-text.ts';
import { RANDOM } from './random-text.ts';
import { CUTE, RUNTIME, TESTING } from './runtime-text.ts';
import * as standard from './standard-text.ts';
import * as system from './system-text.ts';
import { STRUCT, TENSORS } from './tensor-text.ts';
import { CUTE_TYPES } from './typing-text.ts';
import { CUTLASS_TORCH, UTILITIES } from './utilities-text.ts';

/** A module that is another under a second name. */
const sameAs = (name: string): string =>
  `from ${name} import *\nimport ${name} as _model\ndef __getattr__(name): return getattr(_model, name)`;

const NOT_FOLLOWED = `def __getattr__(name): return _unknown(f'{name} builds MLIR by hand, which is not followed')`;

/** The end of a module, which gives the names of its package too. */
const passesOn = (name: string): string =>
  `def __getattr__(name):\n    import ${name} as package\n    return getattr(package, name)`;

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
    random: RANDOM,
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
    'torch.nn': '',
    'torch.nn.functional': TORCH_FUNCTIONAL,
    'torch.testing': TORCH_TESTING,

    cutlass: CUTLASS,
    'cutlass._mlir': NOT_FOLLOWED,
    'cutlass._mlir.dialects': NOT_FOLLOWED,
    'cutlass._mlir.dialects.math': sameAs('cutlass.cute.math'),
    'cutlass.base_dsl': '',
    'cutlass.base_dsl.arch': ARCHITECTURES,
    'cutlass.base_dsl.typing': NUMERIC_TYPES,
    'cutlass.cuda': system.SILENT,
    'cutlass.cutlass_dsl': CONTROL,
    'cutlass.cute': CUTE,
    'cutlass.cute.algorithm': sameAs('cutlass.cute'),
    'cutlass.cute.arch': ARCH + BLACKWELL_ARCH,
    'cutlass.cute.arch.smem': sameAs('cutlass.cute.arch'),
    'cutlass.cute.atom': ATOMS,
    'cutlass.cute.core': LAYOUTS + passesOn('cutlass.cute'),
    'cutlass.cute.math': CUTE_MATH,
    'cutlass.cute.nvgpu': NVGPU,
    'cutlass.cute.nvgpu.common': sameAs('cutlass.cute.nvgpu'),
    'cutlass.cute.nvgpu.cpasync': CP_ASYNC + TMA,
    'cutlass.cute.nvgpu.cpasync.copy': sameAs('cutlass.cute.nvgpu.cpasync'),
    'cutlass.cute.nvgpu.cpasync.helpers': sameAs('cutlass.cute.nvgpu.cpasync'),
    'cutlass.cute.nvgpu.descriptors': DESCRIPTOR_MMA,
    'cutlass.cute.nvgpu.operations': OPERATIONS,
    'cutlass.cute.nvgpu.tcgen05': TCGEN05,
    'cutlass.cute.nvgpu.tcgen05.copy': sameAs('cutlass.cute.nvgpu.tcgen05'),
    'cutlass.cute.nvgpu.tcgen05.helpers': sameAs('cutlass.cute.nvgpu.tcgen05'),
    'cutlass.cute.nvgpu.tcgen05.mma': sameAs('cutlass.cute.nvgpu.tcgen05'),
    'cutlass.cute.nvgpu.warp': WARP,
    'cutlass.cute.nvgpu.warp.copy': sameAs('cutlass.cute.nvgpu.warp'),
    'cutlass.cute.nvgpu.warp.mma': sameAs('cutlass.cute.nvgpu.warp'),
    'cutlass.cute.nvgpu.warpgroup': WARPGROUP,
    'cutlass.cute.nvgpu.warpgroup.mma': sameAs('cutlass.cute.nvgpu.warpgroup'),
    'cutlass.cute.runtime': RUNTIME,
    'cutlass.cute.structs': STRUCT,
    'cutlass.cute.tensor': TENSORS,
    'cutlass.cute.testing': sameAs('cutlass.testing'),
    'cutlass.cute.typing': CUTE_TYPES,
    'cutlass.pipeline': PIPELINE,
    'cutlass.pipeline.helpers': BARRIERS,
    'cutlass.pipeline.sm90': sameAs('cutlass.pipeline'),
    'cutlass.pipeline.sm100': sameAs('cutlass.pipeline'),
    'cutlass.testing': TESTING,
    'cutlass.torch': CUTLASS_TORCH,
    'cutlass.utils': UTILITIES,
    'cutlass.utils.blackwell_helpers': BLACKWELL_HELPERS,
    'cutlass.utils.block': TENSOR_MAPS,
    'cutlass.utils.blockscaled_layout': SCALE_FACTOR_LAYOUTS,
    'cutlass.utils.dynamic_persistent_tile_scheduler': sameAs('cutlass.utils.static_persistent_tile_scheduler'),
    'cutlass.utils.gemm': '',
    'cutlass.utils.gemm.sm100': EPILOGUES,
    'cutlass.utils.grouped_gemm_persistent_tile_scheduler': sameAs('cutlass.utils.static_persistent_tile_scheduler'),
    'cutlass.utils.hardware_info': sameAs('cutlass.utils.static_persistent_tile_scheduler'),
    'cutlass.utils.hopper_helpers': HOPPER_HELPERS,
    'cutlass.utils.mixed_input_helpers': MIXED_INPUT,
    'cutlass.utils.sm90': sameAs('cutlass.utils.hopper_helpers'),
    'cutlass.utils.sm100': sameAs('cutlass.utils.blackwell_helpers'),
    'cutlass.utils.static_persistent_tile_scheduler': TILE_SCHEDULERS,
    'cutlass.utils.tensormap_manager': sameAs('cutlass.utils.block'),
    'cutlass.utils.tmem_allocator': TMEM_ALLOCATOR,
    'cutlass.utils.warp_scale_factors': WARP_SCALE_FACTORS,
    'cutlass.utils.layout': sameAs('cutlass.utils'),
    'cutlass.utils.smem_allocator': sameAs('cutlass.utils'),
    'cutlass.utils.tensor_helpers': sameAs('cutlass.utils'),
  }),
);
