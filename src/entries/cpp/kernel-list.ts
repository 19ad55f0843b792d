import { LIMITS } from '../../machine/limits.ts';
import type { Input, Kernel } from '../../machine/report.ts';
import type { Span } from '../../machine/span.ts';
import type { Launch } from '../../machine/trace.ts';
import type { Attempt } from './attempt.ts';
import type { EntryPoint } from './entry.ts';
import { guessesBehind } from './guesses-behind.ts';

function whyNotRun({ name, decl }: EntryPoint, attempts: readonly Attempt[]): string {
  const own = attempts.findLast(({ plan }) => plan.entry?.decl === decl);
  const cause = own?.errors.at(0)?.message ?? own?.halted?.message ?? 'no inputs were found that launch it';
  return `${cause}. Start from it with --entry ${name}, and give its inputs with --let`;
}

function otherInstances(name: string, { file, line }: Launch): Input {
  const value = `one of those that were run (at most ${LIMITS.instances} are; name another with --entry)`;
  return { name: `the instance of ${name}`, role: 'template parameter', value, assumed: true, file, line };
}

/** The file's kernels and any others that ran, each with its launches. It also notes what each launch rests on. */
export function listKernels(
  own: readonly EntryPoint[],
  attempts: readonly Attempt[],
  capped: ReadonlySet<string> = new Set(),
  only?: string,
): Kernel[] {
  const launches = new Map<Span, { name: string; launches: number[] }>(
    own.map(({ name, decl }) => [decl.nameSpan, { name, launches: [] }]),
  );
  for (const attempt of attempts) {
    for (const [launch, call] of attempt.launches) {
      const place = call?.decl.nameSpan ?? launch.span;
      const kernel = launches.get(place) ?? { name: launch.kernel, launches: [] };
      const isFirst = kernel.launches.push(launch.index) === 1;
      launches.set(place, kernel);
      const rest = isFirst && capped.has(kernel.name) ? [otherInstances(kernel.name, launch)] : [];
      launch.guesses = [...guessesBehind(attempt, launch, call), ...rest];
    }
  }
  return [...launches].map(([place, kernel]) => {
    const listed = { ...kernel, file: place.file, line: place.line };
    const entry = own.find(({ decl }) => decl.nameSpan === place);
    if (kernel.launches.length > 0 || !entry) return listed;
    return {
      ...listed,
      reason: (only ?? entry.name) === entry.name ? whyNotRun(entry, attempts) : `only \`${only}\` was asked for`,
    };
  });
}
