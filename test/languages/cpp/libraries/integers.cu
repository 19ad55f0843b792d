#include <cstdio>

__device__ unsigned inputs[][3] = {{0, 0, 0}, {0x12345678, 0x9abcdef0, 0x5271}, {0x80ff7f01, 0x7f80ff02, 37}, {~0u, 0x800000, 12}};

#define SHOW(...) \
  printf("%s:", #__VA_ARGS__); \
  for (auto& in : inputs) { \
    unsigned a = in[0], b = in[1], c = in[2]; \
    unsigned long long w = (unsigned long long)a << 32 | b; \
    printf(" %llx", (unsigned long long)(__VA_ARGS__)); \
  } \
  printf("\n");
#define PARTS(name) SHOW(__v##name##2(a, b)) SHOW(__v##name##4(a, b))

__global__ void calculate() {
  SHOW(__popc(a)) SHOW(__popcll(w)) SHOW(__clz(b)) SHOW(__clzll(w >> 9)) SHOW(__ffs(b)) SHOW(__ffsll(w << 20))
  SHOW(__brev(a)) SHOW(__brevll(w)) SHOW(__byte_perm(a, b, c)) SHOW(__fns(a, 3, 2)) SHOW(__fns(a, 20, -3))
  SHOW(__funnelshift_l(a, b, c)) SHOW(__funnelshift_lc(a, b, c)) SHOW(__funnelshift_r(a, b, c)) SHOW(__funnelshift_rc(a, b, c))
  SHOW(__dp4a(a, b, c)) SHOW(__dp4a(int(a), int(b), int(c))) SHOW(__dp2a_lo(int(a), int(b), 1)) SHOW(__dp2a_hi(a, b, c))
  SHOW(__mulhi(a, b)) SHOW(__umulhi(a, b)) SHOW(__mul64hi(w, w + c)) SHOW(__umul64hi(w, w)) SHOW(__mul24(a, b)) SHOW(__umul24(a, b))
  SHOW(__hadd(int(a), int(b))) SHOW(__uhadd(a, b)) SHOW(__rhadd(a, b)) SHOW(__sad(a, b, c)) SHOW(__usad(a, b, c))
  SHOW(umin(a, b)) SHOW(llmax(w, c)) SHOW(ullmax(w, c)) SHOW(llabs(w))
  PARTS(add) PARTS(addss) PARTS(addus) PARTS(sub) PARTS(subss) PARTS(subus) PARTS(avgs) PARTS(avgu) PARTS(haddu)
  PARTS(absdiffs) PARTS(absdiffu) PARTS(maxs) PARTS(minu) PARTS(sads) PARTS(sadu) PARTS(cmpeq) PARTS(cmplts) PARTS(setgeu)
  SHOW(__vabs4(a)) SHOW(__vabsss4(a)) SHOW(__vneg2(a)) SHOW(__vnegss4(a))
}

int main() {
  calculate<<<1, 1>>>();
  cudaDeviceSynchronize();
}
