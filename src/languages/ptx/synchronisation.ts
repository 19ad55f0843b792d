import { type Lanes, mapLanes } from '../../algebra/lanes.ts';
import { BOOL, ULONG } from '../../numerics/scalar-type.ts';
import { WARP } from '../../tensor/hardware.ts';
import type { Pointer } from '../../tensor/iterator.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { type ShuffleMode, shuffle } from '../../cute/warp.ts';
import { type Run, UnknownOperand, Unsupported } from '../../machine/signals.ts';
import { arriveWhenLanded, commitGroup, waitForGroups } from '../../machine/threads/async-operation.ts';
import {
  arriveAtBarrier,
  arriveAtCluster,
  syncThreads,
  syncWarp,
  waitForCluster,
} from '../../machine/threads/barrier.ts';
import { arriveOnMBarrier, initMBarrier, tryWaitOnMBarrier, waitOnMBarrier } from '../../machine/threads/mbarrier.ts';
import { isScheduled } from '../../machine/strand.ts';
import { Unknown, boolValue } from '../../machine/value.ts';
import type { Registers } from './registers.ts';
import type { PtxInstruction } from './syntax.ts';

/** One that can wait is a generator. */
export type Handler = (r: Registers, instruction: PtxInstruction) => Run<void> | void;

function lanes(r: Registers, operand = ''): Lanes {
  const value = r.get(operand);
  if (value instanceof Scalar) return value.data;
  throw value instanceof Unknown ? new UnknownOperand(value.reason) : new Unsupported(`\`${operand}\` is not a number`);
}

const uniform = (r: Registers, operand: string): number => r.m.mask.uniform(lanes(r, operand)) ?? NaN;

function barrier(r: Registers, operand: string): Pointer {
  const address = r.address(operand);
  if (address instanceof Unknown) throw new UnknownOperand(address.reason);
  return address;
}

/** `inspect` does not look at the operands, which skipped rounds may have left unknown. */
const scheduled =
  (handler: Handler): Handler =>
  (r, instruction) =>
    isScheduled(r.m) ? handler(r, instruction) : undefined;

const sync: Handler = (r, { operands: [id, count] }) =>
  isScheduled(r.m) ? syncThreads(r.m, lanes(r, id), count ? uniform(r, count) : undefined) : r.m.barrier('block');

const arrive: Handler = (r, { parts, operands: [state, address, amount] }) => {
  if (!isScheduled(r.m)) return r.set(state, new Unknown('it is the state of an mbarrier', ULONG));
  const given = amount ? lanes(r, amount) : undefined;
  const arrival = parts.includes('expect_tx') ? { bytes: given } : { count: given };
  const phase = arriveOnMBarrier(r.m, barrier(r, address), { ...arrival, drops: parts[1] === 'arrive_drop' });
  r.set(state, new Scalar(ULONG, phase));
};

const transact: Handler = (r, { parts, operands: [address, amount] }) => {
  const bytes = mapLanes(lanes(r, amount), (n) => (parts[1] === 'expect_tx' ? n : -n));
  arriveOnMBarrier(r.m, barrier(r, address), { count: 0, bytes });
};

/** The state that an arrival gives is the number of its phase, so it serves as the parity. */
const test: Handler = function* (r, { operands: [done, address, parity], spins }) {
  const { m } = r;
  if (!isScheduled(m)) m.barrier('warp');
  else if (spins) yield* waitOnMBarrier(m, barrier(r, address), lanes(r, parity));
  else return r.set(done, new Scalar(BOOL, yield* tryWaitOnMBarrier(m, barrier(r, address), lanes(r, parity))));
  r.set(done, boolValue(true));
};

const waitForCopies: Handler = (r, { parts, operands: [pending] }) => {
  if (parts.includes('wait_all')) commitGroup(r.m, 'cp.async');
  waitForGroups(r.m, parts.includes('bulk') ? 'bulk' : 'cp.async', pending ? uniform(r, pending) : 0);
};

/** Bits 8 to 12 of the third operand mask off the lanes' segment. */
const shuffleLanes: Handler = (r, { parts, opcode, operands: [target, value, lane, control] }) => {
  if (target.includes('|')) throw new Unsupported(`the predicate of \`${opcode}\` is not modelled`);
  const width = WARP - ((uniform(r, control) >> 8) & (WARP - 1));
  r.set(target, shuffle(r.m, parts[2] as ShuffleMode, r.get(value), lanes(r, lane), width));
};

export const SYNCHRONISATION: readonly (readonly [RegExp, Handler])[] = [
  [/^(bar|barrier)(\.cta)?\.sync/, sync],
  [
    /^(bar|barrier)(\.cta)?\.arrive/,
    scheduled((r, { operands: [id, count] }) => arriveAtBarrier(r.m, lanes(r, id), uniform(r, count))),
  ],
  [/^shfl\.sync\.(idx|up|down|bfly)\./, shuffleLanes],
  [/^bar\.warp\.sync$/, (r) => syncWarp(r.m)],
  [/^barrier\.cluster\.arrive/, (r) => arriveAtCluster(r.m)],
  [/^barrier\.cluster\.wait/, (r) => waitForCluster(r.m)],
  [
    /^mbarrier\.init/,
    scheduled((r, { operands: [address, count] }) => initMBarrier(r.m, barrier(r, address), lanes(r, count))),
  ],
  [/^mbarrier\.inval/, () => undefined],
  [/^mbarrier\.arrive/, arrive],
  [/^mbarrier\.(expect|complete)_tx/, scheduled(transact)],
  [/^mbarrier\.(try|test)_wait/, test],
  [
    /^cp\.async(\.bulk)?\.commit_group/,
    (r, { parts }) => commitGroup(r.m, parts.includes('bulk') ? 'bulk' : 'cp.async'),
  ],
  [/^cp\.async(\.bulk)?\.wait_(group|all)/, scheduled(waitForCopies)],
  [
    /^cp\.async\.mbarrier\.arrive/,
    scheduled((r, { parts, operands: [address] }) =>
      arriveWhenLanded(r.m, 'cp.async', barrier(r, address), Number(parts.includes('noinc'))),
    ),
  ],
];
