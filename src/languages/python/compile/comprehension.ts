import { type Paused, type Step, after, afterTick } from '../../../machine/step.ts';
import type { Value } from '../../../machine/value.ts';
import { namesIn } from '../syntax/assigned.ts';
import type { Of } from '../syntax/ast.ts';
import { compileTarget } from './assignment.ts';
import { type Code, type Next, repeatedly, withValue } from './code.ts';
import { setOf, tableOf } from './collection.ts';
import type { Context } from './context.ts';
import { compileExpression } from './expression.ts';
import { drained, streamOf } from './iteration.ts';
import { holds } from './operator.ts';
import { Scope } from './scope.ts';
import { Symbols } from './symbols.ts';
import { List, type Pair, Stream } from './value.ts';

/** One `for` of a comprehension, given an item. Gives what the next `for` goes over, or the result, or undefined if an `if` fails. */
type Level = Next<Value, Value | undefined>;

function compileLevels(symbols: Symbols, { clauses, item }: Of<'comprehension'>): Level[] {
  const levels: Level[] = [];
  let rest: Code<Value | undefined> = compileExpression(symbols, item);
  for (const [i, { target, value }] of [...clauses.entries()].reverse()) {
    const next = rest;
    if (target) {
      const store = compileTarget(symbols, target);
      const resume = (cx: Context, scope: Scope, step: Paused<void>): ReturnType<Level> =>
        after(step, () => next(cx, scope));
      levels.unshift((cx, scope, each) => {
        const step = store(cx, scope, each);
        return step ? resume(cx, scope, step) : next(cx, scope);
      });
      if (i > 0) rest = compileExpression(symbols, value);
    } else {
      const test = withValue(compileExpression(symbols, value), (cx, _scope, condition) => holds(cx, condition));
      rest = withValue(test, (cx, scope, passes) => (passes ? next(cx, scope) : undefined));
    }
  }
  return levels;
}

/** The library's short comprehensions stand for single operations, and are not counted as steps. */
const FREE_ITEMS = 32;

function itemsFrom(cx: Context, scope: Scope, levels: readonly Level[], first: Stream): Stream {
  const streams = [first];
  let free = scope.frame.isLibrary ? FREE_ITEMS : 0;
  let made: Value | undefined;
  const give = (value: Value | undefined): Step<boolean> => {
    if (value === undefined) return true;
    if (streams.length < levels.length) return after(streamOf(cx, value), (stream) => streams.push(stream) > 0);
    made = value;
    return false;
  };
  const take = (item: Value | undefined): Step<boolean> => {
    if (item === undefined) return (streams.pop(), streams.length > 0);
    return after(levels[streams.length - 1](cx, scope, item), give);
  };
  const turn = (): Step<boolean> => streams.length > 0 && after(streams[streams.length - 1].next(), take);
  const counted = (): Step<boolean> => (free-- <= 0 && cx.m.spend(1) ? afterTick(turn) : turn());
  const result = (): Value | undefined => made;
  return new Stream(() => ((made = undefined), after(repeatedly(counted), result)));
}

export function compileComprehension(outer: Symbols, node: Of<'comprehension'>): Code {
  const { makes, clauses } = node;
  const symbols = new Symbols('comprehension', outer.isLibrary, outer);
  for (const { target } of clauses) for (const name of namesIn(target)) symbols.slotOf(name);
  const levels = compileLevels(symbols, node);
  const first = withValue(compileExpression(outer, clauses[0].value), (cx, _scope, source) => streamOf(cx, source));
  const stream = withValue(first, (cx, scope, source) =>
    itemsFrom(cx, new Scope(symbols, scope.frame, scope, cx.threads), levels, source),
  );
  if (makes === 'generator') return stream;
  const all = withValue(stream, (_cx, _scope, source) => drained(source));
  return withValue(all, (cx, _scope, items) =>
    makes === 'list'
      ? new List(items)
      : makes === 'set'
        ? setOf(cx, items)
        : tableOf(cx, 'dict', items as unknown as Pair[]),
  );
}
