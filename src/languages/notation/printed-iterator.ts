import type { IntTuple } from '../../algebra/int-tuple.ts';
import { parse } from '../../algebra/notation.ts';
import { Swizzle } from '../../algebra/swizzle.ts';
import { INT, unsignedOfBits } from '../../numerics/scalar-type.ts';
import { Counter, type Iterator } from '../../tensor/iterator.ts';
import type { Machine } from '../../machine/machine.ts';

const POINTER =
  /^\s*(?:Sw<(\d+),(\d+),(-?\d+)>_)?(?:([gsr]mem)_)?(?:sub)?ptr\[(\d+)b\]\(0x([\da-f]+)(?:\.\d+)?\)\s+o\s/;
const COUNTER = /^\s*(?:counting_iter\((_?-?\d+)\)|ArithTuple([-_\d(),]+))\s+o\s/;

/** The swizzles of addresses, and the banks, repeat within this many bytes. */
const PERIOD = 1024;

/** The iterator that a printed tensor starts with, and where its layout begins. */
export function printedIterator(m: Machine, text: string): { iterator: Iterator; length: number } | undefined {
  const counter = COUNTER.exec(text);
  if (counter) {
    const [{ length }, start, origin] = counter;
    return {
      iterator: new Counter(parse(start ?? origin, 'cpp') as IntTuple, start === undefined ? undefined : INT),
      length,
    };
  }
  const pointer = POINTER.exec(text);
  const type = pointer && unsignedOfBits(Number(pointer[5]));
  if (!pointer || !type) return undefined;
  const [{ length }, bits, base, shift, mark, , address] = pointer;
  const tag = mark === 'gmem' || mark === 'smem' || mark === 'rmem' ? mark : undefined;
  const start = 8 * (parseInt(address.slice(-3), 16) % PERIOD);
  const iterator = m.heap
    .allocate({ space: tag === 'smem' ? 'shared' : tag === 'gmem' ? 'global' : 'host', type, count: NaN })
    .with({
      tag,
      at: start,
      swizzle: bits === undefined ? undefined : new Swizzle(Number(bits), Number(base), Number(shift)),
      region: { name: `0x${address}`, start, bits: Infinity },
    });
  return { iterator, length };
}
