import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CuteError } from '../../../src/algebra/error.ts';
import { format } from '../../../src/algebra/format.ts';
import type { Layout } from '../../../src/algebra/layout.ts';
import { cosize, size } from '../../../src/algebra/measure.ts';
import { findDefinition, isOperationTemplate } from '../../../src/atoms/catalogue/catalogue.ts';
import { entryNamed, families, listedInstances } from '../../../src/atoms/catalogue/family.ts';
import { opcodeIn } from '../../../src/atoms/catalogue/ptx-match.ts';
import { registersOf } from '../../../src/atoms/catalogue/record.ts';
import type { CopyOperation, MmaOperation, Operation } from '../../../src/atoms/catalogue/operation.ts';
import { spelledEntry } from '../../../src/atoms/catalogue/spelled.ts';
import { cutlassSource, needsCutlassSource } from '../../support/reference.ts';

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

const listed = families().flatMap(({ members }) => members.flatMap(listedInstances));

/** One of each set of layouts and register counts. */
function distinct<T extends Operation>(ops: readonly T[], layouts: (op: T) => readonly (Layout | undefined)[]): T[] {
  const key = (op: T) =>
    [...layouts(op).map((layout) => layout && format(layout)), JSON.stringify(registersOf(op))].join();
  return [...new Map(ops.map((op) => [key(op), op])).values()];
}

/** How many times the layout reaches each index below `size`, as the set of those counts. */
function coverage(layout: Layout, size: number): number[] {
  const leaves = (tuple: unknown) => ([tuple] as number[]).flat(Infinity);
  const [extents, strides] = [leaves(layout.shape), leaves(layout.stride)];
  const counts = new Int32Array(size + 1);
  const visit = (mode: number, at: number, weight: number): void => {
    if (mode < 0) counts[Math.min(at, size)] += weight;
    else if (strides[mode] === 0) visit(mode - 1, at, weight * extents[mode]);
    else for (let i = 0; i < extents[mode]; i++) visit(mode - 1, at + i * strides[mode], weight);
  };
  visit(extents.length - 1, 0, 1);
  return counts[size] > 0 ? [] : [...new Set(counts.subarray(0, size))];
}

const sizeOf = (layout: Layout, ...modes: number[]) => Number(size(layout, ...modes));

describe('who holds what', () => {
  // Lane 5 is the second of the four that share row 1.
  test.each([
    ['SM80_16x8x16_F32F16F16F32_TN', 'a', 5, '1,2 1,3 9,2 9,3 1,10 1,11 9,10 9,11'],
    ['SM80_16x8x16_F32F16F16F32_TN', 'b', 5, '1,2 1,3 1,10 1,11'],
    ['SM80_16x8x16_F32F16F16F32_TN', 'c', 5, '1,2 1,3 9,2 9,3'],
    ['SM80_16x8x8_F32TF32TF32F32_TN', 'a', 5, '1,1 9,1 1,5 9,5'],
    ['SM80_16x8x32_S32S4S4S32_TN', 'b', 5, '1,8 1,9 1,10 1,11 1,12 1,13 1,14 1,15'],
    ['SM80_8x8x4_F64F64F64F64_TN', 'a', 31, '7,3'],
    ['SM90_64x8x32_S32S8S8_SS_TN', 'c', 37, '17,2 17,3 25,2 25,3'],
    ['SM90_64x8x8_F32TF32TF32_RS_TN<>', 'a', 127, '55,3 63,3 55,7 63,7'],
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
});

describe('every listed atom', () => {
  const mmas = distinct(
    listed.filter((op) => op.kind === 'mma'),
    (op) => [op.a, op.b, op.c, op.sparsity?.layout, op.scale?.layouts?.a],
  );

  test('an MMA covers each tile once, or whole in each thread where a descriptor names it', () => {
    for (const op of mmas) {
      const [m, n, k] = op.shape;
      const tiles = [
        ['a', op.defect?.a ?? op.a, m * k],
        ['b', op.b, n * k],
        ['c', op.c, m * n],
      ] as const;
      for (const [operand, layout, cells] of tiles) {
        const isShared = op.sources[operand] === 'smem' && !op.ctaGroup;
        expect(sizeOf(layout, 0), op.name).toBe(sizeOf(op.thrId));
        expect(coverage(layout, cells), `${op.name} ${operand}`).toEqual([isShared ? 128 : 1]);
        if (op.sources[operand] !== 'registers') continue;
        const { type, count } = op.registers[operand];
        const stored = operand === 'a' && op.sparsity ? op.types.b.bits / 2 : op.types[operand].bits;
        expect(sizeOf(layout, 1) * stored, `${op.name} ${operand}`).toBe(count * type.bits);
      }
    }
  });

  test('metadata and scale factors cover their operand, and fill their register', () => {
    for (const {
      name,
      shape: [m, n, k],
      sparsity,
      scale,
      registers,
    } of mmas) {
      if (sparsity?.layout) {
        expect(coverage(sparsity.layout, m * k), name).toEqual([k < 64 ? 2 : 1]);
        expect(sizeOf(sparsity.layout, 1) * sparsity.type.bits, name).toBe(32);
      }
      if (!scale?.layouts) continue;
      expect([coverage(scale.layouts.a, m * k), coverage(scale.layouts.b, n * k)], name).toEqual([[2], [4]]);
      expect((k / scale.vector) * scale.type.bits, name).toBe(registers.sfa!.type.bits);
    }
  });

  test('a copy reads and writes the same bits, and fills its registers', () => {
    const copies = listed.filter((op) => op.kind === 'copy').filter((op) => sizeOf(op.thrId) === 32);
    for (const op of distinct(copies, ({ src, dst }) => [src, dst])) {
      for (const side of ['src', 'dst'] as const) {
        const bits = Number(cosize(op.ref));
        expect(coverage(op[side], bits), `${op.name} ${side}`).toEqual([sizeOf(op[side]) / bits]);
        const { type, count } = op.registers[side];
        if (op[side] !== op.ref || !op.valId) expect(sizeOf(op[side], 1), op.name).toBe(count * type.bits);
      }
    }
  });

  test('its name leads back to it', () => {
    expect(listed.filter(({ name }) => entryNamed(name)?.name !== name)).toEqual([]);
  });
});

describe('names and arguments', () => {
  test.each([
    ['UniversalCopy<uint, uint32_t>', 'UniversalCopy<uint32_t>'],
    ['UniversalFMA<float, half_t>', 'UniversalFMA<float, half_t, half_t, float>'],
    ['AutoVectorizingCopyWithAssumedAlignment<>', 'AutoVectorizingCopyWithAssumedAlignment<128>'],
    [
      'cute::SM90::GMMA::MMA_64x8x16_F16F16F16_SS<GMMA::Major::K, cute::GMMA::Major::MN, GMMA::ScaleIn::One>',
      'SM90_64x8x16_F16F16F16_SS<GMMA::Major::K, GMMA::Major::MN>',
    ],
    [
      'SM90_64x8x8_F32TF32TF32_SS_TN<GMMA::ScaleIn::Neg, GMMA::ScaleIn::One>',
      'SM90_64x8x8_F32TF32TF32_SS_TN<GMMA::ScaleIn::Neg>',
    ],
    ['SM90::MMA_16x8x4_F64F64F64F64_TN', 'SM90_16x8x4_F64F64F64F64_TN'],
  ])('%s is %s', (spelling, name) => {
    expect(find(spelling)?.name).toBe(name);
    expect(find(spelling)).toBe(find(name));
  });

  test('DefaultCopy assumes the alignment of a byte', () => {
    expect(find('DefaultCopy')).toMatchObject({ family: 'AutoVectorizingCopyWithAssumedAlignment', maxVectorBits: 8 });
  });

  test.each([
    'SM80_16x8x32_F16F16F16F16_TN',
    'SM75_U32x3_LDSM_N',
    'SM90_64x40x32_S32S8S8_SS_TN',
    'SM100_TMEM_LOAD_16dp256b64x',
    'toString',
  ])('%s is no operation', (name) => {
    expect(find(name)).toBeUndefined();
    expect(isOperationTemplate(name)).toBe(false);
  });

  test.each([
    ['SM80_CP_ASYNC_CACHEALWAYS<half_t>', /2 bytes.*4, 8 or 16.*<uint128_t>/],
    ['SM80_CP_ASYNC_CACHEGLOBAL_ZFILL<float>', /4 bytes.*only 16.*CACHEALWAYS_ZFILL<float>/],
    ['SM80_CP_ASYNC_CACHEALWAYS<float, double>', /4-byte source and .*8-byte destination/],
    ['SM90_64x8x16_F16F16F16_RS<GMMA::Major::MN, GMMA::Major::K>', /MajorA must be GMMA::Major::K/],
    ['SM90_64x8x16_F16F16F16_SS<>', /<MajorA, MajorB, \[ScaleA\], \[ScaleB\]>, but got 0/],
    ['SM100_MMA_F16BF16_SS<half_t, half_t, float, 256, 8, 0, 0>', /M must be 128 or 64, and is 256/],
    ['SM100_MMA_F16BF16_TS<half_t, half_t, float, 128, 24, 0, 0>', /multiple of 16 up to 256, and is 24/],
    ['SM100_MMA_F8F6F4_2x1SM_SS<float_e4m3_t, float_e4m3_t, float, 256, 48, 0, 1>', /multiple of 32/],
    ['SM100_MMA_S8_SS<int8_t, int8_t, int32_t, 128, 24, 0, 0>', /8 or a multiple of 16/],
    ['SM100_MMA_TF32_SS<half_t, half_t, float, 128, 8, 0, 0>', /A must be tfloat32_t, and is half_t/],
    ['SM100_MMA_MXF4_SS<float_e2m1_t, float_e2m1_t, float, float_ue4m3_t, 128, 8, 32, 0, 0>', /needs VS = 16/],
    ['SM120_16x8x32_TN_VS<float_e4m3_t, float_e4m3_t, half_t, float_ue8m0_t, 32>', /C must be float/],
    ['GMMA::Layout_K_SW128_Atom<float_e2m3_t>', /whole number of 6-bit/],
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

describe('against CUTLASS’s headers', () => {
  const headers = (
    'mma_sm61 mma_sm70 mma_sm75 mma_sm80 mma_sm89 mma_sm90 mma_sm90_gmma mma_sm90_gmma_ext mma_sm90_gmma_sparse ' +
    'mma_sm90_gmma_sparse_ext mma_sm100 mma_sm120 mma_sm120_sparse copy_sm50 copy_sm75 copy_sm90 copy_sm100'
  ).split(' ');

  /** A template is tried with its first arguments, and a specialisation with its own. */
  function declared(struct: string): Operation | undefined {
    const [, name, args] = /^(\w+)(<[^>]*>)?/.exec(struct)!;
    const definition = findDefinition(name)!;
    const vector = definition.parameters?.at(-1)?.choices[0];
    if (args || !definition.parameters) return find(name + (args ?? '').replace('VS', `${vector}`));
    return struct.includes('Registers')
      ? definition.build(definition.parameters.map(({ choices }) => choices[0]))
      : undefined;
  }

  test.skipIf(!cutlassSource).each(headers)(`the registers and PTX of %s${needsCutlassSource}`, (header) => {
    const text = readFileSync(join(cutlassSource!, `include/cute/arch/${header}.hpp`), 'utf8');
    const structs = text.split('\nstruct ').slice(1);
    expect(structs.length).toBeGreaterThan(0);
    const qualifiers = (ptx: string) => ({ ...opcodeIn(ptx), qualifiers: opcodeIn(ptx)?.qualifiers.toSorted() });
    for (const struct of structs) {
      const op = declared(struct);
      if (!op) continue;
      for (const [operand, file] of Object.entries(registersOf(op))) {
        const letter = operand.startsWith('sf') ? undefined : operand[0].toUpperCase();
        if (letter) expect(struct.includes(`${letter}Registers = ${file}`), `${op.name} ${operand}`).toBe(true);
      }
      const ptx = /"((?:w?g?mma|dp\da|\w+matrix|tcgen05|[ls][dt])\.[\w.:]+)/.exec(struct)?.[1];
      if (ptx && op.arch === 120) expect(qualifiers(op.ptx), op.name).toEqual(qualifiers(ptx));
      else if (ptx) expect(op.ptx, op.name).toBe(ptx);
    }
  });
});
