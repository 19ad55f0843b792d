import { count } from '../../algebra/format.ts';
import type { MmaOperation } from '../../atoms/catalogue/operation.ts';
import { MmaAtom } from '../../atoms/tiled-mma.ts';
import { LIMITS } from '../../machine/limits.ts';
import { type Outcome, launchSummary } from '../../machine/outcome.ts';
import { isFault } from '../../machine/fault.ts';
import type { Launch, Trace } from '../../machine/trace.ts';
import { asValue } from '../../machine/type.ts';
import { findingOf, holding, kernelKey } from './finding.ts';
import { BadInput } from './input.ts';
import { type Judgement, judge } from './judgement.ts';
import { buffersOf, operandsOf } from './operand.ts';
import { Meter, reporting } from './progress.ts';
import { Replayer } from './replay.ts';
import type { ExecutionReport, Finding, OperandSummary, Progress, Refusal, Settings } from './result.ts';
import { type Program, allowanceAfter, findShrinking, refusalOf, survey } from './size.ts';
import { Subject } from './subject.ts';

/** The rest of the progress bar is the comparison's. */
const RUNNING_SHARE = 0.9;

export interface Execution {
  readonly outcome: Outcome;
  readonly report: ExecutionReport;
  /** Set if every cell is right, whatever gave the reference. */
  readonly finding?: Finding;
  /** Absent if no launch was reached. */
  readonly replayer?: Replayer;
}

function defaultLaunch({ launches, moves }: Trace): Launch | undefined {
  const multiplies = (launch: Launch): number =>
    Number(moves.some(({ op, path }) => op === 'mma' && path.launch === launch));
  const operands = (launch: Launch): number => buffersOf(launch).length;
  return launches.toSorted((a, b) => multiplies(b) - multiplies(a) || operands(b) - operands(a)).at(0);
}

function instructionOf({ bindings }: Trace, launch: Launch): MmaOperation | undefined {
  const values = bindings.filter(({ path }) => path.launch === launch).map(({ samples }) => asValue(samples[0].value));
  return values.find((value) => value instanceof MmaAtom)?.op;
}

/** `inspect` and `execute` leave out different repeats, so a launch is known by its place and its number there. */
function identityOf(launches: readonly Launch[], launch: Launch): string {
  const place = ({ kernel, span }: Launch): string => `${kernel} ${span.file}:${span.line}`;
  return `${place(launch)} ${launches.slice(0, launch.index).filter((other) => place(other) === place(launch)).length}`;
}

function checkNames(settings: Settings, names: readonly (readonly string[])[]): void {
  const missing = Object.keys({ ...settings.inputs, ...settings.orders }).find((name) => !names.flat().includes(name));
  if (missing !== undefined)
    throw new BadInput(
      `the launch has no operand \`${missing}\`. It has: ${names.map(([name]) => name).join(', ') || 'none'}`,
    );
}

function summariesOf({ operands, running }: Subject): OperandSummary[] {
  return operands.map(({ name, type, matrix, own, tensor, source, isWritten, isOrderGiven }) => ({
    name,
    type: type.name,
    shape: matrix.shape,
    order: matrix.order,
    tensor,
    ownOrder: tensor === undefined ? undefined : own.order,
    isRead: running.grid.read.has(matrix.pointer.buffer),
    isOrderGiven,
    isWritten,
    source,
  }));
}

/** Inputs that stand for data are no guess about the kernel. */
const GUESSED_ROLES = ['template parameter', 'block size'];

function uncheckedOf({ trace, inputs }: Outcome, subject: Subject | undefined): string[] {
  const guesses = inputs.filter(({ assumed, role }) => assumed && GUESSED_ROLES.includes(role));
  const reasons = [
    ...(subject ? [] : [trace.launches.length > 0 ? 'the launch was not reached' : 'no kernel was launched']),
    ...[...trace.unchecked].map(([{ kernel }, { reason }]) => `in \`${kernel}\`, ${reason}`),
    ...trace.launches.flatMap(({ grid, kernel, block }) =>
      grid ? [] : `only block (${block.join(',')}) of \`${kernel}\` ran. Give gridDim as an input to run them all`,
    ),
    ...(trace.cutAt ? [`the program was stopped on line ${trace.cutAt.line}, since the rest is too large to run`] : []),
    ...guesses.map(({ name, value }) => `${name} = ${value} is a guess`),
  ];
  if (reasons.length === 0 && trace.outputIsPartial) return ['some of what the program prints or checks is not known'];
  return [...new Set(reasons)];
}

/** A reference that was asked for is no check unless it was applied as it stands. */
function doubtsOf({ reference }: Settings, judgement: Judgement | 'unlike' | undefined): string[] {
  if (judgement === 'unlike')
    return [
      'the operands are those of a GEMM, and the result is nothing like their product. Give a reference, or none',
    ];
  if (reference === undefined || reference === 'none') return [];
  if (!judgement)
    return [
      `nothing was compared, since \`${typeof reference === 'string' ? reference : reference.file}\` does not fit these operands`,
    ];
  const { turned, summary } = judgement;
  if (turned.length === 0 || summary.wrong > 0) return [];
  const [names, are] = [turned.map((name) => `\`${name}\``).join(' and '), turned.length > 1 ? 'are' : 'is'];
  return [`the result is right only if ${names} ${are} column-major, and no order was given`];
}

const isConstant = (values: Float64Array): boolean => values.every((value) => value === values[0]);

function notesOf(
  { repeats, haltedBy }: Trace,
  subject: Subject | undefined,
  judgement: Judgement | undefined,
  settings: Settings,
): string[] {
  const notes = [
    ...(subject?.operands ?? []).map(
      ({ looksSwapped, tensor }) =>
        looksSwapped &&
        `The strides of ${tensor} look swapped: its cells overlap, or leave the buffer. The reference takes them the other way round.`,
    ),
    repeats > 0 && `${count(repeats, 'repeat')} of a launch ${repeats === 1 ? 'was' : 'were'} left out.`,
    (subject?.operands.length ?? 0) > 0 &&
      haltedBy === undefined &&
      !judgement &&
      settings.reference === undefined &&
      'No reference fits these operands. Give a file of the expected values to compare with.',
    ...(judgement?.summary.wrong === 0 ? (subject?.operands ?? []) : [])
      .filter(({ isWritten, matrix }) => !isWritten && matrix.cells > 1 && isConstant(matrix.values()))
      .map(({ name }) => `Every cell of ${name} has the same value, so a wrong index into it would not show.`),
    judgement?.isDoubtful &&
      'The reference was guessed from the operands, and most cells disagree. The kernel may compute something else.',
  ];
  return notes.filter((note) => typeof note === 'string');
}

/**
 * Runs a program with all its data, and compares one launch's output with a reference. Throws `BadInput` if a setting
 * does not fit. With `strict`, so does a setting for an operand that is not there.
 */
export function* execute(
  program: Program,
  given: Settings = {},
  { stepLimit = LIMITS.steps.execute as number, strict = false } = {},
): Generator<Progress, Execution | Refusal> {
  const sizing = (): Progress => ({ done: 0, doing: 'Sizing the problem' });
  const surveyed = yield* reporting(survey(program), sizing);
  const { launches } = surveyed.trace;
  const chosen = launches[given.launch ?? -1] ?? defaultLaunch(surveyed.trace);
  const refusal = yield* reporting(refusalOf(program, surveyed, stepLimit, chosen?.index), sizing);
  if (refusal) return refusal;
  const operands = launches.length > 0 ? operandsOf(surveyed.trace, chosen) : [];
  const kernel = launches.length > 0 ? kernelKey(launches, chosen, operands) : '';
  const { held, placing, judging: settings } = holding(given, kernel, operands);
  if (strict && (settings.launch ?? -1) >= launches.length)
    throw new BadInput(`there are only ${launches.length} launches, counted from 0`);
  if (strict)
    checkNames(
      settings,
      operands.map(({ aliases }) => aliases),
    );

  const subjects = new WeakMap<Trace, Subject>();
  const allowance = allowanceAfter(surveyed, chosen?.index, stepLimit);
  const meter = new Meter(stepLimit, function* (running) {
    const { m, launch } = running;
    if (launches.length === 0 || identityOf(m.trace.launches, launch) !== identityOf(launches, chosen))
      return yield* running.run();
    const subject = new Subject(running, operands, placing);
    subjects.set(m.trace, subject);
    yield* subject.run();
    m.stepLimit = Math.min(stepLimit, m.steps + allowance);
    m.mayBeCut = true;
  });
  const total = (allowance > 0 ? surveyed.trace.projectedSteps() : (chosen?.inspected?.projected ?? 1)) / RUNNING_SHARE;
  const outcome = yield* reporting(
    meter.run({
      ...program,
      options: { ...program.options, arch: program.options.arch ?? surveyed.arch, everySnapshot: true },
    }),
    () => meter.progress(total),
  );

  const { trace } = outcome;
  const subject = subjects.get(trace);
  // The estimate counts on running a host loop's rounds together, which only their real addresses can rule out.
  if (trace.reachedLimit && chosen && !subject && trace.faults.length === 0) {
    const shrinking = yield* reporting(findShrinking(program, surveyed, stepLimit, chosen.index), sizing);
    if (shrinking) return { reason: `it passes the limit of ${stepLimit.toLocaleString('en')} steps`, shrinking };
  }
  const listed = (launch: Launch | undefined): number =>
    launches.find((other) => launch && identityOf(launches, other) === identityOf(trace.launches, launch))?.index ?? 0;
  const seen = {
    faults: trace.faults.map(({ moment: _moment, ...fault }) => ({
      ...fault,
      launch: listed(trace.launches[fault.launch]),
    })),
    diagnostics: trace.diagnostics.filter((found) => !isFault(trace, found)),
    output: trace.output,
  };
  const own = trace.faults.flatMap((fault, index) =>
    fault.launch === subject?.running.launch.index ? { ...fault, index } : [],
  );
  const hasEnded = subject && !trace.faults.some(({ kind }) => kind === 'deadlock');
  const comparing = (): Progress => ({ done: RUNNING_SHARE, doing: 'Comparing with the reference' });
  const judged = hasEnded
    ? yield* reporting(
        judge(subject, settings, subject.instruction ?? instructionOf(surveyed.trace, chosen)),
        comparing,
      )
    : undefined;
  const judgement = judged === 'unlike' ? undefined : judged;
  subject?.goTo('after');
  const unchecked = [...uncheckedOf(outcome, subject), ...(hasEnded ? doubtsOf(settings, judged) : [])];
  const finding = subject && judgement && findingOf(kernel, subject, judgement);
  const isFaulty =
    (judgement?.summary.wrong ?? 0) > 0 || trace.diagnostics.some(({ severity }) => severity === 'error');
  const report: ExecutionReport = {
    ...seen,
    verdict: isFaulty ? 'faulty' : unchecked.length + trace.faults.length > 0 ? 'incomplete' : 'clean',
    unchecked,
    found: settings.reference === undefined || judgement?.turned.length ? finding : undefined,
    held,
    launches: launches.map(launchSummary),
    launch: subject && chosen.index,
    operands: subject ? summariesOf(subject) : [],
    comparison: judgement?.summary,
    notes: notesOf(trace, subject, judgement, settings),
  };
  return { outcome, report, finding, replayer: subject && new Replayer(subject, program, own, judgement) };
}
