import { PATTERNS, REFERENCES, type Settings, type Table } from '../../analysis/execution/result.ts';
import { checkTableSize, parseTable } from '../../analysis/execution/table.ts';
import { messageOf, notify, updateWorkspace, useStore } from '../state/store.ts';
import type { ExecutionView } from '../state/workspace.ts';

/** The files that have been dropped, by name. They are too large for a link or the browser's storage. */
const tables = new Map<string, Table>();

export function currentView(): ExecutionView {
  return useStore.getState().workspace.execution ?? {};
}

export function changeExecution(change: ExecutionView): void {
  updateWorkspace({ execution: { ...currentView(), ...change } });
}

/** With no value, the operand goes back to its default. */
export function setFor(field: 'inputs' | 'orders', operand: string, value: string | undefined): void {
  const others = Object.entries(currentView()[field] ?? {}).filter(([name]) => name !== operand);
  changeExecution({ [field]: Object.fromEntries(value === undefined ? others : [...others, [operand, value]]) });
}

const choiceOrTable = <T extends string>(text: string | undefined, choices: readonly T[]): T | Table | undefined =>
  choices.find((choice) => choice === text) ?? tables.get(text ?? '');

/** Whether a setting names a file that this page has not been given. */
export function isLost(text: string | undefined): boolean {
  return text !== undefined && !choiceOrTable(text, [...PATTERNS, ...REFERENCES, 'none']);
}

export function settingsOf({ launch, inputs = {}, orders, seed, reference }: ExecutionView): Settings {
  const given = Object.entries(inputs).flatMap(([name, text]) => {
    const input = choiceOrTable(text, PATTERNS);
    return input ? [[name, input] as const] : [];
  });
  return {
    launch,
    orders,
    seed,
    inputs: Object.fromEntries(given),
    reference: choiceOrTable(reference, [...REFERENCES, 'none']),
  };
}

/** Undefined, with a notice, if it cannot be read. */
export async function readTable(file: File): Promise<Table | undefined> {
  try {
    checkTableSize(file.name, file.size);
    const table = parseTable(file.name, new Uint8Array(await file.arrayBuffer()));
    tables.set(file.name, table);
    return table;
  } catch (error) {
    notify({ tone: 'error', text: `Cannot use the file: ${messageOf(error)}.` });
    return undefined;
  }
}

/** Asks for a file, and hands on its name once it is read. */
export function chooseTable(use: (name: string) => void): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', accept: '.npy,.npz,.csv,.tsv,.txt' });
  input.addEventListener('change', () => {
    const [file] = input.files ?? [];
    if (file) void readTable(file).then((table) => table && use(table.file));
  });
  input.click();
}
