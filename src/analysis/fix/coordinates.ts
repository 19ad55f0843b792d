import { plainPart } from '../../algebra/layout.ts';
import { isTuple } from '../../algebra/tree.ts';
import type { Expr } from '../../languages/cpp/syntax/ast.ts';
import type { Node } from '../../languages/cpp/syntax/walk.ts';
import { Bounds } from './bounds.ts';
import { isWithin } from './interval.ts';
import { isKernel } from './names.ts';
import type { NodeOf } from './source.ts';
import { type Program, refuse } from './subject.ts';
import type { Roots } from './tensor-roots.ts';

// CuTe lets a coordinate run past its mode and into the next row, where it would meet the padding.

/** Undefined unless the tensor is as `make_tensor` made it, with a number for each mode, and the coordinates have bounds. */
function staysInShape(program: Program, roots: Roots, tensor: Expr, coordinates: readonly Expr[]): boolean | undefined {
  const { names, seen } = program;
  const made = names.of(tensor)?.value;
  const shapes = (made ? roots.at(made.span) : []).map(({ tensor: { layout } }) => plainPart(layout).shape);
  const [shape] = shapes;
  if (!shape || !isTuple(shape) || shape.length !== coordinates.length) return undefined;
  if (shapes.some((other) => String(other) !== String(shape))) return undefined;
  const launches = names.kernelsReaching(tensor).flatMap(({ name }) => seen.launchesOf(name));
  const answers = coordinates.flatMap((coordinate, mode) =>
    launches.map((launch) => {
      const [bound, extent] = [new Bounds(program, launch).of(coordinate), shape[mode]];
      if (coordinate.kind === 'name' && coordinate.name === '_') return true;
      return typeof extent === 'number' && bound[1] < Infinity ? isWithin(bound, extent) : undefined;
    }),
  );
  return answers.includes(false) ? false : answers.every(Boolean) || undefined;
}

/** Whether the run shows all values of the coordinates: it came here, and no block, argument or data could give others. */
function isShownByRun({ names, source, seen }: Program, use: Node, coordinates: readonly Expr[]): boolean {
  const holder = source.ancestorsOf(use).find(({ kind }) => ['expression', 'variable', 'conditional'].includes(kind));
  const hasRun =
    seen.accessesAt(use).length > 0 || seen.hasRun((holder && holder.kind !== 'conditional' ? holder : use).span);
  const isInput = (node: Node): boolean => {
    const { role, scope, type } = names.of(node) ?? {};
    const isArgument = role === 'parameter' && scope?.kind === 'function' && isKernel(scope);
    // A layout or a tiled copy comes as an argument of a deduced type, and is known at compile time.
    const isTyped = type && names.of(type)?.role === 'template parameter';
    return (node.kind === 'name' && node.name === 'blockIdx') || node.kind === 'index' || (isArgument && !isTyped);
  };
  const parts = new Set<Node>(coordinates);
  for (const part of hasRun ? parts : []) {
    for (const node of names.ingredientsOf(part)) {
      if (isInput(node)) return false;
      const { scope, uses = [] } = names.of(node) ?? {};
      if (scope?.kind === 'loop' && scope.condition) parts.add(scope.condition);
      for (const change of uses.map((each) => names.changeOf(each))) if (change) parts.add(change);
    }
  }
  return hasRun;
}

export function requireInShape(program: Program, roots: Roots, use: NodeOf<'call' | 'index'>): void {
  const [tensor, coordinates] = use.kind === 'call' ? [use.callee, use.args] : [use.object, [use.index]];
  if (!(staysInShape(program, roots, tensor, coordinates) ?? isShownByRun(program, use, coordinates)))
    refuse(`the coordinates on ${program.source.placeOf(use.span)} may run past the end of a row`);
}
