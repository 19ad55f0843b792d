#include <cstdio>

struct Operation {
  int calls = 0;
  virtual int run(int x) { return x; }
  virtual int tile() const = 0;
  int twice(int x) {
    ++calls;
    return run(run(x));
  }
  virtual ~Operation() { printf("~op\n"); }
};
struct Scale : Operation {
  int by = 3;
  int run(int x) override { return by * Operation::run(x); }
  int tile() const override { return 64; }
  ~Scale() { printf("~scale\n"); }
};
struct Wide : Scale {
  int tile() const override { return 128; }
};
int main() {
  Wide w;
  Operation& op = w;
  Operation* heap = new Scale;
  printf("%d %d %d %zu\n", op.twice(2), op.tile(), heap->tile(), sizeof(Scale));
  delete heap;
}
