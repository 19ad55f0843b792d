import { makeLayout } from '../algebra/construction.ts';
import { format } from '../algebra/format.ts';
import { type AnyLayout, Layout, plainPart } from '../algebra/layout.ts';
import { mmaTabs } from '../analysis/pictures/atom.ts';
import { asPicture } from '../analysis/pictures/drawing.ts';
import { HolderList } from '../analysis/pictures/holders.ts';
import { CHECK, type Grid, type Picture } from '../analysis/pictures/picture.ts';
import { windowOf } from '../analysis/pictures/window.ts';
import { MmaAtom } from '../atoms/tiled-mma.ts';
import { WARP, bankOfBit } from '../tensor/hardware.ts';
import type { PlanLayouts } from './layouts.ts';
import { extentOf, offsetFunction, swizzleOf } from './offsets.ts';
import { MODES, type Ownership, predictHolders } from './ownership.ts';
import { INPUTS, type Input, type Plan, blockNumber, tileCounts } from './plan.ts';

type Operand = Input | 'c';

/** From the whole problem down to one thread, and then the way of the inputs. */
export const LEVELS = ['grid', 'block', 'warp', 'atom', 'thread', 'copies', 'shared'] as const;
export type Level = (typeof LEVELS)[number];

interface Tile {
  readonly operand: Operand;
  /** B is drawn as K×N where it stands above C. */
  readonly turned?: boolean;
  /** `thread + threads * value` → tile index, or -1. */
  readonly held?: Int32Array;
  readonly shows?: (thread: number) => boolean;
  /** Labels the cells with their places in shared memory. */
  readonly inShared?: boolean;
  /** By tile index. */
  readonly checks?: Uint8Array;
}

function tileGrid(plan: Plan, layouts: PlanLayouts, { operand, turned, held, shows, inShared, checks }: Tile): Grid {
  const [height, width] = MODES[operand].map((mode) => plan.tile[mode]);
  const modes = turned ? MODES[operand].toReversed() : MODES[operand];
  const window = windowOf(
    modes.map((mode) => plan.tile[mode]),
    {},
    modes.map((mode) => 'MNK'[mode]),
  );
  const tileIndex = offsetFunction(turned ? new Layout([width, height], [height, 1]) : makeLayout([height, width]));
  const indices = Float64Array.from({ length: window.cells }, (_index, cell) => tileIndex(window.indexOf(cell)));
  const cellAt = new Int32Array(height * width).fill(-1);
  indices.forEach((index, cell) => (cellAt[index] = cell));
  const holders = new HolderList(window.cells);
  held?.forEach((index, i) => {
    const thread = i % layouts.threads;
    if (cellAt[index] >= 0 && (shows?.(thread) ?? true))
      holders.add(cellAt[index], thread, Math.floor(i / layouts.threads), -1, false);
  });
  const grid = {
    label: `${operand.toUpperCase()} (${plan[operand].type})`,
    rows: window.rows,
    columns: window.columns,
    offsets: indices,
    holders: held && holders.finish(),
    checks: checks && Uint8Array.from(indices, (index) => checks[index]),
    elements: `plan ${operand}`,
  };
  if (!inShared || operand === 'c') return grid;
  const { smem, type } = layouts[operand];
  const placed = (layout: AnyLayout): Float64Array => indices.map(offsetFunction(layout));
  const offsets = placed(smem);
  const banks = Uint8Array.from(offsets, (offset) => bankOfBit(offset * type.bits));
  return {
    ...grid,
    offsets,
    banks,
    unswizzled: swizzleOf(smem) && placed(plainPart(smem)),
    elements: `plan shared ${operand}`,
  };
}

function gridPicture(plan: Plan): Picture {
  const [down, across, along] = tileCounts(plan);
  const { rows, columns, cells, indexOf } = windowOf([down, across], {}, ['tiles of M', 'tiles of N']);
  const offsets = Float64Array.from({ length: cells }, (_offset, cell) =>
    blockNumber(plan, indexOf(cell) % down, Math.floor(indexOf(cell) / down)),
  );
  const ragged = [...'MNK'].filter((_name, i) => plan.problem[i] % plan.tile[i] !== 0);
  return asPicture(
    'Grid',
    `${down}×${across} blocks, each with ${plan.tile[0]}×${plan.tile[1]} of C and ${along} tiles along K`,
    {
      grids: [{ label: 'C', rows, columns, offsets, elements: 'plan blocks', meaning: 'block, in launch order' }],
      notes: ragged.map((name) => `The last tile along ${name} is ragged.`),
    },
  );
}

function productPicture(
  plan: Plan,
  layouts: PlanLayouts,
  title: string,
  subtitle: string,
  shows?: Tile['shows'],
): Picture {
  const { sources } = layouts.mma.op;
  const grids = (['a', 'b', 'c'] as const).map((operand) => {
    const held = sources[operand] === 'registers' ? predictHolders(plan, layouts, operand, 'mma') : undefined;
    return tileGrid(plan, layouts, { operand, turned: operand === 'b', held, shows });
  });
  const notes = sources.b === 'registers' ? [] : ['wgmma reads shared memory itself, so no thread holds those inputs.'];
  return asPicture(title, subtitle, { arrangement: 'mma', grids, threads: layouts.threads, notes });
}

/** `thread` chooses the warp and the thread of those two levels. */
export function levelPicture(plan: Plan, layouts: PlanLayouts, level: Level, thread: number): Picture {
  const { mma, threads } = layouts;
  const warp = Math.floor(thread / WARP);
  const sums = (plan.tile[0] * plan.tile[1]) / threads;
  const inputs = (held: (operand: Input) => Int32Array | undefined): Grid[] =>
    INPUTS.map((operand) => tileGrid(plan, layouts, { operand, held: held(operand), inShared: true }));
  switch (level) {
    case 'grid':
      return gridPicture(plan);
    case 'block':
      return productPicture(plan, layouts, 'Block', `${plan.tile.join('×')} for each K tile, by ${threads} threads`);
    case 'warp':
      return productPicture(
        plan,
        layouts,
        `Warp ${warp}`,
        `${sums * Math.min(WARP, threads)} elements of C`,
        (t) => Math.floor(t / WARP) === warp,
      );
    case 'atom':
      return asPicture(
        'Atom',
        `${mma.op.name}, ${extentOf(mma.threads, 1)}×${extentOf(mma.threads, 2)} of them side by side`,
        mmaTabs(new MmaAtom(mma.op), 'plan')[0].draw({ binding: 0 }),
      );
    case 'thread':
      return productPicture(plan, layouts, `Thread ${thread}`, `${sums} elements of C`, (t) => t === thread);
    case 'copies':
      return asPicture('Copies', 'who brings each element to shared memory', {
        grids: inputs((input) => layouts[input].copy && predictHolders(plan, layouts, input, 'copy')),
        threads: INPUTS.some((input) => layouts[input].copy) ? threads : 0,
        notes: INPUTS.some((input) => !layouts[input].copy)
          ? ['TMA copies a whole tile, so no thread holds any of it.']
          : [],
      });
    case 'shared':
      return asPicture('Shared memory', `A: ${format(layouts.a.smem)}   B: ${format(layouts.b.smem)}`, {
        grids: inputs(() => undefined),
        notes: ['The first stage.'],
      });
  }
}

/** The predicted picture of one hop, with a sign on each element for what the shader recorded. */
export function ownershipPicture(
  plan: Plan,
  layouts: PlanLayouts,
  { operand, hop, predicted, recorded }: Ownership,
): Picture {
  const checks = new Uint8Array(MODES[operand].reduce((cells: number, mode) => cells * plan.tile[mode], 1));
  predicted.forEach((index, i) => {
    if (index >= 0 && index === recorded[i]) checks[index] ||= CHECK.agrees;
    else for (const cell of [index, recorded[i]]) if (cell >= 0) checks[cell] = CHECK.differs;
  });
  const inShared = hop === 'smem';
  const grid = tileGrid(plan, layouts, { operand, held: inShared ? undefined : predicted, inShared, checks });
  return asPicture(`Recorded ${operand.toUpperCase()}`, '', { grids: [grid], threads: inShared ? 0 : layouts.threads });
}
