import { laneOf } from '../../algebra/lanes.ts';
import type { Expr } from '../../languages/cpp/syntax/ast.ts';
import { type Node, bareType } from '../../languages/cpp/syntax/walk.ts';
import { ArrayType } from '../../machine/type.ts';
import { Pointer } from '../../tensor/iterator.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { lengthsOf } from './allocation.ts';
import { type Use, isWholeArray, useOf } from './array-use.ts';
import type { Declaration } from './names.ts';
import type { Program } from './subject.ts';

/** A name for an array from its first element on: its own, a pointer's or a parameter's. */
export interface Holder {
  readonly declaration: Declaration;
  /** Of its subscripts, in elements of the array. */
  readonly strides: readonly number[];
}

/** An array with all its names, and every use of those but the ones that only pass it on under another name. */
export interface NamedArray {
  readonly holders: readonly Holder[];
  readonly uses: readonly Use[];
}

function constant(program: Program, node: Expr | undefined): number {
  if (node?.kind === 'integer') return Number(node.value);
  if (node?.kind === 'binary') {
    const [a, b] = [constant(program, node.left), constant(program, node.right)];
    const results: Record<string, number> = {
      '+': a + b,
      '-': a - b,
      '*': a * b,
      '/': Math.trunc(a / b),
      '<<': a << b,
    };
    return Number.isNaN(a + b) ? NaN : (results[node.op] ?? NaN);
  }
  const declaration = node && program.names.of(node);
  const [value] = declaration ? program.names.valuesOf(declaration) : [];
  return value instanceof Scalar ? laneOf(value.data, 0) : typeof value === 'number' ? value : NaN;
}

export function pointersIn({ names }: Program, declaration: Declaration): Pointer[] {
  return names.valuesOf(declaration).filter((value) => value instanceof Pointer);
}

/** The bits that each subscript of the name moves by. The run has no value for a field, nor at the top of a file. */
export function subscriptBits(program: Program, declaration: Declaration, elementBits: number): number[] {
  const [pointer] = pointersIn(program, declaration);
  if (!pointer) {
    const inner = lengthsOf(declaration.type).slice(1);
    return inner.reduceRight((bits, length) => [bits[0] * constant(program, length), ...bits], [elementBits]);
  }
  const bits = [pointer.type.bits];
  for (let { type } = pointer; type instanceof ArrayType; type = type.of) bits.push(type.of.bits);
  return bits;
}

export function isUnevaluated({ source }: Program, node: Node): boolean {
  return source.ancestorsOf(node).some(({ kind }) => kind === 'decltype' || kind === 'sizeof' || kind === 'alignof');
}

/** The variable that is initialised with the use. */
export function receiverOf({ source, names }: Program, { node }: Use): Declaration | undefined {
  const parent = source.parentOf(node);
  return parent?.kind === 'variable' ? names.at(parent.nameSpan) : undefined;
}

/** The pointer or parameter that the use gives the whole array to, if it never stands for anything else. */
function aliasOf(program: Program, use: Use, holders: readonly Holder[]): Declaration | undefined {
  const { source, names } = program;
  if (!isWholeArray(use)) return undefined;
  const parent = source.parentOf(use.node);
  const parameters = parent?.kind === 'call' ? names.parametersFor(parent, use.node) : [];
  const alias = receiverOf(program, use) ?? (parameters.length === 1 ? parameters[0] : undefined);
  if (!alias || pointersIn(program, alias).length === 0 || bareType(alias.type).kind === 'fundamental')
    return undefined;
  const isChanged = alias.uses.some((name) => {
    const above = source.parentOf(name);
    return above?.kind === 'increment' || (above?.kind === 'assign' && above.target === name);
  });
  if (isChanged) return undefined;
  if (alias.scope?.kind !== 'function' || parent?.kind !== 'call') return alias;
  const position = parent.args.findIndex((arg) => arg === use.node);
  const given = holders.flatMap(({ declaration, strides }) =>
    declaration.uses
      .map((name) => useOf(program, name, strides, NaN))
      .filter(isWholeArray)
      .map(({ node }) => node),
  );
  return names.callsOf(alias.scope).every(({ args }) => given.includes(args[position])) ? alias : undefined;
}

/** `leave` picks the uses that belong to another array in the same storage. */
export function namedArray(
  program: Program,
  root: Declaration,
  elementBits: number,
  leave: (use: Use) => boolean,
): NamedArray {
  const holderOf = (declaration: Declaration): Holder => ({
    declaration,
    strides: subscriptBits(program, declaration, elementBits).map((bits) => bits / elementBits),
  });
  const holders = [holderOf(root)];
  const uses: Use[] = [];
  for (const { declaration, strides } of holders) {
    for (const name of declaration.uses) {
      const use = useOf(program, name, strides, elementBits);
      if (isUnevaluated(program, name) || leave(use)) continue;
      const alias = aliasOf(program, use, holders);
      if (!alias) uses.push(use);
      else if (!holders.some((holder) => holder.declaration === alias)) holders.push(holderOf(alias));
    }
  }
  return { holders, uses };
}
