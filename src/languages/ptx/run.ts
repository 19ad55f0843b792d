import type { ScalarType } from '../../numerics/scalar-type.ts';
import { BOOL } from '../../numerics/scalar-type.ts';
import { Pointer } from '../../tensor/iterator.ts';
import { type Mask, union } from '../../tensor/mask.ts';
import { asScalar } from '../../machine/conversion.ts';
import type { Machine } from '../../machine/machine.ts';
import { forget, forgetReachable, load, store } from '../../machine/memory.ts';
import { type Run, UnknownOperand, Unsupported } from '../../machine/signals.ts';
import { Paused, type Step, after, start } from '../../machine/step.ts';
import { Cell, Unknown, type Value, isRef } from '../../machine/value.ts';
import { type CompiledProgram, compiled } from './compile.ts';
import { spaceOf } from './memory.ts';
import { type Argument, Registers, constraintType, isOutput } from './registers.ts';
import type { Instruction } from './syntax.ts';

interface Progress {
  at: number;
  /** The threads that ran `exit`. */
  exited?: Mask;
}

/** Threads that a branch has parted wait at their instruction. The earliest run first, so they meet again. */
function* follow(r: Registers, { instructions, actions }: CompiledProgram, progress: Progress): Run<void> {
  const { m } = r;
  const { uncertainty } = m;
  const waiting = new Map<number, Mask>([[0, m.mask]]);
  const send = (at: number, threads: Mask | undefined): void => {
    const all = union(waiting.get(at), threads);
    if (all && at < instructions.length) waiting.set(at, all);
  };
  while (instructions.length > 0 && waiting.size > 0) {
    const at = (progress.at = Math.min(...waiting.keys()));
    const [{ guard, target, opcode }, threads] = [instructions[at], waiting.get(at) ?? m.mask];
    waiting.delete(at);
    m.mask = threads;
    const holds = guard && r.read(guard, BOOL);
    const takers = holds && !(holds instanceof Unknown) ? threads.where(holds.data) : threads;
    if (target !== undefined || opcode === 'exit') {
      if (holds instanceof Unknown) throw new UnknownOperand(holds.cause);
      if (target === undefined) progress.exited = union(progress.exited, takers);
      else send(target, takers);
      send(at + 1, holds && threads.where(holds.data, false));
      if (m.spend(1)) yield 'tick';
      continue;
    }
    send(at + 1, threads);
    if (!takers) continue;
    m.mask = takers;
    r.doubt = holds instanceof Unknown ? holds : undefined;
    m.uncertainty ??= r.doubt?.cause;
    const step = actions[at](r);
    if (step instanceof Paused) yield* step.rest;
    m.uncertainty = uncertainty;
  }
}

/** Leaves a gap at each address of the instructions that did not run, and forgets what is there. */
function loseMemory(r: Registers, instructions: readonly Instruction[], { cause }: Unknown): void {
  const { m } = r;
  for (const instruction of instructions.filter(({ parts }) => parts[0] !== 'mbarrier')) {
    for (const operand of instruction.operands.filter(({ kind }) => kind === 'address')) {
      let address: Value | undefined;
      try {
        address = r.address(operand);
      } catch (error) {
        if (!(error instanceof Unsupported)) throw error;
      }
      const pointer = address instanceof Pointer ? address : undefined;
      const space = spaceOf(instruction);
      if (pointer ? m.watches(pointer) : space !== 'global') m.gap(cause, pointer);
      if (m.unevaluated === 0)
        for (const buffer of pointer ? [pointer.buffer] : m.heap.buffersIn(space)) forget(m, buffer, cause);
    }
  }
}

function* statement(m: Machine, text: string, args: readonly Argument[]): Run<Mask | undefined> {
  const { mask, uncertainty } = m;
  const progress: Progress = { at: 0 };
  let program: CompiledProgram | undefined;
  let r: Registers | undefined;
  try {
    program = compiled(text);
    r = new Registers(m, args, program.registers);
    yield* follow(r, program, progress);
    m.mask = mask;
  } catch (error) {
    Object.assign(m, { mask, uncertainty });
    const unknown = m.recover(error);
    const loops = program?.instructions.some(({ target }) => target !== undefined);
    if (r && program) loseMemory(r, program.instructions.slice(loops ? 0 : progress.at), unknown);
    else if (text.includes('[')) for (const buffer of m.heap.buffersIn('shared')) forget(m, buffer, unknown.cause);
    forgetReachable(
      m,
      args.flatMap((arg) => (isOutput(arg) ? [] : [load(m, arg.place)])),
      unknown.cause,
    );
    for (const { place } of args.filter(isOutput)) if (isRef(place)) store(m, place, unknown);
  }
  return progress.exited;
}

const IN_A_WORD = /[\w:.]%\d/;

/** The constraint `C` puts a constant string into the text, and `n` may complete a word, as in `.cta_group::%2`. */
function spliced(m: Machine, text: string, args: readonly Argument[]): string {
  if (!IN_A_WORD.test(text) && !args.some(({ constraint }) => constraint === 'C')) return text;
  return text.replace(/%%|%(\d+)/g, (whole, index: string | undefined, at: number) => {
    const arg = index === undefined ? undefined : args.at(Number(index));
    const isText = arg?.constraint === 'C' || (arg?.constraint === 'n' && /[\w:.]/.test(text.charAt(at - 1)));
    const value = isText ? load(m, arg.place) : undefined;
    return typeof value === 'string'
      ? value
      : String(value === undefined ? whole : (asScalar(value)?.exact(0) ?? whole));
  });
}

/**
 * Runs the text of an `asm` statement. Where an instruction cannot be followed, all that it could write becomes unknown.
 * Gives the threads that ran `exit`, which only a statement of the kernel itself can take out.
 */
export function runPtx(
  m: Machine,
  text: string,
  args: readonly Argument[],
  isInKernel = false,
): Step<Mask | undefined> {
  return after(start(statement(m, spliced(m, text, args), args)), (exited) =>
    exited && !isInKernel ? m.halt("PTX's `exit` is followed only in the kernel's own body") : exited,
  );
}

/**
 * LLVM's form: `$0` is the first operand, and the constraints are one string, such as `=r,=f,l,0`, in which a number ties
 * an input to that output. Gives the outputs, which have these types.
 */
export function runInlineAsm(
  m: Machine,
  text: string,
  constraints: string,
  inputs: readonly Value[],
  results: readonly (ScalarType | undefined)[] = [],
): Step<Value[]> {
  const listed = constraints.split(',').map((constraint) => constraint.trim());
  const outputs = listed
    .filter((constraint) => constraint.startsWith('='))
    .map((constraint, i) => {
      const place = new Cell(
        `$${i}`,
        new Unknown(`nothing is assigned to $${i}`, results[i] ?? constraintType(constraint)),
        m.mask.count,
      );
      place.onFirstAssignment = () => undefined;
      return { constraint, place };
    });
  const given = listed.filter((constraint) => /^[^=~]/.test(constraint));
  if (given.length !== inputs.length)
    throw new Unsupported(`this PTX has constraints for ${given.length} inputs, and is given ${inputs.length}`);
  const args = given.map((constraint, i): Argument => {
    const tied = /^\d+$/.test(constraint) ? outputs.at(Number(constraint)) : undefined;
    if (tied) store(m, tied.place, inputs[i]);
    return tied ?? { constraint, place: inputs[i] };
  });
  const plain = text.replace(/\$\$|\$\{:uid\}|\$\{?(\d+)(?:(?<=\{\d+)(?::\w)?\})?/g, (whole, index?: string) =>
    index === undefined ? (whole === '$$' ? '$' : '0') : `%${index}`,
  );
  return after(runPtx(m, plain, [...outputs, ...args]), () => outputs.map(({ place }) => place.value));
}
