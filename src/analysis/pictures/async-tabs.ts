import { CopyAtom } from '../../atoms/tiled-copy.ts';
import { atomBehind } from '../../atoms/tma-operation.ts';
import { Pointer } from '../../tensor/iterator.ts';
import type { Mask } from '../../tensor/mask.ts';
import type { Tensor } from '../../tensor/tensor.ts';
import type { Tab } from './drawing.ts';
import { drawDescriptors } from './descriptors.ts';
import { drawTensorMemory } from './tensor-memory.ts';
import { tmaAtomTabs, tmaTensorTabs } from './tma.ts';

/** These come before the tabs that any atom or tensor has. */
export function hopperTabs(subject: CopyAtom | Tensor, mask: Mask): Tab[] {
  if (subject instanceof CopyAtom) return tmaAtomTabs(subject);
  const { iterator } = subject;
  if (iterator instanceof Pointer && iterator.tag === 'tmem')
    return [{ id: 'tmem', label: 'Tensor memory', draw: () => drawTensorMemory(subject, mask) }];
  if (iterator instanceof Pointer && iterator.descriptor)
    return [{ id: 'descriptors', label: 'Descriptors', draw: (request) => drawDescriptors(subject, mask, request) }];
  const atom = atomBehind(subject);
  return atom ? tmaTensorTabs(atom, subject, mask) : [];
}
