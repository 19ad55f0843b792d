import type { MmaOperation } from '../../atoms/catalogue/operation.ts';
import type { Run } from '../../machine/signals.ts';
import { type Verdict, compare, fitOf } from './comparison.ts';
import { BadInput, fitted, fitting } from './input.ts';
import type { Matrix } from './matrix.ts';
import { numberNamed } from './operand.ts';
import { type Expectation, type Input, copyOf, epsilonOf, productOf, transposed } from './reference.ts';
import { ORDERS, type Reference, type Settings } from './result.ts';
import { type Held, type Subject, settingFor } from './subject.ts';

// Finds the reference that fits a launch's operands, and compares the output with it.

/** One way to read the operands. */
interface Reading {
  /** Absent for a file. */
  readonly reference?: Reference;
  readonly matrices: ReadonlyMap<Held, Matrix>;
  readonly expectation: Expectation;
  /** For a copy: the values of its source. */
  readonly source?: Float64Array;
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
  op?: MmaOperation,
): Generator<Reading> {
  const { launch } = subject.running;
  const [M, N, ...batches] = output.matrix.shape;
  const [first, second, third] = others;
  if (!second || others.length > 3) return;
  const [alpha = 1, beta = 0] = [/^alpha$/i, /^beta$/i].map((name) => numberNamed(launch, name));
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
    // CuTe's B is N×K. Plain code, for which the shape is assumed, has it as K×N.
    const isBTurned = b.tensor === undefined ? fits(K, N) : !fits(N, K);
    for (const d of matricesOf(output, settings)) {
      const c = addend && inputOf(addend, addend === output ? d : addend.matrix);
      for (const left of matricesOf(a, settings)) {
        for (const right of matricesOf(b, settings)) {
          const given = inputOf(b, right);
          const gemm = { a: inputOf(a, left), b: isBTurned ? transposed(given) : given, isBTurned, c, alpha, beta, op };
          yield {
            reference: 'gemm',
            matrices: new Map([
              [a, left],
              [b, right],
              [output, d],
            ]),
            expectation: productOf(output.name, d, gemm),
          };
        }
      }
    }
    return;
  }
}

function* copies(output: Held, [source, ...rest]: readonly Held[], wanted: Settings['reference']): Generator<Reading> {
  if (!source || rest.length > 0 || source.matrix.cells !== output.matrix.cells) return;
  const input = inputOf(source, source.matrix);
  const formula = `${output.name} = ${source.name}`;
  const isAssumed = output.tensor === undefined;
  if (wanted !== 'transpose' && (isAssumed || sameShape(input.shape, output.matrix.shape)))
    yield { reference: 'copy', matrices: new Map(), expectation: copyOf(formula, input), source: input.values };
  const turned = transposed(input);
  const matrix = isAssumed ? output.matrix.inShape(turned.shape) : output.matrix;
  if (wanted !== 'copy' && sameShape(turned.shape, matrix.shape))
    yield {
      reference: 'transpose',
      matrices: new Map([[output, matrix]]),
      expectation: copyOf(`${formula}ᵀ`, turned),
      source: input.values,
    };
}

function* readings(subject: Subject, output: Held, settings: Settings, op?: MmaOperation): Generator<Reading> {
  const { reference } = settings;
  const inputs = subject.operands.filter((operand) => !operand.isWritten && operand !== output);
  const isRead = ({ matrix }: Held): boolean => subject.running.grid.read.has(matrix.pointer.buffer);
  const others = inputs.length > 2 ? inputs.filter(isRead) : inputs;
  if (typeof reference === 'object') {
    const table = fitted(reference, output.matrix, output.name, output.tensor === undefined);
    // A file comes from another order of summation, so the last bits may differ.
    const largest = table.values.reduce((most, value) => Math.max(most, Math.abs(value) || 0), 0);
    const slack = Math.max(16 * epsilonOf(op?.types.d ?? output.type), epsilonOf(output.type)) * largest;
    yield { matrices: new Map(), expectation: copyOf(`${output.name} = ${table.file}`, table, slack) };
    return;
  }
  if (reference === undefined || reference === 'gemm') yield* products(subject, output, others, settings, op);
  if (reference !== 'gemm') yield* copies(output, others, reference);
}

export interface Judgement extends Verdict {
  readonly output: Held;
  /** Absent for a file. */
  readonly reference?: Reference;
  /** The operands whose order nothing gave, and which fit the reference only as column-major. */
  readonly turned: readonly string[];
  /** Set if the reference was chosen by the operands alone, and most cells disagree with it. */
  readonly isDoubtful: boolean;
}

/** Of a grid of unknown size one block has run, so only the cells that it wrote can be judged. */
function* writtenCells(subject: Subject, { matrix }: Held): Run<(index: number) => boolean> {
  const { launch, m } = subject.running;
  if (launch.grid) return () => true;
  const { buffer, type } = matrix.pointer;
  const written = new Uint8Array(Math.ceil(buffer.bits / type.bits));
  yield* subject.replay(launch.block, {
    touched({ writes, pointer, at, bits, mask = m.mask }) {
      if (!writes || pointer.buffer !== buffer) return;
      mask.find(
        at,
        (start) => !written.fill(1, Math.max(0, start / type.bits), Math.max(0, (start + bits) / type.bits)),
      );
    },
  });
  return (index) => written[Math.floor(matrix.bitOf(index) / type.bits)] === 1;
}

/** A ReLU keeps half of its values, and is no wrong copy. */
const MOSTLY = 0.9;

/** Whether a kernel that disagrees with a reference may still be an attempt at it. */
function couldBeMeant(subject: Subject, output: Held, { source }: Reading, fit: number): boolean {
  const { running, operands } = subject;
  const [a, b] = operands.map(({ matrix }) => matrix.shape);
  if (!source)
    return (
      fit >= 0.5 ||
      numberNamed(running.launch, /^k$/i) !== undefined ||
      !sameShape(a, b) ||
      /gemm|matmul|mm$/i.test(running.launch.kernel)
    );
  // A copy only moves values about.
  const given = new Set(source);
  subject.goTo('before');
  const before = output.matrix.values();
  subject.goTo('after');
  const written = output.matrix.values().filter((value, i) => !Number.isNaN(value) && value !== before[i]);
  const moved = written.filter((value) => given.has(value)).length;
  return written.length > 0 ? moved >= MOSTLY * written.length : /copy|transpose/i.test(running.launch.kernel);
}

function outputOf({ operands }: Subject, { output, reference }: Settings): Held | undefined {
  const named = operands.find(({ aliases }) => output !== undefined && aliases.includes(output));
  if (output !== undefined && !named) throw new BadInput(`the launch has no operand \`${output}\` to compare`);
  const outputs = [...operands.filter(({ isWritten }) => isWritten), ...operands.filter((each) => each.isOnlyWritten)];
  const fits = ({ matrix, tensor }: Held): boolean =>
    typeof reference === 'object' && fitting(reference, matrix.shape, tensor === undefined) !== undefined;
  return named ?? outputs.find(fits) ?? outputs.at(0);
}

/** Undefined if no reference fits. */
export function* judge(subject: Subject, settings: Settings, op?: MmaOperation): Run<Judgement | undefined> {
  const output = outputOf(subject, settings);
  if (!output || settings.reference === 'none') return undefined;
  const counts = yield* writtenCells(subject, output);
  let best: { reading: Reading; fit: number } | undefined;
  subject.goTo('before');
  for (const reading of readings(subject, output, settings, op)) {
    subject.goTo('after');
    const fit = fitOf(reading.matrices.get(output) ?? output.matrix, reading.expectation, counts);
    subject.goTo('before');
    if (!best || fit > best.fit) best = { reading, fit };
    if (fit === 1) break;
    yield 'tick';
  }
  subject.goTo('after');
  const isGuess = settings.reference === undefined && op === undefined;
  if (!best || (isGuess && best.fit < 1 && !couldBeMeant(subject, output, best.reading, best.fit))) return undefined;
  const { reference, matrices, expectation } = best.reading;
  const turned = [...matrices].flatMap(([operand, { order }]) =>
    order !== operand.matrix.order && reference === 'gemm' && !settingFor(settings.orders, operand) ? operand.name : [],
  );
  for (const [operand, matrix] of matrices) operand.matrix = matrix;
  const verdict = yield* compare(output.name, output.matrix, expectation, counts);
  return { ...verdict, output, reference, turned, isDoubtful: isGuess && best.fit < 0.5 };
}
