import { max } from 'd3';
import { type CodeAction, CodeActionKind, type CodeActionParams, type WorkspaceEdit } from 'vscode-languageserver';
import { type AccessSummary, costOf, isFinding } from '../analysis/access/summary.ts';
import { byFile } from '../analysis/fix/edits.ts';
import type { Candidate, Edit, FixGroup } from '../analysis/fix/fix.ts';
import type { Buffers } from './buffers.ts';
import { rangeOf } from './positions.ts';
import { textIn } from './snapshot.ts';
import type { Subject } from './subject.ts';

/** What the editor can take. */
export interface Abilities {
  readonly versionedEdits: boolean;
  readonly disabledActions: boolean;
}

type Lines = Pick<CodeActionParams, 'range'>;

/** The line of the access, or of a call that leads to it, that the request is about. */
function lineAsked(access: AccessSummary, { isHere }: Subject, { range: { start, end } }: Lines): number | undefined {
  const places = [access, ...access.callers.map((caller) => ({ ...caller, endLine: caller.line }))];
  return places.find((place) => isHere(place) && place.line <= end.line + 1 && start.line < place.endLine)?.line;
}

export function conflictsAt(subject: Subject, asked: Lines): AccessSummary[] {
  return subject.report.accesses.filter(
    (access) => isFinding(access) && lineAsked(access, subject, asked) !== undefined,
  );
}

/** Undefined if a file is no longer as the run read it. New lines end as their file's do. */
function editOf(
  edits: readonly Edit[],
  { answer: { snapshot } }: Subject,
  buffers: Buffers,
  can: Abilities,
): WorkspaceEdit | undefined {
  const files = [...byFile(edits)].map(([file, own]) => ({
    id: snapshot.ids.get(file) ?? file,
    text: textIn(snapshot, file),
    own,
  }));
  if (files.some(({ id, text }) => text === undefined || buffers.textOf(id) !== text)) return undefined;
  const documentChanges = files.map(({ id, text = '', own }) => {
    const [end] = /\r\n?|\n/.exec(text) ?? ['\n'];
    return {
      textDocument: { uri: buffers.uriOf(id), version: buffers.get(id)?.version ?? null },
      edits: own.map(({ span, text }) => ({ range: rangeOf(span), newText: text.replace(/\r\n?|\n/g, end) })),
    };
  });
  if (can.versionedEdits) return { documentChanges };
  return { changes: Object.fromEntries(documentChanges.map(({ textDocument, edits }) => [textDocument.uri, edits])) };
}

function titleOf({ buffers }: FixGroup, { title, perfect, occupancy }: Candidate): string {
  const price = occupancy ? ` (room for ${occupancy.after} blocks on an SM, not ${occupancy.before})` : '';
  return `${perfect ? 'Fix' : 'Reduce'} the conflicts on ${buffers.join(', ')}: ${title}${price}`;
}

/** A comment above the line. None can stand inside a macro's definition. */
function acceptance(
  subject: Subject,
  conflicts: readonly AccessSummary[],
  asked: Lines,
): { title: string; edits: Edit[] }[] {
  const { lines, answer, isHere, report } = subject;
  const line = lineAsked(conflicts[0], subject, asked);
  const file = [...answer.snapshot.ids.keys()].find((name) => isHere({ file: name, line: 1 }));
  if (line === undefined || file === undefined || lines[line - 2]?.endsWith('\\')) return [];
  const wavefronts = max(
    conflicts.filter((access) => lineAsked(access, subject, asked) === line),
    (access) => costOf(access)?.wavefronts,
  );
  const text = `${/^\s*/.exec(lines[line - 1])?.[0]}${report.language === 'python' ? '#' : '//'} cutescope: accept ${wavefronts}\n`;
  const span = { file, line, column: 1, endLine: line, endColumn: 1 };
  return [{ title: `Accept this conflict, up to ${wavefronts} wavefronts`, edits: [{ span, text }] }];
}

/** The edits that were run and confirmed, the best first. A layout that has no safe edit is listed with the reason. */
export function quickFixes(
  subject: Subject,
  asked: CodeActionParams,
  groups: readonly FixGroup[],
  buffers: Buffers,
  can: Abilities,
): CodeAction[] {
  const conflicts = conflictsAt(subject, asked);
  const diagnostics = asked.context.diagnostics.filter(({ source }) => source === 'cutescope');
  const action = (title: string, edits: readonly Edit[], isPreferred = false): CodeAction[] => {
    const edit = editOf(edits, subject, buffers, can);
    return edit ? [{ title, kind: CodeActionKind.QuickFix, diagnostics, isPreferred, edit }] : [];
  };
  const fixes = groups
    .filter(({ accesses }) => conflicts.some(({ id }) => accesses.includes(id)))
    .flatMap((group) =>
      group.candidates.flatMap((candidate): CodeAction[] => {
        const [title, { edits, perfect, whyNoEdit }] = [titleOf(group, candidate), candidate];
        if (edits) return action(title, edits, perfect && candidate === group.candidates.find((each) => each.edits));
        const reason = `It is not applied, because ${whyNoEdit}`;
        return can.disabledActions ? [{ title, kind: CodeActionKind.QuickFix, disabled: { reason } }] : [];
      }),
    );
  return [...fixes, ...acceptance(subject, conflicts, asked).flatMap(({ title, edits }) => action(title, edits))];
}
