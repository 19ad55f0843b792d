#include <cstddef>
#include <cstdio>

struct __attribute__((packed)) A {
  char c;
  int i;
};
#pragma pack(push, 2)
struct B {
  char c;
  double d;
};
#pragma pack(pop)
struct C {
  char c;
  double d;
};
struct D {
  char c;
  int i __attribute__((packed));
  short s;
};
struct alignas(128) E {
  alignas(16) char a;
  alignas(double) char b;
};
struct Empty {};
struct F : Empty {
  int x;
};
struct G {
  G() {}
  int i;
  char c;
};
struct H : G {
  char d;
};
struct I {
  int i;
  char c;
};
struct J : I {
  char d;
};
int main() {
  printf("%zu %zu %zu %zu %zu %zu %zu %zu %zu %zu\n", sizeof(A), sizeof(B), sizeof(C), sizeof(D), sizeof(E),
         offsetof(E, b), sizeof(F), sizeof(H), sizeof(J), alignof(B));
}
