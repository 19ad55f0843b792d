import { CuteError } from '../algebra/error.ts';
import { laneOf } from '../algebra/lanes.ts';
import type { MmaOperation } from '../atoms/catalogue/operation.ts';
import type { MmaAtom } from '../atoms/tiled-mma.ts';
import { sizeOf } from '../tensor/indexer.ts';
import { Pointer, requirePointer } from '../tensor/iterator.ts';
import type { Tensor } from '../tensor/tensor.ts';
import { requireArithmetic } from '../machine/instructions/descriptor-matrix.ts';
import { eachThread, elected, noteAsyncAccess } from '../machine/instructions/issue.ts';
import { runTcgen05Mmas } from '../machine/instructions/tcgen05-mma.ts';
import { WARPGROUP, requireWarpgroups, runWgmma } from '../machine/instructions/wgmma.ts';
import type { Machine } from '../machine/machine.ts';
import { forget } from '../machine/memory.ts';
import { UnknownOperand } from '../machine/signals.ts';
import { isScheduled } from '../machine/strand.ts';
import { registersOf, startOf } from './element-walk.ts';
import { checkOperands } from './operand-check.ts';

// `gemm` with the atoms of wgmma and tcgen05.mma.

/** Each is shaped (V, rows, columns). */
type Operands = Readonly<Record<'a' | 'b' | 'c', Tensor>>;

function checkOperand(op: MmaOperation, side: 'a' | 'b' | 'c', { iterator }: Tensor): void {
  const pointer = iterator instanceof Pointer ? iterator : undefined;
  const found = pointer?.descriptor
    ? 'smem'
    : pointer?.tag === 'tmem'
      ? 'tmem'
      : (pointer?.tag ?? 'rmem') === 'rmem' && 'registers';
  const name = side.toUpperCase();
  if (found !== op.sources[side]) {
    const wanted = { smem: 'descriptors of shared memory', tmem: 'a tensor in tensor memory', registers: 'registers' };
    throw new CuteError(`${op.name} takes ${name} as ${wanted[op.sources[side]]}. Use make_fragment_${name}`);
  }
  if (found === 'registers' && pointer?.type.bits !== op.types[side].bits)
    throw new CuteError(
      `${op.name} takes ${op.types[side].name} for ${name}, and this fragment holds ${pointer?.type.name}`,
    );
}

/** Where the instruction at that column of a fragment starts, for one thread. */
function columnStart(tensor: Tensor, column: number, thread: number): Pointer {
  const pointer = startOf(tensor, column * sizeOf(tensor, 0), thread);
  if (Number.isNaN(pointer.at)) throw new UnknownOperand("an operand's address is not known");
  return pointer;
}

function issueTcgen05(m: Machine, { op, settings }: MmaAtom, { a, b, c }: Operands, thread: number): void {
  const [down, across, along] = [sizeOf(a, 1), sizeOf(b, 1), sizeOf(a, 2)];
  const accumulate = laneOf(settings.accumulate ?? 1, thread);
  const scaleFactors = settings.scaleFactors?.map(({ at }) => laneOf(at, thread));
  const instructions = Array.from({ length: along * down * across }, (_, n) => {
    const [i, k] = [n % (down * across), Math.floor(n / (down * across))];
    const columns = [(i % down) + down * k, Math.floor(i / down) + across * k, i];
    const [x, y, z] = [a, b, c].map((tensor, j) => columnStart(tensor, columns[j], thread));
    return { a: x, b: y, c: z, accumulate, scaleFactors };
  });
  runTcgen05Mmas(m, op, instructions);
}

function issueWgmma(m: Machine, { op, settings }: MmaAtom, { a, b, c }: Operands): void {
  runWgmma(m, op, {
    a: op.sources.a === 'smem' ? (column, thread) => columnStart(a, column, thread) : registersOf(a),
    b: (column, thread) => columnStart(b, column, thread),
    c: registersOf(c),
    tiles: [sizeOf(a, 1), sizeOf(b, 1), sizeOf(a, 2)],
    accumulate: settings.accumulate ?? 1,
  });
}

/** `gemm` with an atom that reads B through descriptors. It accumulates in place, in D. */
export function runDescriptorMma(m: Machine, mma: MmaAtom, [a, b, , c]: readonly Tensor[]): void {
  const { op, settings } = mma;
  const operands = { a, b, c };
  for (const side of ['a', 'b', 'c'] as const) checkOperand(op, side, operands[side]);
  if (op.scale && settings.scaleFactors?.length !== 2)
    throw new CuteError(`${op.name} needs its scale factors. Write gemm(mma.with(accumulate, SFA, SFB), …)`);
  if (m.launch && !op.ctaGroup) requireWarpgroups(m, op.name);
  const work = (sizeOf(a, 1) * sizeOf(b, 1) * sizeOf(a, 2) * op.shape[0] * op.shape[1]) / WARPGROUP;
  for (const { iterator } of [a, b])
    if (iterator instanceof Pointer && iterator.descriptor)
      noteAsyncAccess(m, op.ctaGroup ? 'tcgen05' : 'wgmma', iterator);
  if (!op.ctaGroup) checkOperands(m, mma, a, b, c);
  if (!isScheduled(m)) {
    m.unspent += work;
    const reason =
      m.uncertainty ?? `what the MMA on line ${m.span.line} gives is worked out only when the kernel is executed`;
    if (m.unevaluated === 0) forget(m, requirePointer(c.iterator, 'C').buffer, reason);
    return;
  }
  requireArithmetic(op);
  m.charge(work);
  if (op.ctaGroup) eachThread(m, (thread) => issueTcgen05(m, mma, operands, thread), elected(m.mask));
  else issueWgmma(m, mma, operands);
}
