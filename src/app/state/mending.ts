import { applyEdits } from '../../analysis/fix/edits.ts';
import type { Candidate, Edit } from '../../analysis/fix/fix.ts';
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
    const mended = applyEdits(text, group).split(/\r?\n/);
    const [{ line }, end] = [group[0].span, lastLine(group)];
    return {
      line,
      before: lines.slice(line - 1, end),
      after: mended.slice(line - 1, end + mended.length - lines.length),
    };
  });
}

/** Does nothing if the text has changed since the fix was found, since its edits would then land in the wrong places. */
export function applyFix(foundIn: string, { title, edits }: Candidate): void {
  const { workspace } = useStore.getState();
  if (!edits || workspace.text !== foundIn) return;
  const text = applyEdits(foundIn, edits);
  const lines = [...new Set(edits.map(({ span }) => span.line))].sort((a, b) => a - b);
  useStore.setState({
    workspace: { ...workspace, text, access: workspace.access && { key: workspace.access.key } },
    edited: text,
    cursor: undefined,
    notice: {
      tone: 'info',
      text: `Edited ${lines.length > 1 ? 'lines' : 'line'} ${lines.join(', ')}: ${title}.`,
      edit: { before: foundIn, after: text },
    },
  });
}

export function takeBack(text: string): void {
  useStore.setState(({ workspace }) => ({ workspace: { ...workspace, text }, edited: text, notice: undefined }));
}
