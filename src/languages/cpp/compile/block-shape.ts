import { LIMITS } from '../../../machine/limits.ts';
import { WARP } from '../../../tensor/hardware.ts';
import type { Dim3 } from '../../../machine/report.ts';
import { isLibraryFile } from '../types/context.ts';
import { Overloads, Scope } from '../types/scope.ts';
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

/** The kernel, and the program's functions that it may call. */
function functionsOf(cx: Context, kernel: FunctionDecl, scope: Scope): FunctionDecl[] {
  const found = new Set([kernel]);
  for (const each of found)
    walk(each.body, (node) => {
      const callee = node.kind === 'call' && node.callee.kind === 'name' && lookUp(cx, scope, node.callee.name);
      for (const { decl } of callee instanceof Overloads ? callee.candidates : [])
        if (decl.body && !isLibraryFile(cx, decl.span.file)) found.add(decl);
    });
  return [...found];
}

type Weights = Partial<Record<string, number>>;

/** What a sum such as `tz * 64 + ty * 32 + tx` multiplies each axis by. Undefined if it has any other term. */
function weightsOf(
  node: Expr,
  variables: Variables,
  constant: (node: Expr) => number | undefined,
): Weights | undefined {
  const axis = axisOf(node, 'threadIdx', variables);
  if (axis || node.kind !== 'binary') return axis ? { [axis]: 1 } : undefined;
  const [left, right] = [node.left, node.right].map((part) => weightsOf(part, variables, constant));
  if (node.op === '+') return left && right && { ...left, ...right };
  const weights = left ?? right;
  const factor = weights && node.op === '*' ? constant(left ? node.right : node.left) : undefined;
  return factor
    ? Object.fromEntries(Object.entries(weights ?? {}).map(([name, n = 0]) => [name, n * factor]))
    : undefined;
}

/** The weights in the variable that numbers the threads of a block. */
function numberingIn(cx: Context, code: FunctionDecl, scope: Scope): Weights[] {
  const variables = variablesOf(code);
  return [...variables.values()].flatMap(({ init }) => {
    const [value] = init?.args ?? [];
    const weights = value && weightsOf(value, variables, (node) => constantIn(cx, node, variables, scope));
    return weights?.x === 1 && weights.y ? [weights] : [];
  });
}

export interface AssumedBlock {
  readonly extents: Dim3;
  /** Set if a constant of the kernel names the number of its threads. A stray access is then the kernel's own. */
  readonly isNamed: boolean;
}

export function assumeBlock(cx: Context, kernel: FunctionDecl | undefined, scope: Scope): AssumedBlock {
  const functions = kernel ? functionsOf(cx, kernel, scope) : [];
  const text = kernel ? cx.textOf(kernel.span) : cx.inputs.clues('').text;
  const variables = kernel ? variablesOf(kernel) : new Map<string, VariableDecl>();
  const fits = (n: number | undefined): n is number =>
    n !== undefined && Number.isInteger(n) && n > 0 && n <= LIMITS.threadsPerBlock;
  const spans = kernel ? spansOf(kernel, variables) : [];
  const [x, y, z] = ['x', 'y', 'z'].map((wanted) => {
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
  const numberings = functions.flatMap((each) => numberingIn(cx, each, scope)).filter(({ y: row }) => fits(row));
  const numbering = numberings.find((each) => each.z) ?? numberings.at(0);
  if (!numbering && !/threadIdx\s*\.\s*y/.test(text)) {
    const usual = /\b(cute|Layout|Tensor|partition_\w+)\b/.test(text) ? 128 : 256;
    return { extents: [total ?? x ?? usual, 1, 1], isNamed: named !== undefined };
  }
  const columns = x ?? numbering?.y ?? WARP;
  const rowsOfLayer = [(numbering?.z ?? NaN) / columns].find(fits);
  // `tile[threadIdx.y + j][threadIdx.x]` says nothing of the rows: such a tile is filled eight at a time.
  const wanted = y ?? rowsOfLayer ?? (total === undefined ? 8 : Math.ceil(total / columns));
  const most = total ?? LIMITS.threadsPerBlock;
  const rows = Math.min(wanted, Math.ceil(most / columns));
  const layers = Math.min(z ?? (rowsOfLayer ? (total ?? 2) : 1), Math.floor(most / (columns * rows)));
  return { extents: [columns, rows, Math.max(1, layers)], isNamed: false };
}
