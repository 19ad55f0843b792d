import { count } from '../../../algebra/format.ts';
import type { Machine } from '../../../machine/machine.ts';
import { type Run, Unsupported } from '../../../machine/signals.ts';
import type { Span } from '../../../machine/span.ts';
import { Paused, type Step, finish, later } from '../../../machine/step.ts';
import type { CallPath } from '../../../machine/trace.ts';
import type { Value } from '../../../machine/value.ts';
import type { Mask } from '../../../tensor/mask.ts';
import type { Definition } from '../syntax/ast.ts';
import type { Keywords } from './call.ts';
import { type Code, type Flow, allOf, withValue } from './code.ts';
import { entriesOf, keyOfText } from './collection.ts';
import type { Context } from './context.ts';
import { fail } from './error.ts';
import { compileExpression } from './expression.ts';
import { resumable } from './iteration.ts';
import { oneOf } from './merge.ts';
import { Frame, Scope } from './scope.ts';
import { compileBlock } from './statement.ts';
import type { Symbols } from './symbols.ts';
import { Closure, Descriptor, Dict, NONE, type Stream, Variable, isUntyped } from './value.ts';
import { remember } from './variable.ts';

/** A compiled `def` or `lambda`. Its body is compiled when it is first called. */
export class FunctionCode {
  /** How many parameters there are, if each can be given by position and no other argument is taken. Else -1. */
  readonly arity: number;
  private compiled: { readonly symbols: Symbols; readonly body: Flow; readonly assigned: number[] } | undefined;
  private twin: FunctionCode | undefined = undefined;
  private places: ReadonlyMap<string, number> | undefined = undefined;

  constructor(
    readonly definition: Definition,
    private readonly outer: Symbols,
    readonly isLibrary = outer.isLibrary,
  ) {
    const { params } = definition;
    this.arity = params.every(({ kind }) => kind === 'either' || kind === 'positional') ? params.length : -1;
  }

  get asLibrary(): FunctionCode {
    return (this.twin ??= new FunctionCode(this.definition, this.outer, true));
  }

  /** Of the parameter that a keyword argument of that name is for. */
  placeOf(name: string): number | undefined {
    this.places ??= new Map(
      this.definition.params.flatMap((param, i) =>
        param.kind === 'either' || param.kind === 'keyword' ? [[param.name, i]] : [],
      ),
    );
    return this.places.get(name);
  }

  /** Runs the body in that frame, with a value for each parameter. */
  run(cx: Context, frame: Frame, outer: Scope, values: readonly Value[]): Step<boolean> {
    const { symbols, body, assigned } = (this.compiled ??= this.compile());
    const { params } = this.definition;
    const scope = new Scope(symbols, frame, outer, cx.threads, values);
    // The parameters that are assigned have the first slots.
    for (let slot = 0; slot < assigned.length; slot++)
      scope.slots[slot] = new Variable(params[assigned[slot]].name, values[assigned[slot]], scope.threads);
    if (!symbols.isLibrary)
      for (let i = 0; i < params.length; i++)
        remember(cx, scope, params[i].name, params[i].span, values[i], 'parameter');
    return body(cx, scope);
  }

  private compile(): NonNullable<FunctionCode['compiled']> {
    const { definition } = this;
    const symbols = this.outer.inner('function', definition.body, definition, this.isLibrary);
    const assigned = definition.params.flatMap(({ name }, i) => (symbols.args.has(name) ? [] : i));
    return { symbols, body: compileBlock(symbols, definition.body), assigned };
  }
}

/** A function that the user has put into a class of the library is part of the library, and so is whatever it calls. */
export function folded(value: Value): Value {
  if (value instanceof Descriptor) return new Descriptor(value.name, folded(value.getter), value.setter, value.deleter);
  if (!(value instanceof Closure) || value.code.isLibrary) return value;
  return new Closure(value.code.asLibrary, value.scope, value.fallbacks, value.decoration);
}

const NO_FALLBACKS: readonly undefined[] = [];

export function compileClosure(symbols: Symbols, definition: Definition): Code<Closure> {
  const code = new FunctionCode(definition, symbols);
  if (definition.params.every(({ fallback }) => !fallback))
    return (_cx, scope) => new Closure(code, scope, NO_FALLBACKS);
  const fallbacks = definition.params.map(({ fallback }): Code<Value | undefined> =>
    fallback ? compileExpression(symbols, fallback) : () => undefined,
  );
  return withValue(allOf(fallbacks), (_cx, scope, values) => new Closure(code, scope, values));
}

function bindByName(closure: Closure, args: readonly Value[], keywords?: Keywords): Value[] {
  const { code, fallbacks, scope, fromDecorator } = closure;
  const { params } = code.definition;
  const values = new Array<Value>(params.length);
  let used = 0;
  let others: Dict | undefined;
  for (let i = 0; i < params.length; i++) {
    const { kind } = params[i];
    if (kind === 'rest') values[i] = args.slice(used, (used = args.length));
    else if (kind === 'keywords') values[i] = others = new Dict('dict');
    else if (kind !== 'keyword' && used < args.length) values[i] = args[used++];
  }
  if (used < args.length) {
    const named = namesOf(code, 'keyword');
    const hint = named && `. Give these by name: ${named}`;
    refuse(code, scope, `it takes ${count(used, 'positional argument')}, and got ${args.length}${hint}`);
  }
  for (const [name, value] of keywords ?? []) {
    const place = code.placeOf(name);
    if (place !== undefined && values[place] !== undefined) refuse(code, scope, `it got two values for \`${name}\``);
    if (place !== undefined) values[place] = value;
    // Every function of the DSL takes these two, which say where in its IR to build.
    else if (scope.frame.isLibrary && (name === 'loc' || name === 'ip')) continue;
    else if (others) entriesOf(others).set(keyOfText(name), [name, value]);
    else refuse(code, scope, `it has no parameter \`${name}\`. It takes (${namesOf(code, '')})`);
  }
  for (let i = 0; i < params.length; i++)
    values[i] ??=
      fallbacks[i] ??
      fromDecorator ??
      refuse(code, scope, `the argument \`${params[i].name}\` is missing. It takes (${namesOf(code, '')})`);
  return values;
}

function namesOf({ definition }: FunctionCode, kind: string): string {
  return definition.params
    .flatMap((param) => (param.kind.startsWith(kind) && param.kind !== 'keywords' ? param.name : []))
    .join(', ');
}

function refuse({ definition }: FunctionCode, { frame }: Scope, fault: string): never {
  return fail('TypeError', frame.isLibrary ? fault : `${definition.name}(): ${fault}`);
}

/** The value of each parameter. */
export function bindArguments(closure: Closure, args: readonly Value[], keywords?: Keywords): readonly Value[] {
  return args.length === closure.code.arity && !keywords?.size ? args : bindByName(closure, args, keywords);
}

function frameFor(closure: Closure, values: readonly Value[]): Frame {
  const { file, isJit } = closure.scope.frame;
  return new Frame(
    closure.name,
    file,
    closure.code.isLibrary,
    isJit || closure.decoration !== undefined,
    closure,
    values[0],
  );
}

function resultIn({ result = NONE, doubt }: Frame, mask: Mask): Value {
  return doubt ? oneOf(mask, result, doubt.value, doubt.reason) : result;
}

/** Runs a function's body where the machine stands, as that of a kernel. */
export function* runBody(cx: Context, closure: Closure, values: readonly Value[]): Run<Value> {
  const [{ mask }, frame] = [cx.m, frameFor(closure, values)];
  try {
    yield* finish(closure.code.run(cx, frame, closure.scope, values));
  } finally {
    cx.m.mask = mask;
  }
  return resultIn(frame, mask);
}

function generatorOf(cx: Context, closure: Closure, values: readonly Value[]): Stream {
  const frame = frameFor(closure, values);
  const body = later(() => closure.code.run(cx, frame, closure.scope, values));
  return resumable(cx, body, (frame.mailbox = {}), () => resultIn(frame, cx.m.mask));
}

function* restOfCall(m: Machine, rest: Run<unknown>, frame: Frame, path: CallPath, span: Span, mask: Mask): Run<Value> {
  try {
    yield* rest;
    return resultIn(frame, mask);
  } finally {
    Object.assign(m, { path, span, mask });
  }
}

/** Past this, a recursion on something unknown is taken to have no end that we could find. */
const DEEP = 12;

export function callBound(cx: Context, closure: Closure, values: readonly Value[]): Step<Value> {
  if (closure.code.definition.isGenerator) return generatorOf(cx, closure, values);
  const { m } = cx;
  const { path, span, mask } = m;
  if (m.uncertainty !== undefined && path.depth > DEEP && path.name === closure.name && values.some(isUntyped))
    throw new Unsupported(`\`${closure.name}\` calls itself under a condition that is not known`);
  const frame = frameFor(closure, values);
  let step: Step<boolean> = false;
  m.descend(frame.isLibrary ? undefined : closure.name);
  try {
    step = closure.code.run(cx, frame, closure.scope, values);
    return typeof step === 'boolean'
      ? resultIn(frame, mask)
      : new Paused(restOfCall(m, step.rest, frame, path, span, mask));
  } finally {
    if (typeof step === 'boolean') {
      m.path = path;
      m.span = span;
      m.mask = mask;
    }
  }
}
