import { isHeaderName } from '../../protocol/files.ts';
import type { AnalysedReport } from '../../analysis/access/summary.ts';
import { partOf } from '../../service/cursor.ts';
import { type State, updateWorkspace, useStore } from './store.ts';
import type { Workspace } from './workspace.ts';

// A workspace of several files. Its `text` is the main file, from which a run starts, and `options.files` has the others.
// A single text has no name of its own, and is called '' here.

type Texts = Pick<Workspace, 'text'> & { readonly options: Pick<Workspace['options'], 'file' | 'files'> };

export interface Place {
  readonly file?: string;
  readonly line: number;
  readonly column?: number;
}

function isHeld({ options }: Texts, file: string | undefined): file is string {
  return file !== undefined && Object.hasOwn(options.files ?? {}, file);
}

/** A file of a library, which a run may read and the editor may show, but which is no part of the workspace. */
export function isHeader(texts: Texts, file: string | undefined): file is string {
  return file !== undefined && isHeaderName(file) && file !== texts.options.file && !isHeld(texts, file);
}

export function isOther(texts: Texts, file: string | undefined): file is string {
  return isHeld(texts, file) || isHeader(texts, file);
}

/** The workspace's name for the file that a report names. */
function ownName(texts: Texts, file: string | undefined): string {
  return isOther(texts, file) ? file : (texts.options.file ?? '');
}

export function textOf(texts: Texts, file: string | undefined): string {
  const { header } = useStore.getState();
  if (isHeader(texts, file)) return header?.file === file ? header.text : '';
  return isHeld(texts, file) ? (texts.options.files?.[file] ?? '') : texts.text;
}

export function lineAt(texts: Texts, { file, line }: Place): string {
  return textOf(texts, file).split(/\r\n?|\n/)[line - 1] ?? '';
}

/** The file in the editor. */
export function openFileOf(workspace: Workspace): string {
  return ownName(workspace, workspace.open);
}

export function baseName(file: string): string {
  return file.replace(/.*\//, '');
}

/** `utils.h:12` for a line outside the main file, and otherwise `12`. */
export function placeLabel({ file, line }: Place): string {
  return isOther(useStore.getState().workspace, file) ? `${baseName(file)}:${line}` : String(line);
}

/** `utils.h:12`, or `line 12`. */
export function lineLabel(place: Place): string {
  return placeLabel(place).replace(/^\d+$/, 'line $&');
}

export function withText(workspace: Workspace, file: string | undefined, text: string): Workspace {
  const { options } = workspace;
  if (isHeader(workspace, file)) return workspace;
  return isHeld(workspace, file)
    ? { ...workspace, options: { ...options, files: { ...options.files, [file]: text } } }
    : { ...workspace, text };
}

/** Puts a file in the editor, and gives it a tab if it has none. */
export function showFile(file: string | undefined): void {
  const { workspace } = useStore.getState();
  const [open, { tabs = [] }] = [ownName(workspace, file), workspace];
  if (open === '') {
    if (isHeader(workspace, workspace.open)) updateWorkspace({ open });
  } else if (open !== workspace.open) updateWorkspace({ open, tabs: tabs.includes(open) ? tabs : [...tabs, open] });
}

/** Whether the report is about the texts as they are now, so that its lines can be trusted. */
export function isUpToDate({ workspace, reportedText, run }: State): boolean {
  return reportedText === workspace.text && run?.options.files === workspace.options.files;
}

/** The part of a report that is about the file in the editor. */
export function reportHere({ report, workspace }: State): AnalysedReport | undefined {
  return report && partOf(report, (place) => isInEditor(workspace, place));
}

export function isInEditor(workspace: Workspace, { file }: Place): boolean {
  return ownName(workspace, file) === openFileOf(workspace);
}
