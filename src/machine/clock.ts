export const ELAPSED_TIME = 'it is a time, which only a GPU can measure';

const CLOCKS = /\b(GPU_Clock|GpuTimer|chrono|clock_gettime|gettimeofday|omp_get_wtime|perf_counter)\b/;

/** Whether the reason of an unknown value says that it comes from a clock. */
export function isAboutTime(reason: string): boolean {
  return reason.includes(ELAPSED_TIME) || CLOCKS.test(reason);
}
