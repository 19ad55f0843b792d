import { makeLayout } from '../../algebra/construction.ts';
import { CuteError } from '../../algebra/error.ts';
import { valueOf } from '../../algebra/int.ts';
import { laneOf } from '../../algebra/lanes.ts';
import { size } from '../../algebra/measure.ts';
import { SM_VERSIONS, architecturesOf, runsOn } from '../../atoms/catalogue/architecture.ts';
import { families, firstInstance } from '../../atoms/catalogue/family.ts';
import type { CopyOperation, MmaOperation } from '../../atoms/catalogue/operation.ts';
import { CopyAtom, type TiledCopy, makeOperandCopy, sideLayout } from '../../atoms/tiled-copy.ts';
import { OPERAND_MODES, type Operand } from '../../atoms/tiled-mma.ts';
import { type ScalarType, unsignedOfBits } from '../../numerics/scalar-type.ts';
import { WARP } from '../../tensor/hardware.ts';
import { indexer } from '../../tensor/indexer.ts';
import { sidePart } from './copy-sheet.ts';
import { type Sheet, sheetOf } from './sheet.ts';
import { type Tiling, tileExtents, tiledMmaOf } from './tiling.ts';

/** An operand of a tiled MMA, and how it lies in shared memory. */
export interface Pairing {
  readonly op: MmaOperation;
  readonly tiling: Tiling;
  readonly operand: Operand;
  /** Which of the operand's two modes is contiguous: 1 is K for A and B, and N for C. */
  readonly contiguous: 0 | 1;
}

export interface Verdict {
  readonly fits: boolean;
  /** A few words, for a list. */
  readonly brief: string;
  readonly reason: string;
  /** Absent if CuTe cannot make the tiled copy. */
  readonly copy?: TiledCopy;
}

const LETTERS = { A: 'a', B: 'b', C: 'c' } as const;

export function pairableOperands(op: MmaOperation): Operand[] {
  if (op.defect || valueOf(size(op.thrId)) < 8) return [];
  return (['A', 'B', 'C'] as const).filter((operand) => op.sources[LETTERS[operand]] === 'registers');
}

/** ldmatrix for the inputs, and stmatrix for the output. */
export function matrixCopies(operand: Operand): CopyOperation[] {
  return families()
    .filter(({ section }) => section === 'ldmatrix and stmatrix')
    .map(({ members }) => firstInstance(members[0]) as CopyOperation)
    .filter(({ instruction }) => instruction === (operand === 'C' ? 'stmatrix' : 'ldmatrix'));
}

/** An epilogue narrows the accumulators before it stores them, to the width that the instruction moves. */
export function movedType({ op, operand }: Pairing, copy: CopyOperation): ScalarType {
  return operand === 'C' ? unsignedOfBits(copy.ptx.endsWith('b8') ? 8 : 16)! : op.types[LETTERS[operand]];
}

export function modeNames(operand: Operand): [string, string] {
  const [rows, columns] = OPERAND_MODES[operand];
  return ['MNK'[rows], 'MNK'[columns]];
}

/** What rules the pair out whatever their layouts are. */
function objection({ op, operand }: Pairing, copy: CopyOperation): Verdict | undefined {
  const no = (brief: string, reason: string): Verdict => ({ fits: false, brief, reason });
  if (!SM_VERSIONS.some((version) => runsOn(op, version) && runsOn(copy, version)))
    return no(
      'other GPUs',
      `No GPU has both: the MMA needs ${architecturesOf(op).join(', ')}, and this form ${architecturesOf(copy).join(', ')}.`,
    );
  if (operand === 'C') return undefined;
  if (operand === 'A' && op.sparsity)
    return no(
      'A is sparse',
      'A sparse A is stored compressed, and its registers are those of the dense atom with half the K. Pair that atom.',
    );
  const [element, held] = [op.elements[LETTERS[operand]], op.types[LETTERS[operand]]];
  if (held.bits > 32)
    return no(
      'elements too wide',
      `ldmatrix gives a lane 32 bits of each matrix, and one ${held.name} has ${held.bits}. Use a plain copy.`,
    );
  if (copy.packedBits && (copy.packedBits !== element.bits || held.bits !== 8))
    return no(
      'other format',
      `It widens ${copy.packedBits}-bit elements to bytes, and this MMA takes ${element.name} at ${held.bits} bits each.`,
    );
  return undefined;
}

/** The first thread whose 16 bytes are not neighbours along that mode, with their coordinates. */
function brokenRow(copy: TiledCopy, rows: number, along: number): { thread: number; cells: number[][] } | undefined {
  const side = copy.op.instruction === 'ldmatrix' ? 'src' : 'dst';
  const layout = sideLayout(copy, side);
  const [threads, length, index] = [valueOf(size(layout, 0)), valueOf(size(copy[side], 1)), indexer(layout)];
  for (let first = 0; first < valueOf(size(layout, 1)); first += length) {
    for (let thread = 0; thread < Math.min(threads, WARP); thread++) {
      const places = Array.from({ length }, (_item, i) => laneOf(index(thread + threads * (first + i)), 0));
      const cells = places.map((at) => [at % rows, Math.floor(at / rows)]);
      const isRun = cells.every(
        (cell, i) => cell[along] === cells[0][along] + i && cell[1 - along] === cells[0][1 - along],
      );
      if (!isRun || cells[0][along] % length !== 0) return { thread, cells };
    }
  }
  return undefined;
}

function tiledCopyOf(pairing: Pairing, op: CopyOperation): TiledCopy | Verdict {
  const { operand, tiling } = pairing;
  const mma = tiledMmaOf(pairing.op, tiling);
  const type = movedType(pairing, op);
  const threads = valueOf(size(mma.threads));
  if (threads % WARP !== 0)
    return {
      fits: false,
      brief: 'part of a warp',
      reason: `${op.instruction} takes a whole warp, and this tiling has ${threads} threads. Use four atoms, or a multiple of four.`,
    };
  try {
    return makeOperandCopy(new CopyAtom(op, type), mma, operand);
  } catch (error) {
    if (!(error instanceof CuteError)) throw error;
    if (error.message.includes('splits each'))
      return {
        fits: false,
        brief: 'splits elements',
        reason: `It transposes ${op.ptx.includes('.b8') ? 8 : 16}-bit pieces, so it would split each ${type.bits}-bit element between lanes.`,
      };
    const extents = tileExtents(pairing.op, tiling);
    const [rows, columns] = OPERAND_MODES[operand];
    const given =
      (extents[rows] * extents[columns]) /
      (tiling.atoms[rows] * tiling.atoms[columns] * valueOf(size(pairing.op.thrId)));
    const moved = (32 * (op.matrices ?? 1)) / type.bits;
    return {
      fits: false,
      brief: 'too large',
      reason: `It moves ${moved} values for each lane at once, and each lane has ${given} of ${operand}. Take fewer matrices, or add repeats along ${modeNames(operand).join(' or ')}.`,
    };
  }
}

export function verdictOf(pairing: Pairing, op: CopyOperation): Verdict {
  const copy = objection(pairing, op) ?? tiledCopyOf(pairing, op);
  if ('fits' in copy) return copy;
  const { operand, contiguous } = pairing;
  const names = modeNames(operand);
  const rows = tileExtents(pairing.op, pairing.tiling)[OPERAND_MODES[operand][0]];
  const broken = brokenRow(copy, rows, contiguous);
  if (!broken) {
    const issues = valueOf(size(copy.threadValues, 1)) / valueOf(size(copy.ref, 1));
    const brief = issues === 1 ? '1 instruction' : `${issues} instructions`;
    return {
      fits: true,
      copy,
      brief,
      reason: `Each row that a lane addresses is 16 contiguous bytes along ${names[contiguous]}, and each register is the MMA’s. A warp issues ${brief}.`,
    };
  }
  const shown = broken.cells
    .slice(0, 4)
    .map(([row, column]) => `${operand}[${row}][${column}]`)
    .join(', ');
  const start = `Lane ${broken.thread} gives the address of 16 contiguous bytes, which would have to be ${shown}${broken.cells.length > 4 ? ' and so on' : ''}`;
  if (brokenRow(copy, rows, 1 - contiguous))
    return {
      fits: false,
      copy,
      brief: 'rows are scattered',
      reason: `${start}. Those are contiguous along neither mode. In a narrow tile CuTe compiles this all the same, and moves the wrong elements.`,
    };
  const other = names[1 - contiguous];
  return {
    fits: false,
    copy,
    brief: `needs ${other}-major`,
    reason: `${start}. Those run along ${other}, and the tile is contiguous along ${names[contiguous]}. Make it ${other}-major, or take a form ${op.transposed ? 'without' : 'with'} .trans.`,
  };
}

/** The operand's tile twice: who addresses each row, and who holds each element. */
export function pairingSheet({ op, tiling, operand }: Pairing, copy: TiledCopy): Sheet {
  const extents = tileExtents(op, tiling);
  const plan = {
    tile: makeLayout(OPERAND_MODES[operand].map((mode) => extents[mode])),
    axes: modeNames(operand),
    name: `pair ${operand}`,
  };
  const parts = (['src', 'dst'] as const).map((side) => {
    const part = sidePart(copy, side, { ...plan, held: sideLayout(copy, side) }, operand);
    return {
      ...part,
      name: part.packing ? operand : `s${operand}`,
      packing: part.packing && { ...part.packing, prefix: operand === 'C' ? 'r' : LETTERS[operand] },
    };
  });
  const notes = operand === 'C' ? [`C is drawn after a conversion to ${copy.type.bits}-bit elements.`] : [];
  return sheetOf(`${copy.op.name} for ${operand}`, parts, valueOf(size(copy.threadValues, 0)), notes);
}
