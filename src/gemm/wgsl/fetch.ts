import { Layout } from '../../algebra/layout.ts';
import { elementType } from '../element.ts';
import { powerWithin } from '../offsets.ts';
import { type Plan, ROW_MODE } from '../plan.ts';
import type { Indices } from './indices.ts';
import { binding, bitsText, decodeFunction, globalIndex } from './problem.ts';
import { type Stage, cursor } from './stage.ts';
import { type Lines, block, guarded, loop, plus, range, times } from './text.ts';
import type { Tuning } from './tuning.ts';

/** A fast shader's copy of one input: global memory → registers → workgroup memory, a vector at a time. */
export interface Fetch {
  readonly declarations: Lines;
  readonly setup: Lines;
  /** Reads the tile of step `coming` into registers. */
  readonly load: Lines;
  /** Writes the registers to the input's array, from entry `start`. */
  store(start: string): Lines;
}

/** The type of one vector of an input, in registers and in workgroup memory. */
export function vectorType({ matrix, half }: Tuning): string {
  return matrix ? 'vec4u' : half ? 'vec4h' : 'vec4f';
}

/** How vectors of `width` elements are stored in global memory, and how one named `raw` becomes the `vectorType`. */
function storedVector(plan: Plan, { input }: Stage, tuning: Tuning): { type: string; value?: string } {
  const { type } = plan[input];
  const { bits } = elementType(type);
  if (tuning.matrix || tuning.half || type === 'f32' || type === 'tf32') return { type: vectorType(tuning) };
  const part = (i: number): string =>
    bits === 32 ? `raw[${i}]` : `extractBits(${bits === 8 ? 'raw' : `raw[${i >> 1}]`}, ${(i * bits) % 32}u, ${bits}u)`;
  const value = `vec4f(${range(4)
    .map((i) => `decode_${input}(${part(i)})`)
    .join(', ')})`;
  return { type: { 8: 'u32', 16: 'vec2u' }[bits] ?? 'vec4u', value };
}

/** `fetch_a(row, k)`: the vector that starts there, with zeros past the edges. */
function fetchFunction(plan: Plan, stage: Stage, tuning: Tuning, indices: Indices): Lines {
  const { input, width } = stage;
  const { major, type } = plan[input];
  const inside = `row < ${'MN'[ROW_MODE[input]]} && k < K`;
  const head = `fn fetch_${input}(row: u32, k: u32) -> ${vectorType(tuning)}`;
  if (plan.problem[major === 'k' ? 2 : ROW_MODE[input]] % width === 0) {
    const stored = storedVector(plan, stage, tuning);
    return [
      binding(input, `array<${stored.type}>`),
      globalIndex(plan, input, indices),
      stored.value && decodeFunction(plan, input),
      block(
        head,
        `let raw = ${input}[${input}_global(row, k) / ${width}u];`,
        `return select(${vectorType(tuning)}(), ${stored.value ?? 'raw'}, ${inside});`,
      ),
    ];
  }
  const read = (i: number | string): string =>
    `read_${input}(${major === 'k' ? `row, ${plus('k', i)}` : `${plus('row', i)}, k`})`;
  const values = range(width).map(read);
  const pairs = range(4).map((i) => `pack2x16float(vec2f(${values.slice(2 * i, 2 * i + 2).join(', ')}))`);
  return [
    binding(input, 'array<u32>'),
    globalIndex(plan, input, indices),
    decodeFunction(plan, input),
    block(
      `fn read_${input}(row: u32, k: u32) -> f32`,
      `let at = ${input}_global(row, k);`,
      `return select(0.0, decode_${input}(${bitsText(type, 'at', (word) => `${input}[${word}]`)}), ${inside});`,
    ),
    '',
    `// Vectors of ${input.toUpperCase()} are not aligned, so they are gathered.`,
    block(
      head,
      tuning.compact && !tuning.matrix
        ? ['var values: vec4f;', loop('i', width, `values[i] = ${read('i')};`), `return ${vectorType(tuning)}(values);`]
        : `return ${vectorType(tuning)}(${tuning.matrix ? pairs.join(', ') : `vec4f(${values.join(', ')})`});`,
    ),
  ];
}

export function fetchOf(plan: Plan, stage: Stage, tuning: Tuning, indices: Indices): Fetch {
  const { input, rows, width } = stage;
  const { depth, threads } = tuning;
  const kMajor = plan[input].major === 'k';
  const turned = kMajor && stage.along === 'rows';
  // A thread turns a 4×4 block in its registers, so that it still stores whole vectors.
  const lines = turned ? 4 : 1;
  const [along, across] = kMajor ? [depth / width, rows / lines] : [rows / width, depth];
  const side = powerWithin(along, powerWithin(threads, threads));
  const down = threads / side;
  const [rowsOf, kOf] = kMajor
    ? [
        [0, lines],
        [width, 0],
      ]
    : [
        [width, 0],
        [0, 1],
      ];
  const vectors = range(Math.ceil(across / down)).flatMap((pass) =>
    range(along / side).flatMap((i) =>
      range(lines).map((line) => {
        const [first, second] = [i * side * width, pass * down * lines + line];
        const spare = (pass + 1) * down > across && `thread < ${(across - pass * down) * side}u`;
        return { row: kMajor ? second : first, k: kMajor ? first : second, line, spare };
      }),
    ),
  );
  // Threads past the tile's end store nothing, so they are left out of the layout.
  const used = new Layout([side, Math.min(down, across)], kMajor ? [width * rows, lines] : [width, rows]);
  const to = cursor(`${input}_to`, stage, used, 'thread', indices);
  const [extent, k] = [plan.problem[ROW_MODE[input]], plan.problem[2]];
  const stored = storedVector(plan, stage, tuning);
  const direct = extent % rows === 0 && k % depth === 0 && !stored.value;
  const [rowStride, kStride] = kMajor ? [k / width, 1 / width] : [1 / width, extent / width];
  const origin = `origin.${input === 'a' ? 'x' : 'y'}`;
  const next = (i: number): string => `${input}_next${i}`;
  const inGlobal = new Layout([side, down], [1, kMajor ? lines * rowStride : kStride]);
  const eachUsed = (write: (vector: (typeof vectors)[number], i: number) => Lines): Lines =>
    [...new Set(vectors.map(({ spare }) => spare))].map((spare) =>
      guarded(
        [spare],
        vectors.map((vector, i) => vector.spare === spare && write(vector, i)),
      ),
    );
  return {
    declarations: [direct ? binding(input, `array<${stored.type}>`) : fetchFunction(plan, stage, tuning, indices), ''],
    setup: [
      direct
        ? [
            indices.value(
              `${input}_from`,
              inGlobal,
              'thread',
              `thread → its first vector in the block's strip of ${input.toUpperCase()}`,
            ),
            `let ${input}_start = ${kMajor ? times(origin, rowStride) : `${origin} / ${width}u`} + ${input}_from;`,
          ]
        : [
            indices.value(
              `${input}_row`,
              new Layout([side, down], rowsOf),
              'thread',
              'thread → the first row that it fetches',
            ),
            indices.value(
              `${input}_k`,
              new Layout([side, down], kOf),
              'thread',
              'thread → the first k that it fetches',
            ),
          ],
      to.setup,
      vectors.map((_vector, i) => `var ${next(i)}: ${vectorType(tuning)};`),
    ],
    load: eachUsed(({ row, k }, i) =>
      direct
        ? `${next(i)} = ${input}[${plus(`${input}_start`, times('coming', depth * kStride), row * rowStride + k * kStride)}];`
        : `${next(i)} = fetch_${input}(${plus(origin, `${input}_row`, row)}, ${plus(times('coming', depth), `${input}_k`, k)});`,
    ),
    store: (start) =>
      eachUsed(({ row, k, line }, i) => {
        const put = (r: number, c: number, value: string): string =>
          `${input}_tile[${plus(start, to.at(r, c))}] = ${value};`;
        if (!turned) return put(row, k, next(i));
        const column = range(4).map((j) => `${next(i - line + j)}.${'xyzw'[line]}`);
        return put(row - line, k + line, `${vectorType(tuning)}(${column.join(', ')})`);
      }),
  };
}
