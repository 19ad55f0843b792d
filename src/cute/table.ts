import { Tensor } from '../tensor/tensor.ts';
import { algebraDefinitions } from './algebra.ts';
import { algorithmDefinitions } from './algorithms.ts';
import { atomicDefinitions } from './atomic.ts';
import { atomDefinitions } from './atoms.ts';
import { Builtin, type Definition, pure } from './builtin.ts';
import { copyDefinitions } from './copy.ts';
import { cooperativeGemmDefinition } from './cooperative-gemm.ts';
import { gemmDefinition, mmaOperandDefinitions } from './gemm.ts';
import { asyncDefinitions } from './async-functions.ts';
import { mathDefinitions } from './math.ts';
import { printingDefinitions } from './printing.ts';
import { synchronisationDefinitions } from './synchronisation.ts';
import { fragmentLike, tensorDefinitions } from './tensors.ts';
import { tupleDefinitions } from './tuples.ts';
import { warpDefinitions } from './warp.ts';

function withTensorForm(definition: Definition): Definition {
  const { name, call } = definition;
  if (name !== 'make_fragment_like' || !call) return definition;
  return {
    ...definition,
    call: (c) => (c.args[0] instanceof Tensor || c.templateArgs.length > 0 ? fragmentLike(c) : call(c)),
  };
}

/** Every CuTe function, by its C++ name. Front ends, completion and hover help all read this. */
export const cuteFunctions: ReadonlyMap<string, Builtin> = new Map(
  [
    ...[...mathDefinitions, ...algebraDefinitions.map(withTensorForm)].map(pure),
    ...tensorDefinitions,
    ...atomDefinitions,
    ...copyDefinitions,
    ...asyncDefinitions,
    gemmDefinition,
    cooperativeGemmDefinition,
    ...mmaOperandDefinitions,
    ...algorithmDefinitions,
    ...synchronisationDefinitions,
    ...warpDefinitions,
    ...atomicDefinitions,
    ...tupleDefinitions,
    ...printingDefinitions,
  ].map((definition) => [definition.name, new Builtin(definition)]),
);
