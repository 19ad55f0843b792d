import { LIMITS } from '../../../machine/limits.ts';
import { WARP } from '../../../tensor/hardware.ts';
import { Scope } from '../types/scope.ts';
import { trial } from '../types/template.ts';
import type { Expr, FunctionDecl, VariableDecl } from '../syntax/ast.ts';
import { bareType, isPure, mentionedNames, plainName, walk } from '../syntax/walk.ts';
import { words } from './assumption.ts';
import type { Context } from './context.ts';
import { evaluateNow } from './expression.ts';
import { asDim3 } from './launch.ts';
import { lookUp } from './name.ts';

// The block that a kernel is written for, where no launch says.

type Variables = ReadonlyMap<string, VariableDecl>;

function variablesOf(kernel: FunctionDecl): Variables {
  const variables = new Map<string, VariableDecl>();
  walk(
    kernel,
    (node) => void (node.kind === 'variable' && !variables.has(node.name) && variables.set(node.name, node)),
  );
  return variables;
}

/** The `x` of `threadIdx.x`, also through a cast or a variable. */
function axisOf(node: Expr, of: string, variables: Variables, depth = 0): string | undefined {
  if (node.kind === 'member') return plainName(node.object) === of ? node.name : undefined;
  const inner = node.kind === 'cast' ? node.operand : variables.get(plainName(node) ?? '')?.init?.args[0];
  return inner && depth < 3 ? axisOf(inner, of, variables, depth + 1) : undefined;
}

function comparesThread(condition: Expr, variables: Variables): boolean {
  let found = false;
  walk(condition, (node) => void (found ||= node.kind === 'binary' && !!axisOf(node.left, 'threadIdx', variables)));
  return found;
}

function extentsOf(type: Expr): (Expr | undefined)[] {
  const bare = bareType(type);
  return bare.kind === 'array' ? [bare.length, ...extentsOf(bare.of)] : [];
}

/** For each axis, what it is said to span: the tile in `blockIdx.x * TILE + threadIdx.x`, then the bounds that it indexes. */
function spansOf(kernel: FunctionDecl, variables: Variables): { axis: string; span: Expr }[] {
  const [tiles, bounds]: { axis: string; span: Expr }[][] = [[], []];
  const loopCounters = new Set<string>();
  walk(kernel, (node) => {
    // `if (t < 8) partial[t]` says nothing of the threads that it leaves out.
    if ((node.kind === 'if' || node.kind === 'conditional') && comparesThread(node.condition, variables)) return false;
    if (node.kind === 'loop' && node.init?.kind === 'variable') loopCounters.add(node.init.name);
    if (node.kind === 'binary' && node.op === '+') {
      const axis = axisOf(node.right, 'threadIdx', variables);
      const { left } = node;
      const factors = left.kind === 'binary' && left.op === '*' ? [left.left, left.right] : [];
      const at = factors.findIndex((factor) => axisOf(factor, 'blockIdx', variables) !== undefined);
      if (axis && at >= 0) tiles.push({ axis, span: factors[1 - at] });
    }
    if (node.kind !== 'index' || loopCounters.has(plainName(node.index) ?? '')) return true;
    let [array, depth] = [node.object, 0];
    for (; array.kind === 'index'; depth++) array = array.object;
    const decl = variables.get(plainName(array) ?? '');
    const span = decl?.specifiers.includes('__shared__') ? extentsOf(decl.type)[depth] : undefined;
    const axis = axisOf(node.index, 'threadIdx', variables);
    if (axis && span) bounds.push({ axis, span });
    return true;
  });
  const saysRows = bounds.length === 0 || bounds.some(({ axis }) => axis === 'y');
  return [...bounds, ...tiles.filter(({ axis }) => axis === 'x' || saysRows)];
}

/** The value of an expression of the kernel that needs only template arguments and constants. */
function constantIn(cx: Context, node: Expr, variables: Variables, outer: Scope, depth = 0): number | undefined {
  const scope = new Scope(outer);
  for (const name of mentionedNames(node)) {
    const init = variables.get(name)?.init?.args[0];
    const value = init && depth < 8 ? constantIn(cx, init, variables, outer, depth + 1) : undefined;
    if (value !== undefined) scope.with(name, value);
    else if (variables.has(name) || !isDeclared(cx, outer, name)) return undefined;
  }
  return isPure(node) ? trial(cx, () => asDim3(cx, evaluateNow(cx, node, scope))?.[0]) : undefined;
}

function isDeclared(cx: Context, scope: Scope, name: string): boolean {
  return lookUp(cx, scope, name) !== undefined;
}

/** A padded row of 33 is for 32 threads. */
function unpadded(extent: number): number {
  const power = 2 ** Math.floor(Math.log2(extent));
  return extent - power <= power / 4 && extent % WARP !== 0 ? power : extent;
}

const THREAD_COUNT = /^(k )?(n |num )?(threads|nthreads)( per (block|cta))?$|^(k )?(block|cta) threads$/;

export interface AssumedBlock {
  readonly x: number;
  readonly y: number;
  /** Set if a constant of the kernel names the number of its threads. A stray access is then the kernel's own. */
  readonly isNamed: boolean;
}

export function assumeBlock(cx: Context, kernel: FunctionDecl | undefined, scope: Scope): AssumedBlock {
  const text = kernel ? cx.textOf(kernel.span) : cx.inputs.clues('').text;
  const variables = kernel ? variablesOf(kernel) : new Map<string, VariableDecl>();
  const fits = (n: number | undefined): n is number => n !== undefined && n > 0 && n <= LIMITS.threadsPerBlock;
  const spans = kernel ? spansOf(kernel, variables) : [];
  const [x, y] = ['x', 'y'].map((wanted) => {
    const extents = spans.map(({ axis, span }) =>
      axis === wanted ? constantIn(cx, span, variables, scope) : undefined,
    );
    return extents.some(fits) ? Math.min(...extents.filter(fits).map(unpadded)) : undefined;
  });
  const bound = [kernel?.launchBounds?.[0] && asDim3(cx, evaluateNow(cx, kernel.launchBounds[0], scope))?.[0]].find(
    fits,
  );
  const named = [...(kernel ? mentionedNames(kernel) : [])]
    .filter((name) => kernel && THREAD_COUNT.test(words(name)))
    .map((name) => kernel && constantIn(cx, { kind: 'name', name, span: kernel.nameSpan }, variables, scope))
    .find(fits);
  const total = named ?? bound;
  if (!/threadIdx\s*\.\s*y/.test(text)) {
    const usual = /\b(cute|Layout|Tensor|partition_\w+)\b/.test(text) ? 128 : 256;
    return { x: named ?? bound ?? x ?? usual, y: 1, isNamed: named !== undefined };
  }
  // `tile[threadIdx.y + j][threadIdx.x]` says nothing of the rows: such a tile is filled eight at a time.
  const columns = x ?? WARP;
  const rows = y ?? (total === undefined ? 8 : Math.ceil(total / columns));
  return { x: columns, y: Math.min(rows, Math.ceil((total ?? LIMITS.threadsPerBlock) / columns)), isNamed: false };
}
