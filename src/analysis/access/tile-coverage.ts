import { format } from '../../algebra/format.ts';
import { laneOf } from '../../algebra/lanes.ts';
import type { Access, Instruction, Trace } from '../../machine/trace.ts';
import { locator, sizeOf } from '../../tensor/indexer.ts';
import type { Tensor } from '../../tensor/tensor.ts';
import { variesByThread } from '../pictures/sharing.ts';
import { accessText } from './cost-findings.ts';
import type { Finding } from './finding.ts';
import { inRound, threadWhere } from './placement.ts';
import { MOST_TILE_ELEMENTS, type Tile, bufferName, cellName, namedTile } from './tile.ts';
import { type Writers, isWrite } from './writers.ts';

/** A tile that was split among threads, and each thread's whole share of it. */
interface Split {
  readonly tile: Tile;
  readonly share: Tensor;
}

/** The split behind a copy's tensor, unless its sizes show that the running threads' shares fit the tile exactly. */
function doubtfulSplit(trace: Trace, { tensor, at, mask }: Instruction): Split | undefined {
  let share = tensor;
  while (share?.step && share.step.threads === undefined) share = share.step.parent;
  const { parent, threads = NaN } = share?.step ?? {};
  if (!share || !parent || variesByThread(parent) || !variesByThread(share)) return undefined;
  // Several threads may have the same share, as the warps of an MMA do.
  const starts = new Set<number>();
  mask.forEach((thread) => starts.add(laneOf(at, thread)));
  const fits = mask.count >= threads && starts.size <= threads && sizeOf(share) * starts.size === sizeOf(parent);
  const isSmall = sizeOf(parent) <= MOST_TILE_ELEMENTS && sizeOf(share) * mask.lanes <= 4 * MOST_TILE_ELEMENTS;
  const tile = !fits && isSmall ? namedTile(trace, parent) : undefined;
  return tile && { tile, share };
}

function pastTheTile(
  access: Access,
  { tile }: Split,
  positions: readonly number[],
  tensor: Tensor | undefined,
): string | undefined {
  const inside = new Set(positions);
  for (const instruction of access.instructions) {
    if (instruction.tensor !== tensor || instruction.uncertain) continue;
    const thread = threadWhere(access, instruction, (bit) => !inside.has(bit));
    if (thread < 0) continue;
    const offset = Math.floor(
      (laneOf(instruction.at, thread) - (instruction.region?.start ?? 0)) / tile.pointer.type.bits,
    );
    return `past the tile: in this ${accessText(access)}, thread ${thread} is at offset ${offset} of ${bufferName(access.pointer)}, which is not in ${tile.name}, of shape ${format(tile.tensor.layout.shape)}${inRound(instruction)}`;
  }
  return undefined;
}

function uncovered(
  { tile, share }: Split,
  positions: readonly number[],
  lanes: number,
  writers: Writers,
): string | undefined {
  const [locate, held] = [locator(share), new Set<number>()];
  for (let value = 0, values = sizeOf(share); value < values; value++) {
    const at = locate(value);
    for (let thread = 0; thread < lanes; thread++) held.add(laneOf(at, thread));
  }
  const isMissed = (bit: number): boolean => !held.has(bit) && !writers.covers(bit);
  const index = held.has(NaN) ? -1 : positions.findIndex(isMissed);
  if (index < 0) return undefined;
  const threads = share.step?.threads ?? 0;
  const cause = threads > lanes ? `. The partition is for ${threads} threads, and the block has ${lanes}` : '';
  return `partly covered: this copy leaves out ${positions.filter(isMissed).length} of the ${positions.length} elements of ${tile.name}. No thread of the block writes ${cellName(tile, index)}${cause}`;
}

/** Whether a copy stays inside the tile that it was partitioned from, and fills it. `writers` is absent if some are unknown. */
export function coverageFindings(trace: Trace, access: Access, writers: Writers | undefined): Finding[] {
  const first = access.instructions.at(0);
  const split = first && doubtfulSplit(trace, first);
  if (!split || 8 * access.bytes < split.tile.pointer.type.bits) return [];
  const locate = locator(split.tile.tensor);
  const positions = Array.from({ length: sizeOf(split.tile.tensor) }, (_, index) => laneOf(locate(index), 0));
  if (positions.includes(NaN)) return [];
  const fills = writers && isWrite(access) && first.mask.count === first.mask.lanes && !first.uncertain;
  return [
    pastTheTile(access, split, positions, first.tensor),
    fills ? uncovered(split, positions, first.mask.lanes, writers) : undefined,
  ].flatMap((message) => (message === undefined ? [] : [{ severity: 'warning', place: access, message }]));
}
