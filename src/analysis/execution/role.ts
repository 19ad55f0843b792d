import { fitting } from './input.ts';
import type { OperandSummary, Table } from './result.ts';

/** What a data file is for: an operand's values before the launch, or those that it should have after it. */
export interface Role {
  readonly operand: string;
  readonly isExpected: boolean;
}

const EXPECTING = ['expect', 'expected', 'ref', 'reference', 'golden', 'gold'];

export const fitsOperand = (table: Table, { shape, tensor }: OperandSummary): boolean =>
  fitting(table, shape, tensor === undefined) !== undefined;

/**
 * By the words of the file's name, or else the first input that it fits and that is not `taken`. Only a name makes a file
 * the reference, or the start of an operand that is also written.
 */
export function likelyRole(
  table: Table,
  operands: readonly OperandSummary[],
  taken: readonly string[],
): Role | undefined {
  const stem = table.file.replace(/^.*\.npz:|\.\w+$/gi, '');
  const words = [stem, ...stem.split(/[^a-zA-Z\d]+|(?<=[a-z])(?=[A-Z])/)].map((word) => word.toLowerCase());
  const namesOf = ({ name, tensor = name }: OperandSummary): string[] =>
    [name, tensor, name.replace(/^(.*\.)?(d_|ptr_|tma_)?|_?(ptr|d)$(?<=..)/gi, '')].map((own) => own.toLowerCase());
  const named = (operand: OperandSummary): boolean => namesOf(operand).some((name) => words.includes(name));
  const fits = operands.filter((operand) => fitsOperand(table, operand));
  const isExpected = words.some((word) => EXPECTING.includes(word));
  const candidates = isExpected ? fits.filter(({ isWritten }) => isWritten) : fits;
  const isFree = ({ name, isWritten }: OperandSummary): boolean => isExpected || (!isWritten && !taken.includes(name));
  const found = candidates.find(named) ?? (operands.some(named) && !isExpected ? undefined : candidates.find(isFree));
  return found && { operand: found.name, isExpected: isExpected || (found.isWritten && !found.isRead) };
}
