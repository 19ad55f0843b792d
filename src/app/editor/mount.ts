import { greatest } from 'd3';
import { priority } from '../../service/accesses.ts';
import { fontFamily } from '../../views/marks.ts';
import { sharedEnds } from '../../wasm-bridge/shared-ends.ts';
import { isShareLink } from '../documents/link.ts';
import { openPaste } from '../documents/paste.ts';
import {
  isHeader,
  isInEditor,
  isOther,
  isUpToDate,
  openFileOf,
  reportHere,
  showFile,
  textOf,
  withText,
} from '../state/files.ts';
import { followCursor } from '../state/showing.ts';
import { type State, themeOf, useStore } from '../state/store.ts';
import type { Options } from '../state/workspace.ts';
import { decorations, faultsHere, markers } from './annotations.ts';
import { registerAssistance } from './assistance.ts';
import { Buffers } from './buffers.ts';
import { showCutOffValue } from './current-value.ts';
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
  renderFinalNewline: 'on',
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

/** Puts the editor into `host` and ties it to the store. Returns a function that removes it. */
export function mountEditor(host: HTMLElement): () => void {
  const first = useStore.getState().workspace;
  let isOwnChange = false;
  /** Set when a new text has come in whole: the editor then scrolls to the value that is shown first. */
  let awaitsFirstValue = true;
  /** When other options, not an edit, get a stopped run going, the editor likewise goes to the first value. */
  let optionsAtStop: Options | undefined;
  const editor = monaco.editor.create(host, { ...settings, model: null });
  const buffers = new Buffers(editor, openFileOf(first), textOf(first, first.open));
  const annotations = editor.createDecorationsCollection();

  editor.onDidChangeModelContent(() => {
    if (isOwnChange) return;
    const buffer = buffers.current;
    buffer.text = buffer.model.getValue();
    awaitsFirstValue = false;
    useStore.setState(({ workspace }) => ({ workspace: withText(workspace, buffer.file, buffer.text) }));
  });
  /** A paste over the whole text, or of a share link outside a comment, is no edit: the editor never sees it. */
  function interceptPaste(event: ClipboardEvent): void {
    const [text, selection] = [event.clipboardData?.getData('text/plain'), editor.getSelection()];
    if (!text?.trim() || !selection || !editor.hasTextFocus()) return;
    const { model, file } = buffers.current;
    const [start, end] = [selection.getStartPosition(), selection.getEndPosition()];
    const all = model.getValue();
    const isWhole = (all.slice(0, model.getOffsetAt(start)) + all.slice(model.getOffsetAt(end))).trim() === '';
    const isInComment = /\/\/|[#*]/.test(model.getLineContent(start.lineNumber).slice(0, start.column - 1));
    if (!isWhole && (isInComment || !isShareLink(text))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    openPaste(text, file);
    isOwnChange = true;
    if (!isShareLink(text)) editor.setPosition(buffers.current.model.getFullModelRange().getEndPosition());
    isOwnChange = false;
  }
  addEventListener('paste', interceptPaste, { capture: true });
  editor.onDidChangeCursorSelection(({ selection, oldSelections, reason }) => {
    if (isOwnChange || !selection.isEmpty()) return;
    const { model } = buffers.current;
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

  function replaceText(text: string): void {
    const { model } = Object.assign(buffers.current, { text });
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
    const { model } = Object.assign(buffers.current, { text: next });
    const [old, wanted] = [model.getValue(), next.replace(/\r?\n/g, model.getEOL())];
    const { head, tail } = sharedEnds(old, wanted);
    const range = monaco.Range.fromPositions(model.getPositionAt(head), model.getPositionAt(old.length - tail));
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

  function turnTo({ workspace }: State): void {
    const file = openFileOf(workspace);
    const exists = (other: string): boolean =>
      other === '' || other === workspace.options.file || isOther(workspace, other);
    isOwnChange = true;
    awaitsFirstValue ||= workspace.open === undefined;
    annotations.clear();
    buffers.turnTo(file, textOf(workspace, file), exists);
    isOwnChange = false;
  }

  /** Scrolls to where the run stopped or to what is shown, in another file only if the user has chosen none. */
  function revealFirst({ workspace, report, accessPane, current, map }: State): void {
    const mapped = greatest(report?.accesses.filter(({ launch }) => launch === map?.launch) ?? [], priority);
    const place = report?.stopped ?? accessPane?.access ?? current ?? mapped;
    if (place && workspace.open === undefined && !isHeader(workspace, place.file)) showFile(place.file);
    if (!place || !isInEditor(useStore.getState().workspace, place)) return;
    editor.revealLineInCenterIfOutsideViewport(place.line, monaco.editor.ScrollType.Immediate);
    editor.setScrollLeft(0);
  }

  /** Monaco lays out every line that has an inlay again, which should not hold up the picture of an edit. */
  function afterPicture(): void {
    requestAnimationFrame(() =>
      setTimeout(() => {
        const state = useStore.getState();
        if (!state.running && editor.getModel()) annotations.set(decorations(state, buffers.current.model));
      }),
    );
  }

  function sync(now: State, before?: State): void {
    const { workspace, report, reveal } = now;
    if (!before || themeOf(now) !== themeOf(before)) monaco.editor.setTheme(`cutescope-${themeOf(now)}`);
    if (before && now.document !== before.document) awaitsFirstValue = true;
    const turns = openFileOf(workspace) !== buffers.current.file;
    if (turns) turnTo(now);
    const { model, file } = buffers.current;
    if (turns || !before) editor.updateOptions({ readOnly: isHeader(workspace, file) });
    const text = textOf(workspace, file);
    if (text !== buffers.current.text) (text === now.edited ? editText : replaceText)(text);
    if (before?.report?.stopped && report && !report.stopped && workspace.options !== optionsAtStop)
      awaitsFirstValue = true;
    if (report?.stopped && report !== before?.report) optionsAtStop = workspace.options;
    if (now.compiled !== before?.compiled || turns) {
      const diagnostics = (now.compiled ?? []).filter((diagnostic) => isInEditor(workspace, diagnostic));
      monaco.editor.setModelMarkers(model, 'compiler', markers({ diagnostics }));
    }
    if (now.faults !== before?.faults || turns)
      monaco.editor.setModelMarkers(model, 'execution', markers(faultsHere(now)));
    // Until the report catches up, the old annotations move with the edits.
    if (isUpToDate(now) || now.failure !== undefined) {
      if (report !== before?.report || turns) {
        if (report && model.getLanguageId() !== report.language) monaco.editor.setModelLanguage(model, report.language);
        monaco.editor.setModelMarkers(model, 'cutescope', markers(reportHere(now)));
      }
      const hasMoved =
        now.panes !== before?.panes ||
        workspace.selection !== before.workspace.selection ||
        reveal !== before.reveal ||
        workspace.execution !== before.workspace.execution;
      if (!now.running && (hasMoved || turns)) {
        if (before?.running && !awaitsFirstValue) afterPicture();
        else annotations.set(decorations(now, model));
        const isFirst = awaitsFirstValue;
        awaitsFirstValue = false;
        if (isFirst) revealFirst(now);
      }
    }
    if (reveal && before && reveal !== before.reveal) {
      showFile(reveal.file);
      editor.revealLineInCenterIfOutsideViewport(reveal.line);
      if (!reveal.focus) return;
      editor.setPosition({ lineNumber: reveal.line, column: reveal.column ?? 1 });
      editor.focus();
    }
  }

  sync(useStore.getState());
  const unsubscribe = useStore.subscribe((_, before) => sync(useStore.getState(), before));
  const disposables = [...registerAssistance(), ...showCutOffValue(editor), editor, buffers];
  return () => {
    unsubscribe();
    removeEventListener('paste', interceptPaste, { capture: true });
    for (const disposable of disposables) disposable.dispose();
  };
}
