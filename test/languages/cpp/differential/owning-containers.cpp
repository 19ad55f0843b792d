#include <array>
#include <cstdio>
#include <map>
#include <tuple>
#include <vector>

struct Stage {
  std::vector<int> tiles;
  int id;
};

std::vector<int> kept() {
  static std::vector<int> sizes{1, 2};
  return sizes;
}

int main() {
  std::vector<std::vector<int>> rows(2, std::vector<int>(3, 7));
  rows[0][1] = 1;
  auto others = rows;
  others[1][1] = 2;
  printf("%d %d %d %d\n", rows[0][1], rows[1][1], others[0][1], others[1][1]);

  std::vector<int> a{1, 2, 3}, b;
  b = a;
  b[0] = 9;
  std::vector<int> c = std::move(b);
  printf("%d %d %zu %zu\n", a[0], c[0], a.size(), b.size());

  Stage first{{4, 5}, 0};
  Stage second = first;
  second.tiles[0] = 6;
  printf("%d %d\n", first.tiles[0], second.tiles[0]);

  std::array<std::vector<int>, 2> pair{a, a};
  auto copy = pair;
  copy[0][0] = 8;
  printf("%d %d %zu\n", pair[0][0], copy[0][0], a.size());

  auto tuple = std::make_tuple(a, 1);
  std::get<0>(tuple)[0] = 5;
  auto sum = [a] { return a[0] + a[1]; };
  a[1] = 100;
  printf("%d %d %d\n", a[0], std::get<0>(tuple)[0], sum());

  kept().push_back(3);
  printf("%zu\n", kept().size());

  std::map<int, std::vector<int>> byWarp;
  auto& third = byWarp[3];
  byWarp[1].push_back(10);
  byWarp[2].push_back(20);
  third.push_back(30);
  auto saved = byWarp;
  byWarp.erase(1);
  for (auto& [warp, lanes] : saved) printf("%d:%d ", warp, lanes[0]);
  printf("%zu\n", byWarp.size());
}
