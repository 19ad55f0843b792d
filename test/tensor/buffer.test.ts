import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DOUBLE, HALF, UINT, ULONG } from '../../src/numerics/scalar-type.ts';
import { Buffer, UNKNOWN_BITS } from '../../src/tensor/buffer.ts';
import { Pointer } from '../../src/tensor/iterator.ts';
import { Mask } from '../../src/tensor/mask.ts';
import { Scalar, wideScalar } from '../../src/tensor/scalar.ts';

const buffer = (copies = 1) =>
  new Buffer({ space: 'register', bits: 256, copies, held: true, zeroed: false, address: 0 });
const one = Mask.all(1);

test('a field of any width, at any place, reads back and leaves its neighbours unknown', () => {
  const field = fc.tuple(
    fc.integer({ min: 1, max: 200 }),
    fc.integer({ min: 1, max: 32 }),
    fc.integer({ min: 0, max: 2 ** 32 - 1 }),
  );
  fc.assert(
    fc.property(field, ([at, count, bits]) => {
      const memory = buffer();
      memory.writeBits(0, at, count, bits % 2 ** count);
      const read = [memory.readBits(0, at, count), memory.readBits(0, at - 1, 1), memory.readBits(0, at + count, 1)];
      expect(read).toEqual([bits % 2 ** count, UNKNOWN_BITS, UNKNOWN_BITS]);
    }),
    { seed: 7 },
  );
});

test('two halves read as one word', () => {
  const memory = buffer();
  memory.write(new Scalar(HALF, 1), 16, 0, one);
  expect(memory.read(UINT, new Pointer(memory, 0, UINT), one)).toBeUndefined();
  memory.write(new Scalar(HALF, -2), 16, 16, one);
  expect(memory.read(UINT, new Pointer(memory, 0, UINT), one).data).toBe(0xc0003c00);
});

test('64-bit patterns are exact', () => {
  const memory = buffer();
  memory.write(wideScalar(ULONG, [0x3ff8000000000001n]), 64, 64, one);
  expect([
    memory.read(ULONG, new Pointer(memory, 64, ULONG), one).exact(0),
    memory.read(DOUBLE, new Pointer(memory, 64, DOUBLE), one).data,
  ]).toEqual([0x3ff8000000000001n, 1.5 + 2 ** -52]);
});

test('each thread has its own copy, and only running threads write', () => {
  const [memory, all] = [buffer(3), Mask.all(3)];
  memory.write(new Scalar(UINT, 9), 32, 0, all);
  memory.write(new Scalar(UINT, Float64Array.of(1, 2, 3)), 32, 0, all.where(Float64Array.of(1, 0, 1)));
  expect([...memory.read(UINT, new Pointer(memory, 0, UINT), all).data]).toEqual([1, 9, 3]);
});
