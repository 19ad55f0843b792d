import { laneOf, mapLanes } from '../../algebra/lanes.ts';
import { perOwner } from '../../machine/block.ts';
import { checkExpectedBytes, noteExpectedBytes } from '../../machine/instructions/agreement.ts';
import { after, start } from '../../machine/step.ts';
import { isScheduled } from '../../machine/strand.ts';
import { fenceRegisters } from '../../machine/threads/accumulator.ts';
import { type Queue, arriveWhenLanded, commitGroup, waitForGroups } from '../../machine/threads/async-operation.ts';
import { arriveAtBarrier, arriveAtCluster, syncThreads, waitForCluster } from '../../machine/threads/barrier.ts';
import { arriveOnMBarrier, initMBarrier, tryWaitOnMBarrier, waitOnMBarrier } from '../../machine/threads/mbarrier.ts';
import { fence, fenceProxy } from '../../machine/threads/signalling.ts';
import { Unknown, boolValue } from '../../machine/value.ts';
import { BOOL, UINT, ULONG } from '../../numerics/scalar-type.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { type Action, type Compile, type InstructionSet, NO_EFFECT, operandsOf, qualifier, refuse } from './action.ts';
import type { Registers } from './registers.ts';
import type { Instruction, Operand } from './syntax.ts';
import { syncWarp } from '../../machine/threads/warp-meeting.ts';

/** `inspect` does not look at the operands, which skipped rounds may have left unknown. */
const scheduled =
  (action: Action): Action =>
  (r) =>
    isScheduled(r.m) ? action(r) : undefined;

function synchronise(r: Registers, [id, count]: readonly Operand[]): ReturnType<Action> {
  return isScheduled(r.m) ? start(syncThreads(r.m, r.lanes(id), count && r.number(count))) : r.m.barrier('block');
}

interface Tally {
  threads: number;
  ayes: number;
  doubt?: Unknown;
}

/** By barrier, the votes of the threads that have arrived. */
const tallies = perOwner<object, Map<number, Tally>>(() => new Map());

const reduceAtBarrier: Compile = (instruction) => {
  const [target, ...sources] = operandsOf(instruction, 3);
  const mode = qualifier(instruction, ['popc', 'and', 'or']) ?? refuse(instruction);
  return (r) => {
    const { m } = r;
    const [open, id, holds] = [tallies(m.block ?? m), r.number(sources[0]), r.read(sources[sources.length - 1], BOOL)];
    const tally = open.get(id) ?? { threads: 0, ayes: 0 };
    open.set(id, tally);
    tally.threads += m.mask.count;
    if (holds instanceof Unknown) tally.doubt = holds;
    else m.mask.forEach((thread) => (tally.ayes += laneOf(holds.data, thread)));
    if (!isScheduled(m) && m.mask.count !== m.block?.live?.count)
      tally.doubt ??= new Unknown('other threads vote elsewhere');
    return after(synchronise(r, sources.slice(0, -1)), () => {
      if (open.get(id) === tally) open.delete(id);
      r.set(
        target,
        tally.doubt ?? new Scalar(UINT, mode === 'and' ? Number(tally.ayes === tally.threads) : tally.ayes),
      );
    });
  };
};

const namedBarrier: Compile = (instruction) => {
  const { parts } = instruction;
  if (parts.includes('red')) return reduceAtBarrier(instruction);
  if (!parts.includes('arrive')) return (r) => synchronise(r, operandsOf(instruction, 1));
  const [id, count] = operandsOf(instruction, 2);
  return scheduled((r) => arriveAtBarrier(r.m, r.lanes(id), r.number(count)));
};

/** The state that an arrival gives is the number of its phase, so it serves as the parity. */
const arrive: Compile = (instruction) => {
  const [[state, address, amount], { parts }] = [operandsOf(instruction, 2), instruction];
  const [expects, drops] = [parts.includes('expect_tx'), parts[1] === 'arrive_drop'];
  return (r) => {
    if (expects && amount) noteExpectedBytes(r.m, r.address(address), r.number(amount));
    if (!isScheduled(r.m)) return r.set(state, new Unknown('it is the state of an mbarrier', ULONG));
    r.inEachBlock(address, () => {
      const given = amount && r.lanes(amount);
      const phase = arriveOnMBarrier(
        r.m,
        r.pointer(address),
        expects ? { bytes: given, drops } : { count: given, drops },
      );
      r.set(state, new Scalar(ULONG, phase));
    });
  };
};

const transact: Compile = (instruction) => {
  const [[address, amount], sign] = [operandsOf(instruction, 2), instruction.parts[1] === 'expect_tx' ? 1 : -1];
  return (r) => {
    noteExpectedBytes(r.m, r.address(address), sign * r.number(amount));
    if (!isScheduled(r.m)) return;
    const bytes = mapLanes(r.lanes(amount), (n) => sign * n);
    r.inEachBlock(address, () => arriveOnMBarrier(r.m, r.pointer(address), { count: 0, bytes }));
  };
};

/** A test of an mbarrier. One that the statement repeats until it holds is a wait. */
export function testBarrier(instruction: Instruction, spins = false): Action {
  const [done, address, parity] = operandsOf(instruction, 3);
  return (r) => {
    const { m } = r;
    if (!isScheduled(m)) {
      m.barrier('block');
      checkExpectedBytes(m, r.address(address));
      return r.set(done, boolValue(true));
    }
    const [barrier, phase] = [r.pointer(address), r.lanes(parity)];
    return spins
      ? after(start(waitOnMBarrier(m, barrier, phase)), () => r.set(done, boolValue(true)))
      : after(start(tryWaitOnMBarrier(m, barrier, phase)), (ended) => r.set(done, new Scalar(BOOL, ended)));
  };
}

function groupsOf(prefix: string, queue: Queue): InstructionSet {
  return {
    [`${prefix}.commit_group`]: () => (r) => commitGroup(r.m, queue),
    [`${prefix}.wait_group`]: (instruction) =>
      scheduled((r) => waitForGroups(r.m, queue, r.number(operandsOf(instruction, 1)[0]))),
  };
}

const memoryFence: Compile =
  ({ parts }) =>
  (r) =>
    fence(r.m, parts.includes('cta') ? 'block' : 'device');

export const SYNCHRONISATION: InstructionSet = {
  bar: namedBarrier,
  barrier: namedBarrier,
  'bar.warp': (instruction) => {
    const [members] = operandsOf(instruction, 1);
    return (r) => {
      const mask = r.read(members, UINT);
      syncWarp(r.m, mask instanceof Scalar ? mask.data : undefined);
    };
  },
  'barrier.cluster.arrive': () => (r) => arriveAtCluster(r.m),
  'barrier.cluster.wait': () => (r) => start(waitForCluster(r.m)),
  'mbarrier.init': (instruction) => {
    const [address, count] = operandsOf(instruction, 2);
    return scheduled((r) => initMBarrier(r.m, r.pointer(address), r.lanes(count)));
  },
  membar: memoryFence,
  fence: memoryFence,
  'fence.mbarrier_init': NO_EFFECT,
  'fence.proxy':
    ({ opcode }) =>
    (r) =>
      opcode.includes('.async') && !opcode.includes('.global') ? fenceProxy(r.m) : undefined,
  'wgmma.fence': () => (r) => fenceRegisters(r.m),
  'mbarrier.inval': NO_EFFECT,
  'mbarrier.arrive': arrive,
  'mbarrier.arrive_drop': arrive,
  'mbarrier.expect_tx': transact,
  'mbarrier.complete_tx': transact,
  'mbarrier.try_wait': testBarrier,
  'mbarrier.test_wait': testBarrier,
  ...groupsOf('cp.async', 'cp.async'),
  ...groupsOf('cp.async.bulk', 'bulk'),
  ...groupsOf('wgmma', 'wgmma'),
  'cp.async.wait_all': () => (r) => (commitGroup(r.m, 'cp.async'), waitForGroups(r.m, 'cp.async', 0)),
  'cp.async.mbarrier.arrive': (instruction) => {
    const [[address], arrivals] = [operandsOf(instruction, 1), Number(instruction.parts.includes('noinc'))];
    return scheduled((r) => arriveWhenLanded(r.m, 'cp.async', r.pointer(address), arrivals));
  },
  ...Object.fromEntries(['nanosleep', 'setmaxnreg', 'griddepcontrol', 'pmevent'].map((name) => [name, NO_EFFECT])),
};
