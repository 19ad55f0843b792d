import { LIMITS } from './limits.ts';
import type { Machine } from './machine.ts';
import type { Span } from './span.ts';

/** The rounds that are run before any judgement, and between two. */
const STRIDE = 256;
/** A spin on a flag takes few rounds, however long the other warps keep it waiting. */
const FEWEST_TIMED_ROUNDS = 1024;

const figure = (n: number): string => Math.round(n).toLocaleString('en');

/** Ends a loop or a grid that cannot finish, long before it has used up the run's steps. For runs that skip no round. */
export class Pace {
  private readonly steps: number;
  private started: number | undefined;

  constructor(
    private readonly m: Machine,
    private readonly span: Span,
    private readonly unit: 'rounds' | 'blocks',
  ) {
    this.steps = m.steps;
  }

  /** `left` gives the rounds to come, or undefined if the loop has no count. */
  check(done: number, left: () => number | undefined): void {
    if (done === 0 || done % STRIDE !== 0) return;
    const { m, unit } = this;
    const coming = left();
    const seconds = (performance.now() - (this.started ??= performance.now())) / 1000;
    const needed = ((m.steps - this.steps) / done) * (coming ?? 0);
    const stop = (message: string): never => {
      m.span = this.span;
      return m.halt(message);
    };
    // The first rounds may cost more than the rest, so only a large excess counts.
    if (needed > 2 * m.stepLimit)
      stop(
        `these ${figure(done + (coming ?? 0))} ${unit} would pass the limit of ${figure(m.stepLimit)} steps. Make it smaller`,
      );
    const room = Math.max(1, Math.round(m.stepLimit / LIMITS.steps.execute));
    const [mostRounds, mostSeconds] = [room * LIMITS.openRounds, room * LIMITS.openSeconds];
    if (coming === undefined && (done >= mostRounds || (done >= FEWEST_TIMED_ROUNDS && seconds > mostSeconds)))
      stop(
        `this loop has no count, and passed the limit for such a loop: ${figure(mostRounds)} rounds, or ${mostSeconds} seconds. Is this loop endless?`,
      );
  }
}
