import type { Span } from '../../machine/span.ts';
import type { Round } from '../../machine/trace.ts';
import type { Excerpts } from './excerpts.ts';

/** nvcc unrolls a loop by itself if a round has about this many statements or fewer: 44 mostly, and 80 never. */
const MOST_STEPS = 64;

const NEVER = /\bunroll\s*[(=]?\s*1\b|NO_UNROLL/;
const ALWAYS = /unroll|range_constexpr/i;

/** The line before a loop, and its own first line. */
function headOf(excerpts: Excerpts, { file, line }: Span): string {
  return excerpts.of({ file, line: Math.max(1, line - 1), column: 1, endLine: line }).replace(/\/\/.*/g, '');
}

const chainOf = (round: Round | undefined): Round[] => (round ? [...chainOf(round.outer), round] : []);

/** Whether two rounds end up in one stretch of code: the outermost loop in which they differ has to be unrolled. */
export function areUnrolled(excerpts: Excerpts, first: Round | undefined, second: Round | undefined): boolean {
  const others = chainOf(second);
  const own = chainOf(first);
  const depth = own.findIndex((round, i) => round !== others[i]);
  const [a, b] = [own[depth], others[depth]];
  if (!a || !b || a.loop !== b.loop || a.index === b.index) return true;
  const head = headOf(excerpts, a.loop);
  return !NEVER.test(head) && (ALWAYS.test(head) || (a.start - b.start) / (a.index - b.index) <= MOST_STEPS);
}
