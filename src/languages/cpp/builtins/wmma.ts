import { type WmmaShape, wmmaOperation } from '../../../atoms/wmma.ts';
import type { ScalarType } from '../../../numerics/scalar-type.ts';
import { type Call, type Definition, fn } from '../../../cute/builtin.ts';
import { loseAccess } from '../../../machine/instructions/load-store.ts';
import { moveWmma, multiplyWmma } from '../../../machine/instructions/wmma.ts';
import { UnknownOperand, Unsupported } from '../../../machine/signals.ts';
import { isScalarType } from '../../../machine/type.ts';
import { NOTHING, Unknown, type Value } from '../../../machine/value.ts';
import { contextOf } from '../compile/context.ts';

// What library/include/mma.h is written in.

function shapeOf(c: Call): WmmaShape {
  if (contextOf(c.m).arch < 75) throw new Unsupported("Volta's wmma fragments were not measured");
  return [c.index(0), c.index(1), c.index(2)];
}

function elementType(c: Call, i: number): ScalarType {
  const type = c.type(i);
  if (isScalarType(type)) return type;
  throw new Unsupported(`wmma is not followed with ${type.name}`);
}

function mover(loads: boolean): (c: Call) => Value {
  return (c) => {
    const fragment = { shape: shapeOf(c), use: (['a', 'b', 'c'] as const)[c.index(3)], type: elementType(c, 4) };
    const [, memory, stride] = c.args;
    if (memory instanceof Unknown) {
      loseAccess(c.m, { op: loads ? 'ld' : 'st', bytes: 0 }, undefined, memory);
      throw new UnknownOperand(memory.cause);
    }
    if (Number.isNaN(c.number(3))) throw new Unsupported('whether the matrix is row-major is not known');
    moveWmma(c.m, {
      fragment,
      loads,
      registers: c.pointer(0),
      memory: c.pointer(1),
      stride: stride instanceof Unknown ? stride : c.scalar(2).data,
      isRowMajor: c.number(3) !== 0,
    });
    return NOTHING;
  };
}

function multiply(c: Call): Value {
  const [d, a, sum] = [3, 4, 5].map((i) => elementType(c, i));
  const arithmetic = (['multiply', 'saturate', 'xor-popcount', 'and-popcount'] as const).at(c.number(4)) ?? 'multiply';
  const op = wmmaOperation(shapeOf(c), { d, a, b: a, c: sum }, arithmetic);
  multiplyWmma(c.m, op, { d: c.pointer(0), a: c.pointer(1), b: c.pointer(2), c: c.pointer(3) });
  return NOTHING;
}

export const wmmaIntrinsics: readonly Definition[] = [
  fn('__wmma_load<M, N, K, Use, T>(registers, memory, stride, is_row_major)', '', mover(true), (args) => args[0]),
  fn('__wmma_store<M, N, K, Use, T>(registers, memory, stride, is_row_major)', '', mover(false), (args) => args[1]),
  fn('__wmma_mma<M, N, K, D, A, C>(d, a, b, c, arithmetic)', '', multiply, (args) => args[0]),
];
