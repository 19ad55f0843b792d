/** What a paste that lacks its imports most likely means. */
export const USUAL_IMPORTS: Readonly<Record<string, string>> = {
  cutlass: 'cutlass',
  cute: 'cutlass.cute',
  utils: 'cutlass.utils',
  pipeline: 'cutlass.pipeline',
  testing: 'cutlass.testing',
  cutlass_torch: 'cutlass.torch',
  warp: 'cutlass.cute.nvgpu.warp',
  cpasync: 'cutlass.cute.nvgpu.cpasync',
  warpgroup: 'cutlass.cute.nvgpu.warpgroup',
  tcgen05: 'cutlass.cute.nvgpu.tcgen05',
  sm90_utils: 'cutlass.utils.hopper_helpers',
  sm100_utils: 'cutlass.utils.blackwell_helpers',
  torch: 'torch',
  np: 'numpy',
  cp: 'cupy',
  math: 'math',
  cuda: 'cuda.bindings.driver',
};
export const USUAL_NAMES: readonly (readonly [RegExp, string])[] = [
  [/^((Int|Uint|[BT]?Float)\d\w*|Boolean|Constexpr|const_expr|range_constexpr)$/, 'cutlass'],
  [/^from_dlpack$/, 'cutlass.cute.runtime'],
  [/^(Optional|Tuple|Type|Union|List|Callable|Any)$/, 'typing'],
  [/^dataclass$/, 'dataclasses'],
];
