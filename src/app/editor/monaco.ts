import * as monaco from 'monaco-editor/editor';
import EditorWorker from 'monaco-editor/editor/editor.worker?worker';
import 'monaco-editor/features/bracketMatching/register';
import 'monaco-editor/features/clipboard/register';
import 'monaco-editor/features/codicon/register';
import 'monaco-editor/features/comment/register';
import 'monaco-editor/features/find/register';
import 'monaco-editor/features/hover/register';
import 'monaco-editor/features/linesOperations/register';
import 'monaco-editor/features/multicursor/register';
import 'monaco-editor/features/snippet/register';
// features/suggest/register leaves out the completion list itself.
import 'monaco-editor/editor/contrib/suggest/browser/suggestController';
import 'monaco-editor/features/toggleTabFocusMode/register';
import 'monaco-editor/features/wordOperations/register';
import 'monaco-editor/languages/definitions/cpp/register';
import 'monaco-editor/languages/definitions/python/register';
import { hex } from '../../views/marks.ts';
import { palettes, type Theme } from '../../views/palette.ts';

self.MonacoEnvironment = { getWorker: () => new EditorWorker() };

monaco.languages.register({ id: 'notation' });
monaco.languages.setLanguageConfiguration('notation', {
  comments: { lineComment: '#' },
  brackets: [['(', ')']],
  autoClosingPairs: [{ open: '(', close: ')' }],
});
monaco.languages.setMonarchTokensProvider('notation', {
  tokenizer: {
    root: [
      [/(#|\/\/).*/, 'comment'],
      [/_?-?\d+/, 'number'],
      [/(Sw|o)\b/, 'keyword'],
      [/[A-Za-z]\w*(?=\s*[(<])/, 'keyword'],
      [/\w+/, 'identifier'],
    ],
  },
});

const syntax = {
  light: {
    comment: '616979',
    keyword: '3a4bb8',
    number: '9a4d0a',
    string: '20744a',
    line: '#f6f7f9',
    selection: '#d6defc',
  },
  dark: {
    comment: '858da0',
    keyword: '9fb0ff',
    number: 'e8b07a',
    string: '8fd0a8',
    line: '#1b1e26',
    selection: '#2f3a68',
  },
};

for (const theme of ['light', 'dark'] satisfies Theme[]) {
  const { line, selection, ...tokens } = syntax[theme];
  const { paper, ink, muted } = palettes[theme];
  monaco.editor.defineTheme(`cutescope-${theme}`, {
    base: theme === 'light' ? 'vs' : 'vs-dark',
    inherit: true,
    rules: [
      { token: '', foreground: hex(ink) },
      ...Object.entries(tokens).map(([token, foreground]) => ({ token, foreground })),
    ],
    colors: {
      'editor.background': hex(paper),
      'editor.foreground': hex(ink),
      'editor.lineHighlightBackground': line,
      'editor.lineHighlightBorder': line,
      'editor.selectionBackground': selection,
      'editorLineNumber.foreground': hex(muted),
      'editorLineNumber.activeForeground': hex(ink),
      'editorWidget.background': line,
      'scrollbar.shadow': '#00000000',
      'scrollbarSlider.background': `${hex(muted)}38`,
      ...Object.fromEntries([1, 2, 3].map((depth) => [`editorBracketHighlight.foreground${depth}`, hex(ink)])),
    },
  });
}

export { monaco };
