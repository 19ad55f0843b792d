import { count } from '../../algebra/format.ts';
import {
  type Comparison,
  type ExecutionReport,
  type Finding,
  type Mismatch,
  ORDERS,
  type OperandSummary,
  type Order,
  type Writer,
} from './result.ts';

// The sentences that the app and the CLI share.

const many = (n: number): string => n.toLocaleString('en');
const exact = (value: number): string => String(Number(value.toPrecision(7)));

export function operandRole({ isRead, isWritten }: OperandSummary): string {
  return isRead && isWritten ? 'read and written' : isWritten ? 'written' : isRead ? 'read' : 'not used';
}

/** Where an operand's order comes from. */
export function orderOrigin({ tensor, order, ownOrder }: OperandSummary): string {
  return tensor === undefined ? 'assumed' : `${order === ownOrder ? 'as' : 'unlike'} ${tensor}`;
}

export function verdictText({ cells, wrong, unknown, largestError }: Comparison): string {
  if (wrong === 0)
    return `all ${many(cells)} cells are right${largestError > 0 ? `, to within ${Number(largestError.toPrecision(2))}` : ''}`;
  const which =
    unknown === wrong
      ? wrong === 1
        ? 'it has'
        : 'they have'
      : `${many(unknown)} of them ${unknown === 1 ? 'has' : 'have'}`;
  return `${many(wrong)} of ${many(cells)} cells ${wrong === 1 ? 'is' : 'are'} wrong${unknown > 0 ? `; ${which} no known value` : ''}`;
}

/** Such as `C = A·Bᵀ, all row-major`. */
export function computedText({ orders }: Finding, { formula }: Comparison): string {
  const named = (order: Order): string[] => Object.keys(orders).filter((name) => orders[name] === order);
  const used = ORDERS.filter((order) => named(order).length > 0);
  const how = used.map((order) => `${used.length === 1 ? 'all' : named(order).join(' and ')} ${order}`);
  return [formula, ...how].join(', ');
}

/** What a kernel was found to compute, where nothing says what it should. */
export function findingText(finding: Finding, comparison: Comparison): string {
  const { cells, largestError } = comparison;
  const within = largestError > 0 ? `, to within ${Number(largestError.toPrecision(2))}` : '';
  return `computes ${computedText(finding, comparison)}, in all ${many(cells)} cells${within}`;
}

export function faultsText({ faults, unchecked, diagnostics }: ExecutionReport): string {
  const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
  const counts = [faults.length > 0 && count(faults.length, 'fault'), errors > 0 && count(errors, 'error')];
  const found = counts.filter(Boolean).join(' and ') || 'No faults';
  if (unchecked.length === 0) return `${found}.`;
  return `${found} found, but not all was checked: ${unchecked.join('; ')}.`;
}

export function mismatchText(name: string, { cell, value, expected }: Mismatch): string {
  return `${name}(${cell.join(',')}) is ${value === undefined ? 'unknown' : exact(value)}, and should be ${exact(expected)}`;
}

export function writerSentence(writer: Writer | undefined): string {
  if (!writer) return 'no thread wrote it';
  return `written by thread ${writer.thread} of block (${writer.block.join(',')})${writer.round ? ` in ${writer.round}` : ''}`;
}
