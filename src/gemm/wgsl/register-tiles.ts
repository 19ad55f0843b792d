import { Layout, plainPart } from '../../algebra/layout.ts';
import { offsetFunction, powerWithin } from '../offsets.ts';
import { INPUTS, type Input, type Plan, ROW_MODE } from '../plan.ts';
import type { Indices } from './indices.ts';
import { binding, putFunction, storesWhole } from './problem.ts';
import type { Product } from './product.ts';
import { type Cursor, type Stage, cursor } from './stage.ts';
import { type Lines, loop, plus, range, times } from './text.ts';
import type { Tuning } from './tuning.ts';

/** Along M or N: a thread takes runs of four, `pitch` apart, from `first(thread)`. */
interface Share {
  readonly first: Layout;
  readonly runs: number;
  readonly pitch: number;
}

function sharesOf({ tile }: Plan, { own, lanes }: Tuning): Record<Input, Share> {
  const counts = [tile[0] / own[0], tile[1] / own[1]];
  const [down, across] = counts.map((count, i) => powerWithin(count, lanes[i]));
  // Lanes go in 2×2 squares, so that neighbours ask for the same vector of A or of B, and it is broadcast.
  const [pairM, pairN] = [down, across].map((count) => Math.min(2, count));
  const shape = [pairN, pairM, across / pairN, down / pairM, counts[1] / across, counts[0] / down];
  return {
    a: { first: new Layout(shape, [0, 4, 0, 4 * pairM, 0, down * own[0]]), runs: own[0] / 4, pitch: 4 * down },
    b: { first: new Layout(shape, [4, 0, 4 * pairN, 0, across * own[1], 0]), runs: own[1] / 4, pitch: 4 * across },
  };
}

/** Each thread keeps a tile of C in registers, and adds an outer product to it for each k. */
export function registerTiles(plan: Plan, stages: Record<Input, Stage>, tuning: Tuning, indices: Indices): Product {
  const { own, depth } = tuning;
  const unroll = tuning.compact ? 4 : depth;
  const shares = sharesOf(plan, tuning);
  const rolled = unroll < depth;
  // Sums are vectors along the mode that is contiguous in C.
  const [scalar, vector]: Input[] = plan.c.major === 'n' ? ['a', 'b'] : ['b', 'a'];
  const rowOf = (input: Input, i: number): number => (i >> 2) * shares[input].pitch + (i & 3);
  const cursors = {} as Record<Input, Cursor>;
  for (const input of INPUTS) {
    const { layout, rows, width } = stages[input];
    const step = rolled && offsetFunction(plainPart(layout))(rows * unroll) / width;
    cursors[input] = cursor(
      `${input}_mine`,
      stages[input],
      shares[input].first,
      'thread',
      indices,
      step ? times('part', step) : undefined,
    );
  }

  // Two sets of fragments take turns, so that one loads while the other is used.
  const fragment = (input: Input, k: number, run: number): string => `${input}${rolled ? '' : k % 2}_${run}`;
  const load = (k: number): Lines =>
    INPUTS.map((input) =>
      range(shares[input].runs).map((run) => {
        const entry = `${input}_tile[${plus(`${input}_now`, cursors[input].at(rowOf(input, 4 * run), k))}]`;
        return `${fragment(input, k, run)} = ${tuning.half ? `vec4f(${entry})` : entry};`;
      }),
    );
  const sums = range(4 * shares[scalar].runs).flatMap((i) =>
    range(shares[vector].runs).map((j) => ({ i, j, name: `sum${i}_${j}` })),
  );
  const multiply = (k: number): Lines =>
    sums.map(
      ({ i, j, name }) =>
        `${name} = fma(vec4f(${fragment(scalar, k, i >> 2)}.${'xyzw'[i & 3]}), ${fragment(vector, k, j)}, ${name});`,
    );
  const setups = INPUTS.map((input) => cursors[input].setup);

  const whole = storesWhole(plan);
  const leading = plan.problem[ROW_MODE[vector]] / 4;
  const [outer, inner] = plan.c.major === 'n' ? ['m', 'n'] : ['n', 'm'];
  const store = ({ i, j, name }: (typeof sums)[number]): Lines => {
    const [row, column] = [rowOf(scalar, i), rowOf(vector, 4 * j)];
    const at = `c[${plus('at', row * leading + column / 4)}]`;
    if (whole) return `${at} = ALPHA * ${name}${plan.beta === 0 ? '' : ` + BETA * ${at}`};`;
    return `put4(${plan.c.major === 'n' ? `${plus('m', row)}, ${plus('n', column)}` : `${plus('m', column)}, ${plus('n', row)}`}, ${name});`;
  };
  return {
    declarations: whole
      ? binding('c', 'array<vec4f>')
      : [
          binding('c', 'array<f32>'),
          putFunction(plan, indices),
          'fn put4(m: u32, n: u32, sums: vec4f) {',
          loop('i', 4, `put(${plan.c.major === 'n' ? 'm, n + i' : 'm + i, n'}, sums[i]);`),
          '}',
        ],
    setup: [
      !rolled && setups,
      INPUTS.map((input) =>
        range(rolled ? 1 : 2).map((k) =>
          range(shares[input].runs)
            .map((run) => `var ${fragment(input, k, run)}: vec4f;`)
            .join(' '),
        ),
      ),
      range(4 * shares[scalar].runs).map((i) =>
        range(shares[vector].runs)
          .map((j) => `var sum${i}_${j}: vec4f;`)
          .join(' '),
      ),
    ],
    preload: !rolled && load(0),
    body: rolled
      ? loop(
          'part',
          depth / unroll,
          setups,
          range(unroll).map((k) => [load(k), multiply(k)]),
        )
      : range(depth - 1).map((k) => [load(k + 1), multiply(k)]),
    tail: !rolled && multiply(depth - 1),
    epilogue: [
      indices.value('my_row', shares.a.first, 'thread', "thread → its first row of the block's tile of C"),
      indices.value('my_column', shares.b.first, 'thread', "thread → its first column of the block's tile of C"),
      'let m = origin.x + my_row;',
      'let n = origin.y + my_column;',
      whole && `let at = ${outer} * ${leading}u + ${inner} / 4u;`,
      sums.map(store),
    ],
    note: `Each thread keeps ${own.join('×')} sums in registers.`,
  };
}
