import { CopyAtom } from '../../../atoms/tiled-copy.ts';
import { Builtin } from '../../../cute/builtin.ts';
import { cuteFunctions } from '../../../cute/table.ts';
import { typeOf } from '../../../machine/type.ts';
import type { Result, Value } from '../../../machine/value.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import type { Context } from '../compile/context.ts';
import { Method } from '../compile/member.ts';
import { Stream } from '../compile/stream.ts';
import { arrayMethod } from './intrinsics.ts';
import { dataMember, libraryMember } from './member-types.ts';
import { numberMember, storageField } from './number-members.ts';
import { streamMethod } from './stream.ts';
import { stringMethod } from './string.ts';
import { GET_TMA_DESCRIPTOR } from './tensor-map.ts';

/** The methods of strings, arrays, streams and CUTLASS's number types. */
function builtInMethod(value: Value, name: string): Builtin | undefined {
  if (typeof value === 'string') return stringMethod(name);
  if (value instanceof Pointer) return arrayMethod(value, name);
  if (value instanceof CopyAtom && name === 'get_tma_descriptor') return GET_TMA_DESCRIPTOR;
  if (value instanceof Stream) return streamMethod(value, name);
  return value instanceof Scalar ? numberMember(value.type, name) : undefined;
}

/** `object.name`, where the object holds a value that is no struct. */
export function memberOfValue(
  cx: Context,
  object: Result,
  value: Value,
  name: string,
  args?: readonly Value[],
): Result {
  const { m } = cx;
  const own = builtInMethod(value, name);
  if (own) return new Method(own, object);
  if (value instanceof Scalar) return storageField(m, object, value, name) ?? libraryMember(cx, value.type, name);
  const datum = dataMember(m, value, name);
  if (datum !== undefined) return datum;
  const method = cuteFunctions.get(`.${name}`);
  return method ? new Method(new Builtin(method.definition, args), value) : libraryMember(cx, typeOf(value), name);
}
