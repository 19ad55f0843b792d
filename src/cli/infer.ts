import { readFileSync, statSync } from 'node:fs';
import { CuteError } from '../algebra/error.ts';
import { BadInput } from '../analysis/execution/input.ts';
import { checkTableSize, csvOf, parseTable } from '../analysis/execution/table.ts';
import { inferLayout } from '../analysis/explain/inference/infer.ts';
import { type Command, EXIT, UsageError, oneOf, parseCommandLine } from './command.ts';
import { readSource } from './source.ts';

function arrayText(path: string): string {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found?.isFile()) throw new UsageError(`there is no file "${path}"`);
  checkTableSize('it', found.size);
  return csvOf(parseTable(path, readFileSync(path)));
}

export const inferCommand: Command = {
  name: 'infer',
  usage: 'infer FILE [--as list|table|owners]',
  summary:
    "The layout whose offsets, in index order, are the file's numbers. It also reads print_layout's tables, and owners such as T3V1.",
  run(args) {
    const { values, words, rest } = parseCommandLine(args, { as: { type: 'string' } });
    const reading = oneOf(values.as, '--as', ['list', 'table', 'owners']);
    const isArray = words.length === 1 && /\.np[yz]$/i.test(words[0]);
    const source = isArray ? undefined : readSource(words, {}, rest);
    const fail = (message: string): number => (
      process.stderr.write(`${source?.options.file ?? words[0]}: ${message}\n`),
      EXIT.finding
    );
    try {
      const inference = inferLayout(source?.text ?? arrayText(words[0]), reading);
      if ('reason' in inference) return fail(`no layout fits: ${inference.reason}`);
      if (inference.tile)
        process.stderr.write(`note: (thread, value) → column-major index into the ${inference.tile.join('×')} tile\n`);
      process.stdout.write(`${inference.layout.toString()}\n`);
      return EXIT.fine;
    } catch (error) {
      if (error instanceof CuteError || error instanceof BadInput) return fail(error.message);
      throw error;
    }
  },
};
