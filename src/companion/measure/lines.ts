import { lanesUsed, warpAddresses, warpCount } from '../../analysis/access/wavefronts.ts';
import type { AccessSummary } from '../../analysis/access/summary.ts';
import type { Inspection } from '../../service/inspection.ts';
import type { Access } from '../../machine/trace.ts';
import type { MeasuredLine, Wavefronts } from '../../protocol/replies.ts';
import { pairLaunches } from './pairing.ts';
import type { CountedInstruction } from './profile.ts';

/** A counted instruction on the innermost of the user's lines that lead to it. */
export interface PlacedInstruction extends CountedInstruction {
  /** Mangled. */
  readonly kernel: string;
  readonly file: string;
  readonly line: number;
}

interface Row {
  readonly kernel: string;
  readonly file: string;
  readonly line: number;
  readonly op: string;
  readonly accesses: AccessSummary[];
  readonly counted: CountedInstruction[];
}

/** Blocks and rounds that differ from the ones that were run move a mean by a little. */
const TOLERANCE = 0.02;

function sum(parts: readonly Wavefronts[]): Wavefronts | undefined {
  const total = (field: keyof Wavefronts): number => parts.reduce((all, part) => all + part[field], 0);
  return total('instructions') > 0
    ? { instructions: total('instructions'), wavefronts: total('wavefronts'), ideal: total('ideal') }
    : undefined;
}

function warpInstructions(access: Access): number {
  const isIssued = (instruction: Access['instructions'][number], warp: number): boolean =>
    !warpAddresses(instruction, warp).subarray(0, lanesUsed(access)).every(Number.isNaN);
  return access.instructions.reduce(
    (count, instruction) =>
      count + Array.from({ length: warpCount(instruction) }).filter((_, warp) => isIssued(instruction, warp)).length,
    0,
  );
}

const isClose = (a: number, b: number): boolean => Math.abs(a - b) <= TOLERANCE * Math.max(a, b);

function verdict(
  { accesses }: Row,
  predicted?: Wavefronts,
  measured?: Wavefronts,
): Pick<MeasuredLine, 'agreement' | 'note'> {
  const unknown = accesses.find((access) => access.unknown)?.unknown;
  if (!measured)
    return {
      agreement: 'unchecked',
      note: 'no such instruction ran on this line: the compiler may have removed or moved it',
    };
  if (unknown || !predicted)
    return { agreement: 'unchecked', note: unknown ?? 'the part that cutescope ran has no such access on this line' };
  if (isClose(predicted.wavefronts / predicted.instructions, measured.wavefronts / measured.instructions))
    return { agreement: 'equal' };
  const excess = measured.wavefronts / measured.ideal;
  const merged = accesses.find(
    (access) => access.merged && isClose(access.merged.wavefronts / access.merged.ideal, excess),
  )?.merged;
  if (merged)
    return {
      agreement: 'equal',
      note: `as predicted for accesses that the compiler merges: ${merged.wavefronts} (ideal ${merged.ideal})`,
    };
  if (isClose(predicted.wavefronts / predicted.ideal, excess))
    return {
      agreement: 'equal',
      note: 'the cost over the ideal is the same; the instructions are of another width, or some ran switched off',
    };
  // Nsight's ideal for cp.async is that of the bytes alone, so it tells how many instructions were not switched off.
  if (
    accesses.every(
      ({ op, wavefronts, bytes }) => op === 'cp.async' && isClose((4 * Number(wavefronts)) / Number(bytes), excess),
    )
  )
    return { agreement: 'equal', note: 'each instruction that copies costs what is predicted; some ran switched off' };
  const [{ covers, notes }] = accesses;
  return {
    agreement: 'different',
    note: [`The prediction covers ${covers}, and the count the whole launch.`, ...notes].join(' '),
  };
}

/**
 * In an unrolled loop the compiler may give one line's instructions to another that calls the same atom. That shows as
 * lines whose counted instructions are not in the predicted proportions, and those are judged together.
 */
function pooledVerdict(own: MeasuredLine, all: readonly MeasuredLine[]): Partial<MeasuredLine> {
  if (own.agreement !== 'different') return {};
  const pool = all.filter(({ kernel, op, predicted }) => kernel === own.kernel && op === own.op && predicted);
  const shares = pool.map(({ predicted, measured }) => (measured?.instructions ?? 0) / (predicted?.instructions ?? 1));
  const [predicted, measured] = (['predicted', 'measured'] as const).map((side) =>
    sum(pool.flatMap((line) => line[side] ?? [])),
  );
  if (!predicted || !measured || shares.every((share) => isClose(share, shares[0]))) return {};
  if (!isClose(predicted.wavefronts / predicted.instructions, measured.wavefronts / measured.instructions)) return {};
  const numbers = pool.map(({ line }) => line).join(', ');
  return {
    agreement: 'equal',
    note: `the compiler mixes up the instructions of lines ${numbers}, which together cost what is predicted`,
  };
}

/** Each line's accesses of one kind in one kernel, as predicted and as counted. `kernels` are all that were counted, in order. */
export function compareLines(
  inspection: Inspection,
  kernels: readonly string[],
  instructions: readonly PlacedInstruction[],
): MeasuredLine[] {
  const { accesses, launches } = inspection.report();
  const pairs = pairLaunches(launches, kernels);
  const rows = new Map<string, Row>();
  const rowFor = (kernel: string, file: string, line: number, op: string): Row => {
    const key = JSON.stringify([kernel, file, line, op]);
    const row = rows.get(key) ?? { kernel, file, line, op, accesses: [], counted: [] };
    rows.set(key, row);
    return row;
  };
  for (const [kernel, launch] of pairs)
    for (const access of accesses)
      if (access.launch === launch && access.space === 'shared' && !/^(unknown|tma|wgmma|tcgen05)$/.test(access.op))
        rowFor(kernel, access.file, access.line, access.op).accesses.push(access);

  for (const instruction of instructions) {
    const { kernel, file, line, op } = instruction;
    // The compiler names the line of a statement's operator or call, which need not be its first.
    const spansLine = (access: AccessSummary): boolean => access.line <= line && line <= access.endLine;
    const predicted = [...rows.values()]
      .filter((row) => row.kernel === kernel && row.op === op && row.file === file && row.accesses.some(spansLine))
      .sort((a, b) => b.line - a.line);
    (predicted.at(0) ?? rowFor(kernel, file, line, op)).counted.push(instruction);
  }

  const nameOf = (kernel: string): string => {
    const launch = launches[pairs.get(kernel) ?? -1];
    return launch ? `${launch.kernel}, launched at line ${launch.line}` : kernel;
  };
  const { trace } = inspection.outcome;
  const place = (row: Row): number => kernels.indexOf(row.kernel);
  const lines = [...rows.values()]
    .sort((a, b) => place(a) - place(b) || a.file.localeCompare(b.file) || a.line - b.line)
    .map((row): MeasuredLine => {
      const { kernel, file, line, op } = row;
      const predicted = sum(
        row.accesses.flatMap(({ id, total }) =>
          total && trace.accesses[id] ? [{ ...total, instructions: warpInstructions(trace.accesses[id]) }] : [],
        ),
      );
      const measured = sum(row.counted);
      return { kernel, file, line, op, predicted, measured, ...verdict(row, predicted, measured) };
    });
  return lines.map((line) => ({ ...line, ...pooledVerdict(line, lines), kernel: nameOf(line.kernel) }));
}
