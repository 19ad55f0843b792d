const SLICE_MILLISECONDS = 25;

/** Runs the steps with pauses, in which a host gets its messages. Undefined if the run is no longer wanted. */
export async function inSlices<T>(
  steps: Generator<void, T>,
  isWanted: () => boolean,
): Promise<{ value: T } | undefined> {
  let pauseAt = performance.now() + SLICE_MILLISECONDS;
  while (isWanted()) {
    const step = steps.next();
    if (step.done) return step;
    if (performance.now() < pauseAt) continue;
    await new Promise((resume) => setTimeout(resume));
    pauseAt = performance.now() + SLICE_MILLISECONDS;
  }
  return undefined;
}
