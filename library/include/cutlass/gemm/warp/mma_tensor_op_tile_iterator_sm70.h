namespace cutlass::gemm::warp {
// The iterator's moves are worked out in src/atoms/volta-iterator.ts.
template <class T, int... Facts> struct __Walk {
  T* start;
  long stride, pointer, other, offset, group;
};
template <class S, class L> constexpr auto __pitched() {
  if constexpr (!L::__isMatrix)
    return S{};
  else if constexpr (L::__isTransposed)
    return PitchLinearShape<S::kColumn, S::kRow>{};
  else
    return PitchLinearShape<S::kRow, S::kColumn>{};
}
template <class S, class L> using __Pitched = decltype(__pitched<S, L>());
template <class Shape_, Operand Which, class Element_, class Layout_, class Instruction, int OpDelta, int Threads>
struct MmaVoltaTensorOpMultiplicandTileIterator {
  using Shape = Shape_;
  using Element = Element_;
  using Layout = Layout_;
  using InstructionShape = Instruction;
  using TensorRef = cutlass::TensorRef<Element, Layout>;
  using TensorCoord = typename Layout::TensorCoord;
  using Index = int;
  using LongIndex = int64_t;
  using StrideIndex = int;
  static constexpr Operand kOperand = Which;
  static constexpr int kOpDelta = OpDelta, kThreads = Threads;
  static constexpr bool isCrosswise = Layout::kAccessSize == 64, isA = Which == Operand::kA;
  static_assert(__has_iterator(Layout::__family, isA, Layout::__isMatrix, Layout::__isTransposed) && Threads == 32 &&
                    Layout::kElementSize == sizeof_bits_v<Element>,
                "CUTLASS has no Volta iterator for this operand, layout, element size and thread count");
  static_assert(OpDelta == 1, "OpDelta must be 1");
  using Tile = __Pitched<Shape, Layout>;
  using Step = __Pitched<Instruction, Layout>;
  static_assert(isCrosswise || Tile::kContiguous % Step::kContiguous == 0,
                "the instruction's shape must divide the warp's");
  struct Policy {
    static constexpr int spans = (isCrosswise ? Tile::kStrided : Tile::kContiguous) / 32,
                         groups = isCrosswise ? 1 : Step::kStrided / 4;
    using LdsShape = PitchLinearShape<isCrosswise ? 1 : 32, isCrosswise ? 32 : 4>;
    using LdsIterations =
        conditional_t<isA || isCrosswise, PitchLinearShape<groups, spans>, PitchLinearShape<spans, groups>>;
    static constexpr int kElementsPerAccess = 8, kContiguousElementsPerLine = 4;
  };
  using Fragment =
      Array<Element, (isCrosswise ? Tile::kStrided * Step::kContiguous : Tile::kContiguous * Step::kStrided) / 16>;

  using Walk = __Walk<Element, sizeof(Element), isA, isCrosswise, Tile::kContiguous, Tile::kStrided, Step::kContiguous,
                      Step::kStrided>;
  Walk walk_;
  MmaVoltaTensorOpMultiplicandTileIterator() : walk_() {}
  MmaVoltaTensorOpMultiplicandTileIterator(TensorRef const& ref, int lane_id)
      : walk_(__started<Walk>(ref.data(), ref.stride(0), lane_id)) {}

  static PitchLinearCoord pitched(TensorCoord const& tiles) {
    if constexpr (Layout::__isTransposed)
      return {tiles.i1, tiles.i0};
    else
      return tiles;
  }
  void shift(auto label, TensorCoord const& tiles, PitchLinearCoord const& by) {
    walk_ = __moved(walk_, "tiles", by.i0, by.i1, 0, label, tiles.i0, tiles.i1);
  }
  // The row-major iterators transpose the offset twice.
  void shift_by_operator(auto label, TensorCoord const& tiles, int sign) {
    if (Layout::__isTransposed && tiles.i0 != tiles.i1)
      __warn("with a row-major layout, += and -= exchange the row and the column of the offset. Use add_tile_offset");
    shift(label, tiles, {sign * tiles.i0, sign * tiles.i1});
  }
  MmaVoltaTensorOpMultiplicandTileIterator& operator=(MmaVoltaTensorOpMultiplicandTileIterator const& other) {
    walk_ = other.walk_;
    walk_ = __moved(walk_, "elements", 0, 0, 0, "assigned");
    __show(*this);
    return *this;
  }
  MmaVoltaTensorOpMultiplicandTileIterator& add_pointer_offset(LongIndex elements) {
    walk_ = __moved(walk_, "elements", elements, 0, 0, "add_pointer_offset(#)", elements);
    return *this;
  }
  MmaVoltaTensorOpMultiplicandTileIterator& add_tile_offset(TensorCoord const& tiles) {
    shift("add_tile_offset({#, #})", tiles, pitched(tiles));
    return *this;
  }
  MmaVoltaTensorOpMultiplicandTileIterator& operator+=(TensorCoord const& tiles) {
    shift_by_operator("+= {#, #}", tiles, 1);
    return *this;
  }
  MmaVoltaTensorOpMultiplicandTileIterator& operator-=(TensorCoord const& tiles) {
    shift_by_operator("-= {#, #}", tiles, -1);
    return *this;
  }
  MmaVoltaTensorOpMultiplicandTileIterator& operator++() {
    walk_ = __moved(walk_, "forward", 0, 0, 0, "++");
    return *this;
  }
  MmaVoltaTensorOpMultiplicandTileIterator& operator--() {
    walk_ = __moved(walk_, "back", 0, 0, 0, "--");
    return *this;
  }
  void set_kgroup_index(int group) {
    if constexpr (isCrosswise) walk_ = __moved(walk_, "group", group, 0, 0, "set_kgroup_index(#)", group);
  }

  void fetch(Fragment& frag, auto const& from) const {
    using Vector = AlignedArray<Element, 128 / sizeof_bits_v<Element>>;
    for_each(make_seq<Policy::LdsIterations::kCount>{}, [&](int i) {
      ((Vector*)frag.data())[i] = *(Vector const*)__address(from, i);
      if constexpr (isCrosswise)
        if (__exchanges(from)) swap(((uint2*)frag.data())[2 * i], ((uint2*)frag.data())[2 * i + 1]);
    });
  }
  void fetch(Fragment& frag, TensorCoord const& tiles, Index bytes) const {
    fetch(frag,
          __moved(walk_, "peek", tiles.i0, tiles.i1, bytes, "load at {#, #} and # bytes", tiles.i0, tiles.i1, bytes));
  }
  void load(Fragment& frag) const { fetch(frag, walk_); }
  void load_with_byte_offset(Fragment& frag, Index bytes) const { fetch(frag, TensorCoord(), bytes); }
  void load_with_pointer_offset(Fragment& frag, Index elements) const {
    fetch(frag, TensorCoord(), elements * sizeof(Element));
  }
  void load(Fragment& frag, TensorCoord const& tiles, Index elements = 0) const {
    if constexpr (!Layout::__isMatrix)
      fetch(frag, tiles, elements * sizeof(Element));
    else if constexpr (isCrosswise)
      __fail("with a row-major or column-major crosswise layout, load with a tile offset is assert(0)");
    else
      __warn(
          "with a row-major or column-major layout, load with a tile offset is empty, and loads nothing. Use "
          "add_tile_offset");
  }
  void load_with_byte_offset(Fragment& frag, TensorCoord const& tiles, Index bytes) const {
    static_assert(!Layout::__isMatrix, "with a row-major or column-major layout, this overload does not compile");
    fetch(frag, tiles, bytes);
  }
  auto __shown() const {
    Layout layout(walk_.stride);
    auto extent = layout.__extent(__room(walk_.start));
    return __watched(walk_, make_tensor(walk_.start, layout.__cute(extent)),
                     make_tensor(walk_.start, layout.__cute(extent, true)), Layout::__isMatrix);
  }
};
template <class S, Operand Which, class E, class I, int D>
struct MmaVoltaTensorOpMultiplicandTileIterator<S, Which, E, layout::RowMajor, I, D, 32> {};
template <class S, Operand Which, class E, class I, int D>
struct MmaVoltaTensorOpMultiplicandTileIterator<S, Which, E, layout::ColumnMajor, I, D, 32> {};
}  // namespace cutlass::gemm::warp
