import { test as base, expect, type Locator, type Page } from '@playwright/test';

/** The page, as a user works it. */
export class Workbench {
  readonly editor: Locator;
  readonly drawing: Locator;

  constructor(readonly page: Page) {
    this.editor = page.locator('.view-lines').first();
    this.drawing = page.getByRole('application').last();
  }

  async open(address = '/'): Promise<void> {
    await this.page.goto(address);
    await expect(this.editor).toBeVisible();
    await this.settled();
  }

  async settled(): Promise<void> {
    await expect(this.page.getByRole('region', { name: 'Pictures' })).toHaveAttribute('aria-busy', 'false');
  }

  async paste(text: string): Promise<void> {
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await this.page.locator('.editor').click();
    await this.page.keyboard.press('ControlOrMeta+a');
    await this.page.keyboard.press('ControlOrMeta+v');
    await this.settled();
  }

  async example(title: string): Promise<void> {
    await this.page.getByRole('button', { name: 'Examples' }).click();
    await this.page.getByRole('menuitem', { name: title }).first().click();
    await this.settled();
  }

  async turnTo(name: string): Promise<void> {
    await this.page.getByRole('navigation', { name: 'Pages' }).getByRole('button', { name }).click();
  }

  line(text: string): Locator {
    return this.editor.locator('.view-line', { hasText: text });
  }

  /** All of the editor's text, by way of the clipboard. */
  async text(): Promise<string> {
    await this.page.locator('.editor').click();
    await this.page.keyboard.press('ControlOrMeta+a');
    await this.page.keyboard.press('ControlOrMeta+c');
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  value(name: string): Locator {
    return this.page.locator(`.value[data-name="${name}"]`).last();
  }

  pane(name: string): Locator {
    return this.page.getByRole('article', { name: `Picture of ${name}`, exact: true });
  }

  async show(name: string): Promise<void> {
    await this.value(name).click();
    await expect(this.pane(name)).toBeVisible();
  }

  /** Moves the pointer onto a label of a small picture. */
  async pointAt(label: string, nth = 0): Promise<void> {
    await this.drawing.getByText(label, { exact: true }).nth(nth).hover({ force: true });
  }

  async clickHere(): Promise<void> {
    await this.page.mouse.down();
    await this.page.mouse.up();
  }

  /** The readout's fields, by label. */
  async readout(within: Locator | Page = this.page): Promise<Record<string, string>> {
    const fields = within.getByRole('status', { name: 'Readout' }).last().locator('dl > div');
    return Object.fromEntries(
      await fields.evaluateAll((all) => all.map((field) => [...field.children].map((part) => part.textContent))),
    );
  }

  /** Points at a spot of any picture, given in fractions of its size, and reads the cell there. */
  async readAt(across: number, down: number): Promise<{ row: number; column: number; fields: Record<string, string> }> {
    const box = await this.drawing.boundingBox();
    if (!box) throw new Error('There is no picture.');
    await this.page.mouse.move(0, 0);
    await this.page.mouse.move(box.x + box.width * across, box.y + box.height * down);
    await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    const fields = await this.readout();
    expect(fields).toHaveProperty('Coordinate');
    const [row, column] = fields.Coordinate.slice(1, -1).split(',').map(Number);
    return { row, column, fields };
  }
}

/** Every test also fails on an uncaught error, or on a request that leaves the app's own server. */
export const test = base.extend<{ bench: Workbench }>({
  bench: async ({ page, baseURL }, use) => {
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('request', (request) => new URL(request.url()).origin !== baseURL && faults.push(request.url()));
    const bench = new Workbench(page);
    await bench.open();
    await use(bench);
    expect(faults).toEqual([]);
  },
});

/** Thread t holds the cells (t % 4 + 4 i, t / 4 + 2 j) of a row-major 8×8 tile, as its value i + 2 j. */
export const kernel = `#include <cute/tensor.hpp>
using namespace cute;

__global__ void stage() {
  __shared__ float buffer[64];
  Tensor sA = make_tensor(make_smem_ptr(buffer), Layout<Shape<_8, _8>, Stride<_8, _1>>{});
  Tensor tAsA = local_partition(sA, Layout<Shape<_4, _2>>{}, threadIdx.x);
  Tensor tBsA = local_partition(sA, Layout<Shape<_1, _8>>{}, threadIdx.x);
}

int main() {
  printf("launching\\n");
  stage<<<1, 8>>>();
}
`;
