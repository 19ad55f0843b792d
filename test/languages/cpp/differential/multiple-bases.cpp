#include <cstdio>

struct Producer {
  int stage = 1;
  int id() { return stage; }
};
struct Consumer {
  long stage = 2;
  int id() { return stage * 10; }
  void bump() { ++stage; }
};
struct Both : Producer, Consumer {
  char own = 3;
};
long read(Consumer* c) { return c->stage; }
int main() {
  Both b;
  b.bump();
  Both many[2];
  many[1].bump();
  many[1].Producer::stage = 8;
  Consumer& c = many[1];
  static_cast<Consumer&>(b) = Consumer{7};
  printf("%d %d %ld %ld %d %ld %d\n", b.Producer::id(), b.Consumer::id(), read(&many[1]), read(&b),
         static_cast<Both&>(c).Producer::id(), (char*)&c - (char*)&many[1], b.own);
}
