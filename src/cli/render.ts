import { writeFileSync } from 'node:fs';
import { extname } from 'node:path';
import { greatest } from 'd3';
import { maps } from '../analysis/demand.ts';
import type { Exportable } from '../views/exportable.ts';
import { writers } from '../views/formats.ts';
import { exportedMap } from '../views/map-figure.ts';
import { palettes, printPalette } from '../views/palette.ts';
import { type Command, EXIT, UsageError, parseCommandLine, wholeNumber } from './command.ts';
import { SOURCE_FLAGS } from './source.ts';
import { chooseSubject, noSuchValue } from './subject.ts';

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
  const picture = binding && inspection.picture({ binding: binding.id, tab, page: indices, thread: report.thread });
  if (!picture || picture.grids.length === 0) return picture?.notes.join(' ') ?? noSuchValue(report, name);
  if (tab !== undefined && tab !== picture.tab)
    throw new UsageError(
      `--tab takes ${picture.tabs.map(({ id }) => id).join(' or ')} for this value, and got "${tab}"`,
    );
  return { title: picture.title, picture, thread: thread === undefined ? undefined : report.thread };
}

/** With no name, the launch that has the most accesses. */
function ofMap({ inspection }: Subject, { name }: Flags): Exportable | string {
  const { launches, accesses } = inspection.report();
  const names = launches.map(({ kernel, instance }) => instance ?? kernel);
  const named = [...launches.keys()].filter(
    (i) => name === undefined || name === names[i] || name === launches[i].kernel,
  );
  const launch = greatest(named, (i) => accesses.filter((access) => access.launch === i).length);
  if (launch === undefined)
    return launches.length === 0
      ? 'No kernel was launched.'
      : `There is no kernel named ${name}. These ran: ${[...new Set(names)].join(', ')}`;
  const map = inspection.map(launch);
  return map.nodes.length > 0
    ? exportedMap(map)
    : [`${map.title} touches no memory that is known.`, ...map.notes].join(' ');
}

function ofLine({ inspection }: Subject, { line = '', name, page = '0' }: Flags): Exportable | string {
  const [file, number] = [
    line.slice(0, Math.max(0, line.lastIndexOf(':'))),
    wholeNumber(line.replace(/.*:/, ''), '--line', 2 ** 31),
  ];
  const here = inspection.report().accesses.filter((access) => access.line === number && access.file.endsWith(file));
  const access = greatest(
    here.filter(({ buffer }) => name === undefined || buffer === name),
    ({ space }) => Number(space === 'shared'),
  );
  if (!access) return `No access${name === undefined ? '' : ` to ${name}`} ran on line ${line}.`;
  const picture = inspection.threads({ access: access.id, pass: wholeNumber(page, '--page', 2 ** 31) });
  const title = `${access.op} ${access.buffer}, line ${number}`;
  return picture.grids.length > 0 ? { title, picture: { ...picture, title } } : picture.notes.join(' ');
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
