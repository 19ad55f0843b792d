import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inspectNow } from '../../src/service/inspection.ts';
import { readLineTable, withOwnLines } from '../../src/companion/measure/line-table.ts';
import { compareLines } from '../../src/companion/measure/lines.ts';
import { profilerFailure } from '../../src/companion/measure/measure.ts';
import { pairLaunches } from '../../src/companion/measure/pairing.ts';
import { METRICS, readProfile } from '../../src/companion/measure/profile.ts';

test("Nsight Compute's source page is read by offset", () => {
  const page = `"Kernel Name","_Z1kv",
"Address","Source","inst_executed","memory_l1_wavefronts_shared","memory_l1_wavefronts_shared_ideal"
"0x7f8b857a0000","      LDC R1, c[0x0][0x28]","4","0","0"
"0x7f8b857a0170","@!PT  LDS RZ, [RZ]","4","0","0"
"0x7f8b857a0330","@P0   LDSM.16.M88.4 R24, [R28+0x60]","4","128","16"
`;
  expect(readProfile(page + page)).toEqual([
    { kernel: '_Z1kv', instructions: [{ offset: 0x330, op: 'ldmatrix', instructions: 4, wavefronts: 128, ideal: 16 }] },
  ]);
});

test('a kernel with no shared memory has no columns for it, and needs none', () => {
  const page = '"Kernel Name","_Z1kv",\n"Address","Source","inst_executed"\n"0x10","LDG.E R0, [R2.64]","4"\n';
  expect(readProfile(page)).toEqual([{ kernel: '_Z1kv', instructions: [] }]);
});

test.each([
  [
    '"Address","Source","memory_l1_wavefronts_shared","memory_l1_wavefronts_shared_ideal"\n"0x10","LDS R0, [R1]","32","1"',
    'no column inst_executed',
  ],
  ['"Address","Source","inst_executed"\n"0x10","LDS R0, [R1]","4"', 'no column memory_l1_wavefronts_shared,'],
  [
    `"Address","Source",${METRICS.map((name) => `"${name}"`)}\n"0x10","LDS R0, [R1]","4","n/a","1"`,
    '"n/a" for memory_l1',
  ],
  ['"Line","Source"\n"1","int main() {"', 'no instructions'],
])('a profile that lacks a count is an error (%#)', (page, fault) => {
  expect(() => readProfile(`"Kernel Name","_Z1kv",\n${page}\n`)).toThrow(fault);
});

test('two calls of one atom get their own lines', () => {
  const call = (line: number) =>
    `\t.loc\t1 ${line} 3\n\t.loc\t2 9 1, function_name $L0, inlined_at 1 ${line} 3\n\t.loc\t3 134 5, function_name $L1, inlined_at 2 9 1\n`;
  const ptx = `${call(56)}${call(57)}\t.file\t1 "main.cu"\n\t.file\t2 "util.hpp"\n\t.file\t3 "copy.hpp"\n`;
  expect(withOwnLines(ptx, (path) => path === 'main.cu').match(/\.loc.*/g)).toEqual([
    ...Array(3).fill('.loc\t1 56 3'),
    ...Array(3).fill('.loc\t1 57 3'),
  ]);
  const listing =
    '\t.section\t.text._Z1kv,"ax",@progbits\n\t//## File "main.cu", line 56\n  /*02f0*/  IADD R1 ;\n  /*0300*/  LDSM.16.M88.4 R4, [R28] ;';
  expect(readLineTable(listing).get('_Z1kv').get(0x300)).toEqual({ path: 'main.cu', line: 56, op: 'ldmatrix' });
});

const transpose = inspectNow(readFileSync('examples/transpose-conflict.cu', 'utf8'), { file: 't.cu' });
const { line } = transpose.report().accesses.find(({ op, space }) => op === 'ld' && space === 'shared');

test.each([
  ['as predicted', { wavefronts: 3200, ideal: 100 }, 'equal'],
  ['as much over the ideal, in wider instructions', { wavefronts: 6400, ideal: 200 }, 'equal'],
  ['with no conflict', { wavefronts: 100, ideal: 100 }, 'different'],
  ['with half the conflict', { wavefronts: 1600, ideal: 100 }, 'different'],
])('a load that is counted %s', (_name, counts, agreement) => {
  const counted = {
    kernel: '_Z9transposePKfPfi',
    file: 't.cu',
    line,
    op: 'ld',
    offset: 0,
    instructions: 100,
    ...counts,
  };
  expect(compareLines(transpose, [counted.kernel], [counted])).toMatchObject([
    { op: 'st', agreement: 'unchecked' },
    { op: 'ld', agreement, predicted: { instructions: 32, wavefronts: 1024, ideal: 32 } },
  ]);
});

test.each([
  ['mixed up', [1, 3], [32, 34], ['equal', 'equal']],
  ['swapped', [2, 2], [2, 64], ['different', 'different']],
])('two lines whose instructions are %s', (_name, counts, wavefronts, agreements) => {
  const text =
    '__global__ void k(float* p) {\n__shared__ float s[1024];\np[threadIdx.x] = s[32 * threadIdx.x];\np[32 + threadIdx.x] = s[threadIdx.x];\n}';
  const inspection = inspectNow(text, { file: 'k.cu', lets: { blockDim: '32' } });
  const counted = counts.map((instructions, i) => ({
    kernel: '_Z1kPf',
    file: 'k.cu',
    line: 3 + i,
    op: 'ld',
    offset: 0,
    instructions,
    ideal: instructions,
    wavefronts: wavefronts[i],
  }));
  expect(compareLines(inspection, ['_Z1kPf'], counted).map(({ agreement }) => agreement)).toEqual(agreements);
});

test.each([
  ['two instances of a template', [5, 6], ['_Z1kILb0EEvv', '_Z1kILb1EEvv'], [0, 1]],
  ['two instances, each launched twice', [5, 5, 6, 6], ['_Z1kILb0EEvv', '_Z1kILb1EEvv'], [0, 2]],
  ['one kernel launched twice', [5, 6], ['_Z1kv', '_Z4fillv'], [0, undefined]],
  ['instances that cannot be told apart', [5, 5, 5], ['_Z1kILb0EEvv', '_Z1kILb1EEvv'], [undefined, undefined]],
])('launches are paired for %s', (_name, lines, counted, expected) => {
  const pairs = pairLaunches(
    lines.map((line) => ({ kernel: 'k', file: '', line })),
    counted,
  );
  expect(counted.map((name) => pairs.get(name))).toEqual(expected);
});

test('a cp.async that is switched off in some rounds is judged by the others', () => {
  const text = `__global__ void k(float4 const* p) { __shared__ float4 s[32];
    __pipeline_memcpy_async(s + threadIdx.x, p + threadIdx.x, 16); }`;
  const inspection = inspectNow(text, { file: 'k.cu', lets: { blockDim: '32' } });
  const site = {
    kernel: '_Z1kPK6float4',
    file: 'k.cu',
    line: 2,
    op: 'cp.async',
    offset: 0,
    instructions: 16,
    ideal: 52,
  };
  const agreementOf = (wavefronts: number) =>
    compareLines(inspection, [site.kernel], [{ ...site, wavefronts }])[0].agreement;
  expect([agreementOf(52), agreementOf(104)]).toEqual(['equal', 'different']);
});

test('where counters are not allowed, it says how to allow them', () => {
  expect(profilerFailure('==ERROR== ERR_NVGPUCTRPERM - The user does not have permission')).toContain(
    'NVreg_RestrictProfilingToAdminUsers=0',
  );
  expect(profilerFailure('==WARNING== No kernels were profiled.')).toContain('No kernels were profiled.');
});
