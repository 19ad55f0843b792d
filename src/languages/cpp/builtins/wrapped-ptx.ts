import { valueOf } from '../../../algebra/int.ts';
import { size } from '../../../algebra/measure.ts';
import type { Operation } from '../../../atoms/catalogue/operation.ts';
import { warpMmaOf } from '../../../atoms/catalogue/ptx-mma.ts';
import { type RegisterOrder, copyMisfit, mmaMisfit } from '../../../atoms/own-check.ts';
import { matrixCopy } from '../../../machine/instructions/load-store.ts';
import type { Machine } from '../../../machine/machine.ts';
import { Unsupported } from '../../../machine/signals.ts';
import type { Span } from '../../../machine/span.ts';
import { WARP } from '../../../tensor/hardware.ts';
import { numbered } from '../../ptx/action.ts';
import { type Instruction, type Operand, itemsOf, parsePtx } from '../../ptx/syntax.ts';
import type { Asm, FunctionDecl } from '../syntax/ast.ts';
import { plainName, walk } from '../syntax/walk.ts';
import { Overloads } from '../types/scope.ts';

/** The one instruction of a function that does nothing else with its registers. */
function wrapped(decl: FunctionDecl): readonly [Asm, Instruction] | undefined {
  const statements: Asm[] = [];
  let isPlain = true;
  walk(decl.body, (node) => {
    if (node.kind === 'asm') statements.push(node);
    isPlain &&= node.kind !== 'assign';
  });
  if (!isPlain || statements.length !== 1) return undefined;
  try {
    const { instructions } = parsePtx(statements[0].text);
    return instructions.length === 1 ? [statements[0], instructions[0]] : undefined;
  } catch (error) {
    if (error instanceof Unsupported) return undefined;
    throw error;
  }
}

function misfitOf(op: Operation, decl: FunctionDecl, asm: Asm, instruction: Instruction): string | undefined {
  const { parts, types, operands } = instruction;
  const passed = [...asm.outputs, ...asm.inputs].map(({ value }) => plainName(value));
  /** Undefined unless the operand is the function's `count` parameters from `first` on, in some order. */
  const orderOf = (operand: Operand | undefined, first: number, count: number): RegisterOrder | undefined => {
    const names = decl.params.slice(first, first + count).map(({ name }) => name ?? '');
    const order = (operand ? itemsOf(operand) : []).map((item) =>
      item.kind === 'argument' ? names.indexOf(passed[item.index] ?? '?') : -1,
    );
    return order.length === count && !order.includes(-1) ? order : undefined;
  };
  if (op.kind === 'mma') {
    const real = parts[0] === 'mma' ? warpMmaOf(parts, types) : undefined;
    const counts = (['d', 'a', 'b'] as const).map((side) => op.registers[side].count);
    const [c, a, b] = counts.map((count, i) =>
      orderOf(
        operands.at(i),
        counts.slice(0, i).reduce((x, y) => x + y, 0),
        count,
      ),
    );
    return real && !real.sparsity && valueOf(size(real.thrId)) === WARP && a && b && c
      ? mmaMisfit(op, real, { a, b, c })
      : undefined;
  }
  const [loads, matrices, { src, dst }] = [parts[0] === 'ldmatrix', numbered(instruction, /^x([124])$/), op.registers];
  const order = loads ? orderOf(operands.at(0), src.count, dst.count) : orderOf(operands.at(1), 0, src.count);
  const isMatrix = (loads || parts[0] === 'stmatrix') && parts.includes('m8n8');
  return isMatrix && matrices && order
    ? copyMisfit(op, matrixCopy(loads, matrices, parts.includes('trans')), order)
    : undefined;
}

/** Warns where the traits of a program's own atom disagree with the mma.sync, ldmatrix or stmatrix that it runs. */
export function checkWrappedPtx(m: Machine, op: Operation, traits: Span): void {
  const call = op.own?.call;
  const decl = call instanceof Overloads && call.candidates.length === 1 ? call.candidates[0].decl : undefined;
  const found = decl && wrapped(decl);
  const misfit = found && misfitOf(op, decl, ...found);
  if (found && misfit)
    m.report('warning', `the traits of \`${op.name}\` do not fit its \`${found[1].opcode}\`: ${misfit}`, traits);
}
