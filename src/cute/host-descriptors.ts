import type { Tensor } from '../tensor/tensor.ts';
import type { Machine } from '../machine/machine.ts';

/** A function on the host has no shared-memory addresses, so CuTe prints this when it makes a descriptor there. */
export function describedOn(m: Machine, descriptors: Tensor): Tensor {
  if (!m.launch && m.path.depth > 0) m.write('ERROR: cast_smem_ptr_to_uint not supported but used.\n');
  return descriptors;
}
