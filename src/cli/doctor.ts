import { installHeaders } from '../companion/machine/headers.ts';
import { statusOf } from '../companion/machine/status.ts';
import { findToolchain } from '../companion/machine/toolchain.ts';
import { headersFolder } from '../project/cutlass.ts';
import { type Command, EXIT, UsageError, parseCommandLine } from './command.ts';
import { cutlassHere } from './source.ts';

export const doctorCommand: Command = {
  name: 'doctor',
  usage: 'doctor [--cutlass DIR] [--install] [--json]',
  summary: 'What this machine has for running real kernels, and how to get the rest. --install gets the headers.',
  async run(args) {
    const flags = { cutlass: { type: 'string' }, install: { type: 'boolean' }, json: { type: 'boolean' } } as const;
    const { values, words } = parseCommandLine(args, flags);
    if (words.length > 0) throw new UsageError(`doctor takes no file, and got "${words[0]}"`);
    const failure = values.install ? installHeaders(headersFolder()) : undefined;
    if (failure) process.stderr.write(`cutescope: ${failure}\n`);
    const status = statusOf(await findToolchain(cutlassHere(values.cutlass)));
    const tools = status.tools.map(
      ({ label, found, advice }) => `${label.padEnd(17)}${found ?? `missing. ${advice}`}\n`,
    );
    const jobs = Object.entries(status.lacks).map(
      ([kind, lacks]) =>
        `${(kind === 'run' ? 'native' : kind).padEnd(17)}${lacks.length > 0 ? `needs: ${lacks.join(', ')}` : 'ready'}\n`,
    );
    process.stdout.write(
      values.json ? `${JSON.stringify(status, undefined, 2)}\n` : [...tools, '\n', ...jobs].join(''),
    );
    return failure ? EXIT.finding : EXIT.fine;
  },
};
