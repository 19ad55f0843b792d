import { type Definition, fn } from '../../../cute/builtin.ts';
import { type Type, qualified } from '../../../machine/type.ts';
import { contextOf } from '../compile/context.ts';
import { unevaluatedResult } from '../compile/function.ts';
import { REFERENCE_CASTS } from '../compile/reference-cast.ts';

export const referenceFunctions: readonly Definition[] = [
  ...[...REFERENCE_CASTS].map(([name, cast]) =>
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
