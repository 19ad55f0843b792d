import { anyArgument } from '../../../machine/any-argument.ts';
import { load } from '../../../machine/memory.ts';
import { either } from '../../../machine/merge.ts';
import type { Run } from '../../../machine/signals.ts';
import { type Step, after, ensuring, later, start } from '../../../machine/step.ts';
import { Cell, NOTHING, type Result, Struct, type Value, isRef } from '../../../machine/value.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import type { FunctionDecl } from '../syntax/ast.ts';
import { isReference, perNode } from '../syntax/walk.ts';
import { initializeMembers } from '../types/aggregate.ts';
import { asConstant } from '../types/constant.ts';
import type { Match } from '../types/overload.ts';
import { Pack, Scope } from '../types/scope.ts';
import { argumentKey } from '../types/template.ts';
import { evaluateType, isDeduced } from '../types/type-expression.ts';
import { compileSequence, leave } from './block.ts';
import type { CallFrame, Context } from './context.ts';
import { evaluate } from './expression.ts';
import { slotsOf } from './slots.ts';
import { bindName, placeFor } from './variable.ts';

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

function* bindParams(
  cx: Context,
  { params, specifiers }: FunctionDecl,
  passed: readonly Result[],
  scope: Scope,
): Run<void> {
  const { m } = cx;
  const args = specifiers.includes('__global__') ? passed.map((arg) => anyArgument(m, load(m, arg))) : passed;
  for (const [i, { name, type, pack, fallback, span }] of params.entries()) {
    if (name === undefined) continue;
    if (pack) {
      const own = (arg: Result): Result =>
        isRef(arg) && isReference(type) ? arg : new Cell('', load(m, arg), m.mask.count);
      scope.with(name, new Pack(args.slice(i).map(own)));
      continue;
    }
    const given = args[i] ?? (fallback ? yield* evaluate(cx, fallback, scope) : NOTHING);
    const place = yield* placeFor(cx, name, type, given, scope);
    bindName(cx, scope, { name, span, endLine: span.endLine, role: 'parameter' }, place);
  }
}

function frameFor(cx: Context, { decl, scope: outer }: Match, scope: Scope): CallFrame {
  const { returns } = decl;
  return {
    exits: {},
    returns: returns && !isDeduced(cx, returns, scope) ? evaluateType(cx, returns, scope) : undefined,
    returnsReference: returns !== undefined && isReference(returns),
    instance: () =>
      decl.template
        ? outer.names
            .values()
            .map((arg) => argumentKey(arg as Value))
            .join()
        : (outer.record?.name ?? ''),
  };
}

function resultOf({ m }: Context, frame: CallFrame, decl: FunctionDecl, args: readonly Result[]): Result {
  const [label] = frame.jumps?.keys() ?? [];
  if (label !== undefined) m.halt(`a goto to \`${label}\` is followed only if the label is in a block around it`);
  const result = frame.result ?? NOTHING;
  if (frame.doubt) return either(load(m, result), frame.doubt.value, frame.doubt.reason);
  return result instanceof Scalar && isConstantCall(decl, args) ? asConstant(result) : result;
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
  const { slots, code } = compileFunction(decl);
  const scope = new Scope(match.scope, slots);
  scope.self = self;
  cx.owner = name;
  const run = (): Step<Result> => {
    const frame = (cx.frame = frameFor(cx, match, scope));
    const object = decl.name === 'constructor' && self instanceof Cell ? self.value : undefined;
    const prepared = object instanceof Struct ? start(initializeMembers(cx, decl, object, scope)) : undefined;
    return after(
      after(prepared, () => leave(cx, scope, code(cx, scope))),
      () => {
        caller.exitLine = frame.exitLine ?? decl.span.endLine;
        return resultOf(cx, frame, decl, args);
      },
    );
  };
  return ensuring(
    () => after(start(bindParams(cx, decl, args, scope)), run),
    () => {
      cx.frame = caller;
      cx.owner = owner;
      m.mask = mask;
    },
  );
}

export function runBody(...call: Parameters<typeof enterFunction>): Run<Result> {
  return later(() => enterFunction(...call));
}
