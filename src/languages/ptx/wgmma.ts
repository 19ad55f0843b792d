import { valueOf } from '../../algebra/int.ts';
import type { Lanes } from '../../algebra/lanes.ts';
import { size } from '../../algebra/measure.ts';
import { findOperation } from '../../atoms/catalogue/catalogue.ts';
import { GMMA_SCALE_IN, majorValue } from '../../atoms/catalogue/enumeration.ts';
import type { MmaOperation } from '../../atoms/catalogue/operation.ts';
import { elementNamed, shapeIn, shapeName } from '../../atoms/catalogue/ptx-mma.ts';
import { wgmmaDepth, wgmmaName, wgmmaTransposes } from '../../atoms/catalogue/warpgroup-mma.ts';
import { requireArithmetic } from '../../machine/instructions/descriptor-matrix.ts';
import { sideBySide } from '../../machine/instructions/mma.ts';
import { slotAt } from '../../machine/instructions/slot.ts';
import { WARPGROUP, requireWarpgroups, runWgmma } from '../../machine/instructions/wgmma.ts';
import { spill } from '../../machine/memory.ts';
import { isScheduled } from '../../machine/strand.ts';
import type { Slot } from '../../machine/trace.ts';
import { Cell, Unknown } from '../../machine/value.ts';
import { BOOL, INT, UINT } from '../../numerics/scalar-type.ts';
import { Buffer } from '../../tensor/buffer.ts';
import { type Compile, type InstructionSet, operandsOf, refuse } from './action.ts';
import { describedStart, noteDescriptor, operandOf } from './descriptor.ts';
import { selected } from './mma.ts';
import type { Registers } from './registers.ts';
import { type Operand, itemsOf } from './syntax.ts';

/** The registers by their buffers. A variable is given one, since only a buffer's accesses are checked. */
function arraysOf(r: Registers, operands: readonly Operand[]): { buffer: Buffer; places: Lanes[] }[] {
  const slots = operands.map((operand) => {
    const slot = r.slot(operand, 32);
    return slot.home instanceof Cell && operand.kind === 'argument' ? slotAt(spill(r.m, slot.home), 32) : slot;
  });
  return [...new Set(slots.map(({ home }) => home))]
    .filter((home) => home instanceof Buffer)
    .map((buffer) => ({ buffer, places: slots.flatMap(({ home, at }) => (home === buffer ? [at] : [])) }));
}

/** `d, a, b, [metadata, selector], accumulate, [sign of A, sign of B], [[transpose A], transpose B]` */
const multiply: Compile = (instruction) => {
  const { parts, types } = instruction;
  const [sum, a, b] = [0, 1, 2].map((i) => elementNamed(types.at(i)?.name) ?? refuse(instruction));
  const [[m, n, k], sparse] = [shapeIn(parts), parts.includes('sp')];
  const [sums, left, right, ...rest] = operandsOf(instruction, sparse ? 6 : 4);
  const [accumulate, ...immediates] = rest.slice(sparse ? 2 : 0);
  const form = { n, a, b, sum, sparse, aInRegisters: left.kind === 'vector', saturates: parts.includes('satfinite') };
  const transposes = wgmmaTransposes(a) ? (form.aInRegisters ? 1 : 2) : 0;
  if (m !== 64 || k !== wgmmaDepth(form) || immediates.length !== (sum === 'S32' ? 0 : 2) + transposes)
    refuse(instruction);
  const operationFor = (r: Registers): MmaOperation => {
    const numbers = immediates.map((operand) => r.number(operand, INT));
    const signs = numbers.slice(0, 2).map((sign) => GMMA_SCALE_IN.enumerators[sign < 0 ? 'Neg' : 'One']);
    const majors =
      transposes > 0 ? [0, ...numbers.slice(2)].slice(-2).map((flag) => majorValue(flag ? 'MN' : 'K')) : [];
    const op = numbers.some(Number.isNaN) ? undefined : findOperation(wgmmaName(form), [...majors, ...signs]);
    return op?.kind === 'mma' && op.registers.c.count === itemsOf(sums).length ? op : refuse(instruction);
  };
  return (r) => {
    const op = operationFor(r);
    const work = (op.shape[0] * op.shape[1]) / WARPGROUP;
    const [x, y] = [operandOf(op, 'a', left), operandOf(op, 'b', right)];
    if (r.m.uncertainty === undefined) requireWarpgroups(r.m, 'wgmma');
    const slots = (operand: Operand): Slot[] => itemsOf(operand).map((register) => r.slot(register, UINT.bits));
    const [to, factors] = [
      slots(sums),
      [...(form.aInRegisters ? slots(left) : noteDescriptor(r, x)), ...noteDescriptor(r, y)],
    ];
    r.m.recorder.flow({
      label: `wgmma ${shapeName(op.shape)}`,
      isMma: true,
      operation: op,
      from: [...factors, ...to],
      to,
    });
    if (!isScheduled(r.m)) {
      r.m.unspent += work;
      const unknown = new Unknown(
        `what the MMA on line ${r.m.span.line} gives is worked out only when the kernel is executed`,
      );
      return itemsOf(sums).forEach((register) => r.set(register, unknown));
    }
    requireArithmetic(op, true);
    r.m.charge(work);
    const file = r.pack(itemsOf(sums), op.registers.c.type);
    runWgmma(r.m, op, {
      a: form.aInRegisters
        ? sideBySide(r.pack(itemsOf(left), UINT), valueOf(size(op.a, 1)), op.types.a.bits)
        : (_, thread) => describedStart(r, x, thread),
      b: (_, thread) => describedStart(r, y, thread),
      c: sideBySide(file, valueOf(size(op.c, 1)), op.types.c.bits),
      metadata: sparse
        ? selected(r, rest[0], (lane) => (k === 64 ? lane : 2 * r.number(rest[1]) + (lane % 2)))
        : undefined,
      homes: arraysOf(r, itemsOf(sums)),
      tiles: [1, 1, 1],
      accumulate: r.lanes(accumulate, BOOL),
    });
    r.unpack(itemsOf(sums), file);
  };
};

export const WGMMA_INSTRUCTIONS: InstructionSet = { 'wgmma.mma_async': multiply };
