import { readFileSync } from 'node:fs';
import { type Execution, execute } from '../../src/analysis/execution/execution.ts';
import type { Settings } from '../../src/analysis/execution/result.ts';
import type { RunOptions } from '../../src/machine/report.ts';
import { drain } from '../../src/machine/signals.ts';

export function executed(text: string, options: RunOptions = {}, settings: Settings = {}): Execution {
  const result = drain(execute({ text, options: { file: 'k.cu', ...options } }, settings));
  if ('reason' in result) throw new Error(result.reason);
  return result;
}

/** A gallery example, with the first occurrence of each text replaced. */
export function example(file: string, ...edits: readonly (readonly [string, string])[]): string {
  return edits.reduce(
    (text, [from, to]) => {
      if (!text.includes(from)) throw new Error(`${file} lacks ${from}`);
      return text.replace(from, to);
    },
    readFileSync(new URL(`../../examples/${file}`, import.meta.url), 'utf8'),
  );
}

/** The number of the first line that holds the text. */
export function lineOf(text: string, part: string): number {
  return text.slice(0, text.indexOf(part)).split('\n').length;
}
