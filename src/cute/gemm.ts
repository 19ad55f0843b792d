import { CuteError } from '../algebra/error.ts';
import { format } from '../algebra/format.ts';
import { _ } from '../algebra/int-tuple.ts';
import { Dynamic, valueOf } from '../algebra/int.ts';
import { addLanes, zipLanes } from '../algebra/lanes.ts';
import { UNIT } from '../algebra/layout.ts';
import { rank, size } from '../algebra/measure.ts';
import { append, prepend } from '../algebra/modes.ts';
import { makeFragmentLike } from '../algebra/product.ts';
import type { MmaOperation } from '../atoms/catalogue/operation.ts';
import { planDefault } from '../atoms/copy-plan.ts';
import { MmaAtom } from '../atoms/tiled-mma.ts';
import { convert } from '../machine/conversion.ts';
import {
  type FactorRegisters,
  isPaddedFp4,
  runFusedMultiplyAdds,
  runMma,
  shiftFp4,
} from '../machine/instructions/mma.ts';
import type { Machine } from '../machine/machine.ts';
import { load, store } from '../machine/memory.ts';
import { operate } from '../machine/operators.ts';
import { UnknownOperand } from '../machine/signals.ts';
import { NOTHING, type Stored, Unknown, type Value, isOperation, isTupleValue } from '../machine/value.ts';
import { FLOAT } from '../numerics/scalar-type.ts';
import { sizeOf } from '../tensor/indexer.ts';
import { Pointer, requirePointer } from '../tensor/iterator.ts';
import { Tensor, sliceTensor, view } from '../tensor/tensor.ts';
import { Call, type Definition, fn } from './builtin.ts';
import { runCopy, walkable } from './copy.ts';
import { runDescriptorMma } from './descriptor-mma.ts';
import { elementsOf, registersOf } from './element-walk.ts';
import { keep, recalled } from './memo.ts';
import { mmaMove, noteUnfollowed } from './moves.ts';
import { checkOperands } from './operand-check.ts';
import { runOwnMma } from './own-operation.ts';
import { elementType, owningTensor, requireKnownType } from './tensors.ts';

/** For the ranks of A and C that `gemm` takes: how many modes A and B, and then C, lack in front of (V, rows, columns). */
const LEADING: Readonly<Record<string, readonly [number, number]>> = {
  '1,1': [0, 0],
  '1,2': [1, 1],
  '2,2': [1, 1],
  '2,3': [0, 0],
  '3,3': [0, 0],
};

function asRank3(tensor: Tensor, leading: number): Tensor {
  return view(tensor, (layout) => append(leading > 0 ? prepend(layout, UNIT, rank(layout) + 1) : layout, UNIT, 3));
}

function tagOf({ iterator }: Tensor): string {
  return (iterator instanceof Pointer && iterator.tag !== 'rmem' && iterator.tag) || 'registers';
}

function checkShapes(op: MmaOperation | undefined, [a, b, c, d]: readonly Tensor[]): void {
  const extents = [
    ['M', a, 1, c, 1],
    ['N', b, 1, c, 2],
    ['K', a, 2, b, 2],
    ['M', c, 1, d, 1],
    ['N', c, 2, d, 2],
  ] as const;
  for (const [name, x, i, y, j] of extents) {
    if (sizeOf(x, i) !== sizeOf(y, j)) {
      throw new CuteError(
        `${name} is ${sizeOf(x, i)} in ${format(x.layout.shape)} but ${sizeOf(y, j)} in ${format(y.layout.shape)}. Partition tiles of matching extents`,
      );
    }
  }
  [a, b, c].forEach((tensor, i) => {
    if (op && op.sources[(['a', 'b', 'c'] as const)[i]] !== 'registers') return;
    const wanted = op ? valueOf(size([op.a, op.b, op.c][i], 1)) : 1;
    if (sizeOf(tensor, 0) !== wanted) {
      throw new CuteError(
        `the MMA takes ${wanted} values of ${'ABC'[i]} from each thread, and ${format(tensor.layout.shape)} has ${sizeOf(tensor, 0)}. Use partition_fragment_${'ABC'[i]}`,
      );
    }
  });
}

/** From shared memory, CuTe first copies each k-slice to registers. */
function inRegisters(m: Machine, tensor: Tensor): Tensor {
  if (tagOf(tensor) !== 'smem') return tensor;
  const registers = owningTensor(m, elementType(m, tensor), makeFragmentLike(tensor.layout));
  for (let k = 0; k < sizeOf(tensor, 2); k++) {
    const column = [_, _, new Dynamic(k)];
    runCopy(m, planDefault(sliceTensor(tensor, column), sliceTensor(registers, column)));
  }
  return registers;
}

/** `d = a * b + c` as the program's own types work it out. */
function multiplyElements(m: Machine, [a, b, c, d]: readonly Tensor[]): void {
  const [M, N, K] = [sizeOf(a, 1), sizeOf(b, 1), sizeOf(a, 2)];
  const [x, y, sums, results] = [a, b, c, d].map((tensor) => elementsOf(m, tensor));
  const [left, right] = [
    Array.from({ length: M * K }, (_, i) => load(m, x(i))),
    Array.from({ length: N * K }, (_, i) => load(m, y(i))),
  ];
  for (let i = 0; i < M * N; i++) {
    let sum = load(m, sums(i));
    for (let k = 0; k < K; k++) {
      const product = operate(m, '*', left[(i % M) + M * k], right[Math.floor(i / M) + N * k]);
      sum = convert(m, operate(m, '+', product, sum), elementType(m, d));
    }
    store(m, results(i) as Stored, sum);
  }
}

function checkWidths(op: MmaOperation, operands: readonly Tensor[]): void {
  (['a', 'b', 'c', 'd'] as const).forEach((side, i) => {
    const { type } = requirePointer(requireKnownType(operands[i]).iterator, side.toUpperCase());
    if (type.bits !== op.types[side].bits)
      throw new CuteError(
        `${op.name} takes ${op.types[side].name} for ${side.toUpperCase()}, and this fragment holds ${type.name}`,
      );
  });
}

/** Does the product. If it `isPortable`, it takes any tensors that are laid out like those that it was made for. */
type Multiplier = ((operands: readonly Tensor[]) => void) & { readonly isPortable?: boolean };

/** `extras` has the scale factors and metadata of A, and of B. */
function multiplier(
  m: Machine,
  op: MmaOperation | undefined,
  operands: readonly Tensor[],
  extras: readonly Tensor[][],
): Multiplier {
  const [c, d] = operands.slice(2).map(registersOf);
  // CuTe starts each k from C again, so where D is another tensor, only the last k counts.
  const inPlace = c.buffer === d.buffer && c.places[0] === d.places[0];
  const counted = (tensor: Tensor): Tensor =>
    inPlace ? tensor : asRank3(sliceTensor(tensor, [_, _, new Dynamic(sizeOf(tensor, 2) - 1)]), 0);
  const [a, b] = operands.slice(0, 2).map(counted);
  const isScalar = !op || op.family === 'UniversalFMA';
  const isFused = m.launch && operands.every(({ iterator }) => iterator instanceof Pointer && iterator.type === FLOAT);
  if (isScalar && !isFused) return () => multiplyElements(m, [a, b, ...operands.slice(2)]);
  if (!isScalar) checkWidths(op, operands);
  const [left, right] = [a, b].map((tensor, side): FactorRegisters => {
    const parts = extras[side].map((part) => registersOf(counted(part)));
    return { ...registersOf(tensor), scales: op?.scale && parts.shift(), metadata: parts.shift() };
  });
  const tiles = [sizeOf(a, 1), sizeOf(b, 1), sizeOf(a, 2)] as const;
  const starts = operands.map(({ iterator }) => requirePointer(iterator, 'an operand').at);
  const run = (given: readonly Tensor[]): void => {
    const [x, y, sums, results] = [left, right, c, d].map((registers, i) => {
      const { buffer, at } = requirePointer(given[i].iterator, 'an operand');
      const shift = at === starts[i] ? 0 : zipLanes(at, starts[i], (now, before) => now - before);
      return { ...registers, buffer, places: registers.places.map((place) => addLanes(place, shift)) };
    });
    const registers = { a: x, b: y, c: sums, d: results, tiles };
    if (isScalar) runFusedMultiplyAdds(m, registers);
    else runMma(m, op, registers);
  };
  return Object.assign(run, {
    isPortable: operands.every(({ iterator }) => iterator instanceof Pointer && !iterator.swizzle),
  });
}

/** A zip tensor is a tuple here. Its first part is the operand itself. */
function partsOf(call: Call, i: number): Tensor[] {
  const value = call.value(i);
  return isTupleValue(value) && value.length > 0
    ? value.map((part) => new Call(call.m, [part], []).tensor(0))
    : [call.tensor(i)];
}

function gemm(call: Call): Value {
  const { m } = call;
  const again = recalled(m, 'gemm', call.args);
  if (again) return again(call.args);
  const unknown = call.args.find((arg) => arg instanceof Unknown);
  if (unknown)
    noteUnfollowed(
      m,
      call.args.filter((arg) => arg instanceof Tensor),
      new UnknownOperand(unknown.cause),
    );
  const op =
    call.args[0] instanceof Tensor ? undefined : call.instance(0, 'an MMA_Atom, a TiledMMA or a tensor', MmaAtom).op;
  const zipped = call.args.slice(op ? 1 : 0).map((_arg, i) => partsOf(call, i + (op ? 1 : 0)));
  const given = zipped.map(([first]) => first);
  if (given.length !== 3 && given.length !== 4)
    throw new CuteError(`it takes A, B and C, or D, A, B and C, and got ${given.length} tensors`);
  const operands = [...given.slice(-3), given.length === 4 ? given[0] : given[2]];
  const ranks = operands.map((tensor) => rank(tensor.layout));
  const leading = ranks[0] === ranks[1] && ranks[2] === ranks[3] ? LEADING[`${ranks[0]},${ranks[2]}`] : undefined;
  if (!leading) {
    throw new CuteError(
      `it has no form for A, B and C of ranks ${ranks.slice(0, 3).join(', ')}. The usual ones are (V,M,K), (V,N,K), (V,M,N), or one k-slice (V,M), (V,N), (V,M,N)`,
    );
  }
  const shaped = operands.map((tensor, i) => asRank3(tensor, leading[i >> 1]));
  const [mma] = call.args;
  m.routine({ kind: 'gemm', operands: operands.slice(0, 3), atom: mma instanceof MmaAtom ? mma : undefined });
  if (mma instanceof MmaAtom && mma.op.sources.b !== 'registers') {
    checkShapes(op, shaped);
    runDescriptorMma(m, mma, shaped);
    return NOTHING;
  }
  const tags = operands.map(tagOf);
  if (tags[0] !== tags[1] || tags[0] === 'gmem' || tags[2] !== 'registers') {
    throw new CuteError(
      `A, B and C are in ${tags.slice(0, 3).join(', ')}. C must be in registers, and A and B both in registers or both in smem`,
    );
  }
  checkShapes(op, shaped);
  const [a, b, c, d] = shaped.map((tensor) => inRegisters(m, tensor));
  if (mma instanceof MmaAtom) checkOperands(m, mma, a, b, d);
  if (op?.own) return (runOwnMma(m, op, [a, b, c, d]), NOTHING);
  m.charge(50);
  m.move(mmaMove(op, m.mask, [a, b, c, d]));
  const blank = [a, b]
    .map((tensor) => tensor.iterator)
    .find((iterator) => m.mode === 'inspect' && iterator instanceof Pointer && iterator.buffer.knowsNothing());
  const work = sizeOf(a, 2) * sizeOf(d);
  if (blank instanceof Pointer) {
    m.unspent += work;
    throw new UnknownOperand(blank.buffer.cause);
  }
  if (m.uncertainty !== undefined) throw new UnknownOperand(m.uncertainty);
  for (let k = 0; k < sizeOf(a, 2); k++) walkable(m, d);
  const extras = zipped.slice(-3, -1).map((parts) => parts.slice(1).map((part) => asRank3(part, leading[0])));
  const run = multiplier(m, op, [a, b, c, d], extras);
  run([a, b, c, d]);
  if (given.length === 3 && tags[0] === 'registers' && zipped.every(({ length }) => length === 1) && run.isPortable) {
    keep(m, 'gemm', call.args, (args) => {
      m.charge(50 + work);
      run([-3, -2, -1, -1].map((i) => args.at(i) as Tensor));
      return NOTHING;
    });
  }
  return NOTHING;
}

function fp4Shift(side: 'a' | 'b'): Definition {
  return fn(
    `fp4_shift_${side.toUpperCase()}(op, fragment)`,
    'Moves FP4 values from the low bits of their bytes to where an SM120 MMA takes them.',
    (c) => {
      const [op, tensor] = [c.value(0), c.tensor(1)];
      if (isOperation(op) && op.kind === 'mma' && op.arch === 120 && isPaddedFp4(op, side))
        shiftFp4(c.m, registersOf(tensor));
      return NOTHING;
    },
  );
}

export const mmaOperandDefinitions: readonly Definition[] = [
  fn('make_zip_tensor(tensors…)', 'An MMA operand with its scale factors and its sparsity metadata.', (c) => c.args),
  fn('unzip_tensor(zipped)', 'The tuple of its tensors.', (c) => c.value(0)),
  fp4Shift('a'),
  fp4Shift('b'),
];

export const gemmDefinition: Definition = fn(
  'gemm([mma], A, B, C)',
  'C += A·Bᵀ on fragments, with one instruction for each (m, n, k).',
  gemm,
  (args) => (args.filter((arg) => !(arg instanceof MmaAtom)).length > 3 ? args.at(-4) : args.at(-1)),
);
