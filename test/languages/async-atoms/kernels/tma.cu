// Where TMA puts each element: swizzles, transposed and nested tiles, edges, multicast, sums and bulk copies.
#include <cstdio>

#include <cute/tensor.hpp>
#include <cutlass/arch/barrier.h>
#include <cutlass/cluster_launch.hpp>

using namespace cute;
using Barrier = cutlass::arch::ClusterTransactionBarrier;

constexpr int kCount = 4096;

__global__ void count_up(uint16_t* data) {
  for (int i = threadIdx.x; i < kCount; i += blockDim.x) data[i] = i + 1;
}

// It depends on the place of every element.
__global__ void digest(uint16_t const* data, unsigned* sum) {
  unsigned own = 0;
  for (unsigned i = threadIdx.x; i < kCount; i += blockDim.x) own += data[i] * (i * i + 1);
  atomicAdd(sum, own);
}

uint16_t* source;
uint16_t* target;

void report(char const* name) {
  unsigned *sum, result;
  cudaMalloc(&sum, 4);
  cudaMemset(sum, 0, 4);
  digest<<<1, 128>>>(target, sum);
  cudaMemcpy(&result, sum, 4, cudaMemcpyDeviceToHost);
  printf("%s: %u\n", name, result);
  cudaMemset(target, 0, 2 * kCount);
}

// Each block dumps its shared memory. `skip` moves the tile off the swizzle's period.
template <int Blocks, class Tma, class Whole, class Smem>
__global__ void load(__grid_constant__ Tma const tma, Whole whole, Smem layout, int row, int column, int skip, uint16_t* out) {
  __shared__ alignas(1024) uint16_t smem[2048];
  __shared__ uint64_t barrier;
  Tensor tile = make_tensor(make_smem_ptr(smem + skip), layout);
  Tensor global = local_tile(domain_offset(make_coord(row, column), tma.get_tma_tensor(whole)), product_each(shape(layout)), make_coord(0, 0));
  if (threadIdx.x == 0) {
    Barrier::init(&barrier, 1);
    cutlass::arch::fence_barrier_init();
  }
  cluster_sync();
  if (threadIdx.x == 0) {
    Barrier::arrive_and_expect_tx(&barrier, 2 * size(layout));
    auto slice = tma.get_slice(block_rank_in_cluster());
    copy(tma.with(barrier, (1 << Blocks) - 1), slice.partition_S(global), slice.partition_D(tile));
  }
  Barrier::wait(&barrier, 0);
  for (int i = threadIdx.x; i < size(layout); i += blockDim.x) out[blockIdx.x * size(layout) + i] = smem[skip + i];
  cluster_sync();
}

template <int Blocks = 1, class Global, class Smem>
void test_load(char const* name, Global global, Smem layout, int row = 0, int column = 0, int skip = 0) {
  using Op = conditional_t<Blocks == 1, SM90_TMA_LOAD, SM90_TMA_LOAD_MULTICAST>;
  auto tma = make_tma_copy(Op{}, make_tensor(make_gmem_ptr(source), global), layout, product_each(shape(layout)), Int<Blocks>{});
  auto kernel = load<Blocks, decltype(tma), decltype(shape(global)), Smem>;
  cutlass::ClusterLaunchParams params{dim3(Blocks), dim3(128), dim3(Blocks), 0};
  cutlass::launch_kernel_on_cluster(params, (void const*)kernel, tma, shape(global), layout, row, column, skip, target);
  report(name);
}

template <class Tma, class Whole, class Smem>
__global__ void store(__grid_constant__ Tma const tma, Whole whole, Smem layout, int times) {
  __shared__ alignas(1024) half_t smem[cosize_v<Smem>];
  for (int i = threadIdx.x; i < size(layout); i += blockDim.x) smem[i] = half_t(float(i % 509));
  tma_store_fence();
  __syncthreads();
  Tensor global = local_tile(tma.get_tma_tensor(whole), product_each(shape(layout)), make_coord(1, 1));
  for (int i = 0; i < times && threadIdx.x == 0; ++i) {
    auto slice = tma.get_slice(0);
    copy(tma, slice.partition_S(make_tensor(make_smem_ptr(smem), layout)), slice.partition_D(global));
    tma_store_arrive();
    tma_store_wait<0>();
  }
}

template <class Op, class Global, class Smem>
void test_store(char const* name, Op op, Global global, Smem layout, int times) {
  auto tma = make_tma_copy(op, make_tensor(make_gmem_ptr((half_t*)target), global), layout);
  store<<<1, 128>>>(tma, shape(global), layout, times);
  report(name);
}

__global__ void bulk(uint16_t const* in, uint16_t* out) {
  __shared__ alignas(128) uint16_t smem[128];
  __shared__ uint64_t barrier;
  Tensor tile = make_tensor(make_smem_ptr(smem), Layout<Shape<_32, _4>>{});
  Barrier::init(&barrier, 1);
  cutlass::arch::fence_barrier_init();
  Barrier::arrive_and_expect_tx(&barrier, sizeof(smem));
  Copy_Traits<SM90_BULK_COPY_AUTO> traits;
  copy(traits.with(barrier), make_tensor(make_gmem_ptr(in), Layout<Shape<_32, _4>, Stride<_1, _64>>{}), tile);
  Barrier::wait(&barrier, 0);
  copy(traits, tile, make_tensor(make_gmem_ptr(out), Layout<Shape<_32, _4>, Stride<_1, _128>>{}));
  tma_store_arrive();
  tma_store_wait<0>();
}

int main() {
  cudaMalloc(&source, 2 * kCount);
  cudaMalloc(&target, 2 * kCount);
  cudaMemset(target, 0, 2 * kCount);
  count_up<<<1, 128>>>(source);

  auto rows = make_layout(make_shape(28, 104), make_stride(112, _1{}));
  auto columns = make_layout(make_shape(104, 28), make_stride(_1{}, 112));
  auto wide = tile_to_shape(GMMA::Layout_K_SW128_Atom<uint16_t>{}, Shape<_16, _64>{});
  test_load("plain", rows, Layout<Shape<_8, _32>, Stride<_32, _1>>{}, 3, 8);
  test_load("interleaved", rows, tile_to_shape(GMMA::Layout_K_INTER_Atom<uint16_t>{}, Shape<_16, _32>{}));
  test_load("32-byte swizzle", rows, tile_to_shape(GMMA::Layout_K_SW32_Atom<uint16_t>{}, Shape<_16, _32>{}));
  test_load("64-byte swizzle", rows, tile_to_shape(GMMA::Layout_K_SW64_Atom<uint16_t>{}, Shape<_16, _64>{}));
  test_load("128-byte swizzle", rows, wide);
  test_load("off the period", rows, wide, 0, 0, 192);
  test_load("column-major", columns, tile_to_shape(GMMA::Layout_MN_SW64_Atom<uint16_t>{}, Shape<_64, _16>{}), 8, 2);
  test_load("past the end", rows, wide, 16, 64);
  test_load("before the start", rows, wide, -3, -8);
  test_load<2>("multicast", rows, wide, 16, 0);
  test_store("store", SM90_TMA_STORE{}, rows, wide, 1);
  test_store("sum", SM90_TMA_REDUCE_ADD{}, rows, wide, 3);
  bulk<<<1, 1>>>(source, target);
  report("bulk");
  printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
}
