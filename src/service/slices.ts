export interface Slicing {
  readonly milliseconds: number;
  pause(): Promise<unknown>;
}

/** A timer idles for up to 4 ms, so its slices are long. */
const BY_TIMER: Slicing = { milliseconds: 25, pause: () => new Promise((resume) => setTimeout(resume)) };

/** Runs the steps with pauses, in which a host gets its messages. Undefined if the run is no longer wanted. */
export async function inSlices<T>(
  steps: Generator<void, T>,
  isWanted: () => boolean,
  { milliseconds, pause }: Slicing = BY_TIMER,
): Promise<{ value: T } | undefined> {
  let pauseAt = performance.now() + milliseconds;
  while (isWanted()) {
    const step = steps.next();
    if (step.done) return step;
    if (performance.now() < pauseAt) continue;
    await pause();
    pauseAt = performance.now() + milliseconds;
  }
  return undefined;
}
