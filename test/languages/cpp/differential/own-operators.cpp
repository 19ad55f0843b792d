#include <cstdint>
#include <cstdio>
#include <type_traits>

constexpr unsigned long long operator""_KB(unsigned long long n) { return n * 1024; }

struct Tiles {
  struct Iterator {
    int index;
    int operator*() const { return 64 * index; }
    Iterator& operator++() { return ++index, *this; }
    bool operator==(Iterator other) const { return index == other.index; }
  };
  Iterator begin() const { return {1}; }
  Iterator end() const { return {4}; }
};

struct Stage {
  int phase = 0;
};
struct Handle {
  Stage* stage;
  Stage* operator->() { return stage; }
};
struct Outer {
  Handle handle;
  Handle operator->() { return handle; }
};

struct Base {
  virtual void name() { printf("base "); }
  virtual ~Base() { name(); }
};
struct Derived : Base {
  void name() override { printf("derived "); }
  ~Derived() { name(); }
};

enum Flag { Low = 1, High = 2 };
int kind(Flag) { return 1; }
int kind(int) { return 2; }

template <auto V> struct Constant {
  static constexpr auto value = V;
};

struct Pinned {
  Pinned(Pinned const&) = delete;
};

struct Descriptor {
  uint64_t address : 40;
  int64_t offset : 24;
};

int main() {
  for (int row : Tiles{}) printf("%d ", row);
  Stage stage;
  Outer{{&stage}}->phase = 1;
  printf("%llu %d %d %d\n", 48_KB, stage.phase, kind(Low), kind(Low | High));
  printf("%zu %zu %d\n", sizeof(Constant<1>::value), sizeof(Constant<1L>::value), std::is_same_v<Constant<1>, Constant<1u>>);
  Descriptor descriptor{};
  descriptor.address -= 1;
  descriptor.offset = -3;
  printf("%llx %d\n", (unsigned long long)descriptor.address, (int)descriptor.offset);
  printf("%d %d\n", std::is_copy_constructible_v<Stage>, std::is_copy_constructible_v<Pinned>);
  Derived several[2];
}
