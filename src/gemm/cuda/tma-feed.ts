import type { Feed } from './feed.ts';
import { epilogue, productOf } from './product.ts';
import { type Design, type Names, code, forInputs } from './section.ts';

/** The blocks that need the same tile of an input lie along the other input's mode of the cluster. */
function sharers({ cluster }: Design, { mode }: Names): number {
  return cluster?.[1 - mode] ?? 1;
}

function partition(design: Design, names: Names): string {
  const { input, X, mode } = names;
  const along = 1 - mode;
  const isShared = sharers(design, names) > 1;
  const share = isShared
    ? `int(place.${'xy'[along]}), make_layout(size<${along}>(Cluster{}))`
    : 'Int<0>{}, Layout<_1>{}';
  return code`
auto [tTg${X}, tTs${X}] = tma_partition(tma_${input}, ${share},
                                  group_modes<0, 2>(s${X}), group_modes<0, 2>(g${X}));
${isShared && `uint16_t to_${input} = create_tma_multicast_mask<${along}>(\n    make_layout(Cluster{}), make_coord(int(place.x), int(place.y), 0));`}`;
}

function producer(design: Design): string {
  const load = (names: Names): string => {
    const { input, X } = names;
    const mask = sharers(design, names) > 1 ? `, to_${input}` : '';
    return `copy(tma_${input}.with(storage.full[stage]${mask}), tTg${X}(_, k), tTs${X}(_, stage));`;
  };
  return code`
// One thread keeps the stages full: (box, tile or stage).
${design.cluster && '// Each block loads a part of a shared tile, and sends it to all that need it.'}
${forInputs((names) => partition(design, names))}
constexpr int kStageBytes = TileK{} * (TileM{} * sizeof(TA) + TileN{} * sizeof(TB));
if (elect_one_sync()) {
  for (int k = 0; k < k_tiles; ++k) {
    int stage = k % Stages::value;
    int lap = k / Stages::value;
    if (lap > 0) Empty::wait(&storage.empty[stage], (lap - 1) % 2);
    Full::arrive_and_expect_tx(&storage.full[stage], kStageBytes);
    ${forInputs(load)}
  }
}`;
}

function consumer(design: Design): string {
  const product = productOf(design);
  const overlaps = product.wait(1) !== '' && design.plan.stages > 1;
  const arrival = design.cluster
    ? 'Empty::arrive(&storage.empty[stage], lane, lane < size(Cluster{}));'
    : 'if (lane == 0) Empty::arrive(&storage.empty[stage]);';
  const release = overlaps
    ? `// Tile k is still running, and the one before it is done.\n${product.wait(1)}\nif (k > 0) release((k - 1) % Stages::value);`
    : `${product.wait(0) || '__syncwarp();'}\nrelease(stage);`;
  return code`
${product.setup}

// Each warp tells ${design.cluster ? 'every block of the cluster' : 'the loading warp'} that it has finished with a stage.
int lane = threadIdx.x % 32;
auto release = [&](int stage) { ${arrival} };

CUTE_NO_UNROLL
for (int k = 0; k < k_tiles; ++k) {
  int stage = k % Stages::value;
  Full::wait(&storage.full[stage], k / Stages::value % 2);
  multiply(stage);
  ${release}
}
${overlaps && product.wait(0)}

${epilogue(design)}`;
}

function tmaAtom(design: Design, names: Names): string {
  const { input, X, rows, mode } = names;
  const isShared = sharers(design, names) > 1;
  return code`
auto tma_${input} = make_tma_atom(
    SM90_TMA_LOAD${isShared && '_MULTICAST'}{}, make_tensor(make_gmem_ptr(${input}), make_shape(${rows}, K), d${X}),
    Smem${X}{}(_, _, 0), Shape<Tile${rows}, TileK>{}${isShared && `, size<${1 - mode}>(Cluster{})`});`;
}

/** One warp has TMA load the tiles, and the others multiply. TMA fills what is outside a matrix with zeros. */
export function tmaFeed(design: Design): Feed {
  const { cluster } = design;
  return {
    helpers: 'using Full = cutlass::arch::ClusterTransactionBarrier;\nusing Empty = cutlass::arch::ClusterBarrier;',
    head: 'template <class TmaA, class TmaB>',
    parameter: ({ input, X }) => `CUTLASS_GRID_CONSTANT Tma${X} const tma_${input}`,
    matrix: ({ input, X, rows }) => `Tensor m${X} = tma_${input}.get_tma_tensor(make_shape(${rows}, K));`,
    preparation: code`
${forInputs((names) => tmaAtom(design, names))}
auto kernel = gemm_kernel<decltype(tma_a), decltype(tma_b)>;`,
    argument: ({ input }) => `tma_${input}`,
    body: code`
if (threadIdx.x == 0) {
  for (int stage = 0; stage < Stages::value; ++stage) {
    Full::init(&storage.full[stage], 1);
    Empty::init(&storage.empty[stage], kMmaThreads / 32${cluster && ' * size(Cluster{})'});
  }
  cutlass::arch::fence_barrier_init();
}
${cluster ? 'cluster_sync();' : '__syncthreads();'}

if (threadIdx.x >= kMmaThreads) {
  ${producer(design)}
} else {
  ${consumer(design)}
}

${cluster && '// No block may end while another can still signal its barriers.\n__syncwarp();\ncluster_sync();'}`,
  };
}
