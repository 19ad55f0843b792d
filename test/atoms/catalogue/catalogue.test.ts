import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CuteError } from '../../../src/algebra/error.ts';
import { format } from '../../../src/algebra/format.ts';
import type { Layout } from '../../../src/algebra/layout.ts';
import { isOperationTemplate, operationNames } from '../../../src/atoms/catalogue/catalogue.ts';
import { typeSpelling } from '../../../src/atoms/catalogue/definition.ts';
import type { CopyOperation, MmaOperation, Operation } from '../../../src/atoms/catalogue/operation.ts';
import { spelledEntry } from '../../../src/atoms/catalogue/spelled.ts';
import {
  cutlassSource,
  hasReference,
  needsCutlassSource,
  needsReference,
  referenceRows,
} from '../../support/reference.ts';

const find = (spelling: string) => spelledEntry(spelling) as Operation | undefined;

/** The layout's offsets in index order: all threads' first value, then their second, and so on. */
function offsets(layout: Layout): number[] {
  const leaves = (tuple: unknown) => ([tuple] as number[]).flat(Infinity);
  const strides = leaves(layout.stride);
  return leaves(layout.shape).reduce(
    (found, extent, mode) => Array.from({ length: extent }, (_, i) => found.map((at) => at + i * strides[mode])).flat(),
    [0],
  );
}

function heldBy(layout: Layout, op: Operation, thread: number): number[] {
  const threads = offsets(op.thrId).length;
  return offsets(layout).filter((_, index) => index % threads === thread);
}

const sorted = (numbers: Iterable<number>) => [...numbers].sort((x, y) => x - y);
const range = (length: number) => Array.from({ length }, (_, i) => i);

const classes = [...new Set(operationNames().flatMap((name) => (isOperationTemplate(name) ? [] : find(name)!)))].filter(
  (op) => op.arch < 100 && !op.ptx.startsWith('wgmma'),
);

describe('who holds what', () => {
  // Lane 5 is the second of the four that share row 1.
  test.each([
    ['SM80_16x8x16_F32F16F16F32_TN', 'a', 5, '1,2 1,3 9,2 9,3 1,10 1,11 9,10 9,11'],
    ['SM80_16x8x16_F32F16F16F32_TN', 'b', 5, '1,2 1,3 1,10 1,11'],
    ['SM80_16x8x16_F32F16F16F32_TN', 'c', 5, '1,2 1,3 9,2 9,3'],
    ['SM80_16x8x8_F32TF32TF32F32_TN', 'a', 5, '1,1 9,1 1,5 9,5'],
    ['SM80_16x8x32_S32S4S4S32_TN', 'b', 5, '1,8 1,9 1,10 1,11 1,12 1,13 1,14 1,15'],
    ['SM80_8x8x4_F64F64F64F64_TN', 'a', 31, '7,3'],
    ['SM70_8x8x4_F32F16F16F32_NN', 'a', 5, '4,1 5,1 6,1 7,1'],
    ['SM70_8x8x4_F32F16F16F32_NN', 'b', 5, '5,0 5,1 5,2 5,3'],
  ] as const)('%s: %s of thread %i', (name, operand, thread, cells) => {
    const op = find(name) as MmaOperation;
    const rows = op.shape[operand === 'b' ? 1 : 0];
    const held = heldBy(op[operand], op, thread).map((at) => `${at % rows},${Math.floor(at / rows)}`);
    expect(held.join(' ')).toBe(cells);
  });

  test.each([
    ['SM75_U32x2_LDSM_N', 'dst', 5, [10, 11, 74, 75]],
    ['SM75_U16x2_LDSM_T', 'dst', 5, [17, 25]],
    ['SM75_U32x1_LDSM_N', 'src', 9, [8, 9, 10, 11, 12, 13, 14, 15]],
    ['SM90_U16x4_STSM_T', 'src', 0, [0, 8, 64, 72]],
    ['SM50_Shuffle_U32_2x2Trans_XOR4', 'dst', 4, [2, 3, 18, 19]],
  ] as const)('%s: %s of thread %i, in 16-bit elements', (name, side, thread, elements) => {
    const op = find(name) as CopyOperation;
    expect(heldBy(op[side], op, thread).flatMap((bit) => (bit % 16 === 0 ? bit / 16 : []))).toEqual(elements);
  });

  test.each(classes.filter((op) => op.kind === 'mma'))('$name covers its tiles once and fills its registers', (op) => {
    const [m, n, k] = op.shape;
    const tiles = [
      ['a', op.defect?.a ?? op.a, m * k],
      ['b', op.b, n * k],
      ['c', op.c, m * n],
      ['d', op.c, m * n],
    ] as const;
    for (const [operand, layout, size] of tiles) {
      const { type, count } = op.registers[operand];
      expect(sorted(offsets(layout)).join()).toBe(range(size).join());
      expect(heldBy(layout, op, 0).length * op.types[operand].bits).toBe(count * type.bits);
    }
  });

  const warpCopies = classes.filter((op) => op.kind === 'copy').filter((op) => op.arch > 0);

  test.each(warpCopies)('$name reads and writes the same bits and fills its registers', (op) => {
    const bits = range(offsets(op.ref).length).join();
    for (const side of ['src', 'dst'] as const) {
      expect(sorted(new Set(offsets(op[side]))).join()).toBe(bits);
      if (op.instruction !== 'tma')
        expect(heldBy(op[side], op, 0).length).toBe(op.registers[side].count * op.registers[side].type.bits);
    }
  });
});

describe('names and arguments', () => {
  test.each([
    ['UniversalCopy<uint, uint32_t>', 'UniversalCopy<uint32_t>'],
    ['UniversalFMA<float, half_t>', 'UniversalFMA<float, half_t, half_t, float>'],
    ['AutoVectorizingCopyWithAssumedAlignment<>', 'AutoVectorizingCopyWithAssumedAlignment<128>'],
    ['SM90::MMA_16x8x4_F64F64F64F64_TN', 'SM90_16x8x4_F64F64F64F64_TN'],
  ])('%s is %s', (spelling, name) => {
    expect(find(spelling)?.name).toBe(name);
    expect(find(spelling)).toBe(find(name));
  });

  test('DefaultCopy assumes the alignment of a byte', () => {
    expect(find('DefaultCopy')).toMatchObject({ family: 'AutoVectorizingCopyWithAssumedAlignment', maxVectorBits: 8 });
  });

  test.each(['SM80_16x8x32_F16F16F16F16_TN', 'SM75_U32x3_LDSM_N', 'toString'])('%s is no operation', (name) => {
    expect(find(name)).toBeUndefined();
    expect(isOperationTemplate(name)).toBe(false);
  });

  test.each([
    ['SM80_CP_ASYNC_CACHEALWAYS<half_t>', /2 bytes.*4, 8 or 16.*<uint128_t>/],
    ['SM80_CP_ASYNC_CACHEGLOBAL_ZFILL<float>', /4 bytes.*only 16.*CACHEALWAYS_ZFILL<float>/],
    ['SM80_CP_ASYNC_CACHEALWAYS<float, double>', /4-byte source and .*8-byte destination/],
    ['UniversalCopy<uint4_t>', /at least 8 bits.*has 4/],
    ['UniversalCopy<128>', /must be a type.*128/],
    ['UniversalFMA<>', /1 to 4 types, but got 0/],
    ['AutoVectorizingCopyWithAssumedAlignment<256>', /<256>.*8, 16, 32, 64, 128/],
    ['SM75_U32x4_LDSM_N<half_t>', /no template arguments/],
  ])('%s is refused', (spelling, message) => {
    expect(() => find(spelling)).toThrow(CuteError);
    expect(() => find(spelling)).toThrow(message);
  });
});

describe('against CUTLASS', () => {
  const covered = /\/(mma_traits(_sm(61|70|75|80|89|90))?|copy_traits(_sm(50|75|80|90))?)\.hpp$/;

  function row(op: Operation): object {
    const common = { name: op.name, thr_id: format(op.thrId) };
    if (op.kind === 'copy') return { ...common, src: format(op.src), dst: format(op.dst), ref: format(op.ref) };
    const types = Object.fromEntries(Object.entries(op.types).map(([operand, type]) => [operand, typeSpelling(type)]));
    return { ...common, shape_mnk: format(op.shape), a: format(op.a), b: format(op.b), c: format(op.c), types };
  }

  test.skipIf(!hasReference).each(['mma-atoms.jsonl', 'copy-atoms.jsonl'])(`%s${needsReference}`, (file) => {
    const rows = referenceRows(file).filter(({ header }) => covered.test(header));
    expect(rows.length).toBeGreaterThan(0);
    expect(rows.map(({ name, header }) => ({ ...row(find(name)!), header }))).toEqual(rows);
  });

  const headers = 'mma_sm61 mma_sm70 mma_sm75 mma_sm80 mma_sm89 mma_sm90 copy_sm50 copy_sm75 copy_sm90'.split(' ');

  test.skipIf(!cutlassSource).each(headers)(`the registers and PTX of %s${needsCutlassSource}`, (header) => {
    const text = readFileSync(join(cutlassSource!, `include/cute/arch/${header}.hpp`), 'utf8');
    const structs = text.split('\nstruct ').slice(1);
    expect(structs.length).toBeGreaterThan(0);
    for (const struct of structs) {
      const name = /\w+/.exec(struct)![0];
      const op = (find(name) ?? find(`SM90::${name}`))!;
      for (const [operand, { type, count }] of Object.entries(op.registers)) {
        const letter = operand[0].toUpperCase();
        expect(struct, name).toContain(`${letter}Registers = ${typeSpelling(type).replace(/.*::/, '')}[${count}]`);
      }
      const ptx = /"((?:mma|dp\da|\w+matrix)\.[\w.]+)/.exec(struct);
      if (ptx) expect(op.ptx, name).toBe(ptx[1]);
    }
  });
});
