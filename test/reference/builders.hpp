// What builders.jsonl has of each configuration. A row's `call` is the body of a main that follows this text.
#include <cute/tensor.hpp>
#include <cutlass/epilogue/collective/collective_builder.hpp>
#include <cutlass/gemm/collective/collective_builder.hpp>
#include <cutlass/gemm/device/gemm.h>
#include <cutlass/gemm/kernel/gemm_universal.hpp>

using namespace cute;
namespace mainloop = cutlass::gemm::collective;
namespace epilogue = cutlass::epilogue::collective;
namespace fusion = cutlass::epilogue::fusion;
using cutlass::arch::OpClassTensorOp;
using cutlass::arch::Sm100;
using cutlass::arch::Sm80;
using cutlass::arch::Sm90;
using cutlass::gemm::GemmShape;
using Row = cutlass::layout::RowMajor;
using Col = cutlass::layout::ColumnMajor;
template <int M, int N, int K> using MNK = Shape<Int<M>, Int<N>, Int<K>>;
template <class T> constexpr int widest = 128 / cutlass::sizeof_bits<T>::value;

template <class Main> void show_mainloop() {
  printf("stages %d\n", int(Main::DispatchPolicy::Stages));
  print(typename Main::SmemLayoutA{}), printf("\n");
  print(typename Main::SmemLayoutB{}), printf("\n");
  print(typename Main::TiledMma{});
  printf("mainloop bytes %d\n", int(sizeof(typename Main::SharedStorage)));
}

// With no Stages, the mainloop takes what the epilogue leaves.
template <class Arch, class A, class LayoutA, class B, class LayoutB, class Acc, class D, class Tile, class Cluster,
          class Schedule = mainloop::KernelScheduleAuto, class EpilogueSchedule = epilogue::EpilogueScheduleAuto,
          int Stages = 0, class Fusion = fusion::LinearCombination<D, Acc, D, Acc>>
void built() {
  using Epi = typename epilogue::CollectiveBuilder<Arch, OpClassTensorOp, Tile, Cluster, epilogue::EpilogueTileAuto, Acc,
                                                   Acc, D, Row, widest<D>, D, Row, widest<D>, EpilogueSchedule,
                                                   Fusion>::CollectiveOp;
  using Count = conditional_t<Stages == 0, mainloop::StageCountAutoCarveout<int(sizeof(typename Epi::SharedStorage))>,
                              mainloop::StageCount<Stages>>;
  using Main = typename mainloop::CollectiveBuilder<Arch, OpClassTensorOp, A, LayoutA, widest<A>, B, LayoutB, widest<B>,
                                                    Acc, Tile, Cluster, Count, Schedule>::CollectiveOp;
  using Kernel = cutlass::gemm::kernel::GemmUniversal<Shape<int, int, int, int>, Main, Epi>;
  show_mainloop<Main>();
  printf("epilogue bytes %d, kernel bytes %d, threads %d\n", int(sizeof(typename Epi::SharedStorage)),
         int(sizeof(typename Kernel::SharedStorage)), int(Kernel::MaxThreadsPerBlock));
}

// SM80 has no builder, so its collective is put together from its parts.
template <class T, class Op, class Tile, int Stages, class Warps, int Bits> void assembled() {
  constexpr int K = size<2>(Tile{}), V = widest<T>, Threads = 32 * size(Warps{});
  using Atom = decltype(composition(Swizzle<Bits, V == 4 ? 2 : V == 8 ? 3 : 4, 3>{},
                                    Layout<Shape<_8, Int<K>>, Stride<Int<K>, _1>>{}));
  using Copy = decltype(make_tiled_copy(Copy_Atom<SM80_CP_ASYNC_CACHEALWAYS<uint128_t>, T>{},
                                        Layout<Shape<Int<Threads * V / K>, Int<K / V>>, Stride<Int<K / V>, _1>>{},
                                        Layout<Shape<_1, Int<V>>>{}));
  using Load = Copy_Atom<SM75_U32x4_LDSM_N, T>;
  using Strides = Stride<int64_t, _1, int64_t>;
  show_mainloop<mainloop::CollectiveMma<cutlass::gemm::MainloopSm80CpAsync<Stages>, Tile, T, Strides, T, Strides,
                                        TiledMMA<MMA_Atom<Op>, Layout<Warps>>, Copy, Atom, Load, identity, Copy, Atom,
                                        Load, identity>>();
}

template <class Iterator> void show_iterator() {
  using Map = typename Iterator::ThreadMap;
  auto start = Map::initial_offset(45);
  printf("%d x %d accesses of %d, %d and %d apart, thread 45 from %d %d\n", Map::Iterations::kContiguous,
         Map::Iterations::kStrided, Map::kElementsPerAccess, Map::Delta::kContiguous, Map::Delta::kStrided,
         start.contiguous(), start.strided());
}

// CUTLASS 2.x picks its thread maps and shared layouts in DefaultMma.
template <class T, class LayoutA, class LayoutB, class Acc, class Tile, class Warp, class Instruction, int Stages>
void threadblock() {
  using Kernel = typename cutlass::gemm::device::Gemm<
      T, LayoutA, T, LayoutB, Acc, Row, Acc, OpClassTensorOp, Sm80, Tile, Warp, Instruction,
      cutlass::epilogue::thread::LinearCombination<Acc, widest<Acc>, Acc, Acc>,
      cutlass::gemm::threadblock::GemmIdentityThreadblockSwizzle<>, Stages>::GemmKernel;
  using Mma = typename Kernel::Mma;
  printf("stages %d\n", Mma::kStages);
  show_iterator<typename Mma::IteratorA>(), show_iterator<typename Mma::IteratorB>();
  using A = typename Mma::SharedStorage::ShapeA;
  using B = typename Mma::SharedStorage::ShapeB;
  printf("A(13, 9) at %d, B(9, 13) at %d\n", int(Mma::Operator::LayoutA::packed({A::kRow, A::kColumn})({13, 9})),
         int(Mma::Operator::LayoutB::packed({B::kRow, B::kColumn})({9, 13})));
  printf("kernel bytes %d, threads %d\n", int(sizeof(typename Kernel::SharedStorage)), Kernel::kThreadCount);
}
