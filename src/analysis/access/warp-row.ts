import type { AccessKind, AccessOp } from '../../machine/trace.ts';
import { WARP } from '../../tensor/hardware.ts';
import { listOf } from './finding.ts';
import { lanesUsed, warpCost } from './wavefronts.ts';

export class WarpRowError extends Error {}

const WIDTHS = new Map<AccessOp, readonly number[]>([
  ['ld', [1, 2, 4, 8, 16]],
  ['st', [1, 2, 4, 8, 16]],
  ['ldmatrix', [16]],
  ['stmatrix', [16]],
  ['cp.async', [4, 8, 16]],
]);
const MOST_ADDRESS = 2 ** 31 - 1;

function chosen<T extends string | number>(field: string, given: unknown, choices: readonly T[]): T {
  const found = choices.find((choice) => choice === given);
  if (found !== undefined) return found;
  const allowed = listOf(choices).replace(' and ', ' or ');
  throw new WarpRowError(`"${field}" must be ${allowed}, and is ${JSON.stringify(given)?.slice(0, 40) ?? 'missing'}`);
}

function parse(text: string): Readonly<Record<string, unknown>> {
  try {
    const row: unknown = JSON.parse(text);
    if (typeof row === 'object' && row !== null) return { ...row };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  throw new WarpRowError('a row must be a JSON object with "op", "bytes" and "addresses"');
}

function offsetsIn(
  row: Readonly<Record<string, unknown>>,
  field: 'addresses' | 'sources',
  { bytes }: AccessKind,
  isIgnored: (lane: number) => boolean,
): number[] {
  const [list, noun] = [row[field], field === 'sources' ? 'source' : 'address'];
  if (!Array.isArray(list) || list.length !== WARP)
    throw new WarpRowError(`"${field}" must list ${WARP} byte offsets, with null for an inactive lane`);
  return list.map((byte: unknown, lane) => {
    if (byte === null || isIgnored(lane)) return NaN;
    if (typeof byte !== 'number' || !Number.isInteger(byte) || byte < 0 || byte > MOST_ADDRESS)
      throw new WarpRowError(`the ${noun} of lane ${lane} must be null or a whole number from 0 to ${MOST_ADDRESS}`);
    if (byte % bytes !== 0)
      throw new WarpRowError(`the ${noun} of lane ${lane} is ${byte}, which is not aligned to ${bytes} bytes`);
    return byte;
  });
}

/** The wavefronts of one warp-wide instruction, given as a line of JSON. docs/banks.md lists the fields. */
export function countWarpRow(text: string): number {
  const row = parse(text);
  const op = chosen('op', row.op, [...WIDTHS.keys()]);
  const isMatrix = op === 'ldmatrix' || op === 'stmatrix';
  const bypassesCache = op === 'cp.async' && chosen('cache', row.cache ?? 'ca', ['ca', 'cg']) === 'cg';
  const kind: AccessKind = {
    op,
    bytes: chosen('bytes', row.bytes ?? (isMatrix ? 16 : undefined), bypassesCache ? [16] : (WIDTHS.get(op) ?? [])),
    matrices: isMatrix ? chosen('matrices', row.matrices, [1, 2, 4]) : undefined,
    bypassesCache,
  };
  const addresses = offsetsIn(row, 'addresses', kind, (lane) => lane >= lanesUsed(kind));
  const isIdle = (lane: number): boolean => Number.isNaN(addresses[lane]);
  const given = op === 'cp.async' && row.sources !== undefined ? offsetsIn(row, 'sources', kind, isIdle) : undefined;
  const lacking = given?.findIndex((byte, lane) => Number.isNaN(byte) && !isIdle(lane)) ?? -1;
  if (lacking >= 0) throw new WarpRowError(`lane ${lacking} has an address, and so needs a source`);
  const sources = given ?? (bypassesCache ? addresses.map((_, lane) => kind.bytes * lane) : undefined);
  return warpCost({ ...kind, sources }, addresses).wavefronts;
}
