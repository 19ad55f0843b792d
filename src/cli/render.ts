import { writeFileSync } from 'node:fs';
import { extname } from 'node:path';
import { maps } from '../analysis/demand.ts';
import { noSuchValue } from '../service/choice.ts';
import { accessOnLine, drawMap, drawThreads, drawValue } from '../views/drawings.ts';
import type { Exportable } from '../views/exportable.ts';
import { writers } from '../views/formats.ts';
import { palettes, printPalette } from '../views/palette.ts';
import { type Command, EXIT, UsageError, parseCommandLine, wholeNumber } from './command.ts';
import { SOURCE_FLAGS } from './source.ts';
import { chooseSubject } from './subject.ts';

const FLAGS = {
  ...SOURCE_FLAGS,
  name: { type: 'string' },
  map: { type: 'boolean' },
  line: { type: 'string' },
  tab: { type: 'string' },
  page: { type: 'string' },
  print: { type: 'boolean' },
  output: { type: 'string', short: 'o' },
} as const;

type Flags = ReturnType<typeof parseCommandLine<typeof FLAGS>>['values'];
type Subject = Awaited<ReturnType<typeof chooseSubject>>;

/** Each of these gives what to draw, or the reason why there is nothing. */
function ofValue({ inspection, report, binding }: Subject, { name, tab, page, thread }: Flags): Exportable | string {
  const indices = page?.split(',').map((index) => wholeNumber(index, '--page', 2 ** 31));
  if (!binding) return noSuchValue(report, name);
  const selected = thread === undefined ? undefined : report.thread;
  const drawing = drawValue(inspection, { binding: binding.id, tab, page: indices, thread: selected });
  if (typeof drawing !== 'string' && 'picture' in drawing && tab !== undefined && tab !== drawing.picture.tab)
    throw new UsageError(
      `--tab takes ${drawing.picture.tabs.map(({ id }) => id).join(' or ')} for this value, and got "${tab}"`,
    );
  return drawing;
}

const ofMap = ({ inspection }: Subject, { name }: Flags): Exportable | string => drawMap(inspection, name);

function ofLine({ inspection }: Subject, { line = '', name, page = '0' }: Flags): Exportable | string {
  const file = line.slice(0, Math.max(0, line.lastIndexOf(':')));
  const access = accessOnLine(inspection, wholeNumber(line.replace(/.*:/, ''), '--line', 2 ** 31), file, name);
  return typeof access === 'string' ? access : drawThreads(inspection, access, wholeNumber(page, '--page', 2 ** 31));
}

export const renderCommand: Command = {
  name: 'render',
  usage:
    'render FILE|EXPR [--map | --line N] [--name NAME] [--tab ID] [--page I,J] [--print] -o OUT.svg|.tex|.csv [OPTIONS]',
  summary:
    "The app's picture of a value, of a kernel's map or of one line's threads, as SVG, TikZ or CSV. --print draws in greys.",
  async run(args) {
    const { values, words, rest } = parseCommandLine(args, FLAGS);
    const { output = '' } = values;
    const draw = new Map(Object.entries(writers)).get(extname(output).toLowerCase().slice(1));
    if (!draw) throw new UsageError('-o needs a file name that ends in .svg, .tex or .csv');
    if (values.map && values.line !== undefined) throw new UsageError('give --map or --line, not both');
    const subject = await chooseSubject(words, values, rest, 'picture');
    await maps.load();
    const drawing = (values.map ? ofMap : values.line === undefined ? ofValue : ofLine)(subject, values);
    if (typeof drawing === 'string') {
      process.stderr.write(`cutescope: nothing to draw. ${drawing}\n`);
      return EXIT.finding;
    }
    const text = draw(drawing, values.print ? printPalette : palettes.light);
    try {
      writeFileSync(output, text);
    } catch (error) {
      throw new UsageError(`cannot write ${output}: ${(error as Error).message}`);
    }
    return subject.status;
  },
};
