import { expect, it } from 'vitest';
import { fixSource, printedBy, program } from './support.ts';

const withWidth = (definition) =>
  program(
    `int y = threadIdx.y;
  __shared__ __align__(16) float s[1024];
  s[t * 32 + y] = in[y * 32 + t];
  __syncthreads();
  V v = ((V*)s)[(y * 32 + t) / WIDTH];
  out[y * 32 + t] = v.x[WIDTH - 1];`,
    { above: `${definition}\nstruct alignas(4 * WIDTH) V { float x[WIDTH]; };`, launch: '1, dim3(32, 32)' },
  );

it('makes no edit that is wrong with another value of a macro that -D may set', () => {
  const text = withWidth('#ifndef WIDTH\n#define WIDTH 1\n#endif');
  const fixed = fixSource(text).text;
  for (const defines of [[], ['WIDTH=2'], ['WIDTH=4']])
    expect(printedBy(fixed, { defines })).toBe(printedBy(text, { defines }));
});

it('edits the same kernel where the macro is fixed', () => {
  expect(fixSource(withWidth('#define WIDTH 1')).remaining).toBe(0);
});
