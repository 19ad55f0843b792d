import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { inflateSync } from 'node:zlib';
import { type Page, expect, test } from '@playwright/test';
import { expectAccessible } from './axe.ts';
import { Workbench } from './workbench.ts';

// These start the built command on a folder, as a user does.

let top: string;
let companion: ChildProcess | undefined;

test.beforeEach(() => void (top = mkdtempSync(join(tmpdir(), 'cutescope-test-'))));
test.afterEach(async () => {
  if (companion?.kill()) await once(companion, 'exit');
  rmSync(top, { recursive: true });
});

function write(files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(top, path)), { recursive: true });
    writeFileSync(join(top, path), text);
  }
}

const read = (path: string) => readFileSync(join(top, path), 'utf8');
const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true });
const note = (page: Page, text: string | RegExp) => page.locator('.source-note', { hasText: text });

async function opened(page: Page, args: string[], more = ''): Promise<Workbench> {
  const command = [join(process.cwd(), 'dist/node/cli.js'), ...args, '--port', '0', '--no-open'];
  companion = spawn(process.execPath, command, { cwd: top });
  const bench = new Workbench(page);
  await bench.open(String((await once(companion.stdout!, 'data'))[0]).trim() + more);
  return bench;
}

const sizes = (rows: number) => `constexpr int kRows = ${rows};\n`;

const LAYOUTS = {
  'work/cutescope.json': '{\n  // Ours.\n  "include": ["lib"]\n}\n',
  'work/lib/sizes.h': sizes(4),
  'work/src/main.cu': `#include <cute/tensor.hpp>
#include "sizes.h"
using namespace cute;
template <int Columns> __global__ void stage() {
  auto other = make_layout(_2{});
  auto tile = make_layout(Shape<Int<kRows>, Int<Columns>>{});
}
`,
};

const CONFLICT = {
  'work/tile.cuh': '__global__ void stage() {\n  __shared__ float tile[32][32];\n  tile[threadIdx.x][0] = 1;\n}\n',
  'work/main.cu': '#include "tile.cuh"\nint main() {\n  stage<<<1, 32>>>();\n}\n',
};

test('a saved header is drawn again, also after a save by rename, and a lost one is named', async ({ page }) => {
  write(LAYOUTS);
  const bench = await opened(page, ['work', '--let', 'Columns=2'], '&line=6&name=tile');
  const cells = bench.pane('tile').getByRole('application');
  await expect(bench.pane('tile')).toContainText('(_4,_2):(_1,_4)');
  await expect(cells.getByText('11', { exact: true })).toHaveCount(0);
  write({ 'work/lib/sizes.h': sizes(6) });
  await expect(bench.pane('tile')).toContainText('(_6,_2):(_1,_6)');
  await expect(cells.getByText('11', { exact: true })).toHaveCount(1);
  write({ 'work/lib/.sizes.tmp': sizes(3) });
  renameSync(join(top, 'work/lib/.sizes.tmp'), join(top, 'work/lib/sizes.h'));
  await expect(bench.pane('tile')).toContainText('(_3,_2):(_1,_3)');

  rmSync(join(top, 'work/lib/sizes.h'));
  await expect(note(page, 'lib/sizes.h was deleted or moved')).toBeVisible();
  write({ 'elsewhere/sizes.h': sizes(7) });
  symlinkSync(join(top, 'elsewhere/sizes.h'), join(top, 'work/lib/sizes.h'));
  await expect(note(page, 'lib/sizes.h is a link that leaves the project')).toBeVisible();
  await expectAccessible(page, '.source-note');
  write({ 'work/cutescope.json': '{ "include": ["lib", "../elsewere"] }' });
  await expect(note(page, /cutescope.json:1:22: .*there is no folder/)).toBeVisible();
  write({ 'work/cutescope.json': '{ "include": ["lib", "../elsewhere"] }' });
  await expect(bench.value('tile')).toContainText('(_7,_2):(_1,_7)');
  await expect(page.locator('.source-note')).toHaveCount(0);
});

test('a fix is written on a click, and never over a newer file', async ({ page }) => {
  write(CONFLICT);
  const bench = await opened(page, ['work/main.cu']);
  async function applyFix(): Promise<void> {
    await page.getByRole('tab', { name: 'Fix' }).click();
    await button(page, 'Apply').click();
    await expect(bench.editor).toContainText('✓ 1 wavefront');
  }
  await page
    .getByRole('button', { name: /32 wavefronts, ideal 1$/ })
    .first()
    .click();
  await applyFix();
  await page.reload();
  await expect(note(page, 'Edited here: tile.cuh')).toBeVisible();
  expect(read('work/tile.cuh')).toBe(CONFLICT['work/tile.cuh']);

  const newer = `// Newer.\n${CONFLICT['work/tile.cuh']}`;
  write({ 'work/tile.cuh': newer });
  await expect(note(page, 'tile.cuh changed on disk')).toBeVisible();
  await expect(button(page, 'Save to disk')).toHaveCount(0);
  await expect(bench.editor).toContainText('✓ 1 wavefront');
  await button(page, 'Load from disk').click();
  await expect(bench.editor).toContainText('Newer');
  await button(page, 'Undo').click();
  await button(page, 'Load from disk').click();
  await expect(bench.editor).toContainText('Newer');
  await applyFix();
  await button(page, 'Save to disk').click();
  await expect(page.locator('.source-note')).toHaveCount(0);
  expect(read('work/tile.cuh')).not.toBe(newer);
  expect(read('work/tile.cuh')).toContain('// Newer.');
  await expect(bench.editor).toContainText('✓ 1 wavefront');
});

test('a save keeps a byte-order mark and line ends, and a deleted main file is not made again', async ({ page }) => {
  const path = 'my größe #1/k ü.cu';
  const text = `\ufeff// 😀\r\n${Object.values(CONFLICT)
    .join('')
    .replace(/#include.*\n/, '')
    .replaceAll('\n', '\r\n')}`;
  write({ [path]: text });
  const bench = await opened(page, [dirname(path)]);
  await bench.line('😀').click();
  await page.keyboard.press('End');
  await page.keyboard.type('!\n');
  await button(page, 'Save to disk').click();
  await expect.poll(() => read(path)).toBe(text.replace('😀', '😀!\r\n'));
  rmSync(join(top, path));
  await expect(note(page, 'k ü.cu was deleted or moved')).toBeVisible();
  await expect(bench.editor).toContainText('✕ 32 wavefronts');
  await expect(button(page, 'Save to disk')).toHaveCount(0);
});

test('a Python kernel follows the module that it imports', async ({ page }) => {
  const kernel = readFileSync('examples/ldmatrix-conflict.py', 'utf8').replace('stride=(64, 1)', 'stride=(PITCH, 1)');
  write({
    'work/.git/HEAD': '',
    'work/ops/sizes.py': 'PITCH = 64\n',
    'work/ops/k.py': `from ops.sizes import PITCH\n${kernel}`,
  });
  const bench = await opened(page, ['work']);
  await expect(bench.line('cute.copy(load_a')).toContainText('32 wavefronts, ideal 4');
  write({ 'work/ops/sizes.py': 'PITCH = 72\n' });
  await expect(bench.line('cute.copy(load_a')).toContainText("✓ 4 wavefronts, ideal 4");
});

test('the app writes its inputs to cutescope.json, and opens another file of the folder', async ({ page }) => {
  write({ ...LAYOUTS, 'work/plain.cute': 'plain = (5,3):(3,1)' });
  const bench = await opened(page, ['work']);
  await page.getByRole('textbox', { name: 'Value of Columns' }).fill('5');
  await button(page, 'Save to cutescope.json').click();
  await expect(page.locator('.source-note')).toHaveCount(0);
  expect(read('work/cutescope.json')).toMatch(/\/\/ Ours[^]*"src\/main.cu"[^]*"Columns": "5"/);
  await expect(bench.value('tile')).toContainText('(_4,_5)');

  await button(page, 'Files').click();
  await page.getByRole('menuitem', { name: 'plain.cute' }).click();
  await expect(bench.pane('plain')).toBeVisible();
  await page.goBack();
  write({ 'work/lib/sizes.h': sizes(2) });
  await expect(bench.value('tile')).toContainText('(_2,_5)');
});

const CUTLASS = {
  'cutlass/include/cute/tensor.hpp': '',
  'cutlass/include/cutlass/version.h': '#define CUTLASS_MAJOR 4\n#define CUTLASS_MINOR 1\n#define CUTLASS_PATCH 2\n',
  'cutlass/include/cutlass/own/inner.h': 'namespace cutlass { constexpr int kSecret = 21; }\n',
  'cutlass/include/cutlass/own/outer.h': `#include "cutlass/own/inner.h"
namespace cutlass {
__device__ void put(float* tile) {
  tile[threadIdx.x * 32] = kSecret;
}
}
`,
};

const ON_CUTLASS = `#include "cutlass/own/outer.h"
__global__ void stage() {
  __shared__ float tile[1024];
  int twice = 2 * cutlass::kSecret;
  cutlass::put(tile);
}
int main() { stage<<<1, 32>>>(); }
`;

async function expectHeaderOutsideTheLink(page: Page, bench: Workbench): Promise<void> {
  await expect(bench.line('int twice')).toContainText('42');
  await page.getByRole('tab', { name: /^Accesses/ }).click();
  await page
    .getByRole('button', { name: /outer\.h:4/ })
    .first()
    .click();
  await expect(note(page, 'Read-only')).toBeVisible();
  await bench.line('kSecret').click();
  await page.keyboard.type('typed');
  await expect(bench.editor).not.toContainText('typed');
  await button(page, 'Share').click();
  const [, state] = (await page.getByLabel('Share link').inputValue()).split('state=');
  const linked = String(inflateSync(Buffer.from(state, 'base64url')));
  expect(linked).toContain('int twice');
  expect(linked).not.toMatch(/kSecret = 21|inner\.h|\/CUTLASS\/|cutescope-test/);
}

test('the companion gives CUTLASS’s headers to a file on disk, and to a paste', async ({ page }) => {
  write({ ...CUTLASS, 'work/main.cu': ON_CUTLASS });
  const bench = await opened(page, ['work', '--cutlass', 'cutlass']);
  await expectHeaderOutsideTheLink(page, bench);
  const outer = 'cutlass/include/cutlass/own/outer.h';
  write({ [outer]: CUTLASS[outer].replace('* 32', '* 4') });
  await expect(bench.line('threadIdx.x * 4')).toContainText('✕ 4 wavefronts');
  await expect(page.getByRole('application', { name: /: 4 wavefronts/ })).toBeVisible();
  await bench.example('A first layout');
  await bench.paste(ON_CUTLASS.replace('2 *', '3 *'));
  await expect(bench.line('int twice')).toContainText('63');
});

test('with no companion the app names the header, and keeps a CUTLASS folder that it is given', async ({ page }) => {
  write(CUTLASS);
  const bench = new Workbench(page);
  await bench.open();
  await bench.paste(ON_CUTLASS);
  await expect(note(page, /cutlass\/own\/outer.h.*Drop a CUTLASS folder.*cutescope --cutlass/)).toBeVisible();
  const choosing = page.waitForEvent('filechooser');
  await button(page, 'Choose the folder…').click();
  await (await choosing).setFiles(join(top, 'cutlass'));
  await expect(page.getByText('now keeps the headers of CUTLASS 4.1.2')).toBeVisible();
  rmSync(join(top, 'cutlass'), { recursive: true });
  await page.reload();
  await expectHeaderOutsideTheLink(page, bench);
  await button(page, 'Files').click();
  await page.getByRole('menuitem', { name: 'Forget CUTLASS' }).click();
  await expect(note(page, 'Drop a CUTLASS folder')).toBeVisible();
});
