import { makeLayout } from '../../algebra/construction.ts';
import { valueOf } from '../../algebra/int.ts';
import { laneOf } from '../../algebra/lanes.ts';
import { Layout, plainPart } from '../../algebra/layout.ts';
import { cosize, size } from '../../algebra/measure.ts';
import { findOperation } from '../../atoms/catalogue/catalogue.ts';
import type { CopyOperation } from '../../atoms/catalogue/operation.ts';
import { positionIndependent } from '../../atoms/catalogue/record.ts';
import type { SmemEntry } from '../../atoms/catalogue/spelled.ts';
import { CopyAtom, type Side, rowLength } from '../../atoms/tiled-copy.ts';
import { unsignedOfBits } from '../../numerics/scalar-type.ts';
import { WARP, bankOfBit } from '../../tensor/hardware.ts';
import { indexer } from '../../tensor/indexer.ts';
import { LANE_STRIDE_BITS, TMEM_LANES } from '../../tensor/tmem.ts';
import { coordinateGrid } from '../pictures/thread-value.ts';
import { type GridPlan, type Part, type Sheet, gridFrom, sheetOf } from './sheet.ts';

const WORD = 32;
const ROW_BITS = 128;

/** An operation has no value type of its own. This is the width that it is drawn in. */
export function elementBits({ ptx, instruction, src }: CopyOperation): number {
  if (/\.b8|pack::16b|\.b16/.test(ptx)) return ptx.includes('.b8') ? 8 : 16;
  return instruction === 'plain' ? Math.min(WORD, valueOf(size(src))) : WORD;
}

/** One side of a copy whose layouts index `plan.tile`. The x1 and x2 matrix forms read the addresses of 8 or 16 lanes only. */
export function sidePart(
  atom: CopyAtom,
  side: Side,
  plan: Pick<GridPlan, 'tile' | 'axes' | 'held' | 'name'>,
  name: string,
): Part {
  const { op, type } = atom;
  const length = rowLength(atom, side);
  const inRegisters = length === undefined && valueOf(size(op.thrId)) === WARP;
  const threadOf = (thread: number): number =>
    length === undefined || thread % WARP < 8 * (op.matrices ?? 4) ? thread : -1;
  const label = `${side === 'src' ? 'Source' : 'Destination'}${length ? ' (shared)' : inRegisters ? ' (registers)' : ''}`;
  const grid = gridFrom({
    ...plan,
    label,
    threadOf,
    rowLength: length,
    valueBits: inRegisters ? type.bits : undefined,
  });
  if (inRegisters) return { name, grid, packing: { prefix: 'r', registerBits: WORD, valueBits: type.bits } };
  return { name, grid, place: length ? undefined : () => 'The thread moves it with the others, in one access.' };
}

function twoSides(op: CopyOperation, notes: readonly string[]): Sheet {
  const atom = new CopyAtom(op, unsignedOfBits(elementBits(op))!);
  const total = valueOf(cosize(atom.ref));
  const columns = op.matrices ? ROW_BITS / atom.type.bits : total / valueOf(size(op.thrId));
  const { matrices = 1 } = op;
  // prettier-ignore
  const tile = matrices > 1 ? new Layout([[8, matrices], columns], [[columns, 8 * columns], 1]) : makeLayout([total / columns, columns], 'right');
  const plan = { tile, axes: ['row', 'element'], name: 'copy' } as const;
  const parts = (['src', 'dst'] as const).map((side) => sidePart(atom, side, { ...plan, held: atom[side] }, side));
  return sheetOf(op.name, parts, valueOf(size(op.thrId)), [`Drawn in ${atom.type.bits}-bit elements.`, ...notes]);
}

function tmemRegisters(op: CopyOperation, valId: Layout): Sheet {
  const atom = new CopyAtom(op, unsignedOfBits(elementBits(op))!);
  const lanes = valueOf(size(valId, 1));
  const { bits } = atom.type;
  const tile = makeLayout([lanes, valueOf(size(valId, 0)) / bits], 'right');
  const held = op.instruction === 'tcgen05.ld' ? atom.dst : atom.src;
  const grid = gridFrom({ name: 'TMEM', label: 'TMEM', axes: ['lane', 'column'], tile, held, valueBits: bits });
  const notes = [
    'Lanes and columns count from the address that the warp gives. Warp w reaches only the 32 lanes from 32 × (w mod 4) on.',
    ...(bits < WORD ? ['Only the low 16 bits of each column are moved.'] : []),
  ];
  return sheetOf(
    op.name,
    [{ name: 'TMEM', grid, packing: { prefix: 'r', registerBits: WORD, valueBits: bits } }],
    WARP,
    notes,
  );
}

/** `tcgen05.cp`, as the word of the source that lands in each lane and column. */
function tmemBlock(op: CopyOperation, valId: Layout): Sheet {
  const [source, target, address] = [op.src, op.dst, valId].map(indexer);
  const rowAt = new Map<number, number>();
  for (let i = 0; i < valueOf(size(op.dst)); i += valueOf(size(op.thrId))) {
    const bit = laneOf(address(laneOf(target(i), 0)), 0);
    if (bit % LANE_STRIDE_BITS === 0) rowAt.set(bit / LANE_STRIDE_BITS, laneOf(source(i), 0));
  }
  const starts = [...new Set(rowAt.values())].sort((a, b) => a - b);
  const columns = valueOf(size(valId, 1)) / WORD;
  const wordAt = (lane: number, column: number): number =>
    rowAt.has(lane) ? starts.indexOf(rowAt.get(lane)!) * columns + column : NaN;
  const grid = (label: string, axes: readonly string[], rows: number, word: typeof wordAt): Part['grid'] => {
    const offsets = Float64Array.from({ length: rows * columns }, (_item, cell) =>
      word(Math.floor(cell / columns), cell % columns),
    );
    const texts = [...offsets].map((at) => (Number.isNaN(at) ? '' : `${Math.floor(at / columns)},${at % columns}`));
    return { ...coordinateGrid(label, [rows, columns], axes, `atom ${op.name}`), offsets, texts };
  };
  const parts: Part[] = [
    {
      name: 'src',
      grid: grid('Source (shared)', ['row', 'word'], starts.length, (row, column) => row * columns + column),
      place: (row, column) =>
        `Goes to column ${column} of lane ${[...rowAt.keys()]
          .filter((lane) => rowAt.get(lane) === starts[row])
          .sort((a, b) => a - b)
          .join(', ')}.`,
    },
    {
      name: 'TMEM',
      grid: grid('TMEM', ['lane', 'column'], TMEM_LANES, wordAt),
      place: (lane, column) =>
        rowAt.has(lane) ? `Comes from src[${Math.floor(wordAt(lane, column) / columns)}][${column}].` : 'Not written.',
    },
  ];
  return sheetOf(op.name, parts, 0, ['Each cell is a 32-bit word, labelled with its row and word in the source.']);
}

/** Undefined for a copy whose size comes from the tensors that it is given. */
export function copySheet(op: CopyOperation): Sheet | undefined {
  const { instruction, valId } = op;
  if (instruction === 'tma' || instruction.startsWith('auto')) return undefined;
  if (valId) return instruction === 'tcgen05.cp' ? tmemBlock(op, valId) : tmemRegisters(op, valId);
  if (instruction !== 'movmatrix') return twoSides(op, []);
  const { dst } = findOperation('SM75_U16x2_LDSM_T') as CopyOperation;
  return twoSides({ ...op, dst }, [
    'This is what the hardware does. CuTe’s traits give both sides the same layout, and leave the transposition to you.',
  ]);
}

export function smemSheet(entry: SmemEntry): Sheet {
  const layout = positionIndependent(entry);
  const { bits } = entry.type;
  const plain = coordinateGrid('Offsets in elements', layout.shape, ['MN', 'K'], `atom ${entry.name}`);
  const [rows, columns] = [plain.rows.size, plain.columns.size];
  const [offsets, unswizzled] = [layout, plainPart(layout)]
    .map(indexer)
    .map((offset) =>
      Float64Array.from({ length: rows * columns }, (_item, cell) =>
        laneOf(offset(Math.floor(cell / columns) + rows * (cell % columns)), 0),
      ),
    );
  const banks = Uint8Array.from(offsets, (offset) => bankOfBit(offset * bits));
  const grid = {
    ...plain,
    texts: undefined,
    offsets,
    banks,
    unswizzled: entry.mode === 'INTER' ? undefined : unswizzled,
  };
  const place = (row: number, column: number): string => {
    const cell = row * columns + column;
    return `At offset ${offsets[cell]} (${unswizzled[cell]} before the swizzle): byte ${Math.floor((offsets[cell] * bits) / 8)}, bank ${banks[cell]}.`;
  };
  return sheetOf(entry.name, [{ name: 'tile', grid, place }], 0, [
    `Drawn for a tile that starts at a multiple of ${(rows * columns * bits) / 8} bytes.`,
  ]);
}
