import { StatusBarAlignment, type TextDocument, ThemeColor, commands, window } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { STATUS, type Status } from '../lsp/messages.ts';
import { Latest } from './latest.ts';

export const SHOW_COMMAND = 'cutescope.showPicture';

const ICONS: Readonly<Record<NonNullable<Status['verdict']>, string>> = {
  clean: 'pass',
  conflicts: 'error',
  incomplete: 'question',
};
const MOST_GAPS = 8;

/** The verdict on the file in view, in the status bar. */
export class StatusItem {
  private readonly item = window.createStatusBarItem('cutescope', StatusBarAlignment.Left);
  private readonly latest = new Latest();
  private document?: TextDocument;

  constructor(private readonly client: LanguageClient) {
    Object.assign(this.item, { name: 'cutescope', command: SHOW_COMMAND });
  }

  async follow(document: TextDocument | undefined): Promise<void> {
    if (document !== this.document) this.item.hide();
    this.document = document;
    const uri = document && this.client.code2ProtocolConverter.asUri(document.uri);
    const outcome = await this.latest.ask(
      async (token) =>
        uri && this.client.isRunning() ? this.client.sendRequest<Status | null>(STATUS, { uri }, token) : null,
      () => this.show('loading~spin', 'Checking…', []),
    );
    if (!outcome) return;
    const status: Status | null =
      'error' in outcome ? { verdict: 'incomplete', text: 'Not checked', gaps: [outcome.error] } : outcome.value;
    void commands.executeCommand('setContext', 'cutescope.hasPictures', status !== null);
    if (!status) return this.item.hide();
    this.show(status.verdict ? ICONS[status.verdict] : 'table', status.text, status.gaps);
    if (status.verdict === 'conflicts') this.item.backgroundColor = new ThemeColor('statusBarItem.warningBackground');
  }

  dispose(): void {
    this.item.dispose();
  }

  private show(icon: string, text: string, gaps: readonly string[]): void {
    const more = gaps.length > MOST_GAPS ? [`and ${gaps.length - MOST_GAPS} more`] : [];
    this.item.text = `$(${icon}) ${text}`;
    this.item.tooltip = ['cutescope: show the picture', ...gaps.slice(0, MOST_GAPS), ...more].join('\n');
    this.item.backgroundColor = undefined;
    this.item.show();
  }
}
