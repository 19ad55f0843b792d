import { CuteError } from '../algebra/error.ts';
import { type AnyLayout, isLayout } from '../algebra/layout.ts';
import { parse } from '../algebra/notation.ts';
import { compareFunctions, describeFunctions } from '../analysis/explain/comparison/functions.ts';
import { describeMovement, holdingsOfLayout, movementBetween } from '../analysis/explain/comparison/movement.ts';
import { evaluateLine } from '../languages/notation/run.ts';
import { type Command, EXIT, UsageError, parseCommandLine } from './command.ts';

const NAMES = ['A', 'B'];

function layoutOf(expression: string, i: number): AnyLayout {
  const { text, diagnostics } = evaluateLine(expression, undefined, new Map());
  const error = diagnostics.find(({ severity }) => severity === 'error');
  if (error) throw new CuteError(`${NAMES[i]}, column ${error.column}: ${error.message}`);
  const value = text.includes(':') ? parse(text, 'cpp') : undefined;
  if (isLayout(value)) return value;
  throw new CuteError(`${NAMES[i]} is ${text}, which is no layout`);
}

export const compareCommand: Command = {
  name: 'compare',
  usage: 'compare EXPR EXPR [--thread-value]',
  summary:
    'Whether two layouts are the same function; exit 1 if not. --thread-value adds how far data must move between them.',
  run(args) {
    const { values, words } = parseCommandLine(args, { 'thread-value': { type: 'boolean' } });
    if (words.length !== 2) throw new UsageError(`it takes two expressions, and got ${words.length}`);
    try {
      const [a, b] = words.map(layoutOf);
      const comparison = compareFunctions(a, b);
      process.stdout.write(`${describeFunctions(comparison, NAMES)}\n`);
      if (values['thread-value']) {
        const [have, want] = [a, b].map(holdingsOfLayout);
        if (!have || !want)
          throw new CuteError('a thread-value layout has two modes, integer strides and at most 262144 pairs');
        process.stdout.write(`${describeMovement(movementBetween(have, want), NAMES)}\n`);
      }
      return comparison.same ? EXIT.fine : EXIT.finding;
    } catch (error) {
      if (!(error instanceof CuteError)) throw error;
      process.stderr.write(`error: ${error.message}\n`);
      return EXIT.finding;
    }
  },
};
