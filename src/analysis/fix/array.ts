import type { Expr } from '../../languages/cpp/syntax/ast.ts';
import type { Node } from '../../languages/cpp/syntax/walk.ts';
import { ArrayType } from '../../machine/type.ts';
import { Pointer } from '../../tensor/iterator.ts';
import { type Element, type Shape, type Use, isWholeArray, useOf } from './array-use.ts';
import { Bounds } from './bounds.ts';
import { isOnlyCalled, whyNotEditable } from './callers.ts';
import { requireAllRead } from './hidden.ts';
import { exactly } from './interval.ts';
import { type Declaration, isExtern, isShared } from './names.ts';
import { type Field, fieldOf } from './objects.ts';
import { type Sink, sinksOf } from './pointer.ts';
import { flowOfSize } from './size-flow.ts';
import { stageOf } from './stages.ts';
import { type Program, refuse } from './subject.ts';
import { elementTypeOf, lengthsOf } from './type-size.ts';
import type { Launch } from '../../machine/trace.ts';

/** A name for an array from its first element on: its own, a pointer's, a shared address's or a parameter's. */
export interface Holder extends Shape {
  readonly declaration: Declaration;
  readonly mentions: readonly Expr[];
}

/** A use, with every place where what it gives reaches memory. */
export interface FollowedUse extends Use {
  readonly holder: Holder;
  readonly sinks: readonly Sink[];
}

/** An array with all its names, and every use of those but the ones that only pass it on under another name. */
export interface NamedArray {
  readonly element: Element;
  readonly holders: readonly Holder[];
  readonly uses: readonly FollowedUse[];
  /** Where its size or its type is taken. */
  readonly sizes: readonly Node[];
  readonly field?: Field;
  /** Other arrays that go to the same parameters, and so must be laid out alike. They are among the holders. */
  readonly siblings: readonly Declaration[];
  /** Pointers to its stages, whose names are among the holders. */
  readonly stages: readonly Use[];
}

export function pointersIn({ seen }: Program, declaration: Declaration, launch?: Launch): Pointer[] {
  return seen.valuesOf(declaration, launch).filter((value) => value instanceof Pointer);
}

/** The bits that each subscript of the name moves by. The run has no value for a field, nor at the top of a file. */
export function subscriptBits(
  program: Program,
  declaration: Declaration,
  elementBits: number,
  launch?: Launch,
): number[] {
  const [pointer] = pointersIn(program, declaration, launch);
  if (!pointer) {
    const bounds = new Bounds(program, launch);
    const inner = lengthsOf(declaration.type).slice(1);
    return inner.reduceRight(
      (bits, length) => [bits[0] * (length ? exactly(bounds.of(length)) : NaN), ...bits],
      [elementBits],
    );
  }
  const bits = [pointer.type.bits];
  for (let { type } = pointer; type instanceof ArrayType; type = type.of) bits.push(type.of.bits);
  return bits;
}

/** The variable that is initialised with the use. */
export function receiverOf({ source, names }: Program, { node }: Use): Declaration | undefined {
  const parent = source.parentOf(node);
  return parent?.kind === 'variable' ? names.at(parent) : undefined;
}

/** The variable or parameter that the use gives the whole array to, if it never stands for anything else. */
function aliasOf(
  program: Program,
  use: Use,
  whole: ReadonlySet<Node>,
  file: string | undefined,
): Declaration | undefined {
  const { source, names } = program;
  const parent = source.parentOf(use.node);
  const parameters = parent?.kind === 'call' ? names.parametersFor(parent, use.node) : [];
  const alias = receiverOf(program, use) ?? (parameters.length === 1 ? parameters[0] : undefined);
  if (!alias || names.isChanged(alias)) return undefined;
  const { scope: fn } = alias;
  if (file !== undefined && whyNotEditable(program, fn ?? alias.variable ?? use.node, file)) return undefined;
  if (alias.role !== 'parameter' || fn?.kind !== 'function') return alias;
  const position = fn.params.findIndex(({ name }) => name === alias.name);
  const isOwn = names.callsOf(fn).every((call) => whole.has(call.args[position]) && names.targetsOf(call).length === 1);
  return isOwn && isOnlyCalled(program, fn) ? alias : undefined;
}

/** The flat shared arrays that a parameter may also be given, through any number of calls. */
function siblingsAt({ names }: Program, param: Declaration, file: string): Declaration[] {
  const reached = new Set([param]);
  for (const { role, scope, name } of reached) {
    if (role !== 'parameter' || scope?.kind !== 'function') continue;
    const position = scope.params.findIndex((each) => each.name === name);
    for (const { args } of names.callsOf(scope))
      for (const given of args.slice(position, position + 1))
        names.meaningsOf(given).forEach((each) => reached.add(each));
  }
  return [...reached].filter(
    (each) => isShared(each) && !isExtern(each) && lengthsOf(each.type).length === 1 && each.span.file === file,
  );
}

function measureOf({ source }: Program, name: Expr): Node | undefined {
  return source.ancestorsOf(name).find(({ kind }) => kind === 'decltype' || kind === 'sizeof' || kind === 'alignof');
}

/**
 * Refuses unless every use of the array, run or not, can be followed to where it reaches memory. `leave` picks the uses
 * that belong to another array in the same storage. `reach` takes in its stages and its siblings, or the parameters of
 * functions that other sources may call too, which must then not be edited.
 */
export function namedArray(
  program: Program,
  root: Declaration,
  element: Element,
  leave: (use: Use) => boolean,
  reach?: 'stages' | 'headers',
): NamedArray {
  const widely = reach === 'stages';
  const { source, names } = program;
  const field = root.scope?.kind === 'struct' ? fieldOf(program, root) : undefined;
  const twin = root.scope ? undefined : root.uses.find((use) => !names.of(use));
  if (twin) refuse(`\`${root.name}\` on ${source.placeOf(twin.span)} may mean another variable`);
  const strides = subscriptBits(program, root, element.bits, element.launch).map((bits) => bits / element.bits);
  const holders: Holder[] = [
    { declaration: root, mentions: field?.uses ?? root.uses, strides, width: 1, isInteger: false },
  ];
  const sizes = (field?.sizes ?? []).filter(
    (size) => names.kernelsReaching(size).length > 0 || flowOfSize(program, size).stray,
  );
  const [pending, whole] = [new Map<Use, Holder>(), new Set<Node>()];
  const [siblings, stages] = [[] as Declaration[], [] as Use[]];
  const isArray = (use: Use): boolean => isWholeArray(use) || (widely && stageOf(program, use) !== undefined);
  for (const holder of holders) {
    requireAllRead(program, holder.declaration);
    for (const name of holder.mentions) {
      const [use, measure] = [useOf(program, name, holder, element), measureOf(program, name)];
      if (measure && use.strides.length > 0) sizes.push(measure);
      if (measure || leave(use)) continue;
      pending.set(use, holder);
      if (isArray(use)) whole.add(use.node);
    }
    // A parameter becomes a name of the array once all that it is given are known to be.
    for (const use of [...pending.keys()].filter(isArray)) {
      const call = widely ? source.parentOf(use.node) : undefined;
      for (const other of call?.kind === 'call'
        ? names.parametersFor(call, use.node).flatMap((param) => siblingsAt(program, param, root.span.file))
        : []) {
        const isAlike = other.type && source.textOf(elementTypeOf(other.type).span) === element.type;
        if (!isAlike || holders.some(({ declaration }) => declaration === other)) continue;
        siblings.push(other);
        holders.push({ ...holders[0], declaration: other, mentions: other.uses });
      }
      const alias = aliasOf(program, use, whole, reach === 'headers' ? undefined : root.span.file);
      const known = holders.find(({ declaration }) => declaration === alias);
      if (!alias || (known && known.strides.join() !== use.strides.join())) continue;
      pending.delete(use);
      if (!isWholeArray(use)) stages.push(use);
      if (!known)
        holders.push({
          declaration: alias,
          mentions: alias.uses,
          strides: use.strides,
          width: use.width,
          isInteger: use.isInteger,
        });
    }
  }
  const uses = [...pending].map(([use, holder]) => ({
    ...use,
    holder,
    sinks: sinksOf(program, use.node, use, element, root.span.file),
  }));
  return { element, holders, uses, sizes, field, siblings, stages };
}
