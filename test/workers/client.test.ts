import { afterEach, expect, test, vi } from 'vitest';
import { inspect } from '../../src/service/inspection.ts';
import { createClient } from '../../src/workers/client.ts';
import type { Connect, RemoteEngine } from '../../src/workers/connection.ts';
import { createEngine } from '../../src/workers/engine.ts';

afterEach(() => vi.useRealTimers());

/** Workers in this process. The text `spin` runs until it is cancelled; `hang` leaves its worker deaf. */
function workers() {
  const started: { crash: (reason: string) => void; closed: boolean }[] = [];
  const connect: Connect = (crash) => {
    const worker = { crash, closed: false };
    started.push(worker);
    let deaf = false;
    const local = createEngine(
      function* (text, options) {
        while (text === 'spin') yield;
        return yield* inspect(text, options);
      },
      () => [],
    );
    const answer = async <T>(reply: () => T | Promise<T>): Promise<T> => (deaf ? new Promise(() => {}) : reply());
    const engine: RemoteEngine = {
      run: (id, text, options) => ((deaf ||= text === 'hang'), answer(() => local.run(id, text, options))),
      report: (id, thread) => answer(() => local.report(id, thread)),
      picture: (id, request) => answer(() => local.picture(id, request)),
      banks: (id, request) => answer(() => local.banks(id, request)),
      fixes: (id) => answer(() => local.fixes(id)),
      follow: (id, request) => answer(() => local.follow(id, request)),
      help: () => answer(local.help),
      ping: () => answer(local.ping),
    };
    return { engine, close: () => (worker.closed = true) };
  };
  return { client: createClient(connect), started };
}

test('a newer run cancels an older one', async () => {
  const { client, started } = workers();
  const older = client.start('spin', {}).report(0);
  const newer = await client.start('a = (4,8):(1,4)', {}).report(0);
  expect([await older, newer?.bindings[0].name, started.length]).toEqual([null, 'a', 1]);
});

test('a replaced run gives no picture of the newer text', async () => {
  const { client } = workers();
  const older = client.start('a = 4:1', {});
  await older.report(0);
  await client.start('b = 8:1', {}).report(0);
  expect(await older.picture({ binding: 0 })).toBeNull();
});

test('after a crash, the run is repeated on a new worker', async () => {
  const { client, started } = workers();
  const run = client.start('a = (4,8):(1,4)', {});
  await run.report(0);
  started[0].crash('out of memory');
  expect((await run.picture({ binding: 0 }))?.grids[0].columns.size).toBe(8);
  expect(started.map(({ closed }) => closed)).toEqual([true, false]);
});

test('an edit that waits behind a stuck run gets a new worker', async () => {
  vi.useFakeTimers();
  const { client } = workers();
  const stuck = client.start('hang', {}).report(0);
  const next = client.start('a = 4:1', {}).report(0);
  await vi.advanceTimersByTimeAsync(11_000);
  expect([await stuck, (await next)?.bindings[0].name]).toEqual([null, 'a']);
});

test('a text that hangs two workers fails', async () => {
  vi.useFakeTimers();
  const { client, started } = workers();
  const failure = expect(client.start('hang', {}).report(0)).rejects.toThrow('stopped answering');
  await vi.advanceTimersByTimeAsync(30_000);
  await failure;
  expect(started.map(({ closed }) => closed)).toEqual([true, true]);
});
