import type { Expr } from '../../languages/cpp/syntax/ast.ts';
import { cover } from '../../languages/cpp/syntax/token.ts';
import { type Node, walk } from '../../languages/cpp/syntax/walk.ts';
import { type Span, encloses } from '../../machine/span.ts';
import type { Launch } from '../../machine/trace.ts';
import { Bounds } from './bounds.ts';
import { exactly } from './interval.ts';
import { type NodeOf, calleeName, isZero, startsBefore } from './source.ts';
import type { Program } from './subject.ts';
import { bitsOfType, elementTypeOf, lengthsOf } from './type-size.ts';

/** The elements of an array, in the launch that gives its sizes. */
export interface Element {
  readonly bits: number;
  /** As the declaration spells it. */
  readonly type: string;
  readonly launch?: Launch;
}

/** One index of a use: what stands in a pair of brackets, or what is added to a pointer. */
export interface Slot {
  /** More than one if they are added up. None for the index that `*` implies. */
  readonly parts: readonly Expr[];
  readonly span: Span;
  /** In elements of the array. NaN after a cast to a type of unknown size. */
  readonly stride: number;
  /** Set if the brackets or the sum are not typed here, but come from a macro. */
  readonly hidden: boolean;
  /** Set unless it is one of the subscripts that the declaration gives the array. */
  readonly flattened: boolean;
}

/** What an expression over an array stands for. Sizes count elements of the array, and are NaN where they may vary. */
export interface Shape {
  /** What each further subscript moves by. None for an element. */
  readonly strides: readonly number[];
  /** How much that element, or the one pointed to, covers. */
  readonly width: number;
  /** Set for an address that is held as a number of bytes. */
  readonly isInteger: boolean;
}

/** A mention of an array, with the subscripts, casts and sums around it. */
export interface Use extends Shape {
  readonly name: Expr;
  /** The whole expression. */
  readonly node: Node;
  readonly slots: readonly Slot[];
}

const CONVERTS = /^(__cvta_generic_to_shared|cast_smem_ptr_to_uint)$/;

/** Whether the call only turns a pointer into a shared address. */
export function isConversion({ names }: Program, call: NodeOf<'call'>): boolean {
  const targets = names.targetsOf(call);
  if (targets.length === 0 || call.args.length !== 1) return CONVERTS.test(calleeName(call));
  let [converts, doesMore] = [false, false];
  walk(
    targets.map(({ body }) => body),
    (node) => {
      converts ||=
        (node.kind === 'call' && CONVERTS.test(calleeName(node))) ||
        (node.kind === 'asm' && isConvertingPtx(node.text));
      doesMore ||=
        ['binary', 'index', 'unary', 'increment'].includes(node.kind) ||
        (node.kind === 'asm' && !isConvertingPtx(node.text));
    },
  );
  return converts && !doesMore && targets.every(({ returns }) => returns && bitsOfType(names, returns) >= 32);
}

export function isConvertingPtx(text: string): boolean {
  const statements = text.replace(/[{}]/g, '').split(';');
  return /\bcvta\./.test(text) && statements.every((statement) => /^\s*($|\.reg\b|cvta?\.)/.test(statement));
}

/** The size of a type that is not known by its name, such as a struct, is that of the access which ran there. */
function pointeeBits(program: Program, cast: Node, type: Expr): number {
  const { names, seen } = program;
  const named = bitsOfType(names, type);
  const isGeneric = [...names.ingredientsOf(type)].some((node) => names.of(node)?.role === 'template parameter');
  if (named > 0 || isGeneric) return named;
  const above = program.source.parentOf(cast) ?? cast;
  const access = [...seen.accessesAt(cast), ...seen.accessesAt(above)].find(
    ({ pointer }) => pointer.buffer.space === 'shared',
  );
  return access?.pointer.type.bits ?? NaN;
}

/** What a cast to the type makes of the value, or undefined if it takes an element's value. */
export function shapeAs(
  program: Program,
  cast: Node,
  written: Expr,
  shape: Shape,
  element: Element,
): Shape | undefined {
  const type = written.kind === 'const' ? written.of : written;
  const isAddress = shape.strides.length > 0;
  const pointee = elementTypeOf(type);
  const isOwnType = program.source.textOf(pointee.span) === element.type && pointee.kind === 'name';
  const width = isOwnType ? 1 : pointeeBits(program, cast, pointee) / element.bits;
  if (type.kind === 'reference') return isAddress ? undefined : { ...shape, width };
  if (!isAddress) return undefined;
  if (type.kind !== 'pointer') return bitsOfType(program.names, type) >= 32 ? asInteger(element) : undefined;
  const bounds = new Bounds(program, element.launch);
  const strides = lengthsOf(type.of).reduceRight(
    (inner, length) => [inner[0] * (length ? exactly(bounds.of(length)) : NaN), ...inner],
    [width],
  );
  return { strides, width, isInteger: false };
}

export function asInteger({ bits }: Element): Shape {
  return { strides: [8 / bits], width: 1, isInteger: true };
}

/** `base + a + b` is one index, `a + b`. Its span runs from after the first `+`, so that it takes in parentheses. */
function sumSlot({ source }: Program, base: Node, slot: Pick<Slot, 'stride' | 'flattened'>): [Slot, Node] {
  const parts: Expr[] = [];
  let top = base;
  for (let above = source.parentOf(top); above?.kind === 'binary' && above.op === '+' && above.left === top;) {
    parts.push(above.right);
    top = above;
    above = source.parentOf(top);
  }
  const end = { ...base.span, line: base.span.endLine, column: base.span.endColumn };
  const tokens = source.tokensIn(top.span).filter((token) => !startsBefore(token, end));
  const rest = tokens.slice(tokens.findIndex(({ text }) => text === '+') + 1);
  // Parentheses leave no node, so the span of a sum may end before those that close its last part.
  const file = source.file(top.span.file);
  const open = (): number => rest.reduce((sum, { text }) => sum + Number(text === '(') - Number(text === ')'), 0);
  for (
    let at = rest.length > 0 ? file.tokenAt(rest[rest.length - 1]) + 1 : 0;
    open() > 0 && file.tokens[at].text === ')';
    at++
  )
    rest.push(file.tokens[at]);
  let depth = 0;
  const balanced = rest.every(({ text }) => (depth += Number(text === '(') - Number(text === ')')) >= 0);
  const hidden = !tokens.some(({ text }) => text === '+') || rest.length === 0 || !balanced || depth !== 0;
  return [{ ...slot, parts, span: hidden ? top.span : cover(rest[0], rest.at(-1)), hidden }, top];
}

/** An index of 0 says nothing where another one counts along the same axis, as in `((float4*)&a[r][0])[c]`. */
function withoutIdleSlots(slots: readonly Slot[]): Slot[] {
  const isIdle = ({ parts }: Slot): boolean => parts.every(isZero);
  const kept = slots.filter((slot, i) => !(slot.flattened && isIdle(slot) && (i > 0 || slot.parts.length === 0)));
  const flat = kept.findIndex(({ flattened }) => flattened);
  if (flat < 0) return kept;
  return [...kept.slice(0, kept.slice(0, flat).findLastIndex((slot) => !isIdle(slot)) + 1), ...kept.slice(flat)];
}

/** `declared` is what the name itself stands for. */
export function useOf(program: Program, name: Expr, declared: Shape, element: Element): Use {
  const { source } = program;
  const slots: Slot[] = [];
  let [node, shape, flattened]: [Node, Shape, boolean] = [name, declared, false];
  for (let parent = source.parentOf(node); parent; parent = source.parentOf(node)) {
    const [stride, ...inner] = shape.strides;
    const isPointer = shape.strides.length > 0 && !shape.isInteger;
    let next: Shape | undefined;
    if (parent.kind === 'index' && parent.object === node && isPointer) {
      const inside = source.insideLastBrackets(parent.span);
      const hidden = !inside || !encloses(inside, parent.index.span);
      slots.push({ parts: [parent.index], span: inside ?? parent.span, stride, hidden, flattened });
      next = { ...shape, strides: inner };
    } else if (parent.kind === 'unary' && parent.op === '*' && isPointer) {
      slots.push({ parts: [], span: parent.span, stride, hidden: true, flattened: true });
      next = { ...shape, strides: inner };
    } else if (parent.kind === 'unary' && parent.op === '&' && slots.length > 0 && shape.strides.length === 0) {
      [next, flattened] = [{ ...shape, strides: [shape.width] }, true];
    } else if (
      parent.kind === 'unary' &&
      parent.op === '&' &&
      node === name &&
      isPointer &&
      program.names.of(name)?.type?.kind === 'array'
    ) {
      [next, flattened] = [{ ...shape, strides: [NaN] }, true];
    } else if (parent.kind === 'binary' && parent.op === '+' && parent.left === node && shape.strides.length > 0) {
      const [slot, top] = sumSlot(program, node, { stride, flattened });
      slots.push(slot);
      [next, parent, flattened] = [shape, top, true];
    } else if (parent.kind === 'cast' && parent.operand === node) {
      next = shapeAs(program, parent, parent.type, shape, element);
      flattened ||= shape.strides.length > 0;
    } else if (parent.kind === 'call' && parent.callee !== node && isPointer && isConversion(program, parent)) {
      [next, flattened] = [asInteger(element), true];
    }
    if (!next) break;
    [node, shape] = [parent, next];
  }
  return { name, node, slots: withoutIdleSlots(slots), ...shape };
}

/** Whether the use is the address at which the array starts. */
export function isWholeArray({ strides, slots }: Use): boolean {
  return strides.length > 0 && slots.every(({ parts }) => parts.every(isZero));
}
