import { describe, expect, test } from 'vitest';
import { inspectNow } from '../../../src/service/inspection.ts';
import { execute, holdersAt, messages, pictureOf } from '../../support/program.ts';
import { referenceRows } from '../../support/reference.ts';

const B = 'VoltaTensorOpMultiplicandBCongruous<16>';
const A = 'VoltaTensorOpMultiplicandCongruous<16>';
const CROSSWISE = 'VoltaTensorOpMultiplicandCrosswise<16, 32>';

/** Each element of `memory` holds its own offset. */
function kernel(
  body: string,
  { layout = B, operand = 'B', shape = '32, 32', instruction = '16, 4', extent = '128, 32', threads = 32 } = {},
) {
  const tile = /^(Row|Column)/.test(layout) ? 'cutlass::MatrixShape' : 'cutlass::layout::PitchLinearShape';
  return `using Layout = cutlass::layout::${layout};
using Iterator = cutlass::gemm::warp::MmaVoltaTensorOpMultiplicandTileIterator<${tile}<${shape}>,
  cutlass::gemm::Operand::k${operand}, half_t, Layout, ${tile}<${instruction}>, 1, 32>;
__global__ void walk() {
  constexpr int count = ${extent.replace(',', ' *')};
  __shared__ __align__(16) half_t memory[count];
  for (int i = threadIdx.x; i < count; i += ${threads}) memory[i] = half_t::bitcast(i);
  __syncthreads();
  Iterator it({memory, Layout::packed({${extent}})}, threadIdx.x % 32);
  Iterator::Fragment frag;
  ${body}
}
int main() { walk<<<1, ${threads}>>>(); }`;
}

describe(`CUTLASS's own results`, () => {
  const rows = referenceRows('volta.jsonl');

  test.each(rows.filter((row) => row.layout))(
    '$layout over $extent',
    ({ layout, extent: [length, lines], offsets }) => {
      const text = `using Layout = cutlass::layout::${layout};
      __global__ void each(long* out) { out[blockIdx.x * ${length} + threadIdx.x] = Layout::packed({${length}, ${lines}})({threadIdx.x, blockIdx.x}); }
      int main() {
        thrust::device_vector<long> out(${offsets.length});
        each<<<${lines}, ${length}>>>(out.data());
        for (long offset : thrust::host_vector<long>(out)) printf("%ld ", offset);
        cutlass::HostTensor<half_t, Layout> tensor({${length}, ${lines}});
      }`;
      expect(execute(text).output.trim().split(' ').map(Number)).toEqual(offsets);
      const drawn = pictureOf(text, 'tensor').grids[0].offsets;
      expect(offsets.map((_, i) => drawn[(i % length) * lines + Math.floor(i / length)])).toEqual(offsets);
    },
  );

  test.each(rows.filter((row) => row.iterator))('$operand $shape in $extent after "$moves"', (row) => {
    const moves = row.moves.split(' ').filter(Boolean);
    const code = moves.map((move) => (move === '++' ? '++it;' : `it.${move.replace(/\((.*)\)/, '({$1})')};`));
    const print = 'for (int i = 0; i < frag.size(); ++i) printf("%d %d\\n", threadIdx.x, frag[i].raw());';
    const [shape, instruction, extent] = [row.shape, row.instruction, row.extent].map((pair) => pair.join());
    const text = kernel(`${code.join(' ')} it.load(frag); ${print}`, {
      layout: row.iterator,
      operand: row.operand,
      shape,
      instruction,
      extent,
    });

    const printed = execute(text)
      .output.trim()
      .split('\n')
      .map((line) => line.split(' ').map(Number));
    const lanes = row.lanes.map((_, lane) => printed.filter(([thread]) => thread === lane).map(([, offset]) => offset));
    expect(lanes).toEqual(row.lanes);

    const { offsets, holders } = pictureOf(text, 'it', { page: [moves.length] }).grids[0];
    const drawn = row.lanes.map(() => []);
    offsets.forEach((offset, cell) => {
      for (let i = holders.start[cell]; i < holders.start[cell + 1]; i++)
        drawn[holders.thread[i]][holders.value[i]] = offset;
    });
    expect(drawn).toEqual(row.lanes);
  });
});

describe('the stepper', () => {
  const text = kernel('++it;\nit.add_tile_offset({1, 2});\nit.load_with_pointer_offset(frag, 64);');

  test('has a page for each move', () => {
    expect(pictureOf(text, 'it').pages[0].names).toEqual([
      'start, line 9',
      '++, line 11',
      'add_tile_offset({1, 2}), line 12',
      'load at {0, 0} and 128 bytes, line 13',
    ]);
  });

  test.each([
    [0, 1, 8],
    [1, 5, 8],
    [2, 13, 40],
    [3, 13, 104],
  ])('after move %i, lanes 9 and 13 begin at k = %i, n = %i', (move, k, n) => {
    expect(holdersAt(pictureOf(text, 'it', { page: [move] }).grids[0], k, n)).toEqual(['T9V0 r0', 'T13V0 r0']);
  });

  test('begins where an empty iterator is assigned', () => {
    const later = kernel('Iterator later;\nlater = ++it;\n++later;');
    expect(pictureOf(later, 'later').pages[0].names).toEqual(['start, line 12', '++, line 13']);
  });

  test('needs no address for the tile', () => {
    const { grids, notes } = pictureOf(text.replace('{memory,', '{elsewhere(),'), 'it', { page: [1] });
    expect([holdersAt(grids[0], 5, 8), notes]).toEqual([['T9V0 r0', 'T13V0 r0'], [expect.stringMatching(/address 0/)]]);
  });

  test('follows each warp', () => {
    const warps = kernel('if (threadIdx.x >= 32) it.add_tile_offset({2, 0});\n++it;', { threads: 64 });
    const [grid] = pictureOf(warps, 'it', { page: [2] }).grids;
    expect([holdersAt(grid, 4, 0), holdersAt(grid, 4, 64)]).toEqual([
      ['T0V0 r0', 'T4V0 r0'],
      ['T32V0 r0', 'T36V0 r0'],
    ]);
  });

  test('draws a whole warp for an iterator on the host', () => {
    const host = text
      .replace('__global__ ', '')
      .replace(/__shared__|__syncthreads\(\)|<<<.*>>>/g, '')
      .replace(/for \(.*/, '')
      .replace('threadIdx.x % 32', '3');
    expect(holdersAt(pictureOf(host, 'it', { page: [1] }).grids[0], 5, 8)).toEqual(['T9V0 r0', 'T13V0 r0']);
  });

  test('a crosswise fragment is in the order of k, whichever half is loaded first', () => {
    const crosswise = kernel('++it; ++it;', {
      layout: CROSSWISE,
      operand: 'A',
      instruction: '4, 16',
      extent: '32, 64',
    });
    const firsts = [0, 1, 2].map((move) =>
      holdersAt(pictureOf(crosswise, 'it', { page: [move] }).grids[0], 0, 4 * move),
    );
    expect(firsts).toEqual(Array(3).fill(['T0V0 r0', 'T8V0 r0']));
  });

  test('says so where a move is not known', () => {
    const picture = pictureOf(kernel('it.add_pointer_offset(elsewhere());'), 'it', { page: [1] });
    expect(picture.grids).toEqual([]);
    expect(picture.notes[0]).toMatch(/not known.*elsewhere/);
  });
});

describe('faults of the header', () => {
  test('operator-- of B goes forward', () => {
    const text = kernel('++it;\n--it;');
    expect(holdersAt(pictureOf(text, 'it', { page: [2] }).grids[0], 8, 0)).toEqual(['T0V0 r0', 'T4V0 r0']);
  });

  const rowMajor = { layout: `RowMajor${B}`, instruction: '4, 16', extent: '32, 128' };
  test.each([
    ['++it; --it;', {}, 'warning', /does not undo operator\+\+/],
    ['++it; --it;', rowMajor, 'warning', /does not undo operator\+\+/],
    ['++it; --it;', { layout: A, operand: 'A' }, 'warning', undefined],
    ['--it;', { layout: CROSSWISE, instruction: '4, 16' }, 'error', /assert\(0\)/],
    ['it += {1, 0};', rowMajor, 'warning', /exchange the row and the column/],
    ['it.load(frag, {1, 0});', rowMajor, 'warning', /loads nothing/],
    ['Iterator wide({memory, 128}, threadIdx.x + 32);', {}, 'warning', /lane is 32/],
    ['', { layout: 'RowMajor' }, 'error', undefined],
    ['', { layout: A }, 'error', /no Volta iterator/],
  ] as const)('%s with %j', (body, options, severity, message) => {
    const found = messages(inspectNow(kernel(body, options)).report().diagnostics, severity);
    expect(found.slice(0, 1)).toEqual(message ? [expect.stringMatching(message)] : []);
  });
});
