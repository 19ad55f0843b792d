import { CuteError } from '../../algebra/error.ts';
import { type Lanes, addLanes } from '../../algebra/lanes.ts';
import type { MmaOperation } from '../../atoms/catalogue/operation.ts';
import { sparseGroup } from '../../atoms/sparse.ts';
import { type Factor, multiplyFragments, teamsOf } from '../../atoms/warp-mma.ts';
import { DOUBLE, FLOAT, type ScalarType, knownType } from '../../numerics/scalar-type.ts';
import type { Buffer } from '../../tensor/buffer.ts';
import { type Cause, causeOf } from '../../tensor/cause.ts';
import { type Fragment, readFragment, writeFragment } from '../../tensor/fragment.ts';
import type { Pointer } from '../../tensor/iterator.ts';
import type { Mask } from '../../tensor/mask.ts';
import type { Machine } from '../machine.ts';
import { Unsupported } from '../signals.ts';

// The arithmetic of MMAs whose operands are in registers. They take bits, whatever type the program gave them.

/** Where each thread has the values of one operand, in the order (V, rows, columns). */
export interface Registers {
  readonly buffer: Buffer;
  readonly places: readonly Lanes[];
}

export interface FactorRegisters extends Registers {
  readonly scales?: Registers;
  readonly metadata?: Registers;
}

export interface MmaOperands {
  readonly a: FactorRegisters;
  readonly b: FactorRegisters;
  readonly c: Registers;
  readonly d: Registers;
  /** How many instructions there are along M, N and K. */
  readonly tiles: readonly [number, number, number];
}

/** Reads operands, and notes why any part was unknown. */
class Reader {
  cause: Cause | undefined;

  constructor(readonly mask: Mask) {}

  /** Takes one of each `every` values, `shift` bits in. */
  read({ buffer, places }: Registers, type: ScalarType, shift = 0, every = 1): Float64Array {
    const chosen = every === 1 ? places : places.filter((_, i) => i % every === 0);
    const { values, hasUnknown } = readFragment(
      buffer,
      type,
      chosen.map((at) => addLanes(at, shift)),
      this.mask,
    );
    if (hasUnknown) this.cause ??= buffer.cause;
    return values;
  }

  write({ buffer, places }: Registers, type: ScalarType, values: Float64Array, shift = 0): void {
    const fragment: Fragment = { values, hasUnknown: this.cause !== undefined };
    writeFragment(
      buffer,
      type,
      places.map((at) => addLanes(at, shift)),
      this.mask,
      fragment,
    );
    buffer.cause = this.cause ?? buffer.cause;
  }
}

/** FP4 in a byte of its own stands in bits 2 to 5. */
export function isPaddedFp4(op: MmaOperation, side: 'a' | 'b'): boolean {
  return op.elements[side].bits === 4 && op.types.b.bits === 8;
}

function factorOf(op: MmaOperation, side: 'a' | 'b', given: FactorRegisters, reader: Reader): Factor {
  const isSparse = side === 'a' && op.sparsity !== undefined;
  if ((isSparse && !given.metadata) || (op.scale && !given.scales)) {
    const parts = [side.toUpperCase(), op.scale && `SF${side.toUpperCase()}`, isSparse && 'E'].filter(Boolean);
    throw new CuteError(`${op.name} takes make_zip_tensor(${parts.join(', ')}) in place of ${parts[0]}`);
  }
  return {
    values: reader.read(given, op.elements[side], isPaddedFp4(op, side) ? 2 : 0, isSparse ? 2 : 1),
    scales: op.scale && given.scales && reader.read(given.scales, op.scale.type),
    metadata:
      isSparse && given.metadata ? reader.read(given.metadata, knownType('uint4b_t'), 0, sparseGroup(op)) : undefined,
  };
}

type Multiply = (a: Float64Array, b: Float64Array, c: Float64Array) => void;

/** The accumulator is (real, imaginary), or the three partial sums of Gauss's product. */
function multiplyComplex(op: MmaOperation, { a, b, c, d }: MmaOperands, reader: Reader, multiply: Multiply): void {
  const [[ar, ai], [br, bi]] = [a, b].map((operand) => [0, 64].map((shift) => reader.read(operand, DOUBLE, shift)));
  const sums = Array.from({ length: op.types.c.bits / 64 }, (_, part) => reader.read(c, DOUBLE, 64 * part));
  multiply(ar, br, sums[0]);
  if (sums.length === 3) {
    multiply(ai, bi, sums[1]);
    multiply(
      ar.map((x, i) => x + ai[i]),
      br.map((x, i) => x + bi[i]),
      sums[2],
    );
  } else {
    multiply(
      ai.map((x) => -x),
      bi,
      sums[0],
    );
    multiply(ai, br, sums[1]);
    multiply(ar, bi, sums[1]);
  }
  sums.forEach((values, part) => reader.write(d, DOUBLE, values, 64 * part));
}

export function runMma(m: Machine, op: MmaOperation, operands: MmaOperands): void {
  const { a, b, c, d, tiles } = operands;
  const teams = teamsOf(op, m.mask);
  if (!teams) throw new Unsupported(`${op.name} needs whole warps`);
  m.probe?.multiplied?.(op);
  const reader = new Reader(m.mask);
  const { lanes } = m.mask;
  m.undoLog.noteBuffer(d.buffer);
  if (op.arithmetic === 'complex') {
    return multiplyComplex(op, operands, reader, (x, y, sum) =>
      multiplyFragments(op, teams, lanes, tiles, [{ values: x }, { values: y }], sum),
    );
  }
  const factors = [factorOf(op, 'a', a, reader), factorOf(op, 'b', b, reader)] as const;
  const sum = reader.read(c, op.types.c);
  multiplyFragments(op, teams, lanes, tiles, factors, sum);
  reader.write(d, op.types.d, sum);
}

/** `count` values of `bits` each, from a pointer to registers on. */
export function sideBySide({ buffer, at }: Pointer, count: number, bits: number): Registers {
  return { buffer, places: Array.from({ length: count }, (_, i) => addLanes(at, i * bits)) };
}

/** `runMma`, unless nothing can be known of the result, as is usual in `inspect` mode. */
export function multiplyRegisters(m: Machine, op: MmaOperation, operands: MmaOperands): void {
  const { a, b, d } = operands;
  const doubt =
    [a, b].find(({ buffer }) => m.mode === 'inspect' && buffer.knowsNothing())?.buffer.cause ?? m.uncertainty;
  if (doubt === undefined) return runMma(m, op, operands);
  m.unspent += d.places.length;
  m.undoLog.noteBuffer(d.buffer);
  d.buffer.cause = causeOf(doubt);
  if (!d.buffer.isBlank) for (const at of d.places) d.buffer.write(undefined, op.types.d.bits, at, m.mask);
}

/** One thread's outer products of floats. On a GPU each is one fused multiply-add, with one rounding. */
export function runFusedMultiplyAdds(m: Machine, { a, b, c, d, tiles: [M, N, K] }: MmaOperands): void {
  const reader = new Reader(m.mask);
  const { lanes } = m.mask;
  const [x, y] = [reader.read(a, FLOAT), reader.read(b, FLOAT)];
  const sum = reader.read(c, FLOAT);
  for (let k = 0; k < K; k++) {
    for (let i = 0; i < M * N; i++) {
      const [left, right, out] = [((i % M) + M * k) * lanes, (Math.floor(i / M) + N * k) * lanes, i * lanes];
      for (let t = 0; t < lanes; t++) sum[out + t] = Math.fround(sum[out + t] + x[left + t] * y[right + t]);
    }
  }
  m.undoLog.noteBuffer(d.buffer);
  reader.write(d, FLOAT, sum);
}

/** Moves FP4 from the low bits of each byte, where `ldmatrix` leaves it, to where the MMA takes it. */
export function shiftFp4(m: Machine, bytes: Registers): void {
  const reader = new Reader(m.mask);
  const type = knownType('uint8_t');
  m.undoLog.noteBuffer(bytes.buffer);
  reader.write(
    bytes,
    type,
    reader.read(bytes, type).map((byte) => (byte * 4) % 256),
  );
}
