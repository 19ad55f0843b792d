import type { MmaOperation } from '../../atoms/catalogue/operation.ts';
import type { ScalarType } from '../../numerics/scalar-type.ts';
import { fitted } from './input.ts';
import type { Matrix } from './matrix.ts';
import { namedShape, numberNamed } from './operand.ts';
import { type Expectation, type Input, copyOf, epsilonOf, productOf, reluOf, transposed } from './reference.ts';
import { ORDERS, type Reference, type Settings } from './result.ts';
import { type Held, type Subject, settingFor } from './subject.ts';

// The references that a launch's operands allow, in each way that their data may lie.

/** One way to read the operands. */
export interface Reading {
  /** Absent for a file. */
  readonly reference?: Reference;
  readonly matrices: ReadonlyMap<Held, Matrix>;
  readonly expectation: Expectation;
  /** For a copy: the values of its source. */
  readonly source?: Float64Array;
}

/** How a kernel multiplies. */
export interface Arithmetic {
  readonly op?: MmaOperation;
  readonly narrowType?: ScalarType;
}

function inputOf({ name }: Held, matrix: Matrix): Input {
  return { name, shape: matrix.shape, type: matrix.type, values: matrix.values() };
}

const sameShape = (a: readonly number[], b: readonly number[]): boolean => a.join() === b.join();

/** Where no tensor and no setting gives an operand's order, both are tried. */
function matricesOf(operand: Held, { orders }: Settings): Matrix[] {
  const given = settingFor(orders, operand);
  if (operand.tensor !== undefined) return [operand.matrix];
  return (given ? [given] : ORDERS).map((order) => operand.matrix.inOrder(order));
}

function* products(
  subject: Subject,
  output: Held,
  others: readonly Held[],
  settings: Settings,
  reference: Reference,
  arithmetic: Arithmetic,
): Generator<Reading> {
  const { launch } = subject.running;
  const [M, N, ...batches] = output.matrix.shape;
  const [first, second, third] = others;
  if (!second || others.length > 3) return;
  const alpha = numberNamed(launch, /^alpha$/i) ?? 1;
  const beta = reference === 'gemm-add' ? 1 : (numberNamed(launch, /^beta$/i) ?? 0);
  if (third && beta === 0) return;
  const addend = beta === 0 ? undefined : (third ?? output);
  for (const [a, b] of [
    [first, second],
    [second, first],
  ]) {
    const K = a.matrix.shape[1];
    const fits = (...shape: number[]): boolean => sameShape(b.matrix.shape, [...shape, ...batches]);
    if (!sameShape(a.matrix.shape, [M, K, ...batches]) || !(fits(N, K) || fits(K, N))) continue;
    if (addend && !sameShape(addend.matrix.shape, output.matrix.shape)) return;
    // CuTe's B is N×K. CUTLASS's `TensorRef` has it as K×N, and so is plain code taken to.
    const isBTurned = b.isOfCute ? !fits(N, K) : fits(K, N);
    for (const d of matricesOf(output, settings)) {
      const c = addend && inputOf(addend, addend === output ? d : addend.matrix);
      for (const left of matricesOf(a, settings)) {
        for (const right of matricesOf(b, settings)) {
          const given = inputOf(b, right);
          const gemm = { a: inputOf(a, left), b: isBTurned ? transposed(given) : given, isBTurned, c, alpha, beta };
          const product = productOf(output.name, d, { ...gemm, ...arithmetic });
          yield {
            reference,
            matrices: new Map([
              [a, left],
              [b, right],
              [output, d],
            ]),
            expectation: reference === 'gemm-relu' ? reluOf(product) : product,
          };
        }
      }
    }
    return;
  }
}

function* copies(
  output: Held,
  [source, ...rest]: readonly Held[],
  wanted: Settings['reference'],
  isShapeOpen: boolean,
): Generator<Reading> {
  if (!source || rest.length > 0 || source.matrix.cells !== output.matrix.cells) return;
  const input = inputOf(source, source.matrix);
  const formula = `${output.name} = ${source.name}`;
  const isAssumed = output.tensor === undefined;
  if (wanted !== 'transpose' && (isAssumed || sameShape(input.shape, output.matrix.shape)))
    yield { reference: 'copy', matrices: new Map(), expectation: copyOf(formula, input), source: input.values };
  // Where no name tells rows from columns, the source may have either shape.
  const shapes = isShapeOpen && source.tensor === undefined ? [input.shape, input.shape.toReversed()] : [input.shape];
  for (const shape of wanted === 'copy' ? [] : shapes) {
    const turned = transposed({ ...input, shape });
    const matrix = isAssumed ? output.matrix.inShape(turned.shape) : output.matrix;
    if (!sameShape(turned.shape, matrix.shape)) continue;
    const matrices = new Map([[output, matrix]]);
    if (shape !== input.shape) matrices.set(source, source.matrix.inShape(shape));
    yield { reference: 'transpose', matrices, expectation: copyOf(`${formula}ᵀ`, turned), source: input.values };
  }
}

export function* readings(
  subject: Subject,
  output: Held,
  settings: Settings,
  arithmetic: Arithmetic,
): Generator<Reading> {
  const { reference } = settings;
  const inputs = subject.operands.filter((operand) => !operand.isWritten && operand !== output);
  const isRead = ({ matrix }: Held): boolean => subject.running.grid.read.has(matrix.pointer.buffer);
  const others = inputs.length > 2 ? inputs.filter(isRead) : inputs;
  if (typeof reference === 'object') {
    const table = fitted(reference, output.matrix, output.name, output.tensor === undefined);
    // A file comes from another order of summation, so the last bits may differ.
    const largest = table.values.reduce((most, value) => Math.max(most, Math.abs(value) || 0), 0);
    const slack = Math.max(16 * epsilonOf(arithmetic.op?.types.d ?? output.type), epsilonOf(output.type)) * largest;
    yield { matrices: new Map(), expectation: copyOf(`${output.name} = ${table.file}`, table, slack) };
    return;
  }
  for (const own of ['gemm', 'gemm-add', 'gemm-relu'] as const)
    if ((reference ?? own) === own) yield* products(subject, output, others, settings, own, arithmetic);
  if (!reference?.startsWith('gemm'))
    yield* copies(output, others, reference, namedShape(subject.running.launch).includes(undefined));
}
