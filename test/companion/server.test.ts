import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { startServer } from '../../src/companion/server.ts';

const folder = mkdtempSync(join(tmpdir(), 'cutescope-'));
mkdirSync(join(folder, 'app'));
writeFileSync(join(folder, 'app/index.html'), 'the app');
writeFileSync(join(folder, 'private.txt'), 'not served');
const { server, url } = await startServer(join(folder, 'app'), 0);
const { port, hash } = new URL(url);
const authorization = `Bearer ${hash.replace('#token=', '')}`;

afterAll(() => {
  server.close();
  rmSync(folder, { recursive: true });
});

test('it listens on loopback only', () => expect(server.address().address).toBe('127.0.0.1'));

test.each([
  ['the app needs no token', '/', {}, 200],
  ['the status needs the token', '/api/v1/status', { authorization }, 200],
  ['no token', '/api/v1/status', {}, 401],
  ['a wrong token', '/api/v1/status', { authorization: authorization.replace(/.$/, 'x') }, 401],
  ['another page', '/api/v1/status', { authorization, origin: 'http://localhost:1' }, 403],
  ['a name that is not a loopback one', '/', { host: 'cutescope.test' }, 403],
  ['an unknown route', '/api/v1/other', { authorization }, 404],
  ['a file outside the app', '/../private.txt', {}, 404],
])('%s', async (_name, path, headers, status) => {
  const [response] = await once(get({ host: '127.0.0.1', port, path, headers, agent: false }), 'response');
  response.resume();
  expect(response.statusCode).toBe(status);
});
