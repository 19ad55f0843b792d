import { standsFor } from '../../languages/python/compile/value.ts';
import type { Guess } from '../../machine/guess.ts';
import { parseTensorInput } from '../../machine/tensor-input.ts';
import type { Value } from '../../machine/value.ts';
import { DATA_TYPES } from '../../numerics/data-type.ts';
import { Pointer } from '../../tensor/iterator.ts';
import { Tensor } from '../../tensor/tensor.ts';
import type { Guesses } from '../search/comparisons.ts';

const typeIn = (text: string): unknown =>
  /^\w/.test(text)
    ? (parseTensorInput(text)?.type ?? DATA_TYPES.find(({ dsl }) => text === `cutlass.${dsl}`)?.type)
    : undefined;

/**
 * For a refusal that names element types: the changes of a guess from one of them to another. If the refused call had
 * guessed tensors among its operands, only those change.
 */
export function retyped(guessed: readonly Guess[], message: string, operands: readonly Value[]): Guesses[] {
  const words = new Set(message.match(/\w+/g));
  const named = new Set<unknown>(DATA_TYPES.filter(({ dsl }) => dsl && words.has(dsl)).map(({ type }) => type));
  const buffers = operands.map(standsFor).flatMap((each) => {
    const pointer = each instanceof Tensor ? each.iterator : each;
    return pointer instanceof Pointer ? pointer.buffer.name : [];
  });
  const typed = guessed.filter(({ text }) => named.has(typeIn(text)));
  const used = typed.filter(({ name }) => buffers.includes(name));
  return (used.length > 0 ? used : typed).flatMap(({ name, text, others }) =>
    others
      .filter((other) => named.has(typeIn(other)) && typeIn(other) !== typeIn(text))
      .slice(0, 1)
      .map((other) => ({ [name]: other })),
  );
}
