import { CuteError } from '../../../algebra/error.ts';
import { constantOf } from '../../../cute/builtin.ts';
import { cuteFunctions } from '../../../cute/table.ts';
import { placeholder } from '../../../machine/conversion.ts';
import { UnknownOperand } from '../../../machine/signals.ts';
import { modest } from '../../../machine/size-limit.ts';
import { describeKind } from '../../../machine/summary.ts';
import { QualifiedType, ValueType, isScalarType, isType, typeOf, unqualified } from '../../../machine/type.ts';
import { Entity, Unknown, type Value } from '../../../machine/value.ts';
import type { ScalarType } from '../../../numerics/scalar-type.ts';
import type { TypeContext } from './context.ts';

export interface TemplateRule {
  make(cx: TypeContext, args: readonly Value[]): Value;
  /** The arguments that give the type of this value, if it is an instance at all. */
  split?(cx: TypeContext, example: Value, valueType?: ScalarType): readonly Value[] | undefined;
  readonly isVariadic?: boolean;
  /** Set if its arguments keep their `const` and their references. */
  readonly keepsQualifiers?: boolean;
  /** The one other argument that matters, given the first. */
  uses?(first: Value): number;
  /** The function that makes a value when the arguments are left to be deduced. */
  readonly maker?: string;
}

/** A template of CuTe or of the standard library. */
export class LibraryTemplate extends Entity {
  readonly split: TemplateRule['split'];
  readonly isVariadic: boolean;
  readonly maker: (() => Value) | undefined;

  constructor(
    readonly signature: string,
    readonly help: string,
    readonly rule: TemplateRule,
  ) {
    super(signature.split('<')[0]);
    const { split, isVariadic = false, maker } = rule;
    this.split = split;
    this.isVariadic = isVariadic;
    this.maker = maker === undefined ? undefined : () => cuteFunctions.get(maker) ?? new Unknown(maker);
  }

  instance(cx: TypeContext, given: readonly Value[]): Value {
    const args = this.rule.keepsQualifiers ? given : given.map(unqualified);
    const made = modest(this.rule.make(cx, args), 'this type');
    cx.m.made(made, this.name, args);
    return made;
  }
}

export function argument(args: readonly Value[], i: number): Value {
  if (i >= args.length)
    throw new CuteError(`it needs at least ${i + 1} template argument${i === 0 ? '' : 's'}, and got ${args.length}`);
  return args[i];
}

/** A value of the type that a template argument names. */
export function exampleOf(cx: TypeContext, arg: Value): Value {
  if (arg instanceof QualifiedType) return exampleOf(cx, arg.of);
  if (arg instanceof Unknown) throw new UnknownOperand(arg.cause);
  if (isType(arg))
    return arg instanceof ValueType ? arg.example : placeholder(cx.m, arg, 'it stands for any value of its type');
  const hint =
    typeof arg === 'number' || isScalarType(typeOf(arg)) ? `. Write Int<${constantOf(arg)}>` : '. Use decltype';
  throw new CuteError(`expected a type, but got ${describeKind(arg)}${hint}`);
}
