import { addLanes } from '../../algebra/lanes.ts';
import { type Access, type Instruction, isAfterSkip } from '../../machine/trace.ts';
import type { Buffer } from '../../tensor/buffer.ts';
import type { Excerpts } from './excerpts.ts';
import type { Pattern } from './pattern.ts';
import { areUnrolled } from './unrolling.ts';
import type { Judge, Verdict } from './verdict.ts';

// When a thread's neighbouring loads, or stores, become one vector. The rule was read off the SASS of nvcc 13.0, and
// test/analysis/access/merging.cu has its cases. Two passes merge:
// - ptxas, where it can prove the alignment. It takes up to four elements of two bytes or more, and also three loads of
//   four. It moves no load past a shared store, and no store past any other shared access.
// - NVVM, only for an array that is declared with the vector's alignment. It takes any elements, and sees that
//   different arrays do not overlap.
// Neither merges volatile accesses, nor across a barrier, a branch, or the rounds of a loop that is not unrolled.

const VECTOR_BYTES = [16, 8, 4, 2];

export interface Merged extends Verdict {
  readonly bytes: number;
  /** For each vector, one of the accesses that make it up, moved to its start. */
  readonly instructions: Instruction[];
  /** How many of those accesses there are in all. */
  readonly parts: number;
}

/** The instructions that could be merged if their addresses fit, by their base address. */
type Neighbours = Map<number, Instruction>;

interface Issued {
  readonly access: Access;
  readonly instruction: Instruction;
}

const isNarrow = ({ op, bytes, unknown, isVolatile }: Access): boolean =>
  (op === 'ld' || op === 'st') && bytes < 16 && !unknown && !isVolatile;
const isDeclaredFor = ({ declared }: Buffer, bytes: number): boolean => (declared?.alignment ?? 0) >= bytes;

/** Where each static array starts, in bytes: they lie in the order of their declarations, each at its own alignment. */
function startsOf(buffers: readonly Buffer[]): Map<Buffer, number> {
  const starts = new Map<Buffer, number>();
  let next = 0;
  for (const buffer of buffers.toSorted((a, b) => a.address - b.address)) {
    const { declared } = buffer;
    if (!declared || declared.isDynamic) continue;
    starts.set(buffer, Math.ceil(next / declared.alignment) * declared.alignment);
    next = (starts.get(buffer) ?? 0) + buffer.bits / 8;
  }
  return starts;
}

/** Takes the instructions in the order in which they ran, and ends a group at whatever the compiler does not move them past. */
function neighboursOf(judge: Judge, issued: readonly Issued[]): Map<Instruction, Neighbours> {
  const found = new Map<Instruction, Neighbours>();
  let open: { readonly access: Access; readonly pattern: Pattern; readonly neighbours: Neighbours }[] = [];
  issued.forEach(({ access, instruction }, i) => {
    const { op, bytes, pointer } = access;
    const { buffer } = pointer;
    const { pattern, base } = judge.patterns.of(instruction);
    const isAlike = (group: (typeof open)[number]): boolean =>
      group.pattern === pattern && group.access.pointer.buffer === buffer && group.access.bytes === bytes;
    const passes = (group: (typeof open)[number]): boolean => {
      const other = group.access.pointer.buffer;
      if (op === group.access.op && (op === 'ld' || isAlike(group))) return true;
      return isDeclaredFor(other, 2 * group.access.bytes) && (other !== buffer || isAlike(group));
    };
    if (instruction.stretch !== issued[i - 1]?.instruction.stretch) open = [];
    else if (buffer.space === 'shared') open = open.filter(passes);
    if (!isNarrow(access) || pattern.alignment < 16 * bytes) return;
    let group = open.find((other) => other.access.op === op && isAlike(other));
    if (!group) open.push((group = { access, pattern, neighbours: new Map() }));
    found.set(instruction, group.neighbours.set(base, instruction));
  });
  return found;
}

function mergedIn(judge: Judge, accesses: readonly Access[], excerpts?: Excerpts): [Access, Merged][] {
  if (!accesses.some(isNarrow)) return [];
  const issued = accesses
    .flatMap((access) => access.instructions.map((instruction) => ({ access, instruction })))
    .sort((a, b) => a.instruction.stretch - b.instruction.stretch || a.instruction.time - b.instruction.time);
  const groups = neighboursOf(judge, issued);
  const starts = startsOf([...new Set(accesses.map(({ pointer }) => pointer.buffer))]);

  const asVectors = (access: Access, bytes: number): Merged | undefined => {
    const { buffer } = access.pointer;
    const [elements, isShared] = [bytes / access.bytes, buffer.space === 'shared'];
    const isByPtxas = isShared && !isDeclaredFor(buffer, bytes);
    if (elements < 2 || bytes > (access.widestVector ?? bytes) || (starts.get(buffer) ?? 0) % bytes !== 0)
      return undefined;
    if (isByPtxas && (elements > 4 || access.bytes < 2)) return undefined;
    const needed = isShared && access.op === 'ld' && elements === 4 ? 3 : elements;
    const vectors = new Map<Instruction, Instruction>();
    let parts = 0;
    for (const instruction of access.instructions) {
      const { pattern, base } = judge.patterns.of(instruction);
      const start = base - (base % (8 * bytes));
      const isAligned = pattern.alignment >= 8 * bytes && (instruction.shift ?? 0) % (8 * bytes) === 0;
      const neighbours = isAligned ? groups.get(instruction) : undefined;
      const members = Array.from(
        { length: elements },
        (_, i) => neighbours?.get(start + 8 * i * access.bytes) ?? [],
      ).flat();
      if (members.length < needed && isAfterSkip(instruction.round)) continue;
      if (members.length < needed) return undefined;
      const [first] = members;
      if (vectors.has(first)) continue;
      if (excerpts && !members.every(({ round }) => areUnrolled(excerpts, first.round, round))) return undefined;
      const offset = judge.patterns.of(first).base - start;
      vectors.set(first, offset === 0 ? first : { ...first, at: addLanes(first.at, -offset) });
      parts += members.length;
    }
    const instructions = [...vectors.values()];
    const verdict = judge.verdict({ op: access.op, bytes }, buffer.space, instructions);
    return verdict && { ...verdict, bytes, instructions, parts };
  };

  return accesses.filter(isNarrow).flatMap((access): [Access, Merged][] => {
    for (const bytes of VECTOR_BYTES) {
      const merged = asVectors(access, bytes);
      if (merged) return [[access, merged]];
    }
    return [];
  });
}

/** The cost of the widest vector, for each access of one launch whose instructions all become part of one. Without the text, every loop is taken to be unrolled. */
export function mergedCosts(judge: Judge, accesses: readonly Access[], excerpts?: Excerpts): Map<Access, Merged> {
  const inSpace = (space: string): Access[] => accesses.filter(({ pointer }) => pointer.buffer.space === space);
  return new Map([...mergedIn(judge, inSpace('shared'), excerpts), ...mergedIn(judge, inSpace('global'))]);
}
