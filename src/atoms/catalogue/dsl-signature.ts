import { CuteError } from '../../algebra/error.ts';
import { dataTypeOf, dslType } from '../../numerics/data-type.ts';
import type { ScalarType } from '../../numerics/scalar-type.ts';
import { anyOf } from './definition.ts';
import type { Identity, Operation } from './operation.ts';

/** A string is the name of an enum's member, such as `K` or `x4`, and null is `None`. */
export type DslArgument = ScalarType | number | boolean | string | readonly number[] | null;

export interface DslParameter {
  readonly name: string;
  /** Absent for a shape, which the operation checks itself. */
  readonly choices?: readonly DslArgument[];
  /** For an enum: its class, as it follows `cute.nvgpu.`. */
  readonly enumeration?: string;
  readonly fallback?: DslArgument;
}

/** The arguments of one call, by the names of the parameters. Each is one of its parameter's choices. */
export interface DslCall {
  /** For an operation that C++ has no class for. */
  readonly identity: Identity;
  get<T extends DslArgument>(name: string): T;
  has(name: string): boolean;
  refuse(reason: string): never;
}

/** One of the DSL's operation classes. */
export interface DslOperation {
  /** As it follows `cute.nvgpu.`, such as `warp.MmaF16BF16Op`. */
  readonly name: string;
  readonly parameters: readonly DslParameter[];
  /** The arguments are in the parameters' order; a hole takes the default. Throws a CuteError where the DSL refuses. */
  build(args: readonly (DslArgument | undefined)[]): Operation;
}

export function typeParameter(name: string, choices: string): DslParameter {
  return { name, choices: choices.split(' ').map((choice) => dslType(choice)!) };
}

export function memberParameter(name: string, enumeration: string, members: string, fallback?: string): DslParameter {
  return { name, enumeration, choices: members.split(' '), fallback };
}

function literal(arg: DslArgument, { enumeration }: DslParameter): string {
  if (arg === null) return 'None';
  if (typeof arg === 'boolean') return arg ? 'True' : 'False';
  if (typeof arg === 'string') return enumeration ? `${enumeration}.${arg}` : `'${arg}'`;
  if (typeof arg === 'number') return `${arg}`;
  return 'kind' in arg ? `cutlass.${dataTypeOf(arg)?.dsl ?? arg.name}` : `(${arg.join(', ')})`;
}

/** The call as Python writes it, after `from cutlass.cute.nvgpu import warp` or the like. */
export function dslCallText({ name, parameters }: Omit<DslOperation, 'build'>, args: readonly DslArgument[]): string {
  const written = parameters.flatMap((parameter, i) => {
    if (args[i] === parameter.fallback) return [];
    const isNamed = parameter.fallback !== undefined && !(i === 0 && parameter.enumeration);
    return `${isNamed ? `${parameter.name}=` : ''}${literal(args[i], parameter)}`;
  });
  return `${name}(${written.join(', ')})`;
}

export function dslOperation(
  name: string,
  parameters: readonly DslParameter[],
  build: (call: DslCall) => Operation,
): DslOperation {
  const refuse = (reason: string): never => {
    throw new CuteError(`${name}: ${reason}`);
  };
  const checked = (parameter: DslParameter, given: DslArgument | undefined): DslArgument => {
    const arg = given === undefined ? parameter.fallback : given;
    if (arg === undefined) return refuse(`${parameter.name} is missing`);
    const { choices } = parameter;
    if (choices ? choices.includes(arg) : Array.isArray(arg)) return arg;
    const wanted = choices ? anyOf(choices.map((choice) => literal(choice, parameter))) : 'a tuple (M, N, K)';
    return refuse(`${parameter.name} must be ${wanted}, and is ${literal(arg, parameter)}`);
  };
  return {
    name,
    parameters,
    build(given) {
      if (given.length > parameters.length) refuse(`it takes ${parameters.length} arguments, and got ${given.length}`);
      const args = parameters.map((parameter, i) => checked(parameter, given[i]));
      const at = (wanted: string): number => parameters.findIndex((parameter) => parameter.name === wanted);
      const text = dslCallText({ name, parameters }, args);
      return build({
        identity: { name: text, family: text, args: [], dslOnly: true },
        get: <T extends DslArgument>(wanted: string) => args[at(wanted)] as T,
        has: (wanted) => at(wanted) >= 0,
        refuse,
      });
    },
  };
}
