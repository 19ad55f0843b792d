import { format } from '../algebra/format.ts';
import { valueOf } from '../algebra/int.ts';
import { Basis } from '../algebra/int-tuple.ts';
import { laneOf } from '../algebra/lanes.ts';
import { isLayout } from '../algebra/layout.ts';
import { size } from '../algebra/measure.ts';
import { Swizzle } from '../algebra/swizzle.ts';
import { isTermLeaf } from '../algebra/term.ts';
import { isAtom } from '../atoms/printed.ts';
import { CopyAtom, ThrCopy, TiledCopy } from '../atoms/tiled-copy.ts';
import { MmaAtom, ThrMma, TiledMma, tileShape } from '../atoms/tiled-mma.ts';
import { tmaOf } from '../atoms/tma-operation.ts';
import { CHAR } from '../numerics/scalar-type.ts';
import { Pointer, formatIterator, isIterator } from '../tensor/iterator.ts';
import { Scalar } from '../tensor/scalar.ts';
import { Tensor } from '../tensor/tensor.ts';
import { formatTmemAddress } from '../tensor/tmem.ts';
import { formatFloat } from './c-format.ts';
import { isUnsetPointer } from './heap.ts';
import { printed } from './printed.ts';
import type { ValueKind, ValueSummary } from './report.ts';
import { ValueType, arrayName, isType, asValue } from './type.ts';
import { Address, Cell, Entity, Struct, Unknown, type Value, isOperation, isTupleValue } from './value.ts';

function kindOf(value: Value): ValueKind {
  if (value instanceof Unknown) return 'unknown';
  if (typeof value === 'number' || value instanceof Basis) return 'integer';
  if (value instanceof Scalar) return value.type.category === 'float' ? 'float' : 'integer';
  if (isTupleValue(value)) return 'tuple';
  if (isLayout(value)) return 'layout';
  if (value instanceof Swizzle) return 'swizzle';
  if (value instanceof Tensor) return 'tensor';
  if (isIterator(value) || value instanceof Address) return 'pointer';
  if (value instanceof MmaAtom)
    return value instanceof ThrMma ? 'thr_mma' : value instanceof TiledMma ? 'tiled_mma' : 'mma_atom';
  if (value instanceof CopyAtom) return value instanceof TiledCopy ? 'tiled_copy' : 'copy_atom';
  if (value instanceof ThrCopy) return 'thr_copy';
  if (isOperation(value)) return value.kind === 'mma' ? 'mma_atom' : 'copy_atom';
  return isType(value) ? 'type' : 'other';
}

const NOUNS: Readonly<Record<ValueKind, string>> = {
  layout: 'the layout',
  tensor: 'the tensor',
  swizzle: 'the swizzle',
  tuple: 'the tuple',
  integer: 'the integer',
  float: 'the number',
  pointer: 'the pointer',
  mma_atom: 'the MMA atom',
  tiled_mma: 'the tiled MMA',
  thr_mma: "a thread's slice of the MMA",
  copy_atom: 'the copy atom',
  tiled_copy: 'the tiled copy',
  thr_copy: "a thread's slice of the copy",
  type: 'the type',
  other: 'the value',
  unknown: 'an unknown value:',
};

/** For messages: "the layout (_4,_8):(_1,_4)". */
export function describeKind(value: Value): string {
  const hint = value instanceof ValueType ? ' (add {} to make a value of it)' : '';
  return `${NOUNS[kindOf(value)]} ${oneLine(value, 0)}${hint}`;
}

function oneLine(value: Value, lane: number, depth = 0): string {
  if (value instanceof Unknown) return depth === 0 ? value.reason : '?';
  if (typeof value === 'string') return JSON.stringify(value);
  if (value instanceof Scalar) {
    if (value.type.category === 'float') return formatFloat(value, lane, 'g', 7);
    if (value.type.category === 'bool') return String(laneOf(value.data, lane) !== 0);
    return value.type === CHAR ? `'${JSON.stringify(printed(value, lane)).slice(1, -1)}'` : printed(value, lane);
  }
  if (isTupleValue(value)) return `(${value.map((item) => oneLine(item, lane, depth + 1)).join(',')})`;
  if (value instanceof Tensor) return `${printed(value.layout, lane)} over ${oneLine(value.iterator, lane)}`;
  if (value instanceof Pointer) return pointerText(value, lane);
  if (isIterator(value)) return formatIterator(value, lane);
  if (value instanceof Address)
    return value.target instanceof Cell ? `&${value.target.name}` : 'the address of an element';
  if (value instanceof ThrCopy) return `thread ${printed(value.thread as Value, lane)} of ${oneLine(value.copy, lane)}`;
  if (value instanceof ThrMma) return `thread ${printed(value.thread as Value, lane)} of ${value.op.name}`;
  if (value instanceof TiledMma)
    return `${value.op.name}, ${valueOf(size(value.threads))} threads, tile ${format(tileShape(value))}`;
  const map = value instanceof CopyAtom && tmaOf(value)?.descriptor;
  if (map) return `${value.op.name}, ${map.text}`;
  if (value instanceof TiledCopy)
    return `${value.op.name}, ${valueOf(size(value.threadValues, 0))} threads, tile ${format(value.tiler)}`;
  if (value instanceof CopyAtom) return `${value.op.name} of ${value.type.name}`;
  if (value instanceof MmaAtom) return value.op.name;
  if (value instanceof Struct) {
    const fields = [...value.fields]
      .slice(0, 8)
      .map(([name, cell]) => `${name}: ${cell.memory || depth > 1 ? '…' : oneLine(cell.value, lane, depth + 1)}`);
    return `{${fields.join(', ')}${value.fields.size > 8 ? ', …' : ''}}`;
  }
  return value instanceof Entity || isType(value) || isOperation(value) ? value.name : printed(value, lane);
}

function pointerText(pointer: Pointer, lane: number): string {
  const { buffer, type, extent, swizzle, descriptor } = pointer;
  if (isUnsetPointer(pointer)) return `${type.name}*, not set`;
  if (pointer.tag === 'tmem') return `tensor memory at ${formatTmemAddress(laneOf(pointer.at, lane))} (${type.name})`;
  if (descriptor) {
    const { of, major, swizzle: onBytes } = descriptor;
    return `${major}-major descriptors of ${pointerText(pointer.with({ descriptor: undefined, type: of, swizzle: onBytes }), lane)}`;
  }
  const offset = pointer.offsetAt(lane);
  const moved = offset === 0 ? '' : Number.isNaN(offset) ? ' + ?' : ` + ${offset}`;
  const what = extent === undefined ? type.name : arrayName(type, extent);
  const place = buffer.space === 'register' ? 'registers' : buffer.space;
  return `${pointer.name}${moved} (${swizzle ? `${swizzle.toString()} on bytes, ` : ''}${what}, ${place})`.trimStart();
}

export function summarize(given: Value, lane: number): ValueSummary {
  const value = asValue(given);
  const kind = kindOf(value);
  const drawable =
    isLayout(value) || value instanceof Tensor || value instanceof Swizzle || isAtom(value) || isOperation(value);
  const subject = value instanceof Tensor ? value.layout : value;
  const layout = isAtom(subject) || (isTermLeaf(subject) && drawable) ? printed(subject, lane) : undefined;
  const pointer = value instanceof Tensor ? value.iterator : value;
  const summary = { kind, text: oneLine(value, lane), layout, drawable };
  if (!(pointer instanceof Pointer) || pointer.descriptor) return summary;
  const offset = pointer.offsetAt(lane);
  return {
    ...summary,
    space: pointer.buffer.space,
    base: pointer.name,
    offset: Number.isNaN(offset) ? undefined : offset,
  };
}
