import { valueOf } from '../../algebra/int.ts';
import { size } from '../../algebra/measure.ts';
import { findOperation, isOperationTemplate, operationNames } from '../../atoms/catalogue/catalogue.ts';
import type { MmaOperand, MmaOperation } from '../../atoms/catalogue/operation.ts';
import { teamsOf } from '../../atoms/warp-mma.ts';
import { DOUBLE, UINT } from '../../numerics/scalar-type.ts';
import type { Buffer } from '../../tensor/buffer.ts';
import { type Registers as MmaRegisters, runMma } from '../../machine/instructions/mma.ts';
import { roleIn } from '../../cute/moves.ts';
import type { Slot } from '../../machine/trace.ts';
import { type Registers, scratch } from './registers.ts';
import { type PtxInstruction, vectorOf } from './syntax.ts';

const found = new Map<string, MmaOperation | undefined>();

function operationFor(opcode: string): MmaOperation | undefined {
  if (!found.has(opcode)) {
    const shape = `_${/\.m(\d+)n(\d+)k(\d+)\./.exec(opcode)?.slice(1).join('x')}_`;
    const candidates = operationNames()
      .filter((name) => name.includes(shape) && !isOperationTemplate(name))
      .map((name) => findOperation(name));
    found.set(
      opcode,
      candidates.find(
        (op): op is MmaOperation =>
          op?.kind === 'mma' && op.ptx === opcode && op.arithmetic !== 'complex' && !op.scale && !op.sparsity,
      ),
    );
  }
  return found.get(opcode);
}

/** An MMA touches no memory. Its result is worked out if the catalogue has the instruction and the inputs are known. */
export function multiply(r: Registers, { opcode, parts, operands }: PtxInstruction): void {
  const { m } = r;
  const { mask } = m;
  const op = operationFor(opcode);
  const word = parts.includes('f64') ? DOUBLE : UINT;
  const [d, a, b, c] = [0, 1, 2, 3].map((i) => vectorOf(operands[i]));
  const inputs = [
    ['a', a],
    ['b', b],
    ['c', c],
  ] as const;
  const from = inputs.flatMap(([operand, names]) =>
    names.map((name, i): Slot => ({
      ...r.slot(name, word.bits),
      role: (thread, bit) =>
        roleIn(op, operand, thread, op ? Math.floor((i * word.bits + bit) / op.types[operand].bits) : 0),
    })),
  );
  const to = d.map((name) => r.slot(name, word.bits));
  m.move({ op: 'mma', homes: [...from, ...to].map(({ home }) => home), transfers: () => [{ mask, from, to }] });

  const result = scratch(m, d.length * word.bits);
  if (!op || !teamsOf(op, mask)) return r.unpack(d, word, result, `\`${opcode}\` is not run (line ${m.span.line})`);
  const registers = (buffer: Buffer, operand: MmaOperand): MmaRegisters => {
    const count = valueOf(size(op[operand === 'd' ? 'c' : operand], 1));
    return { buffer, places: Array.from({ length: count }, (_, i) => i * op.types[operand].bits) };
  };
  const [x, y, sum] = inputs.map(([operand, names]) => registers(r.pack(names, word.bits), operand));
  const blank = [x, y, sum].find(({ buffer }) => buffer.isBlank);
  if (!blank) runMma(m, op, { a: x, b: y, c: sum, d: registers(result, 'd'), tiles: [1, 1, 1] });
  r.unpack(d, word, result, (blank?.buffer ?? result).reason);
}
