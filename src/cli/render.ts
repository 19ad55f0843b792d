import { existsSync, writeFileSync } from 'node:fs';
import { extname } from 'node:path';
import { inspectNow } from '../analysis/inspection.ts';
import type { Binding } from '../lang/runtime/report.ts';
import { writers } from '../views/formats.ts';
import { palettes, printPalette } from '../views/palette.ts';
import { type Command, EXIT, UsageError, parseCommandLine, wholeNumber } from './command.ts';
import { checkThread } from './inspect.ts';
import { SOURCE_FLAGS, printDiagnostics, readSource, sourceOf } from './source.ts';

const FLAGS = {
  ...SOURCE_FLAGS,
  name: { type: 'string' },
  tab: { type: 'string' },
  page: { type: 'string' },
  print: { type: 'boolean' },
  output: { type: 'string', short: 'o' },
} as const;

/** By name, a kernel's value comes before the host's. Otherwise: what the program prints, or else its last picture. */
function choose(bindings: readonly Binding[], name: string | undefined): Binding | undefined {
  const named = bindings.filter((binding) => binding.name === name);
  if (name !== undefined)
    return (
      named.find(({ launch, drawable }) => drawable && launch !== null) ??
      named.find(({ drawable }) => drawable) ??
      named[0]
    );
  return (
    bindings.find(({ role }) => role === 'print') ?? bindings.findLast(({ drawable }) => drawable) ?? bindings.at(-1)
  );
}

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
    const isExpression = words.length === 1 && !existsSync(words[0]) && /[(:<]|^SM\d+_\w+$/.test(words[0]);
    const { text, options, include, thread } = isExpression
      ? sourceOf('<expression>', words[0], values, rest)
      : readSource(words, values, rest);
    const inspection = inspectNow(text, options, include);
    const report = inspection.report(thread);
    checkThread(report);
    const status = printDiagnostics(report.diagnostics.filter(({ severity }) => severity !== 'info'));
    const binding = choose(report.bindings, values.name);
    const page = values.page?.split(',').map((index) => wholeNumber(index, '--page', 2 ** 31));
    const picture = binding && inspection.picture({ binding: binding.id, tab: values.tab, page, thread });
    if (!picture || picture.grids.length === 0) {
      const choices =
        [...new Set(report.bindings.filter(({ drawable }) => drawable).map(({ name }) => name))].join(', ') || 'none';
      const cause =
        picture?.notes.join(' ') ??
        `There is no value${values.name === undefined ? '' : ` named ${values.name}`}. Those with pictures: ${choices}`;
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
