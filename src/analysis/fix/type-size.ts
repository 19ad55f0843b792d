import type { Expr } from '../../languages/cpp/syntax/ast.ts';
import { bareType } from '../../languages/cpp/syntax/walk.ts';
import { scalarType } from '../../numerics/scalar-type.ts';
import type { Names } from './names.ts';

const VECTOR = /^(?:__)?u?(char|short|int|long|longlong|float|double|half|nv_bfloat16)([234])$/;

/** NaN unless the name of the type settles it, as that of a template parameter or a struct does not. */
export function bitsOfType(names: Names, written: Expr): number {
  const type = bareType(written);
  if (type.kind !== 'name' && type.kind !== 'fundamental') return NaN;
  const declared = names.meaningsOf(type);
  if (declared.length > 0) {
    const [{ role, value }] = declared;
    return declared.length === 1 &&
      role === 'alias' &&
      value &&
      !names.meaningsOf(bareType(value)).includes(declared[0])
      ? bitsOfType(names, value)
      : NaN;
  }
  const [, element = type.name, length = '1'] = VECTOR.exec(type.name) ?? [];
  return (
    (scalarType(element.replace('longlong', 'long'))?.bits ?? scalarType(`__${element}`)?.bits ?? NaN) * Number(length)
  );
}

/** The lengths of an array, or of the array that a pointer points to after an absent first one. */
export function lengthsOf(type: Expr | undefined): (Expr | undefined)[] {
  if (type?.kind === 'const' || type?.kind === 'reference') return lengthsOf(type.of);
  if (type?.kind === 'pointer') return [undefined, ...lengthsOf(type.of)];
  return type?.kind === 'array' ? [type.length, ...lengthsOf(type.of)] : [];
}

/** What is left of a type without its pointers and lengths. */
export function elementTypeOf(type: Expr): Expr {
  return 'of' in type ? elementTypeOf(type.of) : type;
}
