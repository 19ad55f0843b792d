import { Pointer } from '../../../tensor/iterator.ts';
import { truth } from '../../../machine/conversion.ts';
import { forget, forgetReachable, load, store } from '../../../machine/memory.ts';
import { type Run, Unsupported } from '../../../machine/signals.ts';
import { Unknown, isRef } from '../../../machine/value.ts';
import type { Context } from './context.ts';
import { evaluateList } from './expression.ts';
import { ARITHMETIC, calculate } from '../../ptx/arithmetic.ts';
import { copyAsync, loadOrStore, moveMatrices } from '../../ptx/memory.ts';
import { multiply } from '../../ptx/mma.ts';
import { Registers } from '../../ptx/registers.ts';
import { type Handler, SYNCHRONISATION } from '../../ptx/synchronisation.ts';
import { parsePtx } from '../../ptx/syntax.ts';
import type { Scope } from '../types/scope.ts';
import type { Asm } from '../syntax/ast.ts';
import { perNode } from '../syntax/walk.ts';

const HANDLERS: readonly (readonly [RegExp, Handler])[] = [
  ...SYNCHRONISATION,
  [
    /^(fence|membar|prefetchu?|nanosleep|setmaxnreg|griddepcontrol|wgmma\.(fence|commit_group|wait_group)|tcgen05\.(fence|wait))\b/,
    () => undefined,
  ],
  [/^cp\.async\.c[ag]\./, copyAsync],
  [/^(ld|st)matrix\./, moveMatrices],
  [/^(ld|st)\./, loadOrStore],
  [/^mma\.sync\./, multiply],
  [ARITHMETIC, calculate],
];

const programOf = perNode((node: Asm) =>
  parsePtx(node.text).map((instruction) => ({
    instruction,
    run: HANDLERS.find(([pattern]) => pattern.test(instruction.opcode))?.[1],
  })),
);

/** The memory that a statement names in brackets, as far as it can be told without running it. */
function addressesIn(r: Registers, node: Asm): Pointer[] {
  return programOf(node)
    .filter(
      ({ instruction }) => !instruction.opcode.includes('mbarrier.') || instruction.opcode.startsWith('cp.async.bulk'),
    )
    .flatMap(({ instruction }) => instruction.operands.filter((operand) => /^\[%\d+(\+\d+)?\]$/.test(operand)))
    .filter((operand) => Number(/\d+/.exec(operand)?.[0]) < node.outputs.length + node.inputs.length)
    .map((operand) => r.address(operand))
    .filter((address) => address instanceof Pointer);
}

/** Runs the PTX that moves data. If a statement holds any other instruction, what it could write becomes unknown. */
export function* executeAsm(cx: Context, node: Asm, scope: Scope): Run<void> {
  const { m } = cx;
  const written = [...node.outputs, ...node.inputs];
  const places = yield* evaluateList(
    cx,
    written.map(({ value }) => value),
    scope,
  );
  cx.at(node.span);
  const r = new Registers(
    m,
    written.map(({ constraint }, i) => ({ constraint, place: places[i] })),
  );
  const program = programOf(node);
  const { mask, uncertainty } = m;
  try {
    const foreign = program.find(({ run }) => !run)?.instruction.opcode;
    if (foreign !== undefined) throw new Unsupported(`the PTX instruction \`${foreign}\` is not run`);
    for (const { instruction, run } of program) {
      const { guard } = instruction;
      const holds = guard === undefined ? 1 : truth(m, r.get(guard.replace('!', '')));
      const threads = holds instanceof Unknown ? mask : mask.where(holds, !guard?.startsWith('!'));
      if (!threads) continue;
      m.mask = threads;
      if (holds instanceof Unknown) m.uncertainty ??= holds.reason;
      const waiting = run?.(r, instruction);
      if (waiting) yield* waiting;
      Object.assign(m, { mask, uncertainty });
    }
  } catch (error) {
    Object.assign(m, { mask, uncertainty });
    const unknown = m.recover(error);
    for (const pointer of addressesIn(r, node)) {
      if (m.watches(pointer)) m.gap(unknown.reason, pointer);
      if (m.unevaluated === 0) forget(m, pointer.buffer, unknown.reason);
    }
    forgetReachable(
      m,
      places.slice(node.outputs.length).map((input) => load(m, input)),
      unknown.reason,
    );
    for (const output of places.slice(0, node.outputs.length)) if (isRef(output)) store(m, output, unknown);
  }
}
