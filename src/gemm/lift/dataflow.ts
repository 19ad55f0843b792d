import { CuteError } from '../../algebra/error.ts';
import { rank } from '../../algebra/measure.ts';
import { ancestry } from '../../analysis/launch-checks.ts';
import type { Routine } from '../../machine/trace.ts';
import type { Space } from '../../tensor/buffer.ts';
import { Pointer } from '../../tensor/iterator.ts';
import { fragmentOriginOf } from '../../tensor/fragment-origin.ts';
import type { Step, Tensor } from '../../tensor/tensor.ts';
import { laneOf } from '../../algebra/lanes.ts';
import { indexer, sizeOf } from '../../tensor/indexer.ts';

/** What keeps a kernel from being a plan. */
export class Obstacle extends CuteError {
  constructor(
    message: string,
    readonly at?: Pick<Routine, 'span'>,
  ) {
    super(message);
  }
}

/** How one input gets from global memory to the MMA. */
export interface Route {
  /** The step that gives each thread its share of the shared tile, for the MMA or for `load`. */
  readonly share: Step;
  /** Shared memory to registers, where the kernel has a `copy` for that. */
  readonly load?: Routine;
  /** The copy that writes the shared tile, and the one that reads global memory. Often they are the same. */
  readonly store: Routine;
  readonly fetch: Routine;
}

export function pointerOf({ iterator }: Tensor): Pointer | undefined {
  return iterator instanceof Pointer ? iterator : undefined;
}

export function spaceOf(tensor: Tensor): Space | undefined {
  return pointerOf(tensor)?.buffer.space;
}

export function isTma({ atom }: Routine): boolean {
  return atom?.op.kind === 'copy' && atom.op.instruction === 'tma';
}

/** The last step that shared a tile among threads. */
export function shareOf(tensor: Tensor): Step | undefined {
  return ancestry(tensor).find(({ step }) => step?.threads !== undefined)?.step;
}

/** Whether `part` starts within the tensor that `tile` was first cut from. One buffer often holds both inputs. */
function liesIn(part: Tensor, tile: Tensor): boolean {
  const whole = ancestry(tile).at(-1)!;
  const [inner, outer] = [pointerOf(ancestry(part).at(-1)!), pointerOf(whole)];
  if (!inner || inner.buffer !== outer?.buffer) return false;
  const distance = (laneOf(inner.at, 0) - laneOf(outer.at, 0)) / outer.type.bits;
  return distance === 0 || (distance > 0 && distance < laneOf(indexer(whole.layout)(sizeOf(whole) - 1), 0));
}

function copyInto(copies: readonly Routine[], registers: Tensor): Routine | undefined {
  return copies.find(({ operands }) => pointerOf(operands[1])?.buffer === pointerOf(registers)?.buffer);
}

export function routeOf(copies: readonly Routine[], product: Routine, name: 'A' | 'B'): Route {
  const operand = product.operands[name === 'A' ? 0 : 1];
  const load = spaceOf(operand) === 'shared' ? undefined : copyInto(copies, operand);
  const source = spaceOf(operand) === 'shared' ? operand : (load?.operands[0] ?? fragmentOriginOf(operand)?.like());
  if (!source || spaceOf(source) !== 'shared') {
    const from =
      source && spaceOf(source) === 'global'
        ? 'straight from global memory'
        : 'from registers that no copy fills from shared memory';
    throw new Obstacle(`this gemm takes ${name} ${from}, and a plan stages both inputs in shared memory`, product);
  }
  const share = shareOf(source);
  if (!share || rank(share.parent.layout) < 2)
    throw new Obstacle(
      `${name} is not a partition of a shared tile, so it is not known which thread reads what`,
      load ?? product,
    );
  const stores = copies.filter(({ operands }) => liesIn(operands[1], share.parent));
  if (stores.length === 0)
    throw new Obstacle(
      `no call of copy fills the shared tile of ${name}, and a plan cannot hold indexing written by hand`,
      load ?? product,
    );
  // Other copies may clear the tile, or pass C through the same memory.
  const readsGlobal = (copy: Routine): boolean => isTma(copy) || spaceOf(copy.operands[0]) === 'global';
  for (const store of stores) {
    const fetch = [store, copyInto(copies, store.operands[0])].find((copy) => copy && readsGlobal(copy));
    if (fetch) return { share, load, store, fetch };
  }
  throw new Obstacle(
    `what this copy puts in the shared tile of ${name} does not come from global memory by a copy`,
    stores[0],
  );
}
