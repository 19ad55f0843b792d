import { type Type, referenceOf } from '../../../machine/type.ts';
import { type Result, isRef } from '../../../machine/value.ts';
import { isReadOnly, requalified } from '../../../machine/view.ts';

// The functions that only change how their argument is referred to. They do not read it, so they take it as it is.

const moved = (x: Result): Result => (isRef(x) ? requalified(x, isReadOnly(x), true) : x);

type Cast = (x: Result, type: Type | undefined) => Result;

export const REFERENCE_CASTS: ReadonlyMap<string, Cast> = new Map<string, Cast>([
  ['move', moved],
  ['forward', (x, type) => (type && referenceOf(type) === '&' ? x : moved(x))],
  ['as_const', (x) => (isRef(x) ? requalified(x, true) : x)],
]);
