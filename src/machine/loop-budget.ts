import { LIMITS } from './limits.ts';
import type { Machine } from './machine.ts';
import type { Span } from './span.ts';

// A run that skips no round could take minutes to use up its steps. These end it as soon as it is plain that it would.

/** A loop is judged after this many rounds, and again after as many more. */
const STRIDE = 256;
/** A loop whose rounds are long is also judged each time it has taken this many steps, once the run is long. */
const STEPS_PER_LOOK = 10_000;
const LONG_RUN = 1_000_000;
/** A spin on a flag takes few rounds, however long the other warps keep it waiting. */
const FEWEST_OPEN_ROUNDS = 1024;

/** The first rounds may cost more than the rest. So the fewer have been seen, the larger an excess must be to count. */
const marginAfter = (rounds: number): number => (rounds >= STRIDE ? 2 : rounds >= 3 ? 4 : 50);

const figure = (n: number): string => Math.round(n).toLocaleString('en');
/** By how much `--max-steps` has raised the limits. */
const roomOf = (m: Machine): number => Math.max(1, Math.round(m.stepLimit / LIMITS.steps.execute));

/** The limit on work that has no count, in words, if the run has passed it since its `work` was `since`. */
function passedLimit(m: Machine, since: number): string | undefined {
  const most = roomOf(m) * LIMITS.openWork;
  return m.work - since > most ? `the work of ${figure(most)} plain statements` : undefined;
}

/** The rounds to come, the next one included. Undefined if the loop has no count, and Infinity if its text has no way out. */
type Left = () => number | undefined;

/** One run of a loop or a grid. It must be closed. */
export class LoopBudget {
  private readonly outer: LoopBudget | undefined;
  private readonly steps: number;
  private readonly work: number;
  /** As of the start of the round that is running. */
  private done = 0;
  private spent = 0;
  private left: Left = () => 0;

  constructor(
    private readonly m: Machine,
    private readonly span: Span,
    private readonly unit: 'rounds' | 'blocks',
    /** False for a loop that hands control back between its rounds, as a generator's does. */
    private readonly nests = true,
  ) {
    this.steps = m.steps;
    this.work = m.work;
    this.outer = nests ? m.loopBudget : undefined;
  }

  /** Before each round. */
  check(done: number, left: Left): void {
    const { m } = this;
    if (this.nests) m.loopBudget = this;
    this.done = done;
    this.spent = m.steps - this.steps;
    this.left = left;
    if (done > 0 && done % STRIDE === 0) this.judge();
    if (m.steps < m.nextLook) return;
    m.nextLook = m.steps + STEPS_PER_LOOK;
    if (m.work > LONG_RUN) this.judgeNest(0, 0);
  }

  close(): void {
    if (this.nests) this.m.loopBudget = this.outer;
  }

  private judge(): void {
    const { m, done, spent } = this;
    const coming = this.left();
    if (coming !== undefined && coming < Infinity) {
      if ((spent / done) * coming > marginAfter(done) * m.stepLimit) this.refuse(coming);
      return;
    }
    const limit = done >= FEWEST_OPEN_ROUNDS && passedLimit(m, this.work);
    if (limit)
      this.stop(`this loop has no count, and passed the limit for such a loop: ${limit}. Is this loop endless?`);
  }

  /** Judges this loop and those around it. A first round is taken to cost `inner`, what the loop inside it will. */
  private judgeNest(inner: number, innerRounds: number): void {
    const { m, done, spent } = this;
    const coming = this.left() ?? 0;
    const limit = coming === Infinity && done > 1 && passedLimit(m, this.work);
    if (limit) this.stop(`this loop has no condition, break or return, and has done ${limit}. Is this loop endless?`);
    const rest = coming < Infinity ? (done > 0 ? spent / done : inner) * coming : 0;
    if (rest > marginAfter(done) * m.stepLimit && (done > 0 || innerRounds > 0)) this.refuse(coming);
    this.outer?.judgeNest(spent + Math.max(rest, inner), done || innerRounds);
  }

  private refuse(coming: number): never {
    const { m, done, unit } = this;
    m.span = this.span;
    return m.haltAtLimit(
      `these ${figure(done + coming)} ${unit} would pass the limit of ${figure(m.stepLimit)} steps. Make it smaller`,
    );
  }

  private stop(message: string): never {
    this.m.span = this.span;
    return this.m.halt(message);
  }
}

/** The calls of a function to itself, below one call from outside. */
export class Recursion {
  private calls = 0;

  constructor(private readonly work: number) {}

  count(m: Machine, name: string): void {
    const limit = ++this.calls % STRIDE === 0 ? passedLimit(m, this.work) : undefined;
    if (limit) m.halt(`\`${name}\` passed the limit for a recursion: ${limit}. Does this recursion end?`);
  }
}
