import { describe, expect, test } from 'vitest';
import { inspectNow } from '../../src/service/inspection.ts';
import { messages } from '../support/program.ts';

const report = (text, options = {}) => inspectNow(text, options).report();
const launched = (text, options = {}) =>
  inspectNow(text, options).outcome.trace.launches.map(
    ({ instance, kernel, blockDim }) => `${instance ?? kernel} ${blockDim.slice(0, 2).join('x')}`,
  );
const costs = ({ accesses }) => accesses.filter(({ space }) => space === 'shared').map(({ wavefronts }) => wavefronts);
const inputs = (result) => Object.fromEntries(result.inputs.map(({ name, value }) => [name, value]));

const STRIDED = 'template <int S> __global__ void k() { __shared__ float s[8192]; s[threadIdx.x * S] = 1; }\n';
const PLAIN = '__global__ void a() {}\n__global__ void b() { __shared__ float s[1024]; s[threadIdx.x * 32] = 1; }\n';

describe('every kernel runs', () => {
  test.each([
    ['a launcher each', 'void f() { a<<<1, 64>>>(); }\nvoid g() { b<<<1, 32>>>(); }'],
    [
      'a number in argv',
      'int main(int argc, char** argv) { if ((argc > 1 ? atoi(argv[1]) : 1) != 7) a<<<1, 64>>>(); else b<<<1, 32>>>(); }',
    ],
    [
      'a word in argv',
      `int main(int argc, char** argv) { if (argc < 2) return 1;
         if (strcmp(argv[1], "tiled")) a<<<1, 64>>>(); else b<<<1, 32>>>(); }`,
    ],
    ['a switch', 'void f(int which) { switch (which) { case 0: a<<<1, 64>>>(); break; case 5: b<<<1, 32>>>(); } }'],
    ['an enum', 'enum class E { A, B };\nvoid f(E e) { if (e == E::A) a<<<1, 64>>>(); else b<<<1, 32>>>(); }'],
    [
      'a generic helper',
      'template <class K> void go(K kernel, int n) { kernel<<<1, n>>>(); }\nvoid f() { go(a, 64); go(b, 32); }',
    ],
    [
      'a loop over kernels, each timed in a loop',
      `void f() { for (int i = 0; i < 2; i++) { auto kernel = i < 1 ? a : b;
         for (int r = 0; r < 9; r++) kernel<<<1, kernel == &b ? 32 : 64>>>(); } }`,
    ],
  ])('behind %s', (_what, host) => {
    expect(launched(PLAIN + host)).toEqual(['a 64x1', 'b 32x1']);
  });

  test('one that nothing launches runs alone, and the output stays that of main', () => {
    const result = report(`${PLAIN}void f() { printf("f"); a<<<1, 1>>>(); }\nint main() { printf("main"); }`);
    expect(result.kernels.map(({ name, launches }) => [name, launches.length])).toEqual([
      ['a', 1],
      ['b', 1],
    ]);
    expect(result.output).toBe('main');
  });

  test('nested switches give each instance once, with the block that goes with it', () => {
    const text = `${STRIDED}
      #define BOOL_SWITCH(c, NAME, ...) [&] { if (c) { constexpr bool NAME = true; __VA_ARGS__(); } \\
        else { constexpr bool NAME = false; __VA_ARGS__(); } }()
      template <int D> void go(bool x, int threads) { BOOL_SWITCH(x, X, [&] { k<D + X><<<1, threads>>>(); }); }
      void f(int width, bool x) {
        switch (width / 32) { case 1: go<2>(x, width); break; case 3: go<4>(x, width); break; default: throw 1; }
      }`;
    expect(launched(text).sort()).toEqual(['k<2> 32x1', 'k<3> 32x1', 'k<4> 96x1', 'k<5> 96x1']);
    expect(messages(report(text).diagnostics, 'error')).toEqual([]);
  });

  test('an instance that only a method launches runs alone', () => {
    const text = `${STRIDED}struct Op { void go() { k<32><<<1, 256>>>(); } };\nint main() { k<1><<<1, 64>>>(); }`;
    expect(launched(text)).toEqual(['k<1> 64x1', 'k<32> 256x1']);
  });

  test('instances past the limit are said to be left out', () => {
    const cases = Array.from({ length: 40 }, (_, i) => `case ${i}: k<${2 * i + 1}><<<1, 32>>>(); break;`).join('\n');
    const result = report(`${STRIDED}void f(int n) { switch (n) { ${cases} } }`);
    expect([result.launches.length, result.verdict]).toEqual([32, 'incomplete']);
    expect(result.gaps.map(({ reason }) => reason).join()).toMatch(/limit of 32 instances/);
  });

  test('a launch is no repeat once a constant has changed', () => {
    const text = `__constant__ int pitch;
      __global__ void k() { __shared__ float s[1024]; s[threadIdx.x * pitch] = 1; }
      int main() { for (int p : {1, 32}) { cudaMemcpyToSymbol(pitch, &p, 4); k<<<1, 32>>>(); } }`;
    expect(costs(report(text))).toEqual([1, 32]);
  });

  test('a kernel with no body here is listed as not run', () => {
    expect(report('__global__ void other();\nint main() { other<<<1, 32>>>(); }').verdict).toBe('incomplete');
  });

  test('a file that only instantiates a function whose kernel is not found is not clean', () => {
    const files = { 'run.h': 'constexpr int n = 4;\ntemplate <int N> void run() { launch_elsewhere(N); }' };
    expect(report('#include "run.h"\ntemplate void run<n>();', { file: 'a.cu', files }).verdict).toBe('incomplete');
  });

  test('one kernel can be asked for first', () => {
    const result = report(`${PLAIN}int main() { a<<<1, 64>>>(); b<<<1, 32>>>(); }`, { kernel: 'b' });
    expect(result.kernels.map(({ launches }) => launches)).toEqual([[], [0]]);
  });

  test('HIP is declined, unless it is only one way to build the file', () => {
    const include = '#include <hip/hip_runtime.h>\n';
    expect(inspectNow(include + PLAIN).outcome.declined).toMatchObject({ line: 1 });
    expect(launched(`#ifdef USE_ROCM\n${include}#endif\n${PLAIN}`)).toHaveLength(2);
  });
});

describe('real inputs', () => {
  const RUN = `${STRIDED}template <int S> void run() { k<S><<<1, 32>>>(); }\n`;

  test.each([
    ['a call', 'void api() { run<3>(); }'],
    ['an explicit instantiation', 'template void run<3>();'],
    ['a binding', '#include <torch/extension.h>\nPYBIND11_MODULE(x, m) { m.def("run", &run<3>); }'],
    ['a specialisation', 'template <int> void api();\ntemplate <> void api<0>() { run<3>(); }'],
  ])('come from %s', (_what, rest) => {
    expect([launched(RUN + rest), report(RUN + rest).verdict]).toEqual([['k<3> 32x1'], 'clean']);
  });

  test('come from the file that launches a header', () => {
    const files = {
      'src/other.cuh': '__global__ void other() {}',
      'src/runner.cu': '#include "other.cuh"\n#include "k.cuh"\nvoid run() { other<<<1, 1>>>(); k<16><<<1, 96>>>(); }',
    };
    expect(launched(STRIDED, { file: 'src/k.cuh', files })).toEqual(['k<16> 96x1']);
    expect(launched(STRIDED, { file: 'src/k.cuh', files, lets: { S: '5' } })).toEqual(['k<5> 256x1']);
  });

  test('leave a gap if a second file launches the header too', () => {
    const runner = (stride) => `#include "k.cuh"\nvoid run() { k<${stride}><<<1, 32>>>(); }`;
    const verdict = (files) => report(STRIDED, { file: 'k.cuh', files }).verdict;
    expect(verdict({ 'a.cu': runner(1), 'copy.cu': `${STRIDED}\nvoid run() { k<2><<<1, 32>>>(); }` })).toBe('clean');
    expect(verdict({ 'a.cu': runner(1), 'b.cu': runner(3) })).toBe('incomplete');
  });

  test('do not come from a file that calls a method of the same name', () => {
    const files = { 'matrix.h': 'struct Matrix { int k(int a) { return a; } int t() { return k(1); } };' };
    expect(report(STRIDED, { file: 'k.cuh', files }).gaps).toEqual(report(STRIDED, { file: 'k.cuh' }).gaps);
  });

  test('come through a launcher in another header', () => {
    const files = {
      'launch.h': '#include "k.cuh"\ntemplate <int S> void run() { k<2 * S><<<1, 96>>>(); }',
      'main.cu': '#include "launch.h"\nint main() { run<3>(); }',
    };
    expect(launched(STRIDED, { file: 'k.cuh', files })).toEqual(['k<6> 96x1']);
  });

  test('a class as a template argument is found again in the run that counts', () => {
    const text = `template <int N> struct Traits {}; template <class T> __global__ void k() {}
      void f(bool wide) { if (wide) k<Traits<8>><<<1, 64>>>(); else k<Traits<4>><<<1, 32>>>(); }`;
    expect(launched(text)).toEqual(['k<Traits<4>> 32x1', 'k<Traits<8>> 64x1']);
  });

  test('a default is no guess', () => {
    const { inputs: all } = report(STRIDED.replace('int S', 'int S = 2'));
    expect(all.find(({ name }) => name === 'S')).toMatchObject({ value: '2', assumed: false });
  });

  test('a constant that the host would set is not taken for zero', () => {
    const text = '__constant__ int p;\n__global__ void k() { __shared__ float s[1024]; s[threadIdx.x * p] = 1; }';
    expect(report(text).gaps.map(({ kind }) => kind)).toContain('data');
  });

  test('a tensor gives its element type, and a small buffer its contents', () => {
    const text =
      'template <class T> __global__ void k(T* a, int* at) { __shared__ T s[2048]; s[threadIdx.x * at[1]] = *a; }';
    const lets = { a: 'f16[64,64]', at: '[1, 64]', blockDim: '32' };
    expect([launched(text, { lets }), costs(report(text, { lets }))]).toEqual([['k<__half> 32x1'], [32]]);
  });

  test('a torch tensor has the sizes that it is given', () => {
    const text = `#include <torch/extension.h>\n${PLAIN}void f(torch::Tensor x) { b<<<1, dim3(x.size(1), x.stride(1))>>>(); }`;
    expect(launched(text, { lets: { x: 'f16[4096,24]' }, entry: 'f' })).toEqual(['b 24x1']);
  });

  test.each(['f16[0]', 'f16[4,4]:[1]', 'i32[3]{1,2}', 'f32[x]'])('%s is refused', (a) => {
    const { diagnostics } = report('__global__ void k(float* a) {}', { lets: { a } });
    expect(messages(diagnostics, 'error')[0]).toMatch(/^the input `a`/);
  });
});

describe('guesses', () => {
  test('are solved for what the kernel asserts', () => {
    const result = report(`enum class Mode { Plain, Grouped };
      template <int BK, int W, Mode M, class T> __global__ void k(int n) {
        static_assert(BK == 128 && W * 4 == BK / 2);
        static_assert(M == Mode::Grouped);
        static_assert(sizeof(T) == 8);
        assert(n % 768 == 0);
      }`);
    expect(inputs(result)).toMatchObject({ BK: '128', W: '16', M: 'Mode::Grouped', T: 'double', n: '768' });
    expect(result.diagnostics).toEqual([]);
  });

  test('of a launcher are solved for what its kernel asserts, and its block is kept', () => {
    const text = `template <int BK> __global__ void k() { static_assert(BK == 48); }
      template <int BK> void run() { k<BK><<<1, 2 * BK>>>(); }`;
    expect(launched(text)).toEqual(['k<48> 96x1']);
  });

  test('that cannot be solved for are no error, and an error of the program stays one', () => {
    const unsolved = report('template <int N> __global__ void k() { static_assert((N ^ 77) == 1000003); }');
    expect(messages(unsolved.diagnostics, 'error')).toEqual([]);
    expect(messages(unsolved.diagnostics, 'warning')[0]).toMatch(/^with the assumed inputs/);
    const wrong = report('template <int N> __global__ void k() { static_assert(sizeof(int) == 3); }');
    expect(messages(wrong.diagnostics, 'error')).toHaveLength(1);
  });

  test.each([
    ['__shared__ float t[16][17]; int x = threadIdx.x; t[threadIdx.y][x] = 1;', '16x16'],
    ['__shared__ float t[32][32]; for (int j = 0; j < 32; j += 8) t[threadIdx.y + j][threadIdx.x] = 1;', '32x8'],
    ['constexpr int n = 2 * 32; __shared__ float t[n]; t[threadIdx.x] = 1;', '64x1'],
    ['__shared__ float t[8]; int i = blockIdx.x * 96 + threadIdx.x; if (threadIdx.x < 8) t[threadIdx.x] = i;', '96x1'],
    ['constexpr int THREADS = 64; __shared__ float t[THREADS / 2]; t[threadIdx.x] = 1;', '64x1'],
    ['__shared__ float t[128]; t[2 * threadIdx.x] = 1;', '64x1'],
  ])('give a block that fits %s', (body, block) => {
    expect(launched(`__global__ void k() { ${body} }`)).toEqual([`k ${block}`]);
  });

  test('that only happen to equal the block do not keep a verdict from being clean', () => {
    const launcher = (block) => `${STRIDED}void f(int n) { k<1><<<n / 2, ${block}>>>(); }`;
    expect([report(launcher('256')).verdict, report(launcher('n / 2')).verdict]).toEqual(['clean', 'incomplete']);
  });

  test('that leave the grid empty are replaced', () => {
    const result = report(`${PLAIN}void f(int n) { b<<<n / 2048, 32>>>(); }`, { entry: 'f' });
    expect([costs(result), messages(result.diagnostics, 'error')]).toEqual([[32], []]);
  });
});

test("each type of PyTorch's dispatch is an instance, and no guess", () => {
  const text = `#include <torch/extension.h>
    template <class T> __global__ void k(T* a) { __shared__ T s[32]; s[threadIdx.x] = a[0]; }
    void f(torch::Tensor x) {
      AT_DISPATCH_FLOATING_TYPES_AND2(at::ScalarType::Half, at::kBFloat16, x.scalar_type(), "k", [&] { k<<<1, 32>>>(x.data_ptr<scalar_t>()); });
    }`;
  const { verdict, accesses } = report(text, { file: 'k.cu' });
  expect(accesses.filter(({ space }) => space === 'shared').map(({ bytes }) => bytes)).toEqual([4, 2, 2, 8]);
  expect(verdict).toBe('clean');
});

describe('what another run may launch', () => {
  const program = (index, host) =>
    `__global__ void k(int n) { __shared__ float s[4096]; s[${index}] = 1; }
     int width = 32; int stride() { return getenv("WIDE") ? 32 : 1; }
     void draw() { int r = rand(); width = r % 32; } void set(int to) { width = to; }
     ${host.includes('Job') ? 'struct Job { int n; void go() { k<<<1, 32>>>(this->n); } };' : ''}
     int main(int argc, char** argv) { cudaDeviceProp p; cudaGetDeviceProperties(&p, 0); ${host} }`;
  const reasons = (text, options = {}) => report(text, options).gaps.map(({ reason }) => reason);

  test.each([
    ['k<<<1, 32>>>(argc > 1 ? atoi(argv[1]) : 1);', /arguments of `k` may depend on the program's arguments/],
    ['int most = argc; for (int n = 1; n <= most; n *= 2) k<<<1, 32>>>(n);', /the program's arguments/],
    ['if (argc > 1) width = atoi(argv[1]); k<<<1, width>>>(1);', /block of `k` may depend on the program's/],
    ['for (int n : {1, 32}) { k<<<1, 32>>>(n); if (argc < 2) break; }', /the program's arguments/],
    ['int n = 1; if (argc > 1) std::istringstream(argv[1]) >> n; k<<<1, 32>>>(n);', /the program's arguments/],
    ['cudaLaunchConfig_t c = {}; c.gridDim = 1; c.blockDim = 32 * argc; cudaLaunchKernelEx(&c, k, 1);', /block of `k`/],
    [
      'cutlass::ClusterLaunchParams c = {1, 32 * argc, 1}; cutlass::launch_kernel_on_cluster(c, (void*)&k, 1);',
      /block of `k`/,
    ],
    ['k<<<1, 32>>>(stride());', /the environment/],
    ['k<<<1, 32>>>(rand() % 32);', /a random number/],
    ['std::random_device r; std::mt19937 g(r()); k<<<1, 32>>>(g() % 2 * 2 + 1);', /a random number/],
    ['int n = 32; [&] { if (unheard_of()) return; n = 1; }(); k<<<1, 32>>>(n);', /`n` is taken to be/],
    ['int n; cudaGetDeviceCount(&n); k<<<1, 32>>>(n);', /the GPU/],
    ['draw(); k<<<1, 32>>>(width);', /a random number/],
    ['set(rand() % 2 * 32 + 32); k<<<1, width>>>(1);', /block of `k` may depend on a random number/],
    ['Job job; job.n = rand() % 32; job.go();', /a random number/],
    ['k<<<1, 32>>>(p.major >= 9 ? 32 : 1);', /the GPU, which is taken to be sm_80/],
    ['try { k<<<1, 32>>>(1); } catch (...) { k<<<1, 32>>>(32); }', /no run got to this launch/],
  ])('is a gap: %s', (host, reason) => {
    expect(reasons(program('threadIdx.x * n', host))).toContainEqual(expect.stringMatching(reason));
  });

  test.each([
    ['no address depends on it', 'threadIdx.x + n % 8', 'k<<<p.multiProcessorCount, p.warpSize>>>(argc);', {}],
    [
      'only the data is random',
      'threadIdx.x * n',
      'float data[4]; for (float& x : data) x = rand(); k<<<1, 32>>>(1);',
      {},
    ],
    ['the arguments are given', 'threadIdx.x * n', 'k<<<1, 32>>>(atoi(argv[1]));', { args: ['3'] }],
    ['the GPU is given', 'threadIdx.x * n', 'k<<<1, 32>>>(p.major);', { arch: 'sm_90' }],
  ])('is none if %s', (_what, index, host, options) => {
    expect(report(program(index, host), options).verdict).toBe('clean');
  });

  test('a count under an #if on the architecture names it, unless the other arm only fails', () => {
    const kernel = (other) =>
      `__global__ void k() { __shared__ float s[1024];\n#if __CUDA_ARCH__ >= 800\ns[threadIdx.x * 2] = 1;\n#else\n${other}\n#endif\n}
       int main() { k<<<1, 32>>>(); }`;
    expect(report(kernel('s[threadIdx.x] = 1;')).accesses[0].proviso).toBe('if arch = sm_80');
    expect(report(kernel('assert(false);')).accesses[0].proviso).toBeUndefined();
  });

  test.each([
    ['#define ARCH __CUDA_ARCH__', 'ARCH >= 900'],
    ['#define ARCH (__CUDA_ARCH__)\n#define IS_HOPPER (ARCH >= 900)', 'IS_HOPPER'],
    ['#define HOPPER 900', '__CUDA_ARCH__ >= HOPPER'],
  ])('an #if on the architecture is seen through %s', (macros, condition) => {
    const text = `${macros}\n#if ${condition}\n#define STEP 32\n#else\n#define STEP 1\n#endif
      ${program('threadIdx.x * STEP', 'k<<<1, 32>>>(1);')}`;
    expect(reasons(text)).toEqual([expect.stringMatching(/the code of `k` may depend on the GPU/)]);
  });

  test('an instance in another arm runs, though only TMA touches its shared memory', () => {
    const text = `#include <cute/tensor.hpp>
      using namespace cute;
      template <int N> using Box = Layout<Shape<Int<N>, _8>>;
      template <int N, class Tma> __global__ void k(CUTE_GRID_CONSTANT Tma const tma) {
        __shared__ alignas(128) float s[N * 8];
        auto slice = tma.get_slice(0);
        auto tile = local_tile(tma.get_tma_tensor(make_shape(64, 64)), shape(Box<N>{}), make_coord(0, 0));
        if (threadIdx.x == 0) copy(tma, slice.partition_S(make_tensor(make_smem_ptr(s), Box<N>{})), slice.partition_D(tile));
      }
      template <int N> void go(float* p) {
        auto tma = make_tma_copy(SM90_TMA_STORE{}, make_tensor(make_gmem_ptr(p), make_shape(64, 64)), Box<N>{});
        k<N><<<1, 32>>>(tma);
      }
      int main() { float* p; cudaMalloc(&p, 16384); char mode = 'a'; if (mode == 'a') go<16>(p); else go<32>(p); }`;
    expect(launched(text)).toHaveLength(2);
  });
});

test.each([
  ['a word', '__global__ void k() {}\nvoid f(std::string mode) { assert(mode == "sum"); k<<<1, 32>>>(); }'],
  [
    'a divisor',
    '__global__ void k(int n, int groups) { __shared__ float s[256]; s[threadIdx.x % (n / groups / 1024)] = 1; }',
  ],
  [
    'two checks that share a name',
    'template <int BM, int BN, int TM> __global__ void k() { static_assert(BM * BN / TM == 192); static_assert(BN % 24 == 0); }',
  ],
])('guesses are solved for %s', (_what, text) => {
  expect(report(text).diagnostics.filter(({ message }) => /zero|assert/.test(message))).toEqual([]);
});

test('a statement that needs the macro of a missing header is a gap, and no error', () => {
  const result = report(
    `${PLAIN}int main() { b<<<1, 1>>>(); a<<<1, 1>>>(); FOR_EACH_TYPE(x, "name", int n = 1; f(n);) }`,
  );
  expect([messages(result.diagnostics, 'error'), result.verdict]).toEqual([[], 'incomplete']);
});

test('template arguments come from a table of kernels in another file', () => {
  const files = { 'table.cu': '#include "k.cuh"\nvoid (*kernels[])() = {&k<3>, &k<5>};' };
  expect(launched(STRIDED, { file: 'k.cuh', files })).toEqual(['k<3> 256x1', 'k<5> 256x1']);
});

test('a comma may follow the last template argument, as in nvcc', () => {
  expect(launched(`${STRIDED}int main() { k<3, ><<<1, 32>>>(); }`)).toEqual(['k<3> 32x1']);
});

test('a loop that launches through pointers leaves its configuration and its arguments known', () => {
  const text = `__global__ void k(int n) { __shared__ float s[1024]; s[threadIdx.x * n] = 1; }
    int main() { int n = 3; void* args[] = {&n}; cudaLaunchConfig_t c = {}; c.gridDim = 1; c.blockDim = 32;
      for (int i = 0; i < 1000; i++) cudaLaunchKernelExC(&c, (void*)k, args);
      cudaLaunchKernelExC(&c, (void*)k, args); }`;
  expect(report(text).verdict).toBe('clean');
});

test.each([
  ['threadIdx.z * 64 + threadIdx.y * 32 + threadIdx.x', '', [32, 2, 2]],
  ['threadIdx.x + 16 * (threadIdx.y + 4 * threadIdx.z)', '__launch_bounds__(256)', [16, 4, 4]],
  ['threadIdx.y * 16 + threadIdx.x', '__launch_bounds__(64)', [16, 4, 1]],
])('the way that a helper numbers the threads gives the block: %s', (number, bounds, block) => {
  const text = `__device__ int id() { int t = ${number}; return t; }
    __global__ void ${bounds} k() { __shared__ float s[256]; s[id()] = 1; }`;
  expect(report(text).launches[0].blockDim).toEqual(block);
});

test('a launch that fails on its way is named, and not put down to the limit', () => {
  const text = `template <int N> __global__ void k(int n) { __shared__ float s[N]; s[threadIdx.x + n] = 1; }
    int main() { int n = 64; if (getenv("SMALL"))
      k<64><<<1, 64>>>(n);
      else k<128><<<1, 64>>>(n); }`;
  expect(report(text).gaps.map(({ line, reason }) => `${line}: ${reason}`)).toContainEqual(
    expect.stringMatching(/^3: this launch of `k<64>` was not run/),
  );
});

test('an explicit specialization is told by its result', () => {
  const text = `template <class R, class A> R as(A) { return R{}; }
    template <> float as(int) { return 1.5f; }
    template <> int as(int) { return 2; }
    int main() { printf("%g %d %d", as<float>(1), as<int>(1), int(as<char>(1))); }`;
  expect(report(text).output).toBe('1.5 2 0');
});

test('a kernel that is compiled only for an older architecture is run for that one', () => {
  const text = `__global__ void k() {\n#if __CUDA_ARCH__ == 750\nextern __shared__ float s[]; s[2 * threadIdx.x] = 1;\n#endif\n}
    int main() { k<<<1, 32, 256>>>(); }`;
  expect(report(text)).toMatchObject({ arch: 'sm_75', verdict: 'conflicts' });
});

test('the tensors of a list are assumed one by one, and get only the types that are dispatched', () => {
  const text = `#include <torch/extension.h>
    template <class T> __global__ void k(T* x) { __shared__ T s[32]; s[threadIdx.x] = x[0]; }
    void go(std::vector<torch::Tensor> all) {
      AT_DISPATCH_FLOATING_TYPES(all[1].scalar_type(), "k", [&] { k<<<1, 32>>>(all[1].data_ptr<scalar_t>()); });
    }`;
  expect(report(text).launches.map(({ instance }) => instance)).toEqual(['k<float>', 'k<double>']);
});

test.each([
  [
    'a result that an early return leaves unset',
    '__device__ bool pick(const int* in, int& q) { if (in[0]) return false; q = 2; return true; }',
    'int q; if (!pick(in, q)) return; s[q * t] = 1;',
  ],
  ['a fast divisor', '', 'cuda::fast_mod_div<int> by(16); s[t % by * 2 + t / by * 32] = 1;'],
  [
    'a shuffle of a struct with an array',
    'struct P { int at[2]; };',
    'P p = {{0, 2 * t}}; s[cub::ShuffleIndex<32>(p, t ^ 1, ~0u).at[1]] = 1;',
  ],
])('an address is followed through %s', (_what, before, body) => {
  const text = `${before}\n__global__ void k(const int* in) { __shared__ float s[64]; int t = threadIdx.x; ${body} }
    int main() { int* in; cudaMalloc(&in, 64); k<<<1, 32>>>(in); }`;
  expect(report(text).accesses.find(({ space }) => space === 'shared')).toMatchObject({ wavefronts: 2 });
});

test('a line that is read from a file is not known, and parsing it is no error', () => {
  const text = `__global__ void k(float x) { __shared__ float s[32]; s[threadIdx.x] = x; }
    int main() { char line[64]; float x; fgets(line, 64, stdin); sscanf(line, "%f", &x); k<<<1, 32>>>(x); }`;
  expect(report(text).verdict).toBe('clean');
});

test.each([
  ['k.cuh', '#include "k.cuh"\n#define GO(x) void go() { x##_rows<8><<<1, 64>>>(); }\n#define PITCH 2\nGO(sum)'],
  ['k.cu', '#define PITCH 2\n#include "k.cu"\nvoid go() { sum_rows<8><<<1, 64>>>(); }'],
])('the source that includes %s gives its launch', (file, includer) => {
  const pitch = includer.startsWith('#define') ? 'PITCH' : '2';
  const text = `template <int N> __global__ void sum_rows() { __shared__ float s[16 * N]; s[threadIdx.x * ${pitch}] = 1; }`;
  expect(report(text, { file, files: { [file]: text, 'main.cu': includer } })).toMatchObject({
    verdict: 'conflicts',
    gaps: [],
  });
});

test.each([
  ['an extent of 1', 'dim3(8, (depth + 511) / 512)'],
  ['an extent that a bound cuts off', 'dim3(8, std::min(n / 4, 2))'],
  ['a global', '(rows = (depth + 511) / 512, dim3(8, later()))'],
])('a block that comes from a guess is a gap: %s', (_what, block) => {
  const text = `__global__ void k() { __shared__ float s[2048]; s[threadIdx.y / 2 * 32 + threadIdx.x] = 1; }
    int rows; int later() { return rows; }
    void go(int n, int width) { int depth = width; k<<<1, ${block}>>>(); }`;
  expect(report(text).gaps.map(({ reason }) => reason)).toEqual(
    expect.arrayContaining([expect.stringMatching(/`(n|width)` is taken to be/)]),
  );
});

test("ATen's checks of arguments leave the tensors known, and a quoted header of C is not missing", () => {
  const text = `#include "stdio.h"\n#include <torch/extension.h>\n${PLAIN}
    void f(at::Tensor x) { at::TensorArg t{x, "x", 1}; at::checkAllSameGPU("f", {t}); b<<<1, 32>>>(); }`;
  expect(report(text).diagnostics.filter(({ severity }) => severity === 'info')).toEqual([]);
});

test.each([
  ['a default', 'int p', 'p', 'void go(int p = 1) { k<<<1, 32>>>(p); }'],
  [
    'a global that is set elsewhere',
    'int p',
    'p',
    'int g = 1; void set(int v) { g = v; } void go() { k<<<1, 32>>>(g); }',
  ],
  ['a field of a struct', 'P q', '(1 + q.p / 4096)', 'void go(P q) { k<<<1, 32>>>(q); }'],
  ['whether a pointer is null', 'float* b', '(b == nullptr ? 32 : 1)', 'void go(float* b) { k<<<1, 32>>>(b); }'],
  [
    'whether a tensor is given',
    'float* b',
    '(b ? 32 : 1)',
    'void go(c10::optional<at::Tensor> b) { k<<<1, 32>>>(b ? b->data_ptr<float>() : nullptr); }',
  ],
])('a count that rests on %s of a launcher is not clean', (_what, param, stride, launcher) => {
  const text = (by) => `#include <torch/extension.h>\nstruct P { int p; };
    __global__ void k(${param}) { __shared__ float s[1024]; s[threadIdx.x * ${by}] = 1; }\n${launcher}`;
  expect([report(text(stride)).verdict, report(text(`1 + 0 * ${stride}`)).verdict]).toEqual(['incomplete', 'clean']);
});

test.each([
  ['__CUDA_ARCH__ >= 300 || OTHER_VERSION >= 5', 'clean'],
  ['defined(__OTHER_GPU__) && (OTHER_VERSION >= 5 || 1)', 'clean'],
  ['__CUDA_ARCH__ >= 300 && OTHER_VERSION >= 5', 'incomplete'],
  ['defined(__OTHER_GPU__) && 1 || OTHER_VERSION', 'incomplete'],
])('a header that is missing matters to #if %s only if it could change it', (condition, verdict) => {
  const text = `#include "absent.h"\n__global__ void k() { __shared__ float s[64];\n#if ${condition}\ns[threadIdx.x] = 1;
#else\ns[threadIdx.x] = 2;\n#endif\n}\nint main() { k<<<1, 32>>>(); }`;
  expect(report(text).verdict).toBe(verdict);
});

test("ATen's shuffles are followed", () => {
  const text = `__global__ void k() { __shared__ float s[64]; s[WARP_SHFL_XOR(2 * threadIdx.x, 1)] = 1; }
    int main() { k<<<1, 32>>>(); }`;
  expect(report(text).accesses).toMatchObject([{ wavefronts: 2 }]);
});

test('an array that no overload takes is no error where its length is a guess', () => {
  const text = `__device__ void put(float (&)[3]) {} __device__ void put(float (&)[5]) {}
    template <int ELEMENTS> __global__ void k() { float x[ELEMENTS]; put(x); }`;
  expect(report(text).diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
});

test.each([
  ['int bytes = x.scalar_type() == at::kFloat ? 4 : 8;', 'AT_DISPATCH_FLOATING_TYPES', ['k<double>', 'k<float>']],
  ['if (x.type().scalarType() == at::kHalf)', 'AT_DISPATCH_FLOATING_TYPES_AND_HALF', ['k<__half>']],
])('the types of a dispatch are tried after %s', (before, dispatch, instances) => {
  const text = `#include <torch/extension.h>
    template <class T> __global__ void k(T* x) { __shared__ T s[32]; s[threadIdx.x] = x[0]; }
    void go(at::Tensor x) { auto unused = at::kFloat; ${before}
      ${dispatch}(x.scalar_type(), "k", [&] { k<<<1, 32>>>(x.data_ptr<scalar_t>()); }); }`;
  expect(
    report(text)
      .launches.map(({ instance }) => instance)
      .sort(),
  ).toEqual(instances);
});

test.each(['weight_t', 'state_t', 'DTypeQ', 'IdType'])('%s is taken for an element type', (name) => {
  const text = `template <class ${name}> __global__ void k() { __shared__ ${name} s[1024]; s[2 * threadIdx.x] = 1; }`;
  expect(report(text).accesses).toMatchObject([{ wavefronts: 2 }]);
});
