import { CuteError } from '../../../algebra/error.ts';
import { type Lanes, mapLanes } from '../../../algebra/lanes.ts';
import { Builtin, asIntTuple, constantOf, fn } from '../../../cute/builtin.ts';
import { dereference, elementAt } from '../../../cute/elements.ts';
import { asScalar } from '../../../machine/conversion.ts';
import { LIMITS } from '../../../machine/limits.ts';
import type { Machine } from '../../../machine/machine.ts';
import { forgetReachable, load, read, spill } from '../../../machine/memory.ts';
import { eachGroup, groupsOf, isSplit } from '../../../machine/per-thread.ts';
import { type Run, SubstitutionFailure } from '../../../machine/signals.ts';
import { type Step, after, start } from '../../../machine/step.ts';
import { describeKind } from '../../../machine/summary.ts';
import { ArrayType, isConstType, referenceOf } from '../../../machine/type.ts';
import {
  Address,
  Cell,
  Entity,
  NOTHING,
  type PerThread,
  type Result,
  Selected,
  Stored,
  Struct,
  Unknown,
  type Value,
  isRef,
  plainNumber,
} from '../../../machine/value.ts';
import { fieldPointer, isReadOnly, requalified, viewAs } from '../../../machine/view.ts';
import { CHAR, INT } from '../../../numerics/scalar-type.ts';
import { Pointer, isIterator } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import { type Expr, type Member, PRELUDE_FILE } from '../syntax/ast.ts';
import { plainName } from '../syntax/walk.ts';
import type { Role } from '../types/context.ts';
import { boundTo, memberOn, methodOf, recordOf } from '../types/member-lookup.ts';
import { UserRecord } from '../types/record.ts';
import { Closure, Overloads, type Scope, resolved } from '../types/scope.ts';
import { evaluateType } from '../types/type-expression.ts';
import { callBest } from './call.ts';
import { type Code, binary, unary } from './code.ts';
import { builtInValue } from './construction.ts';
import type { Context } from './context.ts';
import { compile, evaluateTemplateArgs } from './expression.ts';
import { withTemplateArgs } from './name.ts';
import { type Of, addressOf, pointedTo } from './operator.ts';

const TRIVIAL_DESTRUCTOR = new Builtin(fn('destructor()', '', () => NOTHING));

/** A library method with its object. */
export class Method extends Entity {
  constructor(
    readonly builtin: Builtin,
    readonly self: Result,
  ) {
    super(builtin.name);
  }
}

/** `label` names an array inside a struct in memory, such as `smem.A`. */
export function fieldOf(cx: Context, object: Result, name: string, label?: string): Result {
  if (object instanceof Selected) return eachGroup(cx.m, object.groups, (own) => fieldOf(cx, own, name, label));
  const place = placeOfField(cx, object, name, label);
  const field = recordOf(object)?.field(name);
  if (!field || !isRef(place)) return place;
  if (referenceOf(field.declared)) return pointedTo(cx, load(cx.m, place));
  const isConst = isConstType(field.declared) || (isReadOnly(object) && !field.decl.specifiers.includes('mutable'));
  return isConst || place instanceof Stored ? requalified(place, isConst) : place;
}

function placeOfField(cx: Context, object: Result, name: string, label?: string): Result {
  const memory = object instanceof Stored ? object.pointer : object instanceof Cell ? object.memory : undefined;
  if (!memory) {
    const value = load(cx.m, object);
    const cell = value instanceof Struct ? value.fields.get(name) : undefined;
    if (cell) cell.within ??= value as Struct;
    return cell ?? (value instanceof Unknown ? value : new Unknown(`there is no field \`${name}\` here`));
  }
  const field = recordOf(object)?.field(name);
  if (!field) return new Unknown(`there is no field \`${name}\` here`);
  const pointer = fieldPointer(memory, field);
  const isArray =
    field.type instanceof ArrayType ||
    (field.type instanceof UserRecord && field.type.isLibrary && field.type.fields[0]?.type instanceof ArrayType);
  const { at } = pointer;
  if (isArray && typeof at === 'number' && memory.buffer.space === 'shared')
    cx.m.recorder.sharedMember(memory.buffer, { name, start: at, bits: field.type.bits });
  const named = label !== undefined && isArray && typeof at === 'number';
  return new Stored(
    named ? pointer.with({ region: { name: label, start: at, bits: field.type.bits } }) : pointer,
    cx.m.span,
  );
}

/** `operator->` is applied again to what it gives, until that is a pointer. */
function throughArrows(cx: Context, object: Result, depth = 0): Step<Result> {
  const arrow = depth < LIMITS.callDepth ? methodOf(object, 'operator->') : undefined;
  return arrow ? after(callBest(cx, arrow, []), (next) => throughArrows(cx, next, depth + 1)) : object;
}

export function compileMember(node: Member, role: Role): Code {
  return unary(compile(node.object), (cx, scope, given) => {
    const args = node.args && evaluateTemplateArgs(cx, node.args, scope);
    cx.at(node.span);
    if (!node.arrow) return memberOf(cx, node, given, args, scope, role);
    return after(throughArrows(cx, given), (pointer) =>
      memberOf(cx, node, pointedTo(cx, load(cx.m, pointer)), args, scope, role),
    );
  });
}

/** `object.Base::name` */
function baseMember(
  cx: Context,
  node: Member,
  owner: Expr,
  object: Result,
  args: readonly Value[] | undefined,
  scope: Scope,
): Result {
  const injected = recordOf(object)?.member(plainName(owner) ?? '');
  const base = injected instanceof UserRecord ? injected : evaluateType(cx, owner, scope);
  const part = viewAs(isRef(object) ? object : new Cell('a temporary', object, cx.m.mask.count), base);
  if (!part || !(base instanceof UserRecord)) return cx.m.unknown(`\`${base.name}\` is not known to be a base here`);
  const found = base.hasField(node.name) ? fieldOf(cx, part, node.name) : base.member(node.name);
  if (found === undefined) throw new SubstitutionFailure(`\`${base.label}\` has no member \`${node.name}\``);
  const member = boundTo(resolved(found), part);
  return args ? withTemplateArgs(cx, member, args) : member;
}

function memberOf(
  cx: Context,
  node: Member,
  object: Result,
  args: readonly Value[] | undefined,
  scope: Scope,
  role: Role,
): Result {
  const { m } = cx;
  const { name } = node;
  const groups = groupsOf(m, object);
  if (groups) return eachGroup(m, groups, (own) => memberOf(cx, node, own, args, scope, role));
  if (node.scope) return baseMember(cx, node, node.scope, object, args, scope);
  const record = recordOf(object);
  if (record?.hasField(name)) {
    const inMemory = !(object instanceof Cell) || object.memory;
    const field = fieldOf(
      cx,
      object,
      name,
      inMemory && node.span.file !== PRELUDE_FILE ? cx.textOf(node.span) : undefined,
    );
    return field instanceof Cell ? cx.inputs.filled(field, scope) : field;
  }
  if (name === 'destructor' && !(record?.scope.names.get(name) instanceof Overloads)) return TRIVIAL_DESTRUCTOR;
  if (record) {
    if (record.isLibrary && role === 'callee' && m.trials === 0 && record.member(name) === undefined) {
      const unknown = m.unknown(`the method \`${name}\` of \`${record.label}\` is not modelled`);
      forgetReachable(m, [addressOf(cx, object)], unknown.cause);
      return unknown;
    }
    const found = record.member(name) ?? record.gap;
    if (found === undefined) throw new SubstitutionFailure(`\`${record.label}\` has no member \`${name}\``);
    const member = memberOn(record, name, found, object);
    return args ? withTemplateArgs(cx, member, args) : member;
  }
  const value = load(m, object);
  if (value instanceof Unknown && value.type && m.trials > 0) return cx.library.memberOfType(cx, value.type, name);
  if (value instanceof Unknown)
    return cx.library.storageField(m, object, value, name) ?? cx.inputs.member(value, '.', name, role, scope);
  if (value instanceof Closure && name === 'operator()') return args ? withTemplateArgs(cx, value, args) : value;
  return cx.library.memberOfValue(cx, object, value, name, args);
}

export function characterAt(text: string, index: Lanes): Value {
  return new Scalar(
    CHAR,
    mapLanes(index, (at) => CHAR.round(text.charCodeAt(at) || 0)),
  );
}

function elementOf(cx: Context, object: Result, index: Value): Result {
  const { m } = cx;
  const loaded = load(m, object);
  if (isSplit(loaded)) return elementOfEach(cx, loaded, index);
  const target = loaded instanceof Address ? spill(m, loaded.target) : loaded;
  if (target instanceof Pointer && index instanceof Unknown)
    return dereference(m, target.plusUnknown(index.cause, index.affine));
  if (isIterator(target)) return dereference(m, target, asIntTuple(m, index));
  if (target instanceof Tensor) return elementAt(m, target, asIntTuple(m, index));
  if (typeof target === 'string') return characterAt(target, asScalar(index)?.data ?? constantOf(index));
  if (target instanceof Scalar && index instanceof Pointer) return elementOf(cx, index, target);
  if (target instanceof Unknown) return new Unknown(m.recorder.through(target.cause));
  throw new CuteError(`${describeKind(target)} cannot be indexed with []`);
}

function elementOfEach(cx: Context, objects: PerThread, index: Value): Result {
  return eachGroup(cx.m, objects.groups, (own) => elementOf(cx, own, index));
}

function* indexByRecord(cx: Context, object: Result, index: Result): Run<Result> {
  return elementOf(cx, object, yield* builtInValue(cx, index));
}

/** The pointer that a variable holds or that an array decays to, if it is one of C's own. */
function plainPointer(m: Machine, result: Result): Pointer | undefined {
  const isArray = result instanceof Stored && result.pointer.type instanceof ArrayType;
  const value = isArray ? read(m, result.pointer) : result instanceof Cell && !result.memory ? result.value : result;
  return value instanceof Pointer && value.tag === undefined && !value.descriptor ? value : undefined;
}

export function compileIndex(node: Of<'index'>): Code {
  return binary(compile(node.object), compile(node.index), (cx, _scope, object, given) => {
    const pointer = plainPointer(cx.m, object);
    const offset = pointer && plainNumber(given);
    if (pointer && offset?.type.category === 'integer' && !offset.wide) {
      cx.at(node.span);
      return new Stored(pointer.element(offset.data), cx.m.span);
    }
    cx.at(node.index.span);
    const index = load(cx.m, given);
    cx.at(node.span);
    const method = methodOf(object, 'operator[]');
    if (method) return callBest(cx, method, [index]);
    if (recordOf(object)) return after(start(builtInValue(cx, object)), (pointer) => elementOf(cx, pointer, index));
    if (index instanceof Struct) return start(indexByRecord(cx, object, index));
    return elementOf(cx, object, index instanceof Unknown && !index.type ? new Unknown(index.cause, INT) : index);
  });
}
