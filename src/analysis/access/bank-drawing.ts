import { laneOf } from '../../algebra/lanes.ts';
import { type Access, type Instruction, type Trace, roundLabel } from '../../machine/trace.ts';
import { WARP } from '../../tensor/hardware.ts';
import { asPicture } from '../pictures/drawing.ts';
import { cellPositions, elementsOf, gridOf } from '../pictures/grid.ts';
import { HolderList } from '../pictures/holders.ts';
import type { Picture } from '../pictures/picture.ts';
import { axesFor } from '../pictures/positions.ts';
import { windowOf } from '../pictures/window.ts';
import type { BankPicture, BankRequest, LaneAccess } from './bank-picture.ts';
import { HARDWARE } from './notes.ts';
import type { AccessSummary } from './summary.ts';
import { type Tile, coordinateOf, tileAt } from './tile.ts';
import { Judge } from './verdict.ts';
import { kindAt, lanesUsed, phaseLanes, phasesOf, warpAddresses, warpCost, warpCount } from './wavefronts.ts';

const NO_TILE = asPicture('', '', { grids: [], notes: ['No tensor or array of known shape holds these addresses.'] });

/** The page of the tile that holds the element `index`, with one warp's threads on the cells that they touch. */
function drawTile(
  tile: Tile,
  index: number,
  access: Access,
  { at, mask }: Instruction,
  threads: readonly number[],
): Picture {
  const { tensor, name, pointer } = tile;
  const window = windowOf(tensor.layout.shape, { page: coordinateOf(tile, index).slice(2) });
  const positions = cellPositions(tensor, window, axesFor(tensor));
  const holders = new HolderList(window.cells);
  const [unit, width] = [pointer.type.bits, 8 * access.bytes];
  for (const thread of threads) {
    const start = laneOf(at, thread);
    positions.forEach((position, cell) => {
      if (position + unit <= start || position >= start + width) return;
      const value = Math.max(0, Math.floor((position - start) / unit));
      holders.add(cell, thread, value, -1, access.matrices !== undefined && value === 0);
    });
  }
  return {
    ...NO_TILE,
    title: name,
    subtitle: tile.isArray ? '' : tensor.layout.toString(),
    grids: [gridOf(name, tensor, window, positions, name, holders.finish())],
    threads: mask.lanes,
    notes: window.pages.map(({ label, index: page, size }) => `Index ${page} of the ${size} in ${label} is shown.`),
  };
}

function labelsOf(instructions: readonly Instruction[]): string[] {
  const labels: string[] = [];
  for (let first = 0, end = 0; first < instructions.length; first = end) {
    const { round } = instructions[first];
    while (end < instructions.length && instructions[end].round === round) end++;
    for (let i = first; i < end; i++) {
      const own = end - first > 1 || !round ? `instruction ${i - first + 1} of ${end - first}` : '';
      labels.push([roundLabel(round), own].filter((part) => part !== '').join(', '));
    }
  }
  return labels;
}

function nothing(access: number, summary: AccessSummary | undefined): BankPicture {
  const reason = !summary
    ? 'There is no such access in this run.'
    : summary.unknown === undefined
      ? 'Only shared memory has banks.'
      : `Unknown: ${summary.unknown}.`;
  return {
    access,
    instruction: 0,
    warp: 0,
    warps: 0,
    instructions: [],
    wavefronts: 0,
    ideal: 0,
    bytes: summary?.bytes ?? 0,
    elementBits: 8,
    lanes: [],
    phases: [],
    elements: '',
    tile: { ...NO_TILE, notes: [] },
    notes: [reason],
  };
}

const choice = (n: number | undefined, size: number): number | undefined =>
  n !== undefined && Number.isInteger(n) && n >= 0 && n < size ? n : undefined;

export function drawBanks(trace: Trace, summaries: readonly AccessSummary[], request: BankRequest): BankPicture {
  const summary: AccessSummary | undefined = summaries[request.access];
  if (summary?.wavefronts === undefined) return nothing(request.access, summary);
  const access = trace.accesses[summary.id];
  const judge = new Judge();
  const worst = (among: readonly Instruction[]): { instruction: number; warp: number } =>
    judge.verdict(access, 'shared', among) ?? { instruction: 0, warp: 0 };
  const index = choice(request.instruction, access.instructions.length) ?? worst(access.instructions).instruction;
  const instruction = access.instructions[index];
  const warp = choice(request.warp, warpCount(instruction)) ?? worst([instruction]).warp;

  const bytes = warpAddresses(instruction, warp);
  const active = [...bytes.keys()].filter((lane) => lane < lanesUsed(access) && !Number.isNaN(bytes[lane]));
  const threads = active.map((lane) => warp * WARP + lane);
  const found = tileAt(trace, access, instruction, laneOf(instruction.at, threads[0] ?? instruction.mask.first));
  const { type, region } = found?.tile.pointer ?? { type: access.pointer.type, region: instruction.region };
  const start = region?.start ?? 0;
  const lanes = active.map((lane, i): LaneAccess => ({
    lane,
    thread: threads[i],
    byte: bytes[lane],
    offset: Math.floor((laneOf(instruction.at, threads[i]) - start) / type.bits),
    phase: Math.floor(lane / phaseLanes(access, bytes)),
  }));
  return {
    access: summary.id,
    instruction: index,
    warp,
    warps: warpCount(instruction),
    instructions: labelsOf(access.instructions),
    ...warpCost(kindAt(access, instruction, warp), bytes),
    bytes: access.bytes,
    elementBits: type.bits,
    lanes,
    phases: phasesOf(access, bytes),
    elements: elementsOf(access.pointer.buffer.address, start, type.bits),
    tile: found ? drawTile(found.tile, found.index, access, instruction, threads) : NO_TILE,
    notes: [
      ...(lanes.length === 0 ? [`No thread of warp ${warp} runs this instruction.`] : []),
      HARDWARE,
      ...summary.notes,
    ],
  };
}
