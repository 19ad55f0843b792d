import { Unsupported } from '../../machine/signals.ts';
import { type Action, type InstructionSet, NO_EFFECT, refuse } from './action.ts';
import { COMPARISONS } from './comparison.ts';
import { CONVERSIONS } from './conversion.ts';
import { FLOAT_INSTRUCTIONS } from './float.ts';
import { INTEGER_INSTRUCTIONS } from './integer.ts';
import { LAUNCH_CONTROL } from './launch-control.ts';
import { MEMORY_INSTRUCTIONS } from './memory.ts';
import { MMA_INSTRUCTIONS } from './mma.ts';
import { MOVES } from './move.ts';
import { SYNCHRONISATION, testBarrier } from './synchronisation.ts';
import { type Instruction, type Operand, type Program, parsePtx } from './syntax.ts';
import { TCGEN05_INSTRUCTIONS } from './tcgen05.ts';
import { TMA_INSTRUCTIONS } from './tma.ts';
import { VIDEO_INSTRUCTIONS } from './video.ts';
import { WARP_INSTRUCTIONS } from './warp.ts';
import { WGMMA_INSTRUCTIONS } from './wgmma.ts';
import { WMMA_INSTRUCTIONS } from './wmma.ts';

const trap: Action = ({ m }) => (m.uncertainty === undefined ? m.halt('the kernel traps here') : undefined);

const CONTROL: InstructionSet = {
  // A branch to a label of its own statement needs no action.
  bra: refuse,
  // The statement's own control flow takes these threads out.
  exit: NO_EFFECT,
  trap: () => trap,
  // With no debugger, a breakpoint ends the kernel.
  brkpt: () => trap,
};

const INSTRUCTIONS = new Map(
  Object.entries({
    ...INTEGER_INSTRUCTIONS,
    ...VIDEO_INSTRUCTIONS,
    ...FLOAT_INSTRUCTIONS,
    ...COMPARISONS,
    ...CONVERSIONS,
    ...MOVES,
    ...MEMORY_INSTRUCTIONS,
    ...WARP_INSTRUCTIONS,
    ...SYNCHRONISATION,
    ...MMA_INSTRUCTIONS,
    ...WMMA_INSTRUCTIONS,
    ...TMA_INSTRUCTIONS,
    ...WGMMA_INSTRUCTIONS,
    ...TCGEN05_INSTRUCTIONS,
    ...LAUNCH_CONTROL,
    ...CONTROL,
  }),
);

export interface CompiledProgram extends Program {
  /** One for each instruction. */
  readonly actions: readonly Action[];
}

/** Whether a test of an mbarrier that fails leads straight back to it. */
function spins(instructions: readonly Instruction[], test: number): boolean {
  const [result] = instructions[test].operands;
  const isResult = (operand: Operand): boolean =>
    operand.kind === 'name' && result?.kind === 'name' && operand.name === result.name;
  for (let at = test + 1, steps = 0; at < instructions.length && steps < instructions.length; steps++) {
    const { parts, guard, target } = instructions[at];
    const isNegated = guard?.kind === 'operator' && isResult(guard.items[0]);
    if (parts[0] !== 'nanosleep' && (target === undefined || (guard && !isNegated && !isResult(guard)))) return false;
    at = target !== undefined && (!guard || isNegated) ? target : at + 1;
    if (at === test) return true;
  }
  return false;
}

function actionOf(instructions: readonly Instruction[], index: number): Action {
  const instruction = instructions[index];
  const { parts, opcode } = instruction;
  try {
    if (/^mbarrier\.(try|test)_wait/.test(opcode)) return testBarrier(instruction, spins(instructions, index));
    const starts = parts.map((_, i) =>
      parts
        .slice(0, i + 1)
        .join('.')
        .replace(/::\w+$/, ''),
    );
    const compile = starts.map((start) => INSTRUCTIONS.get(start)).findLast((found) => found);
    if (compile) return compile(instruction);
    throw new Unsupported(`the PTX instruction \`${opcode}\` is not run`);
  } catch (error) {
    // It is refused only if a thread reaches it.
    return () => {
      throw error;
    };
  }
}

const MOST_KEPT = 2000;
const programs = new Map<string, CompiledProgram>();

export function compiled(text: string): CompiledProgram {
  const found = programs.get(text);
  if (found) return found;
  const { instructions, registers } = parsePtx(text);
  const program = { instructions, registers, actions: instructions.map((_, i) => actionOf(instructions, i)) };
  if (programs.size >= MOST_KEPT) programs.clear();
  programs.set(text, program);
  return program;
}
