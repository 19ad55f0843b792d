#include <cstdio>
#include <type_traits>

int load(float*) { return 1; }
int load(const float*) { return 2; }
int load(void*) { return 3; }
template <class T> int isConst(T*) { return std::is_const_v<T>; }
struct Tile {
  float v[4];
  const float* view() const { return v; }
  int own() const { return load(v); }
};
int main() {
  Tile t;
  const float table[2] = {1, 2};
  const float* p = t.v;
  auto q = p + 1;
  float x;
  const auto* r = t.v;
  int i;
  printf("%d %d %d %d %d %d\n", load(t.v), load(table), load(q), load(t.view()), t.own(), load(&p[1]));
  printf("%d %d %d %d %d\n", isConst(p), isConst(&x), load(r), load(const_cast<float*>(p)), load(&i));
}
