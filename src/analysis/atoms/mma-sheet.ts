import { composePlain } from '../../algebra/composition.ts';
import { makeLayout } from '../../algebra/construction.ts';
import { valueOf } from '../../algebra/int.ts';
import { _ } from '../../algebra/int-tuple.ts';
import { laneOf } from '../../algebra/lanes.ts';
import { Layout } from '../../algebra/layout.ts';
import { cosize, size } from '../../algebra/measure.ts';
import { typeSpelling } from '../../atoms/catalogue/definition.ts';
import { valueBits } from '../../atoms/catalogue/mma-element.ts';
import type { MmaOperation } from '../../atoms/catalogue/operation.ts';
import { sparseGroup } from '../../atoms/sparse.ts';
import { type Operand, threadValueLayout } from '../../atoms/tiled-mma.ts';
import { laneStride, tmemLayout } from '../../atoms/tmem/fragment.ts';
import { indexer } from '../../tensor/indexer.ts';
import { WARP } from '../../tensor/hardware.ts';
import type { Grid, Parts } from '../pictures/picture.ts';
import { MEMORY_LABELS } from '../pictures/atom.ts';
import { rangeText } from './lookup.ts';
import { type GridPlan, type Packing, type Part, type Sheet, gridFrom, regionOf, sheetOf } from './sheet.ts';
import { ONE_ATOM, type Tiling, isOneAtom, tileExtents, tiledMmaOf } from './tiling.ts';

type Letter = 'a' | 'b' | 'c';

const METADATA_BITS = 4;

const ownLayout = (op: MmaOperation, letter: Letter): Layout => (letter === 'a' ? (op.defect?.a ?? op.a) : op[letter]);

function packingOf(op: MmaOperation, letter: Letter): Packing | undefined {
  if (op.sources[letter] !== 'registers') return undefined;
  const group = letter === 'a' && op.sparsity ? sparseGroup(op) : undefined;
  const valuePrefix = group ? undefined : letter === 'c' && op.sources.b !== 'registers' ? 'd' : letter;
  return {
    prefix: letter,
    valuePrefix,
    registerBits: op.registers[letter].type.bits,
    valueBits: valueBits(op, letter),
    group,
  };
}

function lanesOf(threads: Layout): number[] {
  const lane = indexer(threads);
  return Array.from({ length: valueOf(size(threads)) }, (_item, i) => laneOf(lane(i), 0));
}

/** Where element (i, j) of an operand that is not in registers lies, with its modes in CuTe's order. */
function placeOf(op: MmaOperation, letter: Letter): (i: number, j: number) => string {
  const blocks = op.ctaGroup ?? 1;
  const rows = op.shape[letter === 'b' ? 1 : 0] / blocks;
  const owner = (i: number): string => (blocks > 1 ? ` of block ${Math.floor(i / rows)} of the pair` : '');
  if (op.sources[letter] === 'smem')
    return (i) =>
      `In the shared memory${owner(i) || ' of the block'}, ${op.majors?.[letter as 'a' | 'b']}-major. A descriptor names it.`;
  if (letter !== 'c') return (i) => `In the TMEM${owner(i) || ' of the block'}.`;
  const at = accumulatorAt(op);
  return (i, j) =>
    `In the TMEM${owner(i) || ' of the block'}: lane ${at(i, j)[0]}, column ${at(i, j)[1]} of the accumulator.`;
}

/** The lane and the column of tensor memory that hold C(i, j). */
function accumulatorAt({ ctaGroup: blocks = 1, shape }: MmaOperation): (i: number, j: number) => [number, number] {
  const rows = shape[0] / blocks;
  const address = indexer(
    tmemLayout({ valueBits: 32, slotBits: 32, blocks, packing: 'apart' }, [[rows, shape[1]], 1, 1]),
  );
  return (i, j) => {
    const at = laneOf(address((i % rows) + rows * j), 0);
    return [Math.floor(at / laneStride(32)), at % laneStride(32)];
  };
}

/** A tcgen05 MMA has no threads to show. C shows its lanes, by the warp that can read them, and A and B their blocks. */
function tensorMemoryParts(op: MmaOperation, letter: Letter, { rows, columns }: Grid): Parts {
  const blocks = op.ctaGroup ?? 1;
  const cells = Array.from({ length: rows.count * columns.count }, (_item, cell) => [
    Math.floor(cell / columns.count),
    cell % columns.count,
  ]);
  const blockOf = (index: number, extent: number): number => Math.floor((index * blocks) / extent);
  const inBlock = (block: number): string => (blocks > 1 ? `block ${block}, ` : '');
  if (letter !== 'c') {
    // After the colours of C's lanes.
    const first = 4 * blocks + (blocks > 1 ? 6 : 2);
    const index = Int32Array.from(
      cells,
      ([row, column]) => first + (letter === 'a' ? blockOf(row, rows.count) : blockOf(column, columns.count)),
    );
    return {
      index,
      names: Array.from({ length: first + blocks }, (_item, i) => `${inBlock(i - first)}${op.sources[letter]}`),
    };
  }
  const at = accumulatorAt(op);
  const places = cells.map(([row, column]) => at(row, column));
  return {
    index: Int32Array.from(cells, ([row], cell) => 4 * blockOf(row, rows.count) + Math.floor(places[cell][0] / WARP)),
    names: Array.from(
      { length: 4 * blocks },
      (_item, i) => `${inBlock(i >> 2)}lanes ${rangeText((i % 4) * WARP, WARP)}: warp ${i % 4}`,
    ),
    texts: places.map((place) => place.join()),
    meaning: 'lane and column in TMEM',
  };
}

/** One operand. `tile` maps its picture's (row, column) to CuTe's column-major index. */
function operandPart(
  op: MmaOperation,
  letter: Letter,
  plan: Pick<GridPlan, 'tile' | 'axes' | 'held' | 'threadOf'>,
): Part {
  const name = letter.toUpperCase();
  const packing = packingOf(op, letter);
  const type = typeSpelling(letter === 'c' ? op.types.c : op.elements[letter]).replace(/.*::/, '');
  const memory = MEMORY_LABELS[op.sources[letter]];
  const isTurned = plan.axes[0] === 'K';
  const held = packing || op.ctaGroup === 2 ? plan.held : undefined;
  const grid = gridFrom({
    ...plan,
    held,
    name: `${name} ${plan.axes.join('')}`,
    label: `${name} (${type}${memory})`,
    valueBits: packing?.valueBits,
  });
  if (packing) return { name, grid, packing };
  const place = placeOf(op, letter);
  const parts = op.ctaGroup && plan.axes.join('') !== 'NK' ? tensorMemoryParts(op, letter, grid) : undefined;
  return {
    name,
    grid: { ...grid, parts },
    place: (row, column) => (isTurned ? place(column, row) : place(row, column)),
  };
}

function notesOf(op: MmaOperation): string[] {
  const group = op.sparsity && sparseGroup(op);
  const narrow = op.arch === 120 && op.types.b.bits === 8 ? [op.elements.a, op.elements.b].map(({ bits }) => bits) : [];
  return [
    ...(op.ctaGroup === 2
      ? [
          'T0 and T1 are the two blocks of the pair. Each has half of the rows of A and C, and half of the columns of B.',
        ]
      : []),
    ...(group ? [`A is drawn whole. Of each ${group} neighbours in a row, ${group / 2} are stored.`] : []),
    ...(narrow.includes(4) ? ['An FP4 element takes a byte, of which it fills bits 2–5.'] : []),
    ...(narrow.includes(6) ? ['An FP6 element takes a byte, of which it fills bits 0–5.'] : []),
  ];
}

function threadCount(op: MmaOperation, threads: Layout): number {
  return op.ctaGroup === 1 ? 0 : valueOf(cosize(threads));
}

/** A (M×K), B (K×N) and C (M×N). */
export function mmaSheet(op: MmaOperation, tiling: Tiling = ONE_ATOM): Sheet {
  const mma = isOneAtom(tiling) ? undefined : tiledMmaOf(op, tiling);
  const [m, n, k] = tileExtents(op, tiling);
  const lanes = lanesOf(mma?.threads ?? op.thrId);
  const position = new Map(lanes.map((lane, i) => [lane, i]));
  const threadOf = (i: number): number => (mma ? (position.has(i) ? i : -1) : lanes[i]);
  const [along, across, deep] = op.shape.map((extent, mode) => {
    const atoms = [m, n, k][mode] / extent;
    return atoms > 1 ? [extent, atoms] : extent;
  });
  const part = (letter: Letter, tile: Layout, axes: GridPlan['axes']): Part => {
    const held =
      mma && packingOf(op, letter) ? threadValueLayout(mma, letter.toUpperCase() as Operand) : ownLayout(op, letter);
    return operandPart(op, letter, { tile, axes, held, threadOf });
  };
  const ofB = makeLayout([across, deep]);
  const turned = new Layout([deep, across], (ofB.stride as readonly Layout['stride'][]).toReversed());
  const [a, b, c] = [
    part('a', makeLayout([along, deep]), ['M', 'K']),
    part('b', turned, ['K', 'N']),
    part('c', makeLayout([along, across]), ['M', 'N']),
  ];
  const parts: Part[] = [
    {
      ...a,
      linked: (i, p) => [regionOf(b.grid, p, 0, 1, n), regionOf(c.grid, i, 0, 1, n)],
      role: (i, p) => `Multiplied by row ${p} of B, into row ${i} of C.`,
    },
    {
      ...b,
      linked: (p, j) => [regionOf(a.grid, 0, p, m), regionOf(c.grid, 0, j, m)],
      role: (p, j) => `Multiplied by column ${p} of A, into column ${j} of C.`,
    },
    {
      ...c,
      linked: (i, j) => [regionOf(a.grid, i, 0, 1, k), regionOf(b.grid, 0, j, k)],
      role: (i, j) => `Fed by A[${i}][k] and B[k][${j}], for each k${op.scale ? ', and by their scale factors' : ''}.`,
    },
  ];
  const outputsOf = (thread: number): number =>
    Math.floor((position.get(thread) ?? 0) / valueOf(size(op.thrId))) % (tiling.atoms[0] * tiling.atoms[1]);
  const sheet = sheetOf(op.name, parts, threadCount(op, mma?.threads ?? op.thrId), notesOf(op));
  return { ...sheet, cooperate: (one, other) => outputsOf(one) === outputsOf(other) };
}

interface Companion {
  readonly name: string;
  readonly label: string;
  /** How many elements along K share one of its cells. */
  readonly run: number;
  readonly layout?: Layout;
  readonly packing?: Packing;
  readonly describe: (elements: string) => string;
  readonly verb: string;
}

/** An operand, with a narrower grid beside it that has one cell for each run of its elements along K. */
function besideOperand(op: MmaOperation, letter: 'a' | 'b', companion: Companion, notes: readonly string[]): Sheet {
  const { name, label, run, layout, packing, describe, verb } = companion;
  const [rows, k, axis] = letter === 'a' ? [op.shape[0], op.shape[2], 'M'] : [op.shape[1], op.shape[2], 'N'];
  const operand = operandPart(op, letter, {
    tile: makeLayout([rows, k > run ? [run, k / run] : k]),
    axes: [axis, 'K'],
    held: ownLayout(op, letter),
  });
  const held = layout && composePlain(layout, [_, new Layout(valueOf(size(layout, 1)) / run, run)]);
  const grid = gridFrom({
    name,
    label,
    axes: [axis, `K/${run}`],
    tile: new Layout([rows, k / run], [1, rows * run]),
    held,
    valueBits: packing?.valueBits,
  });
  const parts: Part[] = [
    {
      ...operand,
      linked: (row, column) => [regionOf(grid, row, Math.floor(column / run))],
      role: (row, column) => `${verb} ${name}[${row}][${Math.floor(column / run)}].`,
    },
    {
      name,
      grid,
      packing: held && packing,
      place: held ? undefined : () => 'In TMEM. The instruction is given its address.',
      linked: (row, column) => [regionOf(operand.grid, row, column * run, 1, run)],
      role: (row, column) => describe(`${operand.name}[${row}][${rangeText(column * run, run)}]`),
    },
  ];
  return { ...sheetOf(op.name, parts, threadCount(op, op.thrId), notes), opensWhole: true };
}

/** For a block-scaled MMA. B is drawn as N×K, so that each of its rows stands beside its factors. */
export function scaleSheet(op: MmaOperation, letter: 'a' | 'b'): Sheet {
  const { type, vector, layouts } = op.scale!;
  const name = `SF${letter.toUpperCase()}`;
  const packing = { prefix: `sf${letter}`, registerBits: op.registers[`sf${letter}`]!.type.bits, valueBits: type.bits };
  const readers = letter === 'a' ? 'the first two lanes' : 'the first lane';
  return besideOperand(
    op,
    letter,
    {
      name,
      label: `${name} (${type.name})`,
      run: vector,
      layout: layouts?.[letter],
      packing,
      verb: 'Scaled by',
      describe: (elements) => `Scales ${elements}.`,
    },
    layouts
      ? [`CuTe gives every lane a copy of the factors, and has the instruction read those of ${readers} of each four.`]
      : [],
  );
}

const METADATA_MEANINGS: Readonly<Record<number, string>> = {
  2: 'which one is stored: 0b0100 for the first, 0b1110 for the second',
  4: 'which two are stored, as two 2-bit indices, the first in the low bits',
  8: 'which two of the four pairs are stored, as two 2-bit indices, the first in the low bits',
};

/** For a sparse MMA. */
export function metadataSheet(op: MmaOperation): Sheet {
  const run = sparseGroup(op);
  const { layout } = op.sparsity!;
  const isRepeated = layout && valueOf(size(layout)) > op.shape[0] * op.shape[2];
  return besideOperand(
    op,
    'a',
    {
      name: 'E',
      label: 'E (metadata)',
      run,
      layout,
      packing: { prefix: 'e', registerBits: 32, valueBits: METADATA_BITS },
      verb: 'Whether it is stored is up to',
      describe: (elements) => `Says of ${elements} ${METADATA_MEANINGS[run]}.`,
    },
    isRepeated ? ['The selector says whether lanes 0 and 1 of each four give the metadata, or lanes 2 and 3.'] : [],
  );
}
