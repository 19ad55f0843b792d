import { expect, it } from 'vitest';
import { applyEdits } from '../../../src/analysis/fix/edits.ts';
import { inspectNow } from '../../../src/service/inspection.ts';
import { printedBy, program } from './support.ts';

const CUTE = { above: '#include <cute/tensor.hpp>\nusing namespace cute;', launch: '1, 128' };

/** The text after the candidate of this sort, which must leave no conflict and print the same. */
function edited(text: string, title: RegExp): string | undefined {
  const candidates = inspectNow(text)
    .fixes()
    .flatMap((group) => group.candidates);
  const { edits, perfect } = candidates.find((candidate) => title.test(candidate.title)) ?? {};
  if (!edits) return undefined;
  expect(perfect).toBe(true);
  expect(printedBy(applyEdits(text, edits))).toBe(printedBy(text));
  return applyEdits(text, edits);
}

const copying = (threads: string, values: string, more = ''): string =>
  program(
    `__shared__ __align__(16) float a[4096];
  auto layout = Layout<Shape<_32, _32>, Stride<_32, _1>>{};
  Tensor s = make_tensor(make_smem_ptr(a), Layout<Shape<_32, _32>, Stride<_32, _1>>{});
  Tensor g = make_tensor(make_gmem_ptr(in), layout);
  auto tiled = make_tiled_copy(Copy_Atom<UniversalCopy<uint128_t>, float>{}, ${threads}{}, ${values}{});
  auto mine = tiled.get_slice(t);
  Tensor to = mine.partition_D(s);
  copy(tiled, mine.partition_S(g), to);
  ${more}
  __syncthreads();
  for (int i = 0; i < 8; i++) out[i * 128 + t] += a[i * 128 + t];`,
    CUTE,
  );
const NARROW = 'Layout<Shape<_32, _4>, Stride<_4, _1>>';

it('copies with 16×8 threads in place of 32×4', () => {
  expect(edited(copying(NARROW, 'Layout<Shape<_1, _4>>'), /^Copy/)).toContain(
    'Layout<Shape<_16, _8>, Stride<_8, _1>>{}',
  );
});

it('gives each thread fewer values in a row', () => {
  expect(edited(copying(NARROW, 'Layout<Shape<_1, _8>>'), /^Copy/)).toContain(
    'Layout<Shape<_16, _8>, Stride<_8, _1>>{}, Layout<Shape<_1, _4>>{}',
  );
});

it('leaves the threads alone where one uses its own share', () => {
  const text = copying(NARROW, 'Layout<Shape<_1, _4>>', 'if (blockIdx.x == 1) out[t] = to(0);');
  expect(edited(text, /^Copy/)).toBeUndefined();
});

const square = (indices: string, launch: string, more = ''): string =>
  program(
    `__shared__ float a[32][32];
  ${indices}
  a[r][c] = in[r * 32 + c];
  __syncthreads();
  out[r * 32 + c] = a[31 - r][c]${more};`,
    { launch },
  ).replace('  int t = threadIdx.x;\n', '');

it('lets the other index run along the lanes', () => {
  expect(edited(square('int r = threadIdx.x, c = threadIdx.y;', '1, dim3(32, 32)'), /^Swap/)).toContain(
    'int r = threadIdx.y, c = threadIdx.x;',
  );
  expect(edited(square('int i = threadIdx.x, r = i % 32, c = i / 32;', '1, 1024'), /^Swap/)).toContain(
    'r = i / 32, c = i % 32;',
  );
});

it.each([
  ['a shuffle', square('int r = threadIdx.x, c = threadIdx.y;', '1, dim3(32, 32)', ' + __shfl_sync(~0u, r, 1)')],
  ['a block that is not square', square('int r = threadIdx.x, c = threadIdx.y;', '1, dim3(32, 8)')],
])('keeps the lanes with %s', (_name, text) => expect(edited(text, /^Swap/)).toBeUndefined());

it('leaves the threads alone where a branch that did not run reads the tile before the barrier', () => {
  const text = copying(NARROW, 'Layout<Shape<_1, _4>>', 'if (blockIdx.x == 1) a[t] += 1;');
  expect(edited(text, /^Copy/)).toBeUndefined();
});
