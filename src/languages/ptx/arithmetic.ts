import { DOUBLE, FLOAT, type ScalarType, signedOfBits, unsignedOfBits } from '../../numerics/scalar-type.ts';
import { Pointer } from '../../tensor/iterator.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { convert, truth } from '../../machine/conversion.ts';
import { either, select } from '../../machine/merge.ts';
import { operate } from '../../machine/operators.ts';
import { Unsupported } from '../../machine/signals.ts';
import { Unknown, type Value } from '../../machine/value.ts';
import type { Registers } from './registers.ts';
import type { PtxInstruction } from './syntax.ts';

// The integer instructions that hand-written PTX uses to make its addresses and predicates.

export function typeNamed(suffix = ''): ScalarType {
  const [, kind, bits] = /^([bus])(8|16|32|64)$/.exec(suffix) ?? [];
  const type =
    suffix === 'f32'
      ? FLOAT
      : suffix === 'f64'
        ? DOUBLE
        : kind && (kind === 's' ? signedOfBits : unsignedOfBits)(Number(bits));
  if (!type) throw new Unsupported(`the PTX type \`.${suffix}\` is not modelled`);
  return type;
}

const OPERATORS = {
  add: '+',
  sub: '-',
  mul: '*',
  and: '&',
  or: '|',
  xor: '^',
  eq: '==',
  ne: '!=',
  lt: '<',
  le: '<=',
  gt: '>',
  ge: '>=',
} as const;

const INTEGER = '[bus](?:16|32|64)';

export const ARITHMETIC = new RegExp(
  `^(?:(?:mov|selp|add|sub|mul\\.(?:lo|wide)|and|or|xor|setp\\.(?:eq|ne|lt|le|gt|ge)|cvt\\.${INTEGER}|cvta(?:\\.to)?\\.(?:shared(?:::cta)?|global))\\.${INTEGER})$`,
);

export function calculate(r: Registers, { opcode, parts, operands: [target, ...sources] }: PtxInstruction): void {
  const { m } = r;
  const given = typeNamed(parts.at(-1));
  const type = parts.includes('wide') ? typeNamed(`${given.signed ? 's' : 'u'}${2 * given.bits}`) : given;
  const [a, b, chosen] = sources.map((name): Value => {
    const value = r.get(name);
    // Shared and generic addresses are the same number here, so cvta changes nothing.
    if (value instanceof Pointer) return convert(m, convert(m, value, typeNamed('u64')), type);
    if (value instanceof Scalar && value.type.category === 'float')
      throw new Unsupported(`\`${opcode}\` on a float is not run`);
    return convert(m, convert(m, value, given), type);
  });
  if (parts[0] === 'selp') {
    const holds = truth(m, chosen ?? 0);
    const takers = holds instanceof Unknown ? undefined : m.mask.where(holds);
    return r.set(target, holds instanceof Unknown ? either(a, b, holds.reason) : takers ? select(takers, a, b) : b);
  }
  const operator = Object.entries(OPERATORS).find(([name]) => parts.includes(name))?.[1];
  if (sources.length !== (operator ? 2 : 1) || /[{|]/.test(target) || r.typeOf(target)?.category === 'float')
    throw new Unsupported(`this form of \`${opcode}\` is not run`);
  const result = operator ? operate(m, operator, a, b) : a;
  r.set(target, parts[0] === 'setp' ? result : convert(m, result, parts[0] === 'cvt' ? typeNamed(parts[1]) : type));
}
