import { arrayOf, laneOf } from '../algebra/lanes.ts';
import { blockName, hostParty, partyOf, reportFault } from './fault.ts';
import type { Touch } from './guard.ts';
import type { Machine } from './machine.ts';
import { lineIn } from './span.ts';
import { DEFAULT_STREAM, type Use } from './streams.ts';

// Races between two streams, and between a stream and the host.

/** Calls `visit` for the bytes of each thread. Those of neighbours that follow on come as one range, with the first thread. */
function eachRange(
  m: Machine,
  { at, bits, pointer, mask = m.mask }: Touch,
  visit: (from: number, to: number, thread: number) => void,
): void {
  const size = pointer.buffer.bits;
  const [starts, { on }] = [arrayOf(at, 0), mask];
  const tell = (from: number, to: number, thread: number): void => {
    if (from >= 0) visit(Math.floor(from / 8), Math.ceil(Math.min(to, size) / 8), thread);
  };
  let first = mask.first;
  let from = laneOf(at, first);
  let to = from + bits;
  for (let thread = first + 1; thread < starts.length; thread++) {
    if (on[thread] === 0) continue;
    const start = starts[thread];
    if (!(start >= from && start <= to)) {
      tell(from, to, first);
      from = to = start;
      first = thread;
    }
    if (start + bits > to) to = start + bits;
  }
  tell(from, to, first);
}

function report(m: Machine, touch: Touch, { work }: Use, wrote: boolean, thread: number, byte: number): void {
  const [{ buffer, type }, { block, span }] = [touch.pointer, m];
  const isKnown = m.trace.faults.some(({ parties }) => parties[0].span === span && parties[1]?.span === work.span);
  if (isKnown) return;
  const cell = `${buffer.name || 'memory'}[${Math.floor((8 * byte) / (buffer.elementBits ?? (type.bits || 8)))}]`;
  const { current } = m.streams;
  const who = block ? `thread ${thread} of ${blockName(block.index)}` : (current?.name ?? 'the host');
  const [own, other] = [touch.writes, wrote].map((writes) => (writes ? 'writes' : 'reads'));
  const rival = `${work.name} on ${lineIn(work.span, span)}`;
  const message = current
    ? `race on ${cell} between streams: ${who} ${own} it, and ${rival} ${other} it in another stream. Order the two with an event, or put them in one stream`
    : `race on ${cell}: the host ${own} it before it has waited for ${rival}, which ${other} it. Call cudaStreamSynchronize or cudaDeviceSynchronize first`;
  const parties = [block ? partyOf(block.index, thread, m) : hostParty(m), { ...hostParty(m), span: work.span }];
  reportFault(m, { kind: 'race', severity: 'error', cell, message, parties });
}

/** Two kernels may store one result. */
function changesNothing({ written, pointer, at, bits }: Touch, thread: number): boolean {
  const count = Math.min(32, bits);
  return written?.(thread, 0, count) === pointer.buffer.readBits(0, laneOf(at, thread), count);
}

function compare(m: Machine, touch: Touch, rival: Use): void {
  const { at, bits, writes, mask = m.mask } = touch;
  for (const wrote of writes ? [true, false] : [true])
    eachRange(m, touch, (from, to, first) => {
      const byte = (wrote ? rival.written : rival.read).firstIn(from, to);
      if (byte < 0) return;
      const thread = Math.max(
        first,
        mask.find(at, (start) => start < 8 * (byte + 1) && 8 * byte < start + bits),
      );
      if (!(wrote && writes && changesNothing(touch, thread))) report(m, touch, rival, wrote, thread, byte);
    });
}

/** For an access by a kernel, by a copy or by the host. Atomics and flags are meant to be shared, and a host that reads one may be waiting. */
export function checkStreams(m: Machine, touch: Touch): void {
  const [{ streams }, { pointer, writes, atomic }] = [m, touch];
  const [{ buffer }, { current }] = [pointer, streams];
  // A library that lets the host reach device memory copies it, and a copy into pageable memory holds the host up.
  if (!m.launch && buffer.owner !== 'both') {
    if (current && writes && buffer.space === 'host') return streams.awaitClock(current.clock);
    if (!current && buffer.space === 'global') streams.awaitStream(DEFAULT_STREAM);
  }
  if (!streams.mayShare(buffer) || (m.launch && !current)) return;
  const isFlag = atomic || pointer.isVolatile || m.isVolatile;
  if (isFlag && !current && !writes) return streams.awaitAll();
  if (!isFlag) for (const rival of streams.rivalsFor(buffer)) compare(m, touch, rival);
  const use = current && streams.useOf(current, buffer);
  if (use && buffer.held && !isFlag) eachRange(m, touch, (from, to) => (writes ? use.written : use.read).add(from, to));
}
