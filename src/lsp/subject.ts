import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { AnalysedReport } from '../analysis/access/summary.ts';
import type { Binding } from '../machine/report.ts';
import { type IsHere, partOf } from '../service/cursor.ts';
import type { Inspection } from '../service/inspection.ts';
import type { Answer } from './check.ts';
import { linesIn } from './positions.ts';
import type { Workspace } from './workspace.ts';

/** An open document, and the run that tells of it. */
export interface Subject {
  readonly document: TextDocument;
  readonly lines: readonly string[];
  readonly answer: Answer;
  readonly inspection: Inspection;
  readonly report: AnalysedReport;
  readonly isHere: IsHere;
  /** The report's rows that are in the document. */
  readonly here: AnalysedReport;
}

/** Waits for the run. Undefined if there is none, or the document was edited meanwhile: the request's positions are then void. */
export async function subjectOf(workspace: Workspace, uri: string, mayBePartial = false): Promise<Subject | undefined> {
  const id = workspace.buffers.idAt(uri);
  const version = workspace.buffers.get(id)?.version;
  const answer = await workspace.answerAbout(id, mayBePartial);
  const document = workspace.buffers.get(id);
  if (!answer?.run || !document || document.version !== version) return undefined;
  const { inspection, report } = answer.run;
  const isHere: IsHere = ({ file = answer.snapshot.file }) => answer.snapshot.ids.get(file) === id;
  return {
    document,
    lines: linesIn(document.getText()),
    answer,
    inspection,
    report,
    isHere,
    here: partOf(report, isHere),
  };
}

/** Plain numbers and pointers are left to the language's own server. */
export function isCuteValue({ drawable, kind, text }: Binding): boolean {
  return drawable || kind === 'tensor' || kind === 'tuple' || (kind === 'integer' && text.startsWith('_'));
}
