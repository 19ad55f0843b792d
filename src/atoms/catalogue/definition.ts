import { CuteError } from '../../algebra/error.ts';
import { type ScalarType, scalarType } from '../../numerics/scalar-type.ts';
import type { Definition, Identity, OpArgument, Operation, Parameter } from './operation.ts';

/** A type as CuTe's atoms spell it: integers by their width (`int32_t`, `uint4_t`). */
export function typeSpelling(type: ScalarType): string {
  const byWidth = `${type.signed ? '' : 'u'}int${type.bits}_t`;
  return scalarType(byWidth) === type ? byWidth : type.name;
}

export function typesNamed(names: string): ScalarType[] {
  return names.split(' ').map((name) => scalarType(name)!);
}

export function argumentSpelling(arg: OpArgument, parameter?: Parameter): string {
  if (typeof arg !== 'number') return typeSpelling(arg);
  const kind = parameter?.kind;
  if (typeof kind !== 'object') return `${arg}`;
  return `${kind.name}::${Object.keys(kind.enumerators).find((name) => kind.enumerators[name] === arg)}`;
}

export function spelling(family: string, args: readonly OpArgument[], parameters: readonly Parameter[] = []): string {
  return `${family}<${args.map((arg, i) => argumentSpelling(arg, parameters[i])).join(', ')}>`;
}

/** "a, b or c". */
export function anyOf(items: readonly (string | number)[]): string {
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} or ${items.at(-1)}` : `${items[0]}`;
}

/** The multiples of `step` up to `last`. */
export function multiples(step: number, last: number): number[] {
  return Array.from({ length: last / step }, (_item, i) => step * (i + 1));
}

/** An operation that is no template. */
export function fixed(name: string, build: (identity: Identity) => Operation): Definition {
  return {
    name,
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
  examples: string,
  build: (identity: Identity, types: readonly ScalarType[]) => Operation,
): Definition {
  const most = defaults.length + 1;
  const wayOut = `write, for example, ${family}<${examples.split(' ')[0]}>.`;
  return {
    name: family,
    parameters: [{ name: 'T', kind: 'type', choices: typesNamed(examples) }],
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

/** A template's arguments, by the names of its parameters. */
export interface Arguments {
  type(name: string): ScalarType;
  /** Undefined if the template has no such parameter. */
  number(name: string): number | undefined;
  /** Throws, with the operation's name before the reason. */
  refuse(reason: string): never;
  /** Refuses an argument that is not one of the parameter's choices, or of `allowed`. */
  require(name: string, allowed?: readonly OpArgument[]): void;
}

function checkKind(family: string, parameter: Parameter, arg: OpArgument): void {
  const { name, kind, choices } = parameter;
  const fits =
    kind === 'type' ? typeof arg !== 'number' : kind === 'integer' ? typeof arg === 'number' : choices.includes(arg);
  if (fits) return;
  const wanted =
    kind === 'type'
      ? 'a type'
      : kind === 'integer'
        ? 'an integer'
        : anyOf(choices.map((x) => argumentSpelling(x, parameter)));
  throw new CuteError(`${name} of ${family} must be ${wanted}, but is ${argumentSpelling(arg)}.`);
}

/** A class template. Its name leaves out the last arguments where they are the defaults. */
export function template(
  family: string,
  parameters: readonly Parameter[],
  build: (identity: Identity, args: Arguments) => Operation,
): Definition {
  return {
    name: family,
    parameters,
    build(given) {
      const least = parameters.filter(({ fallback }) => fallback === undefined).length;
      if (given.length < least || given.length > parameters.length) {
        const names = parameters.map(({ name }, i) => (i < least ? name : `[${name}]`)).join(', ');
        throw new CuteError(`${family} takes the template arguments <${names}>, but got ${given.length}.`);
      }
      const args = parameters.map(({ fallback }, i) => given[i] ?? fallback);
      parameters.forEach((parameter, i) => checkKind(family, parameter, args[i]));
      let shown = args.length;
      while (shown > least && args[shown - 1] === parameters[shown - 1].fallback) shown--;
      const name = spelling(family, args.slice(0, shown), parameters);
      const at = (wanted: string): number => parameters.findIndex((parameter) => parameter.name === wanted);
      const refuse = (reason: string): never => {
        throw new CuteError(`${name} does not exist: ${reason}.`);
      };
      return build(
        { name, family, args },
        {
          type: (wanted) => args[at(wanted)] as ScalarType,
          number: (wanted) => args[at(wanted)] as number | undefined,
          refuse,
          require(wanted, allowed = parameters[at(wanted)].choices) {
            const spell = (arg: OpArgument): string => argumentSpelling(arg, parameters[at(wanted)]);
            const arg = args[at(wanted)];
            if (!allowed.includes(arg)) refuse(`${wanted} must be ${anyOf(allowed.map(spell))}, and is ${spell(arg)}`);
          },
        },
      );
    },
  };
}

/** Every way to take one item from each list. The last varies fastest. */
export function* combinations<T>([first, ...rest]: readonly (readonly T[])[]): Generator<T[]> {
  if (!first) yield [];
  else for (const item of first) for (const others of combinations(rest)) yield [item, ...others];
}
