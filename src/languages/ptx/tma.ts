import { CuteError } from '../../algebra/error.ts';
import { laneOf } from '../../algebra/lanes.ts';
import type { TensorMap } from '../../atoms/tma-tensor-map.ts';
import { sharedSpan } from '../../atoms/tma-transfer.ts';
import { checkAccess } from '../../machine/guard.ts';
import { RANK_STRIDE } from '../../machine/heap.ts';
import { noteCopiedBytes, noteLoadedTile } from '../../machine/instructions/agreement.ts';
import { ATOMIC_OPERATIONS } from '../../machine/instructions/atomic.ts';
import { blot, eachThread, elected, noteAsyncAccess } from '../../machine/instructions/issue.ts';
import { slotAt } from '../../machine/instructions/slot.ts';
import { isMapField, readTensorMap, replaceMapField } from '../../machine/instructions/tensor-map.ts';
import { boxBytes, checkTileAlignment, issueTma, runOf } from '../../machine/instructions/tma.ts';
import type { Machine } from '../../machine/machine.ts';
import { copyElements, forget } from '../../machine/memory.ts';
import { UnknownOperand } from '../../machine/signals.ts';
import { isScheduled } from '../../machine/strand.ts';
import { Unknown } from '../../machine/value.ts';
import { CHAR, INT } from '../../numerics/scalar-type.ts';
import type { Pointer } from '../../tensor/iterator.ts';
import { type Compile, type InstructionSet, NO_EFFECT, operandsOf, qualifier, refuse, typeAt } from './action.ts';
import type { Registers } from './registers.ts';
import { itemsOf } from './syntax.ts';
import { syncWarp } from '../../machine/threads/warp-meeting.ts';

const ofThread = (pointer: Pointer, thread: number): Pointer => pointer.with({ at: laneOf(pointer.at, thread) });

/** `inspect` moves no data, so it forgets what the copy would write, as narrowly as it can tell. */
function forgetTarget(m: Machine, loads: boolean, shared: Pointer | Unknown, map: TensorMap | Unknown): void {
  const reason = `what TMA copies on line ${m.span.line} is followed only when the kernel is executed`;
  const target = loads ? shared : map instanceof Unknown ? map : map.base;
  if (m.unevaluated > 0) return;
  if (target instanceof Unknown) {
    for (const buffer of m.heap.buffersIn(loads ? 'shared' : 'global')) {
      m.trace.inBulk.add(buffer);
      forget(m, buffer, reason);
    }
  } else if (loads) {
    const [start, bits] = [laneOf(target.at, m.mask.first), map instanceof Unknown ? NaN : sharedSpan(map)];
    const region = start >= 0 ? { name: '', start, bits: bits || target.buffer.bits - start } : target.region;
    blot(m, { buffer: target.buffer, region }, reason);
  } else forget(m, target.buffer, reason);
}

/**
 * A tensor copy is `[shared], [map, {coordinates}], [barrier], mask` or `[map, {coordinates}], [shared]`. A bulk copy is
 * `[to], [from], bytes, [barrier], mask`.
 */
const copy: Compile = (instruction) => {
  const { parts, opcode, types } = instruction;
  const isBulk = !parts.includes('tensor');
  const loads = parts.find((part) => /^(shared|global)/.test(part)) !== 'global';
  const multicasts = parts.includes('multicast::cluster');
  const [to, from, ...rest] = operandsOf(instruction, 2 + Number(isBulk) + Number(loads) + Number(multicasts));
  const [[near, far], [barrier, mask]] = [loads ? [to, from] : [from, to], rest.slice(Number(isBulk))];
  const reduction =
    parts[1] === 'reduce' ? (qualifier(instruction, ATOMIC_OPERATIONS) ?? refuse(instruction)) : undefined;
  const corner = far.kind === 'address' ? far.items.slice(1).flatMap(itemsOf) : [];
  if (isBulk !== (corner.length === 0)) refuse(instruction);
  // Such a copy has no bank cost either, so only an execution needs more than its row.
  const isRun = !/im2col|gather4|scatter4|cp_mask/.test(opcode) && !(reduction && loads);
  const type = (reduction && types.at(0)?.element) ?? CHAR;

  const mapOf = (r: Registers): TensorMap | Unknown => {
    const [address, bytes] = [r.address(far), isBulk ? r.number(rest[0]) : 0];
    if (address instanceof Unknown) return address;
    if (!isRun) return isScheduled(r.m) ? refuse(instruction) : new Unknown('this form of copy is not run');
    if (bytes % 16 > 0) throw new CuteError(`a bulk copy moves a multiple of 16 bytes, and not ${bytes}`);
    if (isBulk) return runOf(address.with({ type }), (8 * bytes) / type.bits);
    const map = readTensorMap(r.m, address);
    if (map instanceof Unknown || map.box.length === corner.length) return map;
    throw new CuteError(
      `this copy gives ${corner.length} coordinates, and its tensor map has ${map.box.length} dimensions`,
    );
  };
  const issue = (r: Registers, thread: number): void => {
    const { m } = r;
    const [shared, map] = [r.address(near), mapOf(r)];
    if (!(map instanceof Unknown)) noteAsyncAccess(m, 'tma', map.base);
    if (!(shared instanceof Unknown)) {
      noteAsyncAccess(m, 'tma', shared);
      checkTileAlignment(m, shared, isBulk);
      if (loads && !isBulk && !(map instanceof Unknown)) noteLoadedTile(m, shared, sharedSpan(map), map.swizzle);
    }
    const [tensorMap, named] = [map instanceof Unknown ? undefined : map, r.address(far)];
    const [here, there] = [shared, tensorMap?.base].map((end) =>
      !end || end instanceof Unknown ? [] : [slotAt(end, 128)],
    );
    const mapName = isBulk ? undefined : named instanceof Unknown ? '' : named.name;
    const [from, to] = loads ? [there, here] : [here, there];
    m.recorder.flow({ label: isBulk ? 'bulk copy' : 'TMA', tensorMap, mapName, from, to });
    if (loads) noteCopiedBytes(m, r.address(barrier), map instanceof Unknown ? NaN : boxBytes(map));
    if (!isScheduled(m)) return forgetTarget(m, loads, shared, map);
    if (map instanceof Unknown) throw new UnknownOperand(m.unknown(`the tensor map is not known: ${map.reason}`).cause);
    const told = loads ? ofThread(r.pointer(barrier), thread) : undefined;
    issueTma(m, {
      loads,
      reduction,
      isBulk,
      map,
      corner: isBulk ? [0] : corner.map((operand) => r.number(operand, INT)),
      shared: ofThread(r.pointer(near), thread).with({ type: map.base.type }),
      barrier: told,
      receivers: multicasts ? r.number(mask) : undefined,
      leader: told && parts.includes('cta_group::2') ? Math.floor(told.buffer.address / RANK_STRIDE) % 2 : undefined,
    });
  };
  return (r) => eachThread(r.m, (thread) => issue(r, thread));
};

const replaceField: Compile = (instruction) => {
  const [address, ...rest] = operandsOf(instruction, 2);
  const [field, { register }] = [instruction.parts.find(isMapField) ?? refuse(instruction), typeAt(instruction, -1)];
  return (r) =>
    eachThread(r.m, () => {
      const dimension = rest.length > 1 ? r.number(rest[0]) : 0;
      replaceMapField(r.m, r.pointer(address), field, dimension, r.number(rest[rest.length - 1], register));
    });
};

/** A warp copies the 128 bytes of a map from shared to global memory. */
const publishMap: Compile = (instruction) => {
  const [to, from] = operandsOf(instruction, 3);
  return (r) => {
    syncWarp(r.m);
    eachThread(r.m, () => copyElements(r.m, r.pointer(from), r.pointer(to), 8 * 128), elected(r.m.mask));
  };
};

/** `st.bulk` writes zeros. */
const clear: Compile = (instruction) => {
  const [address, size] = operandsOf(instruction, 2);
  return (r) =>
    eachThread(r.m, (thread) => {
      const [{ m }, target, bits] = [r, r.pointer(address), 8 * r.number(size)];
      const [{ buffer }, start] = [target, laneOf(target.at, thread)];
      noteAsyncAccess(m, 'tma', target);
      if (!(start >= 0 && start + bits <= buffer.bits) || m.uncertainty !== undefined)
        return forget(m, buffer, `line ${m.span.line} clears a part of it`);
      if (isScheduled(m)) checkAccess(m, { pointer: target, at: start, bits, writes: true });
      m.undoLog.noteBuffer(buffer);
      for (let at = start; at < start + bits; at += 32) buffer.writeBits(0, at, 32, 0);
    });
};

export const TMA_INSTRUCTIONS: InstructionSet = {
  'st.bulk': clear,
  'tensormap.replace': replaceField,
  'tensormap.cp_fenceproxy': publishMap,
  'cp.async.bulk': copy,
  'cp.reduce.async.bulk': copy,
  'cp.async.bulk.prefetch': NO_EFFECT,
};
