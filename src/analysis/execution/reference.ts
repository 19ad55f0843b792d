import type { MmaOperation } from '../../atoms/catalogue/operation.ts';
import { FLOAT, type ScalarType } from '../../numerics/scalar-type.ts';
import { wholeNumbersIn } from './input.ts';
import type { Matrix } from './matrix.ts';

/** What the cells of an output should be. */
export interface Expectation {
  readonly formula: string;
  /** The value of a cell, and how far from it rounding may take a right kernel. */
  readonly cell: (index: number) => readonly [value: number, slack: number];
  /** The multiplications that one cell costs. */
  readonly cost: number;
}

/** An operand's values as they were when the kernel started. */
export interface Input {
  readonly name: string;
  readonly shape: readonly number[];
  readonly type: ScalarType;
  readonly values: Float64Array;
}

/** The distance from 1 to the next value, or 0 for an integer type. */
export function epsilonOf(type: ScalarType): number {
  if (type.category !== 'float') return 0;
  let epsilon = 1;
  while (type.round(1 + epsilon / 2) === 1 + epsilon / 2 && 1 + epsilon / 2 > 1) epsilon /= 2;
  return epsilon;
}

export function transposed({ shape: [rows, columns, ...batches], values, ...rest }: Input): Input {
  const turned = values.map((_, index) => {
    const within = index % (rows * columns);
    return values[index - within + (within % rows) * columns + Math.floor(within / rows)];
  });
  return { ...rest, shape: [columns, rows, ...batches], values: turned };
}

export function copyOf(formula: string, { values }: Pick<Input, 'values'>, slack = 0): Expectation {
  return { formula, cost: 1, cell: (index) => [values[index], slack] };
}

export function reluOf({ formula, cost, cell }: Expectation): Expectation {
  const clipped = ([value, slack]: readonly [number, number]): [number, number] => [Math.max(0, value), slack];
  return { formula: formula.replace(/= (.*)/, '= max(0, $1)'), cost, cell: (index) => clipped(cell(index)) };
}

export interface Gemm {
  /** M×K and N×K. */
  readonly a: Input;
  readonly b: Input;
  /** Set if the program has B as K×N. */
  readonly isBTurned: boolean;
  readonly c?: Input;
  readonly alpha: number;
  readonly beta: number;
  readonly op?: MmaOperation;
  /** Without an instruction: the 16-bit type in which the kernel does arithmetic, if it does. */
  readonly narrowType?: ScalarType;
}

/**
 * The exact product. The slack allows for rounding the inputs to the instruction's types, and for one rounding of the
 * sum after each instruction. Sums of small whole numbers get none.
 */
export function productOf(
  output: string,
  d: Matrix,
  { a, b, isBTurned, c, alpha, beta, op, narrowType }: Gemm,
): Expectation {
  const [[M, K], [N]] = [a.shape, b.shape];
  const sumType = op?.types.d ?? narrowType ?? (d.type.bits > 32 || d.type.category !== 'float' ? d.type : FLOAT);
  const narrowing = ([a, b] as const).reduce((sum, { values }, i) => {
    const type = op?.elements[i === 0 ? 'a' : 'b'];
    return sum + (type && values.some((value) => type.round(value) !== value) ? epsilonOf(type) : 0);
  }, 0);
  const relative = narrowing + epsilonOf(sumType) * (1 + Math.sqrt(K / (op?.shape[2] ?? 1)));
  const isWhole = narrowing === 0 && a.values.every(Number.isInteger) && b.values.every(Number.isInteger);
  const exactBelow = isWhole ? wholeNumbersIn(sumType) : 0;
  const epsilon = alpha === 1 && beta === 0 ? 0 : epsilonOf(d.type);
  const [left, right] = [a.values, b.values];
  const factor = (value: number): string => (value === 1 ? '' : `${Number(value.toPrecision(6))}·`);
  return {
    formula: `${output} = ${factor(alpha)}${a.name}·${b.name}${isBTurned ? '' : 'ᵀ'}${c ? ` + ${factor(beta)}${c.name}` : ''}`,
    cost: K,
    cell(index) {
      const line = Math.floor(index / N);
      const [x, y] = [line * K, (Math.floor(line / M) * N + (index % N)) * K];
      let [sum, magnitude] = [0, 0];
      for (let k = 0; k < K; k++) {
        const product = left[x + k] * right[y + k];
        sum += product;
        magnitude += Math.abs(product);
      }
      const added = c ? beta * c.values[index] : 0;
      const slack = magnitude < exactBelow ? 0 : Math.abs(alpha) * magnitude * relative;
      return [alpha * sum + added, slack + epsilon * (Math.abs(alpha * sum) + Math.abs(added))];
    },
  };
}
