import { makeLayout } from '../../algebra/construction.ts';
import { valueOf } from '../../algebra/int.ts';
import { laneOf } from '../../algebra/lanes.ts';
import { Layout, shapeOf } from '../../algebra/layout.ts';
import { cosize, size } from '../../algebra/measure.ts';
import { valueBits, warningOf } from '../../atoms/catalogue/mma-element.ts';
import type { CopyOperation } from '../../atoms/catalogue/operation.ts';
import { CopyAtom, type Side, TiledCopy, rowLength, sideLayout } from '../../atoms/tiled-copy.ts';
import { MmaAtom, OPERAND_MODES, type Operand, TiledMma, threadValueLayout, tileShape } from '../../atoms/tiled-mma.ts';
import { UINT, scalarType } from '../../numerics/scalar-type.ts';
import { WARP } from '../../tensor/hardware.ts';
import { indexer } from '../../tensor/indexer.ts';
import type { Drawing, Tab } from './drawing.ts';
import type { PictureRequest } from './picture.ts';
import { coordinateGrid, threadValueGrid } from './thread-value.ts';
import { windowOf } from './window.ts';

export const MEMORY_LABELS = { registers: '', smem: ', shared', tmem: ', TMEM' } as const;

function drawMma(mma: MmaAtom, key: string, request: PictureRequest): Drawing {
  const { op } = mma;
  const tiled = mma instanceof TiledMma ? mma : undefined;
  const extents = tiled ? tileShape(tiled).map(valueOf) : op.shape;
  const lane = indexer(op.thrId);
  const grids = (['A', 'B', 'C'] as const).map((operand: Operand) => {
    const [rows, columns] = OPERAND_MODES[operand];
    const own = { A: op.defect?.a ?? op.a, B: op.b, C: op.c }[operand];
    const type = { A: op.types.a, B: op.types.b, C: op.types.c }[operand];
    // CuTe indexes B as N×K. It is drawn as K×N, so that it stands above C.
    const tile =
      operand === 'B'
        ? new Layout([extents[2], extents[1]], [extents[1], 1])
        : makeLayout([extents[rows], extents[columns]]);
    const axes = operand === 'B' ? ['K', 'N'] : ['MNK'[rows], 'MNK'[columns]];
    const letter = operand.toLowerCase() as 'a' | 'b' | 'c';
    const label = `${operand} (${type.name}${MEMORY_LABELS[op.sources[letter]]})`;
    const inRegisters = op.sources[letter] === 'registers';
    // Every thread of a warpgroup is given the same descriptor.
    if (!inRegisters && !op.ctaGroup) return coordinateGrid(label, tile.shape, axes, `${key} ${operand}`);
    const layout = tiled ? threadValueLayout(tiled, operand) : own;
    const threadOf = tiled ? undefined : (index: number): number => laneOf(lane(index), 0);
    return threadValueGrid(
      {
        label,
        layout,
        tile,
        axes,
        threadOf,
        elements: `${key} ${operand}`,
        valueBits: inRegisters ? valueBits(op, letter) : undefined,
      },
      { ...request, origin: undefined },
    );
  });
  const threads = valueOf(tiled ? size(tiled.threads) : cosize(op.thrId));
  const notes = [
    warningOf(op),
    op.ctaGroup && 'Each T is a whole block: one of its threads issues the instruction.',
  ].filter((note) => typeof note === 'string');
  return { arrangement: 'mma', grids, threads, notes };
}

export function mmaTabs(mma: MmaAtom, key: string): Tab[] {
  const atom: Tab = {
    id: 'atom',
    label: 'Atom',
    draw: (request) => drawMma(new MmaAtom(mma.op), `${key} atom`, request),
  };
  return mma instanceof TiledMma
    ? [{ id: 'tiled', label: 'Tiled MMA', draw: (request) => drawMma(mma, key, request) }, atom]
    : [atom];
}

/** The x1 and x2 forms of ldmatrix and stmatrix read the addresses of the first 8 or 16 lanes only. */
function addressingThread(atom: CopyAtom, side: Side): ((thread: number) => number) | undefined {
  return rowLength(atom, side) === undefined
    ? undefined
    : (thread) => (thread % WARP < 8 * (atom.op.matrices ?? 4) ? thread : -1);
}

function drawCopy(atom: CopyAtom, key: string, request: PictureRequest): Drawing {
  const tiled = atom instanceof TiledCopy ? atom : undefined;
  const { op, type } = atom;
  const total = valueOf(cosize(atom.ref));
  // A matrix instruction moves rows of 128 bits.
  const columns = op.matrices === undefined ? total : Math.max(1, 128 / type.bits);
  const tile = tiled ? makeLayout(shapeOf(tiled.tiler)) : makeLayout([total / columns, columns], 'right');
  const grids = (['src', 'dst'] as const).map((side) => {
    const inRegisters = op.matrices !== undefined && rowLength(atom, side) === undefined;
    return threadValueGrid(
      {
        label: side === 'src' ? 'Source' : 'Destination',
        layout: tiled ? sideLayout(tiled, side) : atom[side],
        tile,
        axes: tiled ? tiled.axes : ['row', 'element'],
        elements: key,
        threadOf: addressingThread(atom, side),
        valueBits: inRegisters ? type.bits : undefined,
        rowLength: rowLength(atom, side),
      },
      request,
    );
  });
  const pages = tiled ? windowOf(tile.shape, request).pages : [];
  return { grids, pages, threads: valueOf(size(tiled ? tiled.threadValues : op.thrId, ...(tiled ? [0] : []))) };
}

export function copyTabs(copy: CopyAtom, key: string): Tab[] {
  const atom: Tab = {
    id: 'atom',
    label: 'Atom',
    draw: (request) => drawCopy(new CopyAtom(copy.op, copy.type), `${key} atom`, request),
  };
  return copy instanceof TiledCopy
    ? [{ id: 'tiled', label: 'Tiled copy', draw: (request) => drawCopy(copy, key, request) }, atom]
    : [atom];
}

/** An operation has no value type of its own: matrix instructions are drawn in 16-bit values, and others in words. */
export function atomOf(op: CopyOperation): CopyAtom {
  return new CopyAtom(op, op.matrices === undefined ? UINT : (scalarType('uint16_t') ?? UINT));
}
