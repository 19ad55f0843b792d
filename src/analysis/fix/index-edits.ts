import { isPowerOfTwo } from '../../algebra/bits.ts';
import { type Node, walk } from '../../languages/cpp/syntax/walk.ts';
import type { Slot, Use } from './array-use.ts';
import type { NamedArray } from './array.ts';
import { insertAfter, insertBefore, replace } from './edits.ts';
import type { Edit } from './fix.ts';
import type { Names } from './names.ts';
import { type Remap, type XorTerm, changedBits, formula, termText, xorTerms } from './remap.ts';
import { type Source, calleeName, isZero } from './source.ts';
import { type Program, refuse, requireWritten } from './subject.ts';

/** The function that maps a flat index, so that each use evaluates its index once. */
export interface IndexFunction {
  readonly name: string;
  /** Empty if a fragment has nowhere to define it. The formula is then written out at each use. */
  readonly definition: readonly Edit[];
}

/** Whether the line is neither blank nor part of a directive. */
function belongsToNext(source: Source, line: number): boolean {
  const continues = line > 1 && /\\\s*$/.test(source.lineText(line - 1));
  return /^\s*[^#\s]/.test(source.lineText(line)) && !continues;
}

export function indexFunction({ source }: Program, { holders, uses }: NamedArray, remap: Remap): IndexFunction {
  let name = `${holders[0].declaration.name}_index`;
  while (source.tokens.some(({ text }) => text === name)) name += '_';
  const tops = uses
    .map(({ node }) => source.ancestorsOf(node).at(-1) ?? node)
    .filter(({ span }) => span.file === source.file);
  const top = source.body.find((statement) => tops.includes(statement));
  const inFunctions = uses.every(({ node }) => source.ancestorsOf(node).some(({ kind }) => kind === 'function'));
  if (!top || !inFunctions) return { name, definition: [] };
  // Above the comments and the attributes that belong to the definition, but below any directive.
  const previous = source.body.findLast(({ span }, i) => span.file === source.file && i < source.body.indexOf(top));
  const isInComment = (line: number): boolean => {
    const before = source.text.split(/\r\n?|\n/, line - 1).join('\n');
    return before.lastIndexOf('/*') > before.lastIndexOf('*/');
  };
  let { line } = top.span;
  while (line - 1 > (previous?.span.endLine ?? 0) && (isInComment(line - 1) || belongsToNext(source, line - 1))) line--;
  const sharesLine = previous?.span.endLine === top.span.line;
  const text = `__device__ constexpr int ${name}(int i) { return ${formula(remap, 'i')}; }`;
  const place = sharesLine ? top.span : { ...top.span, line, column: 1 };
  return { name, definition: [insertBefore(place, text + (sharesLine ? ' ' : source.newline.repeat(2)))] };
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

/** Sends the one index of a use, which counts `stride` elements at a time, through the map. */
export function flatEdits(program: Program, array: NamedArray, use: Use, remap: Remap, fn: IndexFunction): Edit[] {
  const { source } = program;
  const [slot] = use.slots;
  if (!slot || slot.parts.every(isZero)) return [];
  requireTyped(source, use, slot);
  const { span, stride } = slot;
  const run = remap.kind === 'padding' ? remap.pad | remap.pitch : changedBits(remap);
  if (!(stride >= 1 && isPowerOfTwo(stride) && run % stride === 0))
    refuse(`${source.placeOf(span)} indexes the array in other units than its elements`);
  const operand = operandOf(source, slot);
  if (fn.definition.length === 0) {
    requireRepeatable(program, array, use);
    const mapped = `(${formula(remap, stride === 1 ? operand : `(${stride} * ${operand})`)})`;
    return [replace(span, stride === 1 ? mapped : `${mapped} / ${stride}`)];
  }
  if (stride === 1) return [insertBefore(span, `${fn.name}(`), insertAfter(span, ')')];
  const [open, close] = operand === source.textOf(span) ? ['', ''] : ['(', ')'];
  return [insertBefore(span, `${fn.name}(${stride} * ${open}`), insertAfter(span, `${close}) / ${stride}`)];
}

/** The bits of an offset that a subscript gives as they are. `above` is the stride of the subscript before it. */
export function fieldOf(stride: number, above = 2 ** 30): number {
  return stride >= 1 && isPowerOfTwo(stride) ? ((above & -above) - 1) & -stride : 0;
}

/** `(offset >> shift) & mask` in units of `stride`, from one subscript if that has all the bits that are read. */
function termFrom(source: Source, slots: readonly Slot[], { shift, mask }: XorTerm, stride: number): string {
  const read = mask * 2 ** shift;
  const own = slots.find((slot, i) => (read & ~fieldOf(slot.stride, slots[i - 1]?.stride)) === 0);
  const term = { shift: shift + Math.log2(stride / (own?.stride ?? 1)), mask: mask / stride };
  if (own) return termText(operandOf(source, own), term);
  const products = slots.map((slot) => operandOf(source, slot) + (slot.stride === 1 ? '' : ` * ${slot.stride}`));
  return termText(`(${products.join(' + ')})`, term);
}

/** XORs each subscript with its share of the changed bits. */
export function subscriptEdits(program: Program, array: NamedArray, use: Use, remap: Remap): Edit[] {
  const { source } = program;
  const { slots } = use;
  const fields = slots.map(({ stride }, i) => fieldOf(stride, slots[i - 1]?.stride));
  const descends = slots.every(({ stride }, i) => i === 0 || stride < slots[i - 1].stride);
  if (!descends || (changedBits(remap) & ~fields.reduce((a, b) => a | b, 0)) !== 0)
    refuse(`${source.placeOf(use.node.span)} takes a pointer to part of the array and indexes from there`);
  requireRepeatable(program, array, use);
  for (const slot of slots) requireTyped(source, use, slot);
  return slots.flatMap((slot, i) => {
    const terms = xorTerms(remap)
      .filter(({ mask }) => (mask & fields[i]) !== 0)
      .map(({ shift, mask }) => termFrom(source, slots, { shift, mask: mask & fields[i] }, slot.stride));
    const text = [...(slot.parts.every(isZero) ? [] : [operandOf(source, slot)]), ...terms].join(' ^ ');
    const parent = source.parentOf(slot.parts[0]);
    return terms.length === 0 ? [] : [replace(slot.span, parent?.kind === 'index' ? text : `(${text})`)];
  });
}
