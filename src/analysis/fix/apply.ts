import { DEFAULT_FILES } from '../../entries/run.ts';
import type { Outcome } from '../../machine/outcome.ts';
import type { Program as Runnable } from '../execution/size.ts';
import type { WhyLocked } from './candidate.ts';
import { applyEdits, byFile } from './edits.ts';
import { searchFixes } from './find.ts';
import { type Candidate, type FixGroup, occupancyNote } from './fix.ts';
import { footprintsOf, occupancyLost } from './footprint.ts';
import { capabilityOf } from './program.ts';
import { distinct, withEdits } from './trials.ts';

export interface Change {
  readonly before: string;
  readonly after: string;
}

export interface Fixed<Inspection> {
  /** With all edits. Its `include` serves the edited headers. */
  readonly program: Runnable;
  readonly before: Inspection;
  readonly after: Inspection;
  /** The files that changed. */
  readonly files: ReadonlyMap<string, Change>;
  readonly applied: readonly Candidate[];
  /** For each group: what was done, or the layout and why it could not be written. */
  readonly notes: readonly string[];
}

/** Edits that do not pass together are looked for again in the edited text, this many times at most. */
const MOST_ROUNDS = 4;

function notesOn({ buffers, span, candidates, notes }: FixGroup, chosen: Candidate | undefined): string[] {
  const [best, ...others] = candidates;
  const sentences = [
    best &&
      best !== chosen &&
      `${best.title}: ${best.layout}. ${best.description} It is not applied, because ${best.whyNoEdit ?? 'it does not go together with the other edits'}.`,
    chosen &&
      [`Applied: ${chosen.title}.`, chosen.description, occupancyNote(chosen), chosen.confirmation]
        .filter(Boolean)
        .join(' '),
    ...(chosen
      ? []
      : others.map(
          ({ title, whyNoEdit }) =>
            whyNoEdit && whyNoEdit !== best.whyNoEdit && `${title} is not applied either, because ${whyNoEdit}.`,
        )),
    ...notes,
  ];
  return sentences.flatMap((sentence) => (sentence ? `${buffers.join(', ')} (line ${span.line}): ${sentence}` : []));
}

/** Paddings that each leave room for as many blocks may not do so together. */
function occupancyNotes(before: Outcome, after: Outcome): string[] {
  const [old, now] = [footprintsOf(before.trace), footprintsOf(after.trace)];
  const notes = before.trace.launches.flatMap((launch, i) => {
    const occupancy = now[i] && occupancyLost(capabilityOf(before), launch, old[i].total, now[i].total);
    return occupancy
      ? `${launch.instance ?? launch.kernel}: With all edits it has ${now[i].total} bytes of shared memory. ${occupancyNote({ occupancy })}`
      : [];
  });
  return [...new Set(notes)];
}

/** Applies the best candidate that has an edit, in every group. `inspect` runs a text. */
export function fixProgram<Inspection extends { readonly outcome: Outcome }>(
  original: Runnable,
  inspect: (program: Runnable) => Inspection,
  whyLocked?: WhyLocked,
): Fixed<Inspection> {
  const [applied, notes, done] = [[] as Candidate[], [] as string[], new Set<string>()];
  const [files, tooLong] = [new Map<string, Change>(), new Set<string>()];
  const before = inspect(original);
  let [program, after] = [original, before];
  for (let round = 1, isOpen = true; isOpen; round++) {
    const { outcome } = after;
    const search = searchFixes(outcome, program, { bestOnly: true, whyLocked, tooLong });
    const nameOf = ({ accesses: [id], buffers }: FixGroup): string =>
      `${outcome.trace.accesses[id].path.launch?.index} ${buffers.join()}`;
    const choices = search.groups
      .filter((group) => !done.has(nameOf(group)))
      .map((group) => {
        const chosen = group.candidates.find(({ edits }) => edits);
        return { group, chosen, trial: chosen && group.trials.get(chosen) };
      });
    // Other threads change the counts of all of a kernel's memory, so they get a round of their own.
    const trials = choices.flatMap(({ trial }) => trial ?? []);
    const moves = trials.some((trial) => trial.moves === 'threads') ? 'threads' : 'elements';
    const kept = new Set(search.compatible(trials.filter((trial) => trial.moves === moves)));
    const isPartial = [...kept].some(({ isFirstStep }) => isFirstStep);
    isOpen = kept.size > 0 && (kept.size < trials.length || moves === 'threads' || isPartial) && round < MOST_ROUNDS;
    for (const { group, chosen, trial } of choices) {
      const isKept = trial !== undefined && kept.has(trial);
      if (isOpen && !isKept) continue;
      if (moves === 'elements' && !trial?.isFirstStep) done.add(nameOf(group));
      // The next round says what is left after a first step.
      const told = isOpen && chosen && trial?.isFirstStep ? { ...group, candidates: [chosen], notes: [] } : group;
      notes.push(...notesOn(told, isKept ? chosen : undefined));
    }
    if (kept.size === 0) break;
    applied.push(...choices.flatMap(({ chosen, trial }) => (chosen && trial && kept.has(trial) ? chosen : [])));
    const [edits, main] = [
      distinct([...kept].flatMap((trial) => trial.edits)),
      program.options.file ?? DEFAULT_FILES[outcome.language],
    ];
    for (const [file, own] of byFile(edits)) {
      const text = file === main ? program.text : (search.texts.get(file) ?? '');
      files.set(file, { before: files.get(file)?.before ?? text, after: applyEdits(text, own) });
    }
    program = withEdits(program, edits, main);
    after = inspect(program);
  }
  if (applied.filter(({ extraBytes }) => extraBytes > 0).length > 1)
    notes.push(...occupancyNotes(before.outcome, after.outcome));
  return { program, before, after, files, applied, notes };
}
