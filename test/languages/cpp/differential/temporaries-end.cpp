#include <cstdio>

struct Range {
  const char* name;
  Range(const char* n) : name(n) { printf("push %s\n", n); }
  ~Range() { printf("pop %s\n", name); }
  int depth() const { return 1; }
};
void use(Range r) { printf("use\n"); }
int main() {
  Range("a");
  int d = Range("b").depth();
  use(Range("c"));
  const Range& kept = Range("d");
  printf("%d\n", d);
}
