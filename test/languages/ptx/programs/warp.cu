#include "support.cuh"

#define SHUFFLE(mode, b, c) \
  asm volatile("{ .reg .pred p; shfl.sync." mode ".b32 %0|p, %2, %3, %4, -1; selp.u32 %1, 1, 0, p; }" \
               : "=r"(r), "=r"(p) : "r"(100 + t), "r"(b), "r"(c)); \
  show(mode " " #b " " #c, 2 * r + p);
#define VOTE(mode) \
  asm volatile("{ .reg .pred p; setp.lt.u32 p, %1, 20; vote.sync." mode ".pred p, !p, %2; selp.u32 %0, 1, 0, p; }" \
               : "=r"(r) : "r"(t), "r"(0xffu << (t & 24))); \
  show(mode, r);
#define REDUX(op) asm volatile("redux.sync." op " %0, %1, %2;" : "=r"(r) : "r"(scramble(t)), "r"(0xffffu << (t & 16))); show(op, r);

__global__ void k() {
  uint32_t t = threadIdx.x, r, p;
  SHUFFLE("down", 4, 7) SHUFFLE("down", 3, 0x181f) SHUFFLE("up", 1, 31) SHUFFLE("up", 3, 0x1000) SHUFFLE("up", 2, 5)
  SHUFFLE("bfly", 33, 31) SHUFFLE("bfly", 9, 0x181f) SHUFFLE("idx", t * 7, 31) SHUFFLE("idx", t * 5, 0x1c02) SHUFFLE("idx", 3, 0x0a1f)
  VOTE("any") VOTE("all") VOTE("uni")
  REDUX("add.s32") REDUX("min.s32") REDUX("max.u32") REDUX("xor.b32")
  asm volatile("match.any.sync.b32 %0, %1, -1;" : "=r"(r) : "r"(t % 5)); show("match.any", r);
  int same;
  r = __match_all_sync(0xffu << (t & 24), t / 12, &same); show("match.all", r + same);
  asm volatile("{ .reg .pred p; elect.sync %0|p, -1; selp.u32 %1, 1, 0, p; }" : "=r"(r), "=r"(p)); show("elect", 2 * r + p);
  asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(r) : "r"(scramble(t))); show("movmatrix", r);
  show("64 bits", __shfl_xor_sync(~0u, uint64_t(scramble(t)) << 31, 5, 8));
  if (t % 2) r = __shfl_sync(~0u, 100 + t, t / 2);
  else r = __shfl_sync(~0u, 200 + t, 31 - t);
  show("two arms", r);
  if (t < 11) r = __ballot_sync(~0u, t % 2);
  else r = __ballot_sync(~0u, t % 3);
  show("a ballot in two arms", r);
}

__global__ void votes() {
  uint32_t count;
  asm volatile("{ .reg .pred p; setp.lt.u32 p, %1, 70; bar.red.popc.u32 %0, 1, p; }" : "=r"(count) : "r"(threadIdx.x));
  if (threadIdx.x == 100) printf("bar.red: %u\n", count);
}

int main() { k<<<1, 32>>>(); votes<<<1, 128>>>(); return cudaDeviceSynchronize(); }
