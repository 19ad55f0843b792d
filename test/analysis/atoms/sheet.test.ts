import { describe, expect, test } from 'vitest';
import { atomSheet, compareSheets } from '../../../src/analysis/atoms/comparison.ts';
import { feedsOf, holdingsOf, registersHeld } from '../../../src/analysis/atoms/lookup.ts';
import { metadataSheet, mmaSheet, scaleSheet } from '../../../src/analysis/atoms/mma-sheet.ts';
import { type Pairing, matrixCopies, verdictOf } from '../../../src/analysis/atoms/pairing.ts';
import type { Sheet } from '../../../src/analysis/atoms/sheet.ts';
import { cppSource, dslSource, hasCpp, pairingSource } from '../../../src/analysis/atoms/source.ts';
import { ONE_ATOM } from '../../../src/analysis/atoms/tiling.ts';
import { entryNamed, families, firstInstance } from '../../../src/atoms/catalogue/family.ts';
import type { CopyOperation, MmaOperation } from '../../../src/atoms/catalogue/operation.ts';
import { inspectNow } from '../../../src/service/inspection.ts';
import { messages } from '../../support/program.ts';
import { inspected } from '../../support/python.ts';

const mma = (name: string) => entryNamed(name) as MmaOperation;
const sheet = (name: string) => atomSheet(entryNamed(name)!)!;
const HALF = 'SM80_16x8x16_F32F16F16F32_TN';
const NVFP4 = 'SM120_16x8x64_TN_VS<float_e2m1_t, float_e2m1_t, float, float_ue4m3_t, 16>';
const SPARSE = 'GMMA_64x8x32_F32F16F16_RS<0, 0>';

function held({ parts }: Sheet, name: string, row: number, column: number): string {
  const part = parts.find((each) => each.name === name)!;
  const holdings = holdingsOf(part, row, column).map(
    ({ thread, bits }) => `T${thread}${bits ? ` ${bits.register}[${bits.from}:${bits.to}]` : ''}`,
  );
  return part.place?.(row, column) ?? holdings.join(', ');
}

describe('who holds a cell', () => {
  test.each([
    [HALF, 'A', 5, 3, 'T21 a0[16:31]'],
    [HALF, 'B', 9, 2, 'T8 b1[16:31]'],
    ['SM80_8x8x4_F64F64F64F64_TN', 'C', 1, 3, 'T5 c1[0:63]'],
    ['SM80_16x8x128_S32U1U1S32_TN_XORPOPC', 'A', 8, 37, 'T1 a1[5:5]'],
    ['SM70_8x8x4_F32F16F16F32_TN', 'A', 5, 3, 'T17 a1[16:31]'],
    [SPARSE, 'A', 17, 21, 'T37 a2[0:31]'],
    ['SM120_SPARSE_16x8x64_TN<float_e2m1_t, float_e2m1_t, float>', 'A', 0, 5, 'T0 a0[16:31]'],
    ['SM100_MMA_F16BF16_SS<half_t, half_t, float, 64, 8, 0, 0>', 'C', 17, 3, 'lane 33, column 3'],
    [
      'SM100_MMA_F16BF16_2x1SM_SS<half_t, half_t, float, 128, 32, 0, 0>',
      'C',
      65,
      19,
      'block 1 of the pair: lane 65, column 3',
    ],
    ['SM75_U32x2_LDSM_N', 'src', 9, 3, 'T9'],
    ['SM75_U16x4_LDSM_T', 'dst', 9, 3, 'T12 r1[16:31]'],
    ['SM75_U32x1_MOVM_T', 'dst', 1, 3, 'T12 r0[16:31]'],
    ['SM100_TMEM_LOAD_32dp32b4x_16b', 'TMEM', 7, 5, 'T7 r2[16:31]'],
    ['SM100_UTCCP_2x64dp128bitlw0123_1cta', 'src', 33, 0, 'lane 65, 97'],
    ['SM100_UTCCP_4dp256bit_1cta', 'src', 1, 7, 'column 7 of lane 32.'],
    ['GMMA::Layout_K_SW128_Atom<half_t>', 'tile', 1, 0, 'offset 72 (64 before the swizzle): byte 144, bank 4'],
  ])('%s: %s[%i][%i]', (name, part, row, column, answer) =>
    expect(held(sheet(name), part, row, column)).toContain(answer),
  );

  test('scale factors and metadata stand beside what they govern', () => {
    const scales = scaleSheet(mma(NVFP4), 'a');
    expect(held(scales, 'SFA', 9, 2)).toBe('T5 sfa0[16:23], T7 sfa0[16:23]');
    expect(scales.parts[1].linked!(9, 2)).toMatchObject([{ row: 9, column: 32, columns: 16 }]);
    expect(held(metadataSheet(mma(SPARSE)), 'E', 8, 5)).toBe('T1 e0[20:23], T3 e0[20:23]');
  });

  test('two quad pairs take 16 of the lanes', () => {
    const tiled = mmaSheet(mma('SM70_8x8x4_F32F16F16F32_TN'), { ...ONE_ATOM, atoms: [2, 1, 1] });
    expect([held(tiled, 'A', 13, 0), held(tiled, 'B', 0, 0)]).toEqual(['T21 a0[0:15]', 'T0 b0[0:15], T4 b0[0:15]']);
  });
});

test('a thread’s registers', () => {
  const registers = registersHeld(sheet(HALF).parts[0], 9).map(
    ({ name, slots }) => `${name}: ${slots.map(({ row, column }) => [row, column]).join(' ')}`,
  );
  expect(registers).toEqual(['a0: 2,2 2,3', 'a1: 10,2 10,3', 'a2: 2,10 2,11', 'a3: 10,10 10,11']);
});

test('an output is fed by its own warp', () => {
  const feeds = feedsOf(mmaSheet(mma(HALF), { ...ONE_ATOM, atoms: [2, 2, 1] }), 21, 11);
  expect(feeds.map(({ a }) => a?.thread)).toEqual([116, 117, 118, 119, 116, 117, 118, 119]);
  expect(feeds[4]).toMatchObject({ first: 8, count: 2, b: { thread: 108, bits: { register: 'b1' } } });
});

test('a comparison names the first cell that differs', () => {
  expect(compareSheets(sheet('SM80_16x8x8_F32F16F16F32_TN'), sheet('SM80_16x8x8_F32TF32TF32F32_TN'))).toEqual([
    'A: [0][1] is the first to differ: T0 against T1.',
    'B: [1][0] is the first to differ: T0 against T1.',
    'C: the same threads and values.',
  ]);
});

const errorsOf = (text: string) => messages(inspectNow(text, {}).report().diagnostics, 'error');

describe('pairing', () => {
  const pairing = (name: string, operand: Pairing['operand'], contiguous: 0 | 1): Pairing => ({
    op: mma(name),
    tiling: ONE_ATOM,
    operand,
    contiguous,
  });

  test.each([
    [HALF, 'A', 1, 'SM75_U32x4_LDSM_N', '1 instruction'],
    [HALF, 'A', 1, 'SM75_U16x8_LDSM_T', 'needs M-major'],
    [HALF, 'B', 1, 'SM75_U32x4_LDSM_N', 'too large'],
    ['SM80_16x8x8_F32TF32TF32F32_TN', 'A', 0, 'SM75_U16x8_LDSM_T', 'splits elements'],
    ['SM80_16x8x32_S32S8S8S32_TN', 'A', 0, 'SM75_U16x8_LDSM_T', 'rows are scattered'],
    ['SM70_8x8x4_F32F16F16F32_TN', 'A', 1, 'SM75_U32x1_LDSM_N', 'part of a warp'],
    [SPARSE, 'C', 1, 'SM100_U8x4_STSM_T', 'other GPUs'],
  ] as const)('%s, %s, mode %i contiguous, with %s: %s', (name, operand, contiguous, copy, brief) => {
    expect(verdictOf(pairing(name, operand, contiguous), entryNamed(copy) as CopyOperation).brief).toBe(brief);
  });

  test.each([HALF, 'SM80_16x8x32_S32S8S8S32_TN', 'SM80_16x8x8_F32TF32TF32F32_TN', 'SM80_16x8x64_S32S4S4S32_TN'])(
    'with %s, a form fits just if its kernel runs',
    (name) => {
      for (const operand of ['A', 'B', 'C'] as const) {
        for (const contiguous of [0, 1] as const) {
          const asked = pairing(name, operand, contiguous);
          for (const copy of matrixCopies(operand).filter((op) => hasCpp(op) && !op.packedBits)) {
            const errors = errorsOf(pairingSource(asked, copy).text);
            const { fits, brief } = verdictOf(asked, copy);
            // CuTe checks that a row's elements fill 16 bytes, and not their order.
            if (brief !== 'rows are scattered')
              expect(fits, `${operand} ${contiguous} ${copy.name}`).toBe(errors.length === 0);
          }
        }
      }
    },
  );
});

test('every family has a sheet, and C++ that runs', () => {
  for (const { members } of families()) {
    const member = members[0];
    const entry =
      member.build(member.parameters.map(({ name, choices }) => (name === 'N' ? 32 : choices[0]))) ??
      firstInstance(member);
    const hasSize = entry.kind !== 'copy' || !/^(tma|auto)/.test(entry.instruction);
    expect(atomSheet(entry) !== undefined, entry.name).toBe(hasSize);
    if (!hasCpp(entry)) continue;
    const { text, shown } = cppSource([entry]);
    const { diagnostics, bindings } = inspectNow(text, {}).report();
    expect(messages(diagnostics, 'error'), entry.name).toEqual([]);
    expect(bindings.find(({ name }) => name === shown[0])?.kind ?? 'unknown', entry.name).not.toBe('unknown');
  }
});

test('the Python of each family runs', { timeout: 60_000 }, async () => {
  const sources = families().flatMap(({ members }) => dslSource([firstInstance(members[0])]) ?? []);
  expect(sources.filter(({ text }) => /warpgroup|tcgen05/.test(text)).length).toBeGreaterThan(10);
  for (const { text, shown } of sources) {
    const { diagnostics, bindings } = inspected(text);
    expect(diagnostics, text).toEqual([]);
    expect(bindings.find(({ name }) => name === shown[0])?.kind ?? 'unknown', text).not.toBe('unknown');
  }
});

test('a tiled MMA and its ldmatrix run as Python', () => {
  const pairing: Pairing = {
    op: mma(HALF),
    tiling: { atoms: [2, 1, 1], repeats: [1, 2, 1] },
    operand: 'B',
    contiguous: 1,
  };
  const { text } = dslSource([pairing.op], pairing.tiling, [
    pairing,
    entryNamed('SM75_U32x4_LDSM_N') as CopyOperation,
  ])!;
  const { diagnostics, bindings } = inspected(text);
  expect(diagnostics).toEqual([]);
  expect(bindings.find(({ name }) => name === 'tiled_copy')?.kind).toBe('tiled_copy');
});
