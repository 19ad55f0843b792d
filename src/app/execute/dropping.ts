import type { OperandSummary, Table } from '../../analysis/execution/result.ts';
import { notify, useStore } from '../state/store.ts';
import { runAgain, useSession } from './session.ts';
import { changeExecution, currentView, readTable, setFor } from './settings.ts';

/** The operands of the open program, once it has run. */
function operandsWhenKnown(): Promise<readonly OperandSummary[]> {
  const { report } = useSession.getState();
  if (report) return Promise.resolve(report.operands);
  return new Promise((resolve) => {
    const unsubscribe = useSession.subscribe(({ progress, report: done }) => {
      if (progress) return;
      unsubscribe();
      resolve(done?.operands ?? []);
    });
    if (!useSession.getState().progress) runAgain();
  });
}

/** The operand that the file is named after, or else the first input of its size that has no file yet. */
function operandFor({ file, values }: Table, operands: readonly OperandSummary[]): OperandSummary | undefined {
  const stem = file.replace(/\.\w+$/, '').toLowerCase();
  const sized = operands.filter(({ shape }) => shape.reduce((a, b) => a * b) === values.length);
  const isFree = ({ name }: OperandSummary): boolean => !(currentView().inputs?.[name] ?? '').includes('.');
  if (/expect|ref|golden/.test(stem)) return operands.find(({ isWritten }) => isWritten);
  return (
    operands.find(({ name, tensor }) => [name, tensor].some((own) => own?.toLowerCase() === stem)) ??
    sized.find((operand) => operand.isRead && isFree(operand)) ??
    sized.at(0)
  );
}

/** Dropped data becomes an input, or for an output, the values that it should have. */
export async function dropTables(files: readonly File[]): Promise<void> {
  useStore.setState({ page: 'workbench' });
  changeExecution({ open: true });
  const used: string[] = [];
  for (const file of files) {
    const table = await readTable(file);
    if (!table) return;
    const operands = await operandsWhenKnown();
    const operand = operandFor(table, operands);
    if (!operand) {
      const sizes = operands.map(({ name, shape }) => `${name} is ${shape.join('×')}`).join(', ');
      return notify({
        tone: 'error',
        text: `${file.name} is ${table.shape.join('×')}, which fits no operand${sizes && `: ${sizes}`}.`,
      });
    }
    if (operand.isWritten && !operand.isRead) changeExecution({ reference: table.file });
    else setFor('inputs', operand.name, table.file);
    used.push(`${file.name} is the ${operand.isWritten && !operand.isRead ? 'expected' : 'input'} ${operand.name}.`);
  }
  runAgain();
  notify({ tone: 'info', text: used.join(' ') });
}
