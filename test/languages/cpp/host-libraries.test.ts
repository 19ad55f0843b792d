import { expect, test } from 'vitest';
import { inspectNow } from '../../../src/service/inspection.ts';
import { execute } from '../../support/program.ts';

const LAUNCHER = `#include <torch/extension.h>
template <class T> __global__ void k(T const* in, torch::PackedTensorAccessor32<T, 2> out, int pitch) {
  __shared__ T tile[32][32];
  tile[threadIdx.x][0] = in[threadIdx.x * pitch];
  out[threadIdx.x][1] = tile[threadIdx.x][0];
}
torch::Tensor run(torch::Tensor const& a, at::Tensor b, c10::optional<at::Tensor> bias) {
  CHECK_INPUT(a);
  TORCH_CHECK(a.dtype() == torch::kHalf && b.dtype() == a.dtype() && a.sizes() == b.sizes(), "they differ");
  at::cuda::OptionalCUDAGuard guard(device_of(a));
  auto out = torch::zeros({a.size(0), 3}, a.options()), turned = out.view({-1, 6}).t();
  printf("%ld %ld %ld %ld %d %d", a.numel(), a.element_size(), turned.size(1), turned.stride(1), turned.is_contiguous(), bias.has_value());
  AT_DISPATCH_FLOATING_TYPES_AND_HALF(a.scalar_type(), "k", [&] {
    k<scalar_t><<<1, 32, 0, at::cuda::getCurrentCUDAStream()>>>(a.data_ptr<scalar_t>(), out.packed_accessor32<scalar_t, 2>(), a.stride(0));
  });
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  LOG(INFO) << "done";
  return out;
}
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("run", &run, py::arg("a")); }`;

test("a PyTorch launcher's tensors take the type that it checks for, and their sizes are inputs", () => {
  const { output, inputs, diagnostics } = inspectNow(LAUNCHER, {
    file: 'k.cu',
    lets: { 'a.size(0)': '64', 'b.size(0)': '64' },
  }).report();
  expect(output).toBe('32768 2 32 6 0 0');
  expect(inputs).toContainEqual(expect.objectContaining({ name: 'b.dtype()', value: 'torch::kHalf', assumed: true }));
  expect(diagnostics.filter(({ message }) => !/^(bank conflict|poor coalescing)/.test(message))).toEqual([]);
  expect(diagnostics[0].message).toMatch(/2-byte store to tile takes 16 wavefronts/);
});

test("complex numbers have their arithmetic, and each library's alignment", () => {
  const text = `int main() {
  c10::complex<float> a(1, 2), b = a * a + 1.f;
  b /= c10::complex<float>(0, 1);
  printf("%g %g %g %d %d", b.real(), b.imag(), std::norm(std::complex<double>(3, 4)), int(alignof(a)), int(alignof(std::complex<float>)));
}`;
  expect(execute(text).output).toBe('4 2 25 8 4');
});

/** Prints the first element of three device arrays of ones, after the calls. */
function after(calls: string): string {
  return execute(`int main() {
  float one = 1, first, *all[3];
  for (auto& each : all) cudaMalloc(&each, 4), cudaMemcpy(each, &one, 4, cudaMemcpyHostToDevice);
  auto [a, b, c] = all;
  ${calls}
  for (auto each : all) cudaMemcpy(&first, each, 4, cudaMemcpyDeviceToHost), printf("%g", first);
}`).output;
}

test.each([
  [
    'cublasHandle_t h; cublasCreate(&h); CUBLAS_CHECK(cublasSgemm(h, CUBLAS_OP_N, CUBLAS_OP_T, 1, 1, 1, &one, a, 1, b, 1, &one, c, 1));',
    '11?',
  ],
  ['curandGenerateUniform(0, b, 1);', '1?1'],
  ['cudaMemcpyBatchAsync(a, b, 4);', '??1'],
  ['checkCudaErrors(cudaMemPrefetchAsync(a, 4, 0)); cudaDeviceSynchronize();', '111'],
  [
    'cudaGraph_t g; cudaGraphExec_t e; cudaGraphCreate(&g, 0); cudaGraphAddNode(0, g, 0, 0, 0); cudaGraphInstantiate(&e, g); cudaGraphLaunch(e, 0);',
    '???',
  ],
])('a call that is not modelled makes unknown what it could write: %s', (calls, printed) => {
  expect(after(calls)).toBe(printed);
});

test('padding counts towards the static shared memory', () => {
  const text = `__global__ void k() { __shared__ char x[1]; __shared__ __align__(1024) char big[49151]; x[0] = big[0] = 1; }
int main() { k<<<1, 1>>>(); }`;
  expect(inspectNow(text, { file: 'k.cu' }).report().diagnostics[0].message).toMatch(/declares 50175 bytes/);
});

test("cuRAND's default generator gives what its own header gives on the host", () => {
  const text = `#include <curand_kernel.h>
void draw(unsigned long long seed, int subsequence, int offset) {
  curandState state;
  curand_init(seed, subsequence, offset, &state);
  unsigned first = curand(&state);
  printf("%u %.9g ", first, curand_uniform(&state));
}
int main() { draw(2023, 0, 0); draw(0x123456789ab, 1000, 0); draw(7, 5, 77); }`;
  expect(execute(text).output).toBe('1370169979 0.316378206 379498029 0.888791919 3444685197 0.0368654877 ');
});
