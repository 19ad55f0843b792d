import { makeLayout } from '../algebra/construction.ts';
import { CuteError } from '../algebra/error.ts';
import { productEach } from '../algebra/int-tuple.ts';
import { type Layout, UNIT, isLayout } from '../algebra/layout.ts';
import { size } from '../algebra/measure.ts';
import { CopyAtom } from '../atoms/tiled-copy.ts';
import { type Operand, TiledMma } from '../atoms/tiled-mma.ts';
import {
  blockTile,
  coordinateTensor,
  makeTmaAtom,
  makeTmaCopy,
  operandSharers,
  operandTile,
  operandTiler,
  requireDescriptor,
} from '../atoms/tma-atom.ts';
import { type TmaOperation, type TmaSource, isTmaOperation } from '../atoms/tma-operation.ts';
import { multicastMask, tmaPartition } from '../atoms/tma-partition.ts';
import { assertedFaults, encodingFaults } from '../atoms/tma-tensor-map.ts';
import { readTensorMap } from '../machine/instructions/tensor-map.ts';
import type { Machine } from '../machine/machine.ts';
import { knownType } from '../numerics/scalar-type.ts';
import { Pointer } from '../tensor/iterator.ts';
import { Tensor } from '../tensor/tensor.ts';
import { convert } from '../machine/conversion.ts';
import { reportMisuse } from '../machine/fault.ts';
import type { Call } from './builtin.ts';
import { requireKnownType } from './tensors.ts';
import { fromTerm } from '../machine/terms.ts';
import { VOID } from '../machine/type.ts';
import { Unknown, type Value, isOperation } from '../machine/value.ts';

const isTma = (value: Value): value is TmaOperation =>
  isOperation(value) && value.kind === 'copy' && isTmaOperation(value);
const operation = (c: Call): TmaOperation => c.expect(0, 'a TMA operation, such as SM90_TMA_LOAD{}', isTma);
const tmaAtom = (c: Call): CopyAtom => c.instance(0, 'a TMA atom, from make_tma_atom or make_tma_copy', CopyAtom);
const tiledMma = (c: Call): TiledMma => c.instance(4, 'a TiledMMA', TiledMma);

function source(c: Call, tileOf: (global: Tensor) => Layout): TmaSource {
  const global = requireKnownType(c.tensor(1));
  const internal = c.templateArgs.length > 0 && c.type(0) !== VOID ? c.type(0) : undefined;
  return { global, smem: c.anyLayout(2), tile: tileOf(global), internal };
}

/** The map is checked when the program runs, so an atom that only gives its type is not. */
function checked({ m }: Call, atom: CopyAtom): CopyAtom {
  if (m.unevaluated > 0 || m.trials > 0) return atom;
  const { map } = requireDescriptor(atom);
  const asserted = assertedFaults(map);
  for (const fault of asserted) m.report('error', `no tensor map can be made: ${fault}`);
  if (asserted.length === 0)
    for (const fault of encodingFaults(map)) reportMisuse(m, `no tensor map can be made: ${fault}`);
  return atom;
}

export function tmaAtomFor(c: Call): Value {
  const given = source(c, (global) => blockTile(global, c.tiler(3)));
  return checked(c, makeTmaAtom(operation(c), given, c.args.length > 4 ? size(c.tiler(4)) : 1));
}

/** With four arguments, the last is the cluster's size and not a tiler. */
export function tmaCopyFor(c: Call): Value {
  const given = source(c, (global) =>
    blockTile(global, c.args.length > 4 ? c.tiler(3) : productEach(c.anyLayout(2).shape)),
  );
  return checked(
    c,
    makeTmaCopy(operation(c), given, makeLayout(c.args.length > 3 ? c.intTuple(c.args.length - 1) : 1)),
  );
}

/** A's tile is shared along N, and B's along M. */
export function hopperOperandCopy(c: Call, operand: Operand): Value {
  const given = source(c, (global) => blockTile(global, operandTiler(c.tiler(3), operand)));
  const sharers = operand === 'C' ? UNIT : makeLayout(size(c.tiler(4), operand === 'A' ? 1 : 0));
  return checked(c, makeTmaCopy(operation(c), given, sharers));
}

export function blackwellOperandCopy(c: Call, operand: Operand): Value {
  const [op, mma] = [operation(c), tiledMma(c)];
  if (operand === 'C' && op.tma.multicasts)
    throw new CuteError(`no blocks share a tile of C, so it takes no ${op.name}`);
  const given = source(c, (global) => operandTile(global, c.tiler(3), mma, operand));
  return checked(c, makeTmaCopy(op, given, operand === 'C' ? UNIT : operandSharers(op, mma, operand)));
}

export function blackwellOperandAtom(c: Call, operand: Operand): Value {
  const op = operation(c);
  const given = source(c, (global) => operandTile(global, c.tiler(3), tiledMma(c), operand));
  return checked(c, makeTmaAtom(op, given, op.tma.multicasts ? size(c.tiler(5), operand === 'A' ? 2 : 1) : 1));
}

export function tmaTensor(c: Call): Value {
  return coordinateTensor(tmaAtom(c), c.intTuple(1));
}

/** For each dimension of the atom's tensor map, the modes of the global tensor that it spans. */
export function mapAxes(c: Call): Value {
  return fromTerm(c.m, requireDescriptor(tmaAtom(c)).axes);
}

function withMapAt(m: Machine, op: TmaOperation, address: Value): TmaOperation {
  const map = address instanceof Pointer && op.descriptor ? readTensorMap(m, address) : undefined;
  if (map && !(map instanceof Unknown) && op.descriptor) {
    const base = map.base.with({ type: op.descriptor.map.base.type });
    return { ...op, descriptor: { ...op.descriptor, map: { ...map, base } } };
  }
  return { ...op, doubt: 'the tensor map at this address is not known' };
}

export function partitionForTma(c: Call): Value {
  const first = c.args[1] instanceof Tensor || (c.args.length === 3 && !isLayout(c.args[2])) ? 1 : 3;
  const [shared, ...others] = c.args.slice(first).map((_arg, i) => c.tensor(first + i));
  const [coord, sharers] = first === 1 ? [0, UNIT] : [c.intTuple(1), c.layout(2)];
  return tmaPartition(tmaAtom(c), coord, sharers, shared ?? c.tensor(first), [...others, shared]);
}

export function receiverMask(c: Call): Value {
  return convert(c.m, fromTerm(c.m, multicastMask(c.layout(0), c.intTuple(1), c.indices())), knownType('uint16_t'));
}

/** `.with([map], barrier, [mask], [hint])` of a load, and `.with(map)` of any TMA. */
export function armed(c: Call, op: TmaOperation): TmaOperation {
  const [, first, second] = c.args;
  const isLoad = op.tma.direction === 'load' || op.tma.direction === 'either';
  const isBarrier = first instanceof Pointer && first.buffer.space === 'shared';
  const swapsMap =
    !op.tma.isBulk && (!isLoad || second instanceof Pointer || (!isBarrier && !(first instanceof Unknown)));
  const [barrier, mask] = [0, 1].map((i) => c.args.at(i + (swapsMap ? 2 : 1)));
  const mapped = swapsMap ? withMapAt(c.m, op, first) : op;
  if (barrier === undefined) return mapped;
  if (op.tma.multicasts && mask === undefined)
    throw new CuteError(`${op.name} needs a mask of the blocks that get the data: pass it after the barrier`);
  const unknown = [barrier, op.tma.multicasts && mask].find((arg) => arg instanceof Unknown);
  if (unknown) return { ...mapped, doubt: unknown.reason };
  const at = swapsMap ? 2 : 1;
  return { ...mapped, barrier: c.pointer(at), receivers: op.tma.multicasts ? c.scalar(at + 1).data : undefined };
}
