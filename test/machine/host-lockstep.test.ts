import { expect, test } from 'vitest';
import { run } from '../../src/entries/run.ts';
import { drain } from '../../src/machine/signals.ts';

const executed = (body) =>
  drain(run(`#include <cstdio>\nint main() {\n${body}\n}`, { file: 'host.cu' }, 'execute')).trace;

test('independent rounds share their steps, and those that depend on each other do not', () => {
  const [apart, chained] = ['i', 'a[i - 1] + 1'].map((value) =>
    executed(`int a[8192]; a[0] = 0;\nfor (int i = 1; i < 8192; ++i) a[i] = ${value};\nprintf("%d", a[8191]);`),
  );
  expect([apart.output, chained.output]).toEqual(['8191', '8191']);
  expect(apart.projectedSteps()).toBeLessThan(8192 / 32);
  expect(chained.projectedSteps()).toBeGreaterThan(8191);
});

test('a late round that goes wrong is reported with its own numbers, and spoils no other', () => {
  const { diagnostics, output } = executed(
    'int a[100], b[100];\nfor (int i = 0; i < 100; ++i) if (i != 50) a[i] = i;\nfor (int i = 0; i < 101; ++i) b[i] = a[i % 100];\nprintf("%d %d", b[49], b[51]);',
  );
  expect(output).toBe('49 51');
  expect(diagnostics.map(({ message }) => message)).toEqual(['this writes element 100 of b, which has 100']);
});

test('a late round that reads device memory is a fault', () => {
  const { faults } = executed(
    'float *d, h[100]; cudaMalloc(&d, 400); cudaMemset(d, 0, 400);\nfor (int i = 0; i < 100; ++i) h[i] = i > 60 ? d[i] : 0;',
  );
  expect(faults.map(({ kind }) => kind)).toEqual(['pointer']);
});

test('a check of what the round before has written does not throw on the old value', () => {
  const { diagnostics, output } = executed(
    'int a[100] = {};\nfor (int i = 1; i < 100; ++i) { if (a[i - 1] != i - 1) throw 1; a[i] = i; }\nprintf("%d", a[99]);',
  );
  expect([output, diagnostics]).toEqual(['99', []]);
});
