export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export function milliseconds(task: () => unknown): number {
  const start = performance.now();
  task();
  return performance.now() - start;
}

/** The tasks take turns, so that a busy machine affects them alike. */
function inTurns(tasks: readonly (() => unknown)[], runs: number, measure: (task: () => unknown) => number): number[] {
  const rounds = Array.from({ length: runs }, () => tasks.map((task) => measure(task)));
  return tasks.map((_, i) => median(rounds.map((round) => round[i])));
}

/** The median time of each task once it is warm. */
export function warmTimes(tasks: readonly (() => unknown)[], runs: number): number[] {
  inTurns(tasks, runs, milliseconds);
  return inTurns(tasks, runs, milliseconds);
}

export function bytesInUse(): number {
  if (!gc) throw new Error('run node with --expose-gc');
  gc();
  gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

const COPIES = 30;

function bytesOfResult(task: () => unknown): number {
  const before = bytesInUse();
  const results = Array.from({ length: COPIES }, task);
  return (bytesInUse() - before) / results.length;
}

/** The median number of bytes that each task's result keeps alive. */
export function keptBytes(tasks: readonly (() => unknown)[], runs: number): number[] {
  return inTurns(tasks, runs, bytesOfResult);
}
