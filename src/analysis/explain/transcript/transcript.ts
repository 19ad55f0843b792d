import { CuteError } from '../../../algebra/error.ts';
import { mapDynamic } from '../../../algebra/term.ts';
import { Dynamic } from '../../../algebra/int.ts';
import { laneOf } from '../../../algebra/lanes.ts';
import { isLayout } from '../../../algebra/layout.ts';
import { Swizzle } from '../../../algebra/swizzle.ts';
import { CopyAtom, ThrCopy } from '../../../atoms/tiled-copy.ts';
import { MmaAtom } from '../../../atoms/tiled-mma.ts';
import type { Trace } from '../../../machine/trace.ts';
import { asValue } from '../../../machine/type.ts';
import type { Value } from '../../../machine/value.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import { CPP } from './cpp.ts';
import { PYTHON } from './python.ts';

export interface TranscriptRequest {
  readonly binding: number;
  readonly round?: number;
  readonly thread: number;
  readonly language: 'cpp' | 'python';
}

/** An expression that makes the value, or why the language has none. */
export type Transcript = { readonly code: string } | { readonly refusal: string };

/** A tensor gives its layout. A run-time number is written with the value that it has in that thread. */
export function codeOf(given: Value, language: TranscriptRequest['language'], thread = 0): string {
  const writer = language === 'cpp' ? CPP : PYTHON;
  const value = given instanceof Tensor ? given.layout : given instanceof ThrCopy ? given.copy : given;
  if (value instanceof MmaAtom) return writer.mma(value);
  if (value instanceof CopyAtom) return writer.copy(value);
  if (value instanceof Swizzle) return writer.term(value);
  if (!isLayout(value)) throw new CuteError('only a layout, a tensor, a swizzle, a copy or an MMA can be copied');
  return writer.term(
    mapDynamic(value, ({ data, width }) => {
      const own = laneOf(data, thread);
      if (Number.isNaN(own)) throw new CuteError('one of its numbers is not known');
      return new Dynamic(own, width);
    }),
  );
}

export function transcribe(trace: Trace, { binding, round = 0, thread, language }: TranscriptRequest): Transcript {
  const samples = trace.bindings.at(binding)?.samples ?? [];
  const sample = samples.at(round) ?? samples.at(0);
  if (!sample) return { refusal: 'there is no such value in this run' };
  try {
    return { code: codeOf(asValue(sample.value), language, sample.mask.on[thread] ? thread : sample.mask.first) };
  } catch (error) {
    if (error instanceof CuteError) return { refusal: error.message };
    throw error;
  }
}
