import { CuteError } from '../algebra/error.ts';
import { format } from '../algebra/format.ts';
import type { AnyLayout } from '../algebra/layout.ts';
import type { Swizzle } from '../algebra/swizzle.ts';
import { copySheet, smemSheet } from '../analysis/atoms/copy-sheet.ts';
import { mmaSheet } from '../analysis/atoms/mma-sheet.ts';
import { entriesNamed } from '../service/atoms.ts';
import { inspectNow } from '../service/inspection.ts';
import { drawValue } from '../views/drawings.ts';
import type { Exportable } from '../views/exportable.ts';
import type { Atom } from './atoms.ts';
import { svgOf } from './drawing.ts';
import type { SvgOptions } from './svg-options.ts';

// `cutescope/svg`. A name added here can never be taken back.

export type { SvgOptions };

function drawAtom({ name }: Atom, { thread }: SvgOptions): Exportable | string {
  const [entry] = entriesNamed(name);
  const sheet = entry.kind === 'mma' ? mmaSheet(entry) : entry.kind === 'copy' ? copySheet(entry) : smemSheet(entry);
  return sheet
    ? { title: name, picture: sheet.picture, thread }
    : `${name} takes its size from the tensors that it is given.`;
}

/** The app's picture of a value. A text is read as plain notation, and its last value is drawn. */
export function svg(value: AnyLayout | Swizzle | Atom | string, options: SvgOptions = {}): string {
  if (typeof value === 'object' && 'summary' in value) return svgOf(drawAtom(value, options), options);
  const text = typeof value === 'string' ? value : format(value);
  const inspection = inspectNow(text, { language: 'notation' });
  const { diagnostics, bindings } = inspection.report();
  const error = diagnostics.find(({ severity }) => severity === 'error');
  if (error) throw new CuteError(`line ${error.line}, column ${error.column}: ${error.message}`);
  const last = bindings.at(-1);
  return svgOf(last ? drawValue(inspection, { ...options, binding: last.id }) : 'The text has no value.', options);
}
