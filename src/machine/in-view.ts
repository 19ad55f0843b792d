import type { LaunchSummary, RunOptions } from './report.ts';

// A run is repeatable, so one that is made for the launches in view finds them in the same order as the whole run, and
// gives them the same indices.

/** Whether the launches of a kernel are only listed, for a later run to look into. */
export function isDeferred({ inView }: RunOptions, kernel: string): boolean {
  return inView !== undefined && !inView.some((wanted) => wanted.kernel === kernel);
}

/** Whether the search for further kernels may end. */
export function hasAllInView({ inView }: RunOptions, launches: readonly Pick<LaunchSummary, 'kernel'>[]): boolean {
  return (
    inView?.every(({ kernel, nth }) => launches.filter((launch) => launch.kernel === kernel).length > nth) ?? false
  );
}

/** Names launches of an earlier report in a way that outlasts an edit. */
export function launchesInView(
  launches: readonly LaunchSummary[],
  indices: readonly number[],
): NonNullable<RunOptions['inView']> {
  return indices.map((index) => {
    const { kernel } = launches[index];
    return { kernel, nth: launches.slice(0, index).filter((launch) => launch.kernel === kernel).length };
  });
}
