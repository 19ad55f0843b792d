#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <string>

int width(double) { return 8; }
int early() { return width(1); }
int width(int) { return 4; }
int late() { return width(1); }

struct Shape {
  int rank;
  Shape(int, int) : rank(-1) {}
  Shape(std::initializer_list<long> extents) : rank(extents.size()) {}
};

struct Empty {};
struct Params {
  [[no_unique_address]] Empty policy;
  int stages;
};

struct Counted {
  static inline int ended = 0;
  ~Counted() { ++ended; }
};

int main() {
  printf("%d %d\n", early(), late());
  printf("%d %d\n", Shape(2, 3).rank, Shape{2, 3}.rank);
  printf("%zu\n", sizeof(Params));
  delete[] new Counted[3];
  printf("%d\n", Counted::ended);
  int* grown = (int*)malloc(8);
  grown[1] = 5;
  grown = (int*)realloc(grown, 64);
  printf("%d %d %s\n", grown[1], std::stoi("ff", nullptr, 16), std::to_string('a').c_str());
}
