import { inspectNow } from '../src/service/inspection.ts';
import { show } from './figures.ts';
import { warmTimes } from './timing.ts';

const SMALL = 200;
/** Ten times the input, with room for the garbage collector and the caches. */
const MOST_RATIO = 15;

const lines = (count: number, line: (i: number) => string): string =>
  Array.from({ length: count }, (_, i) => line(i)).join('\n');

const TEXTS: Readonly<Record<string, (count: number) => string>> = {
  'lines of notation': (n) => lines(n, (i) => `a${i} = zipped_divide((8,${8 * (i + 1)}):(1,8), (2,4))`),
  'lines of a log': (n) => lines(n, (i) => `step ${i} done\ntile${i}: (_8,${i + 1}):(_1,_8)`),
  'C++ declarations, with line numbers': (n) =>
    lines(n, (i) => `${i + 1} auto a${i} = coalesce(make_layout(make_shape(8, ${i + 1})));`),
  'instances of a template': (n) =>
    `template <int N> struct T { using L = Layout<Shape<_8, Int<N>>>; };\n${lines(n, (i) => `using A${i} = T<${i + 1}>;`)}`,
  'shared accesses in a kernel': (n) =>
    `__global__ void k() {\n__shared__ float s[4096];\n${lines(n, (i) => `s[threadIdx.x + ${i}] = 1; __syncthreads();`)}\n}`,
  'lines of Python': (n) =>
    `import cutlass.cute as cute\n@cute.jit\ndef f():\n${lines(n, (i) => `  a${i} = cute.make_layout((8, ${i + 1}))`)}\nf()`,
};

export async function benchScaling(): Promise<void> {
  for (const [what, make] of Object.entries(TEXTS)) {
    const tasks = [SMALL, 10 * SMALL].map(make).map((text) => () => {
      const { diagnostics } = inspectNow(text).report();
      const error = diagnostics.find(({ severity }) => severity === 'error');
      if (error) throw new Error(`${what}: ${error.message}`);
    });
    const [small, large] = warmTimes(tasks, 5);
    show(
      `ten times the ${what}`,
      `${(large / small).toFixed(1)}×`,
      `at most ${MOST_RATIO}×`,
      large <= MOST_RATIO * small,
    );
  }
}
