#include <cstdio>
#include <type_traits>

template <int N> struct Mainloop {
  struct Arguments {
    int k = N;
  };
  struct Params;
  static Params lower(Arguments const& a) { return {a.k * 2}; }
  struct Params {
    int tiles;
  };
  template <class T> struct Storage {
    T data[N];
  };
  template <class T> struct Storage<T*> {
    char none;
  };
  struct Broken {
    static_assert(N > 100);
  };
};
struct Outer {
  struct Inner;
  static int count;
  int get(int scale = 3) const;
};
struct Outer::Inner {
  int x = 4;
};
int Outer::count = 6;
int Outer::get(int scale) const { return scale * count; }
struct Node;
Node* head = nullptr;
struct Node {
  int v;
  Node* next;
};
int main() {
  Node n{5, nullptr};
  head = &n;
  printf("%d %zu %zu %d %d %d %d\n", Mainloop<4>::lower({}).tiles, sizeof(Mainloop<4>::Storage<int>),
         sizeof(Mainloop<4>::Storage<int*>), Outer::Inner{}.x, Outer{}.get(),
         std::is_same_v<Mainloop<1>::Arguments, Mainloop<2>::Arguments>, head->v);
}
