#include <cute/layout.hpp>
using namespace cute;
int main() {
  // An iterator refers to its shape, which must outlive it.
  auto nested = make_shape(2, make_shape(1, 2));
  auto wide = make_shape(2, 3);
  int seven = 7;
  Shape<_2, _2> square;
  for (auto at = make_coord_iterator(nested); at != ForwardCoordIteratorSentinel{}; ++at) print(*at);
  print("\n");
  auto at = make_coord_iterator<Step<_1, _0>>(make_coord(1, 1), wide);
  auto plain = make_coord_iterator(seven);
  auto fixed = make_coord_iterator(square);
  for (int i = 0; i < 5; i++, ++at, ++plain, ++fixed) print(make_tuple(*at, *plain, *fixed));
  print("\n");
}
