import { type Locator, type Page, expect } from '@playwright/test';
import config from '../playwright.config.ts';
import type { Plan } from '../src/gemm/plan.ts';
import { presetPlan } from '../src/gemm/presets.ts';
import { BROKEN, PLANS } from '../test/gemm/plans.ts';
import { expectAccessible } from './axe.ts';
import { field, typeNumber } from './gemm.ts';
import { type Workbench, test } from './workbench.ts';

const launchOptions = config.use?.launchOptions;
// SwiftShader takes seconds to compile the zeroing of workgroup memory, which the shaders do not rely on.
const flags = [
  '--enable-unsafe-webgpu',
  '--use-webgpu-adapter=swiftshader',
  '--enable-dawn-features=disable_workgroup_init',
];
test.use({ launchOptions: { ...launchOptions, args: [...(launchOptions?.args ?? []), ...flags] } });

const PATIENT = { timeout: 60_000 };
const SMALL = presetPlan('simt', { problem: [48, 40, 24], tile: [32, 32, 8] });

const outcome = (page: Page, kind: string): Locator => page.locator(`[data-kind="${kind}"]`);
const ownership = (page: Page): Locator => page.getByRole('list', { name: 'Ownership' });
const press = (page: Page, name: string | RegExp): Promise<void> => page.getByRole('button', { name }).click();

async function openRuns(bench: Workbench): Promise<void> {
  await bench.turnTo('GEMM');
  await bench.page.getByRole('tab', { name: 'Run' }).click();
  await bench.page.getByText('As JSON').click();
}

async function enter(page: Page, plan: Plan): Promise<void> {
  await field(page, 'The plan as JSON').fill(JSON.stringify(plan));
  await expect(page.getByRole('region', { name: 'GEMM' })).toHaveAttribute('aria-busy', 'false');
}

async function expectRight(page: Page): Promise<void> {
  await expect(outcome(page, 'faithful')).toContainText('Matches the reference', PATIENT);
  await expect(ownership(page)).toContainText(/All [1-9]\d* records .* are as predicted/);
  await expect(outcome(page, 'fast')).toContainText(
    /Matches the reference.*(FLOP\/s|too short).*timestamp queries/,
    PATIENT,
  );
}

test('both shaders match the reference, and the record matches the prediction', async ({ bench, page }) => {
  test.slow();
  await openRuns(bench);
  for (const [name, plan] of Object.entries(PLANS)) {
    await test.step(name, async () => {
      await enter(page, plan);
      await expect(outcome(page, 'fast')).toHaveCount(0);
      // The last block has the ragged edges.
      await typeNumber(page, 'Record block', '99');
      await press(page, 'Run both');
      await expectRight(page);
    });
  }
  await expectAccessible(page, '.gemm');
});

test('a broken layout gives a wrong result and a wrong record', async ({ bench, page }) => {
  await openRuns(bench);
  await enter(page, BROKEN);
  await expect(page.getByRole('group', { name: 'Operand A' })).toContainText('ldmatrix reads aligned rows');
  await press(page, 'Faithful only');
  await expect(outcome(page, 'faithful')).toContainText(/Wrong in \d+ of 1024 elements/, PATIENT);
  await expect(ownership(page)).toContainText('differ from the prediction');
  await expect(page.getByRole('tab', { name: /A fragments \d+ differ/ })).toBeVisible();
  await expect(page.getByRole('tab', { name: 'B fragments', exact: true })).toBeVisible();
});

test('the tiling of a kernel from the gallery runs', async ({ bench, page }) => {
  await bench.example('Pipelined GEMM');
  await page.getByRole('tab', { name: 'Inputs' }).click();
  await page.getByRole('textbox', { name: 'Arguments of main' }).fill('128 64 96');
  await expect(bench.value('M')).toContainText('128');
  await press(page, 'Run this tiling');
  await expect(page.getByText('The tiling of gemm_kernel.')).toBeVisible();
  await expect(field(page, 'A shared layout')).toHaveValue('Sw<2,3,3> o (8,32):(32,1)');
  await expect(field(page, 'Problem K')).toHaveValue('96');
  await expectRight(page);
});

test('a plan past a limit names it, and a lost device is replaced', async ({ bench, page }) => {
  await openRuns(bench);
  await enter(page, presetPlan('wgmma', { tile: [128, 256, 64] }));
  await press(page, 'Faithful only');
  await expect(outcome(page, 'faithful')).toContainText(
    '49152 bytes of workgroup memory, and maxComputeWorkgroupStorageSize is 32768',
  );

  const worker = page.workers().find((each) => each.url().includes('gpu.worker'))!;
  await worker.evaluate(() => {
    const { createBindGroup } = GPUDevice.prototype;
    GPUDevice.prototype.createBindGroup = function (this: GPUDevice, descriptor) {
      GPUDevice.prototype.createBindGroup = createBindGroup;
      this.destroy();
      return createBindGroup.call(this, descriptor);
    };
  });
  await enter(page, SMALL);
  await press(page, 'Run both');
  await expectRight(page);
  await expect(outcome(page, 'faithful')).toContainText('this run used a new one');
});

test('a sweep can be stopped, and its best plan is one click away', async ({ bench, page }) => {
  await openRuns(bench);
  await enter(page, { ...SMALL, problem: [64, 16, 512] });
  await page.getByRole('tab', { name: 'Sweep' }).click();
  await press(page, 'Start the sweep');
  await press(page, 'Stop');
  await expect(page.getByRole('progressbar')).toHaveCount(0);

  await press(page, 'Start the sweep');
  await expect(page.getByText('3 of 3 plans run')).toBeVisible(PATIENT);
  await expect(page.getByRole('img', { name: /Sweep.*32×32×8, padding: [\d.]+ .FLOP/ })).toBeVisible();
  await typeNumber(page, 'Tile M', '1024');
  await expect(field(page, 'Tile M')).toHaveValue('32');
  await typeNumber(page, 'Problem K', '256');
  await expect(page.getByText('The plan has changed since')).toBeVisible();
  await expect(page.getByRole('button', { name: /Use the best/ })).toHaveCount(0);
  await typeNumber(page, 'Problem K', '512');
  await press(page, /Use the best/);
  await expect(field(page, 'Tile M')).toHaveValue('32');
});
