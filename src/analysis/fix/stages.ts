import type { Expr } from '../../languages/cpp/syntax/ast.ts';
import type { Launch } from '../../machine/trace.ts';
import type { Use } from './array-use.ts';
import { Bounds } from './bounds.ts';
import type { Edit } from './fix.ts';
import { statementAfter } from './insertions.ts';
import { exactly } from './interval.ts';
import type { Declaration } from './names.ts';
import { certainFactor, isConstant, requireAllInstances } from './sizes.ts';
import { startsBefore } from './source.ts';
import { type Program, refuse } from './subject.ts';

// A pointer such as `tiles + stage * BM * BK` can be indexed like the array itself, where the map of its indices
// repeats from one stage to the next.

function factorsOf(size: Expr): Expr[] {
  return size.kind === 'binary' && size.op === '*' ? [...factorsOf(size.left), ...factorsOf(size.right)] : [size];
}

/** The constant factors of the offset, if the use is a pointer to one stage of a flat array. */
export function stageOf(program: Program, { slots, strides, isInteger }: Use): Expr[] | undefined {
  const [slot] = slots;
  if (slots.length !== 1 || strides.length !== 1 || isInteger || slot.stride !== 1 || slot.parts.length !== 1)
    return undefined;
  const constants = factorsOf(slot.parts[0]).filter((size) => isConstant(program, size));
  return constants.length > 0 ? constants : undefined;
}

/** Refuses unless each stage starts at a multiple of `period`, and asserts that where it rests on other constants. */
export function stageEdits(
  program: Program,
  root: Declaration,
  stages: readonly Use[],
  launches: readonly (Launch | undefined)[],
  period: number,
): Edit[] {
  const { source, names } = program;
  return stages.flatMap((use) => {
    const [factors, place] = [stageOf(program, use) ?? [], source.placeOf(use.node.span)];
    const product = (of: (size: Expr) => number): number => factors.reduce((total, size) => total * of(size), 1);
    if (launches.some((launch) => product((size) => exactly(new Bounds(program, launch).of(size))) % period !== 0))
      refuse(`${place} takes a pointer into the array that is not at a multiple of ${period} elements`);
    if (product((size) => certainFactor(program, size)) % period === 0) return [];
    const declared = factors.flatMap((size) => [...names.ingredientsOf(size)].flatMap((node) => names.of(node) ?? []));
    const isVisible =
      root.variable &&
      source.functionOf(use.node) === source.functionOf(root.variable) &&
      declared.every(({ span, scope }) => !scope || startsBefore(span, root.span));
    if (!root.variable || !isVisible)
      refuse(`the pointer on ${place} may not be at a multiple of ${period} elements for other sizes`);
    for (const size of factors) requireAllInstances(program, size, `the pointer on ${place}`);
    const size = factors.map((each) => source.operand(each)).join(' * ');
    return statementAfter(
      source,
      root.variable,
      `static_assert(${size} % ${period} == 0, "each stage of ${root.name} must start where its index map repeats");`,
    );
  });
}
