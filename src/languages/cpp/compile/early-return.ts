import { type Condition, causeOfCondition, isShared, setForRunning } from '../../../machine/branch.ts';
import type { Machine } from '../../../machine/machine.ts';
import { forget } from '../../../machine/memory.ts';
import { either } from '../../../machine/merge.ts';
import type { Cell, Value } from '../../../machine/value.ts';
import type { Mask } from '../../../tensor/mask.ts';
import type { FunctionDecl } from '../syntax/ast.ts';
import { perNode, walk } from '../syntax/walk.ts';
import { unsetFor } from './variable.ts';

const earlyReturnOf = perNode(({ body, specifiers }: FunctionDecl): 'bare' | 'valued' | undefined => {
  let found: 'bare' | 'valued' | undefined;
  walk(
    body?.body.filter(({ kind }) => kind !== 'return'),
    (node) => {
      if (node.kind === 'return') found = node.value ? 'valued' : 'bare';
      return node.kind !== 'lambda';
    },
  );
  return specifiers.includes('__global__') ? undefined : found;
});

/** Whether a caller may go on after a `return` under a condition. On the host, a value tells the caller of an error. */
export function mayReturnEarly(decl: FunctionDecl, isOnHost: boolean): boolean {
  const kind = earlyReturnOf(decl);
  return kind === 'bare' || (kind === 'valued' && !isOnHost);
}

/**
 * A call runs on past a `return` under an unknown condition. What it has assigned is then merged with what the caller
 * would have found after that `return`.
 */
export class EarlyReturns {
  private readonly arm: object;
  private watched: { readonly mark: number; condition: Condition } | undefined;
  private readonly states: { readonly mark: number; readonly mask: Mask; readonly values: Map<Cell, Value> }[] = [];

  constructor(private readonly m: Machine) {
    this.arm = m.recorder.arm;
  }

  /** Call where an arm of an unknown condition starts. */
  watch(condition: Condition): void {
    this.watched ??= { mark: this.m.undoLog.begin(), condition };
    if (!isShared(this.m, condition)) this.watched.condition = condition;
  }

  /** Call at each `return`. */
  note(): void {
    const { undoLog, recorder, mask } = this.m;
    if (!this.watched || recorder.arm === this.arm) return;
    const cells = [...undoLog.since(this.watched.mark).cells.keys()];
    this.states.push({ mark: undoLog.divide(), mask, values: new Map(cells.map((cell) => [cell, cell.value])) });
  }

  /** Call when the call has ended, in whatever way. */
  settle(): void {
    const { m, watched, states } = this;
    if (!watched) return;
    const { mask: running } = m;
    const cause = causeOfCondition(watched.condition);
    const why = cause.reworded(`it depends on whether a function has returned early: ${cause.text}`);
    const cells = states.length > 0 ? m.undoLog.since(watched.mark).cells : [];
    for (const buffer of states.length > 0 ? m.undoLog.since(states[0].mark).buffers : [])
      if (buffer.space === (m.launch ? 'register' : 'host')) forget(m, buffer, why);
    for (const { mask, values } of states) {
      m.mask = mask;
      const together = isShared(m, watched.condition) ? mask : undefined;
      for (const [cell, before] of cells) {
        const left = values.get(cell) ?? before;
        // No caller may read a result that was left unset.
        if (!unsetFor(mask, left)) setForRunning(m, cell, either(left, cell.value, why, together));
      }
    }
    m.mask = running;
    m.undoLog.end();
  }
}
