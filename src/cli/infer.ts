import { CuteError } from '../algebra/error.ts';
import { inferLayout } from '../analysis/explain/inference/infer.ts';
import { type Command, EXIT, oneOf, parseCommandLine } from './command.ts';
import { readSource } from './source.ts';

export const inferCommand: Command = {
  name: 'infer',
  usage: 'infer FILE [--as list|table|owners]',
  summary:
    "The layout whose offsets, in index order, are the file's numbers. It also reads print_layout's tables, and owners such as T3V1.",
  run(args) {
    const { values, words, rest } = parseCommandLine(args, { as: { type: 'string' } });
    const reading = oneOf(values.as, '--as', ['list', 'table', 'owners']);
    const { text, options } = readSource(words, {}, rest);
    const fail = (message: string): number => (process.stderr.write(`${options.file}: ${message}\n`), EXIT.finding);
    try {
      const inference = inferLayout(text, reading);
      if ('reason' in inference) return fail(`no layout fits: ${inference.reason}`);
      if (inference.tile)
        process.stderr.write(`note: (thread, value) → column-major index into the ${inference.tile.join('×')} tile\n`);
      process.stdout.write(`${inference.layout.toString()}\n`);
      return EXIT.fine;
    } catch (error) {
      if (error instanceof CuteError) return fail(error.message);
      throw error;
    }
  },
};
