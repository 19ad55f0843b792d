import type { DerivationStep } from '../analysis/explain/derivation/derivation.ts';
import { derive } from '../analysis/explain/derivation/derive.ts';
import { noSuchValue } from '../service/choice.ts';
import { type Command, EXIT, parseCommandLine, wholeNumber } from './command.ts';
import { SOURCE_FLAGS } from './source.ts';
import { chooseSubject } from './subject.ts';

const FLAGS = { ...SOURCE_FLAGS, name: { type: 'string' }, depth: { type: 'string' } } as const;

function linesOf(step: DerivationStep, depth: number, indent = ''): string[] {
  const { purpose, name, expression, result, refusal, steps } = step;
  const outcome = [name, expression, result].filter(Boolean).join(' = ');
  const isCause = refusal !== undefined && steps.every((inner) => inner.refusal === undefined);
  return [
    ...(purpose === undefined ? [] : [`${indent}# ${purpose}`]),
    ...(outcome === '' ? [] : [indent + outcome]),
    ...(depth > 0 || refusal !== undefined ? steps.flatMap((inner) => linesOf(inner, depth - 1, `${indent}  `)) : []),
    ...(isCause ? [`${indent}  refused: ${refusal}`] : []),
  ];
}

export const explainCommand: Command = {
  name: 'explain',
  usage: 'explain FILE|EXPR [--name VALUE] [--depth N] [OPTIONS]',
  summary: 'The steps that made a value, down to the arithmetic, or to depth N.',
  async run(args) {
    const { values, words, rest } = parseCommandLine(args, FLAGS);
    const depth = wholeNumber(values.depth ?? '99', '--depth', 99);
    const { inspection, report, binding, status } = await chooseSubject(words, values, rest, 'last');
    if (!binding) {
      process.stderr.write(`cutescope: nothing to explain. ${noSuchValue(report, values.name)}\n`);
      return EXIT.finding;
    }
    const { calls, notes } = derive(inspection.outcome, { binding: binding.id, thread: report.thread });
    for (const note of notes) process.stderr.write(`note: ${note}\n`);
    for (const line of calls.flatMap((call) => linesOf(call, depth))) process.stdout.write(`${line}\n`);
    return status;
  },
};
