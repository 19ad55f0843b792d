import { expect, test } from 'vitest';
import { inspectNow } from '../../src/service/inspection.ts';
import { binding } from '../support/program.ts';

test('a thread that does not reach a line is told the layout that the others share, and nothing that is their own', () => {
  const report = inspectNow(`__global__ void kernel(float* data) {
    Tensor tile = make_tensor(make_gmem_ptr(data), Layout<Shape<_4, _64>>{});
    if (threadIdx.x < 32) return;
    int column = threadIdx.x;
    Tensor mine = tile(_, column);
    auto own = make_layout(_4{}, column);
  }
  void launch(float* data) { kernel<<<1, 64>>>(data); }`).report(0);
  const { kind, layout, offset, text } = binding(report, 'mine');
  expect([kind, layout, offset]).toEqual(['tensor', '(_4):(_1)', undefined]);
  expect(text).toMatch(/^thread 0 does not reach this line\. In thread 32: /);
  expect(['column', 'own'].map((name) => binding(report, name).kind)).toEqual(['unknown', 'unknown']);
});
