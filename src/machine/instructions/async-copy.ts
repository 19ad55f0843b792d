import { CuteError } from '../../algebra/error.ts';
import type { Lanes } from '../../algebra/lanes.ts';
import type { Pointer } from '../../tensor/iterator.ts';
import { Scalar } from '../../tensor/scalar.ts';
import type { Machine } from '../machine.ts';
import { forget, sampleAddresses } from '../memory.ts';
import { Unknown, type Value } from '../value.ts';
import { slotAt } from './slot.ts';
import { sourcesOf, transferLater } from './transfer.ts';

export interface AsyncCopy {
  readonly to: Pointer;
  readonly from: Pointer | Unknown;
  readonly bytes: number;
  /** How many of the bytes each thread reads. The rest become zero. */
  readonly read: Value;
  readonly bypassesCache: boolean;
}

export function runAsyncCopy(m: Machine, { to, from, bytes, read, bypassesCache }: AsyncCopy): void {
  if (bypassesCache ? bytes !== 16 : ![4, 8, 16].includes(bytes))
    throw new CuteError(`cp.async${bypassesCache ? '.cg copies 16' : ' copies 4, 8 or 16'} bytes, and not ${bytes}`);
  const kind = { op: 'cp.async', bytes, bypassesCache } as const;
  const { mask, uncertainty } = m;
  const length: Lanes | undefined = typeof read === 'number' ? read : read instanceof Scalar ? read.data : undefined;
  const readers = length === undefined ? mask : mask.where(length);
  const [source, target] = [from instanceof Unknown ? [] : [slotAt(from, 8 * bytes)], [slotAt(to, 8 * bytes)]];
  const transfers = readers ? [{ mask: readers, from: source, to: target }] : [];
  m.move({ op: 'cp.async', homes: [...source, ...target].map(({ home }) => home), transfers: () => transfers }, () => {
    if (from instanceof Unknown) m.gap(from.cause, undefined, { ...kind, space: 'global' });
    else if (readers) {
      m.mask = readers;
      if (read instanceof Unknown) m.uncertainty ??= read.reason;
      m.access({ ...kind, mayStopShort: length !== bytes }, from, from.at);
      Object.assign(m, { mask, uncertainty });
    }
    for (const at of sampleAddresses(to))
      m.recorder.access(kind, to, at, undefined, from instanceof Unknown ? undefined : sourcesOf(m, from.at, length));
  });
  if (m.unevaluated > 0 || !to.buffer.held) return;
  if (from instanceof Unknown || length === undefined)
    return forget(m, to.buffer, `what line ${m.span.line} copies into it is not known`);
  transferLater(m, { pointer: from, at: from.at }, { pointer: to, at: to.at }, bytes, length);
}
