import { evaluator, sizeOf } from '../../algebra/evaluator.ts';
import { count } from '../../algebra/format.ts';
import type { Layout } from '../../algebra/layout.ts';
import type { CopyOperation, MmaOperation, Operation } from '../../atoms/catalogue/operation.ts';
import { sparseGroup } from '../../atoms/sparse.ts';
import { probedPtx } from '../../protocol/probing.ts';
import type { ProbedAtom, ProbedOperand } from '../../protocol/replies.ts';
import { WARP } from '../../tensor/hardware.ts';
import { selectorsOf, threadsOf, valuesOf } from './source.ts';

/** Stands for D's slot in a triple about metadata, with the sparsity selector added. */
export const METADATA_MARK = 0x8000;

type Triple = readonly [number, number, number];
type Recovered = { readonly operands: ProbedOperand[]; readonly fault?: string };

const range = (length: number): number[] => Array.from({ length }, (_, i) => i);

/** Sets of numbers that are joined one pair at a time. */
class Classes {
  private readonly parents: Int32Array;

  constructor(members: number) {
    this.parents = new Int32Array(members).map((_parent, member) => member);
  }

  of(member: number): number {
    let root = member;
    while (this.parents[root] < root) root = this.parents[root];
    this.parents[member] = root;
    return root;
  }

  join(a: number, b: number): void {
    const [first, second] = [this.of(a), this.of(b)];
    this.parents[Math.max(first, second)] = Math.min(first, second);
  }
}

/** By `thread * values + value`. */
function catalogued(layout: Layout, threads: number, values: number, step = 1): number[] {
  const indexOf = evaluator(layout);
  return range(threads * values).map((slot) => indexOf(Math.floor(slot / values) + threads * step * (slot % values)));
}

/** The element that PTX puts in each slot of a tile, for the descriptor that the probe writes. */
function inSharedMemory(op: MmaOperation, operand: 'a' | 'b', rows: number): number[] {
  const perLine = 128 / op.elements[operand].bits;
  const group = operand === 'a' && op.sparsity ? sparseGroup(op) : 1;
  const kept = Math.ceil(group / 2);
  const cores = operand === 'b' && op.sparsity ? 4 : 2;
  return range(valuesOf(op, operand)).map((slot) => {
    const stored = Math.floor(slot / group) * kept + (slot % kept);
    const [inLine, line, core] = [stored % perLine, Math.floor(stored / perLine) % 8, Math.floor(stored / perLine / 8)];
    const [row, inCore] = op.majors?.[operand] === 'MN' ? [inLine, line] : [line, inLine];
    const column = perLine * (core % cores) + inCore;
    const k = Math.floor(column / kept) * group + (column % kept) + (slot % group < kept ? 0 : kept);
    return 8 * Math.floor(core / cores) + row + rows * k;
  });
}

/** Each triple says which nibble places a slot of A. `inA` has the element that was found in each such slot. */
function recoverMetadata(op: MmaOperation, inA: readonly number[], triples: readonly Triple[]): Recovered {
  if (!op.sparsity?.layout) return { operands: [] };
  const NIBBLES = 8;
  const [[rows, , depth], group, selectors] = [op.shape, sparseGroup(op), selectorsOf(op)];
  const cell = (index: number): number => (index % rows) + rows * Math.floor(index / rows / group);
  const expected = catalogued(op.sparsity.layout, threadsOf(op), NIBBLES, group).map(cell);
  const placed = expected.map((): number[] => []);
  for (const [slot, nibble] of triples) placed[nibble]?.push(cell(inA[slot]));
  const found = placed.map((cells) => (cells.length === group && new Set(cells).size === 1 ? cells[0] : -1));
  const selectorOf = (nibble: number): number => Math.floor(nibble / NIBBLES / 2) % selectors;
  return {
    operands: [{ name: 'E', rows, columns: depth / group, values: NIBBLES, expected, found }],
    fault: triples.every(([, nibble, mark]) => mark === METADATA_MARK + selectorOf(nibble))
      ? undefined
      : 'the sparsity selector does not choose between lanes 0 and 1 of each four and lanes 2 and 3',
  };
}

/** Volta's instruction is four separate products, so the atom is the lanes that have to do with lane 0. */
function firstProduct(op: MmaOperation, triples: readonly Triple[]): { lanes: number[]; triples: readonly Triple[] } {
  if (threadsOf(op) > WARP) return { lanes: range(threadsOf(op)), triples };
  const values = (['a', 'b', 'd'] as const).map((operand) => valuesOf(op, operand));
  const lanesIn = (triple: Triple): number[] => triple.map((slot, i) => Math.floor(slot / values[i]));
  const together = new Classes(WARP);
  for (const [a, b, d] of triples.map(lanesIn)) for (const lane of [a, b]) together.join(lane, d);
  const lanes = range(WARP).filter((lane) => together.of(lane) === 0);
  const renumbered = (slot: number, i: number): number =>
    lanes.indexOf(Math.floor(slot / values[i])) * values[i] + (slot % values[i]);
  const own = triples.filter((triple) => lanes.includes(lanesIn(triple)[0]));
  return { lanes, triples: own.map(([a, b, d]) => [renumbered(a, 0), renumbered(b, 1), renumbered(d, 2)]) };
}

/**
 * A triple says that D's slot adds up the product of A's slot and B's. So A's and D's are in one row, B's and D's in one
 * column, and A's and B's at one k. Registers do not show how rows, columns and ks are numbered: any numbering gives
 * the same product. Each takes its number from an address in shared memory if it has an element there, and otherwise
 * from the catalogue's entry for one of its elements. All the other elements then follow from the hardware.
 */
function recoverMma(op: MmaOperation, all: readonly Triple[]): Recovered {
  const { lanes, triples } = firstProduct(
    op,
    all.filter(([, , d]) => d < METADATA_MARK),
  );
  const threads = sizeOf(op.thrId);
  const wanted = range(threads).map(evaluator(op.thrId));
  if (String(lanes) !== String(wanted))
    return {
      operands: [],
      fault: `the lanes that work together are ${lanes.join(', ')}, and the catalogue has ${wanted.join(', ')}`,
    };

  const SLOTS = 2 ** 16;
  const parts = (
    [
      ['a', 0, 2],
      ['b', 1, 2],
      ['d', 0, 1],
    ] as const
  ).map(([operand, ...modes], i) => {
    const [rows, columns] = modes.map((mode) => op.shape[mode]);
    const values = valuesOf(op, operand);
    const isShared = operand !== 'd' && op.sources[operand] === 'smem';
    const expected = isShared
      ? inSharedMemory(op, operand, rows)
      : catalogued(op[operand === 'd' ? 'c' : operand], threads, values);
    return { name: 'ABC'[i], first: i * SLOTS, modes, rows, columns, values, isShared, expected };
  });
  const [m, n, k] = range(3).map(() => new Classes(3 * SLOTS));
  for (const [a, b, d] of triples) {
    m.join(a, 2 * SLOTS + d);
    n.join(SLOTS + b, 2 * SLOTS + d);
    k.join(a, SLOTS + b);
  }
  const classes = [m, n, k];
  const numbers = classes.map(() => new Map<number, number>());
  for (const { first, modes, rows, expected } of parts
    .toReversed()
    .sort((x, y) => Number(y.isShared) - Number(x.isShared)))
    for (const [slot, index] of expected.entries())
      for (const [i, mode] of modes.entries()) {
        const root = classes[mode].of(first + slot);
        if (!numbers[mode].has(root)) numbers[mode].set(root, i === 0 ? index % rows : Math.floor(index / rows));
      }

  const recovered = parts.map(({ first, modes, isShared, ...operand }, i) => {
    const seen = new Uint8Array(SLOTS);
    for (const triple of triples) seen[triple[i]] = 1;
    const found = operand.expected.map((_index, slot) => {
      const [row, column] = modes.map((mode) => numbers[mode].get(classes[mode].of(first + slot)) ?? 0);
      return seen[slot] ? row + operand.rows * column : -1;
    });
    return { isShared, operand: { ...operand, found } };
  });
  const products = op.shape[0] * op.shape[1] * op.shape[2];
  const misread = recovered.find(({ isShared, operand }) => isShared && mismatches(operand) > 0);
  const metadata = recoverMetadata(
    op,
    recovered[0].operand.found,
    all.filter(([, , d]) => d >= METADATA_MARK),
  );
  return {
    operands: [...recovered.flatMap(({ isShared, operand }) => (isShared ? [] : [operand])), ...metadata.operands],
    fault:
      triples.length !== products
        ? `the instruction formed ${triples.length} products, and its shape has ${products}`
        : misread
          ? `the instruction did not read ${misread.operand.name} from shared memory as its descriptor says`
          : metadata.fault,
  };
}

/** The tile has a row for each lane that gives an address. Nothing here takes a number from the catalogue. */
function recoverCopy(op: CopyOperation, triples: readonly Triple[]): Recovered {
  const [BITS, COLUMNS] = [16, 8];
  const [rows, values] = [8 * (op.matrices ?? 1), 2 * (op.matrices ?? 1)];
  const [memory, registers] = op.instruction === 'ldmatrix' ? [op.src, op.dst] : [op.dst, op.src];
  const inMemory = catalogued(memory, WARP, COLUMNS, BITS);
  const cell = (lane: number, element: number): number => (lane < rows ? lane + rows * element : -1);
  const expected = catalogued(registers, WARP, values, BITS).map((bit) => {
    const slot = inMemory.indexOf(bit);
    return slot < 0 ? -1 : cell(Math.floor(slot / COLUMNS), slot % COLUMNS);
  });
  const found = expected.map(() => -1);
  for (const [slot, lane, element] of triples) if (slot < found.length) found[slot] = cell(lane, element);
  return {
    operands: [{ name: 'Registers', rows, columns: COLUMNS, values, expected, found }],
    fault:
      triples.length === found.length
        ? undefined
        : `the instruction moved ${triples.length} elements, and its registers hold ${found.length}`,
  };
}

function mismatches({ found, expected }: ProbedOperand): number {
  return found.filter((index, slot) => index < 0 || index !== expected[slot]).length;
}

/** `numbers` is what the probe's program wrote. */
export function recover(op: Operation, numbers: ArrayLike<number>): ProbedAtom {
  const triples = range(numbers.length / 3).map((i): Triple => [
    numbers[3 * i],
    numbers[3 * i + 1],
    numbers[3 * i + 2],
  ]);
  const { operands, fault } = op.kind === 'mma' ? recoverMma(op, triples) : recoverCopy(op, triples);
  const wrong = operands.flatMap((operand) =>
    mismatches(operand) > 0 ? [`${count(mismatches(operand), 'element')} of ${operand.name}`] : [],
  );
  const note = fault ?? (wrong.length > 0 ? `the GPU differs in ${wrong.join(' and ')}` : undefined);
  const ptx = probedPtx(op);
  const respelled = ptx === op.ptx ? undefined : `it was run with no .kind, as ${ptx}`;
  return { name: op.name, ptx, agreement: note ? 'different' : 'equal', operands, note: note ?? respelled };
}
