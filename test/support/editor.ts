import { spawn } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import {
  type CodeAction,
  type CodeLens,
  type Diagnostic,
  type Hover,
  type InlayHint,
  type PublishDiagnosticsParams,
  type Range,
  type WorkspaceEdit,
  createMessageConnection,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';

const CAPABILITIES = {
  workspace: { workspaceEdit: { documentChanges: true } },
  window: { showDocument: { support: true } },
};
const EVERYTHING = { start: { line: 0, character: 0 }, end: { line: 1e6, character: 0 } };

export const uriOf = (path: string) => (path.startsWith('untitled:') ? path : pathToFileURL(path).href);

/** A small editor on the built language server. `command` is what follows `node`. */
export async function startEditor(command = ['dist/node/cli.js', 'lsp', '--stdio'], initialize: object = {}) {
  const server = spawn(process.execPath, command, { stdio: ['pipe', 'pipe', 'inherit'] });
  const connection = createMessageConnection(server.stdout, server.stdin);
  const documents = new Map<string, TextDocument>();
  const published: PublishDiagnosticsParams[] = [];
  const shown: string[] = [];
  const waiting = new Set<(params: PublishDiagnosticsParams) => void>();
  connection.onNotification('textDocument/publishDiagnostics', (params: PublishDiagnosticsParams) => {
    published.push(params);
    for (const tell of waiting) tell(params);
  });
  connection.onRequest('window/showDocument', ({ uri }: { uri: string }) => ({ success: shown.push(uri) > 0 }));
  connection.onRequest('window/showMessageRequest', ({ message }: { message: string }) => void shown.push(message));
  connection.listen();
  await connection.sendRequest('initialize', {
    processId: process.pid,
    rootUri: null,
    capabilities: CAPABILITIES,
    ...initialize,
  });
  await connection.sendNotification('initialized', {});

  /** The next diagnostics of a file that are for its present text. By default they are the final ones. */
  const next = (path: string, mayBePending = false) =>
    new Promise<Diagnostic[]>((resolve) => {
      const tell = ({ uri, version, diagnostics }: PublishDiagnosticsParams) => {
        if (uri !== uriOf(path) || version !== documents.get(uri)?.version) return;
        if (!mayBePending && diagnostics.some(({ code }) => code === 'pending')) return;
        waiting.delete(tell);
        resolve(diagnostics);
      };
      waiting.add(tell);
    });
  const ask = <T>(method: string, path: string, params: object = {}) =>
    connection.sendRequest<T>(method, { textDocument: { uri: uriOf(path) }, uri: uriOf(path), ...params });
  const textOf = (path: string) => documents.get(uriOf(path))!.getText();
  const rangeOf = (path: string, part: string): Range => {
    const [document, at] = [documents.get(uriOf(path))!, textOf(path).indexOf(part)];
    if (at < 0) throw new Error(`${path} lacks ${part}`);
    return { start: document.positionAt(at), end: document.positionAt(at + part.length) };
  };
  const change = (uri: string, contentChanges: { range: Range; text: string }[]) => {
    const document = documents.get(uri)!;
    TextDocument.update(document, contentChanges, document.version + 1);
    void connection.sendNotification('textDocument/didChange', {
      textDocument: { uri, version: document.version },
      contentChanges,
    });
  };

  return {
    server,
    connection,
    published,
    shown,
    next,
    ask,
    textOf,
    rangeOf,
    textAt: (path: string, range: Range) => documents.get(uriOf(path))!.getText(range),
    open(path: string, text: string, languageId = 'cuda-cpp') {
      const uri = uriOf(path);
      documents.set(uri, TextDocument.create(uri, languageId, 1, text));
      void connection.sendNotification('textDocument/didOpen', { textDocument: { uri, languageId, version: 1, text } });
      return next(path);
    },
    close(path: string) {
      documents.delete(uriOf(path));
      void connection.sendNotification('textDocument/didClose', { textDocument: { uri: uriOf(path) } });
    },
    replace: (path: string, part: string, text: string) => change(uriOf(path), [{ range: rangeOf(path, part), text }]),
    apply({ documentChanges = [] }: WorkspaceEdit) {
      for (const file of documentChanges) {
        if (!('edits' in file)) throw new Error('a fix only edits text');
        const [{ uri, version }, document] = [file.textDocument, documents.get(file.textDocument.uri)!];
        if (version !== document.version) throw new Error('the edit is for another version');
        const range = { start: EVERYTHING.start, end: document.positionAt(Infinity) };
        change(uri, [
          {
            range,
            text: TextDocument.applyEdits(
              document,
              file.edits.filter((edit) => 'newText' in edit),
            ),
          },
        ]);
      }
    },
    hints: (path: string) => ask<InlayHint[]>('textDocument/inlayHint', path, { range: EVERYTHING }),
    lenses: (path: string) => ask<CodeLens[]>('textDocument/codeLens', path),
    actions: (path: string, range: Range) =>
      ask<CodeAction[]>('textDocument/codeAction', path, { range, context: { diagnostics: [] } }),
    async hover(path: string, part: string) {
      const hover = await ask<Hover | null>('textDocument/hover', path, { position: rangeOf(path, part).start });
      return (hover?.contents as { value: string } | undefined)?.value;
    },
    async stop() {
      await connection.sendRequest('shutdown');
      await connection.sendNotification('exit');
      connection.dispose();
    },
  };
}

export type Editor = Awaited<ReturnType<typeof startEditor>>;
