import { format } from '../../algebra/format.ts';
import type { AnyLayout } from '../../algebra/layout.ts';
import { listOf } from '../../analysis/access/finding.ts';
import { checkConfiguration } from '../../analysis/configuration/checks.ts';
import type { Configuration, Verdict } from '../../analysis/configuration/configuration.ts';
import { CAPABILITIES } from '../../atoms/capability.ts';
import { cudaSource } from '../cuda/source.ts';
import { PlanError, type PlanLayouts, planLayouts } from '../layouts.ts';
import { allOffsets, extentOf } from '../offsets.ts';
import { type Partitions, partitionsOf } from '../partitions.ts';
import { INPUTS, type Input, type Plan, ROW_MODE } from '../plan.ts';

export interface Problem {
  /** The path of the part to change, such as `a.smem`. */
  readonly field: string;
  readonly message: string;
}

/** All that is known of a plan without running it. */
export interface Review {
  /** Absent if the parts do not fit together; the one problem then says why. */
  readonly layouts?: PlanLayouts;
  readonly problems: readonly Problem[];
  readonly verdicts: readonly Verdict[];
  /** The plan as a CUDA program, if it can be written as one. */
  readonly source?: string;
}

const TMA_ARCH = 90;
/** In bits: what TMA needs of each stride. */
const TMA_ALIGNMENT = 128;

/** Words for the first instruction whose `width` values do not lie `step` apart from a multiple of `width` steps. */
function brokenVector(partition: AnyLayout, width: number, step = 1): string | undefined {
  const [threads, offsets] = [extentOf(partition, 0), allOffsets(partition)];
  for (let first = 0; width > 1 && first < offsets.length; first += threads * width) {
    for (let thread = 0; thread < threads; thread++) {
      const run = Array.from({ length: width }, (_offset, i) => offsets[first + thread + threads * i]);
      if (Math.floor(run[0] / step) % width !== 0 || run.some((offset, i) => offset !== run[0] + i * step))
        return `thread ${thread} lie at ${listOf(run)}`;
    }
  }
  return undefined;
}

function overlap(offsets: Int32Array): readonly [number, number] | undefined {
  const seen = new Map<number, number>();
  for (const [index, offset] of offsets.entries()) {
    if (seen.has(offset)) return [seen.get(offset)!, index];
    seen.set(offset, index);
  }
  return undefined;
}

/** What would give wrong results, or what CuTe would refuse to vectorize. */
function layoutProblems(plan: Plan, layouts: PlanLayouts, partitions: Partitions, input: Input): Problem[] {
  const { smem, extents, load: atom } = layouts[input];
  const { copy, load } = partitions[input];
  const [rows, depth] = extents;
  const name = (index: number): string => `(${index % rows},${Math.floor(index / rows) % depth})`;
  const shared = overlap(allOffsets(smem));
  const twice = copy && overlap(allOffsets(copy.from));
  const kMajor = plan[input].major === 'k';
  const mode = kMajor ? 'K' : 'MN'[ROW_MODE[input]];
  const stored = copy && brokenVector(copy.to, copy.width);
  const matrix = atom && load && brokenVector(load.rows, extentOf(atom.src, 1));
  const found = {
    smem: shared && `${format(smem)} puts the elements ${shared.map(name).join(' and ')} in one place`,
    'copy.threads': twice && `the element ${name(allOffsets(copy.from)[twice[0]])} is copied twice, and another never`,
    'copy.values':
      copy &&
      brokenVector(copy.from, copy.width, kMajor ? rows : 1) &&
      `each copy moves ${copy.width} elements at once, so a thread's values must follow each other along ${mode}, which is contiguous in global memory`,
    'copy.bits':
      stored &&
      `the ${copy.width} elements of a copy must be one aligned run of shared memory, and those of ${stored}. Copy fewer bits, or make ${mode} contiguous there`,
    load:
      matrix &&
      `ldmatrix reads aligned rows of 16 bytes, and the elements of ${matrix}. Change whether it transposes, or the layout`,
  };
  return Object.entries(found).flatMap(([field, message]) =>
    message ? [{ field: `${input}.${field}`, message }] : [],
  );
}

function architectureProblems({ cc }: Plan, layouts: PlanLayouts): Problem[] {
  const { op } = layouts.mma;
  const needs = [
    { field: 'mma.op', name: op.family, arch: op.arch, only: layouts.family === 'wgmma' },
    ...INPUTS.flatMap((input) => {
      const { copy, load } = layouts[input];
      const fetch = {
        field: `${input}.copy.op`,
        name: copy?.tiled.op.family ?? 'TMA',
        arch: copy?.tiled.op.arch ?? TMA_ARCH,
        only: false,
      };
      return load
        ? [fetch, { field: `${input}.load`, name: load.op.family, arch: load.op.arch, only: false }]
        : [fetch];
    }),
  ];
  return needs
    .filter(({ arch, only }) => (only ? cc !== arch : cc < arch))
    .map(({ field, name, arch, only }) => ({
      field,
      message: `${name} needs SM${arch}${only ? '' : ' or later'}, and the plan is for SM${cc}`,
    }));
}

function configurationOf(plan: Plan, layouts: PlanLayouts): Configuration {
  const operands = INPUTS.map((input) => {
    const { type, copy } = layouts[input];
    const mode = plan[input].major === 'k' ? 2 : ROW_MODE[input];
    return {
      name: input === 'a' ? ('A' as const) : ('B' as const),
      bits: type.bits,
      alignment: (copy ? plan[input].copy.bits : TMA_ALIGNMENT) / type.bits,
      leading: { mode: 'MNK'[mode], extent: plan.problem[mode] },
    };
  });
  const spare = INPUTS.map((input) => {
    const { smemBytes, extents, type } = layouts[input];
    return Math.ceil(smemBytes / plan.stages) - (extents[0] * extents[1] * type.bits) / 8;
  });
  const { cc, tile, stages, cluster } = plan;
  return { cc, tile, tileOf: 'block', operands, stages, cluster, spareBytes: Math.max(0, spare[0] + spare[1]) };
}

function problemOf(error: unknown): Problem {
  if (error instanceof PlanError) return { field: error.field, message: error.message };
  throw error;
}

export function reviewPlan(plan: Plan): Review {
  let layouts: PlanLayouts;
  let partitions: Partitions;
  try {
    if (!CAPABILITIES.includes(plan.cc))
      throw new PlanError('cc', `the compute capabilities are ${CAPABILITIES.join(', ')}`);
    layouts = planLayouts(plan);
    partitions = partitionsOf(layouts);
  } catch (error) {
    return { problems: [problemOf(error)], verdicts: [] };
  }
  const problems = [
    ...INPUTS.flatMap((input) => layoutProblems(plan, layouts, partitions, input)),
    ...architectureProblems(plan, layouts),
  ];
  const review = { layouts, problems, verdicts: checkConfiguration(configurationOf(plan, layouts)) };
  try {
    return { ...review, source: cudaSource(plan) };
  } catch (error) {
    return { ...review, problems: [...problems, problemOf(error)] };
  }
}
