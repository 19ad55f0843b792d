import { CuteError } from '../../../algebra/error.ts';
import type { Run } from '../../../machine/signals.ts';
import type { Span } from '../../../machine/span.ts';
import { type Step, after, ensuring, finish, later, start } from '../../../machine/step.ts';
import { Unknown, type Value } from '../../../machine/value.ts';
import type { Of } from '../syntax/ast.ts';
import { compileTarget } from './assignment.ts';
import { callSpecial, storeAttribute, typeName } from './attribute.ts';
import { compileCondition, isRunTime } from './branch.ts';
import { classOfError, instantiate } from './class.ts';
import { type Code, type Flow, allOf, running, withBoth, withValue } from './code.ts';
import type { Context } from './context.ts';
import { Raised, fail } from './error.ts';
import { compileExpression, compileOptional } from './expression.ts';
import { setterOf } from './name.ts';
import { truthOf } from './operator.ts';
import type { Scope } from './scope.ts';
import { compileBlock } from './statement.ts';
import type { Symbols } from './symbols.ts';
import { stringOf } from './text.ts';
import { Class, Instance, NONE } from './value.ts';

// `raise`, `assert`, `try` and `with`.

function thrown(error: Raised, span: Span, { frame }: Scope): Raised {
  if (!frame.isLibrary) error.raisedAt = span;
  return error;
}

/** The error that raising a class or an object is. */
export function* errorOf(cx: Context, given: Value): Run<Raised> {
  const exception = given instanceof Class ? yield* finish(instantiate(cx, given, [])) : given;
  if (!(exception instanceof Instance)) return new Raised('Exception', 'an exception is raised here');
  return new Raised(exception.name, yield* stringOf(cx, exception), exception);
}

export function compileRaise(symbols: Symbols, { value, cause, span }: Of<'raise'>): Flow {
  if (!value)
    return (_cx, { frame }) => {
      throw frame.handling ?? new Raised('RuntimeError', 'there is no exception to raise again');
    };
  return withBoth(compileExpression(symbols, value), compileOptional(symbols, cause), (cx, scope, given, from) =>
    after(start(errorOf(cx, given)), (error) => {
      const { frame } = scope;
      // A search that may have returned by now, as far as we can tell, is taken to have done so.
      if (frame.doubt && !frame.isLibrary && cx.m.uncertainty === undefined && !cx.isCaught(error))
        return ((frame.result = new Unknown(frame.doubt.reason)), false);
      if (cause && error.exception) storeAttribute(cx, error.exception, '__cause__', from);
      throw thrown(error, span, scope);
    }),
  );
}

export function compileAssert(symbols: Symbols, node: Of<'assert'>): Flow {
  const text = node.message && compileExpression(symbols, node.message);
  function* refuse(cx: Context, scope: Scope): Run<boolean> {
    const message = text ? yield* stringOf(cx, yield* running(text, cx, scope)) : '';
    cx.at(scope, node.span);
    if (!cx.inputs.isGuessing || cx.isTrial) throw thrown(new Raised('AssertionError', message), node.span, scope);
    cx.m.report('warning', `this assertion fails with the assumed inputs${message && `: ${message}`}`);
    return true;
  }
  // The compiled code checks a run-time condition only if assertions are switched on.
  const truth = withValue(compileCondition(symbols, node.condition), (cx, scope, condition) =>
    isRunTime(condition, scope) || cx.m.uncertainty !== undefined ? 1 : truthOf(cx, condition),
  );
  return withValue(truth, (cx, scope, lanes) => lanes !== 0 || start(refuse(cx, scope)));
}

function exceptionOf(cx: Context, error: CuteError): Step<Value> {
  return (error instanceof Raised && error.exception) || instantiate(cx, classOfError(cx, error), [error.message]);
}

/** Runs `last` however the body ends, unless the whole run does. It gives false to end an error there. */
function* thenAlways(body: Run<boolean>, last: (error?: CuteError) => Run<boolean>, afterError: boolean): Run<boolean> {
  let goesOn: boolean;
  try {
    goesOn = yield* body;
  } catch (error) {
    if (!(error instanceof CuteError) || (yield* last(error))) throw error;
    return afterError;
  }
  return (yield* last()) && goesOn;
}

export function compileTry(symbols: Symbols, node: Of<'try'>): Flow {
  const [body, otherwise, last] = [node.body, node.otherwise, node.last].map((block) => compileBlock(symbols, block));
  const clauses = node.handlers.map(({ name, body: own }) => ({
    set: name === undefined ? undefined : setterOf(symbols, name),
    body: compileBlock(symbols, own),
  }));
  const caught = allOf(
    node.handlers.map(({ type }): Code =>
      type ? compileCondition(symbols, type) : (cx) => cx.modules.builtin('BaseException'),
    ),
  );
  function* handled(cx: Context, scope: Scope): Run<boolean> {
    const types = (yield* running(caught, cx, scope)).map((named) =>
      [named].flat().filter((each) => each instanceof Class),
    );
    const { m, handlers } = cx;
    const [{ mask }, { frame }, { handling }] = [m, scope, scope.frame];
    cx.handlers = [...handlers, ...types.flat()];
    try {
      if (!(yield* running(body, cx, scope))) return false;
    } catch (error) {
      const { order = [] } = error instanceof CuteError ? classOfError(cx, error) : {};
      const clause = clauses[types.findIndex((own) => own.some((type) => order.includes(type)))];
      if (!clause || !(error instanceof CuteError)) throw error;
      [cx.handlers, m.mask, frame.handling] = [handlers, mask, error];
      clause.set?.(cx, scope, yield* finish(exceptionOf(cx, error)));
      return yield* running(clause.body, cx, scope);
    } finally {
      [cx.handlers, frame.handling] = [handlers, handling];
    }
    return yield* running(otherwise, cx, scope);
  }
  return (cx, scope) => start(thenAlways(handled(cx, scope), () => running(last, cx, scope), false));
}

export function compileWith(symbols: Symbols, node: Of<'with'>): Flow {
  const store = node.target && compileTarget(symbols, node.target, node.value.span.endLine);
  const body = compileBlock(symbols, node.body);
  function* manage(cx: Context, scope: Scope, manager: Value): Run<boolean> {
    const entered = manager instanceof Unknown ? manager : yield* finish(callSpecial(cx, manager, '__enter__', []));
    if (entered === undefined) fail('TypeError', `a \`${typeName(cx, manager)}\` cannot be used in \`with\``);
    if (store) yield* finish(store(cx, scope, entered));
    function* exit(error?: CuteError): Run<boolean> {
      if (manager instanceof Unknown) return true;
      const details = error
        ? [classOfError(cx, error), yield* finish(exceptionOf(cx, error)), NONE]
        : [NONE, NONE, NONE];
      const swallows = (yield* finish(callSpecial(cx, manager, '__exit__', details))) ?? NONE;
      return !error || (yield* finish(truthOf(cx, swallows))) !== 1;
    }
    // A manager that is not the library's own, or that is made to, may catch whatever its body raises.
    const mayCatch =
      manager instanceof Instance &&
      (!manager.type.scope.frame.isLibrary || manager.type.find('_catches') !== undefined);
    const { handlers } = cx;
    const watched = (): Step<boolean> => {
      if (mayCatch && !cx.m.launch && !cx.isDry) cx.handlers = [...handlers, cx.modules.builtin('Exception')];
      return ensuring(
        () => body(cx, scope),
        () => (cx.handlers = handlers),
      );
    };
    return yield* thenAlways(later(watched), exit, true);
  }
  return withValue(compileCondition(symbols, node.value), (cx, scope, manager) => start(manage(cx, scope, manager)));
}
