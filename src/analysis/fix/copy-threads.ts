import { isStatic, product } from '../../algebra/int-tuple.ts';
import { type Int, valueOf } from '../../algebra/int.ts';
import { laneOf } from '../../algebra/lanes.ts';
import { Layout, plainPart } from '../../algebra/layout.ts';
import { apply } from '../../algebra/measure.ts';
import { isTuple } from '../../algebra/tree.ts';
import { type Node, perNode, walk } from '../../languages/cpp/syntax/walk.ts';
import { volume } from '../../machine/block.ts';
import { encloses } from '../../machine/span.ts';
import type { Origin } from '../../machine/trace.ts';
import { WARP } from '../../tensor/hardware.ts';
import { Pointer } from '../../tensor/iterator.ts';
import type { Tensor } from '../../tensor/tensor.ts';
import { warpCost } from '../access/wavefronts.ts';
import { carriersOf, hasUnderscore } from './carriers.ts';
import { replace } from './edits.ts';
import type { Edit } from './fix.ts';
import { prefixAt } from './layout-edits.ts';
import { nodeOf } from './layout-site.ts';
import { parametersOf, requireAllInstances } from './sizes.ts';
import { type NodeOf, calleeName, keyOf } from './source.ts';
import { type Member, type Program, type Proposal, type Subject, refuse, unlessRefused } from './subject.ts';

// A copy moves the same elements whichever thread takes which, so its thread and value layouts are free to choose.

type Pair = readonly [number, number];

/** A grid of threads, numbered along its rows or down its columns, each with a block of values. */
interface Mapping {
  readonly threads: Pair;
  readonly isRowMajor: boolean;
  readonly values: Pair;
}

/** A thread layout that only ever decides who copies what. */
interface Copier {
  readonly node: Node;
  readonly mapping: Mapping;
  /** Where the value layout is written, if that is in `make_tiled_copy` itself. */
  readonly values?: Node;
  readonly copies: readonly NodeOf<'call'>[];
}

/** `part` is a thread's share of a tensor. Its first `modes` modes depend on the mapping. */
type Held = 'threads' | 'copy' | 'slice' | 'part';

/** The most mappings that are run. */
const MOST_TRIED = 4;

function pairOf(tuple: unknown): Pair | undefined {
  return Array.isArray(tuple) && tuple.length === 2 && tuple.every((n) => typeof n === 'number')
    ? [tuple[0], tuple[1]]
    : undefined;
}

function copierOf(program: Program, layout: Layout, origin: Origin): Copier {
  const { source, names } = program;
  const start = nodeOf(program, origin);
  const [pending, parts] = [new Map<Node, Held>([[start, 'threads']]), new Set<Node>()];
  const [copies, tiled] = [new Set<NodeOf<'call'>>(), new Set<NodeOf<'call'>>()];
  for (const [node, held] of pending) {
    const parent = source.parentOf(node) ?? node;
    const next = (nodes: readonly Node[], as = held): void =>
      nodes.forEach((each) => pending.has(each) || pending.set(each, as));
    const carriers = carriersOf(program, node);
    const above = parent.kind === 'member' ? source.parentOf(parent) : parent;
    const call = above?.kind === 'call' ? above : undefined;
    const name = call && call.callee !== node ? calleeName(call) : '';
    const modes = tiled.size > 0 ? 3 : 2;
    const [mode] = (call && 'args' in call.callee && call.callee.args) || [];
    const isAsserted = source
      .ancestorsOf(node)
      .some((each) => each.kind === 'staticAssert' || (each.kind === 'call' && calleeName(each).startsWith('print')));
    if (held === 'part') parts.add(node);
    if (carriers) next(carriers);
    else if (
      isAsserted ||
      (name === 'size' && (!mode || (held === 'part' && mode.kind === 'integer' && mode.value >= modes)))
    )
      continue;
    else if (!call) refuse('it is used for more than copies');
    else if (held === 'threads' && name === 'make_tiled_copy' && call.args[1] === node)
      next([...tiled.add(call)], 'copy');
    else if (held === 'threads' && name === 'local_partition' && call.args.length === 3) next([call], 'part');
    else if (held === 'copy' && /^get_(thread_)?slice$/.test(name)) next([call], 'slice');
    else if (held === 'slice' && /^partition_[SD]$/.test(name)) next([call], 'part');
    else if (held === 'part' && /^make_(fragment|tensor)_like$/.test(name)) next([call]);
    else if (
      held === 'part' &&
      call.callee === node &&
      hasUnderscore(program, call) &&
      call.args.slice(0, modes).every((arg) => arg.kind === 'name' && arg.name === '_')
    )
      next([call]);
    else if (name === 'copy' && (held === 'part' || held === 'copy')) copies.add(call);
    else refuse('it is used for more than copies');
  }
  if ([...copies].some(({ args }) => !args.slice(-2).every((arg) => parts.has(arg))) || tiled.size > 1)
    refuse('it is used for more than copies');
  if ([...copies].some((copy) => hasUnseenAccess(program, copy))) refuse('code that did not run may rely on it');
  const written = [...tiled].at(0)?.args.at(2);
  const made =
    written &&
    [...names.ingredientsOf(written)].map((node) => layoutsIn(program).get(keyOf(node.span))).find(Boolean)?.[0];
  const [threads, values] = [pairOf(layout.shape), written ? pairOf(made?.shape) : ([1, 1] as const)];
  if (!threads || !values || [start, written].some((node) => node && parametersOf(program, node).length > 0))
    refuse('it is not written out');
  const isRowMajor = threads[0] > 1 && threads[1] > 1 ? pairOf(layout.stride)?.[1] === 1 : values[1] > 1;
  return {
    node: start,
    mapping: { threads, isRowMajor, values },
    values: written?.kind === 'braces' ? written : undefined,
    copies: [...copies],
  };
}

/** Whether a branch of the same function that did not run may touch memory, and so rely on which thread copied what. */
function hasUnseenAccess({ source, seen }: Program, copy: Node): boolean {
  let found = false;
  walk(source.functionOf(copy), (node) => {
    const arms = node.kind === 'if' && !node.constexpr ? [node.then, node.otherwise] : [];
    for (const arm of arms.filter((each) => each && !seen.hasRun(each.span)))
      walk(arm, (inner) => {
        const isPrint = inner.kind === 'call' && /^(print\w*|assert)$/.test(calleeName(inner));
        found ||= inner.kind === 'index' || (inner.kind === 'call' && !isPrint && inner.args.length > 0);
        return !isPrint;
      });
  });
  return found;
}

/** The static layouts that are written out, by where. */
const layoutsIn = perNode(({ trace }: Program): ReadonlyMap<string, readonly [Layout, Origin]> => {
  const written = [...trace.origins].flatMap(([value, origin]) =>
    value instanceof Layout && /^(Layout|make_layout)$/.test(origin.name) && isStatic([value.shape, value.stride])
      ? [[keyOf(origin.span), [value, origin]] as const]
      : [],
  );
  return new Map(written);
});

const copiersIn = perNode((program: Program): Copier[] => {
  const blocks = new Set(program.trace.launches.map(({ blockDim }) => volume(blockDim)));
  return [...layoutsIn(program).values()].flatMap(([layout, origin]) => {
    const [rows, columns] = pairOf(layout.shape) ?? [0, 0];
    const copier = blocks.has(rows * columns) ? unlessRefused(() => copierOf(program, layout, origin)) : '';
    return typeof copier === 'string' ? [] : [copier];
  });
});

function mappingsBeside({ mapping: { threads, values }, values: written }: Copier): Mapping[] {
  const total = threads[0] * threads[1];
  const blocks: Pair[] = [values];
  for (let [rows, columns] = values; written && Math.max(rows, columns) % 2 === 0; blocks.push([rows, columns]))
    [rows, columns] = rows > columns ? [rows / 2, columns] : [rows, columns / 2];
  const heights = Array.from({ length: total }, (_, i) => i + 1).filter((height) => total % height === 0);
  return blocks.flatMap((block) =>
    heights.flatMap((height) =>
      [true, false].map((isRowMajor) => ({ threads: [height, total / height] as const, isRowMajor, values: block })),
    ),
  );
}

function layoutText(cute: string, shape: Pair, stride?: Pair): string {
  const list = (pair: Pair): string =>
    pair.map((n) => (Number.isInteger(Math.log2(n)) ? `${cute}_${n}` : `${cute}Int<${n}>`)).join(', ');
  return `${cute}Layout<${cute}Shape<${list(shape)}>${stride ? `, ${cute}Stride<${list(stride)}>` : ''}>`;
}

function proposalFor(
  program: Program,
  subject: Subject,
  copier: Copier,
  { threads, isRowMajor, values }: Mapping,
): Proposal {
  const { node, mapping: old } = copier;
  const cute = prefixAt(program.source, node);
  const layout = layoutText(cute, threads, isRowMajor ? [threads[1], 1] : undefined);
  const hasOtherValues = values.join() !== old.values.join();
  const edits = (): Edit[] => {
    for (const copy of copier.copies) requireAllInstances(program, copy, 'the copy');
    const [parameter] = program.source.nodesAt(subject.span).flatMap((site) => parametersOf(program, site));
    if (parameter) refuse(`the threads might not cover the tile for another value of \`${parameter}\``);
    const own = replace(node.span, layout + (node.kind === 'call' ? '{}' : ''));
    return copier.values && hasOtherValues
      ? [own, replace(copier.values.span, `${layoutText(cute, values)}{}`)]
      : [own];
  };
  const each = hasOtherValues ? `, each with ${values.join('×')} values in place of ${old.values.join('×')}` : '';
  return {
    moves: 'threads',
    plans: () => [unlessRefused(edits)],
    predict: ({ access }) => program.costs.of(access),
    extraBytes: 0,
    describe: () => ({
      kind: 'threads',
      title: `Copy with ${threads.join('×')} threads`,
      description: `Lays out the copy's threads as ${threads.join('×')}, numbered ${isRowMajor ? 'along the rows' : 'down the columns'}, in place of ${old.threads.join('×')}${each}. The same elements are copied, and shared memory stays as it is.`,
      layout,
    }),
  };
}

/** Other layouts of the threads that make the subject's conflicting copies, the most promising first. */
export function copyProposals(program: Program, subject: Subject): Proposal[] {
  const conflicts = subject.members.filter((member) => program.costs.excess([member]) > 0);
  return copiersIn(program).flatMap((copier) => {
    const member = conflicts.find(({ access }) => copier.copies.some(({ span }) => encloses(span, access.span)));
    const tile = member && subject.tileOf?.(member);
    if (!member || !tile) return [];
    const { mapping: old } = copier;
    const distance = ({ threads, isRowMajor, values }: Mapping): number =>
      Number(isRowMajor !== old.isRowMajor) * 100 +
      Math.abs(Math.log2(threads[0] / old.threads[0])) +
      Math.log2((old.values[0] * old.values[1]) / (values[0] * values[1]));
    const present = firstCost(program, member, tile, old);
    return mappingsBeside(copier)
      .map((mapping) => ({ mapping, cost: firstCost(program, member, tile, mapping) }))
      .filter(({ cost }) => cost < present)
      .sort((a, b) => a.cost - b.cost || distance(a.mapping) - distance(b.mapping))
      .slice(0, MOST_TRIED)
      .map(({ mapping }) => proposalFor(program, subject, copier, mapping));
  });
}

/** How many times its ideal the first warp's first instruction takes. Infinity if the mapping does not tile the tensor. */
function firstCost(
  { costs }: Program,
  { access }: Member,
  { layout, iterator }: Tensor,
  { threads, isRowMajor, values }: Mapping,
): number {
  const kind = costs.compiled(access);
  const bits = iterator instanceof Pointer ? iterator.type.bits : NaN;
  const { shape } = plainPart(layout);
  const extents = isTuple(shape) ? shape.map((mode) => valueOf(product(mode))) : [];
  const fits = [0, 1].every((mode) => extents[mode] % (threads[mode] * values[mode]) === 0);
  if (
    !fits ||
    !(iterator instanceof Pointer) ||
    (access.bytes * 8 > bits && values[0] * values[1] * bits < 8 * access.bytes)
  )
    return Infinity;
  const bytes = Array.from({ length: WARP }, (_, lane) => {
    const [row, column] = isRowMajor
      ? [Math.floor(lane / threads[1]), lane % threads[1]]
      : [lane % threads[0], Math.floor(lane / threads[0])];
    return (
      laneOf(
        iterator.locate(
          valueOf(apply(layout, [row * values[0], column * values[1], ...extents.slice(2).map(() => 0)]) as Int),
        ),
        0,
      ) / 8
    );
  });
  const { wavefronts, ideal } = warpCost(
    { op: kind.op, bytes: Math.min(kind.bytes, (values[0] * values[1] * bits) / 8) },
    bytes,
  );
  return wavefronts / ideal;
}
