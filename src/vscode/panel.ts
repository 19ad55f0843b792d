import { ColorThemeKind, type TextEditor, Uri, type WebviewPanel, commands, window } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { OPEN_COMMAND, PICTURE, type Panel, type PanelRequest, type View } from '../lsp/messages.ts';
import { hex } from '../views/marks.ts';
import { type Theme, palettes } from '../views/palette.ts';
import { Latest } from './latest.ts';
import type { FromPage, ToPage } from './page-messages.ts';

const NOTHING = 'Put the cursor on a layout, a tensor or a memory access in a kernel to see its picture.';

export function themeInUse(): Theme {
  return [ColorThemeKind.Dark, ColorThemeKind.HighContrast].includes(window.activeColorTheme.kind) ? 'dark' : 'light';
}

/** The panel beside the text, which shows the picture at the cursor. */
export class PicturePanel {
  private host?: WebviewPanel;
  private editor?: TextEditor;
  private view: View = {};
  private width?: number;
  private shown?: Panel;
  private readonly latest = new Latest();

  constructor(
    private readonly client: LanguageClient,
    private readonly home: Uri,
  ) {}

  /** False if it is not open. */
  reveal(): boolean {
    this.host?.reveal(undefined, true);
    return this.host !== undefined;
  }

  adopt(host: WebviewPanel): void {
    const { webview } = (this.host = host);
    const folder = Uri.joinPath(this.home, 'page');
    const address = (name: string): string => webview.asWebviewUri(Uri.joinPath(folder, name)).toString();
    webview.options = { enableScripts: true, localResourceRoots: [folder] };
    webview.html = `<!doctype html><html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src blob:; style-src ${webview.cspSource}; script-src ${webview.cspSource}">
<link rel="stylesheet" href="${address('page.css')}"><body><script src="${address('page.js')}"></script>`;
    webview.onDidReceiveMessage((message: FromPage) => {
      if (message.kind === 'open') return commands.executeCommand(OPEN_COMMAND, this.shown?.place);
      if (message.kind === 'view') this.view = message.view;
      else this.width = message.width;
      return this.update();
    });
    host.onDidDispose(() => (this.host = undefined));
  }

  follow(editor: TextEditor | undefined): Promise<void> {
    this.editor = editor;
    return this.update();
  }

  async update(): Promise<void> {
    const { editor, client } = this;
    if (!this.host?.visible) return;
    const request: PanelRequest | undefined = editor && {
      ...this.view,
      width: this.width,
      uri: client.code2ProtocolConverter.asUri(editor.document.uri),
      position: client.code2ProtocolConverter.asPosition(editor.selection.active),
      theme: themeInUse(),
    };
    const outcome = await this.latest.ask(
      async (token) =>
        request && client.isRunning() ? client.sendRequest<Panel | null>(PICTURE, request, token) : null,
      () => this.post({ kind: 'busy' }),
    );
    if (!outcome) return;
    const panel = (this.shown = 'value' in outcome ? (outcome.value ?? undefined) : undefined);
    if (panel) this.post({ kind: 'picture', panel, paper: hex(palettes[themeInUse()].paper) });
    else
      this.post({
        kind: 'blank',
        text: 'error' in outcome ? `The picture could not be made: ${outcome.error}` : NOTHING,
      });
  }

  dispose(): void {
    this.host?.dispose();
  }

  private post(message: ToPage): void {
    void this.host?.webview.postMessage(message);
  }
}
