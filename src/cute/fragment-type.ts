import type { IntTuple } from '../algebra/int-tuple.ts';
import type { Tensor } from '../tensor/tensor.ts';
import type { Machine } from '../machine/machine.ts';
import { CompoundType } from '../machine/type.ts';

/** An element type whose tensors are not arrays in registers, but descriptors of shared memory or tiles of tensor memory. */
export class FragmentType extends CompoundType {
  readonly bits = NaN;
  readonly alignment = 8;

  constructor(
    readonly name: string,
    /** From a partition, or from its shape alone. */
    readonly make: (m: Machine, model: Tensor | IntTuple) => Tensor,
  ) {
    super();
  }

  /** The namespace and the name of the struct that it derives from in CuTe. */
  get base(): readonly [string, string] {
    const [family, own] = this.name.split('::');
    return [`cute::${family}`, own.startsWith('tmem') ? 'tmem_frg_base' : 'DescriptorIterator'];
  }
}
