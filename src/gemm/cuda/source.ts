import { COMMON_WGMMA_N } from '../../atoms/catalogue/warpgroup-mma.ts';
import { WARP } from '../../tensor/hardware.ts';
import { PlanError, planLayouts } from '../layouts.ts';
import { INPUTS, type Plan } from '../plan.ts';
import { declarations } from './declarations.ts';
import { type Feed, threadFeed } from './feed.ts';
import { type Design, type Names, code, forInputs } from './section.ts';
import { tmaFeed } from './tma-feed.ts';

function designOf(plan: Plan): Design {
  const layouts = planLayouts(plan);
  const usesTma = !layouts.a.copy;
  if (usesTma === Boolean(layouts.b.copy))
    throw new PlanError('b.copy.op', 'the generated kernel loads both A and B by TMA, or neither');
  if (usesTma && layouts.threads % WARP !== 0)
    throw new PlanError('mma.atoms', `with TMA the MMA needs whole warps, and it has ${layouts.threads} threads`);
  if (/_RS/.test(layouts.mma.op.name))
    throw new PlanError('mma.op', 'the generated kernel gives wgmma both inputs in shared memory: use the _SS form');
  if (usesTma && plan.cluster[2] > 1)
    throw new PlanError('cluster', 'the generated kernel does not split K, so a cluster has one block along it');
  for (const factor of ['alpha', 'beta'] as const)
    if (layouts.mma.op.types.c.category === 'integer' && !Number.isInteger(plan[factor]))
      throw new PlanError(factor, `the sums are integers, so ${factor} must be one`);
  const [m, n] = plan.cluster;
  return { plan, layouts, usesTma, cluster: usesTma && m * n > 1 ? [m, n] : undefined };
}

function blockTile({ cluster }: Design): string {
  const unit = cluster ? 'cluster' : 'tile';
  return code`
// ${cluster ? 'Clusters' : 'Blocks'} are numbered down a band of kRaster ${unit}s and then across,
// so that those which run together find each other's A and B in L2.
${cluster && 'dim3 place = block_id_in_cluster();'}
int id = blockIdx.x${cluster && ' / size<0>(Cluster{})'};
int down = ceil_div(M, TileM{}${cluster && ' * size<0>(Cluster{})'});
int across = ceil_div(N, TileN{}${cluster && ' * size<1>(Cluster{})'});
int band = id / (kRaster * across);
int in_band = id % (kRaster * across);
int height = down - band * kRaster < kRaster ? down - band * kRaster : kRaster;
int ${unit}_m = band * kRaster + in_band % height;
int ${unit}_n = in_band / height;
${cluster && 'int tile_m = cluster_m * size<0>(Cluster{}) + place.x;\nint tile_n = cluster_n * size<1>(Cluster{}) + place.y;'}`;
}

function kernel(design: Design, feed: Feed): string {
  const { cluster, usesTma, layouts } = design;
  const strip = ({ X, rows }: Names): string =>
    `Tensor g${X} = local_tile(m${X}, Shape<Tile${rows}, TileK>{}, make_coord(tile_${rows.toLowerCase()}, _));`;
  return code`
${feed.head}
__global__ __launch_bounds__(kThreads)${cluster && ` __cluster_dims__(${cluster.join(', ')}, 1)`}
void gemm_kernel(int M, int N, int K, Sum alpha, Sum beta,
                 ${forInputs((names) => `${feed.parameter(names)},`)}
                 TC* c, StrideC dC) {
  ${forInputs(feed.matrix)}
  Tensor mC = make_tensor(make_gmem_ptr(c), make_shape(M, N), dC);

  ${blockTile(design)}

  // This block's tile of C, and the strips of A and B that it needs.
  ${forInputs(strip)}
  Tensor gC = local_tile(mC, Shape<TileM, TileN>{}, make_coord(tile_m, tile_n));
  int k_tiles = ceil_div(K, TileK{});

  extern __shared__ __align__(${usesTma || layouts.family === 'wgmma' ? 1024 : 128}) char shared_bytes[];
  SharedStorage& storage = *reinterpret_cast<SharedStorage*>(shared_bytes);
  ${forInputs(({ input, X }) => `Tensor s${X} = make_tensor(make_smem_ptr(&storage.${input}[0]), Smem${X}{});`)}

  ${feed.body}
}`;
}

const ALIGNED_LINES = code`
template <class T>
__global__ void pad_kernel(T const* from, int length, T* to, int pitch) {
  int64_t line = blockIdx.x;
  for (int i = threadIdx.x; i < pitch; i += blockDim.x) {
    to[line * pitch + i] = i < length ? from[line * length + i] : T(0);
  }
}

// The kernel loads whole vectors, so each line of an input must start on a
// multiple of 16 bytes. Where it does not, this makes a copy padded with zeros.
template <class T>
struct Aligned {
  T const* data;
  int pitch;
  T* padded = nullptr;

  Aligned(T const* packed, int lines, int length) {
    int vector = 16 / sizeof(T);
    data = packed;
    pitch = ceil_div(length, vector) * vector;
    if (pitch == length) return;
    cudaMalloc(&padded, sizeof(T) * lines * pitch);
    pad_kernel<<<lines, 128>>>(packed, length, padded, pitch);
    data = padded;
  }
};`;

function launcher({ plan, cluster }: Design, feed: Feed): string {
  const input = ({ input, X, rows }: Names): string => {
    const [isK, pitch] = [plan[input].major === 'k', `aligned_${input}.pitch`];
    return code`
Aligned<T${X}> aligned_${input}(packed_${input}, ${isK ? `${rows}, K` : `K, ${rows}`});
T${X} const* ${input} = aligned_${input}.data;
Stride${X} d${X} = make_stride(${isK ? `int64_t(${pitch}), _1{}` : `_1{}, int64_t(${pitch})`});`;
  };
  const count = (mode: number): string =>
    `ceil_div(${'MN'[mode]}, Tile${'MN'[mode]}{}${cluster ? ` * size<${mode}>(Cluster{})` : ''})`;
  return code`
void run_gemm(int M, int N, int K, Sum alpha, TA const* packed_a, TB const* packed_b,
              Sum beta, TC* c) {
  ${forInputs(input)}
  StrideC dC = make_stride(${plan.c.major === 'n' ? 'int64_t(N), _1{}' : '_1{}, int64_t(M)'});

  ${feed.preparation}
  int ${cluster ? 'clusters' : 'tiles'} = ${count(0)} * ${count(1)};
  dim3 grid(${cluster ? 'clusters * size<0>(Cluster{}), size<1>(Cluster{})' : 'tiles'});
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(SharedStorage));
  kernel<<<grid, kThreads, sizeof(SharedStorage)>>>(
      M, N, K, alpha, beta, ${forInputs(feed.argument, ', ')}, c, dC);

  ${forInputs(({ input }) => `if (aligned_${input}.padded) cudaFree(aligned_${input}.padded);`)}
}`;
}

function heading({ plan, layouts, usesTma }: Design): string {
  const how = { simt: 'by plain multiply-adds', mma: 'by mma.sync', wgmma: 'by wgmma' }[layouts.family];
  const [a, b] = INPUTS.map((input) => (plan[input].major === 'k' ? 'K' : input === 'a' ? 'M' : 'N'));
  const isExtended = layouts.family === 'wgmma' && !COMMON_WGMMA_N.includes(layouts.mma.op.shape[1]);
  const needsBarriers = usesTma || layouts.family === 'wgmma';
  return code`
// C = alpha * A * B^T + beta * C ${how}${usesTma && ' and TMA'}, for any M, N and K.
// A is M x K with ${a} contiguous, B is N x K with ${b} contiguous,
// and C is M x N with ${plan.c.major.toUpperCase()} contiguous.
//
// nvcc -std=c++17 -O3 --expt-relaxed-constexpr -I$CUTLASS_PATH/include
//      ${layouts.family === 'wgmma' ? '-gencode=arch=compute_90a,code=sm_90a' : '-arch=native'}${usesTma && ' -lcuda'} gemm.cu
#include <cstdio>
#include <cstdlib>

${isExtended && '#define CUTE_SM90_EXTENDED_MMA_SHAPES_ENABLED'}
#include <cute/tensor.hpp>
${needsBarriers && '#include <cutlass/arch/barrier.h>'}
${usesTma && '#include <cutlass/device_kernel.h>'}

using namespace cute;`;
}

/** The kernel and `run_gemm`, which launches it. Throws a PlanError for a plan that it cannot write. */
export function cudaKernel(plan: Plan): string {
  const design = designOf(plan);
  const feed = design.usesTma ? tmaFeed(design) : threadFeed(design);
  const sections = [heading(design), declarations(design), feed.helpers, kernel(design, feed), ALIGNED_LINES];
  return `${[...sections, launcher(design, feed)].join('\n\n').replace(/\n\n}/g, '\n}')}\n`;
}

/** A whole program, which runs the kernel once on the plan's problem or on the M, N and K of its arguments. */
export function cudaSource(plan: Plan): string {
  const extents = plan.problem.map(
    (extent, i) => `int ${'MNK'[i]} = argc > ${i + 1} ? atoi(argv[${i + 1}]) : ${extent};`,
  );
  return `${cudaKernel(plan)}\n${code`
// Small whole numbers, so that the products are exact in every type.
template <class T>
__global__ void fill_kernel(T* data, int64_t count) {
  int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < count) data[i] = T(float(i % 5));
}

template <class T>
T* make_matrix(int64_t count) {
  T* data;
  cudaMalloc(&data, sizeof(T) * count);
  fill_kernel<<<ceil_div(count, 256), 256>>>(data, count);
  return data;
}

int main(int argc, char** argv) {
  ${extents.join('\n')}
  TA* a = make_matrix<TA>(int64_t(M) * K);
  TB* b = make_matrix<TB>(int64_t(N) * K);
  TC* c = make_matrix<TC>(int64_t(M) * N);

  run_gemm(M, N, K, Sum(${plan.alpha}), a, b, Sum(${plan.beta}), c);
  cudaError_t status = cudaGetLastError();
  if (status == cudaSuccess) status = cudaDeviceSynchronize();
  printf("%d x %d x %d: %s\\n", M, N, K, cudaGetErrorString(status));

  cudaFree(a);
  cudaFree(b);
  cudaFree(c);
  return status == cudaSuccess ? 0 : 1;
}`}\n`;
}
