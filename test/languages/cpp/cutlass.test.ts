import { describe, expect, test } from 'vitest';
import { inspectNow } from '../../../src/service/inspection.ts';
import { binding, execute, messages, pictureOf } from '../../support/program.ts';

// What the host prints is checked against g++ in programs/cutlass-*.cpp.

const onDevice = (body: string): string => `using namespace cutlass;
__global__ void kernel(float* global) { ${body} }
int main() { kernel<<<1, 32>>>(global_buffer<float>()); }`;

describe('pictures', () => {
  test.each([
    ['__shared__ float s[48]; TensorRef<float, layout::RowMajor> x(s, 6);', '(8,6):(6,_1)'],
    ['__shared__ float s[48]; TensorRef<float, layout::ColumnMajor> x(s + 12, 6);', '(6,6):(_1,6)'],
    ['TensorRef<float, layout::PitchLinear> x(global, 16);', '(16,8):(_1,16)'],
    ['auto x = make_TensorView(global, layout::RowMajor(9), {4, 5}).subview({2, 9}, {1, 1});', '(2,4):(9,_1)'],
    ['TensorView<float, layout::ColumnMajorInterleaved<4>> x(global, 32, {8, 8});', '(8,(_4,2)):(_4,(_1,32))'],
    ['TensorView<float, layout::TensorNHWC> x(global, {5, 20, 60}, {2, 3, 4, 5});', '(2,3,4,5):(60,20,5,1)'],
    ['HostTensor<float, layout::RowMajor> x; x.reset({2, 3}); x.reset({4, 4});', '(2,3):(3,_1)'],
    ['TensorView<float, layout::RowMajor> x; x = {global, 4, {2, 3}};', '(2,3):(4,_1)'],
    ['TensorRef<float, layout::RowMajor> x(elsewhere(), 5);', '(8,5):(5,_1)'],
    ['layout::RowMajorTensorOpMultiplicandCrosswise<16, 64> x(64);', 'Sw<3,3,3> o _0 o (_8,_64):(_64,_1)'],
  ])('%s is %s', (code, layout) => {
    const text = onDevice(code);
    expect(binding(inspectNow(text).report(), 'x')).toMatchObject({ layout, drawable: true });
    expect(pictureOf(text, 'x').grids).toHaveLength(1);
  });

  test('a TensorRef keeps its first value, and says where its extent comes from', () => {
    const text = onDevice(
      '__shared__ float s[48]; TensorRef<float, layout::RowMajor> x(s, 6); x.add_coord_offset({1, 1});',
    );
    const { grids, notes } = pictureOf(text, 'x');
    expect([grids[0].offsets[7], grids[0].banks[40], notes]).toEqual([7, 8, [expect.stringMatching(/no extent/)]]);
  });

  test("a layout of the program's own runs, and is not drawn", () => {
    const text = `struct Reversed { static int const kRank = 1; using Index = int; using LongIndex = long;
      using TensorCoord = cutlass::Coord<1>; using Stride = TensorCoord; long operator()(TensorCoord at) const { return 3 - at[0]; } };
      int main() { int data[] = {1, 2, 3, 4}; cutlass::TensorRef<int, Reversed> x(data, {}); printf("%d", x.at(cutlass::make_Coord(1))); }`;
    const report = inspectNow(text).report();
    expect([report.output, binding(report, 'x').drawable, report.diagnostics]).toEqual(['3', false, []]);
  });

  test('an access through a TensorRef is counted at its line', () => {
    const text = onDevice(`__shared__ float s[32 * 32]; TensorRef<float, layout::RowMajor> x(s, 32);
      x.at({threadIdx.x, 0}) = 1;`);
    expect(inspectNow(text).report().accesses).toMatchObject([{ line: 3, op: 'st', wavefronts: 32 }]);
  });
});

test.each([
  ['NumericConverter<half_t, float, FloatRoundStyle::round_toward_zero>{}(1e6f)', 'inf', '65504'],
  ['NumericConverter<int8_t, float>{}(1e10f)', '-128', '127'],
  ['NumericArrayConverter<int8_t, int, 2>{}(make_Array(300, 0))[0]', '44', '127'],
  ['NumericArrayConverter<uint8_t, float, 2>{}(make_Array(-1.f, 0.f))[0]', '255', '0'],
  [
    'NumericArrayConverter<bfloat16_t, float, 2, FloatRoundStyle::round_to_nearest_satfinite>{}(make_Array(INFINITY, 0.f))[0]',
    'inf',
    '3.38953e+38',
  ],
])('%s is %s on the host, and %s in a kernel', (value, host, device) => {
  const print = `printf("%g ", float(${value}));`;
  const text = `using namespace cutlass; __global__ void kernel() { ${print} } int main() { ${print} kernel<<<1, 1>>>(); }`;
  expect(execute(text).output).toBe(`${host} ${device} `);
});

test('Kernel runs an operator on its parameters and shared storage, between the two copies of a HostTensor', () => {
  const { output, diagnostics } = execute(`
    using Ref = cutlass::TensorRef<cutlass::complex<float>, cutlass::layout::ColumnMajor>;
    struct Conjugate {
      struct Params { Ref matrix; };
      struct SharedStorage { cutlass::AlignedBuffer<cutlass::complex<float>, 4> row; };
      __device__ void operator()(Params const& params, SharedStorage& shared) {
        shared.row.data()[threadIdx.x] = conj(params.matrix.at({1, threadIdx.x}));
        __syncthreads();
        params.matrix.at({0, threadIdx.x}) = shared.row.data()[3 - threadIdx.x];
      }
    };
    int main() {
      cutlass::HostTensor<cutlass::complex<float>, cutlass::layout::ColumnMajor> matrix({2, 4});
      for (int n = 0; n < 4; ++n) matrix.at({1, n}) = {float(n), 1};
      matrix.sync_device();
      cutlass::KernelLaunchConfiguration launch(dim3(1), dim3(4), sizeof(Conjugate::SharedStorage));
      cutlass::Kernel<Conjugate><<<launch.grid, launch.block, launch.dynamic_smem>>>({matrix.device_ref()});
      matrix.sync_host();
      std::cout << matrix.host_view();
    }`);
  expect([output, diagnostics]).toEqual(['3+i-1, 2+i-1, 1+i-1, 0+i-1,\n0+i1, 1+i1, 2+i1, 3+i1', []]);
});

test.each([
  ['sizeof(FloatType<5, 10>::type) + sizeof_bits<IntegerType<4, true>::type>::value', 6],
  ['sizeof(TypeTraits<double>::unsigned_type) + TypeTraits<int8_t>::to_print(3)', 11],
  ['int(MatrixTransform::kHermitian) + int(MatrixLayout::kRowMajor) + int(Status::kErrorInternal)', 11],
  ['Distribution().set_uniform(-2, 5).uniform.max', 5],
  ['sizeof_bits<nv_float4_t<float_e2m1_t>::DataType>::value', 4],
  ['imag(sqrt(complex<double>(-9, 0))) + 0.5', 3],
  ['real(complex<float>(make_cuFloatComplex(7, 1)))', 7],
  ['Coord<2>({3, 4}).product() + numeric_limits<half_t>::digits', 22],
  [
    'NumericArrayConverter<complex<double>, complex<float>, 1, FloatRoundStyle::round_to_nearest, transform::thread::UnaryTransform::Conjugate>{}(make_Array(complex<float>(1, 2)))[0].imag()',
    -2,
  ],
  ['*++PredicateVector<4>::TrivialIterator()', 1],
])('%s is %i', (expression, value) => {
  const { output, diagnostics } = execute(`using namespace cutlass; int main() { printf("%d", int(${expression})); }`);
  expect([output, diagnostics]).toEqual([String(value), []]);
});

test.each([
  ['PredicateVector<8> p(false); p.set(3); p.is_zero();', 'warning', /only the lowest bit/],
  ['cos(complex<float>(1, 2));', 'warning', /really cosh/],
  ['divide_assert<10, 4>::value;', 'error', /division must be exact/],
  ['layout::TensorOpMultiplicandCrosswise<16, 128> wide(128);', 'error', /128-byte line/],
  ['reference::host::TensorFillRandomUniform(0, 1);', 'info', /TensorFillRandomUniform` is not/],
] as const)('%s', (code, severity, message) => {
  const { diagnostics } = execute(`using namespace cutlass; int main() { ${code} }`);
  expect(messages(diagnostics, severity)).toEqual([expect.stringMatching(message)]);
});

test('options, device memory, and blocks that take turns at a semaphore', () => {
  const text = `__global__ void append(int* data) {
      cutlass::Semaphore turn(data, threadIdx.x);
      turn.wait(blockIdx.x);
      if (threadIdx.x == 40) data[1] = 10 * data[1] + blockIdx.x + 1;
      turn.release(blockIdx.x + 1);
    }
    int main(int argc, char const** argv) {
      cutlass::CommandLine line(argc, argv);
      int blocks, threads = 64, result[2] = {};
      float alpha; bool quiet; std::string name;
      line.get_cmd_line_argument("blocks", blocks, 1);
      line.get_cmd_line_argument("threads", threads);
      line.get_cmd_line_argument("alpha", alpha, 1.f);
      line.get_cmd_line_argument("quiet", quiet, false);
      line.get_cmd_line_argument(size_t(0), name);
      cutlass::device_memory::allocation<int> data(2);
      cutlass::device_memory::copy_to_device(data.get(), result, 2);
      append<<<blocks, threads>>>(data.get());
      cutlass::device_memory::copy_to_host(result, data.get(), 2);
      std::cout << result[1] << " " << alpha << " " << quiet << line.check_cmd_line_flag("help") << " " << name;
    }`;
  const { output, diagnostics } = execute(text, { args: ['--blocks=3', 'file', '--alpha=0.5', '--quiet'] });
  expect([output, diagnostics]).toEqual(['123 0.5 10 file', []]);
});

test("a lone kernel's tensors and extents become inputs", () => {
  const text = `struct Params { cutlass::TensorView<half_t, cutlass::layout::ColumnMajor> out; };
    __global__ void kernel(cutlass::TensorRef<float, cutlass::layout::RowMajor> in, Params params, cutlass::MatrixCoord extent) {
      auto out = params.out;
    }`;
  const report = inspectNow(text, {
    lets: { 'in.stride': '40', 'params.out.extent.row': '3', 'extent.column': '7' },
  }).report();
  expect(['in', 'out'].map((name) => binding(report, name).layout)).toEqual(['(8,40):(40,_1)', '(3,512):(_1,512)']);
  expect([binding(report, 'extent').text, report.diagnostics]).toEqual(['(512,7)', []]);
});

test("a fragment's own names are not taken for CUTLASS's functions", () => {
  const { inputs } = inspectNow('auto x = make_layout(make_shape(norm, clz));', { language: 'cpp' }).report();
  expect(inputs.map(({ name }) => name)).toEqual(['norm', 'clz']);
});
