import { describe, expect, it } from 'vitest';
import type { Journey } from '../../../src/analysis/journey/journey.ts';
import { binding } from '../../support/program.ts';
import { inspectKernel } from '../access/kernel.ts';

/** Follows cell (row, column) of the tensor that the body calls `name`. */
function follow(body: string, name: string, row: number, column: number): Journey {
  const inspection = inspectKernel({ body });
  const [grid] = inspection.picture({ binding: binding(inspection.report(), name).id, tab: 'offsets' }).grids;
  return inspection.follow({ elements: grid.elements, offset: grid.offsets[row * grid.columns.count + column] });
}

const TILES = `__shared__ half_t s[256]; auto rows = Layout<Shape<_16, _16>, Stride<_16, _1>>{};
Tensor g = make_tensor(make_gmem_ptr((half_t const*)in), rows); Tensor sA = make_tensor(make_smem_ptr(s), rows);`;

const CUTE = `${TILES}
auto fetch = make_tiled_copy(Copy_Atom<SM80_CP_ASYNC_CACHEALWAYS<uint128_t>, half_t>{}, Layout<Shape<_16, _2>, Stride<_2, _1>>{}, Layout<Shape<_1, _8>>{});
copy(fetch, fetch.get_slice(t).partition_S(g), fetch.get_slice(t).partition_D(sA)); __syncthreads();
auto mma = make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN{}); Tensor a = mma.get_slice(t).partition_fragment_A(sA);
auto take = make_tiled_copy_A(Copy_Atom<SM75_U32x4_LDSM_N, half_t>{}, mma);
copy(take, take.get_slice(t).partition_S(sA), take.get_slice(t).retile_D(a));
gemm(mma, a, make_tensor<half_t>(Shape<_4, _1, _1>{}), partition_fragment_C(mma, Shape<_16, _8>{}));`;

const ptx = (
  trans: string,
): string => `${TILES} unsigned base = __cvta_generic_to_shared(s), a[4]; float c0 = 0, c1 = 0, c2 = 0, c3 = 0;
asm("cp.async.ca.shared.global [%0], [%1], 16;" :: "r"(base + 16 * t), "l"(in + 4 * t)); __syncthreads();
asm("ldmatrix.sync.aligned.m8n8.x4${trans}.shared.b16 {%0,%1,%2,%3}, [%4];" : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3]) : "r"(base + t % 16 * 32 + t / 16 * 16));
asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%8}, {%0,%1,%2,%3};"
  : "+f"(c0), "+f"(c1), "+f"(c2), "+f"(c3) : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(0));`;

const PLAIN = `__shared__ float a[32]; Tensor g = make_tensor(make_gmem_ptr(in), Shape<_32>{}); Tensor sA = make_tensor(make_smem_ptr(&a[0]), Shape<_32>{});`;

describe('following an element', () => {
  it.each([
    ['CuTe', CUTE, 'g'],
    ['CuTe, from shared memory', CUTE, 'sA'],
    ['PTX', ptx(''), 'g'],
  ])('goes from global memory to the MMA in %s', (_name, body, tensor) => {
    const { stops, notes } = follow(body, tensor, 11, 5);
    expect(stops.map(({ text }) => text)).toEqual([
      'Thread 22 copies it with cp.async to s, offset 181, bank 26.',
      'ldmatrix reads it through the row address of lane 11 of warp 0, into register 1 of a in thread 14.',
      'Thread 14 feeds it from register 1 of a to the MMA, as A(11,5).',
    ]);
    expect(notes).toEqual([]);
  });

  it('turns with ldmatrix.trans', () => {
    expect(follow(ptx('.trans'), 'g', 11, 5).stops.at(-1)).toMatchObject({
      threads: [21],
      text: expect.stringContaining('A(13,3)'),
    });
  });

  it.each([
    ['assignments', 'a[31 - t] = in[t]; __syncthreads(); out[t] = a[t];', ['ld+st 3 a 28', 'ld+st 28 out 28']],
    ['vectors', 'if (t < 8) ((float4*)a)[7 - t] = *(const float4*)&in[4 * t];', ['ld+st 0 a 31']],
    ['tensor indexing', 'sA(31 - t) = g(t);', ['ld+st 3 a 28']],
    ['a later write', 'a[t] = in[t]; a[t] = 0; out[t] = a[t];', ['ld+st 3 a 3']],
    ['arithmetic', 'a[t] = ((float*)in)[t] * 2; out[t] = a[t];', ['ld 3 in 3']],
    ['a call', 'a[t] = sqrtf(in[t]); out[t] = a[t];', ['ld 3 in 3']],
    [
      'a predicate',
      'Tensor p = make_tensor<bool>(Shape<_32>{}); for (int i = 0; i < 32; i++) p(i) = i == t; copy_if(p, g, sA);',
      ['ld+st 3 a 3'],
    ],
  ])('through %s', (_name, body, expected) => {
    const { stops } = follow(`${PLAIN}\n${body}`, 'g', 0, 3);
    expect(stops.map(({ op, threads, buffer, offset }) => `${op} ${threads.join()} ${buffer} ${offset}`)).toEqual(
      expected,
    );
  });

  it('says that nothing touches it', () => {
    expect(follow(`${PLAIN} a[t] = in[32 + t];`, 'g', 0, 3)).toEqual({
      stops: [],
      notes: [expect.stringMatching(/^No access touches/)],
    });
  });
});
