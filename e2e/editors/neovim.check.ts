import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { expect, test } from '@playwright/test';
import { makeProject, skipWithout } from './project.ts';

for (const example of ['transpose-conflict.cu', 'ldmatrix-conflict.py'])
  test(`Neovim, set up as the docs say, cures the conflict of ${example}`, () => {
    skipWithout('nvim');
    const [file, home] = [join(makeProject(example), example), test.info().outputPath('home')];
    mkdirSync(home);
    symlinkSync(resolve('dist/node/cli.js'), join(home, 'cutescope'));
    writeFileSync(join(home, 'init.lua'), /```lua\n(.*?)```/s.exec(readFileSync('docs/editors.md', 'utf8'))![1]);
    const env = { HOME: home, PATH: home + delimiter + process.env.PATH };
    const args = ['--headless', '-n', '-u', join(home, 'init.lua'), '-l', 'e2e/editors/neovim.lua', file];
    expect(JSON.parse(execFileSync('nvim', args, { env, encoding: 'utf8' }))).toEqual({
      conflict: expect.stringMatching(/^bank conflict: /),
      hint: expect.stringMatching(/✕ \d+ wavefronts/),
      hover: expect.stringMatching(/\nlane +0 +1 .*\nbank /),
      fix: expect.stringMatching(/^Fix the conflicts on /),
    });
    expect(execFileSync('cutescope', ['banks', file], { env, encoding: 'utf8' })).toContain('no conflict');
  });
