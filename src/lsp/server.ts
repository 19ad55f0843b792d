import * as v from 'valibot';
import {
  type ClientCapabilities,
  CodeActionKind,
  type InitializeParams,
  type ServerCapabilities,
  TextDocumentSyncKind,
  TextDocuments,
  createConnection,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { VERSION } from '../companion/machine/version.ts';
import { appOpener } from './app.ts';
import { fileOf } from './buffers.ts';
import { diagnosticsIn } from './diagnostics.ts';
import { FixSearch } from './fix-search.ts';
import { codeLenses, inlayHints } from './hints.ts';
import { hoverAt } from './hover.ts';
import { CHANGED, OPEN_COMMAND, PICTURE, type PanelRequest, STATUS, type Settings } from './messages.ts';
import { panelAt, statusOf } from './panel.ts';
import { progressOn } from './progress.ts';
import { conflictsAt, quickFixes } from './quick-fixes.ts';
import { subjectOf } from './subject.ts';
import { Workspace } from './workspace.ts';

const CAPABILITIES: ServerCapabilities = {
  positionEncoding: 'utf-16',
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
  hoverProvider: true,
  inlayHintProvider: true,
  codeLensProvider: { resolveProvider: false },
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
  executeCommandProvider: { commands: [OPEN_COMMAND] },
};

const settingsSchema = v.nullish(
  v.object({
    hoverPictures: v.optional(v.picklist(['image', 'text'])),
    theme: v.optional(v.picklist(['light', 'dark'])),
  }),
  {},
);

/** The protocol cannot say that an editor shows no images. These would print the image's bytes. */
const IN_A_TERMINAL = /vim|helix|kakoune|eglot|emacs/i;

function rootsOf({ workspaceFolders, rootUri }: InitializeParams): string[] {
  const uris = workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
  return uris.filter((uri) => uri.startsWith('file:')).map(fileOf);
}

/** Serves one editor on standard input and output. The process ends when that closes. */
export function startLanguageServer(): void {
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new TextDocuments(TextDocument);
  const search = new FixSearch((message) => connection.window.showErrorMessage(`cutescope: ${message}`));
  let client: ClientCapabilities = {};
  let settings: Settings = {};

  function configure(given: unknown): void {
    const parsed = v.safeParse(settingsSchema, given);
    if (parsed.success) settings = { ...settings, ...parsed.output };
    else connection.window.showWarningMessage(`cutescope ignores its settings. ${v.summarize(parsed.issues)}`);
  }

  function publish(ids: ReadonlySet<string>): void {
    const { buffers, checks } = workspace;
    for (const id of ids)
      void connection.sendDiagnostics({
        uri: buffers.uriOf(id),
        version: buffers.get(id)?.version,
        diagnostics: diagnosticsIn(id, workspace),
      });
    if (checks.size === 0) return;
    void connection.sendNotification(CHANGED);
    if (![...checks.values()].every(({ answer, last }) => answer === last)) return;
    // An editor asks again by itself only for the file that was edited. One that fails to is no fault of ours.
    if (client.workspace?.inlayHint?.refreshSupport) connection.languages.inlayHint.refresh().catch(() => undefined);
    if (client.workspace?.codeLens?.refreshSupport)
      connection.sendRequest('workspace/codeLens/refresh').catch(() => undefined);
  }

  const workspace: Workspace = new Workspace({
    onAnswer: publish,
    onBusy: progressOn(connection),
  });

  connection.onInitialize((params) => {
    client = params.capabilities;
    workspace.roots = rootsOf(params);
    settings = { hoverPictures: IN_A_TERMINAL.test(params.clientInfo?.name ?? '') ? 'text' : 'image' };
    configure(params.initializationOptions);
    return { capabilities: CAPABILITIES, serverInfo: { name: 'cutescope', version: VERSION } };
  });
  connection.onDidChangeConfiguration((params) => configure(params.settings?.cutescope));
  documents.onDidChangeContent(({ document }) => workspace.set(document));
  documents.onDidClose(({ document }) => workspace.close(document.uri));

  connection.languages.inlayHint.on(async ({ textDocument, range }) => {
    const subject = await subjectOf(workspace, textDocument.uri);
    return subject ? inlayHints(subject, range) : [];
  });
  connection.onCodeLens(async ({ textDocument }) => {
    const subject = await subjectOf(workspace, textDocument.uri);
    return subject ? codeLenses(subject) : [];
  });
  connection.onHover(async ({ textDocument, position }) => {
    const subject = await subjectOf(workspace, textDocument.uri);
    return subject ? hoverAt(subject, position, settings) : null;
  });
  connection.onCodeAction(async (params, token) => {
    if (params.context.only?.includes(CodeActionKind.QuickFix) === false) return [];
    const subject = await subjectOf(workspace, params.textDocument.uri);
    if (!subject || token.isCancellationRequested || conflictsAt(subject, params).length === 0) return [];
    const groups = await search.groupsOf(subject.answer.snapshot);
    const can = {
      versionedEdits: !!client.workspace?.workspaceEdit?.documentChanges,
      disabledActions: !!client.textDocument?.codeAction?.disabledSupport,
    };
    return workspace.isCurrent(subject.answer) ? quickFixes(subject, params, groups, workspace.buffers, can) : [];
  });
  const openApp = appOpener(connection, workspace, () => !!client.window?.showDocument?.support);
  connection.onExecuteCommand(({ arguments: [place] = [] }) => openApp(place));
  connection.onRequest(PICTURE, async (request: PanelRequest, token) => {
    for (const mayBePartial of [true, false]) {
      const subject = await subjectOf(workspace, request.uri, mayBePartial);
      if (token.isCancellationRequested) break;
      const panel = subject && (await panelAt(subject, request));
      if (panel) return panel;
    }
    return null;
  });
  connection.onRequest(STATUS, async ({ uri }: { uri: string }) => {
    const id = workspace.buffers.idAt(uri);
    const answer = await workspace.answerAbout(id);
    return answer ? statusOf(answer, id) : null;
  });

  documents.listen(connection);
  connection.listen();
}
