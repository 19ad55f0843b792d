#include <cstdio>
#include <utility>

struct Buffer {
  int id;
  Buffer(int i) : id(i) {}
  Buffer(const Buffer& o) : id(o.id + 100) {}
  Buffer(Buffer&& o) : id(o.id + 10) { o.id = 0; }
  Buffer& operator=(const Buffer& o) {
    id = o.id + 1000;
    return *this;
  }
  Buffer& operator=(Buffer&& o) {
    id = -o.id;
    return *this;
  }
};
struct Stage {
  Buffer b;
  int n;
};
int byValue(Buffer b) { return b.id; }
int main() {
  Buffer a(1);
  Buffer b = a;
  Buffer c = std::move(a);
  Stage s{Buffer(2), 0};
  Stage t = s;
  Stage u = std::move(s);
  Buffer d(0), e(0);
  d = b;
  e = Buffer(5);
  printf("%d %d %d %d %d %d %d %d\n", a.id, b.id, c.id, t.b.id, u.b.id, d.id, e.id, byValue(Buffer(3)));
}
