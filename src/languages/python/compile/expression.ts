import type { Run } from '../../../machine/signals.ts';
import { modest } from '../../../machine/size-limit.ts';
import { type Step, finish, start } from '../../../machine/step.ts';
import type { Value } from '../../../machine/value.ts';
import type { Expr, Field, Literal, Of } from '../syntax/ast.ts';
import { compileTarget } from './assignment.ts';
import { getAttribute } from './attribute.ts';
import { compileCall } from './call.ts';
import { compileBoolean, compileComparison, compileConditional } from './choice.ts';
import { type Code, allOf, withBoth, withValue } from './code.ts';
import { pairsOf, requireRoom, setOf, tableOf } from './collection.ts';
import { compileComprehension } from './comprehension.ts';
import type { Context } from './context.ts';
import { fail } from './error.ts';
import { formatted } from './format.ts';
import { compileClosure } from './function.ts';
import { itemsOf, streamOf } from './iteration.ts';
import { compileName } from './name.ts';
import { binary, unary } from './operator.ts';
import type { Mailbox, Scope } from './scope.ts';
import { getItem } from './subscript.ts';
import type { Symbols } from './symbols.ts';
import { represented, stringOf } from './text.ts';
import { ELLIPSIS, List, NONE, type Pair, Real, Slice, flag, wholeNumber } from './value.ts';

/** The items of a tuple, a list or a call, with those of each starred one in its place. */
export function compileItems(symbols: Symbols, nodes: readonly Expr[], compile = compileExpression): Code<Value[]> {
  if (nodes.every(({ kind }) => kind !== 'starred')) return allOf(nodes.map((node) => compile(symbols, node)));
  const parts = nodes.map((node): Code<readonly Value[]> =>
    node.kind === 'starred'
      ? withValue(compileExpression(symbols, node.value), (cx, _scope, whole) => itemsOf(cx, whole))
      : withValue(compile(symbols, node), (_cx, _scope, item) => [item]),
  );
  return withValue(allOf(parts), (_cx, _scope, lists) => {
    const items: Value[] = [];
    for (const list of lists) for (const item of list) items.push(item);
    return items;
  });
}

function valueOf(literal: Literal): Value {
  if (literal === null || literal === undefined) return literal === null ? NONE : ELLIPSIS;
  if (typeof literal === 'string' || typeof literal === 'boolean')
    return typeof literal === 'string' ? literal : flag(literal);
  return typeof literal === 'number' ? new Real(literal) : wholeNumber(literal);
}

function compileField(symbols: Symbols, { value, conversion, spec }: Field): Code<string> {
  const code = compileExpression(symbols, value);
  const convert = conversion === 's' ? stringOf : represented;
  const shown = conversion === undefined ? code : withValue(code, (cx, _scope, own) => start(convert(cx, own)));
  return withBoth(shown, compileFormatted(symbols, spec), (cx, _scope, own, how) => start(formatted(cx, own, how)));
}

function compileFormatted(symbols: Symbols, parts: readonly (string | Field)[]): Code<string> {
  const codes = parts.map((part): Code<string> =>
    typeof part === 'string' ? () => part : compileField(symbols, part),
  );
  return withValue(allOf(codes), (_cx, _scope, texts) => {
    requireRoom(texts.reduce((sum, { length }) => sum + length, 0));
    return texts.join('');
  });
}

function compileNamed(symbols: Symbols, { target, value, span }: Of<'named'>): Code {
  const store = compileTarget(symbols, target, span.endLine);
  return withValue(compileExpression(symbols, value), (cx, scope, own) => (store(cx, scope, own), own));
}

function* handOver(cx: Context, mailbox: Mailbox, value: Value, isFrom: boolean): Run<Value> {
  const stream = yield* finish(streamOf(cx, isFrom ? value : [value]));
  let sent = NONE;
  for (let item = yield* finish(stream.next()); item !== undefined; item = yield* finish(stream.next())) {
    mailbox.yielded = item;
    yield 'tick';
    const { thrown } = mailbox;
    sent = mailbox.sent ?? NONE;
    mailbox.sent = mailbox.thrown = undefined;
    if (stream.mailbox) Object.assign(stream.mailbox, { sent, thrown });
    else if (thrown) throw thrown;
  }
  return isFrom ? stream.result : sent;
}

function compileDict(symbols: Symbols, { items }: Of<'dict'>): Code {
  const parts = items.map((item) => compileExpression(symbols, item.kind === 'starred' ? item.value : item));
  return withValue(allOf(parts), (cx, _scope, values) =>
    tableOf(
      cx,
      'dict',
      values.flatMap((value, i) => (items[i].kind === 'starred' ? pairsOf(value) : [value as Pair])),
    ),
  );
}

const NOTHING_GIVEN: Code = () => NONE;

export function compileOptional(symbols: Symbols, node: Expr | undefined): Code {
  return node ? compileExpression(symbols, node) : NOTHING_GIVEN;
}

export function compileExpression(symbols: Symbols, node: Expr): Code {
  const { span } = node;
  switch (node.kind) {
    case 'constant': {
      const value = valueOf(node.value);
      return () => value;
    }
    case 'name':
      return compileName(symbols, node);
    case 'attribute': {
      const { name } = node;
      return withValue(compileExpression(symbols, node.object), (cx, scope, object) => {
        cx.at(scope, span);
        return getAttribute(cx, object, name);
      });
    }
    case 'subscript':
      return withBoth(
        compileExpression(symbols, node.object),
        compileExpression(symbols, node.index),
        (cx, scope, object, index) => {
          cx.at(scope, span);
          return getItem(cx, object, index);
        },
      );
    case 'call':
      return compileCall(symbols, node);
    case 'binary': {
      const { op } = node;
      return withBoth(
        compileExpression(symbols, node.left),
        compileExpression(symbols, node.right),
        (cx, scope, a, b) => {
          cx.at(scope, span);
          return binary(cx, op, a, b);
        },
      );
    }
    case 'unary': {
      const { op } = node;
      return withValue(compileExpression(symbols, node.operand), (cx, _scope, value) => unary(cx, op, value));
    }
    case 'boolean':
      return compileBoolean(symbols, node);
    case 'comparison':
      return compileComparison(symbols, node);
    case 'conditional':
      return compileConditional(symbols, node);
    case 'tuple':
      // The library only regroups what it is given.
      if (symbols.isLibrary && !symbols.isFolded) return compileItems(symbols, node.items);
      return withValue(compileItems(symbols, node.items), (_cx, _scope, items) => modest(items, 'this tuple'));
    case 'list':
      return withValue(compileItems(symbols, node.items), (_cx, _scope, items) => new List(items));
    case 'set':
      return withValue(compileItems(symbols, node.items), (cx, _scope, items) => setOf(cx, items));
    case 'dict':
      return compileDict(symbols, node);
    case 'slice':
      return withValue(
        allOf([0, 1, 2].map((i) => compileOptional(symbols, node.parts[i]))),
        (_cx, _scope, parts) => new Slice(parts),
      );
    case 'lambda':
      return compileClosure(symbols, node.definition);
    case 'comprehension':
      return compileComprehension(symbols, node);
    case 'formatted':
      return compileFormatted(symbols, node.parts);
    case 'named':
      return compileNamed(symbols, node);
    case 'yield':
      return withValue(compileOptional(symbols, node.value), (cx, { frame }, value) =>
        start(
          handOver(cx, frame.mailbox ?? fail('SyntaxError', '`yield` stands outside a function'), value, node.from),
        ),
      );
    case 'starred':
      return () => fail('SyntaxError', 'a starred expression cannot stand here');
    case 'unsupported':
      return (cx, scope) => (cx.at(scope, span), cx.m.unknown(`${node.what} is not followed`));
  }
}

/** For an annotation, which is compiled only once something asks for its value. */
export function evaluate(cx: Context, node: Expr, scope: Scope): Step<Value> {
  const late: Map<Expr, Code> = (scope.symbols.late ??= new Map());
  const code = late.get(node) ?? compileExpression(scope.symbols, node);
  late.set(node, code);
  return code(cx, scope);
}
