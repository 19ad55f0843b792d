import { textWidth } from '../../views/marks.ts';
import { monaco } from './monaco.ts';

/** As in the style sheet. */
const INLAY_FONT = 10.5;

/** The inlays of the line whose value is shown, if the editor's right edge cuts them off. */
function cutOff(editor: monaco.editor.ICodeEditor): { readonly line: number; readonly text: string } | undefined {
  const [visible] = editor.getVisibleRanges();
  const all = (visible && editor.getDecorationsInRange(visible)) ?? [];
  const line = all.find(({ options }) => options.className === 'line-current')?.range.endLineNumber;
  const inlays = all.filter(({ range, options }) => options.after && range.endLineNumber === line);
  const model = editor.getModel();
  if (line === undefined || !model || inlays.length === 0) return undefined;
  const text = inlays.map(({ options }) => options.after?.content).join('');
  const code = model.getLineContent(line).slice(0, Math.max(...inlays.map(({ range }) => range.endColumn)) - 1);
  const { fontSize } = editor.getOption(monaco.editor.EditorOption.fontInfo);
  const end = textWidth(code.replaceAll('\t', '  '), fontSize) + textWidth(text, INLAY_FONT);
  const { contentWidth, verticalScrollbarWidth } = editor.getLayoutInfo();
  return end > editor.getScrollLeft() + contentWidth - verticalScrollbarWidth ? { line, text: text.trim() } : undefined;
}

/** Repeats them whole in a strip along the edge of the editor that is farther from their line. */
export function showCutOffValue(editor: monaco.editor.ICodeEditor): monaco.IDisposable[] {
  const strip = Object.assign(document.createElement('output'), { className: 'current-value', hidden: true });
  strip.setAttribute('aria-label', 'Value of the current line');
  strip.setAttribute('aria-live', 'off');
  editor.getContainerDomNode().after(strip);
  function update(): void {
    const found = cutOff(editor);
    strip.hidden = !found;
    if (!found) return;
    strip.dataset.line = String(found.line);
    strip.textContent = found.text;
    const below = editor.getLayoutInfo().height + editor.getScrollTop() - editor.getBottomForLineNumber(found.line);
    strip.classList.toggle('above', below < strip.offsetHeight + 12);
  }
  return [
    editor.onDidChangeModelDecorations(update),
    editor.onDidLayoutChange(update),
    editor.onDidScrollChange(update),
    { dispose: () => strip.remove() },
  ];
}
