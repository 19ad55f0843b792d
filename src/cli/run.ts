import { runSized } from '../analysis/execution/progress.ts';
import type { Progress, Refusal } from '../analysis/execution/result.ts';
import { pictureOfValue } from '../analysis/pictures/binding.ts';
import { isFault } from '../machine/fault.ts';
import { LIMITS } from '../machine/limits.ts';
import type { Outcome } from '../machine/outcome.ts';
import type { Trace } from '../machine/trace.ts';
import { Mask } from '../tensor/mask.ts';
import { pictureToSvg } from '../views/svg.ts';
import { pictureToTikz } from '../views/tikz.ts';
import { type Command, EXIT, parseCommandLine, wholeNumber } from './command.ts';
import { SOURCE_FLAGS, loadSource, printDiagnostics } from './source.ts';

/** The output, with our drawing wherever the program asked CuTe for one. */
function withDrawings(trace: Trace): string {
  let done = 0;
  const parts = trace.drawings.map(({ value, style, position }) => {
    const picture = pictureOfValue(trace, '', { value, mask: Mask.all(1) }, { binding: 0 });
    const before = trace.output.slice(done, position);
    done = position;
    return before + (style === 'svg' ? pictureToSvg(picture) : pictureToTikz(picture));
  });
  return parts.join('') + trace.output.slice(done);
}

export const STEP_FLAGS = { 'max-steps': { type: 'string' } } as const;

export function stepLimitOf({ 'max-steps': given }: { readonly 'max-steps'?: string }): number {
  return given === undefined ? LIMITS.steps.execute : wholeNumber(given, '--max-steps', 1e12);
}

const PROGRESS_MILLISECONDS = 500;

/** Runs to the end. A terminal is shown how far a long run has come. */
export function withProgress<T>(steps: Generator<Progress, T>): T {
  const start = performance.now();
  let shownAt = start;
  let step = steps.next();
  for (; !step.done; step = steps.next()) {
    if (!process.stderr.isTTY || performance.now() - shownAt < PROGRESS_MILLISECONDS) continue;
    shownAt = performance.now();
    process.stderr.write(`\r\x1b[K${Math.floor(100 * step.value.done)}% ${step.value.doing}`);
  }
  if (shownAt > start) process.stderr.write('\r\x1b[K');
  return step.value;
}

export function printRefusal({ reason, shrinking }: Refusal, how = ''): number {
  const offer = shrinking ? `Try ${shrinking.description}${how}` : 'Make its sizes smaller';
  process.stderr.write(
    `cutescope: the problem is too large to run: ${reason}. ${offer}. --max-steps raises the limit of steps.\n`,
  );
  return EXIT.finding;
}

/** Gives the exit status. */
export function printRunProblems({ trace, inputs }: Outcome): number {
  for (const { name, value, assumed } of inputs)
    if (assumed && value !== '') process.stderr.write(`assumed: ${name} = ${value}\n`);
  // Code that was not followed in a kernel turns the checks off, so the reason is worth showing.
  const showsAll = trace.outputIsPartial || [...trace.partlyFollowed].some(Boolean);
  const status = printDiagnostics(trace.diagnostics.filter(({ severity }) => severity !== 'info' || showsAll));
  return trace.outputIsPartial ? EXIT.finding : status;
}

export const runProgramCommand: Command = {
  name: 'run',
  usage: 'run FILE [--max-steps N] [OPTIONS]',
  summary: 'What the real program prints, with made-up addresses. Exit 1 on a race, a deadlock or a bad access.',
  async run(args) {
    const { values, words, rest } = parseCommandLine(args, { ...SOURCE_FLAGS, ...STEP_FLAGS });
    const outcome = withProgress(runSized(await loadSource(words, values, rest), stepLimitOf(values)));
    if ('reason' in outcome) return printRefusal(outcome);
    const { trace } = outcome;
    // A program that the compiler would refuse prints nothing. One that fails while it runs has printed up to there.
    const isRefused = trace.diagnostics.some(
      (found) =>
        found.severity === 'error' && !isFault(trace, found) && !found.message.endsWith(trace.haltedBy ?? '\0'),
    );
    if (!isRefused) process.stdout.write(withDrawings(trace));
    const status = printRunProblems(outcome);
    for (const [{ kernel }, { span, reason }] of trace.unchecked)
      process.stderr.write(
        `${span.file}:${span.line}:${span.column}: warning: \`${kernel}\` was not fully checked for faults: ${reason}\n`,
      );
    return status;
  },
};
