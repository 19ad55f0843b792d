import { LIMITS } from '../../machine/limits.ts';
import type { Kernel } from '../../machine/report.ts';
import type { Span } from '../../machine/span.ts';
import type { Assumption, Launch } from '../../machine/trace.ts';
import type { Attempt } from './attempt.ts';
import type { EntryPoint } from './entry.ts';
import { guessesBehind } from './guesses-behind.ts';
import { hasFixedBlock } from './launch-inputs.ts';

function whyNotRun({ name, decl }: EntryPoint, attempts: readonly Attempt[]): string {
  const own = attempts.findLast(({ plan }) => plan.entry?.decl === decl);
  const cause = own?.errors.at(0)?.message ?? own?.halted?.message ?? 'no inputs were found that launch it';
  return `${cause}. Start from it with --entry ${name}, and give its inputs with --let`;
}

function assumptionsOf({ plan, cx, launches }: Attempt, launch: Launch): Assumption[] {
  // The block and the arguments were made for another arm, and so perhaps for other template arguments.
  const forced = launch.instance === undefined ? [] : [...(plan.forced?.keys() ?? [])].slice(-1);
  return forced.map(({ span: { file, line } }): Assumption => {
    const isOfArguments = hasFixedBlock(cx.unit, launches.get(launch)?.sites ?? [launch.span]);
    const made = isOfArguments ? 'the arguments' : 'the block and the arguments';
    const reason = `this branch is taken to lead to \`${launch.kernel}\`, with ${made} made before it`;
    return { file, line, reason, affects: isOfArguments ? 'arguments' : undefined };
  });
}

/** The kernels of which launches were left out, and why, where that was not for the limit. */
interface LeftOut {
  readonly capped: ReadonlySet<string>;
  readonly failed: ReadonlyMap<string, Assumption>;
}

function leftOutOf({ file, line, kernel }: Launch, attempts: readonly Attempt[], leftOut?: LeftOut): Assumption[] {
  if (![leftOut, ...attempts].some((each) => each?.capped.has(kernel))) return [];
  const reason = `further instances or launches of \`${kernel}\` were left out, at the limit of ${LIMITS.instances} instances or of the work for them. Pick one with --let or --entry`;
  return [leftOut?.failed.get(kernel) ?? { file, line, reason }];
}

/** The file's kernels and any others that ran, each with its launches. It also notes what each launch rests on. */
export function listKernels(
  own: readonly EntryPoint[],
  attempts: readonly Attempt[],
  leftOut?: LeftOut,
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
      const assumptions = [...assumptionsOf(attempt, launch), ...(isFirst ? leftOutOf(launch, attempts, leftOut) : [])];
      Object.assign(launch, guessesBehind(attempt, launch), { assumptions });
    }
  }
  const unknown = new Map(attempts.flatMap(({ unknownKernels }) => [...unknownKernels]));
  const absent = [...unknown].map(([name, { file, line }]) => {
    const reason = 'its body is not in this text. Analyse the file that defines it, or give that folder with -I';
    return { name, file, line, launches: [], reason };
  });
  const listed = [...launches].map(([place, kernel]) => {
    const row = { ...kernel, file: place.file, line: place.line };
    const entry = own.find(({ decl }) => decl.nameSpan === place);
    if (kernel.launches.length > 0 || !entry) return row;
    return {
      ...row,
      reason: (only ?? entry.name) === entry.name ? whyNotRun(entry, attempts) : `only \`${only}\` was asked for`,
    };
  });
  return [...listed, ...absent.filter(({ name }) => !listed.some((kernel) => kernel.name === name))];
}
