import type { Lanes } from '../../../algebra/lanes.ts';
import { findOperation, isOperationTemplate, operationNames } from '../../../atoms/catalogue/catalogue.ts';
import type { MmaOperation } from '../../../atoms/catalogue/operation.ts';
import { mmaInstruction } from '../../../atoms/warp-mma.ts';
import { DOUBLE, UINT } from '../../../numerics/scalar-type.ts';
import { WARP } from '../../../tensor/hardware.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { roleIn } from '../../runtime/library/moves.ts';
import type { Slot } from '../../runtime/trace.ts';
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
        (op): op is MmaOperation => op?.kind === 'mma' && op.ptx === opcode && op.arithmetic !== 'complex',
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
  if (!op || (op.arithmetic !== 'multiply' && op.arithmetic !== 'saturate') || mask.count % WARP !== 0)
    return r.unpack(d, word, result, `\`${opcode}\` is not run (line ${m.span.line})`);
  const values: Lanes[][] = [];
  for (const [operand, names] of inputs) {
    const [packed, type] = [r.pack(names, word.bits), op.types[operand]];
    const read = Array.from({ length: packed.bits / type.bits }, (_, i) => packed.read(type, i * type.bits, mask));
    if (read.includes(undefined)) return r.unpack(d, word, result, packed.reason);
    values.push(read.flatMap((value) => (value ? [value.data] : [])));
  }
  const type = op.types.d;
  mmaInstruction(op, mask.lanes)(values[0], values[1], values[2]).forEach((data, i) =>
    result.write(new Scalar(type, data), type.bits, i * type.bits, mask),
  );
  r.unpack(d, word, result, `\`${opcode}\` is given too few registers (line ${m.span.line})`);
}
