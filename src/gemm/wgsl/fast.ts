import { INPUTS, type Input, type Plan } from '../plan.ts';
import { fetchOf, vectorType } from './fetch.ts';
import { Indices } from './indices.ts';
import { problemConstants, requireWebGpuTypes } from './problem.ts';
import { registerTiles } from './register-tiles.ts';
import type { Abilities, Shader } from './shader.ts';
import { stageOf } from './stage.ts';
import { subgroupMatrices } from './subgroup-matrices.ts';
import { type Lines, block, loop, render, times } from './text.ts';
import { entryBytes, tuningFor } from './tuning.ts';

/** A shader with the plan's block tiles, and copies and arithmetic that suit WebGPU. */
export function fastShader(plan: Plan, abilities: Abilities): Shader {
  requireWebGpuTypes(plan);
  const tuning = tuningFor(plan, abilities);
  const { depth, buffers, threads, half, matrix } = tuning;
  const indices = new Indices();
  const stages = { a: stageOf(plan, 'a', tuning), b: stageOf(plan, 'b', tuning) };
  const fetches = INPUTS.map((input) => fetchOf(plan, stages[input], tuning, indices));
  const product = (matrix ? subgroupMatrices : registerTiles)(plan, stages, tuning, indices);
  const entries = { a: Math.max(buffers * stages.a.size, product.scratch ?? 0), b: buffers * stages.b.size };
  const arrays = INPUTS.map((input) => {
    indices.note(`${input}_tile`, stages[input].layout, `(row, k) → element of one buffer of ${input.toUpperCase()}`);
    return `var<workgroup> ${input}_tile: array<${vectorType(tuning)}, ${entries[input]}>;`;
  });
  const start = (input: Input, step: string): string =>
    times(`${step} % 2u`, buffers > 1 && step !== '0u' ? stages[input].size : 0);
  const using = (step: string, body: Lines): Lines =>
    body && ['{', INPUTS.map((input) => `let ${input}_now = ${start(input, step)};`), body, '}'];
  const load = fetches.map((fetch) => fetch.load);
  const store = (step: string): Lines => INPUTS.map((input, i) => fetches[i].store(start(input, step)));
  const code = render([
    (half || matrix) && 'enable f16;',
    product.directives,
    `// C = ALPHA * A * B^T + BETA * C, in tiles of ${plan.tile[0]}×${plan.tile[1]} and steps of ${depth} along K.`,
    problemConstants(plan),
    `const STEPS = ${Math.ceil(plan.problem[2] / depth)}u;`,
    arrays,
    '',
    fetches.map((fetch) => fetch.declarations),
    product.declarations,
    '',
    `@compute @workgroup_size(${threads})`,
    block(
      `fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32${product.builtins ?? ''})`,
      'let origin = corner(launch.first + group.x);',
      fetches.map((fetch) => fetch.setup),
      product.setup,
      '',
      ['{', 'let coming = 0u;', load, store('0u'), '}'],
      'workgroupBarrier();',
      using('0u', product.preload),
      '',
      loop(
        'step',
        'STEPS',
        "// The next step's tiles travel while this one's are multiplied.",
        'let coming = step + 1u;',
        block('if (coming < STEPS)', load),
        using('step', product.body),
        buffers === 1 && 'workgroupBarrier();',
        store('coming'),
        'workgroupBarrier();',
        using('coming', product.preload),
        product.tail,
      ),
      '',
      product.epilogue,
    ),
  ]);
  return {
    kind: 'fast',
    code,
    indices: indices.all,
    threads,
    workgroupBytes: (entries.a + entries.b) * entryBytes(tuning),
    notes: [
      `${threads} threads step through K by ${depth}, with ${buffers > 1 ? 'two buffers' : 'one buffer'} in workgroup memory and the next step in registers.`,
      product.note,
      ...(plan.mma.accumulator === 'f16' ? ['Sums are kept in f32, where the plan has f16.'] : []),
    ],
  };
}
