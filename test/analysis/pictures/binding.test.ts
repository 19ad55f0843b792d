import { describe, expect, test } from 'vitest';
import { inspectNow } from '../../../src/service/inspection.ts';
import { holdersAt, pictureOf } from '../../support/program.ts';

const kernel = (threads, body) => `__global__ void k(half_t* p, int* q) {\n${body}\n}
int main() { half_t* p; int* q; cudaMalloc(&p, 1 << 30); cudaMalloc(&q, 4); k<<<1, ${threads}>>>(p, q); }`;

const MMA = `
  __shared__ half_t smem[32 * 16];
  Tensor sA = make_tensor(make_smem_ptr(smem), composition(Swizzle<1,3,3>{}, Layout<Shape<_32,_16>, Stride<_16,_1>>{}));
  auto mma = make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN{}, Layout<Shape<_2,_2>>{});
  auto thr = mma.get_slice(threadIdx.x);
  Tensor tCsA = thr.partition_A(sA);
  Tensor tCrA = thr.partition_fragment_A(sA);
  auto load = make_tiled_copy_A(Copy_Atom<SM75_U32x4_LDSM_N, half_t>{}, mma);
  Tensor tXsA = load.get_slice(threadIdx.x).partition_S(sA);
  Tensor tXrA = load.get_slice(threadIdx.x).retile_D(tCrA);
  Tensor words = recast<uint32_t>(tCrA);
  Tensor acc = partition_fragment_C(mma, Shape<_32,_32>{});
  Tensor scores = make_tensor(acc.data(), Layout<Shape<_2,_4>, Stride<_2,_4>>{}.compose(_, Layout<_2>{}));
  Tensor halves = make_tensor_like<half_t>(acc);`;

describe('a layout', () => {
  test('has its offsets row by row, and its nesting', () => {
    const [{ offsets, rows }] = pictureOf('a = ((2,2),3):((1,6),2)', 'a').grids;
    expect([[...offsets], rows.shape]).toEqual([
      [0, 2, 4, 1, 3, 5, 6, 8, 10, 7, 9, 11],
      [2, 2],
    ]);
  });

  test('of higher rank is drawn a page at a time', () => {
    const { grids, pages } = pictureOf('a = (2,2,3,2):(1,2,4,100)', 'a', { page: [2, 1] });
    expect([[...grids[0].offsets], pages.map(({ size }) => size)]).toEqual([
      [108, 110, 109, 111],
      [3, 2],
    ]);
  });

  test('under a swizzle also has the offsets before it', () => {
    const [{ offsets, unswizzled }] = pictureOf('a = Sw<1,0,1> o 0 o (2,2):(2,1)', 'a').grids;
    expect([[...offsets], [...unswizzled]]).toEqual([
      [0, 1, 3, 2],
      [0, 1, 2, 3],
    ]);
  });

  test('with basis strides shows coordinates', () => {
    expect(pictureOf('a = make_identity_layout((2,2))', 'a').grids[0].texts).toEqual([
      '(0,0)',
      '(0,1)',
      '(1,0)',
      '(1,1)',
    ]);
  });

  test('of 2^40 elements gives one window of them', () => {
    const [{ offsets, rows, columns }] = pictureOf('a = make_layout((1048576,1048576))', 'a', {
      origin: [1000, 2],
    }).grids;
    expect([rows.count, columns.count, offsets[0]]).toEqual([256, 256, 1000 + 2 * 2 ** 20]);
  });

  test('can be read as threads and values', () => {
    const [grid] = pictureOf('tv = ((2,4),(2,2)):((8,1),(4,16))', 'tv', { tab: 'threads' }).grids;
    expect([grid.rows.size, grid.columns.size, holdersAt(grid, 1, 3)]).toEqual([4, 8, ['T3V1']]);
  });
});

// In m16n8k16, lane 4g + t holds A at rows g and g + 8 and columns 2t, 2t + 1, 2t + 8 and 2t + 9, and C likewise.
describe('partitions and fragments', () => {
  const grid = (name) => pictureOf(kernel(128, MMA), name).grids[0];

  test.each([
    ['tCsA', 9, 3, ['T5V3', 'T69V3']],
    ['tCsA', 22, 10, ['T57V4', 'T121V4']],
    ['tCrA', 9, 3, ['T5V3 r1', 'T69V3 r1']],
    ['tXrA', 22, 10, ['T57V4 r2', 'T121V4 r2']],
    ['words', 9, 3, ['T5V1 r1', 'T69V1 r1']],
    ['tXsA', 21, 8, ['T53V0*', 'T117V0*']],
    ['tXsA', 21, 11, ['T53V3', 'T117V3']],
    ['acc', 9, 27, ['T69V7 r7']],
    ['scores', 9, 26, ['T69V3 r6']],
    ['scores', 9, 27, []],
    ['halves', 9, 27, ['T69V7 r3']],
  ])('%s at (%i,%i)', (name, row, column, holders) => expect(holdersAt(grid(name), row, column)).toEqual(holders));

  test('are drawn on their parent, with its offsets and banks', () => {
    const { label, offsets, banks, space } = grid('tCsA');
    expect([label, space, offsets[4 * 16], banks[4 * 16]]).toEqual(['sA', 'shared', 72, 4]);
  });

  test('the tiled MMA has B above C', () => {
    const { arrangement, grids } = pictureOf(kernel(128, MMA), 'mma');
    expect([arrangement, ...grids.map(({ rows, columns }) => rows.label + columns.label)]).toEqual([
      'mma',
      'MK',
      'KN',
      'MN',
    ]);
    expect(holdersAt(grids[1], 3, 9)).toEqual(['T69V1 r0', 'T101V1 r0']);
  });

  test('ldmatrix takes row addresses from one lane and gives the values to others', () => {
    const [source, destination] = pictureOf(kernel(128, MMA), 'load').grids;
    expect([holdersAt(source, 9, 0), holdersAt(destination, 9, 0)]).toEqual([
      ['T9V0*', 'T73V0*'],
      ['T4V2 r1', 'T68V2 r1'],
    ]);
  });

  test('a Volta atom is drawn with the lanes of its quadpair', () => {
    const [a] = pictureOf('a = SM70_8x8x4_F32F16F16F32_NT', 'a').grids;
    expect(holdersAt(a, 4, 0)).toEqual(['T16V0 r0']);
  });
});

describe('a partition', () => {
  const TILE = 'Tensor g = make_tensor(make_gmem_ptr(p), Layout<Shape<_8,_8>, Stride<_8,_1>>{});';
  const SHARE = 'Tensor mine = local_partition(g, Layout<Shape<_4,_2>>{}, threadIdx.x)';

  test('for one thread on the host is drawn for all', () => {
    const text =
      'auto id = make_identity_tensor(Shape<_8,_8>{});\nauto mine = local_partition(id, Layout<Shape<_4,_2>>{}, 3)(_, 1);';
    const { grids, threads } = pictureOf(text, 'mine');
    expect([threads, holdersAt(grids[0], 6, 3), holdersAt(grids[0], 6, 4)]).toEqual([8, ['T6V1'], []]);
  });

  test('inside a branch has only the threads that take it', () => {
    const [grid] = pictureOf(kernel(8, `${TILE} if (threadIdx.x < 4) { ${SHARE}; }`), 'mine').grids;
    expect([holdersAt(grid, 1, 0), holdersAt(grid, 1, 1)]).toEqual([['T1V0'], []]);
  });

  test('that overhangs its tile says so', () => {
    const text = kernel(8, `Tensor g = make_tensor(make_gmem_ptr(p), make_shape(6, 2), make_stride(2, 1)); ${SHARE};`);
    expect(pictureOf(text, 'mine').notes).toEqual(["4 values of the threads' shares lie outside this tile."]);
  });

  test('of a tile whose start is unknown is still exact', () => {
    const { grids, notes } = pictureOf(kernel(8, `${TILE.replace('(p)', '(p + *q)')} ${SHARE};`), 'mine');
    expect([holdersAt(grids[0], 5, 3), notes[0]]).toEqual([['T5V3'], expect.stringContaining('not known')]);
  });

  test('by an unknown index is not drawn', () => {
    const { grids, notes } = pictureOf(kernel(8, `${TILE} ${SHARE.replace('threadIdx.x', 'q[threadIdx.x]')};`), 'mine');
    expect([grids, notes[0]]).toEqual([[], expect.stringContaining('not known')]);
  });

  test('made by pointer arithmetic is drawn on memory', () => {
    const [grid] = pictureOf(
      kernel(8, 'Tensor mine = make_tensor(make_gmem_ptr(p + 8 * threadIdx.x), Shape<_4>{});'),
      'mine',
    ).grids;
    expect([holdersAt(grid, 1, 10), holdersAt(grid, 1, 12)]).toEqual([['T5V2'], []]);
  });

  test('in a loop has a picture for each round', () => {
    const text = kernel(8, `${TILE} for (int c = 0; c < 4; ++c) { ${SHARE}(_, c); }`);
    expect(inspectNow(text).report().bindings.at(-1).rounds).toEqual(['c = 0', 'c = 1', 'c = 2', 'c = 3']);
    expect(holdersAt(pictureOf(text, 'mine', { round: 2 }).grids[0], 0, 4)).toEqual(['T0V0']);
  });
});
