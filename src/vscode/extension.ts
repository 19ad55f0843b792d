import { type ExtensionContext, ViewColumn, commands, languages, window, workspace } from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';
import { CHANGED, type Settings } from '../lsp/messages.ts';
import { PicturePanel, themeInUse } from './panel.ts';
import { SHOW_COMMAND, StatusItem } from './status.ts';

const SOURCES = ['cuda-cpp', 'cpp', 'c', 'python', 'cute'].flatMap((language) =>
  ['file', 'untitled'].map((scheme) => ({ scheme, language })),
);

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const settings = (): Settings => ({ hoverPictures: 'image', theme: themeInUse() });
  const server = { module: context.asAbsolutePath('dist/node/cli.js'), args: ['lsp'], transport: TransportKind.stdio };
  const own = (client = new LanguageClient('cutescope', 'cutescope', server, {
    documentSelector: [...SOURCES, { scheme: 'file', pattern: '**/cutescope.json' }],
    initializationOptions: settings,
  }));
  const [panel, status] = [new PicturePanel(own, context.extensionUri), new StatusItem(own)];

  // While the focus is in the panel no text editor is active, and both stay with the last one.
  let followed = window.activeTextEditor;
  function follow(): void {
    const active = window.activeTextEditor;
    if (active && active.document.uri.scheme !== 'output') followed = active;
    const editor =
      followed && !followed.document.isClosed && languages.match(SOURCES, followed.document) > 0 ? followed : undefined;
    void panel.follow(editor);
    void status.follow(editor?.document);
  }

  context.subscriptions.push(
    panel,
    status,
    own.onNotification(CHANGED, follow),
    own.onDidChangeState(follow),
    window.onDidChangeActiveTextEditor(follow),
    workspace.onDidCloseTextDocument(follow),
    workspace.onDidChangeTextDocument(({ document }) => document === followed?.document && follow()),
    window.onDidChangeTextEditorSelection(({ textEditor }) => textEditor === followed && panel.update()),
    window.onDidChangeActiveColorTheme(async () => {
      await own.sendNotification('workspace/didChangeConfiguration', { settings: { cutescope: settings() } });
      follow();
    }),
    commands.registerCommand(SHOW_COMMAND, () => {
      if (!panel.reveal())
        panel.adopt(
          window.createWebviewPanel('cutescope', 'cutescope', { viewColumn: ViewColumn.Beside, preserveFocus: true }),
        );
    }),
    window.registerWebviewPanelSerializer('cutescope', {
      deserializeWebviewPanel: async (restored) => panel.adopt(restored),
    }),
  );
  await own.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
