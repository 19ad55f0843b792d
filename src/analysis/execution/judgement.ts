import { laneOf } from '../../algebra/lanes.ts';
import type { MmaOperation } from '../../atoms/catalogue/operation.ts';
import type { Run } from '../../machine/signals.ts';
import type { ScalarType } from '../../numerics/scalar-type.ts';
import { type Fit, type Verdict, compare, fitOf } from './comparison.ts';
import { BadInput, fitting } from './input.ts';
import { numberNamed } from './operand.ts';
import { type Reading, readings } from './readings.ts';
import type { Reference, Settings } from './result.ts';
import { type Held, type Subject, settingFor } from './subject.ts';

// Finds the reference that fits a launch's operands, and compares the output with it.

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
/** Past this share of right cells, or this correlation, a kernel is an attempt at the reference. */
const RESEMBLING = 0.6;

/** On rising inputs any sum correlates with a product, so the values must also lie this near to it. */
const MOST_DISTANCE = 0.8;

/** Whether a block reads one element of global memory for each that it writes, which a stencil does not. */
function* movesOneForOne(subject: Subject): Run<boolean> {
  const { m, launch } = subject.running;
  let surplus = 0;
  yield* subject.replay(launch.block, {
    touched({ writes, pointer: { buffer }, bits, mask = m.mask }) {
      const type = subject.operands.find(({ matrix }) => matrix.pointer.buffer === buffer)?.type;
      if (type) surplus += ((writes ? -bits : bits) * mask.count) / type.bits;
    },
  });
  return surplus === 0;
}

/** Whether a kernel that disagrees with a reference that nobody gave is still an attempt at it. */
function* isMeant(subject: Subject, output: Held, { source }: Reading, fit: Fit): Run<boolean> {
  const { kernel } = subject.running.launch;
  const { share, correlation, distance, wrongValues } = fit;
  const isNear = correlation >= RESEMBLING && distance <= MOST_DISTANCE;
  if (!source) return share >= RESEMBLING || isNear || /gemm|mat_?mul|matrix_?mul|mm$/i.test(kernel);
  // A copy only moves values about. So do a sort and a reversal.
  const given = new Set(source);
  subject.goTo('before');
  const before = output.matrix.values();
  subject.goTo('after');
  const written = output.matrix.values().filter((value, i) => !Number.isNaN(value) && value !== before[i]);
  if (written.filter((value) => given.has(value)).length < MOSTLY * written.length) return false;
  const [first] = wrongValues;
  const clamps = wrongValues.size === 1 && first !== undefined && !before.includes(first);
  return /copy|transpos/i.test(kernel) || (share >= RESEMBLING && !clamps && (yield* movesOneForOne(subject)));
}

/** A kernel that rounds this often for each cell that it stores does not only round its results. */
const ROUNDINGS_OF_A_SUM = 3;

/** The 16-bit type in which a block adds or multiplies, or keeps its sums, if it does. */
function* narrowTypeOf(subject: Subject, { matrix: { pointer, type: stored } }: Held): Run<ScalarType | undefined> {
  const { m, launch } = subject.running;
  const isNarrow = ({ category, bits }: ScalarType): boolean => category === 'float' && bits === 16;
  let found: ScalarType | undefined;
  if (!subject.operands.some(({ type }) => isNarrow(type))) return undefined;
  m.onOperation = (op, { type }, other) => {
    if ((op === '+' || op === '*') && isNarrow(type) && other.type === type) found = type;
  };
  const cells = new Set<number>();
  let [roundedTo, roundings]: [ScalarType | undefined, number] = [undefined, 0];
  yield* subject.replay(launch.block, {
    rounded(type) {
      if (isNarrow(type)) [roundedTo, roundings] = [type, roundings + m.mask.count];
    },
    touched({ writes, pointer: { buffer }, at, bits, mask = m.mask }) {
      if (!writes || buffer !== pointer.buffer) return;
      mask.forEach((thread) => {
        for (let done = 0; done < bits; done += stored.bits) cells.add(laneOf(at, thread) + done);
      });
    },
  });
  m.onOperation = undefined;
  return found ?? (roundings >= ROUNDINGS_OF_A_SUM * cells.size ? roundedTo : undefined);
}

interface Best {
  readonly reading: Reading;
  readonly fit: Fit;
}

/** The first reading in which all cells are right, or else the nearest. The variants of a GEMM count only if they are right. */
function* bestOf(
  subject: Subject,
  output: Held,
  all: Iterable<Reading>,
  counts: (index: number) => boolean,
): Run<Best | undefined> {
  const score = ({ share, correlation }: Fit): number => share + Math.max(0, correlation) / 2;
  let best: Best | undefined;
  subject.goTo('before');
  for (const reading of all) {
    subject.goTo('after');
    const fit = fitOf(reading.matrices.get(output) ?? output.matrix, reading.expectation, counts);
    subject.goTo('before');
    const isVariant = best?.reading.reference === 'gemm' && reading.reference !== 'gemm';
    if (!best || fit.share === 1 || (score(fit) > score(best.fit) && (!isVariant || fit.share > MOSTLY)))
      best = { reading, fit };
    if (fit.share === 1) break;
    yield 'tick';
  }
  subject.goTo('after');
  return best;
}

function outputOf({ operands }: Subject, { output, reference }: Settings): Held | undefined {
  const named = operands.find(({ aliases }) => output !== undefined && aliases.includes(output));
  if (output !== undefined && !named) throw new BadInput(`the launch has no operand \`${output}\` to compare`);
  const outputs = [...operands.filter(({ isWritten }) => isWritten), ...operands.filter((each) => each.isOnlyWritten)];
  const fits = ({ matrix, tensor }: Held): boolean =>
    typeof reference === 'object' && fitting(reference, matrix.shape, tensor === undefined) !== undefined;
  return named ?? outputs.find(fits) ?? outputs.at(0);
}

/** Undefined if no reference fits. `unlike` if the operands are those of a GEMM, and the result is nothing like one. */
export function* judge(subject: Subject, settings: Settings, op?: MmaOperation): Run<Judgement | 'unlike' | undefined> {
  const output = outputOf(subject, settings);
  if (!output || settings.reference === 'none') return undefined;
  const counts = yield* writtenCells(subject, output);
  const arithmetic = { op, narrowType: op ? undefined : yield* narrowTypeOf(subject, output) };
  const best = yield* bestOf(subject, output, readings(subject, output, settings, arithmetic), counts);
  if (!best) return undefined;
  const isGuess = settings.reference === undefined && op === undefined;
  if (isGuess && best.fit.share < 1 && !(yield* isMeant(subject, output, best.reading, best.fit)))
    return !best.reading.source && numberNamed(subject.running.launch, /^k$/i) !== undefined ? 'unlike' : undefined;
  const { reference, matrices, expectation } = best.reading;
  const turned = [...matrices].flatMap(([operand, { order }]) =>
    order !== operand.matrix.order && reference?.startsWith('gemm') && !settingFor(settings.orders, operand)
      ? operand.name
      : [],
  );
  for (const [operand, matrix] of matrices) operand.matrix = matrix;
  const verdict = yield* compare(output.name, output.matrix, expectation, counts);
  return { ...verdict, output, reference, turned, isDoubtful: isGuess && best.fit.share < 0.5 };
}
