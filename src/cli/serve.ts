import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import open from 'open';
import { startServer } from '../companion/server.ts';
import { type Command, EXIT, UsageError, parseCommandLine, wholeNumber } from './command.ts';
import { closeOnSignal } from './job.ts';
import { checkedCutlass } from './source.ts';

const DEFAULT_PORT = 7878;

export const serveCommand: Command = {
  name: 'serve',
  usage: '[serve] [--port N] [--no-open] [--cutlass DIR]',
  summary: 'The app and its companion, on this machine only.',
  async run(args) {
    const { values, words } = parseCommandLine(args, {
      port: { type: 'string' },
      cutlass: { type: 'string' },
      'no-open': { type: 'boolean' },
    });
    if (words.length > 0) throw new UsageError(`serve takes no file, and got "${words[0]}"`);
    // This file is a chunk in dist/node/assets.
    const root = fileURLToPath(new URL('../../app/', import.meta.url));
    if (!existsSync(`${root}index.html`)) throw new UsageError('the app is not built. Run: npm run build');
    const port = values.port === undefined ? DEFAULT_PORT : wholeNumber(values.port, '--port', 65535);
    const cutlass = checkedCutlass(values.cutlass);
    const { url, close } = await startServer(root, port, cutlass).catch((error: NodeJS.ErrnoException) => {
      if (values.port === undefined) return startServer(root, 0, cutlass);
      throw new UsageError(
        `cannot listen on port ${port}: ${error.code === 'EADDRINUSE' ? 'it is in use' : error.message}`,
      );
    });
    closeOnSignal(close);
    process.stdout.write(`${url}\n`);
    if (!values['no-open'])
      await open(url).catch(() =>
        process.stderr.write('cutescope: could not open a browser. Open the address above.\n'),
      );
    return EXIT.fine;
  },
};
