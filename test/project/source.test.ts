import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSource } from '../../src/cli/source.ts';
import { inspectNow } from '../../src/service/inspection.ts';
import { folderMaker } from '../support/folder.ts';

const project = folderMaker();

function instances(path, flags = {}) {
  const { text, options, include } = readSource([path], flags, []);
  return inspectNow(text, options, include).outcome.trace.launches.map(({ instance }) => instance);
}

const KERNEL = 'template <int N> __global__ void k() {}\n';
const RUNNER = '#include "kernels/k.cuh"\nvoid run() { k<7><<<1, 32>>>(); }';

test('a call is found in the project, and not outside it', () => {
  const root = project('inside', { 'cutescope.json': '{}', 'kernels/k.cuh': KERNEL, 'host/runner.cu': RUNNER });
  expect(instances(join(root, 'kernels/k.cuh'))).toEqual(['k<7>']);
  const outer = project('outside', { 'kernels/cutescope.json': '{}', 'kernels/k.cuh': KERNEL, 'runner.cu': RUNNER });
  expect(instances(join(outer, 'kernels/k.cuh'))).toEqual(['k<512>']);
});

test("each caller's static functions are its own", () => {
  const caller = (name) =>
    `#include "k.cuh"\nstatic void go() { ${name}<7><<<1, 32>>>(); }\nvoid run_${name}() { go(); }`;
  const root = project('statics', {
    'cutescope.json': '{}',
    'k.cuh': KERNEL + KERNEL.replace('k()', 'other()'),
    'a.cu': caller('k'),
    'b.cu': caller('other'),
  });
  expect(instances(join(root, 'k.cuh')).sort()).toEqual(['k<7>', 'other<7>']);
});

test('a launch is found in a class, which a further file uses', () => {
  const root = project('classes', {
    'cutescope.json': '{}',
    'k.cuh': KERNEL,
    'runner.cuh': '#include "k.cuh"\ntemplate <int N> struct Runner { void go() { k<N><<<1, 32>>>(); } };',
    'main.cu': '#include "runner.cuh"\nint main() { Runner<7> runner; runner.go(); }',
  });
  expect(instances(join(root, 'k.cuh'))).toEqual(['k<7>']);
});

test('compile_commands.json gives include folders and macros, and the command line has the last word', () => {
  const root = project('built', {
    'cutescope.json': '{}',
    'a b/sizes.h': 'constexpr int base = 100;',
    'src/main.cu': `#include "sizes.h"\n${KERNEL}int main() { k<base + TILE><<<1, 32>>>(); }`,
  });
  const command = { directory: join(root, 'build'), file: '../src/main.cu', command: 'nvcc -I "../a b" -DTILE=8 -c x' };
  project('built', { 'build/compile_commands.json': JSON.stringify([command]) });
  expect(instances(join(root, 'src/main.cu'))).toEqual(['k<108>']);
  expect(instances(join(root, 'src/main.cu'), { define: ['TILE=9'] })).toEqual(['k<109>']);
});

test('a broken compile_commands.json is named', () => {
  const root = project('broken', { 'compile_commands.json': '[1]', 'main.cu': KERNEL });
  expect(() => instances(join(root, 'main.cu'))).toThrow(/compile_commands\.json: it is not a list/);
});

test('cutescope.json gives include folders, macros and the target, and the nearest setting wins', () => {
  const main = `#include "sizes.h"\n${KERNEL}int main() { k<base + TILE + __CUDA_ARCH__><<<1, 32>>>(); }`;
  const root = project('set', {
    'cutescope.json': `{
      // A comment is allowed.
      "include": ["lib"], "defines": ["TILE=1"], "arch": "sm_90",
      "files": { "src/old/b.cu": { "defines": ["TILE=3"] }, "src/old": { "defines": ["TILE=2"], "arch": "sm_70" } },
    }`,
    'lib/sizes.h': 'constexpr int base = 1000;',
    'src/older.cu': main,
    'src/old/a.cu': main,
    'src/old/b.cu': main,
  });
  const all = ['older.cu', 'old/a.cu', 'old/b.cu'].flatMap((file) => instances(join(root, 'src', file)));
  expect(all).toEqual(['k<1901>', 'k<1702>', 'k<1703>']);
  expect(instances(join(root, 'src/old/b.cu'), { define: ['TILE=4'], arch: 'sm_80' })).toEqual(['k<1804>']);
});

test('each kernel has its own inputs, also behind a launcher', () => {
  const kernels = {
    a: { inputs: { N: 3 } },
    b: { inputs: { N: '5' } },
    c: { inputs: { M: 7 } },
    absent: { inputs: { Q: 1 } },
  };
  const root = project('inputs', {
    'cutescope.json': JSON.stringify({ kernels }),
    'k.cu': `${['a', 'b', 'c'].map((name) => `template <int N> __global__ void ${name}() {}\n`).join('')}
      template <int M> void launch() { c<2 * M><<<1, 32>>>(); }`,
  });
  expect(instances(join(root, 'k.cu')).sort()).toEqual(['a<3>', 'b<5>', 'c<14>']);
  expect(instances(join(root, 'k.cu'), { let: ['N=9'] }).sort()).toEqual(['a<9>', 'b<9>', 'c<14>']);
});

test('a kernel of the DSL has its own inputs', () => {
  const kernel = (name) =>
    `@cute.kernel\ndef ${name}(n: cutlass.Constexpr):\n    ${name}_layout = cute.make_layout(n)\n`;
  const root = project('dsl', {
    'cutescope.json': JSON.stringify({ kernels: { a: { inputs: { n: 3 } }, b: { inputs: { n: 5 } } } }),
    'k.py': `import cutlass\nimport cutlass.cute as cute\n${kernel('a')}${kernel('b')}`,
  });
  const { text, options, include } = readSource([join(root, 'k.py')], {}, []);
  const { bindings } = inspectNow(text, options, include).report();
  expect(bindings.flatMap(({ name, layout }) => (name.endsWith('_layout') ? [layout] : [])).sort()).toEqual([
    '_3:_1',
    '_5:_1',
  ]);
});

test('a header is found anywhere in the project, unless that leaves a choice or it is the system’s', () => {
  const files = {
    'cutescope.json': '{}',
    'src/k.cu': `#include "size.h"\n#include <math.h>\n${KERNEL}int main() { k<SIZE><<<1, 32>>>(); }`,
    'lib/common/size.h': '#define SIZE 7',
    'lib/common/math.h': '#undef SIZE',
  };
  expect(instances(join(project('far', files), 'src/k.cu'))).toEqual(['k<7>']);
  const twice = project('twice', { ...files, 'lib/other/size.h': '#define SIZE 8' });
  expect(instances(join(twice, 'src/k.cu')).join()).not.toMatch(/k<[78]>/);
});
