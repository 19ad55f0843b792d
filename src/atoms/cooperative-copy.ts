import { coalesce } from '../algebra/coalesce.ts';
import { composition } from '../algebra/composition.ts';
import { makeLayout } from '../algebra/construction.ts';
import { logicalDivide } from '../algebra/divide.ts';
import { CuteError } from '../algebra/error.ts';
import { format } from '../algebra/format.ts';
import { type Int, add, dataOf, gcd, valueOf } from '../algebra/int.ts';
import { _, asInt, isStatic } from '../algebra/int-tuple.ts';
import { rightInverse } from '../algebra/inverse.ts';
import { Layout, plainPart } from '../algebra/layout.ts';
import { apply, size } from '../algebra/measure.ts';
import { compatible } from '../algebra/shape.ts';
import { domainDistribute, maxAlignment } from '../algebra/vector.ts';
import { unsignedOfBits } from '../numerics/scalar-type.ts';
import { sizeOf } from '../tensor/indexer.ts';
import { requirePointer } from '../tensor/iterator.ts';
import { Tensor, recastTensor, sliceTensor, view } from '../tensor/tensor.ts';
import { commonVector } from './copy-plan.ts';

/** What each thread whose index is under `below` copies. */
export interface Share {
  readonly from: Tensor;
  readonly to: Tensor;
  readonly below: number;
}

export interface CooperativePlan {
  readonly shares: readonly Share[];
  /** CuTe ignores the copy policy when the threads do not divide the tile. */
  readonly usesPolicy: boolean;
}

/** CuTe walks the memory of one side in order: the swizzled side, else the shared one, else the more contiguous one. */
function walkingOrder(src: Tensor, dst: Tensor): Layout {
  const inverses = [src, dst].map(({ layout }) => rightInverse(plainPart(layout)));
  const [a, b] = [src, dst].map(({ iterator, layout }, i) => {
    const { swizzle, tag } = requirePointer(iterator, 'each tensor');
    const isLonger = valueOf(size(inverses[i])) > valueOf(size(inverses[1 - i]));
    return (
      4 * Number(swizzle !== undefined || !(layout instanceof Layout)) + 2 * Number(tag === 'smem') + Number(isLonger)
    );
  });
  return inverses[a >= b ? 0 : 1];
}

function inVectors(tensor: Tensor, bits: number): Tensor {
  const type = bits >= 8 ? unsignedOfBits(bits) : undefined;
  if (!type) throw new CuteError(`it cannot copy in vectors of ${bits} bits`);
  return recastTensor(tensor, type);
}

/** The threads take consecutive elements: first the remainder, then whole rounds. */
function inTurns(threads: number, thread: Int, src: Tensor, dst: Tensor): Share[] {
  const total = sizeOf(dst);
  const rest = total % threads;
  const share = (first: number, below: number): Share => {
    const [from, to] = [src, dst].map(({ iterator, layout }) => {
      const offset = dataOf(asInt(apply(layout, add(thread, first))));
      return new Tensor(requirePointer(iterator, 'each tensor').element(offset), makeLayout(1));
    });
    return { from, to, below };
  };
  const rounds = Array.from({ length: (total - rest) / threads }, (_round, i) => share(rest + i * threads, threads));
  return rest > 0 ? [share(0, rest), ...rounds] : rounds;
}

const gcdOf = (...numbers: number[]): number => numbers.reduce((a, b) => valueOf(gcd(a, b)));

/** How `cooperative_copy` splits a tile among threads. It prefers using every thread to using wide vectors. */
export function planCooperative(
  threads: number,
  mostBits: number,
  thread: Int,
  src: Tensor,
  dst: Tensor,
): CooperativePlan {
  if (!isStatic([src.layout.shape, dst.layout.shape]) || sizeOf(src) !== sizeOf(dst) || threads < 1) {
    throw new CuteError(
      `it needs threads and static shapes of one size, and has ${threads}, ${format(src.layout.shape)} and ${format(dst.layout.shape)}`,
    );
  }
  const order = walkingOrder(src, dst);
  const [from, to] = [src, dst].map((tensor) =>
    view(tensor, (layout) => coalesce(logicalDivide(layout, order), [1, 1])),
  );
  const { bits } = requirePointer(src.iterator, 'the source').type;
  const [total, common] = [sizeOf(src), commonVector(from, to)];
  if (total % threads !== 0) {
    const width = gcdOf(bits * maxAlignment(from.layout), bits * maxAlignment(to.layout), mostBits);
    const [a, b] = [from, to].map((tensor) => (common > 1 && mostBits > bits ? inVectors(tensor, width) : tensor));
    return { shares: inTurns(threads, thread, a, b), usesPolicy: false };
  }
  const width = Math.max(bits, gcdOf(common * bits, mostBits, (total * bits) / threads));
  const [values, used] = [width / bits, Math.min(threads, (total * bits) / width)];
  const [ofSource, ofTarget] = [from, to].map(({ layout }) => domainDistribute(layout.shape, values * used));
  const domain = valueOf(compatible(ofSource.shape, ofTarget.shape)) ? ofTarget : ofSource;
  const tiler = composition(domain, makeLayout([values, used]));
  const [a, b] = [from, to].map((tensor) =>
    inVectors(
      sliceTensor(
        view(tensor, (layout) => logicalDivide(layout, tiler)),
        [[_, thread], _],
      ),
      width,
    ),
  );
  return { shares: [{ from: a, to: b, below: used }], usesPolicy: true };
}
