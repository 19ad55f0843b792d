import { type Design, type Names, code, forInputs } from './section.ts';

/** How a block multiplies the tiles in one stage of shared memory. */
export interface Product {
  /** Defines the operands' registers, and `multiply(stage)`. */
  readonly setup: string;
  /** Waits until at most that many calls of `multiply` are still running. Empty where a call is over when it returns. */
  wait(running: number): string;
}

function warpgroupProduct(): Product {
  return {
    setup: code`
// wgmma reads shared memory itself, so these fragments hold descriptors.
${forInputs(({ X }) => `Tensor tMs${X} = my_mma.partition_${X}(s${X});`)}
${forInputs(({ X }) => `Tensor tMr${X} = my_mma.make_fragment_${X}(tMs${X});`)}

auto multiply = [&](int stage) {
  warpgroup_arrive();
  gemm(mma, tMrA(_, _, _, stage), tMrB(_, _, _, stage), tMrC);
  warpgroup_commit_batch();
};
warpgroup_fence_operand(tMrC);`,
    wait: (running) => `warpgroup_wait<${running}>();${running === 0 ? '\nwarpgroup_fence_operand(tMrC);' : ''}`,
  };
}

function operandLoad({ plan, layouts }: Design, { input, X }: Names): { setup: string; step: string } {
  const registers = `Tensor tMr${X} = my_mma.partition_fragment_${X}(s${X}(_, _, 0));`;
  if (!layouts[input].load)
    return {
      setup: `${registers}\nTensor tMs${X} = my_mma.partition_${X}(s${X});`,
      step: `copy(tMs${X}(_, _, step, stage), tMr${X}(_, _, step));`,
    };
  return {
    setup: code`
${registers}
auto load_${input} = make_tiled_copy_${X}(Copy_Atom<${plan[input].load}, T${X}>{}, mma);
auto my_load_${input} = load_${input}.get_slice(threadIdx.x);
Tensor tLs${X} = my_load_${input}.partition_S(s${X});
Tensor tLr${X} = my_load_${input}.retile_D(tMr${X});`,
    step: `copy(load_${input}, tLs${X}(_, _, step, stage), tLr${X}(_, _, step));`,
  };
}

function registerProduct(design: Design): Product {
  return {
    setup: code`
// Shared memory to registers, one K step of the MMA at a time.
${forInputs((names) => operandLoad(design, names).setup, '\n\n')}

constexpr int kSteps = decltype(size<2>(tMrA))::value;
auto load = [&](int stage, int step) {
  ${forInputs((names) => operandLoad(design, names).step)}
};

// Each step's registers are loaded while the step before it is multiplied.
auto multiply = [&](int stage) {
  load(stage, 0);
  CUTE_UNROLL
  for (int step = 0; step < kSteps; ++step) {
    if (step + 1 < kSteps) load(stage, step + 1);
    gemm(mma, tMrA(_, _, step), tMrB(_, _, step), tMrC);
  }
};`,
    wait: () => '',
  };
}

export function productOf(design: Design): Product {
  const product = design.layouts.family === 'wgmma' ? warpgroupProduct() : registerProduct(design);
  const setup = code`
Mma mma;
auto my_mma = mma.get_slice(int(threadIdx.x));
Tensor tMgC = my_mma.partition_C(gC);
Tensor tMrC = my_mma.make_fragment_C(tMgC);
clear(tMrC);

${product.setup}`;
  return { ...product, setup };
}

/** C = alpha * sums + beta * C, for the part of the tile that is inside C. */
export function epilogue({ plan }: Design): string {
  return code`
// Each sum's coordinate in the tile, to tell which are inside C.
Tensor tMcC = my_mma.partition_C(make_identity_tensor(Shape<TileM, TileN>{}));
auto left = make_coord(M - tile_m * TileM{}, N - tile_n * TileN{});

CUTE_UNROLL
for (int i = 0; i < size(tMrC); ++i) tMrC(i) = alpha * tMrC(i);
if (beta != Sum(0)) {
  CUTE_UNROLL
  for (int i = 0; i < size(tMrC); ++i) {
    if (elem_less(tMcC(i), left)) tMrC(i) += beta * Sum(tMgC(i));
  }
}

Tensor tMrD = make_fragment_like<TC>(tMrC);
CUTE_UNROLL
for (int i = 0; i < size(tMrD); ++i) tMrD(i) = TC(tMrC(i));

// A whole tile whose ${plan.c.major === 'n' ? 'rows' : 'columns'} are aligned is stored in vectors.
bool is_whole = get<0>(left) >= TileM{} && get<1>(left) >= TileN{};
if (is_whole && ${plan.c.major.toUpperCase()} * sizeof(TC) % 16 == 0) {
  copy_aligned(tMrD, tMgC);
} else {
  CUTE_UNROLL
  for (int i = 0; i < size(tMrD); ++i) {
    if (elem_less(tMcC(i), left)) tMgC(i) = tMrD(i);
  }
}`;
}
