import { startLanguageServer } from '../lsp/server.ts';
import { type Command, EXIT, UsageError, parseCommandLine } from './command.ts';

export const lspCommand: Command = {
  name: 'lsp',
  usage: 'lsp [--stdio]',
  summary: 'The language server, on standard input and output. An editor starts it.',
  run(args) {
    // Some editors add their process's id, which the server's library reads.
    const { words } = parseCommandLine(args, { stdio: { type: 'boolean' }, clientProcessId: { type: 'string' } });
    if (words.length > 0) throw new UsageError(`lsp takes no file, and got "${words[0]}"`);
    startLanguageServer();
    return EXIT.fine;
  },
};
