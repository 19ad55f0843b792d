import { rightInverse } from '../../algebra/inverse.ts';
import { type PlanLayouts, planLayouts } from '../layouts.ts';
import { extentOf } from '../offsets.ts';
import { partitionsOf, valuesIn } from '../partitions.ts';
import { INPUTS, type Plan, tileCounts } from '../plan.ts';
import { recordSections, wordsIn } from '../record.ts';
import { type Faithful, faithfulInput, fragmentSize, isExchanged, recorded, smemWords } from './faithful-input.ts';
import { Indices } from './indices.ts';
import { binding, problemConstants, putFunction, requireWebGpuTypes, roundingFunction } from './problem.ts';
import type { Abilities, Shader } from './shader.ts';
import { type Lines, block, loop, render } from './text.ts';

function workgroupBytes(layouts: PlanLayouts): number {
  return INPUTS.reduce((sum, input) => sum + 16 * Math.ceil(smemWords(layouts, input) / 4), 0);
}

/** The plan with as many of its stages as the adapter has room for, and at least one. */
export function fittedPlan(plan: Plan, { limits }: Abilities): Plan {
  const one = workgroupBytes(planLayouts({ ...plan, stages: 1 }));
  let stages = Math.max(1, Math.min(plan.stages, Math.floor(limits.maxComputeWorkgroupStorageSize / one)));
  while (stages > 1 && workgroupBytes(planLayouts({ ...plan, stages })) > limits.maxComputeWorkgroupStorageSize)
    stages--;
  return { ...plan, stages };
}

/** `multiply(stage, noted)`: one K tile. Each sum takes its factors from the lanes that the atom's layouts name. */
function multiply({ plan, layouts, partitions, indices }: Faithful): Lines {
  const { op } = layouts.mma;
  const [m, n, k] = op.shape;
  const [[aValues, down, slices], [bValues, across]] = [partitions.a.counts, partitions.b.counts];
  const cValues = extentOf(op.c, 1);
  const rounds = plan.mma.accumulator === 'f16';
  return [
    indices.define('c_atom', op.c, ['lane', 'value'], `index into the atom's ${m}×${n} C, column-major`),
    rounds && roundingFunction('round_sum', 'f16'),
    block(
      'fn multiply(stage: u32, noted: bool)',
      loop(
        'slice',
        slices,
        loop(
          'value',
          cValues,
          'let index = c_atom(lane, value);',
          loop(
            'k',
            k,
            `let left = a_holder(index % ${m}u + ${m}u * k);`,
            `let right = b_holder(index / ${m}u + ${n}u * k);`,
            loop(
              'j',
              across,
              `let factor = b_value(right % LANES, right / LANES + ${bValues}u * (j + ${across}u * slice), stage, noted);`,
              loop(
                'i',
                down,
                `let other = a_value(left % LANES, left / LANES + ${aValues}u * (i + ${down}u * slice), stage, noted);`,
                `sums[value + ${cValues}u * (i + ${down}u * j)] += other * factor;`,
              ),
            ),
          ),
        ),
        rounds && loop('value', valuesIn(partitions.c), 'sums[value] = round_sum(sums[value]);'),
      ),
    ),
    '',
  ];
}

/** A shader with the plan's own tiles, partitions and shared-memory layouts. It records who touches what. */
export function faithfulShader(given: Plan, abilities: Abilities): Shader {
  requireWebGpuTypes(given);
  const plan = fittedPlan(given, abilities);
  const layouts = planLayouts(plan);
  const partitions = partitionsOf(layouts);
  const context = { plan, layouts, partitions, sections: recordSections(layouts, partitions), indices: new Indices() };
  const { indices } = context;
  const { mma, threads } = layouts;
  const exchanged = INPUTS.filter((input) => isExchanged(layouts, input));
  const registers = threads * exchanged.reduce((sum, input) => sum + fragmentSize(context, input), 0);
  const ahead = plan.stages - 1;
  const barrier = ['workgroupBarrier();', 'storageBarrier();'];
  const code = render([
    `// C = ALPHA * A * B^T + BETA * C, in tiles of ${plan.tile.join('×')}, as ${mma.op.family} would work it out.`,
    problemConstants(plan),
    `const TILES = ${tileCounts(plan)[2]}u;`,
    `const STAGES = ${plan.stages}u;`,
    `const LANES = ${extentOf(mma.op.thrId)}u;`,
    '',
    binding('record', 'array<i32>'),
    registers > 0 && [
      "// An MMA reads the registers of all its lanes. Here a buffer holds each thread's fragments.",
      binding('registers', 'array<f32>'),
      'var<private> mine: u32;',
    ],
    ['thread: u32', 'place: u32', 'lane: u32', 'atom: vec2u', 'origin: vec2u', 'watched: bool'].map(
      (variable) => `var<private> ${variable};`,
    ),
    `var<private> sums: array<f32, ${valuesIn(partitions.c)}>;`,
    '',
    indices.define(
      'mma_place',
      rightInverse(mma.threads),
      ['thread'],
      'lane + LANES × atom, with the atoms along M first',
    ),
    registers > 0 && indices.define('mma_thread', mma.threads, ['place'], 'thread'),
    INPUTS.map((input) => faithfulInput(context, input)),
    '// ---- C ----',
    '',
    binding('c', 'array<f32>'),
    putFunction(plan, indices),
    indices.define(
      'c_fragment',
      partitions.c,
      ['place', 'value'],
      `index into the ${plan.tile[0]}×${plan.tile[1]} tile, column-major`,
    ),
    multiply(context),
    `@compute @workgroup_size(${threads})`,
    block(
      'fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) id: u32)',
      'thread = id;',
      'place = mma_place(thread);',
      'lane = place % LANES;',
      `atom = vec2u(place / LANES % ${extentOf(mma.threads, 1)}u, place / LANES / ${extentOf(mma.threads, 1)}u);`,
      'origin = corner(launch.first + group.x);',
      'watched = launch.first + group.x == launch.watched;',
      registers > 0 && `mine = group.x * ${registers}u;`,
      '',
      '// The copies run STAGES - 1 tiles ahead of the arithmetic.',
      loop(
        'coming',
        'TILES + STAGES - 1u',
        block(
          'if (coming < TILES)',
          INPUTS.map((input) => `${input}_fetch(coming, coming % STAGES);`),
        ),
        barrier,
        block(
          `if (coming >= ${ahead}u)`,
          `let tile = coming - ${ahead}u;`,
          'let noted = watched && tile == 0u;',
          exchanged.map((input) => `${input}_load(tile % STAGES, noted);`),
          registers > 0 && 'storageBarrier();',
          'multiply(tile % STAGES, noted);',
        ),
        barrier,
      ),
      '',
      loop(
        'value',
        valuesIn(partitions.c),
        'let index = c_fragment(place, value);',
        `let m = origin.x + index % ${plan.tile[0]}u;`,
        `let n = origin.y + index / ${plan.tile[0]}u;`,
        'put(m, n, sums[value]);',
        `if (watched && m < M && n < N) { ${recorded(context, 'c', 'mma', 'value')} = i32(index); }`,
      ),
    ),
  ]);
  const limit = abilities.limits.maxComputeWorkgroupStorageSize;
  return {
    kind: 'faithful',
    code,
    indices: indices.all,
    threads,
    workgroupBytes: workgroupBytes(layouts),
    notes: [
      ...(plan.stages < given.stages
        ? [`${plan.stages} of the ${given.stages} stages are used: maxComputeWorkgroupStorageSize is ${limit} bytes.`]
        : []),
      ...(plan.cluster.some((blocks) => blocks > 1)
        ? ['WebGPU has no clusters, so each block loads its own tiles.']
        : []),
    ],
    registerBytes: 4 * registers,
    recordWords: context.sections.reduce((sum, section) => sum + wordsIn(section), 0),
  };
}
