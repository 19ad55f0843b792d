import type { Report } from '../../machine/report.ts';
import { read } from '../../views/reading.ts';
import { isInEditor, reportHere } from '../state/files.ts';
import { selectedSpot } from '../state/selection.ts';
import type { State } from '../state/store.ts';
import { codeLength, lineHints } from '../../service/inlays.ts';
import { monaco } from './monaco.ts';

// What a run adds to the text: underlines, inlay values and marked lines.

type Decoration = monaco.editor.IModelDeltaDecoration;

const severities = {
  error: monaco.MarkerSeverity.Error,
  warning: monaco.MarkerSeverity.Warning,
  info: monaco.MarkerSeverity.Info,
};

/** A race is underlined at both of its accesses. */
export function faultsHere({ faults = [], workspace }: State): Pick<Report, 'diagnostics'> {
  const all = faults.flatMap(({ severity, message, parties }) =>
    parties.map(({ span }) => ({ ...span, severity, message })),
  );
  return { diagnostics: all.filter((place) => isInEditor(workspace, place)) };
}

export function markers(report: Pick<Report, 'diagnostics'> | undefined): monaco.editor.IMarkerData[] {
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
  const { workspace, current, reveal } = state;
  const report = reportHere(state);
  if (!report) return [];
  const exists = (line: number): boolean => line >= 1 && line <= model.getLineCount();
  const after = (
    line: number,
    content: string,
    inlineClassName: string,
    end = model.getLineMaxColumn(line),
  ): Decoration => ({
    range: new monaco.Range(line, 1, line, end),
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
  // What is short and matters most goes before a trailing comment, which would push it out of view.
  const afterCode = (line: number, content: string, name: string): Decoration =>
    after(line, content, name, codeLength(model.getLineContent(line), report.language) + 1);
  const wholeLines = (first: number, last: number, name: string): Decoration => ({
    range: new monaco.Range(first, 1, last, 1),
    options: { isWholeLine: true, className: `line-${name}`, linesDecorationsClassName: `gutter-${name}` },
  });
  const found: Decoration[] = [];
  const executes = workspace.execution?.open;
  if (current && !executes && isInEditor(workspace, current) && exists(current.endLine)) {
    const selected = selectionText(state);
    found.push(wholeLines(current.line, current.endLine, 'current'));
    if (selected) found.push(afterCode(current.endLine, selected, 'inlay inlay-selection'));
  }
  const { access } = state.accessPane ?? {};
  if (access && !executes && isInEditor(workspace, access) && exists(access.endLine))
    found.push(wholeLines(access.line, access.endLine, 'current'));
  const stop =
    reveal?.marked && (executes || state.list === 'journey') && isInEditor(workspace, reveal) ? reveal.line : 0;
  if (exists(stop)) found.push(wholeLines(stop, stop, 'visited'));
  if (report.stopped && exists(report.stopped.line))
    found.push(wholeLines(report.stopped.line, report.stopped.line, 'stopped'));
  const unreached = [
    ...report.accesses.filter(({ isUnreached }) => isUnreached),
    ...report.gaps.filter(({ kind }) => kind === 'unreached' || kind === 'rounds' || kind === 'kernel'),
  ];
  for (const line of new Set(unreached.map((place) => place.line)))
    if (exists(line)) found.push(wholeLines(line, line, 'unreached'));
  const { costs, values } = lineHints(report, model.getLinesContent(), current);
  return [
    ...found,
    ...costs.map(({ line, text, tone }) => afterCode(line, text, `inlay inlay-${tone}`)),
    ...values.map(({ line, text, tone }) =>
      (tone === 'current' ? afterCode : after)(line, text, `inlay inlay-${tone}`),
    ),
  ];
}
