// What wgmma reads through its descriptors, for each swizzle, major and width.
#include <cstdio>

#include <cute/tensor.hpp>

using namespace cute;
using GMMA::Major;

__host__ __device__ int value_a(int m, int k) { return (m * 3 + k * 5 + m * k) % 7 - 3; }
__host__ __device__ int value_b(int n, int k) { return (n * 2 + k + n * k * k) % 5 - 2; }

// `Written` is the layout through which B is stored. Where it is not `SmemB`, the product is wrong in a known way.
template <class Op, class SmemA, class SmemB, class Written>
__global__ void multiply(int* results) {
  auto mma = make_tiled_mma(Op{});
  using A = typename decltype(mma)::ValTypeA;
  using B = typename decltype(mma)::ValTypeB;
  __shared__ alignas(1024) A a[cosize_v<SmemA>];
  __shared__ alignas(1024) B b[cosize_v<SmemB>];
  Tensor sA = make_tensor(make_smem_ptr(a), SmemA{});
  Tensor sB = make_tensor(make_smem_ptr(b), SmemB{});
  Tensor wB = make_tensor(make_smem_ptr(b), Written{});
  constexpr int M = size<0>(SmemA{}), N = size<0>(SmemB{}), K = size<1>(SmemA{});
  for (int i = threadIdx.x; i < M * K; i += 128) sA(i % M, i / M) = A(float(value_a(i % M, i / M)));
  for (int i = threadIdx.x; i < N * K; i += 128) wB(i % N, i / N) = B(float(value_b(i % N, i / N)));
  tma_store_fence();
  __syncthreads();

  auto thread = mma.get_slice(threadIdx.x);
  Tensor fA = thread.partition_fragment_A(sA);
  if constexpr (is_same_v<typename decltype(mma)::FrgTypeA, A>) copy(thread.partition_A(sA), fA);
  Tensor fB = thread.partition_fragment_B(sB);
  Tensor places = thread.partition_C(make_identity_tensor(Shape<Int<M>, Int<N>>{}));
  Tensor sums = partition_fragment_C(mma, Shape<Int<M>, Int<N>>{});
  fill(sums, 100);
  mma.accumulate_ = GMMA::ScaleOut::Zero;
  warpgroup_fence_operand(sums);
  warpgroup_arrive();
  CUTE_UNROLL
  for (int k = 0; k < size<2>(fA); ++k) {
    gemm(mma, fA(_, _, k), fB(_, _, k), sums);
    mma.accumulate_ = GMMA::ScaleOut::One;
  }
  warpgroup_commit_batch();
  warpgroup_wait<0>();
  warpgroup_fence_operand(sums);

  int wrong = 0, digest = 0;
  for (int i = 0; i < size(sums); ++i) {
    int m = get<0>(places(i)), n = get<1>(places(i)), wanted = 0;
    for (int k = 0; k < K; ++k) wanted += value_a(m, k) * value_b(n, k);
    wrong += int(sums(i)) != wanted;
    digest += int(sums(i)) * (m + 3 * n + 1);
  }
  atomicAdd(results, wrong);
  atomicAdd(results + 1, digest);
}

template <class Op, int M, int N, int K, class AtomA, class AtomB, class AtomW = AtomB>
void test(char const* name) {
  int *device, results[2];
  cudaMalloc(&device, 8);
  cudaMemset(device, 0, 8);
  using SmemA = decltype(tile_to_shape(AtomA{}, Shape<Int<M>, Int<K>>{}));
  using SmemB = decltype(tile_to_shape(AtomB{}, Shape<Int<N>, Int<K>>{}));
  using Written = decltype(tile_to_shape(AtomW{}, Shape<Int<N>, Int<K>>{}));
  multiply<Op, SmemA, SmemB, Written><<<1, 128>>>(device);
  cudaMemcpy(results, device, 8, cudaMemcpyDeviceToHost);
  printf("%s: %d wrong, digest %d\n", name, results[0], results[1]);
}

int main() {
  using namespace GMMA;
  using H = half_t;
  using KK = SM90_64x16x16_F32F16F16_SS<Major::K, Major::K>;
  test<KK, 64, 16, 64, Layout_K_SW128_Atom<H>, Layout_K_SW64_Atom<H>>("K-major, 128 and 64");
  test<KK, 128, 32, 32, Layout_K_SW32_Atom<H>, Layout_K_INTER_Atom<H>>("K-major, 32 and none, 2x2 tiles");
  test<SM90_64x64x16_F16F16F16_SS<Major::MN, Major::MN>, 64, 64, 16, Layout_MN_SW128_Atom<H>, Layout_MN_SW64_Atom<H>>(
      "MN-major, 128 and 64, half sums");
  test<SM90_64x32x16_F32BF16BF16_SS<Major::MN, Major::MN>, 64, 32, 32, Layout_MN_SW32_Atom<bfloat16_t>,
       Layout_MN_INTER_Atom<bfloat16_t>>("MN-major, 32 and none");
  test<SM90_64x16x16_F32F16F16_RS<Major::K, Major::MN>, 64, 16, 32, Layout_K_SW64_Atom<H>, Layout_MN_SW32_Atom<H>>(
      "A in registers");
  test<SM90_64x8x8_F32TF32TF32_SS_TN<>, 64, 8, 32, Layout_K_SW128_Atom<tfloat32_t>, Layout_K_SW32_Atom<tfloat32_t>>("tf32");
  test<SM90_64x8x32_F32E4M3E5M2_RS_TN<>, 64, 8, 64, Layout_K_SW32_Atom<float_e4m3_t>, Layout_K_SW64_Atom<float_e5m2_t>>("fp8");
  test<SM90_64x8x32_S32S8S8_SS_TN, 64, 8, 64, Layout_K_SW64_Atom<int8_t>, Layout_K_INTER_Atom<int8_t>>("int8");
  test<SM90_64x8x16_F32F16F16_SS<Major::K, Major::K, GMMA::ScaleIn::Neg>, 64, 8, 16, Layout_K_SW32_Atom<H>, Layout_K_SW32_Atom<H>>(
      "A negated");
  test<KK, 64, 16, 64, Layout_K_SW128_Atom<H>, Layout_K_SW128_Atom<H>, Layout_K_SW64_Atom<H>>("stored with another swizzle");
  printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
}
