import { expect, test } from 'vitest';
import { inspectNow } from '../../src/service/inspection.ts';

test('an array is named with its extents in the order of its declaration', () => {
  const { bindings } = inspectNow('__global__ void k() { __shared__ float s[2][4][72]; }').report();
  expect(JSON.stringify(bindings.find(({ name }) => name === 's'))).toContain('float[2][4][72], shared');
});
