import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';

// These run the built command, which `npm test` makes first.
const CLI = resolve('dist/node/cli.js');
const folder = mkdtempSync(join(tmpdir(), 'cutescope-'));
afterAll(() => rmSync(folder, { recursive: true }));

function cutescope(args, input = '') {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    input,
    cwd: folder,
    encoding: 'utf8',
  });
  return { status, stdout, stderr };
}

const KERNEL = `#include "tile.h"
__global__ void k(float* p) {
  Tensor g = make_tensor(make_gmem_ptr(p + 1000 * blockIdx.x), Shape<Int<ROWS>, Int<kColumns>>{});
  Tensor mine = local_partition(g, Layout<Shape<_4,_2>>{}, threadIdx.x);
}
int main(int argc, char** argv) { float* p; cudaMalloc(&p, 1 << 20); k<<<atoi(argv[1]), 8>>>(p); }`;
mkdirSync(join(folder, 'include'));
writeFileSync(join(folder, 'include/tile.h'), 'constexpr int kColumns = 4;');
writeFileSync(join(folder, 'k.cu'), KERNEL);
const OPTIONS = ['k.cu', '-DROWS=8', '-Iinclude', '--block', '2,0,0', '--thread', '5', '--', '3'];

describe('eval', () => {
  test.each([
    [['coalesce((2,4):(1,2))'], '_8:_1\n'],
    [['--dialect', 'cpp', 'coalesce((2,4):(1,2))'], '(2,4):(1,2)\n'],
    [['coalesce((_2,4):(_1,2))'], '(_2,4):(_1,2)\n'],
    [['-3 * 2'], '_-6\n'],
  ])('%j', (args, stdout) => expect(cutescope(['eval', ...args])).toEqual({ status: 0, stdout, stderr: '' }));

  test("a wrong answer of CuTe's comes with a warning", () => {
    const { status, stdout, stderr } = cutescope(['eval', 'composition((4,6,8):(2,3,5), 6:3)']);
    expect([status, stdout]).toEqual([0, '(_2,_3):(_6,_3)\n']);
    expect(stderr).toMatch(/^warning: .*2.*gives 3.*gives 7/);
  });

  test('each line in gives one line out', () => {
    const { status, stdout } = cutescope(['eval'], 'size((2,3))\n\ncomposition((6,2):(8,2), 4:8)\r\n(4,\nrank(4)');
    expect(stdout.split('\n')).toEqual([
      '_6',
      '',
      expect.stringMatching(/^error: .*shape 6 does not divide into stride 8/),
      expect.stringMatching(/^error: /),
      '_1',
      '',
    ]);
    expect(status).toBe(1);
  });
});

describe('run', () => {
  const main = (body) => cutescope(['run', '-'], `int main() { ${body} }`);

  test('prints what the program does', () => {
    expect(main('print(make_layout(make_shape(_2{}, 3)));')).toEqual({
      status: 0,
      stdout: '(_2,3):(_1,_2)',
      stderr: '',
    });
  });

  test('prints nothing for a program that would not compile', () => {
    expect(main('puts("a"); static_assert(2 > 3);')).toEqual({
      status: 1,
      stdout: '',
      stderr: expect.stringMatching(/^<stdin>:1:\d+: error: static assertion/),
    });
  });

  test('prints up to an assert that fails', () => {
    expect(main('puts("a"); assert(false); puts("b");')).toMatchObject({ status: 1, stdout: 'a\n' });
  });

  test('does not pass an unknown off as output', () => {
    expect(main('printf("%d", elsewhere());')).toMatchObject({
      status: 1,
      stdout: '?',
      stderr: expect.stringContaining('elsewhere'),
    });
  });

  test('draws for print_svg and print_latex', () => {
    expect(
      main('puts("a"); print_svg(Layout<Shape<_2,_2>>{}); puts("b"); print_latex(Layout<Shape<_2,_2>>{});').stdout,
    ).toMatch(/^a\n[^]*<svg[^]*<\/svg>\s*b\n[^]*tikzpicture/);
  });
});

describe('inspect', () => {
  test('--json gives the values of one thread of one block', () => {
    const { status, stdout } = cutescope(['inspect', '--json', ...OPTIONS]);
    const report = JSON.parse(stdout);
    expect([status, report.version, report.accesses, report.diagnostics]).toEqual([0, 1, [], []]);
    expect(report.bindings.at(-1)).toMatchObject({
      name: 'mine',
      file: 'k.cu',
      line: 4,
      launch: 0,
      scope: 'k',
      kind: 'tensor',
      layout: '(_2,_2):(_4,_16)',
      offset: 2009,
      callers: [{ name: 'k', file: 'k.cu', line: 6 }],
    });
  });

  test('lists them for people', () => {
    expect(cutescope(['inspect', ...OPTIONS]).stdout).toMatch(
      /k \(block 2,0,0, thread 5 of 8\)\n[^]*4 +mine +\(_2,_2\):\(_4,_16\) over p \+ 2009/,
    );
  });

  test('reads UTF-16, and takes inputs', () => {
    writeFileSync(join(folder, 'wide.cu'), '\ufeffauto l = make_layout(M);', 'utf16le');
    expect(cutescope(['inspect', 'wide.cu', '--let', 'M=7']).stdout).toMatch(/given: M = 7[^]*l +7:_1/);
  });
});

describe('render', () => {
  test('draws an expression as SVG', () => {
    expect(cutescope(['render', '(2,3):(30,1)', '-o', 'a.svg']).status).toBe(0);
    expect(readFileSync(join(folder, 'a.svg'), 'utf8')).toMatch(/<svg[^]*>32</);
  });

  test('draws a named value as TikZ', () => {
    expect(cutescope(['render', '--name', 'mine', '-o', 'a.tex', ...OPTIONS]).status).toBe(0);
    expect(readFileSync(join(folder, 'a.tex'), 'utf8')).toMatch(/tikzpicture[^]*T7/);
  });

  test('lists the values that it could draw', () => {
    expect(cutescope(['render', '--name', 'nope', '-o', 'b.svg', ...OPTIONS])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('g, mine'),
    });
  });
});

test.each([
  [['frobnicate'], 'no command "frobnicate"'],
  [['inspect'], 'FILE is missing'],
  [['inspect', 'absent.cu'], 'no such file'],
  [['inspect', 'k.cu', '--wat'], '--wat'],
  [['inspect', 'k.cu', '--thread', 'x'], '--thread takes a whole number'],
  [['inspect', '--thread', '9', 'k.cu', '-DROWS=8', '--', '3'], 'threads are 0 to 7'],
  [['inspect', 'k.cu', '--let', 'M'], 'NAME=EXPR'],
  [['inspect', 'k.cu', '--arch', 'hopper'], 'sm_80'],
  [['eval', '--dialect', 'rust', '1'], 'cpp or dsl'],
  [['render', '4:1', '-o', 'a.png'], '.svg, .tex or .csv'],
  [['serve', '--port', '70000'], '--port'],
])('%j is a wrong call', (args, cause) => {
  const { status, stdout, stderr } = cutescope(args);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toContain(cause);
  expect(stderr).not.toMatch(/\n\s+at /);
});

test('serve prints an address that has the app', async () => {
  const server = spawn(process.execPath, [CLI, '--port', '0', '--no-open']);
  try {
    const [printed] = await once(server.stdout, 'data');
    expect(String(printed)).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#token=[0-9a-f]{48}\n$/);
    expect(await (await fetch(String(printed))).text()).toContain('cutescope');
  } finally {
    server.kill();
  }
});

describe('pictures of a kernel', () => {
  const example = (file) => resolve('examples', file);

  test('render draws its map, and one line’s threads', () => {
    const file = example('transpose-conflict.cu');
    expect(cutescope(['render', file, '--map', '-o', 'map.csv']).status).toBe(0);
    expect(readFileSync(join(folder, 'map.csv'), 'utf8')).toContain(
      'tile,shared,value,register,ld 4 B,"32 wavefronts, ideal 1"',
    );
    expect(cutescope(['render', file, '--line', '25', '-o', 'line.svg']).status).toBe(0);
    expect(readFileSync(join(folder, 'line.svg'), 'utf8')).toContain(
      'Thread-value layout (256,4):(1,256) on a 32×32 tile.',
    );
    expect(cutescope(['render', file, '--map', '--name', 'other', '-o', 'map.svg']).stderr).toContain(
      'These ran: transpose',
    );
  });

  test('inspect --at reads one cell', () => {
    const at = (cell) => cutescope(['inspect', example('pipelined-gemm.cu'), '--at', cell]);
    expect(at('tMrA(17,9)').stdout).toContain('offset 553; bank 20; thread 36 (warp 1, lane 4), value 5, register 2');
    expect(at('tMrA(64,0)')).toMatchObject({ status: 2, stderr: expect.stringContaining('which is 64×32') });
    const { stdout } = cutescope(['inspect', example('transpose-conflict.cu'), '--at', 'tile(3,2)']);
    expect(stdout).toMatch(/^tile\(3,2\) in the st on .*thread 98 .*\ntile\(3,2\) in the ld on .*thread 67 .*\n$/);
  });
});
