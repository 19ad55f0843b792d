// The fixed part of a probe's program. It includes nothing of CuTe, and knows no layout: only registers and addresses.
// Each probe writes triples of 16-bit numbers to the file named by its number. It follows `kMetadataMark`.
#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

constexpr unsigned kMostTriples = 1 << 21;
__device__ unsigned triple_count;
__device__ uint16_t triples[kMostTriples][3];

__device__ void record(int x, int y, int z) {
  unsigned at = atomicAdd(&triple_count, 1);
  if (at < kMostTriples) triples[at][0] = x, triples[at][1] = y, triples[at][2] = z;
}

// A slot is a place for one element: among the registers of all threads in order, or in shared memory.
// This gives 32 bits of an operand whose slots are 1 where is_one says so, and otherwise 0.
template <int Bits, class Test>
__device__ uint32_t word_of(int word, uint64_t one, Test is_one) {
  if (Bits == 64) return is_one(word / 2) ? uint32_t(one >> word % 2 * 32) : 0;
  uint32_t bits = 0;
  for (int i = 0; i < 32 / Bits; ++i) bits |= is_one(word * (32 / Bits) + i) ? uint32_t(one) << i * Bits : 0;
  return bits;
}

// No swizzle. Core matrices of 128 bytes are 128 bytes apart along K, and a row of them is followed by the next.
__device__ uint64_t descriptor(void const* tile, int cores_along_k) {
  return (__cvta_generic_to_shared(tile) & 0x3ffff) >> 4 | uint64_t(128 >> 4) << 16 | uint64_t(128 * cores_along_k >> 4) << 32;
}

__device__ uint64_t pair_of(uint32_t const* words) { return words[0] | uint64_t(words[1]) << 32; }

template <class Operand, class Test>
__device__ void fill(uint32_t* registers, uint32_t* tile, Test is_one) {
  if (Operand::kInShared) {
    for (int i = threadIdx.x; i < Operand::kWords; i += blockDim.x) tile[i] = word_of<Operand::kBits>(i, Operand::kOne, is_one);
  } else {
    for (int i = 0; i < Operand::kWords; ++i) registers[i] = word_of<Operand::kBits>(threadIdx.x * Operand::kWords + i, Operand::kOne, is_one);
  }
}

template <int Bits, int Words, bool InShared, uint64_t One>
struct Operand {
  static constexpr int kBits = Bits, kWords = Words;
  static constexpr bool kInShared = InShared;
  static constexpr uint64_t kOne = One;
};

// A sparse A's slots count the elements that are not stored too. Of each group, a nibble of 0b0100 puts the stored
// elements in the first half, and 0b1110 in the second. This gives the stored element that can stand in the block's slot,
// and the metadata that puts it there, but for the nibbles that is_turned names.
template <class Mma>
__device__ int stored_slot() {
  constexpr int kHalf = (Mma::kGroup + 1) / 2;
  return blockIdx.x / Mma::kGroup * kHalf + blockIdx.x % kHalf;
}

template <class Mma, class Test>
__device__ uint32_t metadata(Test is_turned) {
  bool is_second = blockIdx.x % Mma::kGroup >= Mma::kGroup / 2;
  return 0x44444444 ^ word_of<4>(threadIdx.x, 0b0100 ^ 0b1110, [=](int nibble) { return is_second != is_turned(nibble); });
}

template <class Mma, class TestA, class TestB>
__device__ void multiply(uint32_t* d, TestA in_a, TestB in_b, uint32_t e, int selector) {
  __shared__ __align__(128) uint32_t tile_a[512], tile_b[4096];
  uint32_t a[16], b[8];
  __syncthreads();
  fill<typename Mma::A>(a, tile_a, in_a);
  fill<typename Mma::B>(b, tile_b, in_b);
#if __CUDA_ARCH__ >= 900
  asm volatile("fence.proxy.async;" ::: "memory");
#endif
  __syncthreads();
  Mma::run(d, a, b, descriptor(tile_a, 2), descriptor(tile_b, Mma::kGroup > 1 ? 4 : 2), e, selector);
}

// The sign is left out, since an instruction that negates an operand gives -0.
template <class Mma>
__device__ bool is_set(uint32_t const* d, int v) {
  return (Mma::kBitsD == 16 ? d[v / 2] >> v % 2 * 16 & 0x7fff : d[(v + 1) * Mma::kBitsD / 32 - 1] << 1) != 0;
}

// With one slot of A set and one of B that it meets, the product goes when the nibble that places A's is turned. Round j
// turns a nibble if bit j of its number plus one is set. The triples are (A, nibble, a mark plus the selector).
template <class Mma>
__device__ void probe_metadata(int slot_b) {
  uint32_t d[Mma::kWordsD];
#pragma unroll 1
  for (int selector = 0; selector < Mma::kSelectors; ++selector) {
    int spelled = 0;
#pragma unroll 1
    for (int round = 0; round < 11; ++round) {
      uint32_t e = metadata<Mma>([=](int nibble) { return bool((nibble + 1) >> round & 1); });
      multiply<Mma>(d, [](int slot) { return slot == stored_slot<Mma>(); }, [=](int slot) { return slot == slot_b; }, e, selector);
      bool stays = false;
      for (int v = 0; v < Mma::kWordsD * 32 / Mma::kBitsD; ++v) stays |= is_set<Mma>(d, v);
      if (!__syncthreads_or(stays)) spelled |= 1 << round;
    }
    if (spelled && threadIdx.x == 0) record(blockIdx.x, spelled - 1, kMetadataMark + selector);
  }
}

// A block sets one slot of A. In round j a slot of B is set if bit j of its number plus one is, so over the rounds each
// slot of D spells out which slot of B it multiplies by that slot of A. The triples are (A, B, D).
template <class Mma>
__global__ void __launch_bounds__(128) probe_mma() {
  constexpr int kValues = Mma::kWordsD * 32 / Mma::kBitsD;
  __shared__ int last_b;
  if (threadIdx.x == 0) last_b = -1;
  uint32_t d[Mma::kWordsD], product[Mma::kWordsD], e = metadata<Mma>([](int) { return false; });
  uint16_t spelled[kValues] = {};
#pragma unroll 1
  for (int round = 0; round < 15; ++round) {
    // XOR gives a + b - 2ab, so the terms in a alone and in b alone are measured too, and taken off.
#pragma unroll 1
    for (int term = 0; term < Mma::kTerms; ++term) {
      multiply<Mma>(d, [=](int slot) { return term != 1 && slot == stored_slot<Mma>(); },
                    [=](int slot) { return term != 2 && ((slot + 1) >> round & 1); }, e, 0);
      for (int i = 0; i < Mma::kWordsD; ++i) product[i] = term == 0 ? d[i] : product[i] - d[i];
    }
#pragma unroll 1
    for (int v = 0; v < kValues; ++v) if (is_set<Mma>(product, v)) spelled[v] |= 1 << round;
  }
#pragma unroll 1
  for (int v = 0; v < kValues; ++v) {
    if (!spelled[v]) continue;
    record(blockIdx.x, spelled[v] - 1, threadIdx.x * kValues + v);
    atomicMax(&last_b, spelled[v] - 1);
  }
  __syncthreads();
  if constexpr (Mma::kSelectors > 0) probe_metadata<Mma>(last_b);
}

// Each lane gives the address of a row of its own, and the rows are not in the order of the lanes.
// The triples are (16-bit slot of the registers, the lane that gave the row, the element in that row).
template <class Copy>
__global__ void probe_copy() {
  constexpr int kValues = 2 * Copy::kWords;
  __shared__ __align__(128) uint16_t rows[32][8];
  int lane = threadIdx.x;
  uint16_t* row = rows[(lane * 11 + 5) % 32];
  uint32_t r[Copy::kWords];
  for (int e = 0; e < 8; ++e) row[e] = Copy::kLoads ? 1 + lane * 8 + e : 0;
  for (int i = 0; i < Copy::kWords; ++i) r[i] = Copy::kLoads ? 0 : (1 + lane * kValues + 2 * i) * 0x10001 + 0x10000;
  __syncthreads();
  Copy::run(r, uint32_t(__cvta_generic_to_shared(row)));
  __syncthreads();
  for (int i = 0; i < (Copy::kLoads ? kValues : 8); ++i) {
    int tag = (Copy::kLoads ? r[i / 2] >> i % 2 * 16 & 0xffff : row[i]) - 1;
    if (tag >= 0 && Copy::kLoads) record(lane * kValues + i, tag / 8, tag % 8);
    else if (tag >= 0) record(tag, lane, i);
  }
}

bool probe(int number, void (*kernel)(), int blocks, int threads) {
  unsigned count = 0;
  cudaMemcpyToSymbol(triple_count, &count, sizeof count);
  kernel<<<blocks, threads>>>();
  cudaError_t status = cudaGetLastError();
  if (status == cudaSuccess) status = cudaMemcpyFromSymbol(&count, triple_count, sizeof count);
  if (status != cudaSuccess) return !fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::vector<uint16_t> found(3 * (count < kMostTriples ? count : kMostTriples));
  cudaMemcpyFromSymbol(found.data(), triples, 2 * found.size());
  FILE* file = fopen(std::to_string(number).c_str(), "wb");
  return file && fwrite(found.data(), 2, found.size(), file) == found.size() && fclose(file) == 0;
}
