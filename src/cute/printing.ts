import { CuteError } from '../algebra/error.ts';
import { format } from '../algebra/format.ts';
import { valueOf } from '../algebra/int.ts';
import { laneOf } from '../algebra/lanes.ts';
import { type AnyLayout, ComposedLayout, PointerFlag, compose } from '../algebra/layout.ts';
import { cosize, rank, size } from '../algebra/measure.ts';
import { recastLayout } from '../algebra/recast.ts';
import { atLane } from '../algebra/term.ts';
import { INT } from '../numerics/scalar-type.ts';
import { indexer, sizeOf } from '../tensor/indexer.ts';
import { Pointer, formatAddress } from '../tensor/iterator.ts';
import { Scalar } from '../tensor/scalar.ts';
import type { Tensor } from '../tensor/tensor.ts';
import { type Conversion, formatNumber, pad } from '../machine/c-format.ts';
import { asScalar, truth } from '../machine/conversion.ts';
import type { Machine } from '../machine/machine.ts';
import { load, read } from '../machine/memory.ts';
import { prettyPrinted, printed } from '../machine/printed.ts';
import { describeKind } from '../machine/summary.ts';
import { NOTHING, Unknown, type Value, intValue } from '../machine/value.ts';
import { type Call, type Definition, fn } from './builtin.ts';
import { walkable } from './copy.ts';
import { nthElement } from './elements.ts';

/** Each running thread prints in turn. */
export function emit(m: Machine, text: (lane: number) => string): Value {
  const texts: string[] = [];
  m.mask.forEach((lane) => texts.push(text(lane)));
  m.write((m.printsOnce ? [...new Set(texts)] : texts).join(''));
  return NOTHING;
}

/** The value's text, with a note to the user if part of it is a `?`. */
export function noted(m: Machine, value: Value, text: string): string {
  if (typeof value !== 'string' && !(value instanceof Scalar) && text.includes('?')) {
    m.notePartialOutput('this prints ? for what is unknown', value instanceof Unknown ? value.cause : undefined);
  }
  return text;
}

/** The characters of a string or of an array of char. */
export function cString(m: Machine, value: Value, most = Infinity): string | undefined {
  if (!(value instanceof Pointer) || value.type.name !== 'char') return typeof value === 'string' ? value : undefined;
  for (let text = ''; ;) {
    if (text.length >= most) return text;
    const next = read(m, value.element(text.length));
    if (!(next instanceof Scalar)) return undefined;
    if (next.data === 0) return text;
    text += printed(next, m.mask.first);
  }
}

function converted(m: Machine, spec: Conversion, value: Value, lane: number): string {
  if (spec.letter === 's')
    return pad((cString(m, value, spec.precision) ?? noted(m, value, '?')).slice(0, spec.precision), spec);
  if (/a/i.test(spec.letter)) return noted(m, new Unknown('the format %a is not modelled'), '?');
  if (spec.letter === 'p')
    return pad(value instanceof Pointer ? formatAddress(value, lane) : noted(m, value, '?'), spec);
  if (value instanceof Unknown) return pad(noted(m, value, '?'), spec);
  const scalar = asScalar(value);
  const wantsFloat = /[feg]/i.test(spec.letter);
  if (
    scalar &&
    typeof value !== 'number' &&
    wantsFloat === (scalar.type.category === 'float') &&
    (scalar.type.underlying ?? scalar.type).bits >= (wantsFloat ? 32 : 8)
  ) {
    return formatNumber(scalar, lane, spec);
  }
  const wayOut = scalar ? `Cast it to ${wantsFloat ? 'float' : 'int'}` : 'Use print';
  m.report(
    'warning',
    `%${spec.letter} does not fit ${describeKind(value)}, so the real program prints garbage here. ${wayOut}`,
  );
  m.trace.outputIsPartial = true;
  return pad('?', spec);
}

const MOST_PADDING = 4096;

/** What `printf` makes of its arguments from `first` on. */
export function formatted(c: Call, first: number, lane: number): string {
  const { m } = c;
  let next = first + 1;
  const amount = (text: string): number => (text === '*' ? laneOf(c.scalar(next++).data, lane) : Number(text));
  const pattern = /%([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?(hh|ll|[hlztjL]?)([diuxXocsfFeEgGaAp%])/g;
  return (cString(m, c.value(first)) ?? c.text(first)).replace(
    pattern,
    (_all, flags: string, width: string, precision: string | undefined, length: string, letter: string) => {
      if (letter === '%') return '%';
      const [columns, digits] = [amount(width), precision === undefined ? -1 : amount(precision)];
      if (Math.max(Math.abs(columns), digits) > MOST_PADDING)
        throw new CuteError(`a width or precision is past the limit of ${MOST_PADDING}`);
      const spec = {
        flags: columns < 0 ? `${flags}-` : flags,
        width: Math.abs(columns),
        precision: digits < 0 ? undefined : digits,
        length,
        letter,
      };
      return converted(m, spec, c.value(next++), lane);
    },
  );
}

function layoutTable(given: AnyLayout): string {
  const flagged = given instanceof ComposedLayout && given.offset instanceof PointerFlag;
  const layout = flagged ? compose(recastLayout(8, given.offset.bits, given.outer), 0, given.inner) : given;
  const [rows, columns] = [0, 1].map((i) => Array.from({ length: valueOf(size(layout, i)) }, (_, n) => n));
  const offset = indexer(layout);
  const cell = (n: number): string => String(n).padStart(Math.min(10, String(valueOf(cosize(layout))).length));
  const rule = `    ${columns.map(() => `+${'-'.repeat(cell(0).length + 2)}`).join('')}+\n`;
  const line = (r: number): string =>
    `${String(r).padStart(2)}  ${columns.map((n) => `| ${cell(laneOf(offset(r + rows.length * n), 0))} `).join('')}|\n`;
  return `${format(layout)}\n    ${columns.map((n) => `  ${cell(n)} `).join('')}\n${rows.map((r) => rule + line(r)).join('')}${rule}`;
}

/** Ranks 1 to 4, as CuTe lays them out. `ruleWidth` is the length of a separator for each column. */
export function tensorTable(m: Machine, tensor: Tensor, ruleWidth: number, cell: (value: Value) => string): string {
  const modes = rank(tensor.layout);
  if (modes > 4) return '';
  walkable(m, tensor);
  const [rows, columns, pages, books] = [0, 1, 2, 3].map((i) => (i < modes ? sizeOf(tensor, i) : 1));
  const over = (count: number, between: string, f: (i: number) => string): string =>
    Array.from({ length: count }, (_, i) => f(i)).join(between);
  const rule = (mark: string): string => `${mark.repeat(ruleWidth * columns)}\n`;
  const element = (index: number): string => {
    const value = load(m, nthElement(m, tensor, index));
    return noted(m, value, cell(value));
  };
  return over(books, rule('='), (b) =>
    over(pages, rule('-'), (p) =>
      over(rows, '', (r) => `${over(columns, '', (n) => element(r + rows * (n + columns * (p + pages * b))))}\n`),
    ),
  );
}

const MOST_CELLS = 1 << 20;

/** The value becomes one that the app opens. A program's own output holds our drawing of it. */
function picture(c: Call, name: string): Value {
  const { m } = c;
  m.bind({ name, role: 'print', span: m.span, endLine: m.span.endLine, scope: m.path.name }, c.value(0));
  return c.args[0];
}

function drawing(name: string, style: 'tex' | 'svg'): Definition {
  return fn(
    `${name}(value)`,
    `Opens the value's picture. In cutescope run it prints our own ${style === 'tex' ? 'TikZ' : 'SVG'} drawing.`,
    (c) => {
      const { m } = c;
      const value = picture(c, name);
      if (m.unevaluated === 0) m.trace.drawings.push({ value, style, position: m.trace.output.length });
      return NOTHING;
    },
  );
}

export const printingDefinitions: readonly Definition[] = [
  fn('print(value)', "Prints a value in CuTe's notation. With more arguments it is printf.", (c) =>
    emit(c.m, (lane) =>
      c.args.length > 1 && typeof c.args[0] === 'string'
        ? formatted(c, 0, lane)
        : noted(c.m, c.value(0), cString(c.m, c.args[0]) ?? printed(c.args[0], lane)),
    ),
  ),
  fn('printf(format, values…)', 'As in C.', (c) => {
    let length = 0;
    emit(c.m, (lane) => {
      const text = formatted(c, 0, lane);
      length = text.length;
      return text;
    });
    return c.m.launch ? new Unknown('what printf returns in a kernel is not modelled', INT) : intValue(length);
  }),
  fn('pretty_print(value)', 'Prints a number in a column, as print_tensor does.', (c) =>
    emit(c.m, (lane) => noted(c.m, c.value(0), prettyPrinted(c.args[0], lane))),
  ),
  fn('print_layout(layout)', 'Prints a layout of rank 2 as a table of offsets.', (c) => {
    const layout = c.anyLayout(0);
    picture(c, 'print_layout');
    if (rank(layout) !== 2)
      throw new CuteError(
        `it draws layouts of rank 2, and ${format(layout)} has rank ${rank(layout)}. Group or append modes`,
      );
    if (!(valueOf(size(layout)) <= MOST_CELLS))
      throw new CuteError(`the table would pass the limit of ${MOST_CELLS} cells`);
    return emit(c.m, (lane) => layoutTable(atLane(layout, lane)));
  }),
  fn('print_tensor(tensor, [with_type])', 'Prints the elements of a tensor of rank 1 to 4.', (c) => {
    const [m, tensor] = [c.m, c.tensor(0)];
    const headed = c.args.length < 2 || truth(m, c.args[1]) !== 0;
    return emit(
      m,
      (lane) =>
        (headed ? `${printed(tensor, lane)}:\n` : '') +
        tensorTable(m, tensor, 5, (value) => prettyPrinted(value, lane)),
    );
  }),
  drawing('print_latex', 'tex'),
  drawing('print_svg', 'svg'),
];
