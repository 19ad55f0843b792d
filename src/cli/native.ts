import { headersAt } from '../project/cutlass.ts';
import { endingOf } from '../companion/queue/process.ts';
import { type Agreement, type Results, printedValueText, tally, wavefrontsText } from '../protocol/replies.ts';
import type { ProgramKind } from '../protocol/requests.ts';
import { type Command, parseCommandLine } from './command.ts';
import { JOB_FLAGS, JOB_USAGE, type Shown, runJobCommand } from './job.ts';
import { SOURCE_FLAGS, readSource } from './source.ts';

function programCommand<Kind extends ProgramKind>(
  name: string,
  kind: Kind,
  summary: string,
  show: (result: Results[Kind]) => Shown,
): Command {
  return {
    name,
    usage: `${name} FILE [--flag=FLAG]… ${JOB_USAGE} [OPTIONS]`,
    summary,
    run(args) {
      const flags = { ...SOURCE_FLAGS, ...JOB_FLAGS, flag: { type: 'string', multiple: true } } as const;
      const { values, words, rest } = parseCommandLine(args, flags);
      const { text, options, include, thread, foldersFor } = readSource(words, values, rest);
      const cutlass = foldersFor('cute/tensor.hpp').find(headersAt);
      return runJobCommand(kind, { text, options, thread, flags: values.flag }, { ...values, cutlass }, show, include);
    },
  };
}

/** A line for each row, its note below it, and then the counts. All is well if no row differs. */
export function agreementTable<Row extends { readonly agreement: Agreement; readonly note?: string }>(
  rows: readonly Row[],
  method: string,
  describe: (row: Row) => string,
): Shown {
  const lines = rows.flatMap((row) => [
    `${row.agreement.padEnd(10)} ${describe(row).replaceAll('\n', `\n${' '.repeat(13)}`)}`,
    ...(row.note ? [`${' '.repeat(13)}${row.note}`] : []),
  ]);
  return {
    text: [...lines, `${tally(rows)} (${method})\n`].join('\n'),
    isFine: rows.every(({ agreement }) => agreement !== 'different'),
  };
}

export const nativeCommand = programCommand(
  'native',
  'run',
  'Compiles the file with the real compiler, and runs it.',
  (result) => {
    if (result.exitCode !== 0) process.stderr.write(`cutescope: the program ended with ${endingOf(result)}\n`);
    return { text: '', isFine: result.exitCode === 0 };
  },
);

export const verifyCommand = programCommand(
  'verify',
  'verify',
  "Prints every named value with the real CuTe, and compares it with cutescope's.",
  ({ values, method }) =>
    agreementTable(values, method, ({ file, line, name, agreement, ours, real }) => {
      const [own, theirs] = [ours, real].map((value) => value && printedValueText(value));
      const shown =
        agreement === 'different' ? `\nours: ${own}\nreal: ${theirs}` : `  ${(theirs ?? '').split('\n')[0]}`;
      return `${file}:${line}  ${name}${shown}`.trimEnd();
    }),
);

export const measureCommand = programCommand(
  'measure',
  'measure',
  "Nsight Compute's wavefronts for each line, beside the prediction.",
  ({ lines, method }) =>
    agreementTable(
      lines,
      `wavefronts for one instruction; ${method}`,
      ({ kernel, file, line, op, predicted, measured }) => {
        const [ours, theirs] = [predicted, measured].map((counts) => (counts ? wavefrontsText(counts) : 'none'));
        return `${file}:${line}  ${op}  predicted ${ours}, measured ${theirs}${lines.some((other) => other.kernel !== kernel) ? `  (${kernel})` : ''}`;
      },
    ),
);
