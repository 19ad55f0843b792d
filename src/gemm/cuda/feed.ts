import { epilogue, productOf } from './product.ts';
import { type Design, type Names, code, forInputs } from './section.ts';

/** How the tiles of A and B reach shared memory. It owns the loop along K. */
export interface Feed {
  readonly helpers: string;
  /** The kernel's template head, if it has one. */
  readonly head: string;
  parameter(names: Names): string;
  /** Defines `mA` or `mB`, the whole matrix. */
  matrix(names: Names): string;
  /** The kernel, from where it has its tiles to its end. */
  readonly body: string;
  /** Host code that defines `kernel`, and whatever `argument` names. */
  readonly preparation: string;
  argument(names: Names): string;
}

const FETCH_TILE = code`
// Copies a tile of which only the coordinates below \`left\` are in the matrix,
// and puts zeros in the rest. The tensors are ((vector, vectors), rows, K).
template <class Fetch, class Coords, class Left, class From, class To>
__device__ void fetch_edge(Fetch fetch, Coords coords, Left left, From from, To to) {
  Tensor zeros = make_tensor_like(to(make_coord(_, 0), 0, 0));
  clear(zeros);
  CUTE_UNROLL
  for (int k = 0; k < size<2>(to); ++k) {
    CUTE_UNROLL
    for (int row = 0; row < size<1>(to); ++row) {
      CUTE_UNROLL
      for (int v = 0; v < size<0, 1>(to); ++v) {
        auto vector = make_coord(_, v);
        if (elem_less(coords(make_coord(0, v), row, k), left)) {
          copy(fetch, from(vector, row, k), to(vector, row, k));
        } else {
          copy_aligned(zeros, to(vector, row, k));
        }
      }
    }
  }
}`;

function partitions({ input, X, rows }: Names): string {
  return code`
Fetch${X} fetch_${input};
auto my_fetch_${input} = fetch_${input}.get_slice(threadIdx.x);
Tensor tGg${X} = my_fetch_${input}.partition_S(g${X});
Tensor tGs${X} = my_fetch_${input}.partition_D(s${X});
Tensor tGc${X} = my_fetch_${input}.partition_S(make_identity_tensor(Shape<Tile${rows}, TileK>{}));`;
}

function threadLoop(design: Design, isAsync: boolean): string {
  const { plan, layouts } = design;
  const finish = productOf(design).wait(0);
  const landed = (pending: string): string => code`
${isAsync && `cp_async_wait<${pending}>();`}
${layouts.family === 'wgmma' && 'cutlass::arch::fence_view_async_shared();  // Lets wgmma see what was stored.'}
__syncthreads();`;
  if (plan.stages === 1)
    return code`
for (int k = 0; k < k_tiles; ++k) {
  fetch(k, 0);
  ${landed('0')}
  multiply(0);
  ${finish}
  __syncthreads();
}`;
  return code`
// Fill all stages but one.
CUTE_UNROLL
for (int k = 0; k < Stages::value - 1; ++k) fetch(k, k);

CUTE_NO_UNROLL
for (int k = 0; k < k_tiles; ++k) {
  // After the barrier tile k has landed, and nobody still reads tile k - 1,
  // so its stage is free for the next fetch.
  ${landed('Stages::value - 2')}
  int ahead = k + Stages::value - 1;
  fetch(ahead, ahead % Stages::value);
  multiply(k % Stages::value);
  ${finish}
}`;
}

/** Every thread copies its share of each tile. */
export function threadFeed(design: Design): Feed {
  const isAsync = [design.plan.a, design.plan.b].some(({ copy }) => copy.op.includes('CP_ASYNC'));
  const tile = ({ X }: Names): string => `tGg${X}(_, _, _, k), tGs${X}(_, _, _, stage)`;
  return {
    helpers: FETCH_TILE,
    head: '',
    parameter: ({ input, X }) => `T${X} const* ${input}, Stride${X} d${X}`,
    matrix: ({ input, X, rows }) =>
      `Tensor m${X} = make_tensor(make_gmem_ptr(${input}), make_shape(${rows}, K), d${X});`,
    preparation: 'auto kernel = gemm_kernel;',
    argument: ({ input, X }) => `${input}, d${X}`,
    body: code`
// Global to shared memory: (vector, rows, K, tile or stage).
${forInputs(partitions, '\n\n')}

${isAsync && '// Past the last tile this commits an empty group, so that every wait\n// counts the same number of groups.'}
auto fetch = [&](int k, int stage) {
  int left_m = M - tile_m * TileM{};
  int left_n = N - tile_n * TileN{};
  int left_k = K - k * TileK{};
  if (left_m >= TileM{} && left_n >= TileN{} && left_k >= TileK{}) {
    ${forInputs((names) => `copy(fetch_${names.input}, ${tile(names)});`)}
  } else if (left_k > 0) {
    ${forInputs((names) => `fetch_edge(fetch_${names.input}, tGc${names.X}, make_coord(left_${names.rows.toLowerCase()}, left_k), ${tile(names)});`)}
  }
  ${isAsync && 'cp_async_fence();'}
};

${productOf(design).setup}

${threadLoop(design, isAsync)}

${epilogue(design)}`,
  };
}
