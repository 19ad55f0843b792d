export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export function milliseconds(task: () => unknown): number {
  const start = performance.now();
  task();
  return performance.now() - start;
}

/** The median time of each task once it is warm. The tasks take turns, so that a busy machine slows them alike. */
export function warmTimes(tasks: readonly (() => unknown)[], runs: number): number[] {
  for (let i = 0; i < runs; i++) tasks.forEach((task) => task());
  const rounds = Array.from({ length: runs }, () => tasks.map(milliseconds));
  return tasks.map((_, i) => median(rounds.map((round) => round[i])));
}

function bytesInUse(): number {
  if (!gc) throw new Error('run node with --expose-gc');
  gc();
  gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

/** How many bytes the task's result keeps alive, as the mean over several results. */
export function keptBytes(task: () => unknown, copies = 20): number {
  const before = bytesInUse();
  const results = Array.from({ length: copies }, task);
  return (bytesInUse() - before) / results.length;
}
