import type { Include } from '../../machine/include.ts';
import { LIMITS } from '../../machine/limits.ts';
import type { Outcome } from '../../machine/outcome.ts';
import type { RunOptions } from '../../machine/report.ts';
import type { Run } from '../../machine/signals.ts';
import type { Access } from '../../machine/trace.ts';
import { run } from '../../entries/run.ts';
import { buffersOf } from './operand.ts';
import type { Refusal, Shrinking } from './result.ts';

// Whether a problem is too large is told from an `inspect` run, whose cost does not grow with it.

export interface Program {
  readonly text: string;
  readonly options: RunOptions;
  readonly include?: Include;
}

/** A shrunken problem takes a few seconds. */
const COMFORTABLE_STEPS = 1_500_000;
const SIDES = [1024, 512, 256, 128, 64];

export function survey({ text, options, include }: Program): Run<Outcome> {
  return run(text, { ...options, firstEntryOnly: true }, 'inspect', include);
}

interface Size {
  readonly steps: number;
  readonly bytes: number;
}

/** Of the whole program, or up to the end of one launch. */
function sizeOf({ trace }: Outcome, last?: number): Size {
  const launches = last === undefined ? trace.launches : trace.launches.slice(0, last + 1);
  const buffers = new Set(launches.flatMap((launch) => buffersOf(launch).map(([buffer]) => buffer)));
  return {
    steps: (last === undefined ? undefined : trace.launches.at(last)?.inspected?.projected) ?? trace.projectedSteps(),
    bytes: [...buffers].reduce((sum, { bits }) => sum + (bits < Infinity ? bits / 8 : 0), 0),
  };
}

const fits = ({ steps, bytes }: Size, stepLimit: number): boolean =>
  steps <= stepLimit && bytes <= LIMITS.heldBytes.execute;

/** The steps for what follows the chosen launch. A benchmark checks a small problem, and then times many large ones. */
export function allowanceAfter(outcome: Outcome, chosen: number | undefined, stepLimit: number): number {
  const whole = sizeOf(outcome);
  if (!fits(whole, stepLimit)) return 0;
  if (stepLimit !== LIMITS.steps.execute) return stepLimit;
  // The estimate lacks the launches of a sweep that were left out.
  const rest = outcome.trace.launchesPassedOver > 0 ? 0 : whole.steps - sizeOf(outcome, chosen).steps;
  return Math.max(COMFORTABLE_STEPS, 3 * rest);
}

/** A number of a million or more is taken for an area, and a smaller one for a side. */
const capped = (size: number, side: number): number => Math.min(size, size >= 1e6 ? side * side : side);

const cap = (text: string, side: number): string =>
  text.replace(/\b\d{3,}\b/g, (size) => String(capped(Number(size), side)));

/** Such as `int m = 5120`, `#define N (1 << 24)`, `32 * 1024 * 1024`, `… : 512` or `m, n, k = 8192, 8192, 4096`. */
const SIZE =
  /(?<=(?:[=:,(]|#\s*define\s+\w+\s)\s*)(?:1\s*<<\s*(\d+)|\d+(?:\s*\*\s*\d+)+|\d{3,})(?=[uUlL]*\s*(?:[,;)]|\/\/|#|$))/g;
const SETS_SIZES =
  /(?:^|[\s,(])(?:[mnkl]|mnkl?|\w*(?:size|len|length|count|rows|cols|columns|width|height|elements|shape)|n[xyz]|[mnk]_\w+|\w+_[mnk])\b[\w\s,]*(?:=|\s\(?\d)/i;
/** The name of an option, as a parser of the command line is asked for it. */
const SIZE_FLAG = /\(\s*["'](?:--)?([mnk])["']\s*,/gi;
const IS_HARDWARE = /thread|block|tile|warp|smem|shared|stage|align/i;

function shrunkenText(text: string, side: number): Shrinking {
  const changed: number[] = [];
  const lines = text.split('\n').map((line, i) => {
    if (!SETS_SIZES.test(line) || IS_HARDWARE.test(line)) return line;
    return line.replace(SIZE, (written, power?: string) => {
      const size =
        power === undefined ? written.split('*').reduce((all, factor) => all * Number(factor), 1) : 2 ** Number(power);
      if (capped(size, side) === size) return written;
      if (!changed.includes(i + 1)) changed.push(i + 1);
      return String(capped(size, side));
    });
  });
  const where = `line${changed.length > 1 ? 's' : ''} ${changed.join(', ')}`;
  return { description: `sizes of at most ${side} on ${where}`, text: lines.join('\n') };
}

/** The ways that might make the problem smaller, the least intrusive first. */
function candidates({ text, options }: Program, { takesArgs }: Outcome, side: number): Shrinking[] {
  const [given, givenLets] = [options.args ?? [], options.lets ?? {}];
  const flags = new Set([...text.matchAll(SIZE_FLAG)].map(([, name]) => `--${name}=${side}`));
  const fresh = flags.size > 0 ? [...flags] : Array<string>(3).fill(String(side));
  const args = given.length > 0 ? given.map((arg) => cap(arg, side)) : fresh;
  const changed = Object.entries(givenLets).flatMap(([name, value]) =>
    cap(value, side) === value || IS_HARDWARE.test(name) ? [] : [[name, cap(value, side)] as const],
  );
  const lets = { ...givenLets, ...Object.fromEntries(changed) };
  const edited = shrunkenText(text, side);
  return [
    ...(takesArgs && args.join() !== given.join() ? [{ description: `the arguments ${args.join(' ')}`, args }] : []),
    ...(changed.length > 0 ? [{ description: changed.map((pair) => pair.join(' = ')).join(', '), lets }] : []),
    ...(edited.text === text ? [] : [edited]),
  ];
}

export function shrunken({ text, options, include }: Program, shrinking: Shrinking): Program {
  const { args = options.args, lets = options.lets } = shrinking;
  return { text: shrinking.text ?? text, options: { ...options, args, lets }, include };
}

const leavesBuffer = ({ pointer: { buffer }, instructions }: Access): boolean =>
  instructions.some(
    ({ at, mask, uncertain }) => !uncertain && mask.find(at, (bit) => bit < 0 || bit >= buffer.bits) >= 0,
  );

/** A problem that is smaller than a tile may leave its buffers, which would then look like the program's fault. */
const errorsOf = ({ trace }: Outcome): number =>
  trace.diagnostics.filter(({ severity }) => severity === 'error').length + trace.accesses.filter(leavesBuffer).length;

/**
 * A smaller problem that still launches the same kernels with no new error: the largest that is quick, or else that is quick up
 * to the launch `last`, or else the smallest that is within the limit.
 */
export function* findShrinking(
  program: Program,
  outcome: Outcome,
  stepLimit: number,
  last?: number,
): Run<Shrinking | undefined> {
  let [inPart, slow]: (Shrinking | undefined)[] = [];
  const errors = errorsOf(outcome);
  for (const side of SIDES) {
    for (const shrinking of candidates(program, outcome, side)) {
      const tried = yield* survey(shrunken(program, shrinking));
      const { length } = tried.trace.launches;
      if (errorsOf(tried) > errors) continue;
      if (length >= outcome.trace.launches.length && fits(sizeOf(tried), COMFORTABLE_STEPS)) return shrinking;
      if (length < (last === undefined ? outcome.trace.launches.length : last + 1)) continue;
      if (fits(sizeOf(tried, last), COMFORTABLE_STEPS)) inPart ??= shrinking;
      else if (fits(sizeOf(tried, last), stepLimit)) slow = shrinking;
    }
  }
  return inPart ?? slow;
}

const roughly = (steps: number): string => Number(steps.toPrecision(2)).toLocaleString('en');

/** `last` is the index of the launch after which the program may be stopped. */
export function* refusalOf(
  program: Program,
  outcome: Outcome,
  stepLimit: number,
  last?: number,
): Run<Refusal | undefined> {
  const size = sizeOf(outcome, last);
  if (fits(size, stepLimit)) return undefined;
  const reason =
    size.steps > stepLimit
      ? `it would take about ${roughly(size.steps)} steps, and the limit is ${stepLimit.toLocaleString('en')}`
      : `its tensors take ${Math.ceil(size.bytes / 2 ** 20)} MB, and the limit is ${LIMITS.heldBytes.execute / 2 ** 20} MB`;
  return { reason, shrinking: yield* findShrinking(program, outcome, stepLimit, last) };
}
