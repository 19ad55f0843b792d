import type { Launch } from '../../machine/trace.ts';
import type { Judgement } from './judgement.ts';
import type { Operand } from './operand.ts';
import type { Finding, Settings } from './result.ts';
import type { Subject } from './subject.ts';

// An edit of a kernel does not move its data or change its purpose. So later runs are held to what an earlier one found,
// and a stride that is then swapped shows as wrong cells.

export function kernelKey(
  launches: readonly Launch[],
  { kernel, index }: Launch,
  operands: readonly Operand[],
): string {
  const earlier = launches.slice(0, index).filter((other) => other.kernel === kernel).length;
  return `${kernel}(${operands.map(({ name }) => name).join(', ')})${earlier > 0 ? ` ${earlier + 1}` : ''}`;
}

export interface Holding {
  readonly held?: Finding;
  /** For placing the data. A bare pointer gets a file's numbers as they come, whatever the kernel was found to do. */
  readonly placing: Settings;
  readonly judging: Settings;
}

/** The settings with what they hold for this kernel filled in. What the user gave comes first. */
export function holding(settings: Settings, kernel: string, operands: readonly Operand[]): Holding {
  const held = settings.held?.find((finding) => finding.kernel === kernel);
  const { reference = held?.reference } = settings;
  if (!held || (typeof reference === 'string' && reference !== held.reference))
    return { placing: settings, judging: settings };
  const ofTensors = Object.entries(held.orders).filter(([name]) =>
    operands.some((own) => own.name === name && own.tensor),
  );
  const placing = { ...settings, orders: { ...Object.fromEntries(ofTensors), ...settings.orders } };
  const orders = { ...held.orders, ...settings.orders };
  return { held, placing, judging: typeof reference === 'string' ? { ...settings, reference, orders } : placing };
}

/** Undefined unless every cell is right. A single row or column shows nothing of its order. */
export function findingOf(
  kernel: string,
  { operands }: Subject,
  { reference, summary }: Judgement,
): Finding | undefined {
  const orders = operands.flatMap(({ name, matrix: { order, shape } }) =>
    order && shape[0] > 1 && shape[1] > 1 ? [[name, order] as const] : [],
  );
  return summary.wrong === 0 ? { kernel, reference, orders: Object.fromEntries(orders) } : undefined;
}
