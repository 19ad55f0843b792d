import type { CuteError } from '../../../algebra/error.ts';
import { Basis } from '../../../algebra/int-tuple.ts';
import { ComposedLayout, Layout } from '../../../algebra/layout.ts';
import { Swizzle } from '../../../algebra/swizzle.ts';
import { type Run, Unsupported } from '../../../machine/signals.ts';
import { type Step, after, finish, start } from '../../../machine/step.ts';
import { isScalarType } from '../../../machine/type.ts';
import { Entity, Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import type { ScalarType } from '../../../numerics/scalar-type.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import { docstringOf } from '../syntax/assigned.ts';
import type { Of } from '../syntax/ast.ts';
import { callSpecial } from './attribute.ts';
import { type Keywords, call, compileKeywords, prepended } from './call.ts';
import { type Code, withBoth } from './code.ts';
import { tableOf } from './collection.ts';
import type { Context } from './context.ts';
import { Raised, fail } from './error.ts';
import { compileItems } from './expression.ts';
import { Frame, NamedScope } from './scope.ts';
import { compileBlock } from './statement.ts';
import type { Symbols } from './symbols.ts';
import {
  Bound,
  Class,
  Closure,
  Descriptor,
  Dict,
  FALSE,
  Instance,
  Module,
  NONE,
  Native,
  TRUE,
  Vector,
} from './value.ts';

/** The values that are not `Instance`s get their methods from classes of the library. */
export const TYPING = 'cutlass.cute.typing';
export const NUMERIC = 'cutlass.base_dsl.typing';

const CUTE_CLASSES = [
  [Tensor, 'Tensor'],
  [Layout, 'Layout'],
  [ComposedLayout, 'ComposedLayout'],
  [Swizzle, 'Swizzle'],
  [Pointer, 'Pointer'],
  [Basis, 'ScaledBasis'],
] as const;

function builtinName(value: Value): string {
  if (typeof value !== 'object') return typeof value === 'number' ? 'int' : 'str';
  if (isTupleValue(value)) return 'tuple';
  if (value === TRUE || value === FALSE) return 'bool';
  if (value === NONE) return 'NoneType';
  if (value instanceof Class) return 'type';
  if (value instanceof Module) return 'module';
  if (value instanceof Closure || value instanceof Native || value instanceof Bound) return 'function';
  return value instanceof Entity && /^[a-z]+$/.test(value.name) ? value.name : 'object';
}

export function classOfNumber(cx: Context, type: ScalarType): Class {
  return cx.modules.libraryClass(NUMERIC, type.category === 'float' ? 'Float' : 'Integer');
}

function classOfKind(cx: Context, value: Value): Class {
  const { modules } = cx;
  if (value instanceof Vector) return modules.libraryClass(TYPING, 'TensorSSA');
  if (isScalarType(value)) return modules.libraryClass(NUMERIC, 'NumericMeta');
  const own = CUTE_CLASSES.find(([kind]) => value instanceof kind);
  return own ? modules.libraryClass(TYPING, own[1]) : modules.builtin(builtinName(value));
}

export function classOf(cx: Context, value: Value): Class {
  if (value instanceof Instance) return value.type;
  if (value instanceof Class && value.meta) return value.meta;
  const number = value instanceof Scalar || value instanceof Unknown ? value.type : undefined;
  // Most values that one constructor makes are of one class.
  const made = value.constructor;
  const isNamed = made === Entity || made === Dict || made === Descriptor;
  const key = number?.category ?? (isNamed ? (value as Entity).name : made === Object ? isScalarType(value) : made);
  let type = cx.classes.get(key);
  if (!type) {
    type = number ? classOfNumber(cx, number) : classOfKind(cx, value);
    if (cx.modules.hasBuiltins) cx.classes.set(key, type);
  }
  return type;
}

/** What CuTe refuses is a `ValueError`. */
export function classOfError(cx: Context, error: CuteError): Class {
  return error instanceof Raised
    ? (error.exception?.type ?? cx.modules.builtin(error.kind))
    : cx.modules.builtin('ValueError');
}

/** Python's C3 order: each class comes before its bases, and those keep the order in which they are listed. */
function linearised(bases: readonly Class[]): Class[] {
  let lists = [...bases.map(({ order }) => order), bases];
  const order: Class[] = [];
  while ((lists = lists.filter((list) => list.length > 0)).length > 0) {
    const next = lists.find(([head]) => lists.every((list) => !list.includes(head, 1)))?.[0];
    if (!next) fail('TypeError', `the bases ${bases.map(({ name }) => name).join(', ')} have no consistent order`);
    order.push(next);
    lists = lists.map((list) => list.filter((type) => type !== next));
  }
  return order;
}

/** Makes the class whose attributes are the names of `body`, as `type.__new__` does. */
export function* makeClass(
  cx: Context,
  name: string,
  given: readonly Value[],
  body: NamedScope,
  meta?: Class,
  keywords?: Keywords,
): Run<Class> {
  const bases = given.filter((base) => base instanceof Class);
  if (bases.length === 0 && !(body.frame.isLibrary && name === 'object')) bases.push(cx.modules.builtin('object'));
  const lacks = given.find((base) => base instanceof Unknown)?.cause ?? bases.find((base) => base.lacks)?.lacks;
  if (body.names.has('__getattribute__')) throw new Unsupported('a class with `__getattribute__` is not followed');
  const type = (body.type = new Class(
    name,
    body,
    bases,
    linearised(bases),
    meta ?? bases.find((base) => base.meta)?.meta,
    lacks,
  ));
  for (const { name: key, value } of [...body.names.values()])
    if (value instanceof Instance) yield* finish(callSpecial(cx, value, '__set_name__', [type, key]));
  const hook = type.findAfter(type, '__init_subclass__');
  if (hook !== undefined) yield* finish(call(cx, hook instanceof Descriptor ? hook.getter : hook, [type], keywords));
  return type;
}

function* defineClass(
  cx: Context,
  name: string,
  bases: readonly Value[],
  body: NamedScope,
  given: Keywords,
): Run<Value> {
  const named = given.get('metaclass');
  const keywords = new Map([...given].filter(([key]) => key !== 'metaclass'));
  const meta =
    named instanceof Class ? named : bases.filter((base) => base instanceof Class).find((base) => base.meta)?.meta;
  const isOwn = (key: string): boolean => meta?.find(key) !== cx.modules.builtin('type').find(key);
  if (!meta || !(isOwn('__new__') || isOwn('__init__'))) return yield* makeClass(cx, name, bases, body, meta, keywords);
  const members = tableOf(
    cx,
    'dict',
    body.names.values().map((field) => [field.name, field.value]),
  );
  const args = [name, bases, members];
  cx.classBodies.set(members, body);
  return yield* finish(instantiate(cx, meta, args, keywords));
}

export function compileClass(outer: Symbols, node: Of<'class'>): Code {
  const symbols = outer.inner('class', node.body);
  const flow = compileBlock(symbols, node.body);
  return withBoth(
    compileItems(outer, node.bases),
    compileKeywords(outer, node.keywords),
    (cx, scope, bases, keywords) => {
      const { file, isLibrary } = scope.frame;
      const body = new NamedScope(symbols, new Frame(node.name, file, isLibrary), scope, 0);
      body.docstring = docstringOf(node.body);
      return after(
        flow(cx, body),
        () => (cx.at(scope, node.span), start(defineClass(cx, node.name, bases, body, keywords))),
      );
    },
  );
}

function initialised(cx: Context, type: Class, made: Value, args: readonly Value[], keywords?: Keywords): Step<Value> {
  const own = made instanceof Instance ? made.type : made instanceof Class ? made.meta : undefined;
  const initialise = own?.order.includes(type) ? own.find('__init__') : undefined;
  return initialise === undefined ? made : after(call(cx, initialise, prepended(made, args), keywords), () => made);
}

export function instantiate(cx: Context, type: Class, args: readonly Value[], keywords?: Keywords): Step<Value> {
  const maker = type.find('__new__');
  const made = maker === undefined ? new Instance(type, cx.threads) : call(cx, maker, prepended(type, args), keywords);
  return after(made, (object) => initialised(cx, type, object, args, keywords));
}
