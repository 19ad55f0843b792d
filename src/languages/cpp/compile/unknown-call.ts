import { bothWays } from '../../../machine/branch.ts';
import { forget, forgetReachable, load } from '../../../machine/memory.ts';
import { drain } from '../../../machine/signals.ts';
import { Cell, type Result, Stored, Struct, Unknown } from '../../../machine/value.ts';
import type { Cause } from '../../../tensor/cause.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import type { FunctionDecl } from '../syntax/ast.ts';
import { isReference, walk } from '../syntax/walk.ts';
import { recordOf } from '../types/member-lookup.ts';
import { Closure } from '../types/scope.ts';
import type { Context } from './context.ts';

function mayChange(decl: FunctionDecl | undefined, position: number): boolean {
  const type = decl?.params.at(position)?.type;
  return !decl || (type?.kind === 'reference' && isReference(type) && type.of.kind !== 'const');
}

/** A benchmark or a thread calls the lambda that it is given, which may launch a kernel. */
function callBack({ m }: Context, lambda: Closure, cause: Cause): void {
  const [{ decl }] = lambda.candidates;
  let launches = false;
  walk(decl, ({ kind }) => void (launches ||= kind === 'launch'));
  if (decl.specifiers.includes('__device__') || (decl.params.length > 0 && !launches)) return;
  const args = decl.params.map(() => new Unknown(cause));
  drain(bothWays(m, cause, m.invoke(lambda, args)));
}

/**
 * Code that we cannot see may write through any pointer or tensor that it is given, and to any variable that it could
 * take by reference. `decl` says which those are, where the function is declared. A parser of options that changes `argc`
 * gets its address.
 */
export function callUnknown(cx: Context, callee: Unknown, args: readonly Result[], decl?: FunctionDecl): Unknown {
  const [{ m }, { cause }] = [cx, callee];
  if (m.launch) m.recorder.notFollowed(cause);
  else m.streams.awaitAll();
  const values = args.flatMap((arg) => (arg instanceof Stored && recordOf(arg) ? [] : [load(m, arg)]));
  if (!m.launch && m.mode === 'inspect' && m.unevaluated === 0)
    for (const value of values) if (value instanceof Closure) callBack(cx, value, cause);
  forgetReachable(m, [callee, ...values], cause);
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
