import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assert, describe, expect, test } from 'vitest';
import { execute } from '../../../src/analysis/execution/execution.ts';
import { run } from '../../../src/entries/run.ts';
import { drain } from '../../../src/machine/signals.ts';
import { openSource } from '../../../src/project/source.ts';
import { inspectNow } from '../../../src/service/inspection.ts';
import { messages } from '../../support/program.ts';
import { referenceRows } from '../../support/reference.ts';

const SHOWING = readFileSync(new URL('../../reference/builders.hpp', import.meta.url), 'utf8');
const rows = referenceRows('builders.jsonl');

const WHOLE_GEMM = readFileSync(new URL('universal-gemm.cu', import.meta.url), 'utf8');
const UNIVERSAL = [
  {
    arch: 'sm_90',
    defines: [
      'ARCH=Sm90',
      'TILE=Shape<_128,_32,_64>',
      'CLUSTER=Shape<_2,_1,_1>',
      'EPILOGUE=cutlass::epilogue::TmaWarpSpecializedCooperative',
      'SCHEDULE=cutlass::gemm::KernelTmaWarpSpecializedCooperative',
    ],
  },
  {
    arch: 'sm_100',
    defines: [
      'ARCH=Sm100',
      'TILE=Shape<_128,_64,_64>',
      'CLUSTER=Shape<_1,_1,_1>',
      'EPILOGUE=epilogue::EpilogueScheduleAuto',
      'SCHEDULE=mainloop::KernelScheduleAuto',
    ],
  },
];

const VERSIONS = [
  { version: '4.3.5', cutlass: '.cache/cutlass', needs: 'the headers that npm test installs' },
  { version: '4.7.0', cutlass: process.env.CUTLASS_SRC ?? '', needs: '$CUTLASS_SRC' },
];

for (const { version, cutlass, needs } of VERSIONS) {
  const isThere = cutlass !== '' && existsSync(join(cutlass, 'include/cutlass/gemm'));
  const sourceOf = (body: string) => openSource('<paste>', SHOWING + body, { cutlass });

  describe.skipIf(!isThere)(`CUTLASS ${version}${isThere ? '' : ` (skipped: it needs ${needs})`}`, () => {
    test('each configuration is what nvcc makes of it', { timeout: 120_000 }, () => {
      const known = rows.filter((row) => row[version]);
      const { text, options, include } = sourceOf(
        `int main() { ${known.map(({ call }) => `puts("#"); ${call};`).join('\n')} }`,
      );
      const { output, diagnostics } = drain(run(text, options, 'execute', include)).trace;
      expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
      expect(output.split('#\n').slice(1)).toEqual(known.map((row) => row[version]));
    });

    test.each(UNIVERSAL)('a GemmUniversal for $arch runs right, with every check', { timeout: 120_000 }, (given) => {
      const { text, options, include } = openSource('<paste>', WHOLE_GEMM, { cutlass, options: given });
      const { output, faults, unchecked } = drain(run(text, options, 'execute', include)).trace;
      // The SM100 epilogue does not wait for its last TMA store, which is a warning.
      expect([output, messages(faults, 'error'), [...unchecked.values()]]).toEqual(['320 of 320\n', [], []]);
    });

    const legacy = (types: string) => `using Gemm = cutlass::gemm::device::Gemm<${types}>;
      int main() { float *A, *B, *C; cudaMalloc(&A, 24 * 16 * 4), cudaMalloc(&B, 16 * 40 * 4), cudaMalloc(&C, 24 * 40 * 4);
        Gemm gemm; gemm({{24, 40, 16}, {A, 24}, {B, 16}, {C, 24}, {C, 24}, {1.f, 0.f}}); }`;

    test('a 2.x GEMM with a column-major result has its operands as the host has them', { timeout: 120_000 }, () => {
      const execution = drain(execute(sourceOf(legacy('float, Col, float, Col, float, Col'))));
      assert(!('reason' in execution));
      const { operands, comparison } = execution.report;
      expect(operands.map(({ name, shape, order }) => `${name} ${shape.join('×')} ${order}`)).toEqual(
        ['A 24×16', 'B 16×40', 'C 24×40'].map((each) => `${each} column-major`),
      );
      expect(comparison).toMatchObject({ formula: 'C = A·B', wrong: 0 });
    });

    test(
      "a 2.x configuration that is rejected is not run, and fails at the program's line",
      { timeout: 60_000 },
      () => {
        const tiles = 'GemmShape<64, 48, 16>, GemmShape<32, 32, 16>, GemmShape<16, 8, 8>';
        const { text, options, include } = sourceOf(
          legacy(`float, Row, float, Col, float, Row, float, OpClassTensorOp, Sm80, ${tiles}`),
        );
        const { diagnostics, launches, gaps } = inspectNow(text, options, include).report();
        expect(diagnostics.filter(({ file }) => file === '<paste>')).toMatchObject([
          { line: SHOWING.split('\n').length, message: expect.stringMatching(/static assertion failed.*kN = 48/) },
        ]);
        expect([launches, gaps[0].reason]).toEqual([[], expect.stringContaining('does not compile')]);
      },
    );

    test('a 3.x GEMM has the operands of its TMA atoms, and a timeline of its own lines', { timeout: 120_000 }, () => {
      const execution = drain(execute(openSource('<paste>', WHOLE_GEMM, { cutlass, options: UNIVERSAL[0] })));
      assert(!('reason' in execution));
      const { operands, comparison } = execution.report;
      expect(operands.map(({ shape, type }) => `${shape.join('×')} ${type}`)).toEqual([
        '136×136 half_t',
        '40×136 half_t',
        '136×40 float',
      ]);
      expect(comparison).toMatchObject({ wrong: 0 });
      const steps = execution.replayer ? drain(execution.replayer.timeline()).steps : [];
      const lineAt = ({ place }: (typeof steps)[0]) => readFileSync(place.file, 'utf8').split('\n')[place.line - 1];
      expect(lineAt(steps.filter(({ kind, name }) => kind === 'wait' && name.includes('full'))[0])).toContain(
        'consumer_',
      );
      const loads = steps.filter(({ verb, row }) => verb === 'TMA load' && row === 0);
      expect(new Set(loads.map(({ stage }) => stage))).toEqual(new Set([0, 1]));
    });

    test("a 2.x kernel's iterator is drawn with the threads that its map gives", { timeout: 60_000 }, () => {
      const { text, options, include } = sourceOf(
        'using Gemm = cutlass::gemm::device::Gemm<half_t, Row, half_t, Col, float, Row, float, OpClassTensorOp, Sm80>;',
      );
      const inspection = inspectNow(text, { ...options, entry: 'Gemm' }, include);
      const { bindings, collectives = [] } = inspection.report();
      const shown = Object.fromEntries(collectives[0].parts.map(({ label, binding }) => [label, bindings[binding]]));
      // The first 2.x row of builders.jsonl has thread 45 start at element 40 of line 17, with four accesses 4 lines apart.
      expect(shown['A from global'].layout).toContain('((_8,_4,_8),(_8,_4)):((_1024,_1,_16),(_128,_4))');
      expect(shown['D to global'].text).toContain('256 threads, tile (_128,_256)');
      expect(collectives[0].shared?.bytes).toBe(147456);
    });
  });
}
