import { Scalar } from '../../../tensor/scalar.ts';
import type { Run } from '../../../machine/signals.ts';
import { isScalarType } from '../../../machine/type.ts';
import { type Entity, Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import {
  attributesOf,
  findAttribute,
  getAttribute,
  isPlainField,
  plainlyLacks,
  setAttribute,
  special,
  storeAttribute,
} from '../compile/attribute.ts';
import { NUMERIC, classOf, makeClass } from '../compile/class.ts';
import { entriesOf, identityOf, keyOf, known, tableOf } from '../compile/collection.ts';
import type { Context } from '../compile/context.ts';
import { Raised, fail } from '../compile/error.ts';
import { Frame, Scope } from '../compile/scope.ts';
import {
  Bound,
  Class,
  Closure,
  Descriptor,
  FALSE,
  Instance,
  NONE,
  NOT_IMPLEMENTED,
  Native,
  Super,
  TRUE,
  type Dict,
  UNBOUND,
  flag,
  standsFor,
} from '../compile/value.ts';
import { read } from '../compile/variable.ts';
import { natives, text } from './native.ts';

const typeOf = (cx: Context, value: Value): Value =>
  value instanceof Scalar || value instanceof Unknown ? (value.type ?? value) : classOf(cx, value);

function derives(cx: Context, type: Value, base: Value): boolean {
  if (isTupleValue(base)) return base.some((each) => derives(cx, type, each));
  if (base === NONE) return type === classOf(cx, NONE);
  const own = isScalarType(type)
    ? cx.modules.libraryClass(NUMERIC, type.category === 'float' ? 'Float' : 'Integer')
    : type;
  return type === known(base) || (own instanceof Class && own.order.includes(base as Class));
}

function isInstance(cx: Context, value: Value, base: Value): boolean {
  const inner = standsFor(value);
  // The DSL's numeric types are classes, and an object that stands for a value is one of its kind too.
  return (
    derives(cx, typeOf(cx, value), base) ||
    (isScalarType(value) && derives(cx, cx.modules.builtin('type'), base)) ||
    (inner !== value && derives(cx, typeOf(cx, inner), base))
  );
}

function* optionalAttribute(cx: Context, object: Value, name: Value): Run<Value | undefined> {
  try {
    return yield* findAttribute(cx, object, text(name));
  } catch (error) {
    if (error instanceof Raised && error.kind === 'AttributeError') return undefined;
    throw error;
  }
}

function* attributeOr(cx: Context, object: Value, name: Value, fallback: Value): Run<Value> {
  return (yield* optionalAttribute(cx, object, name)) ?? fallback;
}

function* hasAttribute(cx: Context, object: Value, name: Value): Run<Value> {
  return flag((yield* optionalAttribute(cx, object, name)) !== undefined);
}

function* assigned(cx: Context, object: Value, name: string, value: Value): Run<Value> {
  yield* setAttribute(cx, object, name, value);
  return NONE;
}

export const objectNatives = natives(
  {
    _type_of: typeOf,
    _isinstance: (cx, value: Value, base: Value) =>
      value instanceof Unknown && !value.type ? value : flag(isInstance(cx, value, base)),
    _issubclass: (cx, type: Value, base: Value) => (type instanceof Unknown ? type : flag(derives(cx, type, base))),
    _callable: (cx, value: Value) =>
      flag(
        [Closure, Native, Bound, Class].some((kind) => value instanceof kind) ||
          isScalarType(value) ||
          special(cx, known(value), '__call__') !== undefined,
      ),
    _getattr(cx, object: Value, name: Value, fallback?: Value) {
      if (fallback === undefined) return getAttribute(cx, object, text(name));
      return plainlyLacks(cx, object, text(name)) ? fallback : attributeOr(cx, object, name, fallback);
    },
    _hasattr(cx, object: Value, name: Value) {
      if (object instanceof Unknown) return object;
      return plainlyLacks(cx, object, text(name)) ? FALSE : hasAttribute(cx, object, name);
    },
    _setattr(cx, object: Value, name: Value, value: Value) {
      if (!isPlainField(object, text(name))) return assigned(cx, object, text(name), value);
      storeAttribute(cx, object, text(name), value);
      return NONE;
    },
    _store_attribute: (cx, object: Value, name: Value, value: Value = UNBOUND) => (
      storeAttribute(cx, object, text(name), value),
      NONE
    ),
    _vars: (cx, object: Value) =>
      tableOf(
        'dict',
        (attributesOf(object)?.values() ?? []).flatMap((variable) => {
          const { name } = variable;
          const value = name === '__value__' ? undefined : read(cx, variable);
          return value === undefined ? [] : [[name, value] as const];
        }),
      ),
    _new_instance: (cx, type: Class) => new Instance(type, cx.threads),
    _name_of: (_cx, { name }: Entity) => name,
    _order_of: (_cx, { order }: Class) => order,
    _annotated_names: (_cx, { annotations }: Class) =>
      [...annotations].flatMap(([name, node]) =>
        JSON.stringify(node, ['object', 'name']).includes('"ClassVar"') ? [] : name,
      ),
    _is_python: (_cx, value: Value) => flag(!(value instanceof Native)),
    _is_method: (_cx, value: Value) => flag(value instanceof Closure || value instanceof Descriptor),
    _is_instance: (_cx, value: Value) => flag(value instanceof Instance),
    _missing_argument: (cx, name: string) => cx.inputs.request(name, 'program argument'),
    _make_class(cx, name: Value, bases: readonly Value[], members: Dict, isLibrary: Value = FALSE) {
      const body = new Scope('class', new Frame(text(name), cx.file, isLibrary === TRUE), cx.inputs.source?.scope, 0);
      for (const [key, value] of entriesOf(members).values()) body.declare(text(key), value);
      return makeClass(cx, text(name), bases, body);
    },
    _descriptor: (_cx, kind: string, getter: Value, setter: Value = NONE) =>
      new Descriptor(kind, getter, setter === NONE ? undefined : setter),
    _getter_of: (_cx, { getter }: Descriptor) => getter,
    _super: (_cx, after: Class, self: Value) => new Super(after, self),
    _id: (_cx, value: Value) =>
      typeof value === 'object' ? identityOf(value) : typeof value === 'number' ? value : value.length,
    _hash: (_cx, value: Value) =>
      typeof value === 'number' ? value : [...keyOf(value)].reduce((hash, c) => (hash * 31 + c.charCodeAt(0)) | 0, 0),
    _not_implemented: () => NOT_IMPLEMENTED,
    /** Says that something is not followed. */
    _unknown: (cx, reason: Value) => cx.m.unknown(text(reason)),
    /** A value that no run could know, and that needs no remark. */
    _unknowable: (_cx, reason: Value, type?: Value) => new Unknown(text(reason), isScalarType(type) ? type : undefined),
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
  },
  ['_type_of', '_getattr', '_hasattr', '_name_of', '_descriptor', '_callable'],
);
