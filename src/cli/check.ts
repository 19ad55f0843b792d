import { checkConfiguration } from '../analysis/configuration/checks.ts';
import {
  AUTO,
  type Configuration,
  type OperandFacts,
  TILE_SCHEDULERS,
  type Verdict,
} from '../analysis/configuration/configuration.ts';
import { sharedUse } from '../analysis/configuration/shared-memory.ts';
import { CAPABILITIES } from '../atoms/capability.ts';
import { typeSpelled } from '../numerics/data-type.ts';
import { type Command, EXIT, UsageError, oneOf, parseCommandLine, positiveNumbers, triple } from './command.ts';

const TEXT = { type: 'string' } as const;
const FLAGS = {
  cc: TEXT,
  tile: TEXT,
  type: TEXT,
  stages: TEXT,
  cluster: TEXT,
  problem: TEXT,
  layout: TEXT,
  alignment: TEXT,
  'kernel-schedule': TEXT,
  'epilogue-schedule': TEXT,
  'tile-scheduler': TEXT,
  'block-tile': { type: 'boolean' },
  json: { type: 'boolean' },
} as const;

type Flags = ReturnType<typeof parseCommandLine<typeof FLAGS>>['values'];

const MOST = 2 ** 31;

function required(flags: Flags, name: 'cc' | 'tile' | 'type' | 'stages'): string {
  const text = flags[name];
  if (text === undefined)
    throw new UsageError(`--${name} is needed, as in: check --cc 80 --tile 128,128,32 --type f16 --stages 3`);
  return text;
}

/** Takes `80`, `8.0` and `sm_90a`. */
function capability(text: string): number {
  const cc = Number(text.replace(/^sm_?|\.|[af]$/gi, ''));
  if (!CAPABILITIES.includes(cc))
    throw new UsageError(`--cc takes one of ${CAPABILITIES.join(', ')}, and got "${text}"`);
  return cc;
}

function stageCount(text: string): number {
  if (text !== 'auto' && !/^-?\d{1,9}$/.test(text))
    throw new UsageError(`--stages takes a whole number or auto, and got "${text}"`);
  return text === 'auto' ? 0 : Number(text);
}

/** CUTLASS has over a hundred, so any name is taken, without its enum's. */
function schedule(text: string | undefined, flag: string): string | undefined {
  const name = text
    ?.split(/::|\./)
    .at(-1)
    ?.replace(/^Kernel/, '');
  if (name !== undefined && !/^(auto|ScheduleAuto|Multistage|Tma|EpilogueTransposed|\w*WarpSpecialized\w*)$/.test(name))
    throw new UsageError(
      `${flag} takes auto or a schedule's name, such as TmaWarpSpecializedCooperative, and got "${text}"`,
    );
  return name === 'auto' ? AUTO : name;
}

/** One value stands for A and B. */
function perOperand<T>(values: readonly T[], flag: string): readonly T[] {
  if (values.length > 3) throw new UsageError(`${flag} takes values for A, B and C, and got ${values.length}`);
  return values.length === 1 ? [values[0], values[0]] : values;
}

function operandsOf(flags: Flags): OperandFacts[] {
  const types = perOperand(required(flags, 'type').split(','), '--type').map((name) => {
    const type = typeSpelled(name.trim());
    if (!type) throw new UsageError(`--type takes a name such as f16, bf16, tf32, f32, e4m3 or s8, and got "${name}"`);
    return type;
  });
  const alignments = perOperand(positiveNumbers(flags.alignment, '--alignment', MOST) ?? [], '--alignment');
  if (alignments.length > types.length) throw new UsageError("C's alignment needs C's type, as in --type f16,f16,f32");
  const layout = (flags.layout ?? 'tnn').toLowerCase();
  if (!/^[tn]{2,3}$/.test(layout))
    throw new UsageError(`--layout takes t (row-major) or n for each of A, B and C, and got "${flags.layout}"`);
  const problem = triple(flags.problem, '--problem', MOST);
  return types.map(({ bits }, i) => {
    const mode = ['MK', 'KN', 'MN'][i][Number(layout[i] === 't')];
    const leading = problem && { mode, extent: problem['MNK'.indexOf(mode)] };
    return { name: (['A', 'B', 'C'] as const)[i], bits, alignment: alignments[i], leading };
  });
}

function configurationOf(flags: Flags): Configuration {
  return {
    cc: capability(required(flags, 'cc')),
    tile: triple(required(flags, 'tile'), '--tile', 2 ** 16)!,
    tileOf: flags['block-tile'] ? 'block' : 'cluster',
    operands: operandsOf(flags),
    stages: stageCount(required(flags, 'stages')),
    cluster: positiveNumbers(flags.cluster, '--cluster', 2 ** 16) ?? [1, 1, 1],
    kernelSchedule: schedule(flags['kernel-schedule'], '--kernel-schedule'),
    epilogueSchedule: schedule(flags['epilogue-schedule'], '--epilogue-schedule'),
    tileScheduler: oneOf(flags['tile-scheduler'], '--tile-scheduler', TILE_SCHEDULERS),
  };
}

function listing({ check, valid, found, limit, nearest }: Verdict): string {
  const indent = ' '.repeat(22);
  return `${valid ? 'ok  ' : 'FAIL'}  ${check.padEnd(16)}${found}\n${indent}limit: ${limit}\n${nearest ? `${indent}nearest valid: ${nearest}\n` : ''}`;
}

export const checkCommand: Command = {
  name: 'check',
  usage:
    'check --cc 80 --tile M,N,K --type A[,B[,C]] --stages N|auto [--cluster X,Y,Z] [--block-tile] [--json]\n' +
    '        [--alignment A[,B[,C]]] [--problem M,N,K] [--layout tnn]\n' +
    '        [--kernel-schedule NAME] [--epilogue-schedule NAME] [--tile-scheduler NAME]',
  summary: "Gives CUTLASS's verdicts on a GEMM configuration, each with its limit. Exits with 1 if one fails.",
  run(args) {
    const { values, words } = parseCommandLine(args, FLAGS);
    if (words.length > 0) throw new UsageError(`check takes only flags, and got "${words[0]}"`);
    const configuration = configurationOf(values);
    const verdicts = checkConfiguration(configuration);
    const valid = verdicts.every((verdict) => verdict.valid);
    const json = { version: 1, valid, sharedMemory: sharedUse(configuration), verdicts };
    process.stdout.write(values.json ? `${JSON.stringify(json)}\n` : verdicts.map(listing).join(''));
    for (const { warning } of verdicts) if (warning) process.stderr.write(`warning: ${warning}\n`);
    return valid ? EXIT.fine : EXIT.finding;
  },
};
