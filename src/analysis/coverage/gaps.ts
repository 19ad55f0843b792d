import { count } from '../../algebra/format.ts';
import { volume } from '../../machine/block.ts';
import type { Outcome } from '../../machine/outcome.ts';
import type { CoverageGap, Input, Kernel } from '../../machine/report.ts';
import { encloses } from '../../machine/span.ts';
import type { Launch } from '../../machine/trace.ts';
import type { CauseKind } from '../../tensor/cause.ts';
import { accessText } from '../access/cost-findings.ts';
import { assumptionsOf, guessesOf } from '../access/guesses.ts';
import { type AccessSummary, isFinding } from '../access/summary.ts';
import type { Doubt } from './evidence.ts';
import type { Survey } from './survey.ts';

const KINDS: Readonly<Record<CauseKind, CoverageGap['kind']>> = {
  data: 'data',
  rounds: 'rounds',
  block: 'unreached',
  unfollowed: 'unknown',
  time: 'unknown',
  other: 'unknown',
};

function kernelGaps(
  { trace, declined, stopped, entries, language }: Outcome,
  kernels: readonly Kernel[],
  file: string,
): CoverageGap[] {
  if (declined) return [{ kind: 'kernel', ...declined }];
  const gaps = kernels.flatMap(({ name, file: own, line, launches, reason }): CoverageGap[] => {
    if (launches.length > 0 && reason === undefined) return [];
    const what = `\`${name}\` ${launches.length > 0 ? 'was not run in every form' : 'was not run'}`;
    return [{ kind: 'kernel', file: own, line, reason: `${what}: ${reason ?? `start from it with --entry ${name}`}` }];
  });
  // A text without a kernel is complete only if all of it was followed: what is missing may hold one.
  const missing = entries.find(({ kind }) => kind !== 'main' && kind !== 'type') ?? trace.diagnostics.at(0);
  const isWhole = language === 'notation' || (!stopped && !missing && trace.bindings.length > 0);
  if (gaps.length > 0 || trace.launches.length > 0 || isWhole) return gaps;
  const cause = stopped?.reason ?? trace.haltedBy;
  const reason = cause
    ? `no kernel was run: ${cause}`
    : 'no kernel was found. If it is in a header, give the folder with -I';
  const { file: own = file, line = 1 } = stopped ?? {};
  return [{ kind: 'kernel', file: own, line, reason }];
}

/** An upper bound with no conflict holds whichever threads take part, so it leaves nothing open. */
function accessGaps(access: AccessSummary): CoverageGap[] {
  const { file, line, launch, space, unknown, condition, cause = 'other' } = access;
  const open =
    isFinding(access) && condition !== undefined ? `which threads take part is not known: ${condition}` : undefined;
  const reason = unknown ?? open;
  return space === 'shared' && reason !== undefined ? [{ kind: KINDS[cause], file, line, reason, launch }] : [];
}

function surveyGaps(
  { index: launch, grid }: Launch,
  survey: Survey,
  accesses: readonly AccessSummary[],
  { language }: Outcome,
): CoverageGap[] {
  const { blocksRun } = survey;
  // A conflict stands, whether or not it is worse somewhere.
  const findings = accesses.filter((access) => access.launch === launch && isFinding(access));
  const matters = ({ span }: Doubt): boolean =>
    !findings.some((access) => encloses(span, access) && encloses(access, span));
  const [rounds, blocks] = [survey.rounds.filter(matters), survey.blocks.filter(matters)];
  const gap = (kind: CoverageGap['kind'], { span, access, bound }: Doubt, where: string): CoverageGap => {
    const what = !access
      ? 'this code may use shared memory in a way that was not seen'
      : bound
        ? `this ${accessText(access)} may take ${count(bound.wavefronts, 'wavefront')} against an ideal of ${bound.ideal}`
        : `this ${accessText(access)} may have other addresses`;
    return { kind, file: span.file, line: span.line, reason: `${what} ${where}`, launch };
  };
  const others = grid
    ? `in blocks that were not run (${blocksRun} of ${volume(grid)} were). Name one with --block`
    : `in blocks that were not run (${blocksRun} were), and no launch gives the grid. Give it with --let ${language === 'python' ? 'grid' : 'gridDim'}=…`;
  return [
    ...rounds.map((doubt) => {
      const { kind = 'rounds', text } = doubt.cause ?? {};
      return kind === 'data' || kind === 'unfollowed'
        ? gap(KINDS[kind], doubt, `in later rounds: ${text}`)
        : gap('rounds', doubt, 'in rounds that were skipped. Give the loop a shorter input');
    }),
    ...blocks.map((doubt) => gap('unreached', doubt, others)),
  ];
}

/** The launches of skipped rounds are like those that ran only if the counts hold for any arguments. */
function hostLoopGaps({ trace }: Outcome, surveys: ReadonlyMap<Launch, Survey>): CoverageGap[] {
  return [...trace.unevenLoops].flatMap((loop): CoverageGap[] => {
    const [launch] =
      [...surveys].find(
        ([{ inspected }, { isGeneral }]) =>
          !isGeneral && inspected?.path.chain().some(({ span }) => encloses(loop, span)),
      ) ?? [];
    if (!launch) return [];
    const reason = `rounds of this loop were skipped, which may launch \`${launch.kernel}\` with arguments that change its counts`;
    return [{ kind: 'rounds', file: loop.file, line: loop.line, reason, launch: launch.index }];
  });
}

/** Likewise for the launches that were left out of a sweep over sizes. */
function sweepGaps({ standsForOthers, kernel, file, line, index }: Launch, { isGeneral }: Survey): CoverageGap[] {
  const reason = `further launches of \`${kernel}\` were left out, whose arguments may change its counts. Give the loop around it fewer rounds`;
  return standsForOthers && !isGeneral ? [{ kind: 'rounds', file, line, reason, launch: index }] : [];
}

function guessGaps(launch: Launch, guesses: readonly Input[], file: string): CoverageGap[] {
  return guesses.map(({ name, value, role, line, file: own = file }) => ({
    kind: 'assumed',
    file: own,
    line,
    reason: `the ${role} \`${name}\` is taken to be ${value}. Give it with --let ${name}=…`,
    launch: launch.index,
  }));
}

/** All that keeps the counts from being the whole answer. */
export function gapsOf(
  outcome: Outcome,
  kernels: readonly Kernel[],
  accesses: readonly AccessSummary[],
  surveys: ReadonlyMap<Launch, Survey>,
  file: string,
): CoverageGap[] {
  const { trace } = outcome;
  const counted = new Set(accesses.filter(({ wavefronts }) => wavefronts !== undefined).map(({ launch }) => launch));
  return [
    ...kernelGaps(outcome, kernels, file),
    ...trace.diagnostics
      .filter(({ severity }) => severity === 'error')
      .slice(0, 1)
      .filter((error) => !trace.unfollowed.some(({ span }) => encloses(span, error)))
      .map(({ file: own, line, message }): CoverageGap => ({ kind: 'unknown', file: own, line, reason: message })),
    ...trace.unfollowed.map(({ span, path, cause }): CoverageGap => ({
      kind: 'unknown',
      file: span.file,
      line: span.line,
      reason: cause.text.replace(`line ${span.line}: `, ''),
      launch: path.launch?.index,
    })),
    ...accesses.flatMap(accessGaps),
    ...[...surveys].flatMap(([launch, survey]) => [
      ...surveyGaps(launch, survey, accesses, outcome),
      ...sweepGaps(launch, survey),
    ]),
    ...hostLoopGaps(outcome, surveys),
    ...trace.launches.flatMap((launch) => {
      const ofArguments = surveys.get(launch)?.isGeneral === false;
      const mayCount = ofArguments || counted.has(launch.index);
      const guesses = mayCount ? guessesOf(outcome, launch, ofArguments) : [];
      const assumptions = assumptionsOf(launch, ofArguments)
        .filter(({ affects }) => mayCount || affects !== 'counts')
        .map(({ file: own, line, reason }): CoverageGap => ({
          kind: 'assumed',
          file: own,
          line,
          reason,
          launch: launch.index,
        }));
      return [...assumptions, ...guessGaps(launch, guesses, file)];
    }),
  ];
}
