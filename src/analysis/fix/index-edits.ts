import { isPowerOfTwo } from '../../algebra/bits.ts';
import { type Node, walk } from '../../languages/cpp/syntax/walk.ts';
import type { Slot, Use } from './array-use.ts';
import type { NamedArray } from './array.ts';
import { Bounds } from './bounds.ts';
import { insertAfter, insertBefore, replace } from './edits.ts';
import type { Edit } from './fix.ts';
import { definitionAbove, freshName, globalName, statementAfter } from './insertions.ts';
import { exactly } from './interval.ts';
import type { Names } from './names.ts';
import { type Remap, type XorTerm, changedBits, xorTerms } from './remap.ts';
import { isLiteral } from './sizes.ts';
import { type Source, calleeName, isParenthesised, isZero } from './source.ts';
import { type Program, refuse, requireWritten } from './subject.ts';

/** The function that maps a flat index, so that each use evaluates its index once. */
export interface IndexFunction {
  readonly name: string;
  readonly definition: Edit;
}

/** Whether the uses can all see what is declared right after the array. */
export function areBesideRoot({ source }: Program, { holders, siblings }: NamedArray, uses: readonly Use[]): boolean {
  if (siblings.length > 0) return false;
  const { variable, scope } = holders[0].declaration;
  const innermost = (node: Node): Node | undefined => source.ancestorsOf(node).find(({ kind }) => kind === 'function');
  return (
    variable !== undefined &&
    scope?.kind !== 'struct' &&
    uses.every(({ node }) => innermost(node) === innermost(variable))
  );
}

/** A lambda after the array, where `body` may name the kernel's constants. For uses in other functions, a function. */
export function indexFunction(program: Program, array: NamedArray, uses: readonly Use[], body: string): IndexFunction {
  const { source } = program;
  const { name: root, variable } = array.holders[0].declaration;
  if (variable && areBesideRoot(program, array, uses)) {
    const scope =
      source.parentOf(variable)?.kind === 'group' ? source.ancestorsOf(variable).at(1) : source.parentOf(variable);
    const isTaken = !scope || source.textOf(scope.span).includes(`${root}_index`);
    const name = isTaken ? freshName(source, `${root}_index`) : `${root}_index`;
    requireWritten(source, array.holders[0].declaration.span, root, 'the declaration');
    return {
      name,
      definition: statementAfter(source, variable, `auto ${name} = [&](unsigned i) { return ${body}; };`),
    };
  }
  const name = globalName(program, variable ?? uses[0].node, `${root}_index`);
  const text = `__device__ constexpr unsigned ${name}(unsigned i) { return ${body}; }`;
  return {
    name,
    definition: definitionAbove(
      source,
      uses.map(({ node }) => node),
      [text],
      array.holders[0].declaration.scope?.kind === 'block' ? variable?.span.file : undefined,
    ),
  };
}

function operandOf(source: Source, { parts, span }: Slot): string {
  return parts.length === 1 && source.textOf(parts[0].span) === source.textOf(span)
    ? source.operand(parts[0])
    : `(${source.textOf(span)})`;
}

function hasEffect(names: Names, root: unknown, depth = 0): boolean {
  let found = depth > 8;
  walk(root, (node) => {
    if (node.kind === 'assign' || node.kind === 'increment' || node.kind === 'asm') found = true;
    if (node.kind !== 'call' || found) return !found;
    const targets = names.targetsOf(node);
    found =
      targets.length > 0
        ? targets.some(({ body }) => hasEffect(names, body, depth + 1))
        : !(node.callee.kind === 'fundamental' || /^(min|max|abs|size|get|u?int\d+_t|size_t)$/.test(calleeName(node)));
    return !found;
  });
  return found;
}

/** Refuses an index that cannot be written a second time. */
function requireRepeatable(program: Program, array: NamedArray, { slots, node }: Use): void {
  const parts = slots.flatMap((slot) => slot.parts);
  const place = program.source.placeOf(node.span);
  if (hasEffect(program.names, parts)) refuse(`the index on ${place} has a side effect, and would be evaluated twice`);
  walk(parts, (part: Node) => {
    if (array.uses.some(({ name }) => name === part)) refuse(`the index on ${place} reads the same array`);
  });
}

function requireTyped(source: Source, { name, node }: Use, slot: Slot): void {
  requireWritten(source, name.span, 'name' in name ? name.name : '', 'a use of the array');
  if (slot.hidden) refuse(`the index on ${source.placeOf(node.span)} comes from a macro, or is not written out`);
}

/** An index in bytes, `i * sizeof(half)`, as the index `i` in elements. */
function inElements(program: Program, slot: Slot): Slot {
  const [product] = slot.parts;
  if (slot.parts.length > 1 || product.kind !== 'binary' || product.op !== '*' || slot.stride >= 1) return slot;
  const isSize = product.right.kind === 'sizeof' || isLiteral(program, product.right);
  if (!isSize || exactly(new Bounds(program, undefined).of(product.right)) * slot.stride !== 1) return slot;
  const tokens = program.source.tokensIn(slot.span);
  const last = tokens.findLastIndex(({ text }) => text === '*') - 1;
  const isTyped = last >= 0 && program.source.textOf(slot.span).endsWith(program.source.textOf(product.right.span));
  if (!isTyped) return slot;
  const { endLine, endColumn } = tokens[last];
  return { ...slot, parts: [product.left], span: { ...slot.span, endLine, endColumn }, stride: 1 };
}

/** Sends the one index of a use through the function, which keeps runs of `run` elements whole. */
export function flatEdits(program: Program, use: Use, run: number, { name }: IndexFunction): Edit[] {
  const { source } = program;
  requireTyped(source, use, use.slots[0]);
  const slot = inElements(program, use.slots[0]);
  const { span, stride } = slot;
  if (!(stride >= 1 ? isPowerOfTwo(stride) && run % stride === 0 : Number.isInteger(1 / stride) && use.isInteger))
    refuse(`${source.placeOf(span)} indexes the array in other units than its elements`);
  if (stride === 1)
    return isParenthesised(source.tokensIn(span))
      ? [insertBefore(span, name)]
      : [insertBefore(span, `${name}(`), insertAfter(span, ')')];
  const [open, close] =
    operandOf(source, slot) === source.textOf(span) || isParenthesised(source.tokensIn(span)) ? ['', ''] : ['(', ')'];
  return stride > 1
    ? [insertBefore(span, `${name}(${stride} * ${open}`), insertAfter(span, `${close}) / ${stride}`)]
    : [insertBefore(span, `${name}(${open}`), insertAfter(span, `${close} / ${1 / stride}) * ${1 / stride}`)];
}

/** The bits of an offset that a subscript gives as they are. `above` is the stride of the subscript before it. */
export function bitsOfSubscript(stride: number, above = 2 ** 30): number {
  return stride >= 1 && isPowerOfTwo(stride) ? ((above & -above) - 1) & -stride : 0;
}

/** How the XOR of one use is written. */
export interface XorStyle {
  /** Whether each subscript is known to stay within its length. If not, the bits are read from the whole offset. */
  readonly isInRange: boolean;
  /** Where the XOR keeps elements inside their rows only at some sizes: the condition for those. */
  readonly guard?: string;
}

/** `(offset >> shift) & mask` in units of `stride`, from one subscript if that has all the bits that are read. */
function termFrom(
  source: Source,
  slots: readonly Slot[],
  term: XorTerm,
  stride: number,
  { isInRange, guard }: XorStyle,
): string {
  const read = term.mask * 2 ** term.shift;
  const own = slots.find((slot, i) => isInRange && (read & ~bitsOfSubscript(slot.stride, slots[i - 1]?.stride)) === 0);
  const [shift, mask] = [term.shift + Math.log2(stride / (own?.stride ?? 1)), term.mask / stride];
  const products = slots
    .filter(({ parts }) => !parts.every(isZero))
    .map((slot) => operandOf(source, slot) + (slot.stride === 1 ? '' : ` * ${slot.stride}`));
  const value = own
    ? operandOf(source, own)
    : products.length === 1 && !products[0].includes(' * ')
      ? products[0]
      : `(${products.join(' + ')})`;
  const shifted = shift === 0 ? value : `(${value} ${shift > 0 ? '>>' : '<<'} ${Math.abs(shift)})`;
  return `(${shifted} & ${guard ? `(${guard} ? ${mask} : 0)` : mask})`;
}

/** XORs each subscript with its share of the changed bits. */
export function subscriptEdits(program: Program, array: NamedArray, use: Use, remap: Remap, style: XorStyle): Edit[] {
  const { source } = program;
  const { slots } = use;
  const place = source.placeOf(use.node.span);
  const fields = slots.map(({ stride }, i) => bitsOfSubscript(stride, slots[i - 1]?.stride));
  const descends = slots.every(({ stride }, i) => i === 0 || stride < slots[i - 1].stride);
  if (!descends || (changedBits(remap) & ~fields.reduce((a, b) => a | b, 0)) !== 0)
    refuse(`${place} takes a pointer to part of the array and indexes from there`);
  if (!style.isInRange && (style.guard || (changedBits(remap) & ~fields[fields.length - 1]) !== 0))
    refuse(`the subscripts on ${place} may run past the end of a row`);
  requireRepeatable(program, array, use);
  for (const slot of slots) requireTyped(source, use, slot);
  return slots.flatMap((slot, i) => {
    const terms = xorTerms(remap)
      .filter(({ mask }) => (mask & fields[i]) !== 0)
      .map(({ shift, mask }) => termFrom(source, slots, { shift, mask: mask & fields[i] }, slot.stride, style));
    const text = [...(slot.parts.every(isZero) ? [] : [operandOf(source, slot)]), ...terms].join(' ^ ');
    const parent = source.parentOf(slot.parts[0]);
    return terms.length === 0 ? [] : [replace(slot.span, parent?.kind === 'index' ? text : `(${text})`)];
  });
}
