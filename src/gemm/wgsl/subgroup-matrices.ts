import { Layout } from '../../algebra/layout.ts';
import { INPUTS, type Input, type Plan, ROW_MODE } from '../plan.ts';
import type { Indices } from './indices.ts';
import { binding, putFunction, storesWhole } from './problem.ts';
import type { Product } from './product.ts';
import { type Stage, cursor } from './stage.ts';
import { type Lines, block, loop, plus, range } from './text.ts';
import type { Tuning } from './tuning.ts';

/** Each subgroup keeps a tile of C as subgroup matrices, which the GPU's matrix units multiply. */
export function subgroupMatrices(plan: Plan, stages: Record<Input, Stage>, tuning: Tuning, indices: Indices): Product {
  const { own, depth, threads } = tuning;
  const [m, n, k] = tuning.matrix!;
  const grid = [plan.tile[0] / own[0], plan.tile[1] / own[1]];
  const subgroups = grid[0] * grid[1];
  const firsts = { a: new Layout(grid, [own[0], 0]), b: new Layout(grid, [0, own[1]]) };
  const extents = { a: m, b: n };
  const cursors = INPUTS.map((input) => cursor(`${input}_mine`, stages[input], firsts[input], 'subgroup', indices));
  const slices = depth / k;
  const early = slices % 2 === 0;
  const fragments = (input: Input): number[] => range(own[ROW_MODE[input]] / extents[input]);
  const fragment = (input: Input, slice: number, i: number): string => `${input}${early ? slice % 2 : ''}_${i}`;
  const load = (slice: number): Lines =>
    INPUTS.map((input, side) => {
      const { along, layout, width } = stages[input];
      const stride = Math.max(...((layout as Layout).stride as number[])) / width;
      // The right matrix is K×N, so the B of a plan is its transpose.
      const order = (along === 'k') === (input === 'a') ? 'row_major' : 'col_major';
      return fragments(input).map((i) => {
        const at = plus(`${input}_now`, cursors[side].at(i * extents[input], slice * k));
        return `${fragment(input, slice, i)} = subgroupMatrixLoad<${side ? 'Right' : 'Left'}, ${order}>(&${input}_tile, ${at}, ${stride}u);`;
      });
    });
  const sums = fragments('a').flatMap((i) => fragments('b').map((j) => ({ i, j, name: `sum${i}_${j}` })));
  const multiply = (slice: number): Lines =>
    sums.map(
      ({ i, j, name }) =>
        `${name} = subgroupMatrixMultiplyAccumulate(${fragment('a', slice, i)}, ${fragment('b', slice, j)}, ${name});`,
    );

  const whole = storesWhole(plan) && plan.beta === 0;
  const [rowStride, columnStride] = plan.c.major === 'n' ? [plan.problem[1], 1] : [1, plan.problem[0]];
  const entries = (m * n) / 4;
  const store = ({ i, j, name }: (typeof sums)[number]): Lines =>
    whole
      ? `subgroupMatrixStore<${plan.c.major === 'n' ? 'row' : 'col'}_major>(&c, ${plus('at', i * m * rowStride + j * n * columnStride)}, subgroupMatrixScalarMultiply(${name}, ALPHA), ${rowStride * columnStride}u);`
      : [
          `subgroupMatrixStore<row_major>(&a_tile, subgroup * ${entries}u, ${name}, ${n / 4}u);`,
          `put_matrix(subgroup, lane, ${plus('m', i * m)}, ${plus('n', j * n)});`,
        ];
  return {
    directives: [
      'enable subgroups;',
      'enable chromium_experimental_subgroup_matrix;',
      'diagnostic(off, chromium.subgroup_matrix_uniformity);',
    ],
    declarations: [
      `alias Left = subgroup_matrix_left<f16, ${k}, ${m}>;`,
      `alias Right = subgroup_matrix_right<f16, ${n}, ${k}>;`,
      `alias Sum = subgroup_matrix_result<f32, ${n}, ${m}>;`,
      '',
      binding('c', 'array<f32>'),
      !whole && [
        putFunction(plan, indices),
        '// No lane can name the elements of a subgroup matrix, so they pass through workgroup memory.',
        block(
          'fn put_matrix(subgroup: u32, lane: u32, m: u32, n: u32)',
          'workgroupBarrier();',
          block(
            `for (var entry = lane; entry < ${entries}u; entry += ${threads / subgroups}u)`,
            `let sums = bitcast<vec4f>(a_tile[subgroup * ${entries}u + entry]);`,
            loop('i', 4, `put(m + entry / ${n / 4}u, n + entry % ${n / 4}u * 4u + i, sums[i]);`),
          ),
          'workgroupBarrier();',
        ),
      ],
    ],
    builtins: ', @builtin(subgroup_id) id: u32, @builtin(subgroup_invocation_id) lane: u32',
    setup: [
      '// The remainder shows the compiler that no bounds check is needed.',
      `let subgroup = id % ${subgroups}u;`,
      cursors.map(({ setup }) => setup),
      INPUTS.map((input, side) =>
        range(early ? 2 : 1).map((set) =>
          fragments(input)
            .map((i) => `var ${fragment(input, set, i)}: ${side ? 'Right' : 'Left'};`)
            .join(' '),
        ),
      ),
      fragments('a').map((i) =>
        fragments('b')
          .map((j) => `var sum${i}_${j}: Sum;`)
          .join(' '),
      ),
    ],
    preload: early && load(0),
    body: range(early ? slices - 1 : slices).map((slice) => [load(early ? slice + 1 : slice), multiply(slice)]),
    tail: early && multiply(slices - 1),
    epilogue: [
      indices.value('my_row', firsts.a, 'subgroup', "subgroup → its first row of the block's tile of C"),
      indices.value('my_column', firsts.b, 'subgroup', "subgroup → its first column of the block's tile of C"),
      'let m = origin.x + my_row;',
      'let n = origin.y + my_column;',
      whole && `let at = ${plan.c.major === 'n' ? 'm * N + n' : 'm + n * M'};`,
      sums.map(store),
    ],
    scratch: whole ? 0 : subgroups * entries,
    note: `Each subgroup keeps ${own.join('×')} sums, as subgroup matrices of ${m}×${n}×${k}.`,
  };
}
