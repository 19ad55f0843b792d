import { CuteError } from '../../../algebra/error.ts';
import { mapLanes, zipLanes } from '../../../algebra/lanes.ts';
import { type Call, type Definition, fn } from '../../../cute/builtin.ts';
import { isScalarType } from '../../../machine/type.ts';
import { NOTHING, Unknown, type Value, boolValue } from '../../../machine/value.ts';
import { ROUND_STYLES, converter, isPlainCast } from '../../../numerics/round-style.ts';
import { BOOL, type ScalarType, scalarType } from '../../../numerics/scalar-type.ts';
import { Scalar, convertScalar } from '../../../tensor/scalar.ts';
import { contextOf } from '../compile/context.ts';
import { Stream } from '../compile/stream.ts';
import { InitList } from '../types/scope.ts';

function converted(c: Call): Value {
  const [to, from] = c.templateArgs as readonly ScalarType[];
  const [given] = c.args;
  if (given instanceof Unknown) return new Unknown(given.cause, to);
  const convert = converter(to, from, ROUND_STYLES[c.index(2)], c.m.launch ? 'device' : 'host');
  return new Scalar(to, mapLanes(convertScalar(c.scalar(0), from).data, convert));
}

function isCast(c: Call): Value {
  const [to, from] = c.templateArgs;
  return boolValue(!isScalarType(to) || !isScalarType(from) || isPlainCast(to, from, ROUND_STYLES[c.index(2)]), true);
}

function isSubnormal(c: Call): Value {
  const { type, data } = c.scalar(0);
  const smallestNormal = 2 ** (2 - 2 ** ((type.format?.exponentBits ?? 11) - 1));
  return new Scalar(
    BOOL,
    mapLanes(data, (x) => Number(Math.abs(x) < smallestNormal)),
  );
}

function integer(c: Call): Value {
  const type = scalarType(`${c.index(1) ? '' : 'u'}int${c.index(0)}_t`);
  if (!type)
    throw new CuteError(`there is no ${c.index(1) ? 'signed' : 'unsigned'} integer of ${c.index(0)} bits here`);
  return new Scalar(type, 0);
}

function binary(name: string, f: (x: number, y: number) => number): Definition {
  return fn(`${name}(x, y)`, '', (c) => {
    const { type, data } = c.scalar(0);
    return new Scalar(type, mapLanes(zipLanes(data, c.scalar(1).data, f), type.round));
  });
}

export const numberIntrinsics: readonly Definition[] = [
  fn('__converted<To, From, Round>(x)', '', converted),
  fn('__is_cast<To, From, Round>()', '', isCast),
  fn('__is_list(x)', '', (c) => boolValue(c.args[0] instanceof InitList, true)),
  fn('__listed(list, i)', '', (c) => c.instance(0, 'a list', InitList).items[c.number(1)] ?? 0),
  fn('__is_subnormal(x)', '', isSubnormal),
  fn('__integer<Bits, Signed>()', '', integer),
  binary('__hypot', Math.hypot),
  binary('__atan2', Math.atan2),
  fn('__width(stream)', '', (c) => {
    const { target, state } = c.instance(0, 'a stream', Stream);
    return (target === 'output' ? contextOf(c.m).stream : state).width;
  }),
  fn('__warn(message)', '', (c) => {
    if (c.m.unevaluated === 0) c.m.report('warning', c.text(0));
    return NOTHING;
  }),
  fn('__fail(message)', '', (c) => c.m.halt(c.text(0))),
];
