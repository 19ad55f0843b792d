import { sizeOf, warningsOf } from '../evaluator.ts';
import { CuteError } from '../error.ts';
import { count } from '../format.ts';
import type { Dynamic } from '../int.ts';
import { describeDynamic } from '../int.ts';
import { rightInverse } from '../inverse.ts';
import type { Layout } from '../layout.ts';
import { type AnyLayout, plainPart } from '../layout.ts';
import { runTimeOne } from '../recast.ts';
import { type Term, mapDynamic } from '../term.ts';
import { maxCommonVector } from '../vector.ts';

// Advice names the run-time integers that make a result worse than it is with the same numbers static.

/** The operands with every known run-time integer made static, but for `keep`. */
function frozen<T extends Term>(operands: T, keep?: Dynamic): T {
  return mapDynamic(operands, (n) => (n === keep || Number.isNaN(n.value) ? n : n.value));
}

function dynamicsIn(operands: Term): Dynamic[] {
  const found = new Set<Dynamic>();
  mapDynamic(operands, (n) => (found.add(n), n));
  return [...found];
}

const MOST_SUSPECTS = 16;
const MOST_NAMED = 4;

/** The run-time integers that spoil the result even when all others are static; failing that, all of them. */
function blame<T extends Term>(operands: T, spoiled: (operands: T) => boolean): string {
  const suspects = dynamicsIn(operands).slice(0, MOST_SUSPECTS);
  const alone = suspects.filter((n) => spoiled(frozen(operands, n)));
  const names = [...new Set((alone.length > 0 ? alone : suspects).map((n) => describeDynamic(n)))];
  const shown = names.length > MOST_NAMED ? [...names.slice(0, MOST_NAMED - 1), 'others'] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join();
}

export function adviseRightInverse(layout: AnyLayout): readonly string[] {
  return warningsOf(() => {
    const plain = plainPart(layout);
    const reach = (of: Layout): number => sizeOf(rightInverse(of));
    const [have, could] = [reach(plain), reach(frozen(plain))];
    if (have >= could) return [];
    const one = runTimeOne(plain);
    const cause = one && have === 1 ? describeDynamic(one) : blame(plain, (variant) => reach(variant) < could);
    return [
      `The right inverse covers only ${have} of the ${could} offsets that it could, because CuTe cannot follow the strides past ${cause}. Use static integers there.`,
    ];
  });
}

/** A run-time extent or leading dimension is usual. A run-time stride of 1 is nearly always a slip. */
export function adviseCommonVector(a: AnyLayout, b: AnyLayout): readonly string[] {
  return warningsOf(() => {
    const one = runTimeOne(plainPart(a)) ?? runTimeOne(plainPart(b));
    if (!one) return [];
    const [have, could] = [maxCommonVector(a, b), maxCommonVector(frozen(a), frozen(b))];
    if (have >= could) return [];
    return [
      `The common vector has ${count(have, 'element')} where it could have ${could}, because a stride is ${describeDynamic(one)}. Write it as _1, and keep the extent of that mode static too.`,
    ];
  });
}

/** For an operation that `check` finds wrong: whether static integers would have fixed it, or have been refused. */
export function adviseStatic<A extends Term, B extends Term>(
  a: A,
  b: B,
  operation: (a: A, b: B) => Term,
  check: (a: A, b: B) => readonly string[],
): readonly string[] {
  const operands = [a, b] as const;
  const wrong = ([x, y]: typeof operands): boolean => check(x, y).length > 0;
  if (dynamicsIn(operands).length === 0 || !wrong(operands) || wrong(frozen(operands))) return [];
  const cause = `The result is wrong because of ${blame(operands, wrong)}`;
  try {
    operation(frozen(a), frozen(b));
    return [`${cause}: with static integers it is right.`];
  } catch (error) {
    if (!(error instanceof CuteError)) throw error;
    return [`${cause}, which CuTe does not check. With static integers it refuses: ${error.message}.`];
  }
}
