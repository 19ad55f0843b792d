import { CHAR } from '../../../numerics/scalar-type.ts';
import { Pointer, formatAddress } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import { formatNumber } from '../../runtime/c-format.ts';
import { type Definition, fn } from '../../runtime/library/builtin.ts';
import { cString, emit, noted, tensorTable } from '../../runtime/library/printing.ts';
import { printed } from '../../runtime/printed.ts';
import { Entity, type Value, isTupleValue } from '../../runtime/value.ts';
import type { Context } from '../context.ts';

/** The format of `std::cout`. */
export class StreamState {
  width = 0;
  precision = 6;
  fill = ' ';
  left = false;
  floats: 'g' | 'f' | 'e' = 'g';
  integers: 'd' | 'x' = 'd';
  words = false;
}

/** What goes to `std::cerr` is no part of the output. */
export class Stream extends Entity {
  constructor(
    name: string,
    readonly isOutput: boolean,
  ) {
    super(name);
  }
}

class Manipulator extends Entity {
  constructor(readonly changes: Partial<StreamState>) {
    super('manipulator');
  }
}

const WIDEST = 4096;

export const streamValues: Readonly<Record<string, Value>> = {
  cout: new Stream('cout', true),
  stdout: new Stream('stdout', true),
  cerr: new Stream('cerr', false),
  stderr: new Stream('stderr', false),
  endl: '\n',
  flush: new Manipulator({}),
  fixed: new Manipulator({ floats: 'f' }),
  scientific: new Manipulator({ floats: 'e' }),
  defaultfloat: new Manipulator({ floats: 'g' }),
  hex: new Manipulator({ integers: 'x' }),
  dec: new Manipulator({ integers: 'd' }),
  left: new Manipulator({ left: true }),
  right: new Manipulator({ left: false }),
  boolalpha: new Manipulator({ words: true }),
  noboolalpha: new Manipulator({ words: false }),
};

export const streamFunctions: readonly Definition[] = [
  fn('setw(n)', 'The width of the next value.', (c) => new Manipulator({ width: Math.min(WIDEST, c.number(0)) })),
  fn(
    'setprecision(n)',
    'The digits of later numbers.',
    (c) => new Manipulator({ precision: Math.min(WIDEST, c.number(0)) }),
  ),
  fn('setfill(c)', 'What pads later values.', (c) => new Manipulator({ fill: String.fromCharCode(c.number(0)) })),
];

function streamed(cx: Context, value: Value, lane: number): string {
  const { m, stream } = cx;
  if (isTupleValue(value)) return `(${value.map((item) => streamed(cx, item, lane)).join(',')})`;
  if (value instanceof Tensor) {
    return `${printed(value.layout, lane)}\n${tensorTable(m, value, 9, (element) => padded(cx, element, lane, 9))}`;
  }
  if (value instanceof Pointer) return cString(m, value) ?? formatAddress(value, lane);
  if (!(value instanceof Scalar)) return noted(m, value, printed(value, lane));
  const { category, bits, signed } = value.type;
  if (category === 'bool' && stream.words) return String(value.exact(lane) !== 0n);
  const letter =
    category === 'float'
      ? stream.floats
      : value.type === CHAR || (category === 'integer' && bits === 8)
        ? 'c'
        : stream.integers === 'x'
          ? 'x'
          : signed
            ? 'd'
            : 'u';
  return formatNumber(value, lane, {
    flags: '',
    width: 0,
    precision: category === 'float' ? stream.precision : undefined,
    length: bits > 32 ? 'l' : '',
    letter,
  });
}

/** A tuple or a layout is written in pieces, and a width applies to the first piece alone. */
function padded(cx: Context, value: Value, lane: number, width: number): string {
  const text = streamed(cx, value, lane);
  const head = typeof value === 'string' || value instanceof Scalar || !/^[(_]/.test(text) ? text : text[0];
  const filled = cx.stream.fill.repeat(Math.max(0, width - head.length));
  return (cx.stream.left ? head + filled : filled + head) + text.slice(head.length);
}

export function writeToStream(cx: Context, stream: Stream, value: Value): Stream {
  if (!stream.isOutput) return stream;
  if (value instanceof Manipulator) Object.assign(cx.stream, value.changes);
  else {
    emit(cx.m, (lane) => padded(cx, value, lane, cx.stream.width));
    cx.stream.width = 0;
  }
  return stream;
}
