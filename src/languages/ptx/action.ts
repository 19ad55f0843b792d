import type { Machine } from '../../machine/machine.ts';
import { Unsupported } from '../../machine/signals.ts';
import type { Step } from '../../machine/step.ts';
import { Unknown, type Value } from '../../machine/value.ts';
import type { ScalarType } from '../../numerics/scalar-type.ts';
import type { Scalar } from '../../tensor/scalar.ts';
import type { Registers } from './registers.ts';
import type { Instruction, Operand } from './syntax.ts';
import type { PtxType } from './types.ts';

/** Runs one instruction for the running threads. */
export type Action = (r: Registers) => Step<unknown>;

/** Reads an instruction's qualifiers once. */
export type Compile = (instruction: Instruction) => Action;

/** By how an opcode starts, such as `cp.async.bulk`. The longest start counts. */
export type InstructionSet = Readonly<Record<string, Compile>>;

export const NO_EFFECT: Compile = () => () => undefined;

export function refuse({ opcode }: Instruction): never {
  throw new Unsupported(`this form of the PTX instruction \`${opcode}\` is not run`);
}

export function typeAt(instruction: Instruction, index: number): PtxType {
  return instruction.types.at(index) ?? refuse(instruction);
}

/** Refuses an instruction that has fewer. */
export function operandsOf(instruction: Instruction, least: number): readonly Operand[] {
  return instruction.operands.length >= least ? instruction.operands : refuse(instruction);
}

/** The first of these qualifiers that the instruction has. */
export function qualifier<T extends string>({ parts }: Instruction, choices: readonly T[]): T | undefined {
  return choices.find((choice) => parts.includes(choice));
}

/** The number in a qualifier such as `.x4`. */
export function numbered({ parts }: Instruction, pattern: RegExp): number | undefined {
  const found = parts.map((part) => pattern.exec(part)?.[1]).find((digits) => digits !== undefined);
  return found === undefined ? undefined : Number(found);
}

/** Refuses qualifiers besides these and the types, since they would change the result. */
export function allowOnly(instruction: Instruction, known: RegExp): void {
  const { parts, types } = instruction;
  if (!parts.slice(1).every((part) => known.test(part) || types.some(({ name }) => name === part))) refuse(instruction);
}

/**
 * An instruction whose first operand is a function of the others, which have these types. `partly` tells what is known of
 * the result where one of them is not.
 */
export function computing(
  instruction: Instruction,
  types: readonly ScalarType[],
  f: (values: readonly Scalar[]) => Scalar,
  partly?: (m: Machine, values: readonly Value[]) => Value,
): Action {
  const [target, ...sources] = instruction.operands;
  if (sources.length !== types.length) refuse(instruction);
  return (r) => {
    const values = r.all(sources, types);
    if (!(values instanceof Unknown)) return r.set(target, f(values));
    const result = partly?.(
      r.m,
      sources.map((source, i) => r.read(source, types[i])),
    );
    r.set(target, result instanceof Unknown ? result : values);
  };
}
