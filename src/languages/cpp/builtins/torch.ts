import { Pointer } from '../../../tensor/iterator.ts';
import { type Value, intValue } from '../../../machine/value.ts';
import { type Call, type Definition, fn } from '../../../cute/builtin.ts';
import { contextOf } from '../compile/context.ts';
import type { TranslationUnit } from '../syntax/ast.ts';
import { perNode } from '../syntax/walk.ts';

// What to assume of a `torch::Tensor` that nothing gives.

const COMPARED = /(?:==|\bcase) *(?:\w+::)*(?:ScalarType::|k)(Half|BFloat16|Float(?:16|32)?|Double)\b/g;

const cluesIn = perNode(({ sources }: TranslationUnit) => {
  const text = [...sources.values()].join('\n');
  const demands = [...text.matchAll(/\b(\w+)\.(?:dim|ndimension)\(\) *[=!]= *([1-8])\b/g)];
  const axes = [...text.matchAll(/\.(?:(?:size|stride)\(|sizes\(\)\[)([0-7])[)\]]/g)].map(([, axis]) => Number(axis));
  return {
    ranks: new Map(demands.reverse().map(([, name, rank]) => [name, Number(rank)])),
    compared: [...new Set([...text.matchAll(COMPARED)].map(([, name]) => name))].join(' '),
    highestRank: Math.max(1, ...new Set(axes)) + 1,
    isHalf: /\b(k?Half|kFloat16|half(_t)?)\b/.test(text) && !/\b(kFloat(32)?|ScalarType::Float)\b/.test(text),
  };
});

/** The rank that the text demands of this tensor, or else the highest that it uses for any. */
function likelyRank(c: Call): Value {
  const { ranks, highestRank } = cluesIn(contextOf(c.m).unit);
  return intValue(ranks.get(/\w*$/.exec(c.text(0))?.[0] ?? '') ?? highestRank);
}

/** The number of `ScalarType::Half`, if the text uses it and does not dispatch on float; else that of `Float`. */
function likelyType(c: Call): Value {
  return intValue(cluesIn(contextOf(c.m).unit).isHalf ? 5 : 6);
}

/** A third argument lists other element types, such as `Half Double`. A later call may add to them. */
function assume(c: Call): Value {
  const { inputs, globals } = contextOf(c.m);
  const guess = typeof c.args[1] === 'string' ? c.text(1) : String(c.number(1));
  const value = inputs.value(c.text(0), 'field', guess, globals, { others: [] });
  const names = c.args.length > 2 ? (c.text(2).match(/\w+/g) ?? []) : [];
  inputs.offer(
    c.text(0),
    names.map((name) => `torch::k${name}`),
  );
  return value;
}

function named(c: Call): Value {
  if (c.args[0] instanceof Pointer) c.args[0].buffer.name = c.text(1);
  return c.value(0);
}

export const torchFunctions: readonly Definition[] = [
  fn('__likely_rank(name)', '', likelyRank),
  fn('__likely_type()', '', likelyType),
  fn('__compared_types()', '', (c) => cluesIn(contextOf(c.m).unit).compared),
  fn('__assume(name, guess, [others])', '', assume),
  fn('__named(pointer, name)', '', named),
];
