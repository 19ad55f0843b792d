import { Paused, type Step, after, atOnce, catching, ensuring, start } from '../../../machine/step.ts';
import { isScalarType } from '../../../machine/type.ts';
import { type Entity, Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import {
  annotationsOf,
  changeAttribute,
  deleteAttribute,
  findAttribute,
  getAttribute,
  setAttribute,
  special,
  storeAttribute,
} from '../compile/attribute.ts';
import { call } from '../compile/call.ts';
import { classOf, classOfError, classOfNumber, instantiate, makeClass } from '../compile/class.ts';
import { identityOf, keyOf, known, pairsOf } from '../compile/collection.ts';
import type { Context } from '../compile/context.ts';
import { Raised, fail } from '../compile/error.ts';
import { holds } from '../compile/operator.ts';
import { Frame, NamedScope } from '../compile/scope.ts';
import { Symbols } from '../compile/symbols.ts';
import {
  Bound,
  Class,
  Closure,
  Descriptor,
  Dict,
  FALSE,
  Instance,
  type Key,
  List,
  NONE,
  NOT_IMPLEMENTED,
  Native,
  Super,
  TRUE,
  UNBOUND,
  flag,
  standsFor,
} from '../compile/value.ts';
import { docstringOf } from '../syntax/assigned.ts';
import type { Expr } from '../syntax/ast.ts';
import { keywordsOf, natives, text } from './native.ts';

const typeOf = (cx: Context, value: Value): Value =>
  value instanceof Scalar || value instanceof Unknown ? (value.type ?? value) : classOf(cx, value);

function derives(cx: Context, type: Value, base: Value): boolean {
  if (isTupleValue(base)) return base.some((each) => derives(cx, type, each));
  if (base === NONE) return type === classOf(cx, NONE);
  const own = isScalarType(type) ? classOfNumber(cx, type) : type;
  return type === known(base) || (own instanceof Class && own.order.includes(base as Class));
}

function isInstance(cx: Context, value: Value, base: Value): boolean {
  if (isTupleValue(base)) return base.some((each) => isInstance(cx, value, each));
  const asked = base instanceof Class ? base.meta?.find('__instancecheck__') : undefined;
  if (asked !== undefined) return atOnce(holds(cx, atOnce(call(cx, asked, [base, value]))));
  const inner = standsFor(value);
  // The DSL's numeric types are classes, and an object that stands for a value is one of its kind too.
  return (
    derives(cx, typeOf(cx, value), base) ||
    (isScalarType(value) && derives(cx, cx.modules.builtin('type'), base)) ||
    (inner !== value && derives(cx, typeOf(cx, inner), base))
  );
}

function optionalAttribute(cx: Context, object: Value, name: Value): Step<Value | undefined> {
  const { handlers } = cx;
  const absent = cx.modules.builtin('AttributeError');
  const handle = (error: unknown): undefined => {
    if (!(error instanceof Raised && classOfError(cx, error).order.includes(absent))) throw error;
  };
  cx.handlers = [...handlers, absent];
  try {
    const step = ensuring(
      () => findAttribute(cx, object, text(name)),
      () => (cx.handlers = handlers),
    );
    return step instanceof Paused ? catching(step, handle) : step;
  } catch (error) {
    return handle(error);
  }
}

function qualifiedName(value: Entity): string {
  const outer = value instanceof Closure ? value.scope : value instanceof Class ? value.scope.parent : undefined;
  if (!outer || outer.symbols.kind === 'module' || outer.frame.isLibrary) return value.name;
  const owner = outer instanceof NamedScope ? outer.type : outer.frame.closure;
  return `${owner ? qualifiedName(owner) : outer.frame.name}${outer instanceof NamedScope ? '' : '.<locals>'}.${value.name}`;
}

function outermostName(node: Expr): string | undefined {
  if (node.kind === 'constant') return /^(?:\w+\.)*(\w+)/.exec(String(node.value))?.[1];
  return node.kind === 'subscript' ? outermostName(node.object) : 'name' in node ? node.name : undefined;
}

const hashOf = (key: Key): Value =>
  Number.isInteger(key) ? key : [...String(key)].reduce((hash, c) => (hash * 31 + c.charCodeAt(0)) | 0, 0);

const givingNone = (step: Step<unknown>): Step<Value> => after(step, () => NONE);

/** The methods in `members` find their class through the body that they were written in, so that one is used if there is one. */
function bodyFor(cx: Context, name: string, members: Value, isLibrary: boolean): NamedScope {
  const outer = cx.inputs.source?.scope;
  const frame = new Frame(name, cx.file, isLibrary);
  const body =
    cx.classBodies.get(members) ?? new NamedScope(new Symbols('class', isLibrary, outer?.symbols), frame, outer, 0);
  cx.classBodies.delete(members);
  for (const variable of body.names.values()) variable.value = UNBOUND;
  for (const [key, value] of pairsOf(members)) body.declare(text(key), value);
  return body;
}

export const objectNatives = natives({
  _type_of: typeOf,
  _isinstance: (cx, value: Value, base: Value) =>
    value instanceof Unknown && !value.type ? value : flag(isInstance(cx, value, base)),
  _issubclass: (cx, type: Value, base: Value) => (type instanceof Unknown ? type : flag(derives(cx, type, base))),
  _bases_of: (_cx, { bases }: Class) => bases,
  _subclasses_of: (_cx, { subclasses }: Class) => new List(subclasses.slice()),
  _annotations_of: (cx, { definition, scope }: Closure) =>
    annotationsOf(
      cx,
      scope,
      definition.params.flatMap(({ name, annotation }) => (annotation ? [[name, annotation] as const] : [])),
    ),
  _module_of: (_cx, { scope }: Class | Closure) => scope.module.frame.name || '__main__',
  _qualified_name: (_cx, value: Entity) => qualifiedName(value),
  _docstring: (_cx, value: Value) =>
    (value instanceof Closure
      ? docstringOf(value.definition.body)
      : value instanceof Class
        ? value.scope.docstring
        : undefined) ?? NONE,
  _parameters: (_cx, { definition, fallbacks }: Closure) =>
    definition.params.map(({ name, kind }, i) => [name, kind, ...(fallbacks[i] === undefined ? [] : [fallbacks[i]])]),
  _callable: (cx, value: Value) =>
    flag(
      [Closure, Native, Bound, Class].some((kind) => value instanceof kind) ||
        isScalarType(value) ||
        special(cx, known(value), '__call__') !== undefined,
    ),
  _getattr: (cx, object: Value, name: Value, fallback?: Value) =>
    fallback === undefined
      ? getAttribute(cx, object, text(name))
      : after(optionalAttribute(cx, object, name), (found) => found ?? fallback),
  _hasattr: (cx, object: Value, name: Value) =>
    object instanceof Unknown
      ? object
      : after(optionalAttribute(cx, object, name), (found) => flag(found !== undefined)),
  _setattr: (cx, object: Value, name: Value, value: Value) => givingNone(setAttribute(cx, object, text(name), value)),
  _delattr: (cx, object: Value, name: Value) => givingNone(deleteAttribute(cx, object, text(name))),
  _change_attribute: (cx, object: Value, name: Value, value?: Value) =>
    givingNone(changeAttribute(cx, object, text(name), value)),
  _store_attribute: (cx, object: Value, name: Value, value: Value) => (
    storeAttribute(cx, object, text(name), value),
    NONE
  ),
  _vars: (cx, object: Value) =>
    object instanceof Unknown
      ? object
      : Object.assign(new Dict('dict'), { owner: isScalarType(object) ? classOfNumber(cx, object) : object }),
  _instantiate: (cx, type: Class, args: readonly Value[], keywords: Dict) =>
    instantiate(cx, type, args, keywordsOf(keywords)),
  _set_class: (_cx, object: Instance, type: Class) => ((object.type = type), NONE),
  _new_instance: (cx, type: Class) => new Instance(type, cx.threads),
  _name_of: (_cx, { name }: Entity) => name,
  _order_of: (_cx, { order }: Class) => order,
  /** Those under that mark, such as `InitVar`, or else all but those under `ClassVar`. */
  _annotated_names: (_cx, { scope }: Class, mark?: string) =>
    [...scope.annotations].flatMap(([name, node]) =>
      (mark === undefined ? outermostName(node) !== 'ClassVar' : outermostName(node) === mark) ? name : [],
    ),
  _is_python: (_cx, value: Value) => flag(!(value instanceof Native)),
  _is_method: (_cx, value: Value) => flag(value instanceof Closure || value instanceof Descriptor),
  _is_instance: (_cx, value: Value) => flag(value instanceof Instance),
  _missing_argument: (cx, name: string, guess: Value) =>
    cx.inputs.request(name, 'program argument', guess === NONE ? undefined : text(guess)),
  _make_class(
    cx,
    name: Value,
    bases: readonly Value[],
    members: Value,
    isLibrary: Value = FALSE,
    meta?: Class,
    keywords?: Dict,
  ) {
    const body = bodyFor(cx, text(name), members, isLibrary === TRUE);
    return start(makeClass(cx, text(name), bases, body, meta, keywords && keywordsOf(keywords)));
  },
  _descriptor(_cx, kind: string, getter: Value, ...others: Value[]) {
    const [setter, deleter] = others.map((f) => (f === NONE ? undefined : f));
    return new Descriptor(kind, getter, setter, deleter);
  },
  _descriptor_parts: (_cx, { getter, setter = NONE, deleter = NONE }: Descriptor) => [getter, setter, deleter],
  _super: (_cx, after: Class, self: Value) => new Super(after, self),
  _id: (cx, value: Value) => (typeof value === 'object' ? identityOf(cx, value) : hashOf(keyOf(cx, value))),
  _hash(cx, value: Value) {
    const own = value instanceof Instance && standsFor(value) === value ? special(cx, value, '__hash__') : undefined;
    if (own !== undefined && own !== NONE) return call(cx, own, [value]);
    return hashOf(keyOf(cx, value));
  },
  _not_implemented: () => NOT_IMPLEMENTED,
  /** Says that something is not followed. */
  _unknown: (cx, reason: Value) => cx.m.unknown(text(reason)),
  /** A value that no run could know, and that needs no remark. */
  _unknowable: (_cx, reason: Value, type?: Value) => new Unknown(text(reason), isScalarType(type) ? type : undefined),
  _read_clock: (cx) => cx.m.readClock(),
  _is_unknown: (_cx, value: Value) => flag(value instanceof Unknown),
  _warn: (cx, message: Value) => (cx.isDry || cx.m.report('warning', text(message)), NONE),
  /** Ends the program, as the user's own `raise` would. */
  _end_with(cx, exception: Instance, message: string) {
    throw Object.assign(new Raised(exception.name, message, exception), { raisedAt: cx.m.span });
  },
  _no_attribute: (_cx, message: string) => fail('AttributeError', message),
  _program_arguments(cx) {
    cx.readsArgs = true;
    return [cx.file, ...(cx.options.args ?? [])];
  },
});
