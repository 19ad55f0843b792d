import { existsSync } from 'node:fs';
import { VERSION } from '../companion/machine/version.ts';
import { ProjectError } from '../project/error.ts';
import { type Command, EXIT, UsageError } from './command.ts';

/** Each is loaded only when it is called. */
const COMMANDS: Readonly<Record<string, () => Promise<Command>>> = {
  serve: async () => (await import('./serve.ts')).serveCommand,
  eval: async () => (await import('./eval.ts')).evalCommand,
  run: async () => (await import('./run.ts')).runProgramCommand,
  execute: async () => (await import('./execute.ts')).executeCommand,
  inspect: async () => (await import('./inspect.ts')).inspectCommand,
  banks: async () => (await import('./banks.ts')).banksCommand,
  atom: async () => (await import('./atom.ts')).atomCommand,
  render: async () => (await import('./render.ts')).renderCommand,
  check: async () => (await import('./check.ts')).checkCommand,
  convert: async () => (await import('./convert.ts')).convertCommand,
  explain: async () => (await import('./explain.ts')).explainCommand,
  compare: async () => (await import('./compare.ts')).compareCommand,
  infer: async () => (await import('./infer.ts')).inferCommand,
  lsp: async () => (await import('./lsp.ts')).lspCommand,
  doctor: async () => (await import('./doctor.ts')).doctorCommand,
  native: async () => (await import('./native.ts')).nativeCommand,
  verify: async () => (await import('./native.ts')).verifyCommand,
  probe: async () => (await import('./probe.ts')).probeCommand,
  measure: async () => (await import('./native.ts')).measureCommand,
  gemm: async () => (await import('./gemm.ts')).gemmCommand,
};

async function help(commands: readonly Command[]): Promise<string> {
  const { SOURCE_HELP } = await import('./source.ts');
  const entries = commands.map(({ usage, summary }) => `  cutescope ${usage}\n      ${summary}\n`).join('');
  const options = commands.some(({ usage }) => usage.includes('[OPTIONS]')) ? `\n${SOURCE_HELP}` : '';
  return `Usage:\n${entries}${options}\nFILE may be - for standard input. Exit 0: fine; 1: the input has an error; 2: a wrong call; 3: the answer is incomplete.\n`;
}

/** Gives the exit status. With no command it serves the app, on a file or folder if one is named. */
export async function runCommand(argv: readonly string[]): Promise<number> {
  const [first = 'serve'] = argv;
  const named = Object.hasOwn(COMMANDS, first) ? await COMMANDS[first]() : undefined;
  const own = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
  try {
    if (first === 'help' || own.includes('--help') || own.includes('-h'))
      process.stdout.write(
        await help(named ? [named] : await Promise.all(Object.values(COMMANDS).map((load) => load()))),
      );
    else if (first === '--version') process.stdout.write(`${VERSION}\n`);
    else if (named) return await named.run(argv.slice(1));
    else if (first.startsWith('-') || existsSync(first) || /[./\\]/.test(first))
      return await (await COMMANDS.serve()).run(argv);
    else throw new UsageError(`there is no command "${first}". The commands are ${Object.keys(COMMANDS).join(', ')}`);
    return EXIT.fine;
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    if (error instanceof ProjectError && error.place) {
      process.stderr.write(`${message}\n`);
      return EXIT.wrongCall;
    }
    if (error instanceof UsageError || error instanceof ProjectError) {
      process.stderr.write(`cutescope: ${message}\nSee: cutescope ${named ? `${named.name} ` : ''}--help\n`);
      return EXIT.wrongCall;
    }
    process.stderr.write(`cutescope: internal error: ${message}\n`);
    return EXIT.finding;
  }
}
