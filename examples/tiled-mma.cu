// A tiled MMA puts several warps side by side, each running the same atom.
#include <cute/tensor.hpp>
using namespace cute;

using Atom = SM80_16x8x8_F32F16F16F32_TN;

// Two warps along M and two along N make a 32x16 tile of C.
// Warps in one row need the same A, so two threads hold each cell of it.
auto four_warps = make_tiled_mma(Atom{}, Layout<Shape<_2, _2>>{});

// A larger tile adds values to each thread, not threads.
auto wider = make_tiled_mma(Atom{}, Layout<Shape<_2, _2>>{},
                            Tile<_32, _32, _8>{});

// A layout in the tile permutes that mode. Here each thread's
// four columns of C end up next to each other.
using Columns = Layout<Shape<_2, _4, _2>, Stride<_1, _4, _2>>;
auto permuted = make_tiled_mma(Atom{}, Layout<Shape<_1, _1>>{},
                               Tile<_16, Columns, _8>{});
