import type { Wavefronts } from '../../protocol/replies.ts';

export const METRICS = ['inst_executed', 'memory_l1_wavefronts_shared', 'memory_l1_wavefronts_shared_ideal'];
const [EXECUTED, WAVEFRONTS, IDEAL] = METRICS;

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
  for (const line of csv.split('\n')) {
    const fields = [...line.matchAll(/"([^"]*)"/g)].map(([, field]) => field);
    const number = (column: string): number => Number(fields[columns.indexOf(column)]?.replaceAll(',', '')) || 0;
    if (fields[0] === 'Kernel Name') {
      launches.push({ kernel: fields[1], instructions: [] });
      start = undefined;
    } else if (fields[0] === 'Address') columns = fields;
    else if (/^0x[\da-f]+$/.test(fields[0] ?? '')) {
      start ??= BigInt(fields[0]);
      const op = opOf(fields[1]);
      const wavefronts = number(WAVEFRONTS);
      if (op && wavefronts > 0)
        launches.at(-1)?.instructions.push({
          offset: Number(BigInt(fields[0]) - start),
          op,
          instructions: number(EXECUTED),
          wavefronts,
          ideal: number(IDEAL),
        });
    }
  }
  return [...new Map(launches.map((launch) => [launch.kernel, launch])).values()];
}
