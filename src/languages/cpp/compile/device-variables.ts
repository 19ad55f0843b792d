import { perOwner } from '../../../machine/block.ts';
import { forget, forgetReachable } from '../../../machine/memory.ts';
import { Stored, type Value } from '../../../machine/value.ts';
import type { Buffer } from '../../../tensor/buffer.ts';
import type { Expr } from '../syntax/ast.ts';
import { type Node, walk } from '../syntax/walk.ts';
import { Namespace, type Scope } from '../types/scope.ts';
import type { Context } from './context.ts';

function variablesIn({ names }: Scope): Buffer[] {
  return [...names.values()].flatMap((place) => {
    if (place instanceof Namespace && place.scope && place.library === undefined) return variablesIn(place.scope);
    return place instanceof Stored && place.pointer.buffer.space === 'global' ? [place.pointer.buffer] : [];
  });
}

/** The `__device__`, `__managed__` and `__constant__` variables. */
export const deviceVariables = perOwner((cx: Context) => variablesIn(cx.globals));

function rootName(expr: Expr): string[] {
  if (expr.kind === 'index' || expr.kind === 'member') return rootName(expr.object);
  if (expr.kind === 'unary' || expr.kind === 'cast') return rootName(expr.operand);
  if (expr.kind === 'binary') return [...rootName(expr.left), ...rootName(expr.right)];
  return expr.kind === 'name' ? [expr.name] : [];
}

/** What the node writes, or hands to something that could. */
function exposedBy(node: Node): readonly Expr[] {
  if (node.kind === 'assign') return node.value.kind === 'name' ? [node.target, node.value] : [node.target];
  if (node.kind === 'increment' || (node.kind === 'unary' && node.op === '&')) return [node.operand];
  if (node.kind === 'call') return node.callee.kind === 'member' ? [node.callee, ...node.args] : node.args;
  if (node.kind === 'asm') return [...node.outputs, ...node.inputs].map(({ value }) => value);
  return node.kind === 'variable' && node.type.kind !== 'fundamental' ? (node.init?.args ?? []) : [];
}

const writtenByKernels = perOwner((cx: Context): Buffer[] => {
  const variables = deviceVariables(cx);
  const [written, constant] = [new Set<string>(), new Set<string>()];
  walk(variables.length > 0 && cx.unit.body, (node) => {
    if (node.kind === 'variable' && node.specifiers.includes('__constant__')) constant.add(node.name);
    if (node.kind !== 'function') return true;
    if (node.specifiers.some((word) => word === '__global__' || word === '__device__'))
      walk(node.body, (inner) =>
        exposedBy(inner)
          .flatMap(rootName)
          .forEach((name) => written.add(name)),
      );
    return false;
  });
  return variables.filter(({ name }) => written.has(name) && !constant.has(name));
});

/** After a launch of which some blocks were not run. */
export function forgetDeviceVariables(cx: Context, reason: string): void {
  if (cx.m.unevaluated > 0) return;
  // A kernel may write through a pointer that one of them holds, even through a constant one.
  const pointers = deviceVariables(cx).flatMap(({ objects }) => [...(objects?.values() ?? [])] as Value[]);
  forgetReachable(cx.m, pointers, reason);
  for (const buffer of writtenByKernels(cx)) forget(cx.m, buffer, reason);
}
