import type { HelpEntry } from '../../machine/report.ts';
import { isUnnamed, namedAt } from '../../service/choice.ts';
import { code, prose, valueHelp } from '../../service/hover.ts';
import { reportHere } from '../state/files.ts';
import { useStore } from '../state/store.ts';
import { monaco } from './monaco.ts';

// Completion and hover help.

const languages = ['cpp', 'python', 'notation'];
const { CompletionItemKind } = monaco.languages;

const completionKinds: Record<HelpEntry['kind'], monaco.languages.CompletionItemKind> = {
  function: CompletionItemKind.Function,
  method: CompletionItemKind.Method,
  type: CompletionItemKind.Class,
  atom: CompletionItemKind.Struct,
  constant: CompletionItemKind.Constant,
};

/** The library's names that may stand after `before`, the line up to a word. */
async function namesAfter(model: monaco.editor.ITextModel, before: string): Promise<readonly HelpEntry[]> {
  const { help } = useStore.getState();
  if (model.getLanguageId() !== 'python') return help;
  return (await import('../../languages/python/builtins/names.ts')).namesAfter(before, model.getValue(), help);
}

export function registerAssistance(): monaco.IDisposable[] {
  const hover = monaco.languages.registerHoverProvider(languages, {
    async provideHover(model, position) {
      const word = model.getWordAtPosition(position);
      if (!word) return undefined;
      const help = await namesAfter(model, model.getLineContent(position.lineNumber).slice(0, word.startColumn - 1));
      const { current } = useStore.getState();
      const report = reportHere(useStore.getState());
      const { lineNumber: line } = position;
      const binding = report && namedAt(report, { line, word: word.word }, current);
      const entries = help.filter((entry) => entry.name === word.word);
      const isCalled = /^\s*[(<]/.test(model.getLineContent(line).slice(word.endColumn - 1));
      const isValue = binding && (entries.length === 0 || (binding.line <= line && !isCalled));
      const contents = isValue
        ? valueHelp(binding, report.thread)
        : entries.flatMap((entry) => [
            code(entry.signature, model.getLanguageId() === 'python' ? 'python' : 'cpp'),
            prose(entry.text),
          ]);
      return {
        contents: contents.map((value) => ({ value })),
        range: new monaco.Range(line, word.startColumn, line, word.endColumn),
      };
    },
  });
  const completion = monaco.languages.registerCompletionItemProvider(languages, {
    triggerCharacters: ['.'],
    async provideCompletionItems(model, position) {
      const { report } = useStore.getState();
      const { startColumn, endColumn } = model.getWordUntilPosition(position);
      const range = new monaco.Range(position.lineNumber, startColumn, position.lineNumber, endColumn);
      const before = model.getLineContent(position.lineNumber).slice(0, startColumn - 1);
      if (/\b\d+\.$/.test(before)) return { suggestions: [] };
      const isMember = /(\.|->)$/.test(before);
      const own = new Map(isMember ? [] : report?.bindings.filter((b) => !isUnnamed(b)).map((b) => [b.name, b.text]));
      const names = [...own].map(([name, detail]) => {
        return {
          label: name,
          insertText: name,
          detail,
          kind: CompletionItemKind.Variable,
          sortText: `0${name}`,
          range,
        };
      });
      const library = (await namesAfter(model, before))
        .filter((entry) => model.getLanguageId() === 'python' || (entry.kind === 'method') === isMember)
        .map(({ name, kind, signature, text }) => ({
          label: name,
          insertText: name,
          detail: signature,
          documentation: { value: prose(text) },
          kind: completionKinds[kind],
          sortText: `1${name}`,
          range,
        }));
      return { suggestions: [...names, ...library] };
    },
  });
  return [hover, completion];
}
