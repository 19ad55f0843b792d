import { Builtin, type Call, type Definition, fn } from '../../../cute/builtin.ts';
import { cString, emit, noted, tensorTable } from '../../../cute/printing.ts';
import { formatNumber } from '../../../machine/c-format.ts';
import { isNull } from '../../../machine/heap.ts';
import type { Machine } from '../../../machine/machine.ts';
import { load, store } from '../../../machine/memory.ts';
import { printed } from '../../../machine/printed.ts';
import { ValueType, isScalarType, typeOf } from '../../../machine/type.ts';
import { Entity, type Ref, Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import { CHAR, DOUBLE } from '../../../numerics/scalar-type.ts';
import { Pointer, formatAddress } from '../../../tensor/iterator.ts';
import { Scalar, convertScalar } from '../../../tensor/scalar.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import { type Context, contextOf } from '../compile/context.ts';
import { Stream, type StreamState } from '../compile/stream.ts';

class Manipulator extends Entity {
  constructor(readonly changes: Partial<StreamState>) {
    super('manipulator');
  }
}

const WIDEST = 4096;
const NUMBERS = {
  integer: /^\s*[-+]?\d{1,15}(?!\d)/,
  float: /^\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?/i,
  bool: undefined,
};

export const streamValues: Readonly<Record<string, Value>> = {
  cout: new Stream('output'),
  stdout: new Stream('output'),
  cerr: new Stream('errors'),
  stderr: new Stream('errors'),
  ostream: new ValueType(new Stream('string')),
  ostringstream: new ValueType(new Stream('string')),
  istringstream: new ValueType(new Stream('string')),
  stringstream: new ValueType(new Stream('string')),
  endl: '\n',
  flush: new Manipulator({}),
  fixed: new Manipulator({ floats: 'f' }),
  scientific: new Manipulator({ floats: 'e' }),
  defaultfloat: new Manipulator({ floats: 'g' }),
  hex: new Manipulator({ integers: 'x' }),
  oct: new Manipulator({ integers: 'o' }),
  showpos: new Manipulator({ plus: true }),
  noshowpos: new Manipulator({ plus: false }),
  showbase: new Manipulator({ base: true }),
  noshowbase: new Manipulator({ base: false }),
  uppercase: new Manipulator({ capitals: true }),
  nouppercase: new Manipulator({ capitals: false }),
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

function streamedNumber(state: StreamState, value: Scalar, lane: number): string {
  const { category, bits, signed } = value.type;
  if (category === 'bool' && state.words) return String(value.exact(lane) !== 0n);
  if (category === 'integer' && bits === 8) return printed(convertScalar(value, CHAR), lane);
  const isFloat = category === 'float';
  const letter = isFloat ? state.floats : state.integers === 'd' && !signed ? 'u' : state.integers;
  return formatNumber(value, lane, {
    flags: (state.plus && signed ? '+' : '') + (state.base && !isFloat ? '#' : ''),
    width: 0,
    precision: isFloat ? state.precision : undefined,
    length: bits > 32 ? 'l' : bits === 16 ? 'h' : '',
    letter: state.capitals ? letter.toUpperCase() : letter,
  });
}

function streamed(m: Machine, state: StreamState, value: Value, lane: number): string {
  if (isTupleValue(value)) return `(${value.map((item) => streamed(m, state, item, lane)).join(',')})`;
  if (value instanceof Tensor) {
    return `${printed(value.layout, lane)}\n${tensorTable(m, value, 9, (element) => padded(m, state, element, lane, 9))}`;
  }
  if (value instanceof Pointer) return cString(m, value) ?? (isNull(value) ? '0' : formatAddress(value, lane));
  return value instanceof Scalar ? streamedNumber(state, value, lane) : noted(m, value, printed(value, lane));
}

/** A tuple or a layout is written in pieces, and a width applies to the first piece alone. */
function padded(m: Machine, state: StreamState, value: Value, lane: number, width: number): string {
  const text = streamed(m, state, value, lane);
  const head = typeof value === 'string' || value instanceof Scalar || !/^[(_]/.test(text) ? text : text[0];
  const filled = state.fill.repeat(Math.max(0, width - head.length));
  return (state.left ? head + filled : filled + head) + text.slice(head.length);
}

export function writeToStream(cx: Context, stream: Stream, value: Value): Stream {
  const { m } = cx;
  if (stream.target === 'errors' || m.unevaluated > 0) return stream;
  const state = stream.target === 'output' ? cx.stream : stream.state;
  if (value instanceof Manipulator) {
    Object.assign(state, value.changes);
    return stream;
  }
  const text = (lane: number): string => padded(m, state, value, lane, state.width);
  if (stream.target === 'output') emit(m, text);
  else if (m.uncertainty !== undefined) stream.text = new Unknown(m.uncertainty);
  else if (value instanceof Unknown) stream.text = new Unknown(value.cause);
  else if (typeof stream.text === 'string') stream.text += text(m.mask.first);
  state.width = 0;
  return stream;
}

/** `stream >> target`, for a number or a word. Once that fails, the stream and what it gives are unknown. */
export function readFromStream({ m }: Context, stream: Stream, target: Ref): Value {
  const type = typeOf(load(m, target));
  const number = isScalarType(type) && type.bits > 8 ? NUMBERS[type.category] : undefined;
  const pattern = number ?? (typeof load(m, target) === 'string' ? /^\s*\S+/ : undefined);
  const { text, position } = stream;
  const found =
    typeof text === 'string' && m.uncertainty === undefined ? pattern?.exec(text.slice(position)) : undefined;
  if (!found) {
    stream.text = text instanceof Unknown ? text : m.unknown('this read from a stream fails, or is not followed');
    store(m, target, stream.text);
    return stream.text;
  }
  stream.position += found[0].length;
  store(m, target, number ? new Scalar(DOUBLE, Number(found[0])) : found[0].trim());
  return stream;
}

export function streamMethod(stream: Stream, name: string): Builtin | undefined {
  const set = (c: Call, changes: Partial<StreamState>): Value =>
    writeToStream(contextOf(c.m), stream, new Manipulator(changes));
  const methods: Readonly<Record<string, (c: Call) => Value>> = {
    str: (c) => (c.args.length > 1 ? Object.assign(stream, { text: c.text(1), position: 0 }) : stream.text),
    flush: () => stream,
    width: (c) => set(c, { width: Math.min(WIDEST, c.number(1)) }),
    precision: (c) => set(c, { precision: Math.min(WIDEST, c.number(1)) }),
  };
  return Object.hasOwn(methods, name) ? new Builtin(fn(name, '', methods[name])) : undefined;
}
