import { CuteError } from '../algebra/error.ts';
import { CopyAtom } from '../atoms/tiled-copy.ts';
import { copyDescriptors, makeTmemCopy, requireTmem } from '../atoms/tmem/copy.ts';
import type { CopyOperation } from '../atoms/catalogue/operation.ts';
import { UINT } from '../numerics/scalar-type.ts';
import { Buffer } from '../tensor/buffer.ts';
import { type ElementType, Pointer } from '../tensor/iterator.ts';
import { Scalar } from '../tensor/scalar.ts';
import { LANE_BITS, TMEM_COLUMNS, TMEM_LANES } from '../tensor/tmem.ts';
import { convert } from '../machine/conversion.ts';
import type { Call } from './builtin.ts';
import type { Machine } from '../machine/machine.ts';
import { write } from '../machine/memory.ts';
import { UnknownOperand } from '../machine/signals.ts';
import type { ThreadBlock } from '../machine/block.ts';
import { asValue, typeOf } from '../machine/type.ts';
import { NOTHING, Unknown, type Value, isOperation } from '../machine/value.ts';
import { describedOn } from './host-descriptors.ts';

/** Columns are handed out in all 128 lanes at once, in powers of two from this many. */
const LEAST_COLUMNS = 32;

export interface TensorMemory {
  readonly buffer: Buffer;
  /** The first column of each allocation → how many it has. */
  readonly allocations: Map<number, number>;
}

const memories = new WeakMap<ThreadBlock | Machine, TensorMemory>();

/** Outside a kernel it only gives addresses. */
export function tensorMemory(m: Machine, block = m.block): TensorMemory {
  const found = memories.get(block ?? m);
  if (found) return found;
  const held = m.mode === 'execute' && block !== undefined;
  const buffer = new Buffer({
    space: 'tmem',
    bits: TMEM_LANES * LANE_BITS,
    copies: 1,
    held,
    zeroed: false,
    address: 0,
  });
  buffer.name = 'tensor memory';
  const made = { buffer, allocations: new Map<number, number>() };
  memories.set(block ?? m, made);
  return made;
}

/** Lane 0, column 0. */
export function tmemStart(m: Machine, type: ElementType): Pointer {
  return new Pointer({ buffer: tensorMemory(m).buffer, at: 0, type, tag: 'tmem' });
}

export function tmemPointer(c: Call): Value {
  return convert(c.m, c.args[0] ?? 0, typeOf(tmemStart(c.m, c.type(0))));
}

const isCopy = (value: Value): value is CopyOperation => isOperation(value) && value.kind === 'copy';

export function tmemCopy(c: Call): Value {
  const [first, tensor] = [c.value(0), c.tensor(1)];
  const atom =
    first instanceof CopyAtom ? first : new CopyAtom(c.expect(0, 'a copy operation', isCopy), requireTmem(tensor).type);
  return makeTmemCopy(atom, tensor);
}

export function sourceDescriptors(c: Call): Value {
  const op = asValue(c.templateArgs.at(0) ?? c.type(0));
  if (op instanceof Unknown) throw new UnknownOperand(op.reason);
  if (!isCopy(op)) throw new CuteError('it needs an SM100_UTCCP_… operation between < and >');
  return describedOn(c.m, copyDescriptors(op, c.tensor(0)));
}

function columnCount(c: Call, i: number): number {
  const columns = c.number(i);
  if (Number.isNaN(columns)) throw new UnknownOperand('the number of columns is not known');
  if (columns >= LEAST_COLUMNS && columns <= TMEM_COLUMNS && (columns & (columns - 1)) === 0) return columns;
  throw new CuteError(`tensor memory is allocated in 32, 64, 128, 256 or 512 columns, and not ${columns}`);
}

/** The hardware chooses the columns. Here they are the lowest that are free. */
export function allocateColumns(c: Call): Value {
  const { m } = c;
  const [columns, { allocations }] = [columnCount(c, 0), tensorMemory(m)];
  const isFree = (first: number): boolean =>
    [...allocations].every(([start, length]) => start >= first + columns || start + length <= first);
  const first = Array.from({ length: TMEM_COLUMNS / columns }, (_, i) => i * columns).find(isFree);
  if (first === undefined && m.mode === 'execute') {
    const taken = [...allocations.values()].reduce((a, b) => a + b);
    throw new CuteError(
      `this waits for ever: the block already has ${taken} of tensor memory's ${TMEM_COLUMNS} columns. Let one warp allocate, once`,
    );
  }
  if (first !== undefined) allocations.set(first, columns);
  const address = first === undefined ? new Unknown('no columns are free', UINT) : new Scalar(UINT, first);
  m.trace.inBulk.add(c.pointer(1).buffer);
  write(m, c.pointer(1).with({ type: UINT }), address);
  return NOTHING;
}

export function freeColumns(c: Call): Value {
  const { allocations } = tensorMemory(c.m);
  const [first, columns] = [c.number(0), columnCount(c, 1)];
  if (c.m.mode === 'execute' && !Number.isNaN(first) && allocations.get(first) !== columns)
    c.m.report('warning', `this frees ${columns} columns of tensor memory from ${first} on, which no allocation gave`);
  allocations.delete(first);
  return NOTHING;
}
