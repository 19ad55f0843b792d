import { VERSION } from '../companion/version.ts';
import { atomCommand } from './atom.ts';
import { banksCommand } from './banks.ts';
import { checkCommand } from './check.ts';
import { withParts } from '../machine/on-demand.ts';
import { type Command, EXIT, UsageError } from './command.ts';
import { compareCommand } from './compare.ts';
import { convertCommand } from './convert.ts';
import { doctorCommand } from './doctor.ts';
import { evalCommand } from './eval.ts';
import { executeCommand } from './execute.ts';
import { explainCommand } from './explain.ts';
import { gemmCommand } from './gemm.ts';
import { inferCommand } from './infer.ts';
import { inspectCommand } from './inspect.ts';
import { measureCommand, nativeCommand, verifyCommand } from './native.ts';
import { probeCommand } from './probe.ts';
import { renderCommand } from './render.ts';
import { runProgramCommand } from './run.ts';
import { serveCommand } from './serve.ts';
import { SOURCE_HELP } from './source.ts';

const COMMANDS: readonly Command[] = [
  serveCommand,
  evalCommand,
  runProgramCommand,
  executeCommand,
  inspectCommand,
  banksCommand,
  atomCommand,
  renderCommand,
  checkCommand,
  convertCommand,
  explainCommand,
  compareCommand,
  inferCommand,
  doctorCommand,
  nativeCommand,
  verifyCommand,
  probeCommand,
  measureCommand,
  gemmCommand,
];

function help(commands: readonly Command[]): string {
  const entries = commands.map(({ usage, summary }) => `  cutescope ${usage}\n      ${summary}\n`).join('');
  const options = commands.some(({ usage }) => usage.includes('[OPTIONS]')) ? `\n${SOURCE_HELP}` : '';
  return `Usage:\n${entries}${options}\nFILE may be - for standard input. Exit 0: fine; 1: the input has an error; 2: a wrong call; 3: the answer is incomplete.\n`;
}

/** Gives the exit status. With no command it serves the app. */
export async function runCommand(argv: readonly string[]): Promise<number> {
  const [first = 'serve'] = argv;
  const named = COMMANDS.find(({ name }) => name === first);
  const own = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
  try {
    if (first === 'help' || own.includes('--help') || own.includes('-h'))
      process.stdout.write(help(named ? [named] : COMMANDS));
    else if (first === '--version') process.stdout.write(`${VERSION}\n`);
    else if (named) return await withParts(() => named.run(argv.slice(1)));
    else if (first.startsWith('--')) return await serveCommand.run(argv);
    else
      throw new UsageError(
        `there is no command "${first}". The commands are ${COMMANDS.map(({ name }) => name).join(', ')}`,
      );
    return EXIT.fine;
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    if (error instanceof UsageError) {
      process.stderr.write(`cutescope: ${message}\nSee: cutescope ${named ? `${named.name} ` : ''}--help\n`);
      return EXIT.wrongCall;
    }
    process.stderr.write(`cutescope: internal error: ${message}\n`);
    return EXIT.finding;
  }
}
