import { type ScalarType, UINT, ULONG, BOOL } from '../../numerics/scalar-type.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { RANK_STRIDE } from '../../machine/heap.ts';
import { Unknown } from '../../machine/value.ts';
import { type Compile, type InstructionSet, computing, operandsOf, typeAt } from './action.ts';
import { pointerTo } from './registers.ts';
import { itemsOf } from './syntax.ts';
import { bitsType, join, onNumbers, split } from './types.ts';

// Moves between registers, and arithmetic on addresses.

const move: Compile = (instruction) => {
  const [targets, sources] = operandsOf(instruction, 2).map(itemsOf);
  const { register } = typeAt(instruction, -1);
  const partOf = ({ length }: readonly unknown[]): ScalarType =>
    length > 1 ? bitsType(register.bits / length) : register;
  const types = sources.map(() => partOf(sources));
  return (r) => {
    if (targets.length === 1 && sources.length === 1) return r.set(targets[0], r.read(sources[0], register));
    const values = r.all(sources, types);
    const parts =
      values instanceof Unknown ? targets.map(() => values) : split(join(values), partOf(targets), targets.length);
    targets.forEach((target, i) => r.set(target, parts[i]));
  };
};

const mapAddress: Compile = (instruction) => {
  const { register } = typeAt(instruction, 0);
  const mapped = (address: number, rank: number): number => (address % RANK_STRIDE) + rank * RANK_STRIDE;
  return computing(instruction, [register, UINT], (values) => new Scalar(register, onNumbers(values, mapped)));
};

const rankOfAddress: Compile = (instruction) =>
  computing(
    instruction,
    [UINT],
    (values) =>
      new Scalar(
        UINT,
        onNumbers(values, (byte) => Math.floor(byte / RANK_STRIDE)),
      ),
  );

const isInSpace: Compile = (instruction) => {
  const [target, source] = operandsOf(instruction, 2);
  const space = instruction.parts[1].replace(/::.*/, '').replace('local', 'register');
  return (r) => {
    const address = r.read(source, ULONG);
    const pointer = address instanceof Unknown ? address : pointerTo(r.m, address.data);
    r.set(target, pointer instanceof Unknown ? pointer : new Scalar(BOOL, Number(pointer.buffer.space === space)));
  };
};

export const MOVES: InstructionSet = {
  mov: move,
  // Shared and generic addresses are the same number here.
  cvta: move,
  mapa: mapAddress,
  getctarank: rankOfAddress,
  isspacep: isInSpace,
  createpolicy: (instruction) => (r) => r.set(operandsOf(instruction, 1)[0], new Unknown('it is a cache policy')),
};
