import { makeLayout } from '../../../algebra/construction.ts';
import { idx2crd } from '../../../algebra/coordinate.ts';
import { laneOf } from '../../../algebra/lanes.ts';
import { rank } from '../../../algebra/measure.ts';
import { isTermLeaf } from '../../../algebra/term.ts';
import { leaves } from '../../../algebra/tree.ts';
import { Call } from '../../../cute/builtin.ts';
import { walkable } from '../../../cute/copy.ts';
import { nthElement } from '../../../cute/elements.ts';
import { emit, formatted, noted } from '../../../cute/printing.ts';
import { cuteFunctions } from '../../../cute/table.ts';
import { formatFloat } from '../../../machine/c-format.ts';
import { load } from '../../../machine/memory.ts';
import { printed } from '../../../machine/printed.ts';
import { Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import { DOUBLE } from '../../../numerics/scalar-type.ts';
import { indexer, sizeOf } from '../../../tensor/indexer.ts';
import { Pointer, formatAddress } from '../../../tensor/iterator.ts';
import { Scalar, convertScalar } from '../../../tensor/scalar.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import type { Context } from '../compile/context.ts';
import { fail } from '../compile/error.ts';
import { asNumeric } from '../compile/merge.ts';
import { alignmentOf, irName, plainText, revealed, spaceName, termText } from '../compile/text.ts';
import { NONE, TRUE, Vector } from '../compile/value.ts';
import { callCute, toRuntime } from './bridge.ts';
import { expect, natives } from './native.ts';

/** A mode longer than this is cut to its first and last few. */
const [LONGEST_MODE, EDGE] = [6, 3];

const elementOf = ({ m }: Context, tensor: Tensor, index: number): Value => load(m, nthElement(m, tensor, index));

/** What `{}` gives in one thread. */
function runTimeText(cx: Context, value: Value, lane: number): string {
  if (value instanceof Unknown) return noted(cx.m, value, '?');
  if (value instanceof Scalar) return printed(value, lane);
  if (isTupleValue(value)) return `(${value.map((item) => runTimeText(cx, item, lane)).join(',')})`;
  if (isTermLeaf(value)) return noted(cx.m, value, termText(value, lane));
  if (value instanceof Pointer)
    return `raw_ptr(0x${formatAddress(value, lane).slice(2).padStart(16, '0')}: ${irName(value.type)}, ${spaceName(value)}, align<${alignmentOf(value)}>)`;
  if (value instanceof Vector) return `[${value.items.map((item) => runTimeText(cx, item, lane)).join(', ')}]`;
  if (!(value instanceof Tensor)) return plainText(value, lane);
  const items = Array.from({ length: walkable(cx.m, value) }, (_, i) => runTimeText(cx, elementOf(cx, value, i), lane));
  return `${headerOf(cx, value, lane)} = \n  ( ${items.join(', ')} )`;
}

function headerOf(cx: Context, { iterator, layout }: Tensor, lane: number): string {
  return `${runTimeText(cx, iterator, lane)} o ${termText(layout, lane)}`;
}

function cell(cx: Context, value: Value, lane: number): string {
  const text =
    value instanceof Scalar && value.type.category === 'float'
      ? formatFloat(value, lane, 'f', 6)
      : runTimeText(cx, value, lane);
  return text.startsWith('-') ? text : ` ${text}`;
}

/** Rows are mode 0 and columns mode 1. Each further mode is one more pair of brackets around those. */
function table(cx: Context, tensor: Tensor, lane: number): string {
  const extents = Array.from({ length: rank(tensor.layout) }, (_, i) => sizeOf(tensor, i));
  const strideOf = (mode: number): number => extents.slice(0, mode).reduce((a, b) => a * b, 1);
  const over = (mode: number, f: (offset: number) => string, gap: string): string[] => {
    const extent = extents[mode] ?? 1;
    const each = (from: number, count: number): string[] =>
      Array.from({ length: count }, (_, i) => f((from + i) * strideOf(mode)));
    return extent > LONGEST_MODE ? [...each(0, EDGE), gap, ...each(extent - EDGE, EDGE)] : each(0, extent);
  };
  const row = (start: number): string =>
    `[${over(1, (offset) => `${cell(cx, elementOf(cx, tensor, start + offset), lane)}, `, '..., ').join('')}]`;
  const lines = (parts: readonly string[], indent: number, blanks: number): string =>
    parts
      .map((part, i) =>
        i === parts.length - 1
          ? part
          : `${part}${part === '...' ? '' : ','}${'\n'.repeat(blanks + 1)}${' '.repeat(indent)}`,
      )
      .join('');
  const block = (mode: number, start: number): string => {
    const indent = 7 + extents.length - Math.max(mode, 1);
    return mode > 1
      ? `[${lines(
          over(mode, (offset) => block(mode - 1, start + offset), '...'),
          indent,
          1,
        )}]`
      : `[${lines(
          over(0, (offset) => row(start + offset), '...'),
          indent,
          0,
        )}]`;
  };
  return extents.length === 1 ? lines(over(0, row, '...'), 7, 0) : block(extents.length - 1, 0);
}

/** One line for each element, the last mode fastest. */
function listing(cx: Context, tensor: Tensor, lane: number): string {
  const { shape } = tensor.layout;
  const rowMajor = indexer(makeLayout(leaves(shape).toReversed(), leaves(makeLayout(shape).stride).toReversed()));
  const line = (i: number): string =>
    `\t${termText(idx2crd(i, shape), lane)}=${cell(cx, elementOf(cx, tensor, i), lane)}\n`;
  return ` (\n${Array.from({ length: walkable(cx.m, tensor) }, (_, n) => line(laneOf(rowMajor(n), lane))).join('')}`;
}

const PLACEHOLDER = /(\{\}|%[-+ #0]*\d*(?:\.\d*)?(?:hh|ll|[hlz])?[diuxXocsfFeEgGp%])/;

export const printingNatives = natives({
  /** `{}` prints any value, and C's formats print numbers. */
  _printf(cx, format: string, given: readonly Value[]) {
    const pieces = format.split(PLACEHOLDER);
    const wanted = pieces.filter((piece, i) => i % 2 === 1 && piece !== '%%').length;
    if (wanted > given.length)
      fail('ValueError', `the format has ${wanted} placeholders, and there are ${given.length} values`);
    if (cx.isDry) return NONE;
    const values = given.map((value) => (value === NONE ? value : asNumeric(toRuntime(value))));
    emit(cx.m, (lane) => {
      let next = 0;
      const filled = (piece: string): string => {
        const value = values[next++];
        if (piece === '{}') return runTimeText(cx, value, lane);
        const promoted =
          value instanceof Scalar && value.type.category === 'float' ? convertScalar(value, DOUBLE) : value;
        return formatted(new Call(cx.m, [piece, promoted], []), 0, lane);
      };
      return revealed(
        cx,
        pieces.map((piece, i) => (i % 2 === 0 ? piece : piece === '%%' ? '%' : filled(piece))).join(''),
      );
    });
    return NONE;
  },
  /** Opens the value's picture. */
  _draw(cx, value: Value) {
    const builtin = cuteFunctions.get('print_latex');
    return builtin && !cx.isDry ? callCute(cx, builtin, [value]) : NONE;
  },
  _print_tensor(cx, given: Value, verbose: Value) {
    const tensor = expect(given, Tensor, 'a tensor');
    if (!cx.isDry)
      emit(
        cx.m,
        (lane) =>
          `tensor(${headerOf(cx, tensor, lane)}, data=${verbose === TRUE ? listing(cx, tensor, lane) : `\n       ${table(cx, tensor, lane)}`})\n`,
      );
    return NONE;
  },
});
