import { createInterface } from 'node:readline';
import { evaluateLine } from '../languages/notation/run.ts';
import { type Command, EXIT, oneOf, parseCommandLine } from './command.ts';

export const evalCommand: Command = {
  name: 'eval',
  usage: 'eval [--dialect cpp|dsl] [EXPR]',
  summary: 'The value of an expression of the algebra. With no EXPR, one line out for each line of standard input.',
  async run(args) {
    // An expression may start with a minus sign, which is no flag.
    const isExpression = (arg: string): boolean => /^-\d/.test(arg);
    const { values, words, rest } = parseCommandLine(
      args.filter((arg) => !isExpression(arg)),
      { dialect: { type: 'string' } },
    );
    const dialect = oneOf(values.dialect, '--dialect', ['cpp', 'dsl']);
    const given = [...args.filter(isExpression), ...words, ...rest];
    const names = new Map();
    let status: number = EXIT.fine;
    let number = 0;
    for await (const line of given.length > 0
      ? [given.join(' ')]
      : createInterface({ input: process.stdin, crlfDelay: Infinity })) {
      const { text, diagnostics } = evaluateLine(line, dialect, names);
      const error = diagnostics.find(({ severity }) => severity === 'error');
      const place = given.length > 0 ? '' : `line ${++number}: `;
      for (const { severity, message } of diagnostics)
        if (severity === 'warning') process.stderr.write(`warning: ${place}${message}\n`);
      if (error) status = EXIT.finding;
      if (!error) process.stdout.write(`${text}\n`);
      else
        (given.length > 0 ? process.stderr : process.stdout).write(`error: column ${error.column}: ${error.message}\n`);
    }
    return status;
  },
};
