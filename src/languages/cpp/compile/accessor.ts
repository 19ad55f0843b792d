import type { Machine } from '../../../machine/machine.ts';
import { Cell, type Result, Stored, Struct, plainNumber } from '../../../machine/value.ts';
import { withConst } from '../../../machine/view.ts';
import { ULONG } from '../../../numerics/scalar-type.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { type FunctionDecl, PRELUDE_FILE } from '../syntax/ast.ts';
import { isReference, perNode, plainName } from '../syntax/walk.ts';
import type { Overloads } from '../types/scope.ts';

// `v[i]` and `v.size()` on the library's containers are most of what a host loop does, so they are not run as calls.

/** The field that a method gives as it is, or that it indexes with its parameter. */
const fieldGiven = perNode(({ name, body, params, returns, span }: FunctionDecl): string | undefined => {
  const [only, ...rest] = body?.body ?? [];
  const value = span.file === PRELUDE_FILE && only?.kind === 'return' && rest.length === 0 ? only.value : undefined;
  if (name === 'size' && params.length === 0) return plainName(value);
  const indexes = value?.kind === 'index' && params.length === 1 && plainName(value.index) === params[0].name;
  return indexes && returns && isReference(returns) ? plainName(value.object) : undefined;
});

/** Undefined if the call has to be run. */
export function accessed(m: Machine, { candidates, self }: Overloads, args: readonly Result[]): Result | undefined {
  if (candidates.length !== 1 || !(self instanceof Cell && !self.memory && self.value instanceof Struct))
    return undefined;
  const [{ decl }] = candidates;
  const cell = args.length === decl.params.length ? self.value.fields.get(fieldGiven(decl) ?? '') : undefined;
  const field = cell?.memory ? undefined : cell?.value;
  if (args.length === 0) return field instanceof Scalar && field.type === ULONG ? field : undefined;
  const index = plainNumber(args[0]);
  const isPlain = field instanceof Pointer && index?.type.category === 'integer' && !index.wide;
  return isPlain ? new Stored(withConst(field.element(index.data), self.constant), m.span) : undefined;
}
