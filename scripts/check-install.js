// Installs the packed tarball and the committed tree's git URL into empty folders, and uses each as a newcomer would.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const checkout = resolve(import.meta.dirname, '..');
const scratch = mkdtempSync(join(tmpdir(), 'cutescope-install-'));

const CONSUMER = `import { type Layout, composition, format, parseLayout } from 'cutescope';
const result: Layout = composition(parseLayout('(4,4):(4,1)'), parseLayout('8:2'));
// @ts-expect-error A text is no layout, and the types know it.
export const wrong = (): unknown => composition('8:2', result);
console.log(format(result));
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

async function check(name, source) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  run(folder, 'npm', 'install', '--no-audit', '--no-fund', source);
  const cli = join(folder, 'node_modules/.bin/cutescope');
  await checkServing(folder, cli);

  const examples = readdirSync(join(checkout, 'examples'));
  for (const example of ['pipelined-gemm.cu', examples.find((file) => file.endsWith('.py'))]) {
    copyFileSync(join(checkout, 'examples', example), join(folder, example));
    const { launches, bindings } = JSON.parse(run(folder, cli, 'inspect', example, '--json'));
    assert(launches.length > 0 && bindings.some(({ kind }) => kind === 'tensor'), `${example} bound no tensor`);
  }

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
  assert.equal(run(folder, process.execPath, 'consumer.js'), '(_2,_4):(_8,_1)\n');
  console.log(`${name}: serves the app, inspects C++ and Python, and imports with its types`);
}

try {
  run(checkout, 'npm', 'pack', '--pack-destination', scratch);
  await check('tarball', join(scratch, readdirSync(scratch)[0]));
  await check('git', `git+${pathToFileURL(checkout)}#${run(checkout, 'git', 'rev-parse', 'HEAD').trim()}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
