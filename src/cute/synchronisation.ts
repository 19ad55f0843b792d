import type { Lanes } from '../algebra/lanes.ts';
import { forgetReachable } from '../machine/memory.ts';
import type { Run } from '../machine/signals.ts';
import { isScheduled } from '../machine/strand.ts';
import { fenceRegisters } from '../machine/threads/accumulator.ts';
import { type Queue, arriveWhenLanded, commitGroup, waitForGroups } from '../machine/threads/async-operation.ts';
import { arriveAtBarrier, arriveAtCluster, syncThreads, waitForCluster } from '../machine/threads/barrier.ts';
import { arriveOnMBarrier, initMBarrier, tryWaitOnMBarrier, waitOnMBarrier } from '../machine/threads/mbarrier.ts';
import { fence, fenceProxy, syncGrid } from '../machine/threads/signalling.ts';
import { NOTHING, Unknown, type Value, boolValue } from '../machine/value.ts';
import { BOOL, ULONG } from '../numerics/scalar-type.ts';
import { Cause } from '../tensor/cause.ts';
import { Scalar } from '../tensor/scalar.ts';
import { type Call, type Definition, fn, pausing } from './builtin.ts';
import { syncWarp } from '../machine/threads/warp-meeting.ts';

// Barriers and waits. `inspect` does not look at their arguments, which skipped rounds may have left unknown.

const lanes = (c: Call, i: number): Lanes | undefined =>
  i < c.args.length && isScheduled(c.m) ? c.scalar(i).data : undefined;

function effect(signature: string, help: string, body: (c: Call) => unknown): Definition {
  return fn(signature, help, (c) => {
    if (isScheduled(c.m)) body(c);
    return NOTHING;
  });
}

function waiting(signature: string, help: string, body: (c: Call) => Run<void>): Definition {
  return pausing(signature, help, function* (c) {
    yield* body(c);
    return NOTHING;
  });
}

function arrive(c: Call, count: Lanes | undefined, bytes: Lanes | undefined, rank: Lanes | undefined): Value {
  if (!isScheduled(c.m)) return new Unknown('it is the state of an mbarrier', ULONG);
  return new Scalar(ULONG, arriveOnMBarrier(c.m, c.pointer(0), { count, bytes, rank }));
}

function* waitOn(c: Call): Run<void> {
  if (isScheduled(c.m)) yield* waitOnMBarrier(c.m, c.pointer(0), c.scalar(1).data);
  else c.m.barrier('block');
}

function* tryWaitOn(c: Call): Run<Value> {
  if (isScheduled(c.m)) return new Scalar(BOOL, yield* tryWaitOnMBarrier(c.m, c.pointer(0), c.scalar(1).data));
  c.m.barrier('block');
  return boolValue(true);
}

const COMMIT_HELP = 'Makes one group of the asynchronous copies that this thread has started since the last.';
const WAIT_HELP = "Waits until at most that many of this thread's groups of asynchronous copies are unfinished.";

export const synchronisationDefinitions: readonly Definition[] = [
  waiting('__syncthreads()', 'Waits for all threads of the block.', (c) => syncThreads(c.m)),
  fn('__syncwarp([mask])', 'Waits for the lanes of the warp that the mask names, or for all.', (c) => {
    syncWarp(c.m, c.args[0] instanceof Scalar ? c.args[0].data : undefined);
    return NOTHING;
  }),
  ...['', '_block', '_system'].map((scope) =>
    fn(`__threadfence${scope}()`, 'Lets a later flag or atomic vouch for earlier accesses.', (c) => {
      fence(c.m, scope === '_block' ? 'block' : 'device');
      return NOTHING;
    }),
  ),
  effect('__wgmma_fence()', '', (c) => fenceRegisters(c.m)),
  effect('__fence_proxy()', '', (c) => fenceProxy(c.m)),
  waiting('__grid_barrier()', '', function* ({ m }) {
    yield* syncGrid(m);
    if (m.mode === 'inspect') forgetReachable(m, m.launch?.args ?? [], new Cause('data', 'other blocks write it'));
  }),
  waiting('__barrier_sync(id, [threads])', 'Waits at a named barrier.', (c) =>
    syncThreads(c.m, lanes(c, 0), c.args.length > 1 ? c.number(1) : undefined),
  ),
  effect('__barrier_arrive(id, threads)', 'Arrives at a named barrier.', (c) =>
    arriveAtBarrier(c.m, c.scalar(0).data, c.number(1)),
  ),
  effect('__cluster_barrier_arrive()', "Arrives at the cluster's barrier.", (c) => arriveAtCluster(c.m)),
  waiting('__cluster_barrier_wait()', 'Waits for all threads of the cluster to arrive.', (c) => waitForCluster(c.m)),

  effect('__mbarrier_init(barrier, arrivals)', 'Sets how many arrivals end a phase.', (c) =>
    initMBarrier(c.m, c.pointer(0), c.scalar(1).data),
  ),
  fn('__mbarrier_arrive(barrier, [count], [rank])', 'Arrives, and gives a token for the phase.', (c) =>
    arrive(c, lanes(c, 1), undefined, lanes(c, 2)),
  ),
  fn('__mbarrier_arrive_expect_tx(barrier, bytes, [rank])', 'Adds bytes for the phase to wait for, and arrives.', (c) =>
    arrive(c, 1, lanes(c, 1), lanes(c, 2)),
  ),
  fn('__mbarrier_expect_tx(barrier, bytes, [rank])', 'Adds bytes for the phase to wait for, or takes them off.', (c) =>
    arrive(c, 0, lanes(c, 1), lanes(c, 2)),
  ),
  waiting('__mbarrier_wait(barrier, parity)', 'Waits until the phase of that parity, or token, has ended.', waitOn),
  pausing('__mbarrier_try_wait(barrier, parity)', 'Whether the phase of that parity, or token, has ended.', tryWaitOn),
  pausing('__mbarrier_test_wait(barrier, token)', 'Whether the phase of that token has ended.', tryWaitOn),

  ...['cp_async_fence()', '__pipeline_commit()'].map((signature) =>
    effect(signature, COMMIT_HELP, (c) => commitGroup(c.m, 'cp.async')),
  ),
  effect('cp_async_wait<N>()', WAIT_HELP, (c) => {
    const pending = c.templateArgs.length > 0 ? c.index(0) : c.number(0);
    // For 0, CuTe issues cp.async.wait_all, which also takes the copies that are in no group yet.
    if (pending === 0) commitGroup(c.m, 'cp.async');
    waitForGroups(c.m, 'cp.async', pending);
  }),
  effect('__pipeline_wait_prior(groups)', WAIT_HELP, (c) => waitForGroups(c.m, 'cp.async', c.number(0))),
  effect('__pipeline_arrive_on(barrier)', "Holds the barrier's phase until this thread's copies have landed.", (c) =>
    arriveWhenLanded(c.m, 'cp.async', c.pointer(0), 0),
  ),
  effect('__commit_group(queue)', '', (c) => commitGroup(c.m, c.text(0) as Queue)),
  effect('__wait_group(queue, pending)', '', (c) => waitForGroups(c.m, c.text(0) as Queue, c.number(1))),
  effect('__arrive_when_landed(queue, barrier, arrivals)', '', (c) =>
    arriveWhenLanded(c.m, c.text(0) as Queue, c.pointer(1), c.number(2)),
  ),
];
