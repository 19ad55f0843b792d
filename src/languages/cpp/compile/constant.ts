import { CuteError } from '../../../algebra/error.ts';
import { isLayout } from '../../../algebra/layout.ts';
import { printed } from '../../../machine/printed.ts';
import { isStaticType, typeOf } from '../../../machine/type.ts';
import { Cell, type Result, type Value, isTupleValue } from '../../../machine/value.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import { type Expr, PRELUDE_FILE } from '../syntax/ast.ts';
import { perNode, walk } from '../syntax/walk.ts';
import { Overloads, type Scope } from '../types/scope.ts';
import type { Context } from './context.ts';
import { lookUp } from './name.ts';

// Where C++ asks for a constant. The interpreter knows every value, so it must take care to refuse what a compiler would.

/** The names whose values an expression reads: those under `decltype` and `sizeof` give only their types. */
const namesRead = perNode((root: Expr): readonly string[] => {
  const names: string[] = [];
  walk(root, (node) => {
    if (node.kind === 'name' && !node.scope && !node.args) names.push(node.name);
    return !['decltype', 'sizeof', 'alignof', 'lambda'].includes(node.kind);
  });
  return names;
});

function isRunTimeVariable(found: Result | undefined): boolean {
  if (!(found instanceof Cell) || found.constant) return false;
  const { value } = found;
  const held = value instanceof Tensor ? value.layout : value;
  return held instanceof Scalar || ((isTupleValue(held) || isLayout(held)) && !isStaticType(typeOf(held)));
}

/** Refuses a number that comes from a variable which is not `const`. `use` says what needs the constant. */
export function requireConstant(cx: Context, node: Expr, value: Value, scope: Scope, use: string): void {
  if (!(value instanceof Scalar) || value.constant || node.span.file === PRELUDE_FILE || cx.inputs.assuming) return;
  const found = namesRead(node).map((name) => [name, lookUp(cx, scope, name)] as const);
  const name = found.find(([, place]) => isRunTimeVariable(place))?.[0];
  // What a function of the program does with a tensor or a tuple may depend on its type alone.
  if (name === undefined || found.some(([, place]) => place instanceof Overloads)) return;
  throw new CuteError(
    `${use} needs a compile-time constant, but \`${cx.textOf(node.span)}\` (here ${printed(value, cx.m.mask.first)}) depends on the run-time value of \`${name}\`. Declare it constexpr, or make it static with Int<N>`,
  );
}

/** The static parts of CuTe's values are their types, so no assignment can change them. */
function staticPartsDiffer(held: Value, given: Value): boolean {
  if (typeof held === 'number') return given instanceof Scalar || (typeof given === 'number' && given !== held);
  if (isTupleValue(held) && isTupleValue(given))
    return held.length !== given.length || held.some((item, i) => staticPartsDiffer(item, given[i]));
  if (held instanceof Tensor && given instanceof Tensor) return staticPartsDiffer(held.layout, given.layout);
  return isLayout(held) && isLayout(given) && typeOf(held).name !== typeOf(given).name;
}

/** An assumed input may be static where the real one is not, so a paste that has any is given the benefit of the doubt. */
export function requireSameStaticParts(cx: Context, held: Value, given: Value): void {
  if (cx.inputs.assuming || !staticPartsDiffer(held, given)) return;
  throw new CuteError(
    `a value of type ${typeOf(given).name} does not fit the type ${typeOf(held).name}: what is static is part of the type. Declare a new variable with auto`,
  );
}
