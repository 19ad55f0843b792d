import { expect, test } from 'vitest';
import { helpEntries } from '../../../src/service/help.ts';
import { cuteFunction } from '../../../src/languages/python/builtins/bridge.ts';
import { LIBRARY } from '../../../src/languages/python/builtins/modules.ts';
import { namesAfter, namesOf } from '../../../src/languages/python/builtins/names.ts';
import { output } from '../../support/python.ts';

const TEXT =
  'import cutlass.cute as ct\nfrom cutlass.cute.nvgpu import cpasync, warp as w\nfrom cutlass import Float16';

test.each([
  ['x = cute.', 'make_layout', 'make_layout(shape, *, stride=None)'],
  ['ct.', 'arch', 'module cutlass.cute.arch'],
  ['ct.', 'kernel', 'kernel(f=None, **options)'],
  ['cute.arch.', 'thread_idx', 'thread_idx()'],
  ['f(w.', 'MmaF16BF16Op', 'MmaF16BF16Op(ab_dtype, acc_dtype, shape_mnk)'],
  ['cpasync.', 'CopyG2SOp', 'class CopyG2SOp'],
  ['cutlass.', 'range_constexpr', 'range_constexpr(*bounds, **hints)'],
  ['mma.get_slice(0).', 'partition_A', 'partition_A(input_mk)'],
  ['t.', 'element_type', 'element_type'],
  ['x = ', 'Float16', 'Float16'],
])('after `%s` comes %s', (before, name, signature) => {
  expect(namesAfter(before, TEXT, []).find((entry) => entry.name === name)?.signature).toBe(signature);
});

test('a function with no docstring is described as in C++', () => {
  expect(namesAfter('cute.', '', helpEntries()).find(({ name }) => name === 'zipped_divide').text).not.toBe('');
});

test.each([...LIBRARY.keys()].filter((module) => module.startsWith('cutlass')))('%s has what is offered', (module) => {
  const names = namesOf(module).flatMap(({ name, kind }) => (kind === 'method' ? [] : `m.${name}`));
  expect(output(`import ${module} as m\n${names.join('\n')}`)).toBe('');
});

test('the library calls only functions that the runtime has', () => {
  const used = [...LIBRARY.values()].flatMap((text) =>
    [...text.matchAll(/\b_(?:cute|device)\.(\w+)/g)].map(([, name]) => name),
  );
  expect([...new Set(used)].filter((name) => !cuteFunction(name, false))).toEqual([]);
});
