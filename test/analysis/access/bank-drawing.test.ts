import { describe, expect, it } from 'vitest';
import { holdersAt } from '../../support/program.ts';
import { inspectKernel } from './kernel.ts';

describe('the bank picture', () => {
  const array = inspectKernel({
    body: `__shared__ float a[2][64][8];
for (int i = 1; i < 3; i++) if (t >= 16) *(float2*)&a[1][i == 1 ? t / 2 : t][2] = float2{};
a[0][keys[t]][0] = 1;`,
    launch: '1, 64',
  });

  it('opens on the worst instruction and warp', () => {
    const picture = array.banks({ access: 0 });
    expect(picture).toMatchObject({
      instruction: 1,
      warp: 1,
      warps: 2,
      wavefronts: 8,
      ideal: 2,
      instructions: ['i = 1', 'i = 2'],
    });
    expect(picture.lanes[17]).toEqual({
      lane: 17,
      thread: 49,
      byte: 2048 + 49 * 32 + 8,
      offset: 512 + 49 * 8 + 2,
      phase: 1,
    });
    expect(picture.phases[0].loads.slice(0, 12)).toEqual([0, 0, 4, 4, 0, 0, 0, 0, 0, 0, 4, 4]);
  });

  it('shows the one that is asked for, without the idle lanes', () => {
    const picture = array.banks({ access: 0, instruction: 0, warp: 0 });
    expect(picture.lanes.map(({ lane }) => lane)).toEqual(Array.from({ length: 16 }, (_, i) => 16 + i));
    expect(picture.phases.map(({ wavefronts }) => wavefronts)).toEqual([0, 2]);
  });

  it('puts the threads on the array', () => {
    const { tile, elements, lanes } = array.banks({ access: 0 });
    const [grid] = tile.grids;
    expect([1, 2, 3, 4].map((column) => holdersAt(grid, 49, column))).toEqual([[], ['T49V0'], ['T49V1'], []]);
    expect([grid.elements, grid.offsets[49 * 8 + 2]]).toEqual([elements, lanes[17].offset]);
  });

  it("puts them on a copy's own tile", () => {
    const { tile, lanes } = inspectKernel({
      body: `__shared__ float s[512]; Tensor other = make_tensor(make_smem_ptr(s), Shape<_256>{});
Tensor sA = make_tensor(make_smem_ptr(s + 256), Layout<Shape<_32, _8>, Stride<_8, _1>>{});
copy(sA(t, _), make_tensor<float>(Shape<_8>{}));`,
    }).banks({ access: 0, instruction: 1 });
    expect([tile.title, lanes[2].offset, holdersAt(tile.grids[0], 2, 7)]).toEqual(['sA', 256 + 20, ['T2V3']]);
  });

  it.each([
    [1, /Only shared memory/],
    [2, /^Unknown: .*keys/],
    [99, /no such access/],
  ])('says why access %i has nothing to draw', (access, note) => {
    expect(array.banks({ access })).toMatchObject({ lanes: [], notes: [expect.stringMatching(note)] });
  });
});
