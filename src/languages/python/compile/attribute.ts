import { isLayout, Layout } from '../../../algebra/layout.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import type { Run } from '../../../machine/signals.ts';
import { fromTerm } from '../../../machine/terms.ts';
import { isScalarType } from '../../../machine/type.ts';
import { Entity, Unknown, type Value } from '../../../machine/value.ts';
import { call } from './call.ts';
import { classOf } from './class.ts';
import { tableOf } from './collection.ts';
import type { Context } from './context.ts';
import { fail } from './error.ts';
import { evaluate } from './expression.ts';
import { immediateCall, mayBeImmediate } from './immediate-call.ts';
import type { Names } from './names.ts';
import { dslName } from './text.ts';
import {
  Bound,
  Class,
  Closure,
  Descriptor,
  Instance,
  List,
  Module,
  Native,
  Super,
  Dict,
  Vector,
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

export function* callSpecial(cx: Context, value: Value, name: string, args: readonly Value[]): Run<Value | undefined> {
  const method = special(cx, value, name);
  return method === undefined ? undefined : yield* call(cx, method, [value, ...args]);
}

export function attributesOf(value: Value): Names | undefined {
  if (value instanceof Instance || value instanceof Class || value instanceof Closure) return value.attributes;
  return value instanceof Module ? value.scope.names : undefined;
}

/** What is found on a class, as `self` or else the class itself gives it. Undefined if that takes a call of its getter. */
function plainlyThrough(cx: Context, found: Value, type: Class, self?: Value): Value | undefined {
  if (found instanceof Closure || found instanceof Native) return self === undefined ? found : new Bound(found, self);
  if (!(found instanceof Descriptor)) return found;
  const { name, getter } = found;
  if (name !== 'property') return name === 'classmethod' ? new Bound(getter, type) : getter;
  if (self === undefined) return found;
  return mayBeImmediate(getter) ? immediateCall(cx, getter, [self]) : undefined;
}

function* through(cx: Context, found: Value, type: Class, self?: Value): Run<Value> {
  return plainlyThrough(cx, found, type, self) ?? (yield* call(cx, (found as Descriptor).getter, [self as Value]));
}

function* annotationsOf(cx: Context, type: Class): Run<Value> {
  const pairs: [string, Value][] = [];
  for (const [name, annotation] of type.annotations) pairs.push([name, yield* evaluate(cx, annotation, type.scope)]);
  return tableOf('dict', pairs);
}

/** The attributes that are no class's. */
function ownAttribute(cx: Context, object: Value, name: string): Value | undefined {
  if (object instanceof Instance) return read(cx, object.attributes.get(name));
  if (object instanceof Module) return read(cx, object.scope.names.get(name));
  if (object instanceof Tensor && name === 'layout') return object.layout;
  const pointer = object instanceof Tensor ? object.iterator : object;
  if (pointer instanceof Pointer && (name === 'dtype' || name === 'element_type')) return pointer.type as Value;
  if (pointer instanceof Pointer && name === 'iterator' && pointer !== object) return pointer;
  if (name !== 'shape' && name !== 'stride') return undefined;
  const layout = object instanceof Tensor ? object.layout : object;
  if (name === 'shape' && isLayout(layout)) return fromTerm(cx.m, layout.shape);
  return layout instanceof Layout ? fromTerm(cx.m, layout.stride) : undefined;
}

/** Whether it has only its own attributes and those of its class. */
function isOrdinary(object: Value): boolean {
  if (!(object instanceof Entity)) return !(object instanceof Unknown);
  return object instanceof Instance || object instanceof List || object instanceof Dict || object instanceof Vector;
}

/** The attributes that take no run to find, which are most of those that a kernel reads. */
export function plainAttribute(cx: Context, object: Value, name: string): Value | undefined {
  const own = ownAttribute(cx, object, name);
  if (own !== undefined || !isOrdinary(object)) return own;
  const type = classOf(cx, object);
  const found = type.find(name);
  return found === undefined ? undefined : plainlyThrough(cx, found, type, object);
}

/** True only if it takes no run to tell. */
export function plainlyLacks(cx: Context, object: Value, name: string): boolean {
  if (!isOrdinary(object) || ownAttribute(cx, object, name) !== undefined) return false;
  const [type, inner] = [classOf(cx, object), standsFor(object)];
  const passesOn = inner !== object && (typeof inner !== 'object' || Array.isArray(inner));
  return !passesOn && type.lacks === undefined && (type.find(name) ?? type.find('__getattr__')) === undefined;
}

/** Undefined if there is none. */
export function* findAttribute(cx: Context, object: Value, name: string): Run<Value | undefined> {
  const plain = ownAttribute(cx, object, name);
  if (plain !== undefined) return plain;
  if (object instanceof Unknown && !object.type)
    return object.input === undefined ? new Unknown(object.reason) : cx.inputs.member(object, name);
  if (object instanceof Module) return yield* cx.modules.member(object, name);
  if (object instanceof Super) {
    const { self, after } = object;
    const isClass = self instanceof Class && self.order.includes(after);
    const type = isClass ? self : classOf(cx, self);
    const found = type.find(name, after) ?? cx.modules.builtin('_Root').find(name);
    return found === undefined ? undefined : yield* through(cx, found, type, isClass ? undefined : self);
  }
  if (object instanceof Bound)
    return name === '__self__'
      ? object.self
      : name === '__func__'
        ? object.method
        : yield* findAttribute(cx, object.method, name);
  if (object instanceof Class) {
    if (name === '__annotations__') return yield* annotationsOf(cx, object);
    const found = object.find(name) ?? cx.modules.builtin('_Root').find(name);
    if (found !== undefined) return yield* through(cx, found, object);
  }
  const own = object instanceof Closure ? read(cx, object.attributes.get(name)) : undefined;
  if (own !== undefined) return own;
  const type = classOf(cx, object);
  const found = type.find(name);
  if (found !== undefined) return yield* through(cx, found, type, object);
  const lacks = object instanceof Class ? object.lacks : type.lacks;
  if (lacks !== undefined) return new Unknown(lacks);
  const inner = standsFor(object);
  const asked = name.startsWith('__') ? undefined : yield* callSpecial(cx, object, '__getattr__', [name]);
  return (
    asked ??
    (typeof inner !== 'object' || Array.isArray(inner)
      ? inner === object
        ? undefined
        : yield* findAttribute(cx, inner, name)
      : undefined)
  );
}

export function* getAttribute(cx: Context, object: Value, name: string): Run<Value> {
  const found = yield* findAttribute(cx, object, name);
  if (found !== undefined) return found;
  const owner = object instanceof Class ? object : classOf(cx, object);
  const isOwn =
    object instanceof Module
      ? !object.scope.frame.isLibrary
      : !owner.scope.frame.isLibrary || owner.find('__complete__') !== undefined;
  const named = object instanceof Module ? object.name : isScalarType(object) ? dslName(object) : owner.name;
  return isOwn
    ? fail('AttributeError', `\`${named}\` has no attribute \`${name}\``)
    : cx.m.unknown(`\`${named}.${name}\` is not a library name that is known here`);
}

/** Without `__setattr__` or a property. */
export function storeAttribute(cx: Context, object: Value, name: string, value: Value): void {
  const attributes = attributesOf(object);
  if (attributes) setIn(cx, attributes, name, value, object instanceof Instance ? object.threads : 0);
  else if (!(object instanceof Unknown))
    fail('AttributeError', `the attribute \`${name}\` of a \`${typeName(cx, object)}\` cannot be set`);
}

/** Whether assigning it takes no call. */
export function isPlainField(object: Value, name: string): boolean {
  if (!(object instanceof Instance)) return true;
  return object.type.find('__setattr__') === undefined && !(object.type.find(name) instanceof Descriptor);
}

export function* setAttribute(cx: Context, object: Value, name: string, value: Value): Run<void> {
  if (object instanceof Instance) {
    const setter = object.type.find('__setattr__');
    if (setter !== undefined) return void (yield* call(cx, setter, [object, name, value]));
    const property = object.type.find(name);
    if (property instanceof Descriptor && property.name === 'property') {
      if (property.setter === undefined)
        fail('AttributeError', `the property \`${name}\` of \`${object.name}\` has no setter`);
      return void (yield* call(cx, property.setter, [object, value]));
    }
  }
  storeAttribute(cx, object, name, value);
}
