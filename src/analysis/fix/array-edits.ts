import type { Expr } from '../../languages/cpp/syntax/ast.ts';
import { type Node, walk } from '../../languages/cpp/syntax/walk.ts';
import { encloses } from '../../machine/span.ts';
import { lengthened, isExtern, isShared, lengthsOf, requireSettled } from './allocation.ts';
import type { Use } from './array-use.ts';
import { type NamedArray, isUnevaluated, receiverOf } from './array.ts';
import type { Edit } from './fix.ts';
import { follow, whyUnseen } from './flow.ts';
import { flatEdits, indexFunction, subscriptEdits } from './index-edits.ts';
import { type Padding, type Remap, changedBits } from './remap.ts';
import { startsBefore } from './source.ts';
import { type Member, type Program, refuse } from './subject.ts';

/** Whether the run went through the statement that holds the use. */
function hasRun(program: Program, use: Use): boolean {
  const { source, names, trace } = program;
  const ancestors = source.ancestorsOf(use.node);
  const statement = ancestors.find(({ kind }) => ['expression', 'variable', 'asm', 'return'].includes(kind));
  const variable = statement?.kind === 'variable' ? names.at(statement.nameSpan) : receiverOf(program, use);
  if (variable) return names.valuesOf(variable).length > 0;
  const { span } = statement ?? use.node;
  const paths = [...trace.accesses, ...trace.bindings];
  const target =
    statement?.kind === 'expression' && statement.value.kind === 'assign' && names.of(statement.value.target);
  if (target && names.valuesOf(target).length > 0) return true;
  return paths.some((item) => [item, ...item.path.chain()].some((place) => encloses(span, place.span)));
}

/** Refuses the addresses that are taken of the array, unless the check of the run covers what is done with them. */
function requireFollowed(program: Program, array: NamedArray, members: readonly Member[], remap: Remap): void {
  const { source, names } = program;
  for (const use of array.uses.filter(({ isElement }) => !isElement)) {
    const flow = follow(source, names, [use.node]);
    const place = source.placeOf(use.node.span);
    const unseen = whyUnseen(source, flow);
    if (unseen) refuse(unseen);
    const isAtomic = /^atomic/.test(source.textOf(source.parentOf(use.node)?.span ?? use.node.span));
    if (!isAtomic && !hasRun(program, use))
      refuse(`${place} takes a pointer into the array, and this run does not reach it`);
    const unknown = members.some(({ access }) => access.unknown !== undefined);
    if (flow.moved && (remap.kind !== 'padding' || unknown))
      refuse(
        `${place} takes a pointer into the array, from which ${source.placeOf(flow.moved.span)} goes on to other elements`,
      );
  }
}

/** The mentions of the array that the syntax lacks: in the body of a macro, or in a branch that `#if` leaves out. */
function hiddenMentions({ source }: Program, { holders }: NamedArray): number[] {
  const read = new Set(
    source.nodes.flatMap((node) => {
      const spans = [
        ...(node.kind === 'name' || node.kind === 'member' ? [node.span] : []),
        ...('nameSpan' in node ? [node.nameSpan] : []),
        ...(node.kind === 'function' ? node.params.map(({ span }) => span) : []),
      ];
      return spans.map(({ endLine, endColumn }) => `${endLine}:${endColumn}`);
    }),
  );
  return holders.flatMap(({ declaration: { name, span, scope } }) =>
    source.tokens.flatMap((token, i) => {
      const isInScope =
        !startsBefore(token, span) && (!scope || scope.kind === 'struct' || encloses(scope.span, token));
      return token.text === name && isInScope && !read.has(`${token.endLine}:${token.endColumn}`) ? [i] : [];
    }),
  );
}

function refuseHidden({ source }: Program, at: number | undefined): void {
  if (at !== undefined)
    refuse(`${source.placeOf(source.tokens[at])} uses the array in a macro, or in a branch that #if leaves out`);
}

/** Whether the use has one index for the whole array. */
function isFlat({ slots }: Use, rank: number): boolean {
  return slots.length === 0 || (slots.length === 1 && (rank === 1 || slots[0].flattened));
}

function rankOf({ holders }: NamedArray, { name }: Use): number {
  return holders.find(({ declaration }) => declaration.uses.includes(name))?.strides.length ?? 1;
}

function withFlatUses(program: Program, array: NamedArray, remap: Remap, other: (use: Use) => Edit[]): Edit[] {
  const flat = array.uses.filter((use) => isFlat(use, rankOf(array, use)));
  const fn = indexFunction(program, { ...array, uses: flat }, remap);
  const mapped = flat.flatMap((use) => flatEdits(program, array, use, remap, fn));
  const rest = array.uses.filter((use) => !flat.includes(use)).flatMap(other);
  return [...(mapped.length > 0 ? fn.definition : []), ...mapped, ...rest];
}

function requireSettledLengths(program: Program, { holders }: NamedArray): void {
  const { name, type } = holders[0].declaration;
  for (const length of lengthsOf(type)) if (length) requireSettled(program, length, `the size of \`${name}\``);
}

/** The lowest set bit of `run` is the longest run of elements that stays together. */
function requireWhole({ source }: Program, { uses }: NamedArray, run: number): void {
  const wide = uses.find(({ isElement, width }) => isElement && !(width <= (run & -run)));
  if (wide) refuse(`${source.placeOf(wide.node.span)} uses the array as a type that this may split`);
}

export function xorEdits(program: Program, array: NamedArray, members: readonly Member[], remap: Remap): Edit[] {
  requireSettledLengths(program, array);
  requireFollowed(program, array, members, remap);
  refuseHidden(program, hiddenMentions(program, array)[0]);
  requireWhole(program, array, changedBits(remap));
  return withFlatUses(program, array, remap, (use) => subscriptEdits(program, array, use, remap));
}

/** The lengths that set a row of `pitch` elements, in the declarations and in casts to pointers to rows. */
function rowLengths({ source }: Program, { holders }: NamedArray, { pitch, pad }: Padding): Edit[] {
  return holders.flatMap(({ declaration: { name, type, variable }, strides }) => {
    if (strides.length === 1) return [];
    const axis = strides.indexOf(pitch) + 1;
    if (axis === 0 || pad % strides[axis] !== 0) refuse(`\`${name}\` has no rows of ${pitch} elements to pad`);
    const types: Expr[] = [type];
    walk(variable?.init, (node: Node) => void (node.kind === 'cast' && types.push(node.type)));
    return types.flatMap((written) => {
      const length = lengthsOf(written)[axis];
      if (!length) return [];
      return [lengthened(source, name, length, { plus: pad / strides[axis] })];
    });
  });
}

/** `enlarge` gives the edits that make room, for an array whose own declaration does not. */
export function paddingEdits(
  program: Program,
  array: NamedArray,
  members: readonly Member[],
  padding: Padding,
  enlarge: () => Edit[],
): Edit[] {
  const { source } = program;
  const [{ declaration, strides }] = array.holders;
  requireFollowed(program, array, members, padding);
  requireWhole(program, array, padding.pitch | padding.pad);
  const measured = array.holders
    .flatMap((holder) => holder.declaration.uses)
    .find((name) => {
      const parent = source.parentOf(name);
      return isUnevaluated(program, name) && (parent?.kind !== 'index' || strides.length > 1);
    });
  if (measured) refuse(`${source.placeOf(measured.span)} takes the size or the type of the array, which would change`);
  const isSubscripted = (at: number): boolean =>
    strides.length > 1 && source.tokens[at + 1].text === '[' && source.tokens[at - 1].text !== '&';
  refuseHidden(
    program,
    hiddenMentions(program, array).find((at) => !isSubscripted(at)),
  );
  const edits = [...rowLengths(program, array, padding), ...withFlatUses(program, array, padding, () => [])];
  const isField = declaration.scope?.kind === 'struct';
  const growsItself = strides.length > 1 && (isField || (isShared(declaration) && !isExtern(declaration.variable)));
  if (strides.length > 1 && array.uses.some((use) => isFlat(use, rankOf(array, use))))
    requireSettledLengths(program, array);
  return growsItself ? edits : [...edits, ...enlarge()];
}
