import type { Include } from '../lang/cpp/run.ts';
import { run } from '../lang/run.ts';
import { type Outcome, reportOf } from '../lang/runtime/outcome.ts';
import type { Report, RunOptions } from '../lang/runtime/report.ts';
import { drain } from '../lang/runtime/signals.ts';
import { pictureOfBinding } from './pictures/binding.ts';
import type { Picture, PictureRequest } from './pictures/picture.ts';

/** One run of a text. It keeps the values, and gives summaries and pictures of them as they are asked for. */
export interface Inspection {
  readonly outcome: Outcome;
  report(thread?: number): Report;
  picture(request: PictureRequest): Picture;
}

/** Yields every few milliseconds, so that the caller can drop the run. */
export function* inspect(text: string, options: RunOptions = {}, include?: Include): Generator<void, Inspection> {
  const running = run(text, options, 'inspect', include);
  let step = running.next();
  for (; !step.done; step = running.next()) if (step.value === 'tick') yield;
  const outcome = step.value;
  return {
    outcome,
    report: (thread = 0) => reportOf(outcome, thread),
    picture: (request) => pictureOfBinding(outcome.trace, request),
  };
}

export function inspectNow(text: string, options?: RunOptions, include?: Include): Inspection {
  return drain(inspect(text, options, include));
}
