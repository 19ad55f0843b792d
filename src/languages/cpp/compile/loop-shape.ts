import { addLanes, zipLanes } from '../../../algebra/lanes.ts';
import { asScalar } from '../../../machine/conversion.ts';
import type { Outlook } from '../../../machine/loop.ts';
import { store } from '../../../machine/memory.ts';
import { reachable } from '../../../machine/merge.ts';
import { ArrayType, PointerType, type Type, VOID, isScalarType, typeOf } from '../../../machine/type.ts';
import { Cell, type Result, Stored, Struct, Unknown, type Value } from '../../../machine/value.ts';
import { LONG } from '../../../numerics/scalar-type.ts';
import type { Buffer } from '../../../tensor/buffer.ts';
import { Cause } from '../../../tensor/cause.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import type { Expr, If, Loop, VariableDecl } from '../syntax/ast.ts';
import { isReference, mentionedNames, perNode, plainName, walk } from '../syntax/walk.ts';
import { methodOf } from '../types/member-lookup.ts';
import { Overloads, type Scope } from '../types/scope.ts';
import type { Context } from './context.ts';
import { evaluateNow } from './expression.ts';
import { lookUp } from './name.ts';

// What can be told about a loop without running it: how many rounds it has left, and what they could assign.

/** `for (…; name < bound; name += by)`, where the body leaves the counter alone. */
interface Counting {
  readonly name: string;
  readonly op: string;
  readonly bound: Expr;
  readonly by?: Expr;
  readonly sign: 1 | -1;
}

interface Targets {
  /** Names, with the members after them, that are assigned or have their address taken. */
  readonly assigned: readonly (readonly string[])[];
  /** The elements that are assigned. */
  readonly through: readonly Expr[];
  /** `object` is set for a method. */
  readonly calls: readonly {
    readonly name: string;
    readonly object?: readonly string[];
    readonly args: readonly Expr[];
  }[];
}

function memberPath(expr: Expr): string[] | undefined {
  if (expr.kind === 'member' && expr.object.kind === 'this') return [expr.name];
  if (expr.kind !== 'member' || expr.arrow) return expr.kind === 'name' ? [expr.name] : undefined;
  const path = memberPath(expr.object);
  return path && [...path, expr.name];
}

/** The variable whose elements an expression reaches. */
function rootName(expr: Expr): string | undefined {
  if (expr.kind === 'member' || expr.kind === 'index') return rootName(expr.object);
  if (expr.kind === 'unary' || expr.kind === 'cast') return rootName(expr.operand);
  return expr.kind === 'call' ? rootName(expr.callee) : expr.kind === 'binary' ? rootName(expr.left) : plainName(expr);
}

/** How many subscripts follow the name in `a[i][j]`, or in `a[i] + j`. 0 for any other expression. */
function subscripts(expr: Expr): number {
  if (expr.kind === 'binary') return subscripts(expr.left);
  return expr.kind === 'index' ? subscripts(expr.object) + 1 : 0;
}

/** The subscripts that lead to an entry, if a variable is an array of numbers or pointers. */
function rankOfTable(target: Result | undefined): number {
  const array = target instanceof Cell && !target.memory ? target.value : undefined;
  let [type, rank]: [Type, number] = [array instanceof Pointer ? typeOf(array) : VOID, 0];
  for (; type instanceof ArrayType; rank++) type = type.of;
  return rank > 0 && (type instanceof PointerType || isScalarType(type)) ? rank : Infinity;
}

/** Like `<<<…>>>`, these copy their configuration and the kernel's arguments. */
const LAUNCH = /^cudaLaunch(Cooperative)?Kernel(ExC?)?$/;

const targetsOf = perNode((root: object): Targets => {
  const targets = { assigned: [] as string[][], through: [] as Expr[], calls: [] as Targets['calls'][number][] };
  const write = (target: Expr): void => {
    const path = memberPath(target);
    if (path) targets.assigned.push(path);
    else targets.through.push(target);
  };
  const onlyRead = new Set<Expr>();
  walk(root, (node) => {
    if (node.kind === 'call' && LAUNCH.test(plainName(node.callee) ?? ''))
      node.args.forEach((arg) => onlyRead.add(arg));
    else if (node.kind === 'unary' && onlyRead.has(node)) return;
    else if (node.kind === 'assign') write(node.target);
    else if (node.kind === 'increment' || (node.kind === 'unary' && node.op === '&' && memberPath(node.operand)))
      write(node.operand);
    else if (node.kind === 'asm') node.outputs.forEach(({ value }) => write(value));
    else if (node.kind === 'call' && node.callee.kind === 'name')
      targets.calls.push({ name: node.callee.name, args: node.args });
    else if (node.kind === 'call' && node.callee.kind === 'member') {
      const { name, object } = node.callee;
      const path = object.kind === 'this' ? undefined : memberPath(object);
      if (path || object.kind === 'this') targets.calls.push({ name, object: path, args: node.args });
    }
  });
  return targets;
});

const countingOf = perNode(({ condition, step, body }: Loop): Counting | undefined => {
  if (condition?.kind !== 'binary' || !['<', '<=', '>', '>=', '!='].includes(condition.op)) return undefined;
  const name = plainName(condition.left);
  const steps: Expr[] = [];
  for (let rest = step; rest; rest = rest.kind === 'binary' && rest.op === ',' ? rest.left : undefined) {
    steps.push(rest.kind === 'binary' && rest.op === ',' ? rest.right : rest);
  }
  const own = steps.find(
    (s) => plainName(s.kind === 'increment' ? s.operand : s.kind === 'assign' ? s.target : undefined) === name,
  );
  if (
    name === undefined ||
    !own ||
    (own.kind !== 'increment' && own.kind !== 'assign') ||
    (own.op !== '+' && own.op !== '-')
  )
    return undefined;
  const changed = new Set(targetsOf(body).assigned.map(([root]) => root));
  let steady = !changed.has(name) && targetsOf(condition).assigned.length === 0;
  walk(
    [condition.right, own.kind === 'assign' ? own.value : undefined],
    (node) => void (steady &&= node.kind !== 'name' || (!changed.has(node.name) && node.name !== name)),
  );
  return steady
    ? {
        name,
        op: condition.op,
        bound: condition.right,
        by: own.kind === 'assign' ? own.value : undefined,
        sign: own.op === '+' ? 1 : -1,
      }
    : undefined;
});

/** The value of an expression, with no trace left. Undefined if it assigns a variable of the program. */
function peek(cx: Context, expr: Expr, scope: Scope): Scalar | undefined {
  const { m } = cx;
  const mark = m.undoLog.begin();
  m.unevaluated++;
  try {
    const value = evaluateNow(cx, expr, scope);
    const { cells } = m.undoLog.since(mark);
    for (const [cell, before] of cells) cell.value = before;
    return cells.size === 0 ? asScalar(value) : undefined;
  } finally {
    m.unevaluated--;
    m.undoLog.end();
  }
}

const NEEDS_ONE_LANE = new Set(['new', 'delete', 'launch', 'asm', 'switch', 'goto']);

/** Whether host code can run for several rounds of a loop at once, going by its text. */
export const allowsLockstep = perNode((code: object): boolean => {
  let allows = true;
  walk(code, (node) => {
    allows &&= !NEEDS_ONE_LANE.has(node.kind) && !(node.kind === 'variable' && isMutableStatic(node));
  });
  return allows;
});

const isMutableStatic = ({ specifiers }: VariableDecl): boolean =>
  specifiers.includes('static') && !specifiers.includes('constexpr');

/** Whether a variable of the condition is shifted, divided or multiplied from round to round. */
export function isGeometric({ condition, step, body }: Loop): boolean {
  const tested = condition ? mentionedNames(condition) : new Set();
  let found = false;
  walk([step, body], (node) => {
    if (node.kind !== 'assign' || !tested.has(plainName(node.target) ?? '')) return;
    found ||= ['>>', '<<', '/', '*'].includes(node.op ?? (node.value.kind === 'binary' ? node.value.op : ''));
  });
  return found;
}

/** Whether a later round may pass to a call or a launch what no earlier one did. */
export function mayVary(loop: Loop): boolean {
  const counter = countingOf(loop)?.name;
  const changed = new Set(targetsOf(loop.body).assigned.map(([root]) => root));
  let varies = counter === undefined || mentionedNames(loop.body).has(counter);
  walk(loop.body, (node) => {
    if (node.kind === 'launch') varies ||= [...mentionedNames(node)].some((name) => changed.has(name));
  });
  return varies;
}

/**
 * The `if` of `for (int i = …) if (at < end) { …; at += step; }`. A thread for which it fails changes nothing, and so
 * fails it in every later round: it might as well have left the loop.
 */
export function lastingGuard(loop: Loop): If | undefined {
  const { init, step, body } = loop;
  const only = body.kind === 'block' && body.body.length === 1 ? body.body[0] : body;
  const counter = countingOf(loop)?.name;
  if (only.kind !== 'if' || only.otherwise || only.init || step?.kind === 'binary') return undefined;
  if (init?.kind !== 'variable' || init.name !== counter) return undefined;
  let isPlain = true;
  walk(only.condition, ({ kind }) => void (isPlain &&= kind === 'name' || kind === 'binary' || kind === 'integer'));
  const tested = mentionedNames(only.condition);
  const advances = targetsOf(only.then).assigned.some(([root]) => tested.has(root));
  return isPlain && advances && !tested.has(counter) ? only : undefined;
}

export function counterOf(cx: Context, loop: Loop, scope: Scope): Cell | undefined {
  const name = countingOf(loop)?.name;
  const counter = name === undefined ? undefined : lookUp(cx, scope, name);
  return counter instanceof Cell && !counter.memory ? counter : undefined;
}

export function outlookOf(cx: Context, loop: Loop, scope: Scope): Outlook | undefined {
  const [counting, counter] = [countingOf(loop), counterOf(cx, loop, scope)];
  if (!counting || !counter) return undefined;
  const now = asScalar(counter.value);
  const [bound, by] = [peek(cx, counting.bound, scope), counting.by ? peek(cx, counting.by, scope) : asScalar(1)];
  if (!now || !bound || !by || now.type.category === 'float') return undefined;
  const step = zipLanes(by.data, counting.sign, (x, sign) => x * sign);
  const inclusive = counting.op === '<=' || counting.op === '>=';
  const span = zipLanes(bound.data, now.data, (end, start) => end - start);
  const left = zipLanes(span, step, (distance, stride) =>
    inclusive ? Math.floor(distance / stride) + 1 : Math.ceil(distance / stride),
  );
  if (cx.m.mask.find(left, (rounds) => !(rounds > 0 && rounds < Infinity)) >= 0) return undefined;
  const moveTo = (short: number | Cause): void => {
    if (short instanceof Cause) {
      const stride = cx.m.mask.uniform(step);
      const last = (stride ?? NaN) * ((cx.m.mask.uniform(left) ?? NaN) - 1);
      const range = Number.isNaN(last) ? undefined : ([Math.min(0, last), Math.max(0, last)] as const);
      const affine = stride === undefined ? undefined : { base: now.data, step: Math.abs(stride), range };
      return store(cx.m, counter, new Unknown(short, now.type, undefined, affine));
    }
    const moved = zipLanes(left, step, (rounds, stride) => (rounds - short) * stride || 0);
    store(cx.m, counter, new Scalar(LONG, addLanes(now.data, moved)));
  };
  const [first] = counting.sign < 0 ? [loop.init ?? []].flat() : [];
  const from = first?.kind === 'variable' && first.init?.args[0];
  // A loop that counts down has its length in its start.
  const isStatic = bound.constant && (counting.sign > 0 || (!!from && !!peek(cx, from, scope)?.constant));
  return { left, isStatic, stride: step, moveTo };
}

/** The variables and buffers that the code could change, going by its text and that of the functions that it calls. */
export function couldChange(
  cx: Context,
  code: object,
  scope: Scope,
  found = new Set<Cell | Buffer>(),
  seen = new Set<object>(),
  self?: Struct,
): Set<Cell | Buffer> {
  if (seen.has(code)) return found;
  seen.add(code);
  const contents = (target: Result | undefined): void => {
    if (target instanceof Stored) found.add(target.pointer.buffer);
    else if (target instanceof Cell) reachable(target.memory ?? target.value, found, target.constant);
  };
  const find = ([root, ...members]: readonly string[]): Result | undefined => {
    let target = self?.fields.get(root) ?? lookUp(cx, scope, root);
    for (const name of members)
      if (target instanceof Cell && target.value instanceof Struct) target = target.value.fields.get(name) ?? target;
    return target;
  };
  /** `reads` is the number of its subscripts that only read. Reading an entry of a table leaves the table as it is. */
  const behind = (expr: Expr, reads: number): void => {
    const target = find([rootName(expr) ?? '']);
    const table = reads >= rankOfTable(target) ? ((target as Cell).value as Pointer).buffer : undefined;
    if (!table) return contents(target);
    for (const entry of table.objects?.values() ?? []) reachable(entry as Value, found);
  };
  const assign = (path: readonly string[]): void => {
    const target = find(path);
    if (target instanceof Cell) found.add(target);
    else contents(target);
  };
  const { assigned, through, calls } = targetsOf(code);
  assigned.forEach(assign);
  for (const element of through) behind(element, subscripts(element) - 1);
  for (const { name, object, args } of calls) {
    const receiver = object && find(object);
    const callee = object ? receiver && methodOf(receiver, name) : lookUp(cx, scope, name);
    if (object && !callee) continue;
    const set = callee instanceof Cell ? callee.value : callee;
    if (callee instanceof Cell && !(set instanceof Overloads)) continue;
    if (set instanceof Overloads) {
      const owner = receiver ?? set.self;
      for (const { decl, scope: home } of set.candidates) {
        const own =
          owner instanceof Cell && owner.value instanceof Struct ? owner.value : home.record ? self : undefined;
        // Each object of one type has fields of its own.
        couldChange(cx, decl, home, found, own && own !== self ? new Set() : seen, own);
        decl.params.forEach(({ type }, i) => {
          const path = args[i] && memberPath(args[i]);
          if (path && isReference(type) && !(type.kind === 'reference' && type.of.kind === 'const')) assign(path);
        });
      }
    }
    const isCopied = (i: number): boolean =>
      set instanceof Overloads &&
      set.candidates.every(({ decl }) => decl.params[i] && !isReference(decl.params[i].type));
    if (!READ_ONLY.test(name)) args.forEach((arg, i) => behind(arg, isCopied(i) ? subscripts(arg) : 0));
  }
  return found;
}

const READ_ONLY = /^(size|shape|stride|rank|get|print\w*|make_\w+|local_\w+|elem_less|min|max)$/;
