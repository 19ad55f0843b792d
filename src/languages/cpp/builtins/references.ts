import { type Definition, fn } from '../../../cute/builtin.ts';
import { type Type, qualified, referenceOf } from '../../../machine/type.ts';
import { type Result, isRef } from '../../../machine/value.ts';
import { isReadOnly, requalified } from '../../../machine/view.ts';
import { contextOf } from '../compile/context.ts';
import { unevaluatedResult } from '../compile/function.ts';

// The functions that only change how their argument is referred to. They do not read it, so they take it as it is.

const moved = (x: Result): Result => (isRef(x) ? requalified(x, isReadOnly(x), true) : x);

type Cast = (x: Result, type: Type | undefined) => Result;

const CASTS: ReadonlyMap<string, Cast> = new Map<string, Cast>([
  ['move', moved],
  ['forward', (x, type) => (type && referenceOf(type) === '&' ? x : moved(x))],
  ['as_const', (x) => (isRef(x) ? requalified(x, true) : x)],
]);

export const castOf = (name: string): Cast | undefined => CASTS.get(name);

export const referenceFunctions: readonly Definition[] = [
  ...[...CASTS].map(([name, cast]) =>
    fn(`${name}${name === 'forward' ? '<T>' : ''}(x)`, 'As in C++.', (c) =>
      cast(c.refs[0] ?? c.value(0), c.templateArgs[0] as Type),
    ),
  ),
  fn('declval<T>()', 'Any value of the type, for use in decltype.', (c) => {
    c.type(0);
    const type = c.templateArgs[0] as Type;
    return unevaluatedResult(contextOf(c.m), qualified(type, false, '&&'));
  }),
].map((definition) => ({ ...definition, keepsQualifiers: true }));
