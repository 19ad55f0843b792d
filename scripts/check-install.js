// Installs the packed tarball and the committed tree's git URL into empty folders, and uses each as a newcomer would.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { tsImport } from 'tsx/esm/api';

const checkout = resolve(import.meta.dirname, '..');
const scratch = mkdtempSync(join(tmpdir(), 'cutescope-install-'));

const CONSUMER = `import { type Layout, composition, format, parseLayout } from 'cutescope';
import { type Analysis, analyse, analyseFile } from 'cutescope/analysis';
import { type Atom, atom } from 'cutescope/atoms';
import { svg } from 'cutescope/svg';
const result: Layout = composition(parseLayout('(4,4):(4,1)'), parseLayout('8:2'));
// @ts-expect-error A text is no layout, and the types know it.
export const wrong = (): unknown => composition('8:2', result);
console.log(format(result));
const mma: Atom = atom('SM80_16x8x16_F32F16F16F32_TN');
console.log(mma.kind === 'mma' && format(mma.c), svg(mma).slice(0, 4), svg(result).slice(0, 4));
const [text, file]: Analysis[] = [await analyse('a = 4:1'), await analyseFile('ldmatrix-conflict.py')];
// @ts-expect-error An access has no such field.
export const lacking = (): unknown => file.accesses[0].colour;
console.log(text.svg('a').slice(0, 4), file.verdict);
`;

function run(cwd, command, ...args) {
  return execFileSync(command, args, {
    cwd,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
    maxBuffer: 2 ** 26,
  });
}

async function checkServing(cwd, cli) {
  const server = spawn(cli, ['--port', '0', '--no-open'], { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    const [banner] = await once(server.stdout, 'data', { signal: AbortSignal.timeout(60_000) });
    const [address] = /http:\S+/.exec(String(banner));
    const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(address)).text());
    assert.equal((await fetch(new URL(script, address))).status, 200);
  } finally {
    server.kill();
  }
}

/** A fix needs the server's second thread, and Python its parser. */
async function checkLanguageServer(cli, file) {
  const { startEditor } = await tsImport('../test/support/editor.ts', import.meta.url);
  const editor = await startEditor([cli, 'lsp', '--stdio']);
  try {
    const diagnostics = await editor.open(file, readFileSync(file, 'utf8'), 'python');
    const [fix] = await editor.actions(file, diagnostics.find(({ code }) => code === 'bank-conflict').range);
    assert.match(fix.title, /^Fix/);
    editor.apply(fix.edit);
    assert.deepEqual(await editor.next(file), []);
  } finally {
    await editor.stop();
  }
}

async function check(name, source) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  run(folder, 'npm', 'install', '--no-audit', '--no-fund', source);
  const cli = join(folder, 'node_modules/.bin/cutescope');
  await checkServing(folder, cli);

  for (const example of ['pipelined-gemm.cu', 'ldmatrix-conflict.py']) {
    copyFileSync(join(checkout, 'examples', example), join(folder, example));
    const { launches, bindings } = JSON.parse(run(folder, cli, 'inspect', example, '--json'));
    assert(launches.length > 0 && bindings.some(({ kind }) => kind === 'tensor'), `${example} bound no tensor`);
  }

  await checkLanguageServer(cli, join(folder, 'ldmatrix-conflict.py'));

  writeFileSync(join(folder, 'consumer.ts'), CONSUMER);
  run(
    folder,
    join(checkout, 'node_modules/.bin/tsc'),
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'es2022',
    'consumer.ts',
  );
  assert.equal(
    run(folder, process.execPath, 'consumer.js'),
    '(_2,_4):(_8,_1)\n((_4,_8),(_2,_2)):((_32,_1),(_16,_8)) <svg <svg\n<svg conflicts\n',
  );
  console.log(
    `${name}: serves the app, inspects C++ and Python, fixes a conflict as a language server, and imports with its types`,
  );
}

try {
  run(checkout, 'npm', 'pack', '--pack-destination', scratch);
  await check('tarball', join(scratch, readdirSync(scratch)[0]));
  await check('git', `git+${pathToFileURL(checkout)}#${run(checkout, 'git', 'rev-parse', 'HEAD').trim()}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
