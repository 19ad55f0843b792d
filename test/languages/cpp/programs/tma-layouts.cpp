// Tensor maps of several ranks, their tensors of coordinates, and their partitions.
#include <cute/tensor.hpp>
#include <cute/atom/copy_traits_sm90_tma.hpp>
#include <cute/atom/mma_traits_sm90_gmma.hpp>
using namespace cute;

alignas(1024) char memory[1024];
template <class T> T* start() { return reinterpret_cast<T*>(memory); }
#define SHOW(x) (print(#x ": "), print(x), print("\n"))

template <class T, class Tma, class Global, class Smem, class Tiler>
void by_slice(Tma const& tma, Global const& global, Smem const& smem, Tiler const& tiler, int block) {
  print(tma);
  Tensor whole = tma.get_tma_tensor(shape(global));
  Tensor shared = make_tensor(make_smem_ptr(start<T>()), smem);
  Tensor from = tma.get_slice(block).partition_S(flat_divide(whole, tiler));
  Tensor to = tma.get_slice(block).partition_D(shared);
  SHOW(whole); SHOW(from); SHOW(to.layout());
  printf("offset %d\n\n", int(raw_pointer_cast(to.data()) - start<T>()));
}

int main() {
  Tensor k_major = make_tensor(make_gmem_ptr(start<half_t>()), make_shape(1000, 512, 3), make_stride(512, _1{}, int64_t(512000)));
  auto stages = tile_to_shape(GMMA::Layout_K_SW128_Atom<half_t>{}, Shape<_128, _128, _4>{});
  auto tile = Shape<_128, _128>{};
  by_slice<half_t>(make_tma_copy(SM90_TMA_LOAD{}, k_major, stages(_, _, 0)), k_major, stages, tile, 0);
  by_slice<half_t>(make_tma_copy(SM90_TMA_LOAD_MULTICAST{}, k_major, stages(_, _, _0{}), tile, _4{}), k_major, stages, tile, 3);

  Tensor m_major = make_tensor(start<half_t>(), make_shape(512, 200));
  auto turned = tile_to_shape(GMMA::Layout_MN_SW64_Atom<half_t>{}, Shape<_128, _32>{}, Step<_2, _1>{});
  by_slice<half_t>(make_tma_copy_B_sm90(SM90_TMA_LOAD_MULTICAST{}, m_major, turned, Shape<_64, _128, _32>{}, Shape<_2, _1, _1>{}),
                   m_major, turned, Shape<_128, _32>{}, 1);
  auto unswizzled = tile_to_shape(GMMA::Layout_MN_INTER_Atom<half_t>{}, Shape<_64, _32>{});
  by_slice<half_t>(make_tma_copy_C_sm90(SM90_TMA_STORE{}, m_major, unswizzled, Shape<_64, _32, _16>{}), m_major, unswizzled,
                   Shape<_64, _32>{}, 0);

  // Static modes merge into one side, up to 256 elements.
  Tensor fixed = make_tensor(start<float>(), Layout<Shape<_16, _8, _32>>{});
  by_slice<float>(make_tma_copy(SM90_TMA_LOAD{}, fixed, Layout<Shape<_16, _8, _4>>{}), fixed, Layout<Shape<_16, _8, _4>>{},
                  Shape<_16, _8, _4>{}, 0);

  // Seven modes: those past the fourth share a dimension. One has a stride of zero.
  Tensor deep = make_tensor(start<float>(), make_shape(make_shape(_32{}, 40), make_shape(make_shape(_8{}, 6), 5), 3, 7),
                            make_stride(make_stride(_1{}, 32), make_stride(make_stride(1280, 10240), 61440), 307200, _0{}));
  auto nested = make_shape(_64{}, make_shape(_16{}, _2{}));
  auto tma = make_tma_copy(SM90_TMA_REDUCE_ADD{}, deep, make_layout(nested), nested, _1{});
  print(tma);
  SHOW(tma.get_tma_tensor(shape(deep)));

  // Bytes, moved as 16-bit words.
  Tensor bytes = make_tensor(start<uint8_t>(), make_shape(256, 1024), LayoutRight{});
  auto rows = Layout<Shape<_8, _512>, Stride<_512, _1>>{};
  auto wide = make_tma_atom<uint16_t>(SM90_TMA_LOAD{}, bytes, rows, Shape<_8, _512>{});
  print(wide);
  SHOW(wide.get_tma_tensor(shape(bytes)));
  SHOW(local_tile(wide.get_tma_tensor(shape(bytes)), Shape<_8, _512>{}, make_coord(3, 1)));

  auto atom = make_tma_atom(SM90_TMA_LOAD_MULTICAST{}, k_major, stages(_, _, 0), tile, 2);
  Tensor tiles = local_tile(atom.get_tma_tensor(shape(k_major))(_, _, 2), tile, make_coord(5, _));
  Tensor shared = make_tensor(make_smem_ptr(start<half_t>()), stages);
  auto [from, to] = tma_partition(atom, 1, Layout<_2>{}, group_modes<0, 2>(shared), group_modes<0, 2>(tiles));
  SHOW(from); SHOW(to.layout()); SHOW(from(0, 3));
  printf("offset %d, %d bytes\n", int(raw_pointer_cast(to.data()) - start<half_t>()), int(sizeof(make_tensor_like(tensor<0>(to)))));

  auto cluster = tiled_divide(make_layout(Shape<_4, _4, _1>{}), make_tile(Layout<_2>{}));
  for (int rank : {0, 5, 14}) {
    auto place = cluster.get_flat_coord(rank);
    printf("%x %x %x %x\n", create_tma_multicast_mask<1>(cluster, place), create_tma_multicast_mask<2>(cluster, place),
           create_tma_multicast_mask<0, 2>(cluster, place), create_tma_multicast_mask(cluster, place));
  }
}
