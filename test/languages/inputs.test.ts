import { describe, expect, test } from 'vitest';
import { inspectNow } from '../../src/service/inspection.ts';
import { binding, messages } from '../support/program.ts';

const report = (text, options = {}, thread = 0) => inspectNow(text, options).report(thread);
const inputs = ({ inputs }) => Object.fromEntries(inputs.map(({ name, value }) => [name, value]));

const KERNEL = `template <class T, int kRows, class ThreadLayout>
__global__ void scale(T* data, int M, ThreadLayout threads) {
  Tensor whole = make_tensor(make_gmem_ptr(data), make_shape(M, Int<kRows>{}));
  Tensor mine = local_partition(whole, threads, threadIdx.x);
}`;

describe('a kernel alone', () => {
  test('lists what it lacks, as assumed', () => {
    const result = report(KERNEL);
    expect(Object.keys(inputs(result)).sort()).toEqual(['M', 'T', 'blockDim', 'data', 'kRows', 'threads']);
    expect(result.inputs.every(({ assumed }) => assumed)).toBe(true);
    expect(binding(result, 'mine').kind).toBe('tensor');
  });

  test.each([
    ['as C++ values', { threads: 'Layout<Shape<_8,_2>>{}' }],
    ['as notation', { threads: '(_8,_2):(_1,_8)' }],
    ['as a type', { ThreadLayout: 'Layout<Shape<_8,_2>>' }],
  ])('takes given inputs %s, and sizes the block to fit', (_how, given) => {
    const result = report(KERNEL, { lets: { T: 'float', M: '40', kRows: '6', ...given } }, 11);
    expect(binding(result, 'mine')).toMatchObject({ layout: '(5,_3):(_8,80)', offset: 43, base: 'data' });
    expect(result.launches[0].blockDim).toEqual([16, 1, 1]);
  });

  test('a bad input is an error that names it', () => {
    expect(messages(report(KERNEL, { lets: { M: '4 +' } }).diagnostics, 'error')[0]).toMatch(/the input `M`/);
  });

  test('an input that nothing asks for is pointed out', () => {
    expect(messages(report(KERNEL, { lets: { Z: '4' } }).diagnostics, 'info').join()).toMatch(/`Z` is not used/);
  });

  test('the members of a missing traits class and of a parameter struct are inputs', () => {
    const text = `struct Params { int rows; int unused; };
      template <class Traits> __global__ void k(Params params) { auto shape = make_shape(params.rows, Int<Traits::kBlockN>{}); }`;
    const result = report(text, { lets: { 'params.rows': '7' } });
    expect(inputs(result)).toEqual({ blockDim: '256', 'params.rows': '7', 'Traits::kBlockN': '128' });
    expect(binding(result, 'shape').text).toBe('(7,_128)');
  });

  test('an assert that fails on a guess does not end the run', () => {
    const result = report('__global__ void k(int M) { assert(M * M == 49); auto l = make_layout(M); }');
    expect([messages(result.diagnostics, 'warning').length, binding(result, 'l').layout]).toEqual([1, '512:_1']);
  });

  test('an element type that makes the code fail gives way to one that does not', () => {
    const text = `template <class T> __global__ void k(T* p) {
      auto c = make_tiled_copy(Copy_Atom<UniversalCopy<uint128_t>, T>{}, Layout<Shape<_32,_4>>{}, Layout<Shape<_4,_1>>{}); }`;
    expect(inputs(report(text)).T).toBe('float');
  });
});

describe('a fragment', () => {
  test('takes a library name that it uses as a variable for a missing one', () => {
    const result = report('Tensor t = make_tensor(make_gmem_ptr(C), layout);', { lets: { layout: '(_2,_3):(_3,_1)' } });
    expect(binding(result, 't')).toMatchObject({ layout: '(_2,_3):(_3,_1)', base: 'C' });
  });

  test('may assign to a variable that it lacks', () => {
    expect(binding(report('A += 4;\nTensor t = make_tensor(make_gmem_ptr(A), make_shape(M));'), 't').offset).toBe(4);
  });

  test('slices a tensor from the lines before it', () => {
    expect(binding(report('Tensor first = gA(_, _, 0);'), 'first').layout).toBe('(_128,_32):(512,_1)');
  });

  test('leaves a name that says nothing unknown, and lists it', () => {
    const result = report('auto a = coalesce(zork);\nauto b = make_layout(_4{});');
    expect([binding(result, 'a').kind, binding(result, 'b').layout, inputs(result)]).toEqual([
      'unknown',
      '_4:_1',
      { zork: '' },
    ]);
  });

  test('prints once what all its threads print alike', () => {
    expect(report('int t = threadIdx.x;\nprint(_4{});').output).toBe('_4');
  });

  test('a traits template alone shows its members', () => {
    const result = report('template <int kStages> struct Smem { using L = Layout<Shape<_8, Int<kStages>>>; };');
    expect(binding(result, 'L').layout).toBe('(_8,_3):(_1,_8)');
  });
});

describe('a whole file', () => {
  const text = `__global__ void k(int n) { auto l = make_layout(n); }
void go(int n) { k<<<1, 32>>>(n); }
int main(int argc, char** argv) {
  if (argc < 2) return 1;
  go(atoi(argv[1]));
}`;

  test('says where main stops before a launch, and offers the other entries', () => {
    const { stopped, entries } = report(text, { entry: 'main' });
    expect(stopped.line).toBe(4);
    expect(entries.map(({ id, kind }) => `${id} ${kind}`)).toEqual(['k kernel', 'go launcher', 'main main']);
  });

  test('a call of an overloaded function is placed at the call, and a pointer holds what it is first given', () => {
    const result = report('void f(float x) {}\nvoid f(int* y) {}\nint main() { int* p; cudaMalloc(&p, 8); f(p); }');
    expect([binding(result, 'y').callers[0].line, binding(result, 'p').text]).toEqual([3, 'p (int, global)']);
  });

  test('passes arguments to main', () => {
    expect(binding(report(text, { args: ['12'] }), 'l').layout).toBe('12:_1');
  });

  test('starts from another entry', () => {
    expect(binding(report(text, { entry: 'go', lets: { n: '9' } }), 'l').layout).toBe('9:_1');
  });

  test('assumes nothing for a name that comes from a header', () => {
    const result = report('int main() { auto l = make_layout(M); }');
    expect(binding(result, 'l')).toMatchObject({
      kind: 'unknown',
      text: expect.stringContaining('`M` is not in this text'),
    });
  });

  test('a tensor over an unknown pointer keeps its layout', () => {
    const result = report('int main() { auto t = make_tensor(make_gmem_ptr(from_torch()), Shape<_4,_2>{}); }');
    expect(binding(result, 't')).toMatchObject({ kind: 'tensor', layout: '(_4,_2):(_1,_4)', offset: undefined });
  });
});
