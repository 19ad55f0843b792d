#include <array>
#include <cstdio>
#include <vector>

int made = 0;
struct Slot {
  int id;
  Slot() : id(made++) {}
};
struct Ring {
  Slot slots[3];
};
int main() {
  Slot a[2];
  Ring r;
  std::vector<Slot> v(2);
  v.resize(4);
  Slot* h = new Slot[2];
  Slot grid[2][2];
  std::array<Slot, 2> arr;
  printf("%d %d %d %d %d %d %d %d\n", a[1].id, r.slots[2].id, v[1].id, v[3].id, h[1].id, grid[1][1].id, arr[1].id,
         made);
}
