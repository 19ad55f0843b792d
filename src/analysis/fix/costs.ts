import { laneOf } from '../../algebra/lanes.ts';
import { swizzleFunction } from '../../algebra/swizzle.ts';
import type { Access, Instruction } from '../../machine/trace.ts';
import type { Cost } from '../access/summary.ts';
import { warpAddresses, warpCost, warpCount } from '../access/wavefronts.ts';
import type { Tile, TileAccess } from './patterns.ts';
import { type Remap, byteMap, offsetMap } from './remap.ts';
import type { Extent, Member, Subject } from './subject.ts';

/** The costs of some accesses. */
export interface Tally {
  /** Of each one's worst instruction. */
  readonly worst: readonly Cost[];
  /** Wavefronts above the ideal, over all instructions that ran. */
  readonly excess: number;
}

type Addresses = (instruction: Instruction, warp: number) => ArrayLike<number>;

function tallyOf(accesses: readonly (readonly [Access, Addresses])[]): Tally {
  let excess = 0;
  const worst = accesses.map(([access, addresses]) => {
    let found: Cost = { wavefronts: 0, ideal: 0 };
    for (const instruction of access.instructions) {
      for (let warp = 0; warp < warpCount(instruction); warp++) {
        const cost = warpCost(access, addresses(instruction, warp));
        const [own, known] = [cost.wavefronts - cost.ideal, found.wavefronts - found.ideal];
        if (own > known || (own === known && cost.wavefronts > found.wavefronts)) found = cost;
        excess += own;
      }
    }
    return found;
  });
  return { worst, excess };
}

const scratch = new Float64Array(32);

export function tally(accesses: readonly Access[]): Tally {
  return tallyOf(accesses.map((access) => [access, (instruction, warp) => warpAddresses(instruction, warp, scratch)]));
}

/** A warp's byte addresses from the start of the extent, as they would be with no swizzle. A swizzle undoes itself. */
function plainAddresses(extent: Extent, instruction: Instruction, warp: number): Float64Array {
  const { start, elementBits, swizzle } = extent;
  const undo = swizzle && byteMap(swizzleFunction(swizzle.map), swizzle.onBytes ? 1 : elementBits / 8);
  const bytes = warpAddresses(instruction, warp, scratch);
  for (let lane = 0; lane < 32; lane++) {
    if (Number.isNaN(bytes[lane])) continue;
    const first = laneOf(start, 32 * warp + lane) / 8;
    bytes[lane] = !undo ? bytes[lane] - first : swizzle.onBytes ? undo(bytes[lane]) - first : undo(bytes[lane] - first);
  }
  return bytes;
}

function unitBytes({ search }: Subject, { elementBits }: Extent): number {
  return search.hardwareOnly ? 1 : elementBits / 8;
}

/** What the accesses would cost under the map, with no edit to run. */
export function predict(subject: Subject, remap: Remap): Tally {
  const map = offsetMap(remap);
  const addresses =
    ({ extentOf }: Member): Addresses =>
    (instruction, warp) => {
      const extent = extentOf(instruction);
      const move = byteMap(map, unitBytes(subject, extent));
      return plainAddresses(extent, instruction, warp).map((byte, lane) =>
        Number.isNaN(byte) ? NaN : move(byte) + laneOf(extent.start, 32 * warp + lane) / 8,
      );
    };
  return tallyOf(subject.members.map((member) => [member.access, addresses(member)]));
}

/** The subject as the search takes it: one tile for each array or tensor. */
export function tilesOf(subject: Subject): Tile[] {
  const tiles = new Map<string, Tile & { accesses: TileAccess[] }>();
  for (const { access, extentOf } of subject.members) {
    const [first] = access.instructions;
    if (!first) continue;
    const extent = extentOf(first);
    const elementBytes = unitBytes(subject, extent);
    const elements = (extent.elements * extent.elementBits) / 8 / elementBytes;
    const key = `${access.pointer.name} ${elementBytes} ${elements}`;
    const tile = tiles.get(key) ?? { elementBytes, elements, accesses: [] };
    function* warps(): Generator<Float64Array> {
      for (const instruction of access.instructions)
        for (let warp = 0; warp < warpCount(instruction); warp++)
          yield plainAddresses(extentOf(instruction), instruction, warp);
    }
    tile.accesses.push({ kind: access, warps: warps() });
    tiles.set(key, tile);
  }
  return [...tiles.values()];
}
