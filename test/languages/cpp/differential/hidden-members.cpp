#include <cstdio>

struct Params {
  int stride = 1;
  int step() const { return stride; }
  int name() const { return 1; }
};
struct Conv : Params {
  int stride = 20;
  int name() const { return 2; }
  int both() { return stride + Params::stride + this->Params::name(); }
};
int viaBase(const Params& p) { return p.name() * 100 + p.stride; }
int main() {
  Conv c;
  Params sliced = c;
  Params* p = &c;
  p->stride = 3;
  c.Params::stride += 1;
  printf("%d %d %d %d %zu %d\n", viaBase(c), c.step(), c.both(), sliced.stride, sizeof sliced,
         static_cast<Conv*>(p)->stride);
}
