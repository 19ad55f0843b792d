import { INPUTS, type Plan } from '../plan.ts';
import { fetchOf, vectorType } from './fetch.ts';
import { Indices } from './indices.ts';
import { problemConstants, requireWebGpuTypes } from './problem.ts';
import { TILE } from './product.ts';
import { registerTiles } from './register-tiles.ts';
import type { Shader } from './shader.ts';
import { stageOf } from './stage.ts';
import { subgroupMatrices } from './subgroup-matrices.ts';
import { type Lines, block, guarded, loop, render, times } from './text.ts';
import type { Tuning } from './tuning.ts';

/** A shader with the plan's block tiles, and copies and arithmetic that suit WebGPU. */
export function fastShader(plan: Plan, tuning: Tuning): Shader {
  requireWebGpuTypes(plan);
  const { depth, buffers, threads, half, matrix } = tuning;
  const indices = new Indices();
  const stages = { a: stageOf(plan, 'a', tuning), b: stageOf(plan, 'b', tuning) };
  const fetches = INPUTS.map((input) => fetchOf(plan, stages[input], tuning, indices));
  const product = (matrix ? subgroupMatrices : registerTiles)(plan, stages, tuning, indices);
  const entries = { a: Math.max(buffers * stages.a.size, product.scratch ?? 0), b: buffers * stages.b.size };
  const arrays = INPUTS.map((input) => {
    const { layout, width } = stages[input];
    indices.note(TILE[input], layout, `(row, k) → element of one buffer of ${input.toUpperCase()}`);
    return `var<workgroup> ${TILE[input]}: array<${width === 1 ? 'f32' : vectorType(tuning)}, ${entries[input]}>;`;
  });
  const start = (input: 'a' | 'b', step: string): string => times(`${step} % 2u`, buffers > 1 ? stages[input].size : 0);
  const using = (step: string, body: Lines): Lines =>
    body && ['{', INPUTS.map((input) => `let ${input}_now = ${step === '0u' ? step : start(input, step)};`), body, '}'];
  const load = fetches.map((fetch) => fetch.load);
  const store = (step: string): Lines => INPUTS.map((input, i) => fetches[i].store(TILE[input], step === '0u' ? step : start(input, step)));
  const more = tuning.guard && 'step + 1u < STEPS';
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
        `let coming = ${more ? 'step + 1u' : 'min(step + 1u, STEPS - 1u)'};`,
        guarded([more], load),
        using('step', product.body),
        buffers === 1 && 'workgroupBarrier();',
        store('(step + 1u)'),
        'workgroupBarrier();',
        using('(step + 1u)', product.preload),
        product.tail,
      ),
      '',
      product.epilogue,
    ),
  ]);
  const entryBytes = (input: 'a' | 'b'): number => stages[input].width * (half || matrix ? 2 : 4);
  return {
    kind: 'fast',
    code,
    indices: indices.all,
    threads,
    workgroupBytes: INPUTS.reduce((sum, input) => sum + Math.ceil((entries[input] * entryBytes(input)) / 16) * 16, 0),
    notes: [
      `${threads} threads step through K by ${depth}, with ${buffers > 1 ? 'two buffers' : 'one buffer'} in workgroup memory.`,
      product.note,
    ],
  };
}
