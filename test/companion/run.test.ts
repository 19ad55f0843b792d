import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test } from 'vitest';
import { JOB_LIMITS } from '../../src/protocol/requests.ts';
import { startCompanion } from '../support/companion.ts';
import { hasCompiler, needsCompiler, tools } from '../support/toolchain.ts';

const { folder, call, submit, follow, finish } = await startCompanion();

const program = (body: string) =>
  `#include <stdio.h>\n#include <unistd.h>\nint main(int argc, char** argv) {\n${body}\n}\n`;

/** It prints its own id, and that of a child which leaves its process group. */
const ENDLESS = program(`int child = fork();
if (child == 0) setsid(); else printf("%d %d\\n", getpid(), child);
for (;;) pause();`);

function isAlive(pid: string): boolean {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

const expectGone = (stdout: string) => expect.poll(() => stdout.trim().split(' ').map(isAlive)).toEqual([false, false]);

describe.skipIf(!hasCompiler)(`run${needsCompiler}`, () => {
  afterEach(() =>
    expect(readdirSync(join(folder, 'jobs')).filter((name) => name.startsWith('cutescope-'))).toEqual([]),
  );

  test('it gives the output and the exit status, and builds equal content once', async () => {
    const text = program('printf("%s %s\\n", WORD, argv[1]); fputs("aside", stderr); return 3;');
    const body = { text, options: { defines: ['WORD="$(echo a) `echo b`"'], args: ['; echo c'] }, flags: ['-O2'] };
    const [first, second] = [await finish('run', body), await finish('run', body)];
    for (const job of [first, second])
      expect(job).toMatchObject({
        state: 'done',
        result: { exitCode: 3 },
        stdout: '$(echo a) `echo b` ; echo c\n',
        stderr: 'aside',
      });
    expect([first, second].map(({ steps }) => steps.some((step) => step.startsWith('Compiling')))).toEqual([
      true,
      false,
    ]);
  });

  test('a changed header is a new build', async () => {
    const header = join(folder, 'answer.h');
    for (const answer of ['1', '22']) {
      writeFileSync(header, `#define ANSWER ${answer}`);
      const { stdout } = await finish('run', { text: `#include "${header}"\n${program('printf("%d", ANSWER);')}` });
      expect(stdout).toBe(answer);
    }
  });

  test('an error lands on its line, in the file that has it, and no name is a path', async () => {
    const files = { '../../outside.h': '\n  int broken() { return missing; }' };
    const job = await finish('run', {
      text: `#include "outside.h"\n${program('')}`,
      options: { file: '../main.cu', files },
    });
    expect(job).toMatchObject({
      state: 'failed',
      diagnostics: [{ severity: 'error', file: '../../outside.h', line: 2, column: 3 }],
    });
    expect(existsSync(join(folder, 'jobs/outside.h'))).toBe(false);
  });

  test.each([
    [
      'a function template',
      '#include <cstdio>\ntemplate <class T, int kStages>\nvoid report(T const* data, int n) { printf("%d %d %d %g", int(sizeof(T)), kStages, n, data[n]); }',
      { T: 'double', n: '7' },
      '8 3 7 0',
    ],
    [
      'a struct of parameters',
      '#include <cstdio>\nnamespace ns {\nstruct Params { long rows; float scale; };\nvoid report(Params const& p) { printf("%ld %g", p.rows * kWidth, p.scale); }\n}',
      { kWidth: '2' },
      '1024 1',
    ],
    ['a fragment', '#include <cstdio>\nint twice = 2 * count;\nprintf("%d", twice);', { count: '21' }, '42'],
  ])('%s gets a harness from the Inputs', async (_name, text, lets, stdout) => {
    expect(await finish('run', { text, options: { lets } })).toMatchObject({
      stdout,
      harness: expect.stringContaining('int main()'),
    });
  });

  test.skipIf(process.platform !== 'linux')('jobs wait their turn, and a cancelled one leaves no process', async () => {
    const ids = [await submit('run', { text: ENDLESS })];
    while (ids.length <= JOB_LIMITS.waiting) ids.push(await submit('run', { text: ENDLESS }));
    expect((await call('POST', 'jobs/run', { text: ENDLESS })).status).toBe(429);
    expect(await (await call('GET', `jobs/${ids[2]}`)).json()).toMatchObject({
      state: 'queued',
      step: 'Waiting for 2 jobs',
    });
    for (const id of ids.slice(1)) await call('DELETE', `jobs/${id}`);
    const { state, stdout } = await follow(ids[0], () => void call('DELETE', `jobs/${ids[0]}`));
    expect(state).toBe('cancelled');
    await expectGone(stdout);
    expect(await follow(ids[1])).toMatchObject({ state: 'cancelled', stdout: '' });
  });

  test('a job is stopped at its limit of time', async () => {
    expect(await finish('run', { text: ENDLESS, seconds: 1 })).toMatchObject({
      state: 'failed',
      error: expect.stringContaining('1 second'),
    });
  });

  test('a job is stopped at its limit of output', async () => {
    const { error, stdout } = await finish('run', { text: program('for (;;) printf("%999d\\n", 0);') });
    expect([error, stdout.length]).toEqual([expect.stringContaining('printed more than 1 MB'), JOB_LIMITS.outputBytes]);
  });

  test('a crash is named', async () => {
    const { result } = await finish('run', { text: program('__builtin_abort();') });
    expect(result).toEqual({ exitCode: null, signal: 'SIGABRT' });
  });
});

test.skipIf(!tools.python)(
  `Python runs as a script, and its error lands on its line${tools.python ? '' : ' (skipped: there is no Python)'}`,
  async () => {
    const options = {
      file: 'main.py',
      files: { 'helper.py': 'def half(n):\n    return n // 0\n', '../outside.py': '' },
      args: ['8'],
    };
    const job = await finish('run', {
      text: 'import sys\nimport helper\nprint(sys.argv[1])\nhelper.half(8)\n',
      options,
    });
    const diagnostics = [{ file: 'helper.py', line: 2, message: expect.stringContaining('ZeroDivisionError') }];
    expect(job).toMatchObject({ stdout: '8\n', result: { exitCode: 1 }, diagnostics });
    expect(existsSync(join(folder, 'jobs/outside.py'))).toBe(false);
  },
);
