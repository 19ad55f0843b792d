import { existsSync } from 'node:fs';
import open from 'open';
import { serveApp } from '../companion/serve.ts';
import { type Command, EXIT, UsageError, parseCommandLine, wholeNumber } from './command.ts';
import { closeOnSignal } from './job.ts';
import { SOURCE_FLAGS, cutlassHere, givenBy } from './source.ts';

const { arch, entry, define, include, cutlass } = SOURCE_FLAGS;
const PROGRAM_FLAGS = { arch, entry, define, include, cutlass, let: SOURCE_FLAGS.let };

export const serveCommand: Command = {
  name: 'serve',
  usage:
    '[serve] [FILE | FOLDER] [--port N] [--no-open] [--cutlass DIR] [-IDIR] [-DNAME] [--arch sm_NN] [--entry NAME] [--let NAME=EXPR]',
  summary: 'The app and its companion, on this machine only. It opens FILE or FOLDER, and redraws on every save.',
  async run(args) {
    const flags = { ...PROGRAM_FLAGS, port: { type: 'string' }, 'no-open': { type: 'boolean' } } as const;
    const { values, words, rest } = parseCommandLine(args, flags);
    const [path, second] = words;
    if (second !== undefined) throw new UsageError(`serve takes one FILE or FOLDER, and got ${words.length}`);
    if (path !== undefined && !existsSync(path)) throw new UsageError(`cannot read ${path}: there is no such file`);
    const idle = Object.keys(values).find((flag) => flag in PROGRAM_FLAGS && flag !== 'cutlass');
    if (path === undefined && idle) throw new UsageError(`--${idle} goes with a FILE or FOLDER`);
    const port = values.port === undefined ? undefined : wholeNumber(values.port, '--port', 65535);
    const given = path === undefined ? { cutlass: cutlassHere(values.cutlass) } : givenBy(values, rest);
    const { url, close } = await serveApp({ path, port, given });
    closeOnSignal(close);
    process.stdout.write(`${url}\n`);
    if (!values['no-open'])
      await open(url).catch(() =>
        process.stderr.write('cutescope: could not open a browser. Open the address above.\n'),
      );
    return EXIT.fine;
  },
};
