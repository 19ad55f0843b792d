import { inflateSync } from 'node:zlib';
import { type BrowserContext, expect, type Page, test } from '@playwright/test';
import fc from 'fast-check';
import type { Workspace } from '../src/app/state/workspace.ts';
import { Workbench } from './workbench.ts';

// A model of what a user with two tabs expects, held against the app through random edits, pastes, drops, links and reloads.

/** Each file is a list of marks, each of which is one line. */
interface Content {
  readonly files: Readonly<Record<string, readonly string[]>>;
  readonly macro?: string;
}

interface Tab {
  readonly bench: Workbench;
  content?: Content;
}

const textOf = (marks: readonly string[]): string => marks.map((mark) => `int ${mark} = 1;\n`).join('');
const marksIn = (text: string): string[] => text.match(/mark\d+/g) ?? [];

/** Opens the Share button's link, and checks that the notice names every file in it. */
async function shared(page: Page): Promise<{ link: string; content: Content }> {
  await page.getByRole('button', { name: 'Share', exact: true }).click();
  const link = await page.getByLabel('Share link').inputValue();
  const { text, options }: Workspace = JSON.parse(
    String(inflateSync(Buffer.from(link.split('state=')[1], 'base64url'))),
  );
  const texts = { [options.file ?? '']: text, ...options.files };
  const named = await page.getByRole('list', { name: 'Files in the link' }).getByRole('listitem').allTextContents();
  expect(named.toSorted()).toEqual(options.files ? Object.keys(texts).toSorted() : []);
  await page.getByRole('button', { name: 'Dismiss' }).click();
  const files = Object.fromEntries(Object.entries(texts).map(([file, own]) => [file, marksIn(own)]));
  return { link, content: { files, macro: options.defines?.[0] } };
}

class Session {
  private marks = 0;
  /** Every content that a tab left behind, or has now. */
  private readonly owed: Content[] = [];
  private newest?: Content;
  private readonly tabs: Tab[] = [];

  constructor(private readonly context: BrowserContext) {}

  private mark = (): string => `mark${this.marks++}`;

  private show(tab: Tab, content: Content): void {
    this.owed.push((this.newest = tab.content = content));
  }

  private async open(index: number): Promise<Tab> {
    const bench = new Workbench(await this.context.newPage());
    await bench.open();
    return (this.tabs[index] = { bench, content: this.newest });
  }

  async act(index: number, action: Action): Promise<void> {
    const tab = this.tabs[index] ?? (await this.open(index));
    const { bench, content } = tab;
    const { page } = bench;
    await page.bringToFront();
    if (action === 'paste' || !content) {
      const marks = [this.mark(), this.mark()];
      await bench.paste(textOf(marks));
      this.show(tab, { files: { '': marks } });
    } else if (action === 'edit') {
      const [file, mark] = [Object.keys(content.files).at(-1) ?? '', this.mark()];
      if (file) await page.getByRole('tab', { name: file }).click();
      await page.locator('.editor').click();
      await page.keyboard.press('ControlOrMeta+End');
      await page.keyboard.insertText(textOf([mark]));
      this.show(tab, { ...content, files: { ...content.files, [file]: [...content.files[file], mark] } });
    } else if (action === 'input') {
      const macro = `${this.mark().toUpperCase()}=1`;
      await page.getByRole('tab', { name: 'Inputs' }).click();
      await page.getByLabel('Macros').fill(macro);
      // Typing over a field is the user's own choice to lose its value.
      this.owed.forEach((old, i) => old.macro === content.macro && (this.owed[i] = { files: old.files }));
      this.show(tab, { ...content, macro });
    } else if (action === 'drop') {
      const files = { 'main.cu': [this.mark(), this.mark()], 'private.h': [this.mark()] };
      const dataTransfer = await page.evaluateHandle(
        (texts) => {
          const transfer = new DataTransfer();
          for (const [name, text] of texts) transfer.items.add(new File([text], name));
          return transfer;
        },
        Object.entries(files).map(([name, marks]) => [name, textOf(marks)]),
      );
      await bench.editor.dispatchEvent('drop', { dataTransfer });
      await expect(bench.editor).toContainText(new RegExp(Object.values(files).flat().join('|')));
      this.show(tab, { files });
    } else if (action === 'link') {
      const other = this.tabs[1 - index];
      const source = other?.content ? other : tab;
      const { link } = await shared(source.bench.page);
      await page.bringToFront();
      await page.goto(link);
      await expect(page.getByText('Opened the link')).toBeVisible();
      this.show(tab, source.content ?? content);
    } else if (action === 'click') await page.getByRole('tab', { name: 'Output' }).click();
    else if (action === 'reload') await bench.open();
    else {
      await Promise.all([page.waitForEvent('close'), page.close({ runBeforeUnload: true })]);
      await this.open(index);
    }
    // After typing, the next step comes at once. Playwright keeps every page focused, so the blur is sent by hand.
    if (action !== 'edit' && action !== 'input')
      expect((await shared(this.tabs[index].bench.page)).content).toEqual(this.tabs[index].content);
    else await page.evaluate(() => dispatchEvent(new Event('blur')));
  }

  /** Every content that was ever shown is part of a version that the Workspaces dialog opens. */
  async expectNothingLost(): Promise<void> {
    const { bench } = await this.open(0);
    const found: Content[] = [];
    const dialog = bench.page.getByRole('dialog');
    const rows = dialog.getByRole('list', { name: 'Your workspaces' }).locator('> li');
    for (let row = 0, version = 0, rowCount = 1; row < rowCount;) {
      await bench.page.getByRole('button', { name: 'Workspaces' }).click();
      const history = rows.nth(row).getByRole('button', { name: /^History/ });
      if (await history.isEnabled()) await history.click();
      const versions = rows.nth(row).locator((await history.isEnabled()) ? 'ol button' : '.workspaces-name');
      const versionCount = await versions.count();
      rowCount = await rows.count();
      await versions.nth(version).click();
      await expect(dialog).toHaveCount(0);
      found.push((await shared(bench.page)).content);
      [row, version] = version + 1 < versionCount ? [row, version + 1] : [row + 1, 0];
    }
    const holds = (version: Content, { files, macro }: Content): boolean =>
      (macro === undefined || version.macro === macro) &&
      Object.entries(files).every(([file, marks]) => marks.every((mark) => version.files[file]?.includes(mark)));
    expect(this.owed.filter((content) => !found.some((version) => holds(version, content)))).toEqual([]);
  }
}

const actions = ['edit', 'edit', 'input', 'paste', 'drop', 'link', 'click', 'reload', 'reopen'] as const;
type Action = (typeof actions)[number];
const steps = fc.array(fc.tuple(fc.nat(1), fc.constantFrom(...actions)), { minLength: 24, maxLength: 24 });

for (const [i, sequence] of fc.sample(steps, { seed: 5, numRuns: 2, unbiased: true }).entries())
  test(`no text or input is lost, and nothing unseen is shared (${i + 1})`, async ({ context }) => {
    test.slow();
    const session = new Session(context);
    for (const [tab, action] of sequence) await test.step(`${action} in tab ${tab}`, () => session.act(tab, action));
    await session.expectNothingLost();
  });
