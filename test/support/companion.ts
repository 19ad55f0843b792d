import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, vi } from 'vitest';
import { startServer } from '../../src/companion/server.ts';
import type { JobEvent } from '../../src/protocol/replies.ts';

/** A companion of the test's own, on loopback, with its cache and its jobs' folders in a folder that goes afterwards. */
export async function startCompanion() {
  const folder = mkdtempSync(join(tmpdir(), 'cutescope-test-'));
  for (const name of ['app', 'jobs']) mkdirSync(join(folder, name));
  writeFileSync(join(folder, 'app/index.html'), 'the app');
  beforeAll(() => void vi.stubEnv('CUTESCOPE_CACHE', join(folder, 'cache')).stubEnv('TMPDIR', join(folder, 'jobs')));
  const companion = await startServer(join(folder, 'app'), 0);
  afterAll(async () => {
    await companion.close();
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  const { origin, port, hash } = new URL(companion.url);
  const headers = { authorization: `Bearer ${hash.replace('#token=', '')}`, 'content-type': 'application/json' };
  const call = (method: string, route: string, body?: unknown) =>
    fetch(`${origin}/api/v1/${route}`, {
      method,
      headers,
      body: body === undefined ? undefined : JSON.stringify(body),
    });
  const submit = async (kind: string, body: unknown): Promise<string> => {
    const answer = await (await call('POST', `jobs/${kind}`, body)).json();
    if (!answer.id) throw new Error(answer.error);
    return answer.id;
  };

  /** Follows a job to its end. `onPrinted` is given all of its standard output so far. */
  async function follow(id: string, onPrinted?: (stdout: string) => void) {
    const seen = { stdout: '', stderr: '', compiler: '', steps: [] as string[] };
    let [job, rest] = [undefined, ''];
    for await (const chunk of (await call('GET', `jobs/${id}/events`)).body.pipeThrough(new TextDecoderStream())) {
      const lines = (rest + chunk).split('\n');
      rest = lines.pop();
      for (const event of lines.map((line) => JSON.parse(line) as JobEvent)) {
        if (event.type === 'job') seen.steps.push((job = event.job).step);
        else seen[event.stream] += event.text;
        if (event.type === 'output' && event.stream === 'stdout') onPrinted?.(seen.stdout);
      }
    }
    return { ...job, ...seen };
  }

  const finish = async (kind: string, body: unknown) => follow(await submit(kind, body));
  return { ...companion, folder, port, headers, call, submit, follow, finish };
}
