import { laneOf } from '../../algebra/lanes.ts';
import { allDefinitions, findOperation } from '../../atoms/catalogue/catalogue.ts';
import type { CopyOperation } from '../../atoms/catalogue/operation.ts';
import { type DecodedMma, decodeInstructionDescriptor } from '../../atoms/tmem/instruction-descriptor.ts';
import { requireArithmetic } from '../../machine/instructions/descriptor-matrix.ts';
import { eachThread } from '../../machine/instructions/issue.ts';
import { registerFile } from '../../machine/instructions/load-store.ts';
import { slotAt } from '../../machine/instructions/slot.ts';
import { copyToTmem, moveTmem } from '../../machine/instructions/tcgen05-copy.ts';
import { runTcgen05Mmas } from '../../machine/instructions/tcgen05-mma.ts';
import {
  allocateTensorMemory,
  commitTcgen05,
  freeTensorMemory,
  tmemStart,
} from '../../machine/instructions/tensor-memory.ts';
import { isScheduled } from '../../machine/strand.ts';
import { waitForAll } from '../../machine/threads/async-operation.ts';
import type { Slot } from '../../machine/trace.ts';
import { Unknown } from '../../machine/value.ts';
import { BOOL, CHAR, UINT } from '../../numerics/scalar-type.ts';
import type { Pointer } from '../../tensor/iterator.ts';
import { tmemBit } from '../../tensor/tmem.ts';
import { type Compile, type InstructionSet, NO_EFFECT, numbered, operandsOf, refuse } from './action.ts';
import { type Described, describedStart, noteDescriptor, operandOf } from './descriptor.ts';
import type { Registers } from './registers.ts';
import { type Instruction, type Operand, itemsOf } from './syntax.ts';

/** A thread's `[address]` in tensor memory, in bits. NaN if it is not known. */
function bitAt(r: Registers, operand: Operand, thread: number): number {
  const address = r.read(operand.kind === 'address' ? operand.items[0] : operand, UINT);
  return address instanceof Unknown ? NaN : tmemBit(laneOf(address.data, thread));
}

const tmemSlot = ({ m }: Registers): Slot[] => [slotAt(tmemStart(m, UINT), UINT.bits)];

/** The catalogue's copy that has the same qualifiers, in any order. */
function copyOf(instruction: Instruction): CopyOperation {
  const key = (parts: readonly string[]): string =>
    parts
      .filter((part) => !/^(sync|aligned)$/.test(part))
      .sort()
      .join();
  const found = allDefinitions()
    .filter(({ name }) => /_TMEM_|_UTCCP_/.test(name))
    .map(({ name }) => findOperation(name))
    .find((op) => op && key(op.ptx.split('.')) === key(instruction.parts));
  return found?.kind === 'copy' && !instruction.parts.includes('red') ? found : refuse(instruction);
}

const loadOrStore: Compile = (instruction) => {
  const [op, operands] = [copyOf(instruction), operandsOf(instruction, 2)];
  const loads = op.instruction === 'tcgen05.ld';
  const [names, address] = loads
    ? [itemsOf(operands[0]), operands[1]]
    : [itemsOf(operands[operands.length - 1]), operands[0]];
  const split = operands.length > 2 ? operands[loads ? 2 : 1] : undefined;
  if (names.length !== op.registers[loads ? 'dst' : 'src'].count) refuse(instruction);
  return (r) => {
    // The catalogue has `.16x32bx2` with its two halves side by side.
    if (split && isScheduled(r.m) && r.number(split) !== names.length * (op.ptx.includes('pack') ? 2 : 1))
      refuse(instruction);
    const [tmem, registers] = [tmemSlot(r), names.map((name) => r.slot(name, UINT.bits))];
    r.m.recorder.flow({ label: op.instruction, from: loads ? tmem : registers, to: loads ? registers : tmem });
    const file = loads ? registerFile(r.m, UINT, names.length) : r.pack(names, UINT);
    moveTmem(r.m, op, (thread) => bitAt(r, address, thread), { buffer: file.buffer, place: (bit) => bit });
    if (loads) r.unpack(names, file);
  };
};

const copy: Compile = (instruction) => {
  const [op, [target, operand]] = [copyOf(instruction), operandsOf(instruction, 2)];
  const source: Described = { operand, name: 'the source', family: 'UMMA', major: 'K', type: CHAR };
  return (r) => {
    r.m.recorder.flow({ label: op.instruction, from: noteDescriptor(r, source), to: tmemSlot(r) });
    if (isScheduled(r.m))
      eachThread(r.m, (thread) => copyToTmem(r.m, op, describedStart(r, source, thread), bitAt(r, target, thread)));
  };
};

/** `[d], a or [a], b, [[metadata]], descriptor, [{lanes to leave out}], [[A's factors], [B's factors]], accumulate, [shift]` */
const multiply: Compile = (instruction) => {
  const { parts } = instruction;
  const sparse = parts.includes('sp');
  const [sums, left, right, ...others] = operandsOf(instruction, sparse ? 6 : 5);
  const [descriptor, ...rest] = others.slice(Number(sparse));
  const [factors, masks] = ['address', 'vector'].map((wanted) => rest.filter(({ kind }) => kind === wanted));
  const [accumulate = refuse(instruction), shift] = rest.filter(({ kind }) => kind !== 'address' && kind !== 'vector');
  const [aInTmem, ctas] = [left.kind === 'address', numbered(instruction, /^cta_group::(2)$/) ? 2 : 1] as const;
  const decode = (r: Registers, bits: number): DecodedMma | undefined =>
    Number.isNaN(bits)
      ? undefined
      : decodeInstructionDescriptor(bits, { parts, ctas, aInTmem, sparse, shift: shift && r.number(shift) });
  const issue = (r: Registers, thread: number): void => {
    const { op, factorBytes } = decode(r, laneOf(r.lanes(descriptor), thread)) ?? refuse(instruction);
    if (masks.some((mask) => itemsOf(mask).some((word) => r.number(word) !== 0))) refuse(instruction);
    requireArithmetic(op);
    r.m.charge((op.shape[0] * op.shape[1]) / 128);
    const inTmem = (operand: Operand): Pointer => tmemStart(r.m, UINT).with({ at: bitAt(r, operand, thread) });
    runTcgen05Mmas(r.m, op, [
      {
        a: aInTmem ? inTmem(left) : describedStart(r, operandOf(op, 'a', left), thread),
        b: describedStart(r, operandOf(op, 'b', right), thread),
        c: inTmem(sums),
        accumulate: r.number(accumulate, BOOL),
        scaleFactors: factors.map((operand, side) => bitAt(r, operand, thread) + 8 * factorBytes[side]),
      },
    ]);
  };
  return (r) => {
    const op = decode(r, r.number(descriptor))?.op;
    const [a, b] = (['a', 'b'] as const).map((side): Described => {
      const operand = side === 'a' ? left : right;
      return op
        ? operandOf(op, side, operand)
        : { operand, name: side.toUpperCase(), family: 'UMMA', major: 'K', type: CHAR };
    });
    const from = [...(aInTmem ? tmemSlot(r) : noteDescriptor(r, a)), ...noteDescriptor(r, b), ...tmemSlot(r)];
    r.m.recorder.flow({ label: 'tcgen05.mma', isMma: true, operation: op, from, to: tmemSlot(r) });
    if (isScheduled(r.m)) eachThread(r.m, (thread) => issue(r, thread));
  };
};

const commit: Compile = (instruction) => {
  const [barrier, mask] = operandsOf(instruction, 1);
  return (r) => (isScheduled(r.m) ? commitTcgen05(r.m, r.pointer(barrier), mask && r.number(mask)) : undefined);
};

export const TCGEN05_INSTRUCTIONS: InstructionSet = {
  'tcgen05.alloc': (instruction) => {
    const [result, columns] = operandsOf(instruction, 2);
    return (r) => allocateTensorMemory(r.m, r.number(columns), r.pointer(result));
  },
  'tcgen05.dealloc': (instruction) => {
    const [address, columns] = operandsOf(instruction, 2);
    return (r) => freeTensorMemory(r.m, r.number(address), r.number(columns));
  },
  'tcgen05.ld': loadOrStore,
  'tcgen05.st': loadOrStore,
  'tcgen05.cp': copy,
  'tcgen05.mma': multiply,
  'tcgen05.commit': commit,
  'tcgen05.relinquish_alloc_permit': NO_EFFECT,
  'tcgen05.fence': NO_EFFECT,
  'tcgen05.wait':
    ({ opcode }) =>
    (r) =>
      opcode.includes('wait::st') ? waitForAll(r.m, 'tcgen05.st') : undefined,
};
