import { mapLanes } from '../../../algebra/lanes.ts';
import { BOOL, FLOAT, INT, type ScalarType, UINT, unsignedOfBits } from '../../../numerics/scalar-type.ts';
import { Scalar, convertScalar } from '../../../tensor/scalar.ts';
import { Builtin, type Call, fn } from '../../../cute/builtin.ts';
import type { Machine } from '../../../machine/machine.ts';
import { spill, store } from '../../../machine/memory.ts';
import { isScalarType } from '../../../machine/type.ts';
import { Cell, type Result, Stored, Unknown, type Value, isRef } from '../../../machine/value.ts';

// The members of CUTLASS's number types, such as half_t and int4b_t.

const isClass = ({ name, bits }: ScalarType): boolean => name.endsWith('_t') && bits <= 32;

const storageType = ({ bits }: ScalarType): ScalarType => unsignedOfBits(Math.max(8, bits)) ?? UINT;

function storageOf({ type, data }: Scalar): Scalar {
  return new Scalar(storageType(type), mapLanes(data, type.encode));
}

/** `x.storage`, or `x.__x` of CUDA's own types, which can be assigned if `x` fills whole bytes. */
export function storageField(m: Machine, object: Result, x: Value, name: string): Result | undefined {
  const type = x instanceof Scalar || x instanceof Unknown ? x.type : undefined;
  if ((name !== 'storage' && name !== '__x') || !type || !isScalarType(type)) return undefined;
  if (!isClass(type) && !type.name.startsWith('__')) return undefined;
  if (type.bits < 8 || !(object instanceof Cell || object instanceof Stored))
    return x instanceof Scalar ? storageOf(x) : undefined;
  return new Stored((object instanceof Stored ? object.pointer : spill(m, object)).with({ type: storageType(type) }));
}

type Methods = Readonly<Record<string, (x: Scalar, c: Call) => Result>>;

function floatMethods(type: ScalarType): Methods {
  if (!type.format) return {};
  const { exponentBits, mantissaBits, padding = 0 } = type.format;
  const low = mantissaBits + padding;
  const field = (x: Scalar, from: number, width: number, bias = 0): Scalar =>
    new Scalar(
      INT,
      mapLanes(x.data, (n) => ((type.encode(n) >>> from) % 2 ** width) - bias),
    );
  return {
    signbit: (x) => convertScalar(field(x, low + exponentBits, 1), BOOL),
    exponent_biased: (x) => field(x, low, exponentBits),
    // CUTLASS takes half_t's bias from e4m3's exponent too.
    exponent: (x) => field(x, low, exponentBits, type.name === 'float_e4m3_t' ? 15 : 2 ** (exponentBits - 1) - 1),
    mantissa: (x) => field(x, 0, low),
    convert: (x) => convertScalar(x, x.type === type ? FLOAT : type),
    from_float: (x) => convertScalar(x, type),
    to_float: (x) => convertScalar(x, FLOAT),
  };
}

/** An element of a packed tensor, or of an Array of a type under 32 bits, is a proxy, which has these. */
const PROXY_METHODS: Methods = {
  get: (x) => x,
  set(x, { m, refs: [element] }) {
    if (isRef(element)) store(m, element, x);
    return element;
  },
};

export function numberMember(type: ScalarType, name: string): Builtin | undefined {
  const own: Methods = { raw: storageOf, bitcast: (x) => new Scalar(type, mapLanes(x.data, type.decode)) };
  const methods = { ...(isClass(type) && { ...own, ...floatMethods(type) }), ...(type.bits < 32 && PROXY_METHODS) };
  return Object.hasOwn(methods, name)
    ? new Builtin(fn(name, '', (c) => methods[name](c.scalar(c.args.length - 1), c)))
    : undefined;
}
