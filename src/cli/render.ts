import { writeFileSync } from 'node:fs';
import { extname } from 'node:path';
import { writers } from '../views/formats.ts';
import { palettes, printPalette } from '../views/palette.ts';
import { type Command, EXIT, UsageError, parseCommandLine, wholeNumber } from './command.ts';
import { SOURCE_FLAGS } from './source.ts';
import { chooseSubject, noSuchValue } from './subject.ts';

const FLAGS = {
  ...SOURCE_FLAGS,
  name: { type: 'string' },
  tab: { type: 'string' },
  page: { type: 'string' },
  print: { type: 'boolean' },
  output: { type: 'string', short: 'o' },
} as const;

export const renderCommand: Command = {
  name: 'render',
  usage: 'render FILE|EXPR [--name VALUE] [--tab ID] [--page I,J] [--print] -o OUT.svg|.tex|.csv [OPTIONS]',
  summary: "The app's picture of a value, as SVG, TikZ or CSV. --print draws in greys.",
  run(args) {
    const { values, words, rest } = parseCommandLine(args, FLAGS);
    const draw = new Map(Object.entries(writers)).get(
      extname(values.output ?? '')
        .toLowerCase()
        .slice(1),
    );
    if (values.output === undefined || !draw)
      throw new UsageError('-o needs a file name that ends in .svg, .tex or .csv');
    const { inspection, report, binding, status } = chooseSubject(words, values, rest, 'picture');
    const page = values.page?.split(',').map((index) => wholeNumber(index, '--page', 2 ** 31));
    const picture =
      binding && inspection.picture({ binding: binding.id, tab: values.tab, page, thread: report.thread });
    if (!picture || picture.grids.length === 0) {
      const cause = picture?.notes.join(' ') ?? noSuchValue(report, values.name);
      process.stderr.write(`cutescope: nothing to draw. ${cause}\n`);
      return EXIT.finding;
    }
    if (values.tab !== undefined && values.tab !== picture.tab)
      throw new UsageError(
        `--tab takes ${picture.tabs.map(({ id }) => id).join(' or ')} for this value, and got "${values.tab}"`,
      );
    try {
      writeFileSync(
        values.output,
        draw({ title: picture.title, picture }, values.print ? printPalette : palettes.light),
      );
    } catch (error) {
      throw new UsageError(`cannot write ${values.output}: ${(error as Error).message}`);
    }
    return status;
  },
};
