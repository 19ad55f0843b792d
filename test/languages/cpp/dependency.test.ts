import { expect, test } from 'vitest';
import { run } from '../../../src/entries/run.ts';
import { drain } from '../../../src/machine/signals.ts';

const BUILDER = `#pragma once
#include "cutlass/numeric_types.h"
#include "cute/layout.hpp"
namespace cutlass::gemm::collective {
template <int N> struct Policy { static constexpr int Stages = N; };
template <class Element, int Rows, class = void> struct Builder { static_assert(Rows < 0, "no such collective"); };
template <class Element, int Rows> struct Builder<Element, Rows, cute::enable_if_t<sizeof(Element) == 2>> {
  using DispatchPolicy = Policy<65536 / (Rows * 64 * sizeof(Element))>;
  using TiledMma = void;
  using SmemLayoutA = cute::Layout<cute::Shape<cute::Int<Rows>, cute::_64>>;
  struct SharedStorage { Element a[DispatchPolicy::Stages][Rows * 64]; };
};
struct Unused { this is not C++; };
}`;

const PATH = 'cutlass/gemm/collective/builder.hpp';

function traceOf(body: string, files: Record<string, string> = { [`cutlass/include/${PATH}`]: BUILDER }) {
  const text = `#include <${PATH}>\nusing namespace cutlass::gemm::collective;\n${body}`;
  return drain(run(text, { file: 'main.cu', files }, 'inspect')).trace;
}

const PROGRAM = `using Op = Builder<cutlass::half_t, 128>;
int main() { printf("%d", Op::DispatchPolicy::Stages); }`;

test("a header that is not built in is read from the user's CUTLASS, as far as the program names it", () => {
  const { output, diagnostics, bindings, collectives } = traceOf(PROGRAM);
  expect([output, diagnostics]).toEqual(['4', []]);
  const [{ name, parts, shared }] = collectives.values();
  expect([name, shared]).toEqual(['Op', { bytes: 65536, parts: [{ name: 'a', bytes: 65536 }] }]);
  expect(parts.map(({ label, binding }) => [label, bindings[binding].name])).toEqual(
    expect.arrayContaining([
      ['Stages', 'Op::Stages'],
      ['Shared A', 'Op::SmemLayoutA'],
    ]),
  );
});

test("CUTLASS's own assertion is told at the program's line, with its numbers", () => {
  const { diagnostics } = traceOf('int main() { Builder<float, 128> op; }');
  expect(diagnostics.find(({ file }) => file === 'main.cu')).toMatchObject({
    line: 3,
    message: expect.stringMatching(/no such collective.*where Rows = 128/),
  });
});

test('without CUTLASS, a note says how to give it', () => {
  const { diagnostics } = traceOf(PROGRAM, {});
  expect(diagnostics.map(({ message }) => message).join()).toContain('--cutlass');
});
