import type { Expr } from '../../languages/cpp/syntax/ast.ts';
import { type Node, walk } from '../../languages/cpp/syntax/walk.ts';
import { encloses } from '../../machine/span.ts';
import type { Launch } from '../../machine/trace.ts';
import { isWholeArray } from './array-use.ts';
import type { FollowedUse, NamedArray } from './array.ts';
import { Bounds } from './bounds.ts';
import { requireEditable } from './callers.ts';
import type { Edit } from './fix.ts';
import { areBesideRoot, bitsOfSubscript, flatEdits, indexFunction, subscriptEdits } from './index-edits.ts';
import { exactly, isWithin } from './interval.ts';
import type { Sink } from './pointer.ts';
import { reachOf } from './reach.ts';
import { type Padding, type Remap, changedBits, formula, periodOf } from './remap.ts';
import { type Room, requireUnmeasured } from './room.ts';
import { factor, increased, isConstant, isLiteral, requireOwnText } from './sizes.ts';
import { isZero, startsBefore } from './source.ts';
import { stageEdits } from './stages.ts';
import { type Program, refuse } from './subject.ts';
import { bitsOfType, elementTypeOf, lengthsOf } from './type-size.ts';

/** An array that is to be edited, with a launch of each instance that has it. */
export interface Target {
  readonly program: Program;
  readonly array: NamedArray;
  readonly launches: readonly (Launch | undefined)[];
  /** Its own, and those of its siblings. */
  readonly rooms: readonly Room[];
}

/** Whether the use has one index for the whole array. */
function isFlat({ slots, holder }: FollowedUse): boolean {
  return slots.length === 1 && !slots[0].parts.every(isZero) && (holder.strides.length === 1 || slots[0].flattened);
}

/** The widest that the hardware moves at once stands in for a size that may vary. */
export function widthOf({ element }: NamedArray, { width }: Sink): number {
  return Number.isNaN(width) ? 128 / element.bits : width;
}

/** The lowest set bit of `run` is the longest run of elements that stays together. */
export function requireWhole({ program, array }: Target, run: number): void {
  const wide = array.uses.flatMap(({ sinks }) => sinks).find((sink) => widthOf(array, sink) > (run & -run));
  if (wide) refuse(`${program.source.placeOf(wide.node.span)} uses the array as a type that this would split`);
}

/** The element type, if it may be another in other instances and some use takes several elements at once. */
export function genericVectorType({ program, array }: Target): string | undefined {
  const { type } = array.holders[0].declaration;
  const element = type && elementTypeOf(type);
  const isTyped =
    element &&
    bitsOfType(program.names, element) > 0 &&
    'name' in element &&
    array.element.type.endsWith(element.name.replace(/ int$/, ''));
  const isGeneric =
    element &&
    !isTyped &&
    !(element.kind === 'name' && program.names.structsNamed(element.name).length > 0) &&
    element.kind !== 'fundamental';
  return isGeneric && array.uses.some(({ sinks }) => sinks.some((sink) => widthOf(array, sink) > 1))
    ? array.element.type
    : undefined;
}

function requireUnmoved({ program, array }: Target, { node, sinks }: FollowedUse): void {
  const { source } = program;
  const [move] = sinks.flatMap(({ moves }) => moves);
  if (move) requireEditable(program, move.node, array.holders[0].declaration.span.file);
  if (move)
    refuse(
      `${source.placeOf(node.span)} takes a pointer into the array, from which ${source.placeOf(move.node.span)} goes on to other elements`,
    );
}

/** The lengths that decide where a row ends, by axis, in every declaration that gives the array rows. */
function innerLengths({ holders }: NamedArray): Expr[] {
  return holders.flatMap(({ declaration }) =>
    lengthsOf(declaration.type)
      .slice(1)
      .filter((length) => length !== undefined),
  );
}

function lengthIn({ program }: Target, length: Expr | undefined, launch: Launch | undefined): number {
  return length ? exactly(new Bounds(program, launch).of(length)) : NaN;
}

/** Whether the subscripts that count less than `pitch` stay within it. `length` is the row's, if it is the last. */
function staysInRow(target: Target, use: FollowedUse, pitch: number, length?: Expr): boolean {
  const slots = use.slots.filter(
    ({ stride, flattened }) => flattened || stride < pitch || use.holder.strides.length === 1,
  );
  return target.launches.every((launch) =>
    isWithin(reachOf(target.program, use, slots, launch), length ? lengthIn(target, length, launch) : pitch),
  );
}

/** The condition under which the XOR stays inside the lengths that are not plain numbers. */
function guardOf(target: Target, remap: Remap): string | undefined {
  const { program, array } = target;
  const [{ declaration, strides }] = array.holders;
  const lengths = lengthsOf(declaration.type);
  const conditions = strides.flatMap((stride, axis) => {
    const [length, changed] = [
      lengths[axis],
      (changedBits(remap) & bitsOfSubscript(stride, strides[axis - 1])) / stride,
    ];
    return changed > 0 && length && !isLiteral(program, length)
      ? `${factor(program.source, length)} % ${2 ** (32 - Math.clz32(changed))} == 0`
      : [];
  });
  return conditions.join(' && ') || undefined;
}

/** `isPinned` says that a `static_assert` holds its rows at their present length. */
export function xorEdits(target: Target, remap: Remap, isPinned = false): Edit[] {
  const { program, array, rooms } = target;
  const { source } = program;
  const [root] = array.holders;
  const tile = array.uses.flatMap(({ sinks }) => sinks).find(({ leading }) => leading);
  if (tile)
    refuse(`wmma on ${source.placeOf(tile.node.span)} reads whole rows, so it can follow padding but no swizzle`);
  for (const use of array.uses) requireUnmoved(target, use);
  requireWhole(target, changedBits(remap));
  const generic = genericVectorType(target);
  if (generic) refuse(`its vectors may be more elements long for another \`${generic}\``);

  const used = array.uses.filter((use) => !use.slots.every(({ parts }) => parts.every(isZero)));
  const [flat, others] = [used.filter(isFlat), used.filter((use) => !isFlat(use))];
  const varying = innerLengths(array).find((length) => !isLiteral(program, length));
  const guard = root.strides.length > 1 && !isPinned ? guardOf(target, remap) : undefined;
  // With rows of varying length the XOR is a function of the subscripts, so every use must have those.
  const odd = used.find(
    ({ holder, slots }) =>
      holder !== root || slots.length !== root.strides.length || slots.some(({ flattened }) => flattened),
  );
  if ((varying || guard) && (odd || (guard && root.declaration.scope?.kind === 'struct')))
    refuse(
      `its lengths may have other values, and ${source.placeOf((odd ?? used[0]).node.span)} does not index it in their terms`,
    );
  const subscripts = others.flatMap((use) => {
    const lengths = lengthsOf(use.holder.declaration.type);
    const isInRange = use.holder.strides
      .slice(0, -1)
      .every((pitch, axis, { length }) =>
        staysInRow(target, use, pitch, axis === length - 1 ? lengths[axis + 1] : undefined),
      );
    if (varying && !isInRange)
      refuse(`the subscripts on ${source.placeOf(use.node.span)} may run past the end of a row`);
    return subscriptEdits(program, array, use, remap, { isInRange, guard });
  });
  const run = 2 ** (32 - Math.clz32(changedBits(remap)));
  const rounded =
    root.strides.length === 1 || lengthsOf(root.declaration.type)[0] === undefined
      ? rooms.flatMap((room) => room.roundUp(run))
      : [];
  if (flat.length === 0) return [...subscripts, ...rounded];
  const fn = indexFunction(program, array, flat, formula(remap, 'i'));
  return [
    fn.definition,
    ...flat.flatMap((use) => flatEdits(program, use, changedBits(remap), fn)),
    ...subscripts,
    ...rounded,
    ...stageEdits(program, root.declaration, array.stages, target.launches, periodOf(remap)),
  ];
}

/** The lengths that set a row of `pitch` elements, in the declarations and in casts to pointers to rows. */
function rowLengths(
  { program, array }: Target,
  { pitch }: Padding,
): { readonly length: Expr; readonly stride: number }[] {
  return array.holders.flatMap(({ declaration: { name, type, variable, span }, strides }) => {
    if (strides.length === 1) return [];
    const axis = strides.indexOf(pitch) + 1;
    if (axis === 0) refuse(`\`${name}\` has no rows of ${pitch} elements to pad`);
    const types = [type];
    walk(variable?.init, (node: Node) => void (node.kind === 'cast' && types.push(node.type)));
    const lengths = types.flatMap((written) => lengthsOf(written)[axis] ?? []);
    if (
      lengths.length === 0 &&
      elementTypeOf(type ?? refuse('it has no type')).kind !== 'auto' &&
      !program.names.of(elementTypeOf(type as Expr))?.role.includes('template')
    )
      refuse(`the rows of \`${name}\` are not written in its declaration (${program.source.placeOf(span)})`);
    // A length that a template deduces follows by itself, and would then be taken for the number of columns.
    const deduced = lengths.find(
      (length) => !variable && program.names.of(length)?.role === 'template parameter' && type?.kind === 'reference',
    );
    if (deduced) refuse(`${program.source.placeOf(deduced.span)} deduces the length of its rows, which would change`);
    return lengths.map((length) => ({ length, stride: strides[axis] }));
  });
}

/** wmma steps from row to row by its leading dimension, which must be the row that is padded, and grows with it. */
function leadingDimensions(target: Target, pitch: Expr | number): Expr[] {
  const { program, array, launches } = target;
  return array.uses.flatMap(({ sinks }) =>
    sinks.flatMap(({ node, leading, isShared, width }) => {
      if (!leading) return [];
      const place = program.source.placeOf(node.span);
      const isRow = launches.every(
        (launch) =>
          lengthIn(target, leading, launch) === (typeof pitch === 'number' ? pitch : lengthIn(target, pitch, launch)),
      );
      if (!isRow || Number.isNaN(width)) refuse(`wmma on ${place} takes it for a matrix with other rows than these`);
      if (isShared || program.source.functionOf(node) !== program.source.functionOf(array.uses[0].node))
        refuse(`wmma on ${place} may also be given other memory, with the same leading dimension`);
      requireOwnText(program.source, leading, 'the leading dimension');
      return leading;
    }),
  );
}

/** Whether the expression means the same right after the array's declaration, and in it. */
export function isKnownAtRoot({ program, array }: Target, size: Expr): boolean {
  const { declaration: root } = array.holders[0];
  let isKnown = isConstant(program, size);
  walk(size, (node) => {
    const { span, scope } = program.names.of(node) ?? {};
    if (span && scope) isKnown &&= startsBefore(span, root.span) && encloses(scope.span, root.span);
  });
  return isKnown;
}

export function paddingEdits(target: Target, padding: Padding): Edit[] {
  const { program, array, rooms } = target;
  const { source } = program;
  const { pitch, pad } = padding;
  requireWhole(target, pitch | pad);
  requireUnmeasured(program, array);
  const rows = rowLengths(target, padding);
  const row = rows.at(0);
  const varying = innerLengths(array).some((length) => !isLiteral(program, length));
  if (rows.some(({ stride }) => pad % stride !== 0 || (stride > 1 && varying)))
    refuse('padding between its planes would hold only for these lengths');
  const generic = genericVectorType(target);
  const amount = generic ? `${(pad * array.element.bits) / 8} / sizeof(${generic})` : pad;
  if (generic && (rows.length !== 1 || array.uses.some(isFlat)))
    refuse(`its vectors may be more elements long for another \`${generic}\``);

  const firstLeading = array.uses.flatMap(({ sinks }) => sinks).find(({ leading }) => leading)?.leading;
  const pitchNode = row ? (row.stride === 1 ? row.length : undefined) : firstLeading;
  const leading = leadingDimensions(target, pitchNode ?? pitch);
  if (!row && pitchNode && lengthIn(target, pitchNode, array.element.launch) !== pitch)
    refuse(`wmma takes it for a matrix with other rows than these`);
  const isNamed = pitchNode !== undefined && !isLiteral(program, pitchNode);
  if (isNamed && array.stages.length + array.siblings.length > 0)
    refuse('its rows may have another length in the functions that it is passed to');
  const flat = array.uses.filter(isFlat);
  for (const use of array.uses) {
    if (flat.includes(use)) requireUnmoved(target, use);
    else if (!staysInRow(target, use, pitch, isNamed ? pitchNode : undefined)) {
      if (isWholeArray(use)) requireUnmoved(target, use);
      refuse(`the index on ${source.placeOf(use.node.span)} may run past the end of a row`);
    }
  }
  if (
    isNamed &&
    (flat.length > 0 || !row) &&
    !(areBesideRoot(program, array, flat) && isKnownAtRoot(target, pitchNode))
  )
    refuse(
      `its rows may have another length, which ${source.placeOf((flat.at(0) ?? array.uses[0]).node.span)} cannot name`,
    );
  const pitchText = isNamed ? source.operand(pitchNode) : pitch;
  const fn =
    flat.length + array.stages.length > 0
      ? indexFunction(program, array, [...flat, ...array.stages], `i + i / ${pitchText}${pad === 1 ? '' : ` * ${pad}`}`)
      : undefined;
  for (const { length } of rows) requireOwnText(source, length, 'the length of its rows');
  return [
    ...rows.map(({ length, stride }) => increased(source, length, stride === 1 ? amount : pad / stride)),
    ...leading.map((size) => increased(source, size, amount)),
    ...(fn
      ? [fn.definition, ...[...flat, ...array.stages].flatMap((use) => flatEdits(program, use, pitch | pad, fn))]
      : []),
    ...rooms.flatMap((room) => room.pad(pitchText, pad)),
    ...stageEdits(program, array.holders[0].declaration, array.stages, target.launches, pitch),
  ];
}
