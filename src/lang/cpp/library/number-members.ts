import { mapLanes } from '../../../algebra/lanes.ts';
import { type ScalarType, UINT, unsignedOfBits } from '../../../numerics/scalar-type.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Builtin, fn } from '../../runtime/library/builtin.ts';
import type { Value } from '../../runtime/value.ts';

// The members of CUTLASS's number types, such as half_t and int4b_t.

const isClass = ({ name, bits }: ScalarType): boolean => name.endsWith('_t') && bits <= 32;

function storageOf({ bits }: ScalarType): ScalarType {
  return unsignedOfBits(Math.max(8, bits)) ?? UINT;
}

function reinterpreted(x: Scalar, type: ScalarType, f: (n: number) => number): Scalar {
  return new Scalar(type, mapLanes(x.data, f));
}

export function numberMember(type: ScalarType, name: string): Builtin | undefined {
  if (!isClass(type)) return undefined;
  const call = (f: (x: Scalar) => Value): Builtin => new Builtin(fn(name, '', (c) => f(c.scalar(c.args.length - 1))));
  if (name === 'raw') return call((x) => reinterpreted(x, storageOf(type), type.encode));
  if (name === 'bitcast') return call((x) => reinterpreted(x, type, type.decode));
  // An element of a packed tensor is a proxy, and `get` gives its value.
  return name === 'get' && type.bits < 8 ? call((x) => x) : undefined;
}
