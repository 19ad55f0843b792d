// A whole GemmUniversal on a ragged problem, checked on the host. ARCH, TILE, CLUSTER and the schedules come from the test.
#include <cutlass/epilogue/collective/collective_builder.hpp>
#include <cutlass/gemm/collective/collective_builder.hpp>
#include <cutlass/gemm/device/gemm_universal_adapter.h>
#include <cutlass/gemm/kernel/gemm_universal.hpp>

using namespace cute;
namespace mainloop = cutlass::gemm::collective;
namespace epilogue = cutlass::epilogue::collective;
using Row = cutlass::layout::RowMajor;
using Col = cutlass::layout::ColumnMajor;
using TensorOp = cutlass::arch::OpClassTensorOp;
using Relu = cutlass::epilogue::fusion::LinCombEltAct<cutlass::epilogue::thread::ReLu, float, float>;

using Epilogue = epilogue::CollectiveBuilder<cutlass::arch::ARCH, TensorOp, TILE, CLUSTER, epilogue::EpilogueTileAuto,
                                             float, float, float, Row, 4, float, Row, 4, EPILOGUE, Relu>::CollectiveOp;
using Mainloop = mainloop::CollectiveBuilder<cutlass::arch::ARCH, TensorOp, half_t, Row, 8, half_t, Col, 8, float, TILE,
                                             CLUSTER, mainloop::StageCount<2>, SCHEDULE>::CollectiveOp;
using Kernel = cutlass::gemm::kernel::GemmUniversal<Shape<int, int, int>, Mainloop, Epilogue>;
using Gemm = cutlass::gemm::device::GemmUniversalAdapter<Kernel>;

int main() {
  constexpr int M = 136, N = 40, K = 136;
  half_t *a, *b;
  float* d;
  cudaMallocManaged(&a, 2 * M * K), cudaMallocManaged(&b, 2 * N * K), cudaMallocManaged(&d, 4 * M * N);
  for (int i = 0; i < M * K; ++i) a[i] = half_t(i % 7 - 3);
  for (int i = 0; i < N * K; ++i) b[i] = half_t(i % 5 - 2);
  Gemm::Arguments arguments{cutlass::gemm::GemmUniversalMode::kGemm,
                            {M, N, K},
                            {a, {K, _1{}, 0}, b, {K, _1{}, 0}},
                            {{1.f, 0.f}, nullptr, {N, _1{}, 0}, d, {N, _1{}, 0}}};
  Gemm gemm;
  gemm.initialize(arguments, nullptr);
  gemm.run();
  cudaDeviceSynchronize();
  int right = 0;
  for (int cell = 0; cell < M * N; cell += 17) {
    int sum = 0;
    for (int k = 0; k < K; ++k) sum += ((cell / N * K + k) % 7 - 3) * ((cell % N * K + k) % 5 - 2);
    right += d[cell] == max(sum, 0);
  }
  printf("%d of %d\n", right, M * N / 17);
}
