import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { afterEdits } from '../../src/analysis/fix/edits.ts';
import { inspectNow } from '../../src/service/inspection.ts';
import { likelyMain } from '../../src/app/documents/folder.ts';
import { resolvePath } from '../../src/machine/include.ts';
import { binding, messages } from '../support/program.ts';
import '../support/python.ts';

test.each([
  ['beside the file first', ['a/x.h', 'b/x.h', 'x.h'], 'x.h', 'b/main.cu', 'b/x.h'],
  ['up a folder', ['a/x.h', 'b/x.h'], '../a/x.h', 'b/main.cu', 'a/x.h'],
  ['in the nearest other folder', ['p/include/k/x.h', 'q/include/k/x.h'], 'k/x.h', 'q/src/main.cu', 'q/include/k/x.h'],
  ['by name, among files without folders', ['x.h'], '../common/x.h', 'main.cu', 'x.h'],
  ['not by a part of a name', ['a/max.h'], 'x.h', 'main.cu', undefined],
])('an include is found %s', (_how, paths, path, from, expected) =>
  expect(resolvePath(paths, path, from)).toBe(expected),
);

test.each([
  [{ 'k.cuh': '__global__ void k() {}', 'app.cu': '#include "k.cuh"\nint main() {}' }, 'app.cu'],
  [{ 'build.py': 'if __name__ == "__main__": pass', 'k.h': '__global__ void k() {}' }, 'k.h'],
  [{ 'long_helper.py': 'import cutlass\nx = 1\ny = 2\nz = 3\nw = 4\n', 'k.py': 'import long_helper' }, 'k.py'],
])('the main file of %j', (files, main) => expect(likelyMain(new Map(Object.entries(files)))).toBe(main));

describe('several files', () => {
  const main = '#include "tile.h"\n#include "absent.h"\n__global__ void k() { stage(); }';
  const files = {
    'include/tile.h': '__device__ void stage() {\n  __shared__ float t[32][32];\n  t[threadIdx.x][0] = 1;\n}',
  };
  const options = { file: 'main.cu', files, lets: { blockDim: '32' } };

  test('values and findings name their file', () => {
    const report = inspectNow(main, options).report();
    expect(binding(report, 't')).toMatchObject({ file: 'include/tile.h', line: 2 });
    expect(report.diagnostics.map(({ file, line, message }) => `${file}:${line} ${message}`).sort()).toEqual([
      expect.stringMatching(/^include\/tile.h:3 bank conflict/),
      expect.stringMatching(/^main.cu:2 "absent.h" was not found/),
      expect.stringMatching(/^main.cu:3 in this call, at line 3 of tile.h: bank conflict/),
    ]);
  });

  test('a fix edits the file that has the layout', () => {
    const [{ candidates }] = inspectNow(main, options).fixes();
    const edited = afterEdits(main, options, candidates[0].edits ?? []);
    expect(edited.text).toBe(main);
    expect(inspectNow(edited.text, edited.options).report().accesses).toMatchObject([{ wavefronts: 1 }]);
  });

  test('Python imports its neighbours', () => {
    const report = inspectNow('from sizes import ROWS\nrows = 2 * ROWS', {
      file: 'k.py',
      files: { 'sizes.py': 'ROWS = 4' },
    }).report();
    expect(binding(report, 'rows').text).toBe('8');
  });
});

const LIBRARY = `namespace lib {
template <int kRows, int kHeadDim, class T = float> struct Traits {
  using Element = T;
  using Tile = Layout<Shape<Int<kRows>, Int<kHeadDim>>>;
  static constexpr int kDim = kHeadDim;
  template <int N> struct Stages { using All = Layout<Shape<Int<kRows>, Int<N>>>; };
};
template <class K, bool kEven, class Params>
__device__ void block(Params const& params) {
  constexpr int kHeadDim = K::kDim;
  int rows = params.lengths == nullptr ? params.seqlen : params.lengths[0];
  int skew = params.is_skewed ? params.window + 1 : 0;
  Tensor whole = make_tensor(make_gmem_ptr((typename K::Element*)params.x_ptr), make_shape(rows + skew, params.d));
  auto Tile = typename K::Tile{};
  bool even = kEven;
}
}
using Small = lib::Traits<2, 4>;
int main() {}`;

test.each([
  ['Traits<8,16>', {}, 'Tile', '(_8,_16):(_1,_8)'],
  ['lib::Traits<8, 4 * 4, half_t>{}', {}, 'Element', 'half_t'],
  ['Traits<8>', { kHeadDim: '3' }, 'Tile', '(_8,_3):(_1,_8)'],
  ['Traits<8,16>::Stages<3>', {}, 'All', '(_8,_3):(_1,_8)'],
  ['Small', {}, 'Tile', '(_2,_4):(_1,_2)'],
  ['block<Traits<8,96>, true>', {}, 'even', 'true'],
  ['block<Traits<8,96>>', {}, 'whole', '(512,96):(_1,512)'],
  ['lib::block', { K: 'Small', 'params.d': '7', 'params.is_skewed': 'true' }, 'whole', '(514,7):(_1,514)'],
  ['block', {}, 'Tile', '(_512,_64):(_1,_512)'],
])('--entry %s with %j gives %s', (entry, lets, name, expected) => {
  const report = inspectNow(LIBRARY, { entry, lets }).report();
  expect(messages(report.diagnostics, 'error')).toEqual([]);
  const { layout, text } = binding(report, name);
  expect(layout ?? text).toBe(expected);
});

test.each([
  ['Nothing<1>', /no function `Nothing<1>`.*no such type.*block, main, Traits/],
  ['Traits<1,2,float,4>', /takes 3 template arguments, and got 4/],
  ['Traits<1,', /cannot be read/],
  ['Small<1>', /not a template/],
])('--entry %s is refused', (entry, message) =>
  expect(messages(inspectNow(LIBRARY, { entry }).report().diagnostics, 'error').join()).toMatch(message),
);

const folder = join(process.env.FLASH_ATTENTION_SRC ?? '', 'csrc/flash_attn/src');
const isThere = existsSync(folder);

describe.skipIf(!isThere)(
  `flash-attention, unchanged${isThere ? '' : ' (skipped: $FLASH_ATTENTION_SRC is not set)'}`,
  () => {
    const TRAITS = 'Flash_fwd_kernel_traits<96,128,64,4>';
    function entered(file: string, entry: string, thread = 0) {
      const names = readdirSync(folder).filter((name) => /\.(h|cuh)$/.test(name));
      const { [file]: text, ...files } = Object.fromEntries(
        names.map((name) => [name, readFileSync(join(folder, name), 'utf8')]),
      );
      const report = inspectNow(text, { file, files, entry, defines: ['__CUDA_ARCH__=800'] }).report(thread);
      expect(report.diagnostics.filter(({ severity }) => severity !== 'info')).toEqual([]);
      return report;
    }

    // The layouts are those that g++ prints with CUTLASS 4.7.0.
    test('the traits', () => {
      const report = entered('kernel_traits.h', TRAITS);
      expect(report.bindings.filter(({ kind }) => kind === 'unknown')).toEqual([]);
      expect(binding(report, 'SmemLayoutVtransposed').layout).toBe('Sw<2,3,3> o _0 o ((_32,_3),_64):((_1,_2048),_32)');
    });

    test.each([
      [
        'flash_fwd_kernel.h',
        `compute_attn_1rowblock<${TRAITS}>`,
        'tOsVt',
        '((_8,_1),(_2,_3),_4):((_1,_0),(16,_2048),_512)',
      ],
      [
        'flash_bwd_kernel.h',
        'compute_dq_dk_dv_1colblock<Flash_bwd_kernel_traits<96,64,128,8,2,4,4>>',
        'sQ',
        'Sw<2,3,3> o _0 o ((_8,_8),(_32,_3)):((_32,_256),(_1,_2048))',
      ],
    ])('%s', { timeout: 60_000 }, (file, entry, name, layout) => {
      const report = entered(file, entry);
      expect(binding(report, name).layout).toBe(layout);
      expect(report.bindings.filter((each) => each.kind === 'unknown' && /^t\w*[gsrc][A-Z]/.test(each.name))).toEqual(
        [],
      );
      const shared = report.accesses.filter(({ space }) => space === 'shared');
      expect(new Set(shared.map(({ op }) => op))).toEqual(new Set(['cp.async', 'ldmatrix', 'st', 'ld']));
      expect(shared.filter(({ wavefronts }) => wavefronts === undefined)).toEqual([]);
    });
  },
);
