import { expect, test } from 'vitest';
import { parseLayout } from '../../src/algebra/notation.ts';
import { presetPlan } from '../../src/gemm/presets.ts';
import { compare, randomOperands } from '../../src/gemm/reference.ts';
import { sweepCandidates } from '../../src/gemm/review/sweep.ts';
import { requireWithinLimits } from '../../src/gemm/webgpu/abilities.ts';
import { shaderFor } from '../../src/gemm/wgsl/generate.ts';
import { offsetText } from '../../src/gemm/wgsl/indices.ts';
import { type Abilities, SHADER_KINDS, TYPICAL_ABILITIES } from '../../src/gemm/wgsl/shader.ts';
import { PLANS } from './plans.ts';

// e2e/webgpu.spec.ts runs the shaders.

const H100: Abilities = {
  ...TYPICAL_ABILITIES,
  nvidia: true,
  f16: true,
  subgroupSize: 32,
  matrix: [16, 16, 16],
  limits: { ...TYPICAL_ABILITIES.limits, maxComputeWorkgroupStorageSize: 49152 },
};

test.each([
  ['(4,8):(1,4)', 'i'],
  ['(4,8):(8,1)', 'i % 4u * 8u + i / 4u'],
  ['((2,3),1,5):((0,7),9,1)', 'i / 2u % 3u * 7u + i / 6u'],
  ['1:0', '0u'],
])('%s is %s', (layout, text) => {
  expect(offsetText(parseLayout(layout), 'i')).toBe(text);
});

test.each(Object.entries(PLANS))('each index of %s is declared in its shader', (_name, plan) => {
  for (const kind of SHADER_KINDS) {
    const { code, indices } = shaderFor(plan, kind, H100);
    for (const { name } of indices) expect(code).toMatch(new RegExp(`(fn|let|var<workgroup>) ${name}\\b`));
    expect(code).not.toMatch(/undefined|NaN|\d\.\d+u/);
  }
});

test.each([
  ['f16 on matrix units', presetPlan('mma'), H100, /subgroupMatrixMultiplyAccumulate/, /64×64 sums/],
  ['f16 with shader-f16 alone', presetPlan('mma'), { ...H100, matrix: undefined }, /array<vec4h/, /8×16 sums/],
  ['f16 with neither', presetPlan('mma'), TYPICAL_ABILITIES, /unpack2x16float/, /8×8 sums/],
  ['f32 with room for two buffers', presetPlan('simt'), TYPICAL_ABILITIES, /step % 2u/, /two buffers/],
])('the fast shader takes %s', (_name, plan, abilities, code, note) => {
  const shader = shaderFor(plan, 'fast', abilities);
  expect(shader.code).toMatch(code);
  expect(shader.notes.join()).toMatch(note);
});

test.each([
  [presetPlan('mma', { type: 'f64' }), 'fast', /WebGPU has no f64/],
  [presetPlan('simt', { tile: [256, 256, 8] }), 'faithful', /1024 threads.*maxComputeInvocationsPerWorkgroup is 256/],
  [presetPlan('simt', { problem: [8192, 8192, 8] }), 'fast', /268435456 bytes for C, and maxStorageBufferBindingSize/],
] as const)('a plan that WebGPU cannot take says why', (plan, kind, message) => {
  expect(() => requireWithinLimits(plan, shaderFor(plan, kind, TYPICAL_ABILITIES), TYPICAL_ABILITIES)).toThrow(message);
});

test('a sweep has tiles and swizzles, but no shader twice', () => {
  const labels = [...sweepCandidates(presetPlan('mma', { problem: [64, 64, 64] }), H100)].map(({ label }) => label);
  expect(labels).toEqual(['64×64×32, swizzle', '64×64×32, plain', '64×64×64, swizzle', '64×64×64, plain']);
});

test('the reference allows for rounding, and finds a wrong or an unwritten element', () => {
  const plan = presetPlan('simt', { problem: [3, 2, 500], majors: ['k', 'k'] });
  const operands = randomOperands(plan);
  const at = (name: 'a' | 'b', i: number): number => operands[name].palette[operands[name].picks[i]];
  const c = Float32Array.from({ length: 6 }, (_sum, i) => {
    let sum = 0;
    for (let k = 0; k < 500; k++) sum = Math.fround(sum + at('a', (i >> 1) * 500 + k) * at('b', (i & 1) * 500 + k));
    return sum;
  });
  const judge = (result: Float32Array) => compare(plan, operands, result, { type: 'f32', every: 1 });
  expect(judge(c)).toMatchObject({ compared: 6, wrong: 0 });
  expect(judge(c.with(3, c[3] + 0.01))).toMatchObject({ wrong: 1, firstWrong: { m: 1, n: 1 } });
  expect(judge(c.with(4, NaN))).toMatchObject({ wrong: 1, firstWrong: { m: 2, n: 0 } });
});
