import { applyEdits } from '../../analysis/fix/edits.ts';
import type { Candidate, Edit } from '../../analysis/fix/fix.ts';
import { isOther, isUpToDate, showFile, textOf, withText } from './files.ts';
import { useStore } from './store.ts';

/** Neighbouring lines that a fix changes. */
export interface Hunk {
  readonly line: number;
  readonly before: readonly string[];
  readonly after: readonly string[];
}

export function hunks(text: string, edits: readonly Edit[]): Hunk[] {
  const groups: Edit[][] = [];
  const lastLine = (group: readonly Edit[]): number => Math.max(...group.map(({ span }) => span.endLine));
  for (const edit of edits.toSorted((a, b) => a.span.line - b.span.line)) {
    const open = groups.at(-1);
    if (open && edit.span.line <= lastLine(open)) open.push(edit);
    else groups.push([edit]);
  }
  const lines = text.split(/\r?\n/);
  return groups.map((group) => {
    const fixed = applyEdits(text, group).split(/\r?\n/);
    const [{ line }, end] = [group[0].span, lastLine(group)];
    return {
      line,
      before: lines.slice(line - 1, end),
      after: fixed.slice(line - 1, end + fixed.length - lines.length),
    };
  });
}

/** Does nothing if the text has changed since the fix was found, since its edits would then land in the wrong places. */
export function applyFix({ title, edits }: Candidate): void {
  const state = useStore.getState();
  if (!edits || !isUpToDate(state)) return;
  const { workspace } = state;
  const { file } = edits[0].span;
  const before = textOf(workspace, file);
  const after = applyEdits(before, edits);
  const lines = [...new Set(edits.map(({ span }) => span.line))].sort((a, b) => a - b);
  const where = `${lines.length > 1 ? 'lines' : 'line'} ${lines.join(', ')}${isOther(workspace, file) ? ` of ${file}` : ''}`;
  showFile(file);
  useStore.setState(({ workspace: shown }) => ({
    workspace: { ...withText(shown, file, after), access: shown.access && { key: shown.access.key } },
    edited: after,
    cursor: undefined,
    notice: { tone: 'info', text: `Edited ${where}: ${title}.`, edit: { file, before, after } },
  }));
}
