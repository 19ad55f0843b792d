import type { Report } from '../../lang/runtime/report.ts';
import { read } from '../../views/reading.ts';
import { selectedSpot } from '../state/selection.ts';
import type { State } from '../state/store.ts';
import { inlays } from './inlays.ts';
import { monaco } from './monaco.ts';

// What a run adds to the text: underlines, inlay values and marked lines.

type Decoration = monaco.editor.IModelDeltaDecoration;

const severities = {
  error: monaco.MarkerSeverity.Error,
  warning: monaco.MarkerSeverity.Warning,
  info: monaco.MarkerSeverity.Info,
};

export function markers(report: Report | undefined): monaco.editor.IMarkerData[] {
  return (report?.diagnostics ?? []).map(({ severity, message, line, column, endLine, endColumn }) => ({
    severity: severities[severity],
    message,
    startLineNumber: line,
    startColumn: column,
    endLineNumber: endLine,
    endColumn,
  }));
}

/** Such as `T5 V2 → (3,4)`, if the selected element is in the shown value's picture. */
function selectionText({ panes, current, workspace: { selection } }: State): string | undefined {
  const picture = panes.find((pane) => pane.binding === current)?.picture;
  const spot = picture && selectedSpot(picture, selection);
  if (!spot) return undefined;
  const { holder, coordinate, offset } = read(spot, selection.thread, selection.value);
  return holder ? `T${holder.thread} V${holder.value} → ${coordinate}` : `${coordinate} → ${offset}`;
}

export function decorations(state: State, model: monaco.editor.ITextModel): Decoration[] {
  const { report, current } = state;
  if (!report) return [];
  const exists = (line: number): boolean => line >= 1 && line <= model.getLineCount();
  const after = (line: number, content: string, inlineClassName: string): Decoration => ({
    range: new monaco.Range(line, 1, line, model.getLineMaxColumn(line)),
    options: {
      showIfCollapsed: true,
      after: {
        content: `  ${content}`,
        inlineClassName,
        inlineClassNameAffectsLetterSpacing: true,
        cursorStops: monaco.editor.InjectedTextCursorStops.None,
      },
    },
  });
  const wholeLines = (first: number, last: number, name: string): Decoration => ({
    range: new monaco.Range(first, 1, last, 1),
    options: { isWholeLine: true, className: `line-${name}`, linesDecorationsClassName: `gutter-${name}` },
  });
  const found: Decoration[] = [];
  if (current && exists(current.endLine)) {
    const selected = selectionText(state);
    found.push(wholeLines(current.line, current.endLine, 'current'));
    if (selected) found.push(after(current.endLine, selected, 'inlay inlay-selection'));
  }
  if (report.stopped && exists(report.stopped.line))
    found.push(wholeLines(report.stopped.line, report.stopped.line, 'stopped'));
  const values = inlays(report, model.getLinesContent(), current);
  return [...found, ...values.map(({ line, text, tone }) => after(line, text, `inlay inlay-${tone}`))];
}
