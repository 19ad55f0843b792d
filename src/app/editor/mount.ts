import { fontFamily } from '../../views/marks.ts';
import { startAfresh } from '../state/documents.ts';
import { followCursor } from '../state/showing.ts';
import { type State, themeOf, updateWorkspace, useStore } from '../state/store.ts';
import type { Options } from '../state/workspace.ts';
import { decorations, markers } from './annotations.ts';
import { registerAssistance } from './assistance.ts';
import { monaco } from './monaco.ts';

const settings: monaco.editor.IStandaloneEditorConstructionOptions = {
  ariaLabel: 'Source code. Press Control+M to let Tab leave the editor.',
  automaticLayout: true,
  fontFamily,
  fontSize: 12,
  lineHeight: 19,
  tabSize: 2,
  minimap: { enabled: false },
  lineNumbersMinChars: 4,
  lineDecorationsWidth: 14,
  folding: false,
  guides: { indentation: false },
  overviewRulerBorder: false,
  hideCursorInOverviewRuler: true,
  scrollBeyondLastLine: false,
  scrollbar: { verticalScrollbarSize: 10, horizontalScrollbarSize: 10, useShadows: false },
  padding: { top: 8, bottom: 24 },
  fixedOverflowWidgets: true,
  wordBasedSuggestions: 'off',
  acceptSuggestionOnEnter: 'smart',
  dropIntoEditor: { enabled: false },
};

/** The share of the text that a paste must make up to count as a new program. */
const wholePaste = 0.9;

/** Puts the editor into `host` and ties it to the store. Returns a function that removes it. */
export function mountEditor(host: HTMLElement): () => void {
  let text = useStore.getState().workspace.text;
  let textBefore = text;
  let isOwnChange = false;
  /** Set when a new text has come in whole: the editor then scrolls to the value that is shown first. */
  let awaitsFirstValue = true;
  /** When other options, not an edit, get a stopped run going, the editor likewise goes to the first value. */
  let optionsAtStop: Options | undefined;
  const model = monaco.editor.createModel(text, 'cpp');
  const editor = monaco.editor.create(host, { ...settings, model });
  const annotations = editor.createDecorationsCollection();

  model.onDidChangeContent(() => {
    if (isOwnChange) return;
    [textBefore, text] = [text, model.getValue()];
    awaitsFirstValue = false;
    updateWorkspace({ text });
  });
  editor.onDidPaste(({ range }) => {
    if (model.getValueLengthInRange(range) < model.getValueLength() * wholePaste) return;
    annotations.clear();
    awaitsFirstValue = true;
    startAfresh(textBefore);
  });
  editor.onDidChangeCursorSelection(({ selection, oldSelections, reason }) => {
    if (isOwnChange || !selection.isEmpty()) return;
    const position = selection.getPosition();
    const line = position.lineNumber;
    if (reason === monaco.editor.CursorChangeReason.Explicit) {
      followCursor({ line, column: position.column, word: model.getWordAtPosition(position)?.word });
    } else if (
      useStore.getState().cursor ||
      (line !== oldSelections?.[0].endLineNumber && model.getLanguageId() === 'notation')
    ) {
      // In notation, a line that is being added is what the user wants to see.
      followCursor({ line });
    }
  });

  function replaceText(next: string): void {
    text = next;
    isOwnChange = awaitsFirstValue = true;
    annotations.clear();
    // An edit, not a new model, so that the editor's own undo goes back past it.
    model.pushStackElement();
    model.pushEditOperations([], [{ range: model.getFullModelRange(), text }], () => null);
    model.pushStackElement();
    editor.setPosition({ lineNumber: 1, column: 1 });
    editor.setScrollPosition({ scrollTop: 0, scrollLeft: 0 });
    isOwnChange = false;
  }

  /** Replaces only the stretch that differs, as one step of the editor's history, and shows where it is. */
  function editText(next: string): void {
    const [old, wanted] = [model.getValue(), next.replace(/\r?\n/g, model.getEOL())];
    const most = Math.min(old.length, wanted.length);
    let [head, tail] = [0, 0];
    while (head < most && old[head] === wanted[head]) head++;
    while (head + tail < most && old.at(-1 - tail) === wanted.at(-1 - tail)) tail++;
    const range = monaco.Range.fromPositions(model.getPositionAt(head), model.getPositionAt(old.length - tail));
    text = next;
    isOwnChange = true;
    model.pushStackElement();
    model.pushEditOperations(
      editor.getSelections(),
      [{ range, text: wanted.slice(head, wanted.length - tail) }],
      () => null,
    );
    model.pushStackElement();
    editor.revealLineInCenterIfOutsideViewport(range.startLineNumber);
    editor.focus();
    isOwnChange = false;
  }

  function sync(now: State, before?: State): void {
    const { workspace, report, reveal, current } = now;
    if (!before || themeOf(now) !== themeOf(before)) monaco.editor.setTheme(`cutescope-${themeOf(now)}`);
    if (workspace.text !== text) (workspace.text === now.edited ? editText : replaceText)(workspace.text);
    if (before?.report?.stopped && report && !report.stopped && workspace.options !== optionsAtStop)
      awaitsFirstValue = true;
    if (report?.stopped && report !== before?.report) optionsAtStop = workspace.options;
    // Until the report catches up, the old annotations move with the edits.
    if (now.reportedText === text) {
      if (report !== before?.report) {
        if (report && model.getLanguageId() !== report.language) monaco.editor.setModelLanguage(model, report.language);
        monaco.editor.setModelMarkers(model, 'cutescope', markers(report));
      }
      const hasMoved =
        now.panes !== before?.panes || workspace.selection !== before.workspace.selection || reveal !== before.reveal;
      if (!now.running && hasMoved) {
        annotations.set(decorations(now, model));
        const line = report?.stopped?.line ?? now.accessPane?.access.line ?? current?.line;
        if (awaitsFirstValue && line) {
          editor.revealLineInCenterIfOutsideViewport(line, monaco.editor.ScrollType.Immediate);
          editor.setScrollLeft(0);
        }
        awaitsFirstValue = false;
      }
    }
    if (reveal && before && reveal !== before.reveal) {
      editor.revealLineInCenterIfOutsideViewport(reveal.line);
      if (!reveal.focus) return;
      editor.setPosition({ lineNumber: reveal.line, column: reveal.column ?? 1 });
      editor.focus();
    }
  }

  sync(useStore.getState());
  const unsubscribe = useStore.subscribe((_, before) => sync(useStore.getState(), before));
  const disposables = [...registerAssistance(), editor, model];
  return () => {
    unsubscribe();
    for (const disposable of disposables) disposable.dispose();
  };
}
