import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { LIBRARY } from '../../../../src/languages/python/builtins/modules.ts';
import { loadParser } from '../../../../src/languages/python/syntax/parse.ts';
import { IMPORTS, indented, output } from '../../../support/python.ts';
import { cutlassSource, needsCutlassSource } from '../../../support/reference.ts';

test('every module of the library can be read', async () => {
  const parse = await loadParser();
  expect([...LIBRARY].flatMap(([name, text]) => parse(text, name).problems)).toEqual([]);
});

const NAMES = `
import itertools
from cutlass import Float16, Float32, Float8E4M3FN, Float8E8M0FNU, Float4E2M1FN
from cutlass.cute.nvgpu import OperandMajorMode as Major, tcgen05, warp
from cutlass.utils import LayoutEnum
from cutlass.utils.blackwell_helpers import make_trivial_tiled_mma as plain_mma, make_blockscaled_trivial_tiled_mma as scaled_mma, get_permutation_mnk as permutation
each, TYPES, GROUP = itertools.product, (Float32, Float16, Float8E4M3FN), tcgen05.CtaGroup
def warp_mma(op): return cute.make_tiled_mma(op, (4, 2, 1), permutation((128, 128, 128), op.sf_vec_size, op.shape_mnk[2] == 32))
`;

// prettier-ignore
const CALLS = {
  hopper_helpers: `
for major, dtype, n in each(LayoutEnum, TYPES, (16, 96, 128)):
    print(make_smem_layout_a(major, (n, 8, 64), dtype, 3), make_smem_layout_b(major, (8, n, 32), dtype, 2), make_smem_layout_epi(dtype, major, (64, n), 2))
    print(compute_tile_shape_or_override((128, n, 64), dtype, n == 96), get_smem_store_op(major, dtype, Float32))`,
  blackwell_helpers: `
for major, dtype, m, n, is_pair in each(LayoutEnum, TYPES, (64, 128), (96, 256), (False, True)):
    tile = compute_epilogue_tile_shape((m, n, 64), is_pair, major, dtype)
    load = get_tmem_load_op((m, n, 64), major, dtype, Float32, tile, is_pair)
    print(*tile, load.op, get_smem_store_op(major, dtype, Float32, load), make_smem_layout_epi(dtype, major, tile, 2))
    print(*compute_epilogue_tile_shape((m, n, 64), is_pair, major, dtype, layout_c=major, elem_ty_c=Float16))
for major, dtype, group in each(Major, TYPES, GROUP):
    mma = plain_mma(dtype, major, major, Float32, group, (128, 64))
    print(make_smem_layout_a(mma, (128, 64, 128), dtype, 3), make_smem_layout_b(mma, (128, 64, 128), dtype, 3))
    for cluster in ((2, 1), (2, 2), (4, 1)):
        print([f(cluster, mma.thr_id) for f in (cluster_shape_to_tma_atom_A, cluster_shape_to_tma_atom_B, cluster_shape_to_tma_atom_SFB)])
for op in (warp.MmaMXF4Op(Float4E2M1FN, Float32, Float8E8M0FNU), warp.MmaMXF8Op(Float8E4M3FN, Float32, Float8E8M0FNU)):
    print(get_layoutSFA_TV(warp_mma(op)), get_layoutSFB_TV(warp_mma(op)))`,
  blockscaled_layout: `
for vector, group, n in each((16, 32), GROUP, (128, 256)):
    tile = (128 * group.value, n, 256)
    mma = scaled_mma(Float4E2M1FN, Major.K, Major.K, Float8E8M0FNU, vector, group, tile[:2])
    print(tile_atom_to_shape_SF((n, 512, 2), vector), make_smem_layout_sfa(mma, tile, vector, 3), make_smem_layout_sfb(mma, tile, vector, 3))
    print(sm120_make_smem_layout_sfa(mma, tile, vector, 3), sm120_make_smem_layout_sfb(mma, tile, vector, 3))
    print(sm103_make_smem_layout_sfa(mma, (*tile[:2], 768), vector, 3), sm103_make_smem_layout_sfb(mma, (*tile[:2], 768), vector, 3))`,
};

describe.skipIf(!cutlassSource)(`our helpers give what the DSL's own source does${needsCutlassSource}`, () => {
  test.each(Object.entries(CALLS))('%s', { timeout: 120_000 }, async (module, calls) => {
    const theirs = readFileSync(`${cutlassSource}/python/CuTeDSL/cutlass/utils/${module}.py`, 'utf8');
    const ours = `from cutlass.utils.${module} import *\nfrom cutlass.utils.warp_scale_factors import *\n`;
    const [want, got] = [theirs, ours].map((text) =>
      output(`${IMPORTS}${text}${NAMES}def check():${indented(calls)}\ncheck()\n`).replace(/^info: .*\n/gm, ''),
    );
    expect(got).not.toMatch(/\?|error:/);
    expect(got).toBe(want);
  });
});
