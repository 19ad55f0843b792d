import { makeLayout } from '../algebra/construction.ts';
import { CuteError } from '../algebra/error.ts';
import { format } from '../algebra/format.ts';
import { dataOf } from '../algebra/int.ts';
import { type Lanes, addLanes, laneOf, mapLanes } from '../algebra/lanes.ts';
import { rank, size } from '../algebra/measure.ts';
import { planCooperative } from '../atoms/cooperative-copy.ts';
import {
  type CopyPlan,
  planAligned,
  planAsync,
  planAtom,
  planDefault,
  planElementwise,
  planVectorized,
} from '../atoms/copy-plan.ts';
import { CopyAtom, ThrCopy } from '../atoms/tiled-copy.ts';
import { truth } from '../machine/conversion.ts';
import { holdingsOf } from '../machine/holdings.ts';
import { sourcesOf, transfer, transferInWarp, transferLater } from '../machine/instructions/transfer.ts';
import type { Machine } from '../machine/machine.ts';
import { load, store } from '../machine/memory.ts';
import { operate } from '../machine/operators.ts';
import { UnknownOperand, Unsupported, drain } from '../machine/signals.ts';
import type { AccessKind } from '../machine/trace.ts';
import { alignmentOf, pointee } from '../machine/type.ts';
import { Entity, NOTHING, type Stored, Unknown, type Value, intValue, isOperation } from '../machine/value.ts';
import { BOOL } from '../numerics/scalar-type.ts';
import { fragmentOriginOf, setFragmentOrigin } from '../tensor/fragment-origin.ts';
import { WARP } from '../tensor/hardware.ts';
import { locator, sizeOf } from '../tensor/indexer.ts';
import { Pointer, requirePointer } from '../tensor/iterator.ts';
import type { Mask } from '../tensor/mask.ts';
import { Scalar } from '../tensor/scalar.ts';
import { Tensor } from '../tensor/tensor.ts';
import { runSpecialCopy } from './async-atom-copy.ts';
import { asyncCopyDefinitions } from './async-copy.ts';
import { type Call, type Definition, fn } from './builtin.ts';
import { byKnownness, elementsOf } from './element-walk.ts';
import { nthElement } from './elements.ts';
import { keep, recalled } from './memo.ts';
import { copyMove, noteUnfollowed } from './moves.ts';
import { runOwnCopy } from './own-operation.ts';
import { requireKnownType } from './tensors.ts';

/** `inspect` follows an algorithm over at most this many elements of a thread. */
const MOST_INSPECTED = 1 << 16;

/** The number of elements that an algorithm is about to walk over. */
export function walkable(m: Machine, tensor: Tensor): number {
  const count = sizeOf(tensor);
  if (Number.isNaN(count)) throw new UnknownOperand(`the size of ${format(tensor.layout.shape)} is not known`);
  if (m.mode === 'inspect' && count > MOST_INSPECTED)
    throw new Unsupported(`${count} elements are more than the ${MOST_INSPECTED} that are followed`);
  if (count > m.stepLimit)
    m.halt(`${count.toLocaleString('en')} elements would pass the limit of ${m.stepLimit.toLocaleString('en')} steps`);
  m.charge(count);
  return count;
}

/** Runs `body` for the threads at which the condition holds; under an unknown one, for all, with unknown effects. */
export function when(m: Machine, condition: Value, body: () => void): void {
  const holds = truth(m, condition);
  const { mask, uncertainty, isPredicated } = m;
  const narrowed = holds instanceof Unknown ? mask : mask.where(holds);
  if (!narrowed) return;
  m.mask = narrowed;
  if (holds instanceof Unknown) m.uncertainty ??= holds.reason;
  m.isPredicated ||= holds instanceof Unknown;
  try {
    body();
  } finally {
    m.mask = mask;
    m.uncertainty = uncertainty;
    m.isPredicated = isPredicated;
  }
}

function accessKinds(
  { atom, values, isAsync }: CopyPlan,
  src: Pointer,
  dst: Pointer,
): readonly [AccessKind, AccessKind] {
  const { instruction, matrices } = atom?.op ?? {};
  const bytes = (count: number, { type }: Pointer): number => Math.max(1, (count * type.bits) / 8);
  const [read, written] = [bytes(values.src, src), bytes(values.dst, dst)];
  if (isAsync || instruction === 'cp.async.ca' || instruction === 'cp.async.cg') {
    const bypassesCache = isAsync ? written === 16 : instruction === 'cp.async.cg';
    return [
      { op: 'cp.async', bytes: read, bypassesCache },
      { op: 'cp.async', bytes: written, bypassesCache },
    ];
  }
  return [
    instruction === 'ldmatrix' ? { op: 'ldmatrix', bytes: 16, matrices } : { op: 'ld', bytes: read },
    instruction === 'stmatrix' ? { op: 'stmatrix', bytes: 16, matrices } : { op: 'st', bytes: written },
  ];
}

/** An assignment moves a struct in pieces as wide as its alignment, and nothing moves more than 16 bytes at once. */
function recorder(
  m: Machine,
  plan: CopyPlan,
  kind: AccessKind,
  pointer: Pointer,
  tensor: Tensor,
): (at: Lanes, sources?: Lanes) => void {
  const whole = plan.atom || plan.isAsync || plan.values.dst > 1 ? 16 : Math.ceil(alignmentOf(pointee(pointer)) / 8);
  const bytes = Math.min(kind.bytes, whole || 16, 16);
  const piece = bytes === kind.bytes ? kind : { ...kind, bytes };
  // A value of less than a byte is stored by reading its byte and writing it back.
  const readsFirst = kind.op === 'st' && plan.values.dst * pointer.type.bits < 8;
  return (at, sources) => {
    if (readsFirst) m.access({ ...piece, op: 'ld' }, pointer, at, tensor);
    for (let done = 0; done < kind.bytes; done += piece.bytes)
      m.recorder.access(piece, pointer, addLanes(at, 8 * done), tensor, sources);
  };
}

/**
 * One instruction of a copy between like types in memory, given its number. With `lengths`, it is a cp.async that reads
 * that many bytes for each thread, and writes zeros for the rest.
 */
function bitMover(m: Machine, plan: CopyPlan, src: Pointer, dst: Pointer): (i: number, lengths?: Lanes) => void {
  const locate = { src: locator(plan.src), dst: locator(plan.dst) };
  const [reads, writes] = accessKinds(plan, src, dst);
  const [noteRead, noteWrite] = [recorder(m, plan, reads, src, plan.src), recorder(m, plan, writes, dst, plan.dst)];
  const { atom, values } = plan;
  const inWarp = atom && size(atom.op.thrId) === WARP ? atom.op : undefined;
  return (i, lengths) => {
    const from = { pointer: src, at: locate.src(i * values.src), tensor: plan.src };
    const to = { pointer: dst, at: locate.dst(i * values.dst), tensor: plan.dst };
    const { mask } = m;
    m.mask = (lengths === undefined ? undefined : mask.where(lengths)) ?? mask;
    if (lengths === undefined || mask.where(lengths)) noteRead(from.at);
    m.mask = mask;
    noteWrite(to.at, writes.op === 'cp.async' && m.watches(dst) ? sourcesOf(m, from.at, lengths) : undefined);
    if (inWarp) transferInWarp(m, inWarp, { src: from, dst: to }, (side, v) => locate[side](i * values[side] + v));
    else if (writes.op === 'cp.async') transferLater(m, from, to, writes.bytes, lengths);
    else transfer(m, from, to, values.dst * dst.type.bits);
  };
}

/** Assigns each element, converting it. */
function converter(m: Machine, { src, dst }: CopyPlan): (i: number) => void {
  const [from, to] = [elementsOf(m, src), elementsOf(m, dst)];
  return (i) => {
    const source = from(i);
    byKnownness(m, source, () => store(m, to(i) as Stored, load(m, source)));
  };
}

/** `predicate` takes the index of an instruction's first element in the destination. */
export function runCopy(m: Machine, plan: CopyPlan, predicate?: (index: number) => Value): void {
  const { src, dst, values, atom } = plan;
  const target = requirePointer(dst.iterator, 'the destination');
  const source = src.iterator;
  const fillsZeros = predicate !== undefined && atom?.op.zeroFill === true;
  const sameBits =
    source instanceof Pointer && (atom !== undefined || plan.isAsync || source.type.name === target.type.name);
  const own = atom?.op.own && ((i: number): void => runOwnCopy(m, atom.op, plan, i));
  const move: ReturnType<typeof bitMover> = own ?? (sameBits ? bitMover(m, plan, source, target) : converter(m, plan));
  const instructions = walkable(m, dst) / values.dst;
  const masks = new Map<number, Mask>();
  const issue = (i: number): void => {
    masks.set(i, m.mask);
    move(i);
  };
  const issueAll = (): void => {
    for (let i = 0; i < instructions; i++) {
      if (!predicate) {
        issue(i);
        continue;
      }
      const condition = predicate(i * values.dst);
      const holds = fillsZeros ? truth(m, condition) : undefined;
      if (holds === undefined || holds instanceof Unknown) when(m, condition, () => issue(i));
      else {
        const readers = m.mask.where(holds);
        if (readers) masks.set(i, readers);
        move(
          i,
          mapLanes(holds, (reads) => (reads * values.dst * target.type.bits) / 8),
        );
      }
    }
  };
  // What the program's own function moves is recorded as it runs.
  if (own) issueAll();
  else m.move(copyMove(plan, masks), issueAll);
}

/** A fragment that is copied to or from a partition stands for it in pictures. */
function relate(plan: CopyPlan, src: Tensor, dst: Tensor): void {
  if (plan.atom?.op.matrices !== undefined) return;
  for (const [fragment, other] of [
    [dst, src],
    [src, dst],
  ]) {
    if (fragment.owns && !fragmentOriginOf(fragment) && (!other.owns || fragmentOriginOf(other)))
      setFragmentOrigin(fragment, () => other);
  }
}

/** `index` is that of the argument that says how to copy, if there is one. */
function planFor(c: Call, index: number | undefined, src: Tensor, dst: Tensor, predicated: boolean): CopyPlan {
  if (index === undefined) return predicated ? planElementwise(src, dst) : planDefault(src, dst);
  const policy = c.value(index);
  if (policy instanceof ThrCopy) throw new CuteError("pass the TiledCopy itself, not a thread's slice of it");
  const op =
    isOperation(policy) && policy.kind === 'copy' && policy.instruction.startsWith('auto')
      ? policy
      : c.instance(index, 'a Copy_Atom or a TiledCopy', CopyAtom).op;
  if (op.instruction === 'auto-async') return planAsync(src, dst);
  if (op.instruction === 'auto' && !predicated) return planVectorized(src, dst, op.maxVectorBits ?? 8);
  return policy instanceof CopyAtom ? planAtom(policy, src, dst, predicated) : planElementwise(src, dst);
}

function predicateValue(m: Machine, holds: Lanes): Value {
  return m.mask.find(holds, Number.isNaN) < 0 ? new Scalar(BOOL, holds) : new Unknown('its predicate is not known');
}

/** The source of a cp.async can only be in global memory, so the destination's cost is known without it. */
function somewhereGlobal(m: Machine, dst: Tensor, { cause }: Unknown): Tensor {
  const start = m.heap.allocate({
    space: 'global',
    type: pointee(requirePointer(dst.iterator, 'the destination')),
    count: NaN,
  });
  return new Tensor(start.plusUnknown(cause, undefined), makeLayout(dst.layout.shape));
}

function copy(c: Call, plan: (src: Tensor, dst: Tensor) => CopyPlan, test?: (index: number) => Value): Value {
  const [policy] = c.args;
  const op =
    policy instanceof CopyAtom ? policy.op : isOperation(policy) && policy.kind === 'copy' ? policy : undefined;
  const atom = policy instanceof CopyAtom ? policy : undefined;
  if (op && /^(tma|tcgen05)/.test(op.instruction)) {
    c.m.routine({ kind: 'copy', operands: [2, 1].map((i) => c.tensor(c.args.length - i)), atom });
    return runSpecialCopy(c, op, test);
  }
  const own = op?.predicate;
  const predicate = test ?? (own === undefined ? undefined : (): Value => predicateValue(c.m, own));
  const [from, dst] = [c.args.at(-2), c.tensor(Math.max(1, c.args.length - 1))];
  const source = from instanceof Tensor && from.iterator instanceof Pointer ? from.iterator.type : from;
  const isLost = source instanceof Unknown && c.m.mode === 'inspect' && op?.instruction.startsWith('cp.async');
  const src = isLost ? somewhereGlobal(c.m, dst, source) : c.tensor(Math.max(0, c.args.length - 2));
  const again = test ? undefined : recalled<CopyPlan>(c.m, 'copy', c.args);
  const planned = again?.(c.args) ?? plan(requireKnownType(src), requireKnownType(dst));
  if (!again && !test && planned.src === src && planned.dst === dst)
    keep(c.m, 'copy', c.args, (args) => ({ ...planned, src: args.at(-2), dst: args.at(-1) }));
  if (planned.values.src === planned.values.dst && Math.abs(sizeOf(src) - sizeOf(dst)) > 0) {
    c.m.report(
      'warning',
      `the source ${format(src.layout.shape)} has ${sizeOf(src)} elements and the destination ${format(dst.layout.shape)} has ${sizeOf(dst)}. CuTe copies ${sizeOf(dst)}`,
    );
  }
  c.m.routine({ kind: 'copy', operands: [src, dst], atom, plan: planned });
  relate(planned, src, dst);
  const run = (): void => runCopy(c.m, planned, predicate);
  const holdings = holdingsOf(c.m);
  if (holdings) holdings.copy(src, dst, planned.atom?.op.matrices === undefined ? undefined : planned.atom, run);
  else run();
  return NOTHING;
}

function copyIf(c: Call): Value {
  const { m } = c;
  const hasPolicy = c.args.length > 3;
  const [test, dst] = [c.value(Number(hasPolicy)), c.tensor(hasPolicy ? 3 : 2)];
  // A predicate that lacks the mode of values has one entry for each column.
  const perColumn =
    c.args[0] instanceof CopyAtom && (!(test instanceof Tensor) || rank(test.layout) < rank(dst.layout));
  // CUTLASS 3 gives no coordinate where there is one column, which only a function of a pack can take.
  const isBare = perColumn && rank(dst.layout) === 1 && test instanceof Entity && test.takesPack;
  const predicate = (element: number): Value => {
    const index = perColumn ? Math.floor(element / sizeOf(dst, 0)) : element;
    if (test instanceof Tensor) return load(m, nthElement(m, test, index));
    return load(m, drain(m.invoke(test, isBare ? [] : [intValue(index)])));
  };
  return copy(c, (from, to) => planFor(c, hasPolicy ? 0 : undefined, from, to, true), predicate);
}

function cooperativeCopy(c: Call): Value {
  const [thread, src, dst] = [c.int(0), c.tensor(1), c.tensor(2)];
  const { bits } = requirePointer(src.iterator, 'the source').type;
  const threads = c.index(0);
  const outside = c.m.mask.find(dataOf(thread), (index) => index < 0 || index >= threads);
  if (outside >= 0)
    throw new CuteError(
      `it is written for ${threads} threads, and thread ${outside} passes the index ${laneOf(dataOf(thread), outside)}`,
    );
  const { shares, usesPolicy } = planCooperative(
    threads,
    c.templateArgs.length > 1 ? c.index(1) : bits,
    thread,
    src,
    dst,
  );
  for (const { from, to, below } of shares) {
    const plan = usesPolicy && c.args.length > 3 ? planFor(c, 3, from, to, false) : planElementwise(from, to);
    when(c.m, operate(c.m, '<', c.value(0), below), () => runCopy(c.m, plan));
  }
  return NOTHING;
}

/** A copy that is refused or not understood must not pass for one that costs nothing. */
function accounted(
  body: (c: Call) => Value,
  operands: (args: readonly Value[]) => readonly Value[],
): (c: Call) => Value {
  return (c) => {
    try {
      return body(c);
    } catch (error) {
      noteUnfollowed(c.m, operands(c.args), error);
      throw error;
    }
  };
}

const lastTwo = (args: readonly Value[]): readonly Value[] => args.slice(-2);
const last = (args: readonly Value[]): Value | undefined => args.at(-1);

export const copyDefinitions: readonly Definition[] = [
  fn(
    'copy([atom], src, dst)',
    'Copies element i of the source to element i of the destination, with the given instruction or the widest safe one.',
    accounted((c) => copy(c, (src, dst) => planFor(c, c.args.length > 2 ? 0 : undefined, src, dst, false)), lastTwo),
    last,
  ),
  fn('copy_if([atom], pred, src, dst)', 'Copies the elements whose predicate holds.', accounted(copyIf, lastTwo), last),
  fn(
    'copy_aligned(src, dst)',
    'Copies with vectors of up to 128 bits, trusting that run-time strides are aligned.',
    accounted((c) => copy(c, planAligned), lastTwo),
    last,
  ),
  fn(
    'cooperative_copy<Threads, [MaxBits]>(thread, src, dst, [policy])',
    'Copies a whole tile with that many threads, in vectors of up to MaxBits.',
    accounted(cooperativeCopy, (args) => args.slice(1, 3)),
    (args) => args[2],
  ),
  ...asyncCopyDefinitions,
];
