import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startServer } from '../../src/companion/server.ts';
import { presetPlan } from '../../src/gemm/presets.ts';
import { JOB_LIMITS } from '../../src/protocol/requests.ts';
import { startCompanion } from '../support/companion.ts';

const { server, url, folder, port, headers, call } = await startCompanion();
const { authorization } = headers;
writeFileSync(join(folder, 'private.txt'), 'not served');

async function send(method: string, path: string, own: object, body?: string) {
  const sent = request({ host: '127.0.0.1', port, method, path, headers: { ...own }, agent: false });
  // The answer to a body that is too large comes before all of it is sent.
  const [response] = await once(sent.end(body), 'response');
  sent.on('error', () => undefined);
  response.resume();
  return response;
}

const jobCount = async () => (await (await call('GET', 'jobs')).json()).jobs.length;

test('it listens on loopback only', () => expect(server.address().address).toBe('127.0.0.1'));

test('each start has a token of its own', async () => {
  const other = await startServer(folder, 0);
  await other.close();
  expect(new URL(other.url).hash).not.toBe(new URL(url).hash);
});

test('no page can frame the app, or read an answer', async () => {
  expect((await send('GET', '/', {})).headers['x-frame-options']).toBe('DENY');
  expect((await send('GET', '/api/v1/status', headers)).headers).not.toHaveProperty('access-control-allow-origin');
});

test.each([
  ['the app needs no token', '/', {}, 200],
  ['the status needs the token', '/api/v1/status', { authorization }, 200],
  [
    'a tunnel may change the port',
    '/api/v1/status',
    { authorization, host: 'localhost:1', origin: 'http://localhost:1' },
    200,
  ],
  ['no token', '/api/v1/status', {}, 401],
  ['a wrong token', '/api/v1/status', { authorization: authorization.replace(/.$/, 'x') }, 401],
  ['a token in the query', `/api/v1/status?token=${authorization.slice(7)}`, {}, 401],
  ['the jobs need the token', '/api/v1/jobs', {}, 401],
  ['another page', '/api/v1/status', { authorization, origin: 'http://localhost:1' }, 403],
  ['a name that is not a loopback one', '/', { host: 'cutescope.test' }, 403],
  ['a name that only starts as one', '/', { host: 'localhost.cutescope.test' }, 403],
  ['an unknown route', '/api/v1/other', { authorization }, 404],
  ['an unknown version', '/api/v2/status', { authorization }, 404],
  ['an unknown job', '/api/v1/jobs/0123', { authorization }, 404],
  ['a job is not started by GET', '/api/v1/jobs/run', { authorization }, 405],
  ['a file outside the app', '/../private.txt', {}, 404],
])('%s', async (_name, path, own, status) => {
  expect((await send('GET', path, own)).statusCode).toBe(status);
});

const program = JSON.stringify({ text: 'int main() {}' });
const tooLarge = JSON.stringify({ text: ' '.repeat(JOB_LIMITS.bodyBytes) });

test.each([
  ['no token', { 'content-type': 'application/json' }, program, 401],
  ['another page', { ...headers, origin: 'http://cutescope.test' }, program, 403],
  ['a page with no origin', { ...headers, origin: 'null' }, program, 403],
  ['a rebound name', { ...headers, host: 'cutescope.test', origin: 'http://cutescope.test' }, program, 403],
  ['a form', { ...headers, 'content-type': 'text/plain' }, program, 415],
  ['a body that is not JSON', headers, '{', 400],
  ['a body that says it is too large', { ...headers, 'content-length': JOB_LIMITS.bodyBytes + 1 }, undefined, 413],
  ['a body that turns out too large', { ...headers, 'transfer-encoding': 'chunked' }, tooLarge, 413],
])('no job is started for %s', async (_name, own, body, status) => {
  expect((await send('POST', '/api/v1/jobs/run', own, body)).statusCode).toBe(status);
  expect(await jobCount()).toBe(0);
});

test.each([
  ['run', {}, 'text'],
  ['run', { text: '', command: 'ls' }, 'command'],
  ['run', { text: '', flags: ['-o', 'elsewhere'] }, 'the allowed flags are'],
  ['run', { text: '', flags: ['-Xcompiler=-wrapper,true'] }, 'flags.0'],
  ['run', { text: '', flags: ['-O3 -g'] }, 'flags.0'],
  ['run', { text: '', flags: ['-O3\n'] }, 'flags.0'],
  ['verify', { text: '', options: { arch: 'sm_80 -g' } }, 'options.arch'],
  ['verify', { text: '', options: { defines: ['A=1\n#define B'] } }, 'options.defines.0'],
  ['measure', { text: '', seconds: JOB_LIMITS.mostSeconds + 1 }, 'seconds'],
  ['probe', { atoms: Array(JOB_LIMITS.atoms + 1).fill('') }, 'atoms'],
  ['gemm', { plan: { ...presetPlan('mma'), alpha: '1); x(' } }, 'plan.alpha'],
])('%s refuses %j', async (kind, body, cause) => {
  const response = await call('POST', `jobs/${kind}`, body);
  expect([response.status, (await response.json()).error]).toEqual([400, expect.stringContaining(cause)]);
  expect(await jobCount()).toBe(0);
});

test('the status says of each tool where it is, or how to get it', async () => {
  const { name, tools, lacks } = await (await call('GET', 'status')).json();
  expect(name).toBe('cutescope');
  expect(tools.map(({ id }) => id)).toEqual(['gpu', 'driver', 'nvcc', 'compiler', 'ncu', 'cutlass', 'cublas', 'dsl']);
  for (const { found, advice } of tools) expect(Boolean(found)).toBe(!advice);
  expect(lacks.probe.includes('GPU')).toBe(!tools[0].found);
});
