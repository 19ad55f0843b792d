import type { CuteError } from '../../../algebra/error.ts';
import { Basis } from '../../../algebra/int-tuple.ts';
import { ComposedLayout, Layout } from '../../../algebra/layout.ts';
import { Swizzle } from '../../../algebra/swizzle.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import type { Run } from '../../../machine/signals.ts';
import { isScalarType } from '../../../machine/type.ts';
import { Entity, Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import { type Keywords, call } from './call.ts';
import type { Context } from './context.ts';
import { Raised, fail } from './error.ts';
import { evaluateAll, evaluateKeywords } from './expression.ts';
import { Frame, Scope } from './scope.ts';
import { executeAll } from './statement.ts';
import type { Of } from '../syntax/ast.ts';
import { Bound, Class, Closure, Descriptor, FALSE, Instance, Module, NONE, Native, TRUE, Vector } from './value.ts';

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

export function classOf(cx: Context, value: Value): Class {
  if (value instanceof Instance) return value.type;
  if (value instanceof Class && value.meta) return value.meta;
  const { modules } = cx;
  if (typeof value !== 'object' || isTupleValue(value) || value instanceof Entity)
    return value instanceof Vector ? modules.libraryClass(TYPING, 'TensorSSA') : modules.builtin(builtinName(value));
  const number = value instanceof Scalar || value instanceof Unknown ? value.type : undefined;
  if (number) return modules.libraryClass(NUMERIC, number.category === 'float' ? 'Float' : 'Integer');
  if (isScalarType(value)) return modules.libraryClass(NUMERIC, 'NumericMeta');
  const own = CUTE_CLASSES.find(([kind]) => value instanceof kind);
  return own ? modules.libraryClass(TYPING, own[1]) : modules.builtin(builtinName(value));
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

/** Makes the class whose attributes are the names of `body`. */
export function* makeClass(
  cx: Context,
  name: string,
  given: readonly Value[],
  body: Scope,
  keywords: Keywords = new Map(),
): Run<Class> {
  const bases = given.filter((base) => base instanceof Class);
  if (bases.length === 0 && !(body.frame.isLibrary && name === 'object')) bases.push(cx.modules.builtin('object'));
  const named = keywords.get('metaclass');
  const meta = named instanceof Class ? named : bases.find((base) => base.meta)?.meta;
  const lacks = given.find((base) => base instanceof Unknown)?.reason ?? bases.find((base) => base.lacks)?.lacks;
  const type = (body.type = new Class(name, body, linearised(bases), meta, body.annotations ?? new Map(), lacks));
  const hook = type.find('__init_subclass__', type);
  const others = new Map([...keywords].filter(([key]) => key !== 'metaclass'));
  if (hook !== undefined) yield* call(cx, hook instanceof Descriptor ? hook.getter : hook, [type], others);
  return type;
}

export function* defineClass(cx: Context, node: Of<'class'>, scope: Scope): Run<Class> {
  const bases = yield* evaluateAll(cx, node.bases, scope);
  const keywords = yield* evaluateKeywords(cx, node.keywords, scope);
  const { file, isLibrary } = scope.frame;
  const body = new Scope('class', new Frame(node.name, file, isLibrary), scope, 0);
  body.annotations = new Map();
  yield* executeAll(cx, node.body, body);
  cx.at(scope, node.span);
  return yield* makeClass(cx, node.name, bases, body, keywords);
}

export function* instantiate(cx: Context, type: Class, args: readonly Value[], keywords?: Keywords): Run<Value> {
  const maker = type.find('__new__');
  const made = maker === undefined ? new Instance(type, cx.threads) : yield* call(cx, maker, [type, ...args], keywords);
  if (!(made instanceof Instance && made.type.order.includes(type))) return made;
  const initialise = made.type.find('__init__');
  if (initialise !== undefined) yield* call(cx, initialise, [made, ...args], keywords);
  return made;
}
