import { CuteError } from '../../algebra/error.ts';
import { type ScalarType, scalarType } from '../../numerics/scalar-type.ts';
import type { Definition, Identity, OpArgument, Operation } from './operation.ts';

/** A type as CuTe's atoms spell it: integers by their width (`int32_t`, `uint4_t`). */
export function typeSpelling(type: ScalarType): string {
  const byWidth = `${type.signed ? '' : 'u'}int${type.bits}_t`;
  return scalarType(byWidth) === type ? byWidth : type.name;
}

export function spelling(family: string, args: readonly OpArgument[]): string {
  return `${family}<${args.map((arg) => (typeof arg === 'number' ? arg : typeSpelling(arg))).join(', ')}>`;
}

/** An operation that is no template. */
export function fixed(name: string, build: (identity: Identity) => Operation): Definition {
  return {
    name,
    isTemplate: false,
    build(args) {
      if (args.length > 0) {
        throw new CuteError(`${name} takes no template arguments, but got ${args.length}: write ${name} alone.`);
      }
      return build({ name, family: name, args });
    },
  };
}

/**
 * A template over types, of which only the first is required.
 * `defaults[i]` is the position of the earlier argument that argument i + 1 defaults to.
 */
export function overTypes(
  family: string,
  defaults: readonly number[],
  example: string,
  build: (identity: Identity, types: readonly ScalarType[]) => Operation,
): Definition {
  const most = defaults.length + 1;
  const wayOut = `write, for example, ${family}<${example}>.`;
  return {
    name: family,
    isTemplate: true,
    build(args) {
      if (args.length < 1 || args.length > most) {
        throw new CuteError(`${family} takes 1 to ${most} types, but got ${args.length}: ${wayOut}`);
      }
      const types = args.map((arg, i) => {
        if (typeof arg !== 'number') return arg;
        throw new CuteError(`Argument ${i + 1} of ${family} must be a type, but is the number ${arg}: ${wayOut}`);
      });
      while (types.length < most) types.push(types[defaults[types.length - 1]]);
      const shown = types.every((type) => type === types[0]) ? [types[0]] : types;
      return build({ name: spelling(family, shown), family, args: types }, types);
    },
  };
}
