import { mostSharedBytes } from '../../atoms/capability.ts';
import type { Binding, Collective, Report, WarpRole } from '../../machine/report.ts';

// What a collective's card and `inspect` share.

/** The values that no card shows. */
export function offCards({ bindings, collectives = [] }: Report): readonly Binding[] {
  const shown = new Set(collectives.flatMap(({ parts }) => parts.map(({ binding }) => binding)));
  return shown.size === 0 ? bindings : bindings.filter(({ id }) => !shown.has(id));
}

export const sharedLimit = (arch: string): number | undefined => mostSharedBytes(Number(/\d+/.exec(arch)?.[0]));

export function sharedUseText({ bytes }: NonNullable<Collective['shared']>, arch: string): string {
  const limit = sharedLimit(arch);
  const [used, most] = [bytes, limit].map((n) => n?.toLocaleString('en'));
  if (limit === undefined) return `${used} bytes`;
  return bytes > limit
    ? `${used} bytes, which is more than the ${most} that a block may have on ${arch}`
    : `${used} of the ${most} bytes that a block may have on ${arch}`;
}

export const warpsText = ({ first, last }: WarpRole): string =>
  first === last ? `Warp ${first}` : `Warps ${first} to ${last}`;
