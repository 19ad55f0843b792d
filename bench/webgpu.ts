import type { Plan } from '../src/gemm/plan.ts';
import { presetPlan } from '../src/gemm/presets.ts';
import { Runner } from '../src/gemm/webgpu/runner.ts';
import { type Product, cublasTimes } from './cublas.ts';
import { dawn } from './dawn.ts';

// The generated fast shader beside cuBLAS. An argument sets another size than 4096, and then no target applies.

const size = Number(process.argv[2] ?? 4096);
const cube: Product['problem'] = [size, size, size];
const timing = { runs: 50, budget: 2000, warmUp: 1000 };

// prettier-ignore
const TILES: Record<Product['type'], Plan['tile'][]> = {
  f32: [[128, 128, 8], [128, 128, 16], [128, 256, 16]],
  f16: [[128, 128, 32], [128, 128, 64], [128, 256, 32]],
};

const PRODUCTS: readonly Product[] = (['f32', 'f16'] as const).flatMap((type): Product[] => [
  { type, majors: ['k', 'mn'], problem: cube },
  { type, majors: ['k', 'k'], problem: cube },
  { type, majors: ['mn', 'mn'], problem: cube },
  { type, majors: ['k', 'mn'], problem: [size - 1, size - 3, size - 5] },
]);

const TARGETS = {
  f32: { text: '85% of cuBLAS', isMet: (tflops: number, cublas: number) => tflops >= 0.85 * cublas },
  f16: { text: '150 TFLOP/s', isMet: (tflops: number) => tflops >= 150 },
};

const runner = new Runner(await dawn());
const abilities = await runner.abilities();
if (!abilities) throw new Error('Dawn found no adapter.');
const baseline = cublasTimes(PRODUCTS);
console.log(`${abilities.name}; subgroup matrices: ${abilities.matrix?.join('×') ?? 'none'}`);
if (typeof baseline === 'string') console.log(`No cuBLAS baseline: ${baseline}`);

let failed = false;
for (const [i, { type, majors, problem }] of PRODUCTS.entries()) {
  const cublas = typeof baseline === 'string' ? NaN : (2 * problem[0] * problem[1] * problem[2]) / baseline[i] / 1e9;
  console.log(
    `\n${type}, ${problem.join('×')}, A ${majors[0]}-major and B ${majors[1]}-major. cuBLAS: ${cublas.toFixed(1)} TFLOP/s`,
  );
  let best = 0;
  for (const tile of TILES[type]) {
    const plan = presetPlan(type === 'f32' ? 'simt' : 'mma', { problem, majors, tile, spread: 'padding' });
    const { tflops, milliseconds, accuracy } = await runner.run(plan, 'fast', { timing });
    const verdict = accuracy.wrong > 0 ? 'WRONG' : `largest error ${accuracy.maxError.toExponential(1)}`;
    const share = `${Math.round((100 * tflops) / cublas)}%`;
    console.log(
      `  ${tile.join('×').padEnd(12)}${milliseconds.toFixed(3).padStart(9)} ms${tflops.toFixed(1).padStart(8)} TFLOP/s${share.padStart(6)}  ${verdict}`,
    );
    failed ||= accuracy.wrong > 0;
    best = Math.max(best, tflops);
  }
  if (size !== 4096 || problem !== cube || Number.isNaN(cublas)) continue;
  const met = TARGETS[type].isMet(best, cublas);
  console.log(`  at least ${TARGETS[type].text} on an H100: ${met ? 'met' : 'MISSED'}`);
  failed ||= !met;
}
await runner.close();
// Dawn keeps the process alive.
process.exit(Number(failed));
