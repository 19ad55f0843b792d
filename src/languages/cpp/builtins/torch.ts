import { Pointer } from '../../../tensor/iterator.ts';
import { type Value, intValue } from '../../../machine/value.ts';
import { type Call, type Definition, fn } from '../../../cute/builtin.ts';
import { contextOf } from '../compile/context.ts';

// What to assume of a `torch::Tensor` that nothing gives.

const textOf = (c: Call): string => contextOf(c.m).inputs.clues('').text;

/** The rank that the text demands of this tensor, or else the highest that it uses for any. */
function likelyRank(c: Call): Value {
  const text = textOf(c);
  const name = /\w*$/.exec(c.text(0))?.[0];
  const demanded = new RegExp(String.raw`\b${name}\.(?:dim|ndimension)\(\) *[=!]= *([1-8])\b`).exec(text);
  const axes = [...text.matchAll(/\.(?:(?:size|stride)\(|sizes\(\)\[)([0-7])[)\]]/g)].map(([, axis]) => Number(axis));
  return intValue(Number(demanded?.[1] ?? Math.max(1, ...new Set(axes)) + 1));
}

/** The number of `ScalarType::Half`, if the text uses it and does not dispatch on float; else that of `Float`. */
function likelyType(c: Call): Value {
  const text = textOf(c);
  return intValue(
    /\b(k?Half|kFloat16|half(_t)?)\b/.test(text) && !/\b(kFloat(32)?|ScalarType::Float)\b/.test(text) ? 5 : 6,
  );
}

function assume(c: Call): Value {
  const { inputs, globals } = contextOf(c.m);
  return inputs.value(c.text(0), 'field', typeof c.args[1] === 'string' ? c.text(1) : String(c.number(1)), globals);
}

function named(c: Call): Value {
  if (c.args[0] instanceof Pointer) c.args[0].buffer.name = c.text(1);
  return c.value(0);
}

export const torchFunctions: readonly Definition[] = [
  fn('__likely_rank(name)', '', likelyRank),
  fn('__likely_type()', '', likelyType),
  fn('__assume(name, guess)', '', assume),
  fn('__named(pointer, name)', '', named),
];
