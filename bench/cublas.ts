import { spawnSync } from 'node:child_process';

/** The same method as the shaders': a second under load, then the median of 50 runs between device events. */
const SCRIPT = `
import json, sys, time, torch
torch.backends.cuda.matmul.allow_tf32 = False
def milliseconds(kind, majors, m, n, k):
    def matrix(rows, major):
        values = torch.rand((rows, k) if major == "k" else (k, rows), device="cuda", dtype=kind) * 2 - 1
        return values if major == "k" else values.T
    a, b = matrix(m, majors[0]), matrix(n, majors[1])
    start = time.time()
    while time.time() - start < 1:
        a @ b.T
        torch.cuda.synchronize()
    events = [torch.cuda.Event(enable_timing=True) for _ in range(51)]
    for event in events:
        a @ b.T
        event.record()
    torch.cuda.synchronize()
    return sorted(x.elapsed_time(y) for x, y in zip(events, events[1:]))[25]
kinds = {"f32": torch.float32, "f16": torch.float16}
print(json.dumps([milliseconds(kinds[c["type"]], c["majors"], *c["problem"]) for c in json.load(sys.stdin)]))
`;

export interface Product {
  readonly type: 'f32' | 'f16';
  readonly majors: readonly ['k' | 'mn', 'k' | 'mn'];
  readonly problem: [number, number, number];
}

/** The milliseconds that cuBLAS takes for each product, through PyTorch; or why they are not known. */
export function cublasTimes(products: readonly Product[]): number[] | string {
  const { status, stdout, stderr, error } = spawnSync('python3', ['-c', SCRIPT], {
    input: JSON.stringify(products),
    encoding: 'utf8',
  });
  return status === 0
    ? (JSON.parse(stdout) as number[])
    : (error?.message ?? stderr.trim().split('\n').at(-1) ?? 'python3 failed');
}
