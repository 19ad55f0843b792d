import { type Command, parseCommandLine } from './command.ts';
import { JOB_FLAGS, JOB_USAGE, runJobCommand } from './job.ts';
import { agreementTable } from './native.ts';

export const probeCommand: Command = {
  name: 'probe',
  usage: `probe [ATOM]… ${JOB_USAGE}`,
  summary: 'Finds on the GPU which thread holds which element. With no ATOM: for every family that the GPU has.',
  run(args) {
    const { values, words } = parseCommandLine(args, JOB_FLAGS);
    return runJobCommand('probe', { atoms: words }, values, ({ atoms, method }) =>
      agreementTable(atoms, method, ({ name }) => name),
    );
  },
};
