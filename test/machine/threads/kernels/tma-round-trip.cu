// Tiles come in and go out by TMA, through one buffer each way, and are reversed on the way.
#include <cstdio>

#include <cute/tensor.hpp>
#include <cutlass/arch/barrier.h>

using namespace cute;
using Barrier = cutlass::arch::ClusterTransactionBarrier;
using Box = Layout<Shape<_8, _16>, Stride<_16, _1>>;

template <class Load, class Store>
__global__ void reverse(__grid_constant__ Load const load, __grid_constant__ Store const store) {
  __shared__ alignas(128) int incoming[128], outgoing[128];
  __shared__ uint64_t full;
  Tensor sIn = make_tensor(make_smem_ptr(incoming), Box{});
  Tensor sOut = make_tensor(make_smem_ptr(outgoing), Box{});
  int t = threadIdx.x;
  if (t == 0) Barrier::init(&full, 1);
  __syncthreads();
  for (int i = 0; i < 3; ++i) {
    Tensor gIn = local_tile(load.get_tma_tensor(make_shape(24, 16)), shape(Box{}), make_coord(i, 0));
    Tensor gOut = local_tile(store.get_tma_tensor(make_shape(24, 16)), shape(Box{}), make_coord(i, 0));
    if (t == 0) {
      Barrier::arrive_and_expect_tx(&full, sizeof(incoming));
      copy(load.with(full), load.get_slice(0).partition_S(gIn), load.get_slice(0).partition_D(sIn));
    }
    Barrier::wait(&full, i % 2);
    outgoing[127 - t] = incoming[t];
    tma_store_fence();
    __syncthreads();
    if (t == 0) {
      copy(store, store.get_slice(0).partition_S(sOut), store.get_slice(0).partition_D(gOut));
      tma_store_arrive();
      tma_store_wait<0>();
    }
  }
}

int main() {
  int *in, *out;
  cudaMallocManaged(&in, 4 * 2048);
  cudaMallocManaged(&out, 4 * 2048);
  for (int i = 0; i < 2048; ++i) in[i] = i * i % 23, out[i] = 0;
  auto rows = make_layout(make_shape(24, 16), make_stride(16, _1{}));
  auto load = make_tma_copy(SM90_TMA_LOAD{}, make_tensor(make_gmem_ptr(in), rows), Box{});
  auto store = make_tma_copy(SM90_TMA_STORE{}, make_tensor(make_gmem_ptr(out), rows), Box{});
  reverse<<<1, 128>>>(load, store);
  cudaDeviceSynchronize();
  int sum = 0;
  for (int i = 0; i < 384; ++i) sum += out[i] * (i % 5 + 1);
  printf("%d\n", sum);
}
