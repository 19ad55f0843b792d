import type { Outcome } from '../machine/outcome.ts';
import type { Diagnostic, RunOptions } from '../machine/report.ts';

/** What cutescope.json gives to a kernel that ran, and that no run asked for. */
export function unusedInputs({ kernels = [], inputs, trace }: Outcome, options: RunOptions): Diagnostic[] {
  if (trace.isPartial) return [];
  return Object.entries(options.kernelLets ?? {}).flatMap(([kernel, lets]) => {
    const { file, line } = kernels.find(({ name, launches }) => name === kernel && launches.length > 0) ?? {};
    if (file === undefined || line === undefined) return [];
    return Object.keys(lets)
      .filter((name) => !inputs.some((input) => input.name === name))
      .map((name) => ({
        ...{ file, line, column: 1, endLine: line, endColumn: 1, severity: 'info' as const },
        message: `the value that cutescope.json gives for \`${name}\` is not used: \`${kernel}\` does not lack it here`,
      }));
  });
}
