namespace cute {
struct ForwardCoordIteratorSentinel {};

// Steps gives how many increments one step along each mode takes. Past the end, the slowest mode goes on counting.
template <class Coord, class Shape, class Steps> struct ForwardCoordIterator {
  Coord coord;
  Shape shape;
  Steps __steps;

  Coord const& operator*() const { return coord; }
  int __index() const { return crd2idx(coord, shape, __steps); }
  ForwardCoordIterator& operator++() {
    int next = __index() + 1, total = size(shape);
    coord = transform_leaf(shape, __steps, [&](auto extent, auto step) {
      return int(next >= total && extent * step == total ? next / step : next / step % extent);
    });
    return *this;
  }
  bool operator==(ForwardCoordIteratorSentinel) const { return __index() >= size(shape); }
  bool operator!=(ForwardCoordIteratorSentinel) const { return __index() < size(shape); }
  bool operator==(ForwardCoordIterator const& other) const { return coord == other.coord; }
  bool operator!=(ForwardCoordIterator const& other) const { return coord != other.coord; }
};

template <class Order = void, class Coord, class Shape>
auto make_coord_iterator(Coord const& coord, Shape const& shape) {
  auto start = transform_leaf(coord, [](auto at) { return int(at); });
  auto extents = transform_leaf(shape, [](auto extent) { return int(extent); });
  if constexpr (std::is_void_v<Order>) {
    auto steps = compact_col_major(extents);
    return ForwardCoordIterator<decltype(start), Shape, decltype(steps)>{start, shape, steps};
  } else {
    auto steps = compact_order(extents, Order{});
    return ForwardCoordIterator<decltype(start), Shape, decltype(steps)>{start, shape, steps};
  }
}

template <class Order = void, class Shape> auto make_coord_iterator(Shape const& shape) {
  return make_coord_iterator<Order>(repeat_like(shape, 0), shape);
}
}  // namespace cute
