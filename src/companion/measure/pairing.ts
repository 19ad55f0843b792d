import type { LaunchSummary } from '../../machine/report.ts';

/**
 * For each kernel that was counted, by its mangled name, the launch of cutescope's run that stands for its first, if one does.
 * Instances of one template have one name here, so they are paired in the order in which they are launched.
 */
export function pairLaunches(launches: readonly LaunchSummary[], counted: readonly string[]): Map<string, number> {
  // A harness's kernel has a name of its own.
  if (launches.length === 1 && counted.length === 1) return new Map([[counted[0], 0]]);
  const pairs = new Map<string, number>();
  for (const name of new Set(launches.map(({ kernel }) => kernel))) {
    // A mangled name holds each of its parts after that part's length.
    const instances = counted.filter((mangled) => mangled === name || mangled.includes(`${name.length}${name}`));
    const all = launches.flatMap(({ kernel }, i) => (kernel === name ? [i] : []));
    const place = (i: number): string => `${launches[i].file}:${launches[i].line}`;
    const firstOfEachLine = all.filter((i) => all.find((j) => place(j) === place(i)) === i);
    const inOrder = [all, firstOfEachLine, all.slice(0, 1)].find(({ length }) => length === instances.length);
    for (const [i, launch] of inOrder?.entries() ?? []) pairs.set(instances[i], launch);
  }
  return pairs;
}
