import type { Expr } from '../../languages/cpp/syntax/ast.ts';
import { cover } from '../../languages/cpp/syntax/token.ts';
import { type Node, bareType } from '../../languages/cpp/syntax/walk.ts';
import { type Span, encloses } from '../../machine/span.ts';
import { scalarType } from '../../numerics/scalar-type.ts';
import { lengthsOf } from './allocation.ts';
import { isZero, keyOf, startsBefore } from './source.ts';
import type { Program } from './subject.ts';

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

/** A mention of an array, with the subscripts, casts and sums around it. */
export interface Use {
  readonly name: Expr;
  /** The whole expression. */
  readonly node: Node;
  readonly slots: readonly Slot[];
  /** Whether it gives an element, or else an address. */
  readonly isElement: boolean;
  /** How many elements of the array that element, or the one pointed to, covers. */
  readonly width: number;
}

/** The size of what a cast gives: from the access that ran there, or else from the name of the type. */
function castBits({ source, trace }: Program, cast: Extract<Expr, { kind: 'cast' }>, target: Expr): number {
  const spans = new Set([cast, ...source.ancestorsOf(cast).slice(0, 1)].map(({ span }) => keyOf(span)));
  const seen = trace.accesses.find(({ span, pointer }) => spans.has(keyOf(span)) && pointer.buffer.space === 'shared');
  const type = bareType(target);
  const name = type.kind === 'name' || type.kind === 'fundamental' ? type.name : '';
  const [, element, length] = /^(?:__)?u?(char|short|int|float|double|half|nv_bfloat16)([234])$/.exec(name) ?? [
    '',
    name,
    '1',
  ];
  const named = (scalarType(element)?.bits ?? NaN) * Number(length);
  return named > 0 ? named : (seen?.pointer.type.bits ?? NaN);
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
  const tokens = source.tokens.filter((token) => encloses(top.span, token) && !startsBefore(token, end));
  const rest = tokens.slice(tokens.findIndex(({ text }) => text === '+') + 1);
  let depth = 0;
  const balanced = rest.every(({ text }) => (depth += Number(text === '(') - Number(text === ')')) >= 0);
  const hidden = rest.length === tokens.length || rest.length === 0 || !balanced || depth !== 0;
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

/** `strides` are those of the subscripts that the name takes, in elements of `elementBits`. */
export function useOf(program: Program, name: Expr, declared: readonly number[], elementBits: number): Use {
  const { source } = program;
  const slots: Slot[] = [];
  let [node, strides, width, flattened]: [Node, readonly number[], number, boolean] = [name, declared, 1, false];
  for (let parent = source.parentOf(node); parent; parent = source.parentOf(node)) {
    const [stride] = strides;
    if (parent.kind === 'index' && parent.object === node && strides.length > 0) {
      const inside = source.insideLastBrackets(parent.span);
      const hidden = !inside || !encloses(inside, parent.index.span);
      slots.push({ parts: [parent.index], span: inside ?? parent.span, stride, hidden, flattened });
      [strides, width] = [strides.slice(1), stride];
    } else if (parent.kind === 'unary' && parent.op === '*' && strides.length > 0) {
      slots.push({ parts: [], span: parent.span, stride, hidden: true, flattened: true });
      [strides, width] = [strides.slice(1), stride];
    } else if (parent.kind === 'unary' && parent.op === '&' && slots.length > 0) {
      [strides, flattened] = [[width, ...strides], true];
    } else if (parent.kind === 'binary' && parent.op === '+' && parent.left === node && strides.length > 0) {
      const [slot, top] = sumSlot(program, node, { stride, flattened });
      slots.push(slot);
      [parent, flattened] = [top, true];
    } else if (parent.kind === 'cast' && parent.operand === node) {
      const { type } = parent;
      const target = type.kind === 'const' ? type.of : type;
      if (target.kind === 'pointer' && strides.length > 0) {
        const isPlain = lengthsOf(target.of).length === 0;
        [strides, flattened] = [[isPlain ? castBits(program, parent, target.of) / elementBits : NaN], true];
      } else if (target.kind === 'reference' && strides.length === 0) {
        width = castBits(program, parent, target.of) / elementBits;
      } else break;
    } else break;
    node = parent;
  }
  return {
    name,
    node,
    slots: withoutIdleSlots(slots),
    isElement: strides.length === 0,
    width: strides.at(-1) ?? width,
  };
}

/** Whether the use is the address at which the array starts. */
export function isWholeArray({ isElement, slots }: Use): boolean {
  return !isElement && slots.every(({ parts }) => parts.every(isZero));
}
