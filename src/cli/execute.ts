import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { extname } from 'node:path';
import { type Execution, execute } from '../analysis/execution/execution.ts';
import { BadInput, shapeInFile } from '../analysis/execution/input.ts';
import { ORDERS, PATTERNS, REFERENCES, type Settings, type Table, type Values } from '../analysis/execution/result.ts';
import { shrunken } from '../analysis/execution/size.ts';
import { checkTableSize, csvOf, npyOf, parseTable } from '../analysis/execution/table.ts';
import { drain } from '../machine/signals.ts';
import { writers } from '../views/formats.ts';
import { palettes } from '../views/palette.ts';
import { exportedTimeline } from '../views/timeline-figure.ts';
import { type Command, EXIT, UsageError, oneOf, parseCommandLine, wholeNumber } from './command.ts';
import { reportText, timelineText, valuesJson, valuesText, writerText } from './execution-text.ts';
import { STEP_FLAGS, printRefusal, printRunProblems, stepLimitOf, withProgress } from './run.ts';
import { SOURCE_FLAGS, type Source, loadSource } from './source.ts';

const FLAGS = {
  ...SOURCE_FLAGS,
  ...STEP_FLAGS,
  json: { type: 'boolean' },
  launch: { type: 'string' },
  input: { type: 'string', multiple: true },
  order: { type: 'string', multiple: true },
  seed: { type: 'string' },
  reference: { type: 'string' },
  compare: { type: 'string' },
  shrink: { type: 'boolean' },
  timeline: { type: 'boolean' },
  show: { type: 'string' },
  line: { type: 'string' },
  visit: { type: 'string' },
  page: { type: 'string' },
  writer: { type: 'string' },
  save: { type: 'string', multiple: true },
  output: { type: 'string', short: 'o' },
} as const;

type Flags = ReturnType<typeof parseCommandLine<typeof FLAGS>>['values'];

const HELP = `Runs with real values, and compares a launch's output with a reference. Exit 1 on a wrong cell or a fault, 3 if not all was checked.
        --input NAME=${PATTERNS.join('|')}|FILE   --seed N
        --order NAME=${ORDERS.join('|')}   how the data lies, whatever the kernel says
        --reference ${REFERENCES.join('|')}|none|FILE   --compare NAME   --launch N
        --show NAME [--line [FILE:]N] [--visit N] [--page I,J] [-o OUT.svg|.tex|.csv]
        --timeline [-o OUT.svg|.tex|.csv]   what each role of warps waits for
        --writer ROW,COLUMN   --save NAME=OUT.npy|.csv   --shrink   --max-steps N`;

const MOST = 2 ** 31 - 1;
const numbers = (text: string, flag: string): number[] =>
  text.split(',').map((part) => wholeNumber(part.trim(), flag, MOST));

function pairs(given: readonly string[] = [], flag: string): [string, string][] {
  return given.map((text) => {
    const [, name, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
    if (name === undefined) throw new UsageError(`${flag} takes NAME=VALUE, and got "${text}"`);
    return [name, value];
  });
}

function choiceOrFile<const T extends string>(
  text: string,
  flag: string,
  choices: readonly T[],
  array: string,
): T | Table {
  const choice = choices.find((own) => own === text);
  if (choice) return choice;
  const found = statSync(text, { throwIfNoEntry: false });
  if (!found?.isFile())
    throw new UsageError(`${flag} takes ${choices.join(', ')} or a file, and there is no file "${text}"`);
  checkTableSize(text, found.size);
  return parseTable(text, readFileSync(text), array);
}

function settingsOf({ launch, input, order, seed, reference, compare }: Flags): Settings {
  return {
    output: compare,
    launch: launch === undefined ? undefined : wholeNumber(launch, '--launch', MOST),
    inputs: Object.fromEntries(
      pairs(input, '--input').map(([name, text]) => [name, choiceOrFile(text, '--input', PATTERNS, name)]),
    ),
    orders: Object.fromEntries(
      pairs(order, '--order').map(([name, text]) => [name, oneOf(text, '--order', ORDERS) ?? ORDERS[0]]),
    ),
    seed: wholeNumber(seed ?? '1', '--seed', MOST),
    reference:
      reference === undefined
        ? undefined
        : choiceOrFile(reference, '--reference', [...REFERENCES, 'none'] as const, 'expected'),
  };
}

function write(path: string, contents: string | Uint8Array): void {
  try {
    writeFileSync(path, contents);
  } catch (error) {
    throw new UsageError(`cannot write ${path}: ${(error as Error).message}`);
  }
}

function save({ replayer }: Execution, name: string, path: string): void {
  const matrix = replayer?.operand(name)?.matrix;
  if (!matrix) throw new BadInput(`the launch has no operand \`${name}\``);
  const table = { file: path, shape: shapeInFile(matrix.shape), values: matrix.values() };
  write(path, /\.npy$/i.test(path) ? npyOf(table) : csvOf(table));
}

function look({ replayer }: Execution, flags: Flags, { options, thread }: Source): Values | undefined {
  if (flags.show === undefined && flags.line === undefined && (flags.output === undefined || flags.timeline))
    return undefined;
  if (!replayer) throw new BadInput('no kernel was launched, so there is nothing to show');
  const [, file, line = ''] = /^(?:(.*):)?(.*)$/s.exec(flags.line ?? '') ?? [];
  const visit = wholeNumber(flags.visit ?? '0', '--visit', MOST);
  const at =
    flags.line === undefined
      ? undefined
      : { file, line: wholeNumber(line, '--line', MOST), visit, block: options.block ?? ([0, 0, 0] as const) };
  const page = flags.page === undefined ? undefined : numbers(flags.page, '--page');
  const found = drain(replayer.values({ name: flags.show, at, page, thread }));
  if (flags.show !== undefined && found.name !== flags.show && replayer.operand(flags.show)?.name !== found.name)
    throw new BadInput(
      `there is no \`${flags.show}\` ${at ? 'at that line' : 'among the operands. Give --line for the others'}. The choices are: ${found.names.join(', ')}`,
    );
  if (found.stop && found.stop.visit !== visit)
    throw new BadInput(
      `the block runs line ${found.stop.span.line} only ${found.stop.visits.length} times, and --visit counts from 0`,
    );
  return found;
}

function run(flags: Flags, source: Source): number {
  const extension = extname(flags.output ?? '').toLowerCase();
  const draw = new Map(Object.entries(writers)).get(extension.slice(1));
  if (flags.output !== undefined && !draw) throw new UsageError('-o needs a file name that ends in .svg, .tex or .csv');
  const [settings, saved] = [settingsOf(flags), pairs(flags.save, '--save')];
  const limits = { stepLimit: stepLimitOf(flags), strict: true };
  let execution = withProgress(execute(source, settings, limits));
  if ('reason' in execution && execution.shrinking && flags.shrink) {
    process.stderr.write(`shrunk to ${execution.shrinking.description}\n`);
    execution = withProgress(execute(shrunken(source, execution.shrinking), settings, limits));
  }
  if ('reason' in execution) return printRefusal(execution, ', as --shrink does');
  const { report, replayer, outcome } = execution;
  printRunProblems(outcome);
  const { comparison } = report;
  const name = comparison?.output ?? report.operands.find(({ isWritten }) => isWritten)?.name ?? '';
  const cell = flags.writer === undefined ? comparison?.first.at(0)?.cell : numbers(flags.writer, '--writer');
  const shape = replayer?.operand(name)?.matrix.shape;
  if (cell && (cell.length !== shape?.length || cell.some((index, i) => index >= shape[i])))
    throw new BadInput(
      shape ? `\`${name}\` is ${shape.join('×')}, and has no cell (${cell.join(',')})` : 'the launch writes no operand',
    );
  const writer = cell && replayer && drain(replayer.writer(name, cell));
  const shown = look(execution, flags, source);
  for (const [operand, path] of saved) save(execution, operand, path);
  if (flags.timeline && !replayer) throw new BadInput('the launch was not reached, so it has no timeline');
  const timeline = flags.timeline && replayer ? drain(replayer.timeline(source.options.block)) : undefined;
  const drawn = timeline ? exportedTimeline(timeline) : shown && { title: shown.name, picture: shown.picture };
  if (drawn && draw && flags.output) write(flags.output, draw(drawn, palettes.light));
  const printed = flags.output === undefined || timeline ? shown : undefined;
  if (flags.json) {
    const json = {
      version: 1,
      ...report,
      writer: cell && { cell, ...writer },
      shown: printed && valuesJson(printed),
      timeline,
    };
    process.stdout.write(`${JSON.stringify(json, undefined, 2)}\n`);
  } else {
    process.stdout.write(
      reportText(report) +
        (cell ? writerText(name, cell, writer) : '') +
        (printed ? valuesText(printed) : '') +
        (timeline && !flags.output ? timelineText(timeline) : ''),
    );
  }
  return { clean: EXIT.fine, faulty: EXIT.finding, incomplete: EXIT.incomplete }[report.verdict];
}

export const executeCommand: Command = {
  name: 'execute',
  usage: 'execute FILE [--json] [OPTIONS]',
  summary: HELP,
  async run(args) {
    const { values, words, rest } = parseCommandLine(args, FLAGS);
    try {
      return run(values, await loadSource(words, values, rest));
    } catch (error) {
      if (!(error instanceof BadInput)) throw error;
      process.stderr.write(`cutescope: ${error.message}\n`);
      return EXIT.finding;
    }
  },
};
