import { logicalDivide } from '../algebra/divide.ts';
import { CuteError } from '../algebra/error.ts';
import { format } from '../algebra/format.ts';
import { valueOf } from '../algebra/int.ts';
import { size } from '../algebra/measure.ts';
import { maxCommonLayout } from '../algebra/vector.ts';
import type { CopyOperation } from '../atoms/catalogue/operation.ts';
import { withBits } from '../atoms/catalogue/tma-copy.ts';
import { type CopyPlan, firstInstruction } from '../atoms/copy-plan.ts';
import { CopyAtom } from '../atoms/tiled-copy.ts';
import { type TmaOperation, isTmaOperation } from '../atoms/tma-operation.ts';
import { sizeOf } from '../tensor/indexer.ts';
import { requirePointer } from '../tensor/iterator.ts';
import { type Tensor, view } from '../tensor/tensor.ts';
import type { Call } from './builtin.ts';
import { when } from './copy.ts';
import { requireKnownType } from './tensors.ts';
import { UnknownOperand } from '../machine/signals.ts';
import { isScheduled } from '../machine/strand.ts';
import { NOTHING, type Value } from '../machine/value.ts';
import { runTmaCopy } from './tma-copy.ts';
import { checkTmemOperands, runTmemCopy } from './tensor-memory-copy.ts';

/** Outside `execute` mode only the first instructions are looked at, for what CuTe would refuse. */
const MOST_CHECKED = 4;

function planned(atom: CopyAtom, src: Tensor, dst: Tensor): CopyPlan {
  const piece = firstInstruction(atom, src, dst);
  if (!isTmaOperation(atom.op)) checkTmemOperands(atom, piece);
  return { src, dst, atom, values: { src: sizeOf(piece.src), dst: sizeOf(piece.dst) } };
}

/** One instruction for each run that is contiguous in both tensors. */
function plannedInRuns(op: TmaOperation, src: Tensor, dst: Tensor): CopyPlan {
  const [from, to] = [src, dst].map(({ iterator }) => requirePointer(iterator, 'each side of a bulk copy'));
  const direction = from.tag === 'gmem' ? 'load' : 'store';
  if ([from.tag, to.tag].sort().join() !== 'gmem,smem')
    throw new CuteError('a bulk copy goes from make_gmem_ptr to make_smem_ptr, or back');
  const run = maxCommonLayout(src.layout, dst.layout);
  const bits = valueOf(size(run)) * from.type.bits;
  if (bits % 128 !== 0) {
    throw new CuteError(
      `${format(src.layout)} and ${format(dst.layout)} share runs of ${bits / 8} bytes at compile time, and a bulk copy moves multiples of 16`,
    );
  }
  const atom = new CopyAtom(withBits({ ...op, tma: { ...op.tma, direction } }, bits), from.type);
  const [source, target] = [src, dst].map((tensor) => view(tensor, (layout) => logicalDivide(layout, run)));
  return planned(atom, source, target);
}

/** `copy` and `copy_if` through TMA or tensor memory. `predicate` takes the index of an element of the destination. */
export function runSpecialCopy(c: Call, op: CopyOperation, predicate?: (index: number) => Value): Value {
  const { m } = c;
  const [src, dst] = [2, 1].map((i) => requireKnownType(c.tensor(c.args.length - i)));
  const plan =
    isTmaOperation(op) && op.tma.direction === 'either'
      ? plannedInRuns(op, src, dst)
      : planned(c.instance(0, 'a Copy_Atom or a TiledCopy', CopyAtom), src, dst);
  const own = plan.atom?.op ?? op;
  const instructions = sizeOf(plan.dst) / plan.values.dst;
  if (Number.isNaN(instructions)) throw new UnknownOperand(`the size of ${format(dst.layout.shape)} is not known`);
  m.charge(instructions);
  const count = isScheduled(m) || isTmaOperation(own) ? instructions : Math.min(instructions, MOST_CHECKED);
  for (let i = 0; i < count; i++) {
    const issue = (): void => (isTmaOperation(own) ? runTmaCopy(m, own, plan, i) : runTmemCopy(m, own, plan, i));
    if (predicate) when(m, predicate(i * plan.values.dst), issue);
    else issue();
  }
  return NOTHING;
}
