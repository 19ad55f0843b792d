import { anyArgument } from '../../../machine/any-argument.ts';
import { copyOf, load } from '../../../machine/memory.ts';
import { either } from '../../../machine/merge.ts';
import type { Run } from '../../../machine/signals.ts';
import { Paused, type Step, after, atOnce, collect, ensuring, later, start } from '../../../machine/step.ts';
import { type Type, VOID, referenceOf, unqualified } from '../../../machine/type.ts';
import { Cell, NOTHING, type Result, type Value, isRef } from '../../../machine/value.ts';
import { isReadOnly, requalified, viewAs, withConst } from '../../../machine/view.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import type { Mask } from '../../../tensor/mask.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { type FunctionDecl, PRELUDE_FILE, type Param } from '../syntax/ast.ts';
import { perNode } from '../syntax/walk.ts';
import { standIn } from '../types/constraint.ts';
import { type Match, signatureTypes } from '../types/overload.ts';
import { UserRecord, enclosingRecord } from '../types/record.ts';
import { Pack, Scope } from '../types/scope.ts';
import { asConstant } from '../types/template.ts';
import { DeducedType, deducedPart } from '../types/type-expression.ts';
import { initializeMembers } from './aggregate.ts';
import { compileSequence, leave } from './block.ts';
import type { CallFrame, Context } from './context.ts';
import { EarlyReturns, mayReturnEarly } from './early-return.ts';
import { runExpression } from './expression.ts';
import { endWithScope, runsCodeToEnd } from './lifetime.ts';
import { allowsLockstep } from './loop-shape.ts';
import { slotsOf } from './slots.ts';
import { bindName, cellFor, placeOf } from './variable.ts';

const compileFunction = perNode(({ params, body }: FunctionDecl) => {
  const statements = body?.body ?? [];
  const names = params.map(({ name = '' }) => name);
  return { slots: slotsOf(statements, names), code: compileSequence(statements) };
});

function isConstantCall({ specifiers }: FunctionDecl, args: readonly Result[]): boolean {
  const isConstant = (arg: Result): boolean => {
    const value = arg instanceof Cell ? arg.value : arg;
    return typeof value === 'number' || (value instanceof Scalar && value.constant);
  };
  return specifiers.includes('constexpr') && args.every(isConstant);
}

function bindPack(
  cx: Context,
  { name = '' }: Param,
  types: readonly Type[],
  args: readonly Result[],
  scope: Scope,
): Step<void> {
  // With `auto...`, one type serves all.
  const typeAt = (i: number): Type => types[Math.min(i, types.length - 1)] ?? new DeducedType();
  const places = collect(args.length, (i) => placeOf(cx, name, typeAt(i), args[i], scope));
  return after(places, (items) => void scope.with(name, new Pack(items)));
}

const siteOf = perNode(
  ({ name = '', span }: Param) => ({ name, span, endLine: span.endLine, role: 'parameter' }) as const,
);

function bindParam(
  cx: Context,
  match: Match,
  param: Param,
  args: readonly Result[],
  at: number,
  scope: Scope,
): Step<void> {
  const { name, type, pack, fallback } = param;
  if (name === undefined) return;
  const types = signatureTypes(cx, match, type, pack, scope);
  if (pack) return bindPack(cx, param, types, args.slice(at), scope);
  const given = args[at] ?? (fallback ? atOnce(runExpression(cx, fallback, match.scope)) : NOTHING);
  const place = placeOf(cx, name, types[0], given, scope);
  const bind = (made: Result): void => {
    if (types[0] instanceof UserRecord && runsCodeToEnd(types[0])) endWithScope(cx, scope, made);
    bindName(cx, scope, siteOf(param), made);
  };
  return place instanceof Paused ? after(place, bind) : bind(place);
}

function bindParams(cx: Context, match: Match, args: readonly Result[], scope: Scope, first = 0): Step<void> {
  const { params } = match.decl;
  for (let i = first; i < params.length; i++) {
    const step = bindParam(cx, match, params[i], args, i, scope);
    if (step instanceof Paused) return after(step, () => bindParams(cx, match, args, scope, i + 1));
  }
}

/** `*this` as a method sees it: as the struct that declares the method, and const if the method is. */
function selfFor(cx: Context, { decl, scope }: Match, given: Result | undefined): Result | undefined {
  if (given === undefined || decl.name === 'constructor') return given;
  const record = enclosingRecord(scope);
  if (!record || decl.specifiers.includes('static')) return undefined;
  const place = isRef(given) ? given : cellFor(cx, '*this', given, false);
  return requalified(viewAs(place, record) ?? place, !!decl.qualifiers?.includes('const'));
}

/** The built-in headers leave out the const twins of their methods, which differ only in what they give. */
function asConstTwin(result: Result): Result {
  return isRef(result) ? requalified(result, true) : result instanceof Pointer ? withConst(result, true) : result;
}

/** Where only a type is asked for, a function need not run, unless its value may be part of a type. */
function isSettledBy({ body, specifiers, span }: FunctionDecl, returns: Type): boolean {
  const mayMatter = specifiers.includes('constexpr') || span.file === PRELUDE_FILE;
  return !deducedPart(returns) && (!body || !mayMatter);
}

export function unevaluatedResult(cx: Context, type: Type): Result {
  if (unqualified(type) === VOID) return NOTHING;
  const place = standIn(cx, type);
  return referenceOf(type) === '&' ? place : referenceOf(type) ? requalified(place, place.constant, true) : place.value;
}

function resultOf(
  { m }: Context,
  frame: CallFrame,
  decl: FunctionDecl,
  args: readonly Result[],
  callers: Mask,
): Result {
  const [label] = frame.jumps?.keys() ?? [];
  if (label !== undefined) m.halt(`a goto to \`${label}\` is followed only if the label is in a block around it`);
  const result = frame.result ?? NOTHING;
  if (frame.doubt) {
    const { value, reason, together } = frame.doubt;
    return either(load(m, result), value, reason, together === callers ? together : undefined);
  }
  return result instanceof Scalar && isConstantCall(decl, args) ? asConstant(result) : result;
}

/** Each thread of each block has its own copy of an argument, unless it cannot change it. */
function kernelArgument({ m }: Context, param: Param | undefined, arg: Result): Value {
  const value = anyArgument(m, load(m, arg));
  return param?.type.kind === 'const' || value instanceof Pointer ? value : copyOf(m, value);
}

/** Binds a function's parameters and runs its body, on the path that the caller has entered. */
export function enterFunction(
  cx: Context,
  match: Match,
  args: readonly Result[],
  self: Result | undefined,
  name: string,
): Step<Result> {
  const { m, frame: caller, owner } = cx;
  const { mask } = m;
  const { decl } = match;
  if (m.lockstep && !allowsLockstep(decl)) m.lockstep.refuse();
  const { slots, code } = compileFunction(decl);
  const scope = new Scope(match.scope, slots);
  scope.self = selfFor(cx, match, self);
  scope.isCall = true;
  cx.owner = name;
  const given = decl.specifiers.includes('__global__')
    ? args.map((arg, i) => kernelArgument(cx, decl.params.at(i), arg))
    : args;
  const early = m.mode === 'inspect' && mayReturnEarly(decl, !m.launch) ? new EarlyReturns(m) : undefined;
  const run = (): Step<Result> => {
    const returns = decl.returns && signatureTypes(cx, match, decl.returns, false, scope)[0];
    const frame: CallFrame = (cx.frame = { exits: {}, returns, early });
    if (m.unevaluated > 0 && returns && isSettledBy(decl, returns)) return unevaluatedResult(cx, returns);
    const isConstructor = decl.name === 'constructor' && self instanceof Cell;
    const prepared = isConstructor ? start(initializeMembers(cx, decl, self, scope)) : undefined;
    return after(
      after(prepared, () => leave(cx, scope, code(cx, scope))),
      () => {
        caller.exitLine = frame.exitLine ?? decl.span.endLine;
        const result = resultOf(cx, frame, decl, args, mask);
        const isTwin =
          decl.span.file === PRELUDE_FILE && self !== undefined && isReadOnly(self) && !isReadOnly(scope.self ?? self);
        return isTwin ? asConstTwin(result) : result;
      },
    );
  };
  return ensuring(
    () => after(bindParams(cx, match, given, scope), run),
    () => {
      cx.frame = caller;
      cx.owner = owner;
      m.mask = mask;
      early?.settle();
    },
  );
}

export function runBody(...call: Parameters<typeof enterFunction>): Run<Result> {
  return later(() => enterFunction(...call));
}
