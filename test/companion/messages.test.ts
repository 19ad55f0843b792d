import { expect, test } from 'vitest';
import { linkerReason, readMessages } from '../../src/companion/program/messages.ts';
import { SourceTree } from '../../src/companion/program/tree.ts';

const tree = new SourceTree('src/my kernel.cu', '\n'.repeat(20));

test.each([
  ['g++', "my_kernel.cu:4:9: error: 'x' was not declared in this scope", [['error', 4]]],
  ['nvcc', 'my_kernel.cu(7): warning #177-D: variable "x" was declared but never referenced', [['warning', 7]]],
  ['a missing header', 'my_kernel.cu:2:10: fatal error: gone.h: No such file or directory', [['error', 2]]],
  [
    'g++, inside a header',
    `In file included from my_kernel.cu:1,
                 from cutescope-main.cu:9:
/x/include/cute/layout.hpp: In instantiation of 'constexpr auto cute::composition()':
/x/include/cute/layout.hpp:1136:34:   required from 'constexpr auto cute::composition()'
my_kernel.cu:5:23:   required from 'void helper()'
my_kernel.cu:12:3:   required from here
/x/include/cute/layout.hpp:1090:7: error: static assertion failed: Shape Divisibility Condition`,
    [['error', 5]],
  ],
  [
    'nvcc, inside a header',
    `/x/include/cute/layout.hpp(1090): error: static assertion failed with "Shape Divisibility Condition"
          detected during:
            instantiation of "auto cute::detail::composition_impl()" at line 1136 of /x/include/cute/layout.hpp
            instantiation of "auto cute::composition()" at line 5 of my_kernel.cu
            instantiation of "void helper()" at line 12 of my_kernel.cu`,
    [['error', 5]],
  ],
  ['the harness', 'cutescope-main.cu(80): error: no instance of function template matches', [['error', 3]]],
  ['a warning in a header', '/x/include/cute/layout.hpp(9): warning #1-D: something', []],
])('%s', (_name, messages, expected) => {
  const found = readMessages(messages, tree, { file: tree.main, line: 3 });
  expect(found.map(({ severity, line }) => [severity, line])).toEqual(expected);
  for (const { file } of found) expect(file).toBe('src/my kernel.cu');
});

test('a linker’s reason is found among its messages', () => {
  const said =
    "/usr/bin/ld: x.o: in function `main':\nx.cpp:(.text+0x5): undefined reference to `f()'\ncollect2: error: ld returned 1";
  expect([linkerReason(said), linkerReason('x.cu:1:1: error: no')]).toEqual([
    "undefined reference to `f()'",
    undefined,
  ]);
});
