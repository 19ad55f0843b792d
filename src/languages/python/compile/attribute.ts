import { Layout, isLayout } from '../../../algebra/layout.ts';
import { Paused, type Step, after, atOnce, collect } from '../../../machine/step.ts';
import { fromTerm } from '../../../machine/terms.ts';
import { isScalarType } from '../../../machine/type.ts';
import { Entity, Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import type { Expr } from '../syntax/ast.ts';
import { call, prepended } from './call.ts';
import { classOf, classOfNumber } from './class.ts';
import { tableOf } from './collection.ts';
import type { Context } from './context.ts';
import { fail } from './error.ts';
import { evaluate } from './expression.ts';
import { folded } from './function.ts';
import type { Names } from './names.ts';
import type { Scope } from './scope.ts';
import { dslName } from './text.ts';
import {
  Bound,
  Class,
  Closure,
  Descriptor,
  Instance,
  Module,
  NONE,
  Native,
  Super,
  UNBOUND,
  standsFor,
} from './value.ts';
import { read, setIn } from './variable.ts';

export function typeName(cx: Context, value: Value): string {
  return value instanceof Scalar ? dslName(value.type) : classOf(cx, value).name.replace(/^_/, '');
}

/** A method such as `__add__`, which only the value's class can have. */
export function special(cx: Context, value: Value, name: string): Value | undefined {
  return classOf(cx, value).find(name);
}

export function callSpecial(cx: Context, value: Value, name: string, args: readonly Value[]): Step<Value | undefined> {
  const method = special(cx, value, name);
  if (method instanceof Descriptor) return call(cx, atOnce(through(cx, method, classOf(cx, value), value)), args);
  return method === undefined ? undefined : call(cx, method, prepended(value, args));
}

export function attributesOf(value: Value): Names | undefined {
  if (value instanceof Instance || value instanceof Class || value instanceof Closure) return value.attributes;
  return value instanceof Module ? value.scope.names : undefined;
}

/** What is found on a class, as `self` or else the class itself gives it. */
function through(cx: Context, found: Value, type: Class, self?: Value): Step<Value> {
  if (found instanceof Closure || found instanceof Native) return self === undefined ? found : new Bound(found, self);
  const get = found instanceof Instance ? found.type.find('__get__') : undefined;
  if (get !== undefined) return call(cx, get, [found, self ?? NONE, type]);
  if (!(found instanceof Descriptor)) return found;
  const { name, getter } = found;
  if (name !== 'property') return name === 'classmethod' ? new Bound(getter, type) : getter;
  return self === undefined ? found : call(cx, getter, [self]);
}

export function annotationsOf(cx: Context, scope: Scope, all: readonly (readonly [string, Expr])[]): Step<Value> {
  return after(
    collect(all.length, (i) => evaluate(cx, all[i][1], scope)),
    (values) =>
      tableOf(
        cx,
        'dict',
        values.map((value, i) => [all[i][0], value]),
      ),
  );
}

/** The attributes of CuTe's values that kernels read all the time. The library's classes have the others. */
function cuteAttribute(cx: Context, object: Value, name: string): Value | undefined {
  if (object instanceof Tensor && name === 'layout') return object.layout;
  const pointer = object instanceof Tensor ? object.iterator : object;
  if (pointer instanceof Pointer && (name === 'dtype' || name === 'element_type')) return pointer.type as Value;
  if (pointer instanceof Pointer && name === 'iterator' && pointer !== object) return pointer;
  if (name !== 'shape' && name !== 'stride') return undefined;
  const layout = object instanceof Tensor ? object.layout : object;
  if (name === 'shape' && isLayout(layout)) return fromTerm(cx.m, layout.shape);
  return layout instanceof Layout ? fromTerm(cx.m, layout.stride) : undefined;
}

function fromSuper(cx: Context, { self, after: skipped }: Super, name: string): Step<Value | undefined> {
  const isClass = self instanceof Class && self.order.includes(skipped);
  const type = isClass ? self : classOf(cx, self);
  const root = !isClass && self instanceof Class ? cx.modules.builtin('_RootType').find(name) : undefined;
  const found = type.findAfter(skipped, name) ?? root ?? cx.modules.builtin('_Root').find(name);
  if (found === undefined) return type.lacks && new Unknown(type.lacks);
  // This one is a class method without saying so.
  return through(cx, found, type, isClass && name !== '__init_subclass__' ? undefined : self);
}

/** A property or the like of its class comes before an object's own field. */
function governs(found: Value | undefined): boolean {
  if (found instanceof Instance)
    return found.type.find('__set__') !== undefined && found.type.find('__get__') !== undefined;
  return found instanceof Descriptor && found.name === 'property';
}

/** Undefined if there is none. */
export function findAttribute(cx: Context, object: Value, name: string): Step<Value | undefined> {
  if (object instanceof Instance) {
    const own = read(cx, object.attributes.get(name));
    if (own !== undefined && !(object.isWatched && governs(object.type.find(name)))) return own;
  } else if (object instanceof Module) {
    return read(cx, object.scope.names.get(name)) ?? cx.modules.member(object, name);
  } else if (object instanceof Entity) {
    if (object instanceof Super) return fromSuper(cx, object, name);
    if (object instanceof Bound)
      return name === '__self__'
        ? object.self
        : name === '__func__'
          ? object.method
          : findAttribute(cx, object.method, name);
    if (object instanceof Class) {
      if (name === '__annotations__' && !object.attributes.has(name))
        return annotationsOf(cx, object.scope, [...object.scope.annotations]);
      const found =
        name === '__dict__' || name === '__class__'
          ? undefined
          : (object.find(name) ?? cx.modules.builtin('_Root').find(name));
      if (found !== undefined) return through(cx, found, object);
    }
    const own = object instanceof Closure ? read(cx, object.attributes.get(name)) : undefined;
    if (own !== undefined) return own;
  } else if (object instanceof Unknown && !object.type) {
    return object.input === undefined ? new Unknown(object.cause) : cx.inputs.member(object, name);
  } else {
    const own = cuteAttribute(cx, object, name);
    if (own !== undefined) return own;
  }
  const type = classOf(cx, object);
  const found = type.find(name);
  if (found !== undefined) return through(cx, found, type, object);
  const lacks = object instanceof Class ? object.lacks : type.lacks;
  if (lacks !== undefined) return new Unknown(lacks);
  const asked = name.startsWith('__') ? undefined : callSpecial(cx, object, '__getattr__', [name]);
  if (asked !== undefined) return asked;
  const inner = standsFor(object);
  if (inner !== object && (typeof inner !== 'object' || isTupleValue(inner))) return findAttribute(cx, inner, name);
  const root = object instanceof Instance ? cx.modules.builtin('_Root').find(name) : undefined;
  return root === undefined ? undefined : through(cx, root, type, object);
}

function missing(cx: Context, object: Value, name: string): Value {
  const owner = object instanceof Class ? object : classOf(cx, object);
  const isOwn =
    object instanceof Module
      ? !object.scope.frame.isLibrary
      : !owner.scope.frame.isLibrary ||
        owner.find('__complete__') !== undefined ||
        isTupleValue(object) ||
        object === NONE;
  const named = object instanceof Module ? object.name : isScalarType(object) ? dslName(object) : owner.name;
  return isOwn
    ? fail('AttributeError', `\`${named}\` has no attribute \`${name}\``)
    : cx.m.unknown(`\`${named}.${name}\` is not a library name that is known here`);
}

const required = (cx: Context, step: Paused<Value | undefined>, object: Value, name: string): Step<Value> =>
  after(step, (found) => found ?? missing(cx, object, name));

export function getAttribute(cx: Context, object: Value, name: string): Step<Value> {
  const found = findAttribute(cx, object, name);
  return found instanceof Paused ? required(cx, found, object, name) : (found ?? missing(cx, object, name));
}

/** Without `__setattr__` or a property. */
export function storeAttribute(cx: Context, object: Value, name: string, value: Value): void {
  // A patch of one of the DSL's numeric types goes to the class of its kind.
  const attributes = attributesOf(isScalarType(object) ? classOfNumber(cx, object) : object);
  if (object instanceof Instance && !object.isWatched) object.isWatched = governs(object.type.find(name));
  const isPatch = object instanceof Class && object.scope.module.frame.isLibrary;
  if (attributes)
    setIn(cx, attributes, name, isPatch ? folded(value) : value, object instanceof Instance ? object.threads : 0);
  else if (!(object instanceof Unknown))
    fail('AttributeError', `the attribute \`${name}\` of a \`${typeName(cx, object)}\` cannot be set`);
}

export const withoutResult = (step: Step<unknown>): Step<void> =>
  step instanceof Paused ? after(step, () => undefined) : undefined;

/** As `object.__setattr__` does it. Without a value, as `object.__delattr__` does. */
export function changeAttribute(cx: Context, object: Value, name: string, value?: Value): Step<void> {
  const found = object instanceof Instance ? object.type.find(name) : undefined;
  const args = value === undefined ? [object] : [object, value];
  if (found instanceof Descriptor && found.name === 'property') {
    const [change, what] = value === undefined ? [found.deleter, 'deleter'] : [found.setter, 'setter'];
    if (change === undefined)
      fail('AttributeError', `the property \`${name}\` of \`${typeName(cx, object)}\` has no ${what}`);
    return withoutResult(call(cx, change, args));
  }
  const step =
    found instanceof Instance
      ? callSpecial(cx, found, value === undefined ? '__delete__' : '__set__', args)
      : undefined;
  if (step !== undefined) return withoutResult(step);
  if (value === undefined && !(object instanceof Unknown) && read(cx, attributesOf(object)?.get(name)) === undefined)
    fail('AttributeError', `\`${typeName(cx, object)}\` has no attribute \`${name}\``);
  storeAttribute(cx, object, name, value ?? UNBOUND);
}

export function setAttribute(cx: Context, object: Value, name: string, value: Value): Step<void> {
  const setter = object instanceof Instance ? object.type.find('__setattr__') : undefined;
  return setter === undefined
    ? changeAttribute(cx, object, name, value)
    : withoutResult(call(cx, setter, [object, name, value]));
}

export function deleteAttribute(cx: Context, object: Value, name: string): Step<void> {
  const step = object instanceof Instance ? callSpecial(cx, object, '__delattr__', [name]) : undefined;
  return step === undefined ? changeAttribute(cx, object, name) : withoutResult(step);
}
