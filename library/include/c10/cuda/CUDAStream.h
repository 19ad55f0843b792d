namespace c10::cuda {
struct CUDAStream {
  cudaStream_t stream() const { return 0; }
  operator cudaStream_t() const { return 0; }
  void synchronize() const {}
};
CUDAStream getCurrentCUDAStream(auto...) { return {}; }
CUDAStream getDefaultCUDAStream(auto...) { return {}; }
int current_device() { return 0; }
struct CUDAGuard {
  CUDAGuard(auto...) {}
};
using OptionalCUDAGuard = CUDAGuard;
using CUDAStreamGuard = CUDAGuard;
}  // namespace c10::cuda

namespace at::cuda {
using namespace c10::cuda;
cudaDeviceProp* getCurrentDeviceProperties() { return new cudaDeviceProp{}; }
cudaDeviceProp* getDeviceProperties(int device) { return getCurrentDeviceProperties(); }
cublasHandle_t getCurrentCUDABlasHandle() { return 0; }
}  // namespace at::cuda
