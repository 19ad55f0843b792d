import { CHAR, DOUBLE, FLOAT, LONG, type ScalarType, ULONG } from '../../../numerics/scalar-type.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { Scalar, convertScalar } from '../../../tensor/scalar.ts';
import { isNull, nullPointer } from '../../../machine/heap.ts';
import { store, write } from '../../../machine/memory.ts';
import { UnknownOperand } from '../../../machine/signals.ts';
import { Address, type Value, intValue } from '../../../machine/value.ts';
import { type Call, type Definition, fn } from '../../../cute/builtin.ts';
import { cString } from '../../../cute/printing.ts';

// The functions of <string.h> and <stdlib.h> that search, compare and parse.

export function textAt(c: Call, i: number): string {
  const value = c.value(i);
  const text = cString(c.m, value);
  if (text === undefined && value instanceof Pointer && value.type === CHAR)
    throw new UnknownOperand(value.buffer.cause);
  return text ?? c.text(i);
}

/** The first argument from that character on. */
function from(c: Call, index: number): Value {
  const start = c.value(0);
  return index < 0 ? nullPointer(CHAR) : start instanceof Pointer ? start.plus(index) : textAt(c, 0).slice(index);
}

function comparison(name: string): Definition {
  return fn(`${name}(a, b${name.startsWith('strn') ? ', length' : ''})`, 'As in C.', (c) => {
    const length = c.args.length > 2 ? c.scalar(2).data : Infinity;
    const [a, b] = [0, 1].map((i) => textAt(c, i).slice(0, Number(length)));
    const [x, y] = name.includes('case') ? [a.toLowerCase(), b.toLowerCase()] : [a, b];
    return intValue(x < y ? -1 : Number(x > y));
  });
}

const REAL = /^\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?/i;

/** The number at the start of a text, and how many characters it takes. Base 0 goes by the prefix. */
function wholeIn(text: string, given: number): readonly [number, number] {
  const [lead, sign, hex] = /^\s*([-+]?)(0x(?=[\da-f]))?/i.exec(text) as RegExpExecArray;
  const base = given || (hex ? 16 : text[lead.length] === '0' ? 8 : 10);
  const first = lead.length - (hex && base !== 16 ? 2 : 0);
  let end = first;
  while (!Number.isNaN(parseInt(text[end] ?? '', base))) end++;
  return end > first ? [parseInt(sign + text.slice(first, end), base), end] : [0, 0];
}

function parser(name: string, type: ScalarType): Definition {
  const isReal = type.category === 'float';
  return fn(`${name}(text, &end${isReal ? '' : ', base'})`, 'As in C.', (c) => {
    const [text, end] = [textAt(c, 0), c.value(1)];
    const real = REAL.exec(text)?.[0] ?? '';
    const [value, length] = isReal ? [Number(real), real.length] : wholeIn(text, c.number(2));
    if (end instanceof Address) store(c.m, end.target, from(c, length));
    else if (end instanceof Pointer && !isNull(end)) write(c.m, end, from(c, length));
    return convertScalar(new Scalar(isReal ? DOUBLE : LONG, value), type);
  });
}

const character = (c: Call): string => String.fromCharCode(Number(c.scalar(1).data));

export const cStringFunctions: readonly Definition[] = [
  ...['strcmp', 'strncmp', 'strcasecmp', 'strncasecmp'].map(comparison),
  fn('strchr(text, c)', 'As in C.', (c) => from(c, textAt(c, 0).indexOf(character(c)))),
  fn('strrchr(text, c)', 'As in C.', (c) => from(c, textAt(c, 0).lastIndexOf(character(c)))),
  fn('strstr(text, part)', 'As in C.', (c) => from(c, textAt(c, 0).indexOf(textAt(c, 1)))),
  ...Object.entries({
    strtol: LONG,
    strtoll: LONG,
    strtoul: ULONG,
    strtoull: ULONG,
    strtod: DOUBLE,
    strtof: FLOAT,
  }).map(([name, type]) => parser(name, type)),
];
