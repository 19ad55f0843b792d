import { laneIndices } from '../../../algebra/lanes.ts';
import { blockIndex } from '../../../machine/block-index.ts';
import { coordinatesIn } from '../../../machine/block.ts';
import { after, start } from '../../../machine/step.ts';
import type { Surrounding } from '../../../machine/surroundings.ts';
import { checkElection } from '../../../machine/threads/election.ts';
import { Unknown, type Value } from '../../../machine/value.ts';
import { INT } from '../../../numerics/scalar-type.ts';
import { WARP } from '../../../tensor/hardware.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import type { Context } from '../compile/context.ts';
import { fail } from '../compile/error.ts';
import { indexOf } from '../compile/iteration.ts';
import { type Compilation, type KernelCall, argumentsFor, compile, runCompiled } from '../compile/jit.ts';
import { allocateShared, asDim3, launch } from '../compile/launch.ts';
import { readSetting } from '../compile/settings.ts';
import { Closure, Descriptor, type Dict, type Instance, NONE, TRUE, flag } from '../compile/value.ts';
import { keywordsOf, natives } from './native.ts';

function decorated(value: Value, decoration: 'jit' | 'kernel'): Value {
  if (value instanceof Descriptor)
    return new Descriptor(value.name, decorated(value.getter, decoration), value.setter, value.deleter);
  return value instanceof Closure ? new Closure(value.code, value.scope, value.fallbacks, decoration) : value;
}

/** x, y and z of one of a thread's special registers. */
function register(cx: Context, name: string): Value {
  const { block } = cx.m;
  if (!block)
    return [0, 1, 2].map(() =>
      cx.isDry
        ? new Scalar(INT, name.endsWith('Dim') ? 1 : 0)
        : new Unknown('it has a value only inside a kernel', INT),
    );
  const { grid, blockDim, cluster = [1, 1, 1] } = block.geometry;
  const parts = {
    threadIdx: block.threadIdx,
    blockIdx: block.index,
    blockDim,
    gridDim: grid,
    clusterDim: cluster,
    inCluster: coordinatesIn(cluster, block.rank),
  }[name];
  return [0, 1, 2].map((i) => {
    const label = `\`${name}.${'xyz'[i]}\``;
    if (!parts) return new Unknown('the size of the grid is not known', INT);
    if (name !== 'blockIdx' && name !== 'inCluster') return new Scalar(INT, parts[i], false, undefined, label);
    return blockIndex(cx.m, INT, parts[i] as number, (name === 'blockIdx' ? grid : cluster)?.[i], label);
  });
}

export const compilerNatives = natives({
  _decorate: (_cx, value: Value, decoration: 'jit' | 'kernel') => decorated(value, decoration),
  _compile: (cx, callee: Value, args: readonly Value[], keywords: Dict) =>
    callee instanceof Unknown ? callee : start(compile(cx, callee, args, keywordsOf(keywords))),
  _run_compiled(cx, compilation: Compilation, args: readonly Value[], keywords: Dict) {
    if (cx.phase !== 'host') fail('TypeError', 'a compiled function cannot be called inside a jit function');
    return start(runCompiled(cx, compilation, argumentsFor(compilation, args, keywordsOf(keywords))));
  },
  _has_run: (_cx, { hasRun }: Compilation) => flag(hasRun),
  _launch(cx, kernel: KernelCall, grid: Value, block: Value, cluster: Value, shared: Value, overlaps: Value) {
    cx.armsShareMemory = overlaps === TRUE;
    const blockDim =
      asDim3(block) ??
      (cx.isDry ? [1, 1, 1] : (asDim3(cx.inputs.request('block', 'block size', '128')) ?? [128, 1, 1]));
    const geometry = {
      grid: asDim3(grid),
      blockDim,
      cluster: cluster === NONE ? undefined : (asDim3(cluster) ?? undefined),
    };
    return after(start(launch(cx, kernel, geometry, shared === NONE ? undefined : asDim3(shared)?.[0])), () => NONE);
  },
  _phase: (cx) => cx.phase,
  /** Whether this is compiled code, or a paste with no jit function, which stands for lines from inside one. */
  _is_compiled: (cx) =>
    flag(cx.phase !== 'host' || !/@[\w.]*(jit|kernel)\b|__main__/.test(cx.inputs.source?.text ?? '')),
  _is_dry: (cx) => flag(cx.isDry),
  _is_inspecting: (cx) => flag(cx.m.mode === 'inspect'),
  _arch: (cx) => cx.arch,
  _lacks_arch(cx, least: number) {
    if (Object.keys(cx.changed).length === 0) cx.neededArch = Math.max(cx.neededArch, least);
    return flag(cx.arch < least);
  },
  /** As the program asks for it. A text that names Hopper's operations, or later ones, has made the choice. */
  _gpu: (cx) => (cx.arch < 90 ? readSetting(cx, 'gpu', 'arch', cx.arch, [90, 100, 120], false) : cx.arch),
  _setting: (cx, surrounding: Surrounding, name: string, usual: Value, others: readonly Value[], isListed: Value) =>
    readSetting(cx, surrounding, name, usual, others, isListed === TRUE),
  _register: register,
  /** The thread's index in its block, x fastest. */
  _thread_rank: ({ m }) => new Scalar(INT, m.mask.lanes === 1 ? 0 : laneIndices(m.mask.lanes)),
  _allocate_shared: (cx, bytes: Value, alignment: Value) =>
    allocateShared(cx, indexOf(cx, bytes), Math.max(1, indexOf(cx, alignment))),
  _rest_of_shared: (cx, alignment: number) => allocateShared(cx, 0, alignment).with({ region: undefined }),
  _shared_bytes: ({ m }) =>
    m.block ? new Scalar(INT, m.block.geometry.sharedBytes) : new Unknown('it is known at run time', INT),
  _assumed_size: (cx, name: string, guess: number) => cx.inputs.request(name, 'symbolic size', String(guess)),
  /** For a copy that elects a thread itself, with an `elect.sync` that every lane must reach. */
  _need_whole_warps({ m }) {
    checkElection(m);
    return NONE;
  },
  /** `with elect_one():` runs its body for the first running thread of each warp. */
  _elect({ m, beforeElection }, manager: Instance) {
    const { mask } = m;
    beforeElection.set(manager, mask);
    m.mask =
      mask.where(
        Float64Array.from(mask.on, (_on, lane) => Number(mask.on.indexOf(1, lane - (lane % WARP)) === lane)),
      ) ?? mask;
    return NONE;
  },
  _end_election({ m, beforeElection }, manager: Instance) {
    m.mask = beforeElection.get(manager) ?? m.mask;
    beforeElection.delete(manager);
    return NONE;
  },
});
