import type { Outcome } from '../../machine/outcome.ts';
import type { Program as Runnable } from '../execution/size.ts';
import { arraySubjects, bareSubjects } from './array-subject.ts';
import { type Scored, type Searching, type WhyLocked, candidateOf, hasIndexFunction, proposalOf } from './candidate.ts';
import { copyProposals } from './copy-threads.ts';
import { type Costs, tilesOf } from './costs.ts';
import { spanOf } from './edits.ts';
import type { Candidate, FixGroup } from './fix.ts';
import { laneProposals } from './lane-order.ts';
import { layoutSubjects } from './layout-subject.ts';
import { programOf } from './program.ts';
import { type Found, searchLayouts } from './search.ts';
import type { Program, Proposal, Subject } from './subject.ts';
import { findRoots } from './tensor-roots.ts';
import { type Passed, type Trial, Trials } from './trials.ts';

export interface Wanted {
  /** Stop at the best edit of each group, and do not look for one of every kind. */
  readonly bestOnly?: boolean;
  /** By default an edit may change one file: the main text, or one of `options.files`. */
  readonly whyLocked?: WhyLocked;
  /** The kernels that an earlier search in this program found too long to execute. This one adds to them. */
  readonly tooLong?: Set<string>;
}

export interface Search {
  readonly groups: readonly (FixGroup & { readonly trials: ReadonlyMap<Candidate, Trial> })[];
  /** The files that the run read. */
  readonly texts: ReadonlyMap<string, string>;
  /** Those of the edits that also pass the checks when they are made together. */
  compatible(trials: readonly Trial[]): readonly Trial[];
}

const KINDS: readonly Candidate['kind'][] = ['swizzle', 'threads', 'padding', 'xor'];

function subjectsOf(program: Program, shared: readonly number[]): Subject[] {
  const tensors = layoutSubjects(program, findRoots(program), shared);
  const arrays = program.python ? { subjects: [], rest: tensors.rest } : arraySubjects(program, tensors.rest);
  return [...tensors.subjects, ...arrays.subjects, ...bareSubjects(program, arrays.rest)];
}

/** The layouts that would improve on the present one, for the subject or, if they do better apart, for its parts. */
function searched(costs: Costs, subject: Subject): { subject: Subject; found: readonly Found[]; least: number }[] {
  const present = costs.excess(subject.searched ?? subject.members);
  if (present === 0) return [];
  const found = searchLayouts(tilesOf(costs, subject), subject.search).filter(({ excess }) => excess < present);
  const least = found.find(({ remap }) => remap.kind === 'swizzle')?.excess ?? present;
  const parts = least > 0 ? (subject.split?.() ?? []) : [];
  const apart = parts.flatMap((part) => searched(costs, part));
  const isBetter = parts.length > 0 && apart.reduce((sum, part) => sum + part.least, 0) < least;
  return isBetter ? apart : [{ subject, found, least }];
}

/** Among equals: one with an edit, one that leaves room for as many blocks, and then the simplest edit. */
function rankOf(
  prefersPadding: boolean | undefined,
  { kind, edits, occupancy }: Pick<Candidate, 'kind' | 'edits' | 'occupancy'>,
): number {
  const order = prefersPadding && kind === 'padding' ? -1 : KINDS.indexOf(kind);
  return order + (occupancy ? 10 : 0) + (edits ? 0 : 20);
}

function* firstWithEdit(
  program: Program,
  subject: Subject,
  proposals: readonly Proposal[],
  { whyLocked }: Required<Wanted>,
): Searching<Scored | undefined> {
  for (const proposal of proposals) {
    const next = yield* candidateOf(program, subject, proposal, whyLocked);
    if (next.candidate.edits) return next;
  }
  return undefined;
}

/** The best layout of each kind. Lesser ones are tried only while none so far has an edit. */
function* candidatesOf(
  program: Program,
  subject: Subject,
  found: readonly Found[],
  wanted: Required<Wanted>,
): Searching<Scored[]> {
  const scored: Scored[] = [];
  const inOrder = found.toSorted(
    (a, b) => a.excess - b.excess || rankOf(subject.prefersPadding, a.remap) - rankOf(subject.prefersPadding, b.remap),
  );
  const settled: number[] = [];
  const invited = yield* firstWithEdit(program, subject, subject.invited?.() ?? [], wanted);
  if (invited && !invited.candidate.occupancy) settled.push(invited.excess);
  for (const layout of inOrder) {
    if (invited && layout.remap.kind === 'padding' && invited.excess <= layout.excess) continue;
    const alike = scored.filter(({ candidate }) => candidate.kind === layout.remap.kind);
    if (
      alike.some(({ candidate }) => candidate.edits) ||
      (settled.some((excess) => excess <= layout.excess) && (wanted.bestOnly || alike.length > 0))
    )
      continue;
    const next = yield* candidateOf(program, subject, proposalOf(program, subject, layout), wanted.whyLocked);
    if (next.candidate.edits && !next.candidate.occupancy) settled.push(layout.excess);
    if (alike.length > 0 && !next.candidate.edits) continue;
    if (alike.length > 0 && next.excess <= alike[0].excess) scored.splice(scored.indexOf(alike[0]), 1);
    scored.push(next);
  }
  scored.unshift(...(invited ? [invited] : []));
  const isOpen =
    !wanted.bestOnly ||
    !scored.some(({ candidate, excess }) => candidate.edits && excess === 0 && !candidate.occupancy);
  const others =
    isOpen && !program.python
      ? [subject.more?.() ?? [], copyProposals(program, subject), laneProposals(program, subject)]
      : [];
  // These have no layout to show, so only the first of each sort that has an edit is listed.
  for (const proposals of others) {
    const next = yield* firstWithEdit(program, subject, proposals, wanted);
    if (next) scored.push(next);
  }
  const rank = (each: Scored): number => rankOf(each === invited || subject.prefersPadding, each.candidate);
  return scored.sort((a, b) => a.excess - b.excess || rank(a) - rank(b));
}

function notesOf({ names, source, inputs }: Program, subject: Subject, candidates: readonly Candidate[]): string[] {
  const hasEdit = candidates.some(({ edits }) => edits);
  const isGeneric = source
    .nodesAt(subject.span)
    .some((node) => [...names.ingredientsOf(node)].some((part) => names.of(part)?.role === 'template parameter'));
  return [
    candidates.length === 0 &&
      'No swizzle, padding or XOR map does better than this layout, keeps elements and vectors whole, and makes no access worse.',
    !hasEdit &&
      !subject.search.hardwareOnly &&
      candidates.length > 0 &&
      candidates.every(({ kind }) => kind !== 'padding') &&
      'No padding does better than this layout and also makes no access worse.',
    candidates.at(0)?.after.some(({ wavefronts, ideal }) => wavefronts > ideal) &&
      'No layout was found that frees all these accesses of conflicts.',
    subject.search.hardwareOnly &&
      'This memory is swizzled by byte address, or goes to wgmma, tcgen05 or TMA, so only the modes of the hardware are offered.',
    hasIndexFunction(candidates.find(({ edits }) => edits)?.edits ?? []) &&
      'The index function takes instructions and registers, which can cost more than the conflict did, so time the kernel.',
    hasEdit && isGeneric && 'The edit keeps the results for other template arguments too, but was chosen for these.',
    hasEdit &&
      inputs.some(({ role, assumed }) => assumed && role === 'block size') &&
      'The shape of the block is a guess, and the counts rest on it.',
  ].filter((note) => typeof note === 'string');
}

/** Takes all searches one edit further at a time, and runs those edits together. */
function inStep<T>(searches: readonly Searching<T>[], each: (trials: readonly Trial[]) => (Passed | string)[]): T[] {
  const steps = searches.map((search) => search.next());
  for (;;) {
    const open = steps
      .flatMap((step, i) => (step.done ? [] : [{ trial: step.value, i }]))
      .sort((a, b) => a.trial.moves.localeCompare(b.trial.moves));
    if (open.length === 0) return steps.map(({ value }) => value as T);
    for (const [at, result] of each(open.map(({ trial }) => trial)).entries())
      steps[open[at].i] = searches[open[at].i].next(result);
  }
}

export function searchFixes(
  outcome: Outcome,
  runnable: Runnable,
  { bestOnly = false, whyLocked, tooLong = new Set() }: Wanted = {},
): Search {
  const { trace, language } = outcome;
  const shared = trace.accesses.flatMap(({ pointer }, id) => (pointer.buffer.space === 'shared' ? [id] : []));
  const none: Search = { groups: [], texts: new Map(), compatible: (trials) => trials };
  if (language === 'notation' || shared.length === 0) return none;
  const program = programOf(outcome, runnable);
  const { costs } = program;
  if (costs.excess(shared.map((id) => ({ access: trace.accesses[id] }))) === 0) return none;
  const isHeld = (file: string): boolean =>
    file === program.source.mainFile || Object.hasOwn(runnable.options.files ?? {}, file);
  const unlessOneHeld: WhyLocked = (files) =>
    files.length > 1
      ? 'it needs changes in several files, which `cutescope banks --fix --diff` prints'
      : files.every(isHeld)
        ? undefined
        : `it needs a change in another file, ${files[0]}`;
  const wanted: Required<Wanted> = { bestOnly, tooLong, whyLocked: whyLocked ?? unlessOneHeld };
  let made: Trials | undefined;
  const trials = (): Trials => (made ??= new Trials(program, runnable, tooLong));
  function solved(subjects: readonly Subject[]): { subject: Subject; scored: Scored[] }[] {
    const open = subjects.flatMap((subject) => searched(costs, subject));
    const searches = open.map(({ subject, found }) => candidatesOf(program, subject, found, wanted));
    return inStep(searches, (next) => trials().each(next)).map((scored, i) => ({ subject: open[i].subject, scored }));
  }
  const hasEdit = ({ scored }: { scored: Scored[] }): boolean => scored.some(({ candidate }) => candidate.edits);
  const leastOf = (all: readonly { scored: Scored[] }[]): number =>
    all.reduce((sum, { scored }) => sum + (scored.at(0)?.excess ?? Infinity), 0);
  const byFirst = (a: Subject, b: Subject): number => a.members[0].id - b.members[0].id;
  let results = solved(subjectsOf(program, shared).sort(byFirst));
  for (const whole of new Set(results.flatMap(({ subject }) => subject.whole ?? []))) {
    const parts = results.filter(({ subject }) => subject.whole === whole);
    const together = parts.some(hasEdit) ? [] : solved([whole() ?? []].flat());
    // Where it has no edit either, its reason is the one that counts, unless the parts have better layouts to show.
    if (together.some(hasEdit) || (together.length > 0 && leastOf(together) <= leastOf(parts)))
      results = [...results.filter((each) => !parts.includes(each)), ...together];
  }
  const groups = results
    .sort((a, b) => byFirst(a.subject, b.subject))
    .map(({ subject, scored }) => {
      const candidates = scored.map(({ candidate }) => candidate);
      return {
        buffers: [...new Set(subject.members.map(({ access }) => access.pointer.name))],
        span: spanOf(subject.span),
        accesses: subject.members.map(({ id }) => id),
        before: subject.members.map(({ access }) => costs.of(access).worst),
        candidates,
        notes: notesOf(program, subject, candidates),
        trials: new Map(scored.flatMap(({ candidate, trial }) => (trial ? [[candidate, trial] as const] : []))),
      };
    });
  return {
    groups,
    texts: program.source.texts,
    compatible: (chosen) => (chosen.length > 1 ? trials().compatible(chosen) : chosen),
  };
}

/** The conflicts of a run, by the expression that lays their memory out, with the ways to fix them. */
export function findFixes(
  { outcome }: { readonly outcome: Outcome },
  text: string,
  options: Runnable['options'],
  include?: Runnable['include'],
): FixGroup[] {
  return searchFixes(outcome, { text, options, include }).groups.map(({ trials: _trials, ...group }) => group);
}
