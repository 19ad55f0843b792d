import { valueOf } from '../../algebra/int.ts';
import { size } from '../../algebra/measure.ts';
import type { MmaOperand, MmaOperation } from '../../atoms/catalogue/operation.ts';
import { metadataLanes, shapeName, warpMmaOf } from '../../atoms/catalogue/ptx-mma.ts';
import { registerFile } from '../../machine/instructions/load-store.ts';
import { type FactorRegisters, multiplyRegisters, sideBySide } from '../../machine/instructions/mma.ts';
import { roleIn } from '../../machine/instructions/slot.ts';
import type { Slot } from '../../machine/trace.ts';
import { UINT } from '../../numerics/scalar-type.ts';
import { moveBits } from '../../tensor/buffer.ts';
import type { Pointer } from '../../tensor/iterator.ts';
import { type Compile, type InstructionSet, operandsOf, refuse } from './action.ts';
import type { Registers } from './registers.ts';
import { type Operand, itemsOf } from './syntax.ts';

/** Gives each lane the word that the lane `source` of its four holds, from the bit `from` on. */
export function selected(r: Registers, operand: Operand, source: (lane: number) => number, from = 0): Pointer {
  const [{ buffer: given }, file] = [r.pack([operand], UINT), registerFile(r.m, UINT, 1)];
  file.buffer.cause = given.cause;
  r.m.mask.forEach((lane) =>
    moveBits(
      { buffer: given, lane: lane - (lane % 4) + source(lane % 4), at: from },
      { buffer: file.buffer, lane, at: 0 },
      32 - from,
    ),
  );
  return file;
}

/** After C come the metadata and its selector, and then for A and for B the scale factors with their {byte, thread}. */
function extrasOf(r: Registers, op: MmaOperation, rest: readonly Operand[], side: 'a' | 'b'): Partial<FactorRegisters> {
  const { sparsity, scale, shape } = op;
  const extras: { -readonly [K in 'metadata' | 'scales']?: FactorRegisters[K] } = {};
  if (sparsity?.layout && side === 'a') {
    const [lanes, selector] = [metadataLanes(op), r.number(rest[1])];
    const file = selected(r, rest[0], (lane) => selector * lanes + (lane % lanes));
    extras.metadata = sideBySide(file, valueOf(size(sparsity.layout, 1)), sparsity.type.bits);
  }
  if (scale) {
    const [factors, choice] = rest.slice((sparsity ? 2 : 0) + (side === 'a' ? 0 : 2));
    const [byte, thread] = itemsOf(choice).map((item) => r.number(item));
    const { buffer } = selected(r, factors, (lane) => (side === 'a' ? 2 * thread + (lane % 2) : thread), 8 * byte);
    extras.scales = { buffer, places: Array.from({ length: shape[2] }, (_, k) => 8 * Math.floor(k / scale.vector)) };
  }
  return extras;
}

const multiply: Compile = (instruction) => {
  const op = warpMmaOf(instruction.parts, instruction.types) ?? refuse(instruction);
  const operands = operandsOf(instruction, 4 + (op.sparsity ? 2 : 0) + (op.scale ? 4 : 0));
  const [d, a, b, c] = operands.map(itemsOf);
  const names = { d, a, b, c };
  const sides = ['d', 'a', 'b', 'c'] as const;
  if (sides.some((side) => names[side].length !== op.registers[side].count)) refuse(instruction);
  const held = (file: Pointer, side: MmaOperand): FactorRegisters =>
    sideBySide(file, valueOf(size(op[side === 'd' ? 'c' : side], 1)), op.types[side].bits);
  const slots = (r: Registers, side: MmaOperand): Slot[] => {
    const { bits } = op.registers[side].type;
    return names[side].map((name, i): Slot => ({
      ...r.slot(name, bits),
      role:
        side === 'd'
          ? undefined
          : (thread, bit) => roleIn(op, side, thread, Math.floor((i * bits + bit) / op.types[side].bits)),
    }));
  };
  return (r) => {
    const [{ m }, [to, ...inputs]] = [r, sides.map((side) => slots(r, side))];
    const [{ mask }, from] = [m, inputs.flat()];
    m.move({
      op: 'mma',
      label: `mma ${shapeName(op.shape)}`,
      operation: op,
      homes: [...from, ...to].map(({ home }) => home),
      transfers: () => [{ mask, from, to }],
    });
    const [x, y, sum] = (['a', 'b', 'c'] as const).map((side) =>
      held(r.pack(names[side], op.registers[side].type), side),
    );
    const result = registerFile(m, op.registers.d.type, d.length);
    const [left, right] = (['a', 'b'] as const).map((side) => extrasOf(r, op, operands.slice(4), side));
    multiplyRegisters(m, op, {
      a: { ...x, ...left },
      b: { ...y, ...right },
      c: sum,
      d: held(result, 'd'),
      tiles: [1, 1, 1],
    });
    r.unpack(d, result);
  };
};

export const MMA_INSTRUCTIONS: InstructionSet = { mma: multiply };
