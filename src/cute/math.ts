import { popcount, trailingZeros } from '../algebra/bits.ts';
import { mapLanes, zipLanes } from '../algebra/lanes.ts';
import { HAVE_SLOW_PATH, REAL_FUNCTIONS } from '../numerics/real-functions.ts';
import { BOOL, DOUBLE, FLOAT, INT, type ScalarType } from '../numerics/scalar-type.ts';
import { Scalar, convertScalar } from '../tensor/scalar.ts';
import { commonType, promoted } from '../machine/arithmetic.ts';
import { asScalar } from '../machine/conversion.ts';
import { Unsupported } from '../machine/signals.ts';
import { Unknown, type Value } from '../machine/value.ts';
import { type Call, type Definition, fn } from './builtin.ts';

/** A function of one or two numbers. `typeOf` gives the result's type from that of the operands. */
function numeric(c: Call, typeOf: (operands: ScalarType) => ScalarType, f: (x: number, y: number) => number): Value {
  const operands = c.args.slice(0, 2);
  const unknown = operands.find((arg) => arg instanceof Unknown);
  if (unknown) {
    const types = operands.flatMap((arg) => (arg instanceof Unknown ? arg.type : asScalar(arg)?.type) ?? []);
    return new Unknown(unknown.cause, types.length === operands.length ? typeOf(types.reduce(commonType)) : undefined);
  }
  const x = c.scalar(0);
  const y = operands.length > 1 ? c.scalar(1) : x;
  const common = operands.length > 1 && x.type !== y.type ? commonType(x.type, y.type) : x.type;
  const type = typeOf(common);
  const [a, b] = [convertScalar(x, common), convertScalar(y, common)];
  if ((a.wide || b.wide) && type.category !== 'float')
    throw new Unsupported('it is not followed on integers past 2^53');
  return new Scalar(type, mapLanes(zipLanes(a.data, b.data, f), type.round), x.constant && y.constant);
}

export function extremeOf(c: Call, which: 'min' | 'max'): Value {
  const [a, b] = c.args;
  if (a instanceof Scalar && b instanceof Scalar && (a.wide || b.wide) && a.lanes + b.lanes === 2) {
    const [x, y] = [a, b].map((n) => convertScalar(n, commonType(a.type, b.type)));
    return x.exact(0) < y.exact(0) === (which === 'min') ? x : y;
  }
  return numeric(c, (type) => type, which === 'min' ? (x, y) => (y < x ? y : x) : (x, y) => (x < y ? y : x));
}

export const isRealFunction = (name: string): boolean =>
  [name, name.replace(/f$/, '')].some((stem) => Object.hasOwn(REAL_FUNCTIONS, stem));

const bitWidth = (x: number): number => (x === 0 ? 0 : x.toString(2).length);

const INTEGRAL: readonly (readonly [string, string, ScalarType | undefined, (x: number, y: number) => number])[] = [
  ['abs(x)', 'The absolute value.', undefined, Math.abs],
  ['signum(x)', '-1, 0 or 1.', INT, Math.sign],
  ['has_single_bit(x)', 'Whether x is a power of two.', BOOL, (x) => Number(x > 0 && 2 ** (bitWidth(x) - 1) === x)],
  ['bit_width(x)', 'How many bits it takes to write x.', INT, bitWidth],
  ['log_2(x)', 'The logarithm to base 2, rounded down.', INT, (x) => bitWidth(x) - 1],
  ['popcount(x)', 'How many bits are set.', INT, popcount],
  ['countr_zero(x)', 'How many of the lowest bits are zero.', INT, trailingZeros],
  ['shiftl(x, n)', 'x shifted left, or right if n is negative.', undefined, (x, n) => Math.floor(x * 2 ** n)],
  ['shiftr(x, n)', 'x shifted right, or left if n is negative.', undefined, (x, n) => Math.floor(x / 2 ** n)],
  ['isfinite(x)', 'Whether x is a finite number.', BOOL, (x) => Number(Number.isFinite(x))],
  ['isnan(x)', 'Whether x is not a number.', BOOL, (x) => Number(Number.isNaN(x))],
  ['isinf(x)', 'Whether x is infinite.', BOOL, (x) => Number(Math.abs(x) === Infinity)],
];

export const mathDefinitions: readonly Definition[] = [
  ...Object.entries(REAL_FUNCTIONS).flatMap(([name, f]) => {
    const params = f.length === 2 ? '(x, y)' : '(x)';
    const real = (c: Call, typeOf: (operands: ScalarType) => ScalarType): Value => {
      if (HAVE_SLOW_PATH.has(name)) c.m.recorder.endStretch();
      return numeric(c, typeOf, f);
    };
    return [
      fn(name + params, 'As in C.', (c) => real(c, (type) => (type.category === 'float' ? type : DOUBLE))),
      fn(`${name}f${params}`, 'As in C.', (c) => real(c, () => FLOAT)),
    ];
  }),
  ...INTEGRAL.map(([signature, help, type, f]) =>
    fn(signature, help, (c) => {
      const [x, y = 0] = c.args;
      return typeof x === 'number' && typeof y === 'number'
        ? f(x, y)
        : numeric(c, (operands) => type ?? promoted(operands), f);
    }),
  ),
];
