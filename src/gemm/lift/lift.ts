import * as v from 'valibot';
import { CuteError } from '../../algebra/error.ts';
import { rank } from '../../algebra/measure.ts';
import { bare } from '../../algebra/plain-numbers.ts';
import { ancestry } from '../../analysis/launch-checks.ts';
import { TiledMma } from '../../atoms/tiled-mma.ts';
import type { Outcome } from '../../machine/outcome.ts';
import type { Launch, Routine, Trace } from '../../machine/trace.ts';
import { sizeOf } from '../../tensor/indexer.ts';
import { fragmentOriginOf } from '../../tensor/fragment-origin.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { Tensor } from '../../tensor/tensor.ts';
import { elementName } from '../element.ts';
import { planLayouts } from '../layouts.ts';
import { holdersOf, predictHolders, shareOfTile } from '../ownership.ts';
import { partitionsOf } from '../partitions.ts';
import { INPUTS, PLAN_LIMITS, type Plan, planSchema } from '../plan.ts';
import { Obstacle, type Route, pointerOf, routeOf, spaceOf } from './dataflow.ts';
import { type LiftedOperand, contiguousMode, layoutText, liftOperand, planText } from './operand.ts';

export type Lifted =
  | {
      readonly plan: Plan;
      readonly kernel: string;
      /** What the kernel did not say, and was assumed. */
      readonly notes: readonly string[];
    }
  | { readonly obstacle: string; readonly file?: string; readonly line?: number };

/** For an extent that the run does not know. */
const USUAL_TILES = 4;

/** With no tiled MMA, `local_partition` has given each thread rows of A and rows of B. */
function scalarAtoms(routes: readonly Route[], operands: readonly LiftedOperand[], product: Routine): string {
  const threads = routes[0].share.threads!;
  const [rows, columns] = routes.map(({ share }, i) =>
    holdersOf(shareOfTile(share.redo, operands[i].extents, threads), threads).subarray(0, threads),
  );
  const down = Math.max(...rows) + 1;
  const places = Array.from(rows, (row, thread) => row + down * columns[thread]);
  const atoms = layoutText(
    places.map((_place, i) => places.indexOf(i)),
    down,
  );
  if (!atoms) throw new Obstacle('the threads of this gemm do not form a grid over C', product);
  return atoms;
}

function liftMma(product: Routine, routes: readonly Route[], operands: readonly LiftedOperand[]): Plan['mma'] {
  const { atom } = product;
  const sums = pointerOf(product.operands[2])!.type;
  const accumulator = elementName(sums);
  if (!accumulator) throw new Obstacle(`the sums are ${sums.name}, which a plan does not have`, product);
  const op = atom?.op.family ?? 'UniversalFMA';
  if (atom instanceof TiledMma)
    return { op, accumulator, atoms: planText(atom.atomLayout), tile: bare(atom.permutation) };
  if (op !== 'UniversalFMA')
    throw new Obstacle('this gemm is given an atom, and not the tiled MMA that lays it over the threads', product);
  return { op, accumulator, atoms: scalarAtoms(routes, operands, product), tile: '(_,_,_)' };
}

/** The block's tile of C in global memory: the one that the sums stand for, or else any of that size in no input. */
function tileOfC(trace: Trace, product: Routine, tile: Plan['tile'], inputs: readonly Tensor[]): Tensor | undefined {
  const values = trace.bindings.flatMap(({ path, samples }) =>
    path.launch === product.path.launch ? [samples[0].value] : [],
  );
  const read = inputs.map((input) => pointerOf(input)?.buffer);
  return [fragmentOriginOf(product.operands[2])?.like(), ...values]
    .flatMap((value) => (value instanceof Tensor ? ancestry(value) : []))
    .find(
      (tensor) =>
        spaceOf(tensor) === 'global' &&
        !read.includes(pointerOf(tensor)?.buffer) &&
        rank(tensor.layout) >= 2 &&
        [0, 1].every((i) => sizeOf(tensor, i) === tile[i]),
    );
}

function factor({ names = [], args = [] }: Launch, name: string): number | undefined {
  const value = args[names.indexOf(name)];
  return value instanceof Scalar && typeof value.data === 'number' && Math.abs(value.data) <= PLAN_LIMITS.factor
    ? value.data
    : undefined;
}

function sameShares(x: Int32Array, y: Int32Array, threads: number): boolean {
  const pairs = (held: Int32Array): Float64Array =>
    Float64Array.from(held, (index, i) => index * threads + (i % threads)).sort();
  return pairs(x).join() === pairs(y).join();
}

function productOf(routines: readonly Routine[], { kernel, span }: Launch, partly: boolean): Routine {
  const products = routines.filter(({ kind }) => kind === 'gemm');
  if (products.length === 0) {
    const why = partly ? 'in the part that could be followed' : 'and a plan cannot hold a product written by hand';
    throw new Obstacle(`\`${kernel}\` makes no call of gemm${partly ? '' : ','} ${why}`, { span });
  }
  const sums = ({ operands }: Routine): unknown => pointerOf(operands[2])?.buffer;
  const other = products.find((product) => sums(product) !== sums(products[0]));
  if (other)
    throw new Obstacle(
      `this is a second product, after that on line ${products[0].span.line}, and a plan has one`,
      other,
    );
  if (pointerOf(products[0].operands[2])?.tag === 'tmem')
    throw new Obstacle('this gemm keeps its sums in tensor memory, and a plan keeps them in registers', products[0]);
  return products[0];
}

function liftLaunch({ trace, arch }: Outcome, launch: Launch): Lifted {
  const routines = trace.routines.filter(({ path }) => path.launch === launch);
  const product = productOf(routines, launch, trace.partlyFollowed.has(launch));
  const copies = routines.filter(({ kind }) => kind === 'copy');
  const routes = (['A', 'B'] as const).map((name) => routeOf(copies, product, name));
  const [a, b] = [liftOperand(routes[0], 'A'), liftOperand(routes[1], 'B')];
  if (a.extents[1] !== b.extents[1])
    throw new Obstacle(`the shared tiles go ${a.extents[1]} along K for A, and ${b.extents[1]} for B`, product);
  const tile: Plan['tile'] = [a.extents[0], b.extents[0], a.extents[1]];
  const mma = liftMma(product, routes, [a, b]);
  const notes: string[] = [];
  const assume = <T>(known: T | undefined, assumed: T, what: string): T => {
    if (known === undefined) notes.push(`${what} is assumed.`);
    return known ?? assumed;
  };
  const [m, n, k] = [a.whole[0], b.whole[0], a.whole[1]].map((extent, i) =>
    assume(
      extent >= 1 && extent <= PLAN_LIMITS.extent ? extent : undefined,
      USUAL_TILES * tile[i],
      `${'MNK'[i]} = ${USUAL_TILES * tile[i]}`,
    ),
  );
  const output = tileOfC(
    trace,
    product,
    tile,
    routes.map(({ fetch }) => fetch.operands[0]),
  );
  const c = assume<Plan['c']>(
    output && {
      type: elementName(pointerOf(output)!.type) ?? mma.accumulator,
      major: contiguousMode(output) === 0 ? 'm' : 'n',
    },
    { type: mma.accumulator, major: 'n' },
    `A row-major C of ${mma.accumulator}`,
  );
  if (a.stages !== b.stages)
    notes.push(`A has ${a.stages} stages and B ${b.stages}. The plan gives both the larger number.`);
  const parsed = v.safeParse(planSchema, {
    problem: [m, n, k],
    alpha: factor(launch, 'alpha') ?? 1,
    beta: factor(launch, 'beta') ?? 0,
    cc: Number(/\d+/.exec(arch)?.[0]),
    tile,
    stages: Math.max(a.stages, b.stages),
    cluster: launch.cluster ?? [1, 1, 1],
    raster: PLAN_LIMITS.raster,
    a: a.plan,
    b: b.plan,
    c,
    mma,
  });
  if (!parsed.success)
    throw new Obstacle(
      `its ${v.getDotPath(parsed.issues[0])} is past what a plan can have: ${parsed.issues[0].message}`,
      product,
    );
  const plan = parsed.output;
  const layouts = planLayouts(plan);
  partitionsOf(layouts);
  INPUTS.forEach((input, i) => {
    const { copied } = [a, b][i];
    if (copied && !sameShares(copied, predictHolders(plan, layouts, input, 'copy'), layouts.threads))
      throw new Obstacle('no make_tiled_copy gives the threads the shares that this copy gives them', routes[i].store);
  });
  return { plan, kernel: launch.kernel, notes };
}

/** The plan of a launch's tiling. If the launch multiplies nothing, that of the first one that does. */
export function liftPlan(outcome: Outcome, wanted?: number): Lifted {
  const { launches, routines } = outcome.trace;
  const multiplying = launches.filter((launch) =>
    routines.some(({ kind, path }) => kind === 'gemm' && path.launch === launch),
  );
  const launch: Launch | undefined =
    multiplying.find(({ index }) => index === wanted) ?? multiplying[0] ?? launches[wanted ?? 0];
  if (!launch)
    return {
      obstacle: outcome.stopped?.reason ?? 'the text launches no kernel',
      file: outcome.stopped?.file,
      line: outcome.stopped?.line,
    };
  try {
    return liftLaunch(outcome, launch);
  } catch (error) {
    if (!(error instanceof CuteError)) throw error;
    const { file, line } = (error instanceof Obstacle && error.at?.span) || launch;
    return { obstacle: error.message, file, line };
  }
}
