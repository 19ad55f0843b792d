// Attention in one pass: O = softmax(Q Kᵀ / √d) V. A block takes 64 queries, and walks over the keys 64 at a time.
// The scores never leave the registers: the accumulators of the first product are operand A of the second.
#include <cstdio>
#include <vector>
#include <cute/tensor.hpp>
using namespace cute;

using Tile64 = Shape<_64, _64>;  // 64 queries or keys, by a head dimension of 64
using SmemLayout = decltype(composition(Swizzle<3, 3, 3>{}, Layout<Tile64, Stride<_64, _1>>{}));

// Accumulators are ((2 columns, 2 rows), MMA_M, MMA_N). This views them as (row, column).
template <class Fragment>
__device__ auto by_row(Fragment& acc) {
  auto l = acc.layout();
  return make_tensor(acc.data(), make_layout(make_layout(get<0, 1>(l), get<1>(l)), make_layout(get<0, 0>(l), get<2>(l))));
}

// The four threads of a quad share each row.
template <class Combine>
__device__ float across_quad(float x, Combine combine) {
  x = combine(x, __shfl_xor_sync(0xffffffff, x, 1));
  return combine(x, __shfl_xor_sync(0xffffffff, x, 2));
}

__global__ void attention(half_t const* q, half_t const* k, half_t const* v, float* o, int length) {
  auto matrix = make_layout(make_shape(length, _64{}), Stride<_64, _1>{});
  Tensor gQ = local_tile(make_tensor(make_gmem_ptr(q), matrix), Tile64{}, make_coord(blockIdx.x, 0));
  Tensor gO = local_tile(make_tensor(make_gmem_ptr(o), matrix), Tile64{}, make_coord(blockIdx.x, 0));
  Tensor gK = local_tile(make_tensor(make_gmem_ptr(k), matrix), Tile64{}, make_coord(_, 0));
  Tensor gV = local_tile(make_tensor(make_gmem_ptr(v), matrix), Tile64{}, make_coord(_, 0));

  __shared__ __align__(16) half_t smem_q[64 * 64], smem_k[64 * 64], smem_v[64 * 64];
  Tensor sQ = make_tensor(make_smem_ptr(smem_q), SmemLayout{});
  Tensor sK = make_tensor(make_smem_ptr(smem_k), SmemLayout{});
  Tensor sV = make_tensor(make_smem_ptr(smem_v), SmemLayout{});
  Tensor sVt = composition(sV, Layout<Tile64, Stride<_64, _1>>{});  // (d, key), as operand B wants it

  TiledCopy fetch = make_tiled_copy(Copy_Atom<SM80_CP_ASYNC_CACHEGLOBAL<uint128_t>, half_t>{},
                                    Layout<Shape<_16, _8>, Stride<_8, _1>>{}, Layout<Shape<_1, _8>>{});
  ThrCopy my_fetch = fetch.get_slice(threadIdx.x);

  // The warps lie along M only, so that each has whole rows of the scores.
  TiledMMA mma = make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN{}, Layout<Shape<_4, _1>>{}, Tile<_64, _16, _16>{});
  ThrMMA my_mma = mma.get_slice(threadIdx.x);
  Tensor tSrQ = my_mma.partition_fragment_A(sQ);
  Tensor tSrK = my_mma.partition_fragment_B(sK);
  Tensor tOrV = my_mma.partition_fragment_B(make_tensor(sV.data(), Layout<Tile64>{}));
  Tensor tOgO = my_mma.partition_C(gO);
  Tensor tOrO = my_mma.make_fragment_C(tOgO);

  TiledCopy load_q = make_tiled_copy_A(Copy_Atom<SM75_U32x4_LDSM_N, half_t>{}, mma);
  TiledCopy load_k = make_tiled_copy_B(Copy_Atom<SM75_U32x4_LDSM_N, half_t>{}, mma);
  TiledCopy load_v = make_tiled_copy_B(Copy_Atom<SM75_U16x8_LDSM_T, half_t>{}, mma);
  ThrCopy my_q = load_q.get_slice(threadIdx.x);
  ThrCopy my_k = load_k.get_slice(threadIdx.x);
  ThrCopy my_v = load_v.get_slice(threadIdx.x);

  copy(fetch, my_fetch.partition_S(gQ), my_fetch.partition_D(sQ));
  clear(tOrO);
  Tensor output = by_row(tOrO);
  float largest[2] = {-INFINITY, -INFINITY}, total[2] = {0, 0};

  for (int block = 0; block < size<2>(gK); ++block) {
    copy(fetch, my_fetch.partition_S(gK(_, _, block)), my_fetch.partition_D(sK));
    copy(fetch, my_fetch.partition_S(gV(_, _, block)), my_fetch.partition_D(sV));
    cp_async_fence();
    cp_async_wait<0>();
    __syncthreads();
    if (block == 0) copy(load_q, my_q.partition_S(sQ), my_q.retile_D(tSrQ));
    copy(load_k, my_k.partition_S(sK), my_k.retile_D(tSrK));
    copy(load_v, my_v.partition_S(sVt), my_v.retile_D(tOrV));
    __syncthreads();

    Tensor tSrS = partition_fragment_C(mma, Tile64{});
    clear(tSrS);
    gemm(mma, tSrQ, tSrK, tSrS);

    // A running softmax: when a row's largest score grows, what was summed so far shrinks to match.
    Tensor scores = by_row(tSrS);
    for (int row = 0; row < 2; ++row) {
      float top = largest[row];
      for (int i = 0; i < size<1>(scores); ++i) top = fmaxf(top, scores(row, i));
      top = across_quad(top, [](float a, float b) { return fmaxf(a, b); });
      float shrink = expf((largest[row] - top) / 8);
      largest[row] = top;
      total[row] *= shrink;
      for (int i = 0; i < size<1>(scores); ++i) {
        scores(row, i) = expf((scores(row, i) - top) / 8);
        total[row] += scores(row, i);
        output(row, i) *= shrink;
      }
    }

    // Two 16×8 accumulators side by side are one 16×16 operand A. Change _2 to Layout<_2, _4> to pair the wrong
    // ones: that compiles, and gemm below warns.
    Tensor tSrP = make_fragment_like<half_t>(tSrS);
    for (int i = 0; i < size(tSrS); ++i) tSrP(i) = half_t(tSrS(i));
    auto pairs = logical_divide(get<2>(tSrP.layout()), _2{});
    auto as_operand = make_layout(make_layout(get<0>(tSrP.layout()), get<0>(pairs)), get<1>(tSrP.layout()), get<1>(pairs));
    Tensor tOrP = make_tensor(tSrP.data(), as_operand);
    gemm(mma, tOrP, tOrV, tOrO);
  }

  for (int row = 0; row < 2; ++row) {
    float sum = across_quad(total[row], [](float a, float b) { return a + b; });
    for (int i = 0; i < size<1>(output); ++i) output(row, i) /= sum;
  }
  copy(tOrO, tOgO);
}

int main() {
  constexpr int length = 128, count = length * 64;
  std::vector<half_t> qkv(3 * count);
  for (int i = 0; i < 3 * count; i += 7) qkv[i] = half_t(float(i % 23 - 11) / 8);
  half_t* in;
  float* out;
  cudaMalloc(&in, 3 * count * sizeof(half_t));
  cudaMalloc(&out, count * sizeof(float));
  cudaMemcpy(in, qkv.data(), 3 * count * sizeof(half_t), cudaMemcpyHostToDevice);
  attention<<<length / 64, 128>>>(in, in + count, in + 2 * count, out, length);
  float first[2];
  cudaMemcpy(first, out, sizeof(first), cudaMemcpyDeviceToHost);
  printf("O(0,0) = %.3f, O(0,1) = %.3f\n", first[0], first[1]);
}
