import { CopyAtom, ThrCopy } from '../../atoms/tiled-copy.ts';
import { atomBehind, tmaOf } from '../../atoms/tma-operation.ts';
import type { Value } from '../../machine/value.ts';
import { Pointer } from '../../tensor/iterator.ts';
import { Tensor } from '../../tensor/tensor.ts';

/** The TMA atom or the tensor that `hopperTabs` would draw for this value, if there is one. */
export function hopperSubject(value: Value): CopyAtom | Tensor | undefined {
  if (value instanceof ThrCopy) return hopperSubject(value.copy);
  if (value instanceof CopyAtom) return tmaOf(value)?.descriptor && value;
  if (!(value instanceof Tensor)) return undefined;
  const { iterator } = value;
  const isOpaque = iterator instanceof Pointer && (iterator.tag === 'tmem' || iterator.descriptor);
  return isOpaque || atomBehind(value) ? value : undefined;
}
