import { parseProgram } from '../../entries/cpp/run.ts';
import { DEFAULT_FILES, pasteOf, run } from '../../entries/run.ts';
import { type Include, includeAmong } from '../../machine/include.ts';
import type { Outcome } from '../../machine/outcome.ts';
import type { RunOptions } from '../../machine/report.ts';
import { drain } from '../../machine/signals.ts';
import { encloses } from '../../machine/span.ts';
import { isExtern, storageOf } from './allocation.ts';
import { arraySubjects, bareSubjects } from './array-subject.ts';
import { type Rerun, type Scored, candidateOf } from './candidate.ts';
import { tally, tilesOf } from './costs.ts';
import { afterEdits, spanOf } from './edits.ts';
import type { Candidate, FixGroup } from './fix.ts';
import { layoutSubjects } from './layout-subject.ts';
import { Names } from './names.ts';
import { PythonEditor } from './python-edits.ts';
import { type Found, searchLayouts } from './search.ts';
import { Source } from './source.ts';
import type { Program, Subject } from './subject.ts';
import { findRoots } from './tensor-roots.ts';

const KINDS: readonly Candidate['kind'][] = ['swizzle', 'padding', 'xor'];

function excessOf({ members }: Subject): number {
  return tally(members.map(({ access }) => access)).excess;
}

function subjectsOf(program: Program, shared: readonly number[]): Subject[] {
  const others = (taken: readonly Subject[]): number[] =>
    shared.filter((id) => !taken.some(({ members }) => members.some((member) => member.id === id)));
  const tensors = layoutSubjects(program, findRoots(program));
  if (program.python) return [...tensors, ...bareSubjects(program, others(tensors))];
  const declared = [...tensors, ...arraySubjects(program, others(tensors))];
  return [...declared, ...bareSubjects(program, others(declared))];
}

/** The layouts that would improve on the present one, for the subject or, if they do better apart, for its parts. */
function searched(subject: Subject): { subject: Subject; found: readonly Found[]; least: number }[] {
  const present = excessOf(subject);
  if (present === 0) return [];
  const found = searchLayouts(tilesOf(subject), subject.search).filter(({ excess }) => excess < present);
  const least = found.find(({ remap }) => remap.kind === 'swizzle')?.excess ?? present;
  const parts = least > 0 ? (subject.split?.() ?? []) : [];
  const apart = parts.flatMap(searched);
  const isBetter = parts.length > 0 && apart.reduce((sum, part) => sum + part.least, 0) < least;
  return isBetter ? apart : [{ subject, found, least }];
}

/** The best layout of each kind. Lesser ones are tried only while none so far has an edit. */
function candidatesOf(
  program: Program,
  subject: Subject,
  found: readonly Found[],
  rerun: Rerun,
  all: boolean,
): Candidate[] {
  const scored: Scored[] = [];
  for (const layout of found) {
    const alike = scored.filter(({ candidate }) => candidate.kind === layout.remap.kind);
    const isSettled = scored.some(({ candidate, excess }) => candidate.edits && excess <= layout.excess);
    if (isSettled && (!all || alike.length > 0)) continue;
    const next = candidateOf(program, subject, layout, rerun);
    if (alike.length > 0 && !next.candidate.edits) continue;
    if (alike.length > 0 && next.excess <= alike[0].excess) scored.splice(scored.indexOf(alike[0]), 1);
    scored.push(next);
  }
  const rank = ({ candidate }: Scored): number => KINDS.indexOf(candidate.kind) + (candidate.edits ? 0 : KINDS.length);
  return scored.sort((a, b) => a.excess - b.excess || rank(a) - rank(b)).map(({ candidate }) => candidate);
}

function notesOf(program: Program, subject: Subject, candidates: readonly Candidate[]): string[] {
  const { source } = program;
  const unknown = subject.members.find(({ access }) => access.unknown !== undefined);
  const isGeneric = source.nodes.some(
    (node) => 'template' in node && node.template && encloses(node.span, subject.span),
  );
  return [
    candidates.length === 0 &&
      'No swizzle, padding or XOR map that keeps elements and vectors whole does better than this layout.',
    candidates.at(0)?.after.some(({ wavefronts, ideal }) => wavefronts > ideal) &&
      'No layout was found that frees all these accesses of conflicts. The best one comes first.',
    subject.search.hardwareOnly &&
      'This memory is swizzled by byte address, or goes to wgmma, tcgen05 or TMA, so only the modes of the hardware are offered.',
    unknown &&
      `The addresses on ${source.placeOf(unknown.access.span)} are not all known, so that access may still have conflicts.`,
    subject.members.some(({ access }) => isExtern(storageOf(program, access.pointer.buffer)?.variable)) &&
      subject.members.every(({ access }) => !access.pointer.region) &&
      candidates.some(({ kind, edits }) => kind !== 'padding' && edits) &&
      'This is dynamic shared memory. At other sizes than this one, a swizzle stays inside it if the size is a multiple of 128 bytes.',
    isGeneric &&
      candidates.some(({ edits }) => edits) &&
      'This is in a template. The edits were checked for the instances that this run reaches.',
  ].filter((note) => typeof note === 'string');
}

/** Each group as a function, since it takes a run for each edit. Unless `all` is set, it stops at the best edit. */
export function pendingFixes(
  { outcome }: { readonly outcome: Outcome },
  text: string,
  options: RunOptions,
  include?: Include,
): { readonly accesses: readonly number[]; readonly group: (all: boolean) => FixGroup }[] {
  const { trace, inputs, arch, language } = outcome;
  const shared = trace.accesses.flatMap(({ pointer }, id) => (pointer.buffer.space === 'shared' ? [id] : []));
  if (language === 'notation' || tally(shared.map((id) => trace.accesses[id])).excess === 0) return [];
  const level = Number(/\d+/.exec(arch)?.[0]);
  const { text: code } = pasteOf(text, options);
  const isPython = language === 'python';
  const body = isPython ? [] : parseProgram(code, options, level, include ?? includeAmong(options, text)).body;
  const editing = (file: string, contents: string): { program: Program; subject: Subject }[] => {
    const source = new Source(body, file, contents, level);
    const python = isPython ? new PythonEditor(contents, file) : undefined;
    const program = { source, names: new Names(source, trace), trace, inputs, python };
    return subjectsOf(program, shared).map((subject) => ({ program, subject }));
  };
  const fromMain = editing(options.file ?? DEFAULT_FILES[language], code);
  // A layout that is written in one of the other files is fixed there.
  const others = Object.entries(options.files ?? {}).filter(([file]) =>
    fromMain.some(({ subject }) => subject.span.file === file),
  );
  const rerun: Rerun = (edits) => {
    const edited = afterEdits(text, options, edits);
    return drain(run(edited.text, edited.options, 'inspect', include)).trace;
  };
  return [
    ...fromMain.filter(({ subject }) => !others.some(([file]) => file === subject.span.file)),
    ...others.flatMap(([file, contents]) =>
      editing(file, contents).filter(({ subject }) => subject.span.file === file),
    ),
  ]
    .flatMap(({ program, subject }) => searched(subject).map((result) => ({ ...result, program })))
    .sort((a, b) => a.subject.members[0].id - b.subject.members[0].id)
    .map(({ program, subject, found }) => {
      const accesses = subject.members.map(({ id }) => id);
      const group = (all: boolean): FixGroup => {
        const candidates = candidatesOf(program, subject, found, rerun, all);
        return {
          buffers: [...new Set(subject.members.map(({ access }) => access.pointer.name))],
          span: spanOf(subject.span),
          accesses,
          before: tally(subject.members.map(({ access }) => access)).worst,
          candidates,
          notes: notesOf(program, subject, candidates),
        };
      };
      return { accesses, group };
    });
}

/** The conflicts of a run, by the expression that lays their memory out, with the layouts that would fix them. */
export function findFixes(
  inspection: { readonly outcome: Outcome },
  text: string,
  options: RunOptions,
  include?: Include,
): FixGroup[] {
  return pendingFixes(inspection, text, options, include).map(({ group }) => group(true));
}
