import type { Expr, FunctionDecl } from '../../languages/cpp/syntax/ast.ts';
import { type Node, walk } from '../../languages/cpp/syntax/walk.ts';
import { encloses } from '../../machine/span.ts';
import { Bounds } from './bounds.ts';
import { replace } from './edits.ts';
import type { Edit } from './fix.ts';
import { hiddenMention } from './hidden.ts';
import { exactly } from './interval.ts';
import { extentsOf, writtenLaunches } from './launches.ts';
import { isKernel } from './names.ts';
import { isLiteral } from './sizes.ts';
import { type NodeOf, calleeName } from './source.ts';
import type { Program, Proposal, Subject } from './subject.ts';
import { bitsOfType } from './type-size.ts';

// Renumbering the threads of a block changes no result, unless the kernel relies on which threads share a warp.

const IGNORES_WARPS =
  /^(__syncthreads|printf|assert|min|max|make_\w+\d|(__)?(f?abs|r?sqrt|exp2?|log2?|pow|sin|cos|tanh?|fma|fmin|fmax|floor|ceil|ldg)f?|__(half|float)2(half|float))$/;

/** The kernel's mentions of `threadIdx`, if nothing else in it can tell one thread from another. */
function threadIndices(program: Program, kernel: FunctionDecl): NodeOf<'member'>[] | undefined {
  const { names, source } = program;
  const found: NodeOf<'member'>[] = [];
  let isPlain = true;
  for (const fn of names.reachedFrom(kernel)) {
    isPlain &&= !source.textOf(fn.span).includes('volatile') && !hiddenMention(source, 'threadIdx', fn.span);
    walk(fn.body, (node) => {
      const isLibrary = node.kind === 'call' && names.targetsOf(node).length === 0;
      if (node.kind === 'asm' || node.kind === 'broken') isPlain = false;
      if (isLibrary && !IGNORES_WARPS.test(calleeName(node)) && !(bitsOfType(names, node.callee) > 0)) isPlain = false;
      if (node.kind !== 'name' || node.name !== 'threadIdx') return;
      const parent = source.parentOf(node);
      if (fn === kernel && parent?.kind === 'member' && source.textOf(parent.span) === `threadIdx.${parent.name}`)
        found.push(parent);
      else isPlain = false;
    });
  }
  return isPlain ? found : undefined;
}

/** The extents that each launch gives its block, as written. Undefined if a launch is not in plain sight. */
function blockExtents(program: Program, kernel: FunctionDecl): (readonly Expr[])[] | undefined {
  const { sites, other } = writtenLaunches(program, kernel);
  return sites.length > 0 && !other ? sites.map(({ config }) => extentsOf(program, config[1]) ?? []) : undefined;
}

function swappedAxes(
  { source }: Program,
  indices: readonly NodeOf<'member'>[],
  blocks: readonly (readonly Expr[])[],
): Edit[] {
  const isSquare = blocks.every(([x, y]) => x && y && source.textOf(x.span) === source.textOf(y.span));
  return isSquare
    ? indices.flatMap(({ span, name }) => (name === 'z' ? [] : replace(span, `threadIdx.${name === 'x' ? 'y' : 'x'}`)))
    : [];
}

/** `t % n` and `t / n` become `t / m` and `t % m`, where the block has `n * m` threads. */
function swappedDigits(
  program: Program,
  indices: readonly NodeOf<'member'>[],
  blocks: readonly (readonly Expr[])[],
): Edit[] {
  const { source, names } = program;
  const uses = indices.flatMap((index): readonly Node[] => {
    const parent = source.parentOf(index);
    const alias = parent?.kind === 'variable' ? names.at(parent) : undefined;
    return alias && !hiddenMention(source, alias.name, alias.scope?.span) ? alias.uses : [index];
  });
  const digits = uses.flatMap((use) => {
    const parent = source.parentOf(use);
    const isDigit = parent?.kind === 'binary' && parent.left === use && (parent.op === '%' || parent.op === '/');
    return isDigit && /^[\w.]+\s*[%/]\s*\w+$/.test(source.textOf(parent.span)) ? [parent] : [];
  });
  const bases = new Set(digits.map(({ right }) => source.textOf(right.span)));
  if (
    digits.length < uses.length ||
    bases.size !== 1 ||
    indices.some(({ name }) => name !== 'x') ||
    blocks.some(({ length }) => length !== 1)
  )
    return [];
  const [[base], bounds] = [bases, new Bounds(program, undefined)];
  const others = new Set(
    blocks.map(([threads]) => {
      if (source.textOf(threads.span).replace(/\s/g, '') === `${base}*${base}`) return base;
      const other =
        isLiteral(program, threads) && isLiteral(program, digits[0].right)
          ? exactly(bounds.of(threads)) / Number(base)
          : NaN;
      return Number.isInteger(other) ? String(other) : undefined;
    }),
  );
  const [other] = others;
  return others.size === 1 && other
    ? digits.map(({ span, left, op }) =>
        replace(span, `${source.textOf(left.span)} ${op === '%' ? '/' : '%'} ${other}`),
      )
    : [];
}

/** Lets the other index of a plain kernel run along the lanes. */
export function laneProposals(program: Program, { members }: Subject): Proposal[] {
  const { names, costs } = program;
  const [launch, ...more] = new Set(members.map(({ access }) => access.path.launch));
  const kernel =
    launch &&
    names
      .functionsNamed(launch.kernel)
      .find((fn) => isKernel(fn) && names.callsOf(fn).some(({ span }) => encloses(span, launch.span)));
  const [indices, blocks] =
    kernel && more.every((other) => other?.kernel === kernel.name)
      ? [threadIndices(program, kernel), blockExtents(program, kernel)]
      : [];
  if (!indices || !blocks) return [];
  const ways = [
    ['Swap threadIdx.x and threadIdx.y', swappedAxes(program, indices, blocks)],
    ['Swap the quotient and the remainder of threadIdx.x', swappedDigits(program, indices, blocks)],
  ] as const;
  const description =
    'Lets the other index run along the lanes of a warp. The block does the same work, and shared memory stays as it is.';
  return ways
    .filter(([, edits]) => edits.length > 0)
    .map(([title, edits]) => ({
      moves: 'threads',
      plans: () => [edits],
      predict: ({ access }) => costs.of(access),
      extraBytes: 0,
      describe: () => ({ kind: 'threads', title, description, layout: title }),
    }));
}
