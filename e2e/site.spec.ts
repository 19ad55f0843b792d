import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect } from '@playwright/test';
import sirv from 'sirv';
import { Workbench, test } from './workbench.ts';

test('the built app works under a sub-path, and offline after the first visit', async ({ browser }) => {
  const serve = sirv('dist/app');
  const strays: string[] = [];
  const server = createServer((request, response) => {
    if (!request.url?.startsWith('/deep/er/'))
      return void (strays.push(request.url ?? ''), response.writeHead(404).end());
    request.url = request.url.slice('/deep/er'.length);
    serve(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const context = await browser.newContext({ serviceWorkers: 'allow' });
  try {
    const page = await context.newPage();
    context.on('request', (request) => !request.url().startsWith(origin) && strays.push(request.url()));
    const bench = new Workbench(page);
    await bench.open(`${origin}/deep/er/`);
    await page.waitForFunction(() => navigator.serviceWorker.controller !== null);
    server.close();
    server.closeAllConnections();

    await bench.open(`${origin}/deep/er/`);
    await expect(bench.drawing).toBeVisible();
    await bench.paste(
      'import cutlass.cute as cute\n\n@cute.jit\ndef main():\n    tile = cute.make_layout((4, 8))\n\nmain()\n',
    );
    await bench.show('tile');
    await bench.turnTo('Learn');
    await expect(page.getByRole('figure').first().getByRole('application')).toBeVisible();
    expect(strays).toEqual([]);
  } finally {
    server.close();
    await context.close();
  }
});

test('the policy lets no script in that the app did not bring', async ({ bench, page }) => {
  await expect(bench.drawing).toBeVisible();
  const refused = await page.evaluate(
    () =>
      new Promise((resolve) => {
        addEventListener('securitypolicyviolation', (event) => resolve(event.effectiveDirective));
        document.body.append(Object.assign(document.createElement('script'), { text: 'document.title = "ran"' }));
      }),
  );
  expect([refused, await page.title()]).toEqual(['script-src-elem', 'welcome.cute · cutescope']);
});

test('a crashed worker is replaced, with the text intact', async ({ bench, page }) => {
  await bench.paste('before = (4,8):(1,4)');
  const engine = page.workers().find((worker) => worker.url().includes('engine'))!;
  const closed = new Promise((resolve) => engine.once('close', resolve));
  await engine.evaluate(() => void setTimeout(() => reportError(new Error('crash'))));
  await closed;
  await page.keyboard.insertText('\nafter = 8:2');
  await bench.show('after');
  await expect(bench.drawing).toBeVisible();
  expect(await bench.text()).toBe('before = (4,8):(1,4)\nafter = 8:2');
});

test('two tabs each keep their own text, and each can reach the other’s', async ({ bench, page, context }) => {
  await bench.paste('first = 4:1');
  const other = new Workbench(await context.newPage());
  await other.open();
  await other.paste('second = 8:1');
  await other.page.reload();
  await expect(other.value('second')).toBeVisible();
  await page.bringToFront();
  await page.reload();
  await expect(bench.value('first')).toBeVisible();
  await other.page.close();
  await page.getByRole('button', { name: 'Workspaces' }).click();
  await expect(page.getByRole('dialog').getByRole('listitem')).toHaveText([/second/, /first/]);
});
