import type { Wavefronts } from '../../protocol/replies.ts';
import { JobError } from '../machine/job.ts';

export const METRICS = ['inst_executed', 'memory_l1_wavefronts_shared', 'memory_l1_wavefronts_shared_ideal'];

/** A machine instruction on shared memory, and what Nsight Compute counted for it over a launch. */
export interface CountedInstruction extends Wavefronts {
  /** In bytes from the start of the kernel. */
  readonly offset: number;
  readonly op: string;
}

export interface ProfiledLaunch {
  /** Mangled. */
  readonly kernel: string;
  readonly instructions: readonly CountedInstruction[];
}

/** LD, ST and ATOM take a generic address, and count wavefronts only if that is in shared memory. */
const OPS: Readonly<Record<string, string>> = {
  LDS: 'ld',
  LD: 'ld',
  STS: 'st',
  ST: 'st',
  LDSM: 'ldmatrix',
  STSM: 'stmatrix',
  LDGSTS: 'cp.async',
  ATOMS: 'atomic',
  ATOM: 'atomic',
};

/** The kind of access that a line of machine code is, if it is one. */
export function opOf(instruction: string): string | undefined {
  return OPS[/^\s*(?:@\S+\s+)?([A-Z]+)/.exec(instruction)?.[1] ?? ''];
}

/** Reads `ncu --page source --print-source sass --csv`, which quotes every field and may list a kernel twice. */
export function readProfile(csv: string): ProfiledLaunch[] {
  const launches: { kernel: string; instructions: CountedInstruction[] }[] = [];
  let columns: string[] = [];
  let start: bigint | undefined;
  function missing(fault: string): never {
    throw new JobError(`Nsight Compute's profile has ${fault}, so nothing can be compared.`);
  }
  for (const line of csv.split('\n')) {
    const fields = [...line.matchAll(/"([^"]*)"/g)].map(([, field]) => field);
    const number = (column: string): number => {
      const field = fields[columns.indexOf(column)] ?? '';
      if (/^[\d,.]+$/.test(field)) return Number(field.replaceAll(',', ''));
      return missing(`${columns.includes(column) ? `"${field}" for` : 'no column'} ${column}`);
    };
    if (fields[0] === 'Kernel Name') {
      launches.push({ kernel: fields[1], instructions: [] });
      [start, columns] = [undefined, []];
    } else if (fields[0] === 'Address') columns = fields;
    else if (/^0x[\da-f]+$/.test(fields[0] ?? '')) {
      start ??= BigInt(fields[0]);
      const op = opOf(fields[columns.indexOf('Source')] ?? missing('no column Source'));
      if (!op) continue;
      const [instructions, wavefronts, ideal] = METRICS.map(number);
      const offset = Number(BigInt(fields[0]) - start);
      if (wavefronts > 0) launches.at(-1)?.instructions.push({ offset, op, instructions, wavefronts, ideal });
    }
  }
  if (start === undefined) missing('no instructions');
  return [...new Map(launches.map((launch) => [launch.kernel, launch])).values()];
}
