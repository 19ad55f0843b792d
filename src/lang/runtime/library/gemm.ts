import { CuteError } from '../../../algebra/error.ts';
import { format } from '../../../algebra/format.ts';
import { Dynamic, valueOf } from '../../../algebra/int.ts';
import { _ } from '../../../algebra/int-tuple.ts';
import type { Lanes } from '../../../algebra/lanes.ts';
import { rank, size } from '../../../algebra/measure.ts';
import { append, prepend } from '../../../algebra/modes.ts';
import { makeFragmentLike } from '../../../algebra/product.ts';
import { UNIT } from '../../../algebra/layout.ts';
import type { MmaOperation } from '../../../atoms/catalogue/operation.ts';
import { planDefault } from '../../../atoms/copy-plan.ts';
import { MmaAtom } from '../../../atoms/tiled-mma.ts';
import { mmaInstruction } from '../../../atoms/warp-mma.ts';
import { sizeOf } from '../../../tensor/indexer.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Tensor, sliceTensor, view } from '../../../tensor/tensor.ts';
import type { Machine } from '../machine.ts';
import { load, store } from '../memory.ts';
import { operate } from '../operators.ts';
import { UnknownOperand, Unsupported } from '../signals.ts';
import { NOTHING, type Stored, Unknown, type Value } from '../value.ts';
import { type Call, type Definition, fn } from './builtin.ts';
import { runCopy, walkable } from './copy.ts';
import { nthElement } from './elements.ts';
import { mmaMove, noteUnfollowed } from './moves.ts';
import { elementType, owningTensor } from './tensors.ts';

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

type Multiply = (a: readonly Value[], b: readonly Value[], c: readonly Value[]) => readonly Value[];

function multiplier(m: Machine, op: MmaOperation | undefined): Multiply {
  if (!op || op.family === 'UniversalFMA') return ([a], [b], [c]) => [operate(m, '+', operate(m, '*', a, b), c)];
  if (op.arithmetic !== 'multiply' && op.arithmetic !== 'saturate')
    throw new Unsupported(`the arithmetic of ${op.name} is not run`);
  if (m.mask.count % 32 !== 0) throw new Unsupported(`${op.name} needs whole warps`);
  const instruction = mmaInstruction(op, m.mask.lanes);
  const numbers = (values: readonly Value[]): Lanes[] =>
    values.map((value) => {
      if (value instanceof Scalar) return value.data;
      throw new UnknownOperand(value instanceof Unknown ? value.reason : 'an operand is not a number');
    });
  return (a, b, c) => instruction(numbers(a), numbers(b), numbers(c)).map((data) => new Scalar(op.types.d, data));
}

function gemm(call: Call): Value {
  const { m } = call;
  const unknown = call.args.find((arg) => arg instanceof Unknown);
  if (unknown)
    noteUnfollowed(
      m,
      call.args.filter((arg) => arg instanceof Tensor),
      new UnknownOperand(unknown.reason),
    );
  const op =
    call.args[0] instanceof Tensor ? undefined : call.instance(0, 'an MMA_Atom, a TiledMMA or a tensor', MmaAtom).op;
  const given = call.args.slice(op ? 1 : 0).map((_arg, i) => call.tensor(i + (op ? 1 : 0)));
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
  const tags = operands.map(tagOf);
  if (tags[0] !== tags[1] || tags[0] === 'gmem' || tags[2] !== 'registers') {
    throw new CuteError(
      `A, B and C are in ${tags.slice(0, 3).join(', ')}. C must be in registers, and A and B both in registers or both in smem`,
    );
  }
  const shaped = operands.map((tensor, i) => asRank3(tensor, leading[i >> 1]));
  checkShapes(op, shaped);
  const [a, b, c, d] = shaped.map((tensor) => inRegisters(m, tensor));
  m.spend(50);
  m.move(mmaMove(op, m.mask, [a, b, c, d]));
  const blank = [a, b]
    .map((tensor) => tensor.iterator)
    .find((iterator) => iterator instanceof Pointer && iterator.buffer.isBlank);
  if (blank instanceof Pointer) throw new UnknownOperand(blank.buffer.reason);

  const multiply = multiplier(m, op);
  const [M, N, K] = [sizeOf(a, 1), sizeOf(b, 1), sizeOf(a, 2)];
  const places = (tensor: Tensor, column: number): Stored[] =>
    Array.from(
      { length: sizeOf(tensor, 0) },
      (_item, v) => nthElement(m, tensor, v + sizeOf(tensor, 0) * column) as Stored,
    );
  const values = (tensor: Tensor, column: number): Value[] => places(tensor, column).map((place) => load(m, place));
  for (let k = 0; k < K; k++) {
    walkable(m, d);
    for (let i = 0; i < M * N; i++) {
      const results = multiply(values(a, (i % M) + M * k), values(b, Math.floor(i / M) + N * k), values(c, i));
      places(d, i).forEach((place, v) => store(m, place, results[v]));
    }
  }
  return NOTHING;
}

export const gemmDefinition: Definition = fn(
  'gemm([mma], A, B, C)',
  'C += A·Bᵀ on fragments, with one instruction for each (m, n, k).',
  gemm,
  (args) => (args.filter((arg) => !(arg instanceof MmaAtom)).length > 3 ? args.at(-4) : args.at(-1)),
);
