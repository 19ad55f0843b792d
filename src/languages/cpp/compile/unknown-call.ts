import { forget, forgetReachable, load } from '../../../machine/memory.ts';
import { Cell, type Result, Stored, Struct, Unknown } from '../../../machine/value.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import type { FunctionDecl } from '../syntax/ast.ts';
import { isReference } from '../syntax/walk.ts';
import { recordOf } from '../types/member-lookup.ts';
import type { Context } from './context.ts';

function mayChange(decl: FunctionDecl | undefined, position: number): boolean {
  const type = decl?.params.at(position)?.type;
  return !decl || (type?.kind === 'reference' && isReference(type) && type.of.kind !== 'const');
}

/**
 * Code that we cannot see may write through any pointer or tensor that it is given, and to any variable that it could
 * take by reference. `decl` says which those are, where the function is declared. A parser of options that changes `argc`
 * gets its address.
 */
export function callUnknown({ m }: Context, { cause }: Unknown, args: readonly Result[], decl?: FunctionDecl): Unknown {
  if (m.launch) m.recorder.notFollowed(cause);
  const values = args.flatMap((arg) => (arg instanceof Stored && recordOf(arg) ? [] : [load(m, arg)]));
  forgetReachable(m, values, cause);
  if (m.unevaluated > 0) return new Unknown(cause);
  const changed = cause.reworded(`the call on line ${m.span.line} may change it: ${cause.text}`);
  args.forEach((arg, position) => {
    if (!mayChange(decl, position)) return;
    if (arg instanceof Stored && !arg.pointer.readOnly) forget(m, arg.pointer.buffer, changed);
    else if (arg instanceof Cell && !arg.constant && arg.name !== 'argc') forgetNumbers(arg);
  });
  return new Unknown(cause);

  /** A pointer is taken to stay where it points, since nearly every call is given some. */
  function forgetNumbers(cell: Cell): void {
    if (cell.memory || cell.value instanceof Scalar) forget(m, cell, changed);
    else if (cell.value instanceof Struct) for (const field of cell.value.fields.values()) forgetNumbers(field);
  }
}
