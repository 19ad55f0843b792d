import type { Machine } from '../machine.ts';
import { Halt } from '../signals.ts';

/** A launch seldom starts again once it has written its output, so a larger buffer is not worth a copy. */
const MOST_KEPT_BITS = 8 * 2 ** 20;

/** Gives the function that puts global memory back. Unless it `keepsAll`, that may have to run the program again. */
export function globalSnapshot(m: Machine, keepsAll = true): () => void {
  const { trace } = m;
  const restores = m.heap.buffersIn('global').map((buffer) => {
    if (keepsAll || buffer.isBlank || buffer.bits <= MOST_KEPT_BITS) return buffer.snapshot();
    const { revision } = buffer;
    return () => {
      if (buffer.revision === revision) return;
      trace.rerunWith = { everySnapshot: true };
      throw new Halt('the launch has to start again', m.span.line);
    };
  });
  return () => restores.forEach((restore) => restore());
}
