// Beside CUTLASS's members, a layout has two for its picture: `__cute(extent)` is the same function as a CuTe layout,
// and `__extent(room)` is the largest extent that fits in that many elements.

/** `side` is the extent that is assumed in each mode where a paste gives none. */
function layout(head: string, coord: string, strides: string, members: string, side = 'kRank > 2 ? 8 : 512'): string {
  const name = head.split(' ').at(-1);
  return `${head} {
  using Index = int; using LongIndex = int64_t; using TensorCoord = ${coord}; using Stride = ${strides};
  static constexpr int kRank = TensorCoord::kRank, kStrideRank = Stride::kRank;
  Stride stride_;
  ${name}() {}
  ${name}(auto const& given) : stride_(given) {}
  Stride& stride() { return stride_; }
  auto& stride(int i) { return stride_[i]; }
  static constexpr int __side = ${side};
  static ${name} __assumed(string name) {
    Stride strides = packed(Coord<kRank>(__side)).stride_;
    for (int i = 0; i < kStrideRank; ++i) strides[i] = __input(name, kStrideRank > 1 ? "stride" + std::to_string(i) : string("stride"), strides[i]);
    return strides;
  }
  auto __shown() const { return __captioned(__cute(__extent(0)), "A layout of CUTLASS 2.x holds no extent, so its first lines are drawn."); }
  ${members}
};`;
}

/** How a coordinate of the layout's own maps to (contiguous, strided). */
interface Order {
  readonly prefix: string;
  readonly coord: string;
  /** The fields of a coordinate. */
  readonly along: string;
  readonly across: string;
  readonly pair: (along: string, across: string) => string;
}

const pitch: Order = { prefix: '', coord: 'PitchLinearCoord', along: 'i0', across: 'i1', pair: (a, b) => `${a}, ${b}` };
const column: Order = { ...pitch, prefix: 'ColumnMajor', coord: 'MatrixCoord' };
const row: Order = { ...column, prefix: 'RowMajor', along: 'i1', across: 'i0', pair: (a, b) => `${b}, ${a}` };

const LINES_SHOWN = 8;
const linesIn = (length: string): string =>
  `room > 0 ? cute::max(1, int(room / cute::max(1, ${length}))) : ${LINES_SHOWN}`;

function plain(name: string, { coord, along, across, pair }: Order): string {
  const members = `static ${name} packed(TensorCoord const& extent) { return extent.${along}; }
  LongIndex operator()(TensorCoord const& at) const { return at.${across} * stride_.i0 + at.${along}; }
  TensorCoord inverse(LongIndex offset) const { return {${pair('offset % stride_.i0', 'offset / stride_.i0')}}; }
  LongIndex capacity(TensorCoord const& extent) const { return extent.${across} * stride_.i0; }
  TensorCoord __extent(long room) const { return {${pair('stride_.i0', linesIn('stride_.i0'))}}; }
  auto __cute(TensorCoord const& extent) const { return make_layout(make_shape(extent.i0, extent.i1), make_stride(${pair('_1{}', 'stride_.i0')})); }`;
  return layout(`struct ${name}`, coord, 'Coord<1, int64_t>', members);
}

function interleaved({ prefix, coord, along, across, pair }: Order): string {
  const name = `${prefix}Interleaved`;
  const members = `static constexpr int kInterleave = K;
  static ${name} packed(TensorCoord const& extent) { return extent.${along} * K; }
  LongIndex operator()(TensorCoord const& at) const { return at.${across} / K * stride_.i0 + at.${along} * K + at.${across} % K; }
  TensorCoord inverse(LongIndex offset) const { long rest = offset % stride_.i0; return {${pair('rest / K', 'offset / stride_.i0 * K + rest % K')}}; }
  LongIndex capacity(TensorCoord const& extent) const { return (extent.${across} + K - 1) / K * stride_.i0; }
  TensorCoord __extent(long room) const { return {${pair('stride_.i0 / K', `K * (${linesIn('stride_.i0')})`)}}; }
  auto __cute(TensorCoord const& extent) const {
    auto folded = make_shape(Int<K>{}, (extent.${across} + K - 1) / K);
    return make_layout(make_shape(${pair(`extent.${along}`, 'folded')}), make_stride(${pair('Int<K>{}', 'make_stride(_1{}, stride_.i0)')}));
  }`;
  return layout(`template <int K> struct ${name}`, coord, 'Coord<1, int64_t>', members);
}

/** `axes` are from the fastest to the slowest. */
function image(name: string, axes: string): string {
  const [a, b, c] = [...axes].map((axis) => `extent.${axis}()`);
  const strideOf = (axis: string): string => (axis === axes[0] ? '1' : `stride_[${axes.indexOf(axis) - 1}]`);
  const inOrder = (part: (axis: string, place: number) => string, between = ', '): string =>
    [...'nhwc'].map((axis) => part(axis, axes.indexOf(axis))).join(between);
  const members = `${name}(int first, int second, int third) : stride_(make_Coord(first, second, third)) {}
  static ${name} packed(TensorCoord const& extent) { return {${a}, ${a} * ${b}, ${a} * ${b} * ${c}}; }
  LongIndex operator()(TensorCoord const& at) const { return ${inOrder((axis) => `LongIndex(at.${axis}() * ${strideOf(axis)})`, ' + ')}; }
  TensorCoord inverse(LongIndex offset) const {
    return {${inOrder((axis, place) => `offset${[2, 1, 0].map((i) => (i >= place ? ` % stride_[${i}]` : '')).join('')} / ${strideOf(axis)}`)}};
  }
  LongIndex capacity(TensorCoord const& extent) const { return extent.n() * stride_[2]; }
  TensorCoord __extent(long room) const {
    return {${inOrder((axis, place) => (place === 3 ? linesIn('stride_[2]') : `stride_[${place}] / cute::max(1, ${strideOf(axis)})`))}};
  }
  auto __cute(TensorCoord const& extent) const { return make_layout(extent.__shown(), make_stride(${inOrder(strideOf)})); }`;
  return layout(`struct ${name}`, 'Tensor4DCoord', 'Coord<3>', members);
}

const partitions = (tile: string, partition: string): string =>
  `using TileShape = PitchLinearShape<${tile}>; using PartitionShape = PitchLinearShape<${partition}>; using AccessCount = PartitionShape;
  using PartitionCount = PitchLinearShape<TileShape::kContiguous / PartitionShape::kContiguous, TileShape::kStrided / PartitionShape::kStrided>;`;

const folded = (words: string): string =>
  `static constexpr int kCrosswise = Width, kFactor = ${words} ? 1 : 8 * kElementsPerAccess / Width;
  static_assert(kFactor > 0, "Crosswise must fit one 128-byte line of shared memory");
  ${partitions(`8, (${words} || kFactor > 1 ? 4 : 8)`, `(${words} ? 8 : 4), 4`)}`;

const MULTIPLICANDS: Readonly<Record<string, string>> = {
  VoltaTensorOpMultiplicandCongruous: partitions('8, 4', '8, 2'),
  VoltaTensorOpMultiplicandBCongruous: partitions('8, 4', '4, 4'),
  VoltaTensorOpMultiplicandCrosswise: 'static constexpr int kKBlock = Width;',
  TensorOpMultiplicand: folded('false'),
  TensorOpMultiplicandCongruous: folded('Bits == 32'),
  TensorOpMultiplicandCrosswise: folded('false'),
};

function multiplicand(family: string, order: Order): string {
  const { prefix, coord, along, across, pair } = order;
  const name = prefix + family;
  const hasWidth = !/^Volta.*Congruous$/.test(family);
  // Volta's crosswise layout is stored transposed: its stride counts rows.
  const isTurned = family === 'VoltaTensorOpMultiplicandCrosswise';
  const [packs, spans] = isTurned ? [across, along] : [along, across];
  const pattern = `"${family}", Bits, ${hasWidth ? 'Width' : 0}, stride_.i0`;
  const lines = `__lines(${pattern}, room)`;
  const members = `static constexpr int kAccessSize = ${isTurned ? 64 : 128}, kElementSize = Bits, kElementsPerAccess = kAccessSize / Bits;
  ${MULTIPLICANDS[family]}
  static constexpr auto __family = "${family}";
  static constexpr bool __isMatrix = ${order !== pitch}, __isTransposed = ${order === row};
  static ${name} packed(TensorCoord const& extent) { return extent.${packs}; }
  LongIndex operator()(TensorCoord const& at) const { return __offset(${pattern}, at.${along}, at.${across}); }
  LongIndex capacity(TensorCoord const& extent) const { return extent.${spans} * stride_.i0; }
  TensorCoord __extent(long room) const { return {${isTurned ? pair(lines, 'stride_.i0') : pair('stride_.i0', lines)}}; }
  auto __cute(TensorCoord const& extent, bool turned = __isTransposed) const { return __equivalent(${pattern}, extent.${along}, extent.${across}, turned); }`;
  return layout(
    `template <int Bits${hasWidth ? ', int Width' : ''}> struct ${name}`,
    coord,
    'Coord<1>',
    members,
    family === 'TensorOpMultiplicandCrosswise' ? 'Width' : '128',
  );
}

export const LAYOUT_TEXT = `
enum class MatrixLayout { kColumnMajor, kRowMajor };
enum class MatrixTransform { kNone, kTranspose, kConjugate, kHermitian };
${plain('RowMajor', row)}
${plain('ColumnMajor', column)}
${plain('PitchLinear', pitch)}
${[row, column].map(interleaved).join('\n')}
${image('TensorNHWC', 'cwhn')}
${image('TensorNCHW', 'whcn')}
template <class L> struct LayoutTranspose { using type = conditional_t<is_same_v<L, RowMajor>, ColumnMajor, RowMajor>; };
${layout(
  'template <int Rank> struct IdentityTensorLayout',
  'Coord<Rank>',
  'Coord<Rank>',
  `static IdentityTensorLayout packed(TensorCoord const& extent) { Stride strides(1); for (int i = Rank - 1; i > 0; --i) strides[i - 1] = strides[i] * extent[i]; return strides; }
  LongIndex operator()(TensorCoord const& at) const { return at.dot(stride_); }
  LongIndex capacity(TensorCoord const& extent) const { int i = stride_.max_dim_index(); return stride_[i] * extent[i]; }
  TensorCoord __extent(long room) const {
    TensorCoord extent;
    for (int i = 0; i < Rank; ++i) {
      extent[i] = ${linesIn('stride_[i]')};
      for (int j = 0; j < Rank; ++j) if (stride_[j] > stride_[i]) extent[i] = cute::min(extent[i], stride_[j] / cute::max(1, stride_[i]));
    }
    return extent;
  }
  auto __cute(TensorCoord const& extent) const { return make_layout(extent.__shown(), stride_.__shown()); }`,
)}
${Object.keys(MULTIPLICANDS)
  .flatMap((family) =>
    (family === 'TensorOpMultiplicand' ? [pitch] : [pitch, column, row]).map((order) => multiplicand(family, order)),
  )
  .join('\n')}
`;
