import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { type Browser, type Page, chromium } from '@playwright/test';
import sirv from 'sirv';
import { BROWSER_FLAGS, findBrowser } from '../scripts/browser.js';
import { type Timed, besideCompiler } from './baseline.ts';
import { NOISE, show, showAgainstCompiler } from './figures.ts';
import { type HeapSize, heapOf } from './heap.ts';
import { longGemm } from './long-gemm.ts';
import { median } from './timing.ts';

const APP = 'dist/app';
const EDITS = 1000;
const ROUNDS = 5;
const PICTURES = '.pictures[aria-busy="false"] .drawing > *';

interface BrowserFigures {
  /** On a first visit, and with a C++ kernel in the editor. */
  readonly firstPictureBytes: readonly [number, number];
  /** With one GEMM launched, and with two. */
  readonly keyToPicture: readonly [Timed, Timed];
  readonly lines: number;
  /** The slowest frame but for one in twenty, for hover, pan and zoom. */
  readonly frames: readonly number[];
  /** After the warm-up, and after the edits. */
  readonly heaps: readonly [HeapSize, HeapSize];
}

/** With no text, a first visit. */
async function newPage(browser: Browser, text?: string, shown?: string): Promise<Page> {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, serviceWorkers: 'block' });
  const workspace = {
    name: 'bench.cu',
    text,
    options: {},
    shown: { value: { name: shown } },
    pins: [],
    selection: { thread: 0 },
    dock: 'inputs',
  };
  const record = { version: 1, workspace, earlier: [], preferences: { theme: 'light', columns: 0.5, rows: 0.76 } };
  if (text !== undefined)
    await context.addInitScript((json) => localStorage.setItem('cutescope', json), JSON.stringify(record));
  return context.newPage();
}

async function opened(browser: Browser, address: string, text: string, shown: string): Promise<Page> {
  const page = await newPage(browser, text, shown);
  await page.goto(address);
  await page.waitForSelector(PICTURES);
  await page.waitForSelector('.view-lines');
  return page;
}

/** Every script that was asked for, by the page or the worker, before the first picture stood in the page. */
async function firstPictureBytes(
  page: Page,
  address: string,
  requests: { path: string; time: number }[],
): Promise<number> {
  requests.length = 0;
  await page.addInitScript((selector) => {
    const note = (): unknown =>
      document.querySelector(selector) && (document.body.dataset.drawn ??= String(Date.now()));
    new MutationObserver(note).observe(document, { childList: true, subtree: true });
  }, '.drawing > *');
  await page.goto(address);
  const drawn = Number(await (await page.waitForSelector('body[data-drawn]')).getAttribute('data-drawn'));
  await page.context().close();
  const scripts = new Set(
    requests.filter(({ path, time }) => time <= drawn && path.endsWith('.js')).map(({ path }) => path),
  );
  return [...scripts].reduce((sum, path) => sum + gzipSync(readFileSync(join(APP, path))).length, 0);
}

/** Replaces the selected digit. Gives the time from the key's event to the end of the frame that holds the new picture. */
async function retype(page: Page, digit: string): Promise<number> {
  await page.evaluate(() => {
    const subtitle = (): string | null | undefined => document.querySelector('.pane > header code')?.textContent;
    const before = subtitle();
    const timed = new Promise<number>((resolve) => {
      const watch = ({ timeStamp }: Event): void => {
        const observer = new MutationObserver(() => {
          if (subtitle() === before) return;
          observer.disconnect();
          requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
        });
        observer.observe(document.body, { subtree: true, childList: true, characterData: true });
      };
      addEventListener('keydown', watch, { capture: true, once: true });
    });
    Object.assign(window, { timed });
  });
  await page.keyboard.press(digit);
  const time = await page.evaluate(() => (window as unknown as { timed: Promise<number> }).timed);
  await page.keyboard.press('Shift+ArrowLeft');
  return time;
}

/** Selects the last character of the first line, which must be the digit of a macro that changes the shown value. */
async function editable(browser: Browser, address: string, text: string, shown: string): Promise<Page> {
  const page = await opened(browser, address, text, shown);
  await page.locator('.editor').getByRole('textbox').focus();
  for (const key of ['ControlOrMeta+Home', 'End', 'Shift+ArrowLeft']) await page.keyboard.press(key);
  return page;
}

async function edits(page: Page, count: number): Promise<number[]> {
  const times: number[] = [];
  for (let i = 0; i < count; i++) times.push(await retype(page, '43'[i % 2]));
  return times;
}

const PARTITION = `__global__ void kernel(half_t* c) {
  auto mma = make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN{}, Layout<Shape<_4, _2>>{});
  Tensor gC = make_tensor(make_gmem_ptr(c), Layout<Shape<_256, _256>>{});
  Tensor tCgC = mma.get_slice(threadIdx.x).partition_C(gC);
}`;

/** Chromium's own count of the time in scripts, from one move to the end of the frame that it causes. */
async function frameTimes(page: Page): Promise<number[]> {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable');
  const inScripts = async (): Promise<number> => {
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
    const { metrics } = await session.send('Performance.getMetrics');
    return 1000 * (metrics.find(({ name }) => name === 'ScriptDuration')?.value ?? NaN);
  };
  const slowest = async (move: (i: number) => Promise<void>): Promise<number> => {
    const times: number[] = [];
    for (let i = 0, before = await inScripts(); i < 60; i++) {
      await move(i);
      times.push((await inScripts()) - before);
      before += times[i];
    }
    return times.toSorted((a, b) => a - b)[Math.floor(times.length * 0.95) - 1];
  };
  const { mouse } = page;
  const sweep = (i: number): Promise<void> => mouse.move(1250 - i * 6, 480 - i * 4);
  const hover = await slowest(sweep);
  const zoom = await slowest((i) => mouse.wheel(0, i < 45 ? -50 : 50));
  await sweep(0);
  await mouse.down();
  return [hover, await slowest(sweep), zoom];
}

async function measureBrowser(count: number): Promise<BrowserFigures> {
  const [gemm, both] = [longGemm(['pipelined']), longGemm(['pipelined', 'predicated'])];
  const [serve, requests] = [sirv(APP), [] as { path: string; time: number }[]];
  const server = createServer((request, response) => {
    requests.push({ path: request.url ?? '', time: Date.now() });
    serve(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const browser = await chromium.launch({ executablePath: findBrowser(), args: BROWSER_FLAGS });
  try {
    const bytes = [
      await firstPictureBytes(await newPage(browser), address, requests),
      await firstPictureBytes(await newPage(browser, gemm, 'tGsA'), address, requests),
    ] as const;
    const drawn = await opened(browser, address, PARTITION, 'tCgC');
    const frames = await frameTimes(drawn);
    await drawn.context().close();
    const timed = (page: Page, edited: number): Promise<Timed> =>
      besideCompiler(async () => median(await edits(page, edited / ROUNDS)), ROUNDS);
    const page = await editable(browser, address, gemm, 'tGsA');
    await edits(page, count / 10);
    const before = await heapOf(page);
    const withOne = await timed(page, count);
    const heaps = [before, await heapOf(page)] as const;
    await page.context().close();
    const busier = await editable(browser, address, both, 'tGsA');
    await edits(busier, count / 10);
    const keyToPicture = [withOne, await timed(busier, count / 5)] as const;
    return { firstPictureBytes: bytes, keyToPicture, lines: gemm.split('\n').length, frames, heaps };
  } finally {
    await browser.close();
    server.close();
  }
}

export async function benchBrowser(): Promise<void> {
  const { firstPictureBytes, keyToPicture, lines, frames, heaps } = await measureBrowser(EDITS);
  show(
    'JavaScript before the first picture, gzip',
    `${(firstPictureBytes[0] / 1000).toFixed(0)} kB`,
    'at most 300 kB',
    firstPictureBytes[0] <= 300_000,
  );
  show('the same with a C++ kernel in the editor', `${(firstPictureBytes[1] / 1000).toFixed(0)} kB`);
  showAgainstCompiler(`key press to new picture, a GEMM file of ${lines} lines`, keyToPicture[0], 50);
  showAgainstCompiler('the same with a second GEMM launched', keyToPicture[1], 100);
  ['hover', 'pan', 'zoom'].forEach((gesture, i) =>
    show(
      `script in a frame of ${gesture}, 256×256 cells`,
      `${frames[i].toFixed(1)} ms`,
      'at most 16 ms',
      frames[i] <= 16,
    ),
  );
  const megabytes = (part: keyof HeapSize): string =>
    `${heaps.map((heap) => (heap[part] / 1e6).toFixed(1)).join(', ')} MB`;
  show(`heap before and after ${EDITS} edits`, megabytes('data'), 'no growth', heaps[1].data <= NOISE * heaps[0].data);
  show('compiled code beside it', megabytes('code'));
}
