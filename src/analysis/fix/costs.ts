import { laneOf } from '../../algebra/lanes.ts';
import { swizzleFunction } from '../../algebra/swizzle.ts';
import type { Access, AccessKind, Instruction, Launch, Trace } from '../../machine/trace.ts';
import { Excerpts } from '../access/excerpts.ts';
import { type Merged, mergedCosts } from '../access/merging.ts';
import type { Cost } from '../access/summary.ts';
import { Judge, isWorse } from '../access/verdict.ts';
import { kindAt, warpAddresses, warpCost, warpCount } from '../access/wavefronts.ts';
import type { Tile, TileAccess, WarpAccess } from './patterns.ts';
import { type Remap, byteMap, offsetMap } from './remap.ts';
import { push } from './source.ts';
import type { Extent, Member, Subject } from './subject.ts';

/** What one access costs: its worst instruction, and all that ran. In global memory they count sectors. */
export interface Count {
  readonly worst: Cost;
  readonly total: Cost;
}

/** An access as the compiler leaves it. */
interface Compiled extends AccessKind {
  readonly instructions: readonly Instruction[];
}

const FREE: Cost = { wavefronts: 0, ideal: 0 };
const scratch = new Float64Array(32);

/** Wavefronts above the ideal, over all instructions that ran. */
export function excessOf(counts: readonly Count[]): number {
  return counts.reduce((sum, { total }) => sum + total.wavefronts - total.ideal, 0);
}

/** The costs of a run's accesses, with the neighbours that the compiler merges counted as one vector. */
export class Costs {
  private readonly judge = new Judge();
  private readonly merged: ReadonlyMap<Access, Merged>;
  private readonly counts = new Map<Access, Count>();

  /** `texts` has the files that the run read, which say what is volatile and which loops are unrolled. */
  constructor({ accesses }: Trace, texts: ReadonlyMap<string, string>, mainFile: string) {
    const excerpts = new Excerpts(texts.get(mainFile) ?? '');
    for (const [file, text] of texts) excerpts.keep({ file, text });
    const byLaunch = new Map<Launch | undefined, Access[]>();
    for (const access of accesses) push(byLaunch, access.path.launch, access);
    this.merged = new Map([...byLaunch.values()].flatMap((own) => [...mergedCosts(this.judge, own, excerpts)]));
  }

  isMerged(access: Access): boolean {
    return this.merged.has(access);
  }

  compiled(access: Access): Compiled {
    const merged = this.merged.get(access);
    return merged ? { op: access.op, bytes: merged.bytes, instructions: merged.instructions } : access;
  }

  of(access: Access): Count {
    let count = this.counts.get(access);
    if (count) return count;
    const verdict =
      this.merged.get(access) ?? this.judge.verdict(access, access.pointer.buffer.space, access.instructions);
    count = {
      worst: verdict ? { wavefronts: verdict.wavefronts, ideal: verdict.ideal } : FREE,
      total: verdict?.total ?? FREE,
    };
    this.counts.set(access, count);
    return count;
  }

  excess(members: readonly Pick<Member, 'access'>[]): number {
    return excessOf(members.map(({ access }) => this.of(access)));
  }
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

/** What the access would cost under the map, with no edit to run. */
export function predict(costs: Costs, subject: Subject, { access, extentOf }: Member, remap: Remap): Count {
  const [map, compiled] = [offsetMap(remap), costs.compiled(access)];
  let [worst, total] = [FREE, FREE];
  for (const instruction of compiled.instructions) {
    const extent = extentOf(instruction);
    const move = byteMap(map, unitBytes(subject, extent));
    for (let warp = 0; warp < warpCount(instruction); warp++) {
      const moved = plainAddresses(extent, instruction, warp).map((byte, lane) =>
        Number.isNaN(byte) ? NaN : move(byte) + laneOf(extent.start, 32 * warp + lane) / 8,
      );
      const cost = warpCost(kindAt(compiled, instruction, warp), moved);
      if (isWorse(cost, worst)) worst = cost;
      total = { wavefronts: total.wavefronts + cost.wavefronts, ideal: total.ideal + cost.ideal };
    }
  }
  return { worst, total };
}

/** The subject as the search takes it: one tile for each array or tensor. */
export function tilesOf(costs: Costs, subject: Subject): Tile[] {
  const tiles = new Map<string, Tile & { accesses: TileAccess[] }>();
  for (const { access, extentOf } of subject.searched ?? subject.members) {
    const compiled = costs.compiled(access);
    const [first] = compiled.instructions;
    if (!first) continue;
    const extent = extentOf(first);
    const elementBytes = unitBytes(subject, extent);
    const elements = (extent.elements * extent.elementBits) / 8 / elementBytes;
    const key = `${access.pointer.name} ${elementBytes} ${elements}`;
    const tile = tiles.get(key) ?? { elementBytes, elements, accesses: [] };
    function* warps(): Generator<WarpAccess> {
      for (const instruction of compiled.instructions) {
        for (let warp = 0; warp < warpCount(instruction); warp++) {
          const { sources } = kindAt(compiled, instruction, warp);
          yield { bytes: plainAddresses(extentOf(instruction), instruction, warp), sources };
        }
      }
    }
    tile.accesses.push({ kind: kindAt(compiled, first, 0), warps: warps(), limit: costs.excess([{ access }]) });
    tiles.set(key, tile);
  }
  return [...tiles.values()];
}
