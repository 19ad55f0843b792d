import { shapeIn } from '../../atoms/catalogue/ptx-mma.ts';
import { type WmmaShape, wmmaBlocks, wmmaOperation } from '../../atoms/wmma.ts';
import { DOUBLE, HALF, type ScalarType, UINT } from '../../numerics/scalar-type.ts';
import { loseAccess, registerFile } from '../../machine/instructions/load-store.ts';
import { moveWmma, multiplyWmma } from '../../machine/instructions/wmma.ts';
import { Unknown } from '../../machine/value.ts';
import { type Compile, type InstructionSet, operandsOf, qualifier, refuse, typeAt } from './action.ts';
import { spaceOf } from './memory.ts';
import { type Instruction, itemsOf } from './syntax.ts';

function shapeOf(instruction: Instruction): WmmaShape {
  const [m, n, k = refuse(instruction)] = shapeIn(instruction.parts);
  return [m, n, k];
}

const wordOf = (type: ScalarType): ScalarType => (type === DOUBLE ? DOUBLE : UINT);

const move: Compile = (instruction) => {
  const [loads, isRowMajor] = ['load', 'row'].map((name) => instruction.parts.includes(name));
  const [first, second, given] = operandsOf(instruction, 2);
  const [names, address] = loads ? [itemsOf(first), second] : [itemsOf(second), first];
  const fragment = {
    use: qualifier(instruction, ['a', 'b']) ?? 'c',
    shape: shapeOf(instruction),
    type: typeAt(instruction, 0).element,
  } as const;
  const [{ run, blocks, copies }, word, [m, n, k]] = [wmmaBlocks(fragment), wordOf(fragment.type), fragment.shape];
  if (names.length * word.bits !== run * blocks.length * copies * fragment.type.bits) refuse(instruction);
  const dense = { a: [m, k], b: [k, n], c: [m, n] }[fragment.use][Number(isRowMajor)];
  return (r) => {
    const [memory, step] = [r.address(address), given && r.read(given, UINT)];
    if (memory instanceof Unknown) {
      loseAccess(r.m, { op: loads ? 'ld' : 'st', bytes: 0 }, spaceOf(instruction), memory);
      return loads ? names.forEach((name) => r.set(name, memory)) : undefined;
    }
    const registers = loads ? registerFile(r.m, word, names.length) : r.pack(names, word);
    const stride = step instanceof Unknown ? step : (step?.data ?? dense);
    moveWmma(r.m, { fragment, loads, registers, memory, stride, isRowMajor });
    if (loads) r.unpack(names, registers);
  };
};

/** The types are those of D, A, B and C, or for `half` only those of D and C. */
const multiply: Compile = (instruction) => {
  const { types, parts } = instruction;
  const [d, c] = [typeAt(instruction, 0).element, typeAt(instruction, -1).element];
  const a = types.length > 2 ? types[1].element : HALF;
  const bitwise = qualifier(instruction, ['xor', 'and']);
  const arithmetic = bitwise ? (`${bitwise}-popcount` as const) : parts.includes('satfinite') ? 'saturate' : 'multiply';
  const [op, word] = [wmmaOperation(shapeOf(instruction), { d, a, b: a, c }, arithmetic), wordOf(d)];
  const [results, ...inputs] = operandsOf(instruction, 4).map(itemsOf);
  return (r) => {
    const [[x, y, sums], file] = [inputs.map((names) => r.pack(names, word)), registerFile(r.m, word, results.length)];
    multiplyWmma(r.m, op, { d: file, a: x, b: y, c: sums });
    r.unpack(results, file);
  };
};

export const WMMA_INSTRUCTIONS: InstructionSet = { 'wmma.load': move, 'wmma.store': move, 'wmma.mma': multiply };
