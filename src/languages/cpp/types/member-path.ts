import { asScalar } from '../../../machine/conversion.ts';
import { load } from '../../../machine/memory.ts';
import { asValue } from '../../../machine/type.ts';
import type { Value } from '../../../machine/value.ts';
import type { TypeContext } from './context.ts';
import { UserRecord } from './record.ts';
import { resolved } from './scope.ts';

/** `owner::A::B` for the path `A::B`, if there is such a member. */
export function memberAt(cx: TypeContext, owner: Value | undefined, path: string): Value | undefined {
  return path.split('::').reduce((outer, name) => {
    const found = outer instanceof UserRecord ? outer.member(name) : undefined;
    return found === undefined ? undefined : load(cx.m, resolved(found));
  }, owner);
}

/** NaN if that member is no integer. */
export function numberAt(cx: TypeContext, owner: Value | undefined, path: string): number {
  const value = memberAt(cx, owner, path);
  const data = value === undefined ? undefined : asScalar(asValue(value))?.data;
  return typeof data === 'number' ? data : NaN;
}
