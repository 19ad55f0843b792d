import type { OperandSummary, Table } from '../../analysis/execution/result.ts';
import { likelyRole } from '../../analysis/execution/role.ts';
import { messageOf, notify, useStore } from '../state/store.ts';
import { runAgain, usePanel, useSession } from './session.ts';
import { changeExecution, currentView, filesInUse, setRole } from './settings.ts';
import { addTables } from './tables.ts';

/** The operands of the open program, once it has run. */
function operandsWhenKnown(): Promise<readonly OperandSummary[]> {
  return new Promise((resolve) => {
    runAgain();
    const unsubscribe = useSession.subscribe(({ progress, operands = [] }) => {
      if (progress) return;
      unsubscribe();
      resolve(operands);
    });
  });
}

/** Each file that has no role yet gets its likely one. The Data tab shows them, for the user to change. */
export async function dropTables(files: readonly File[]): Promise<void> {
  const { document } = useStore.getState();
  useStore.setState({ page: 'workbench' });
  changeExecution({ open: true });
  usePanel.setState({ panel: 'operands' });
  const added: Table[] = [];
  for (const file of files) {
    try {
      added.push(...(await addTables(file)));
    } catch (error) {
      notify({ tone: 'error', text: `Cannot use the file: ${messageOf(error)}.` });
    }
  }
  const operands = useSession.getState().operands ?? (await operandsWhenKnown());
  if (useStore.getState().document !== document) return;
  // The files whose names say what they are go first.
  const everyName = operands.map(({ name }) => name);
  for (const isByName of [true, false]) {
    for (const table of added) {
      const view = currentView();
      const used = filesInUse(view);
      const taken = isByName ? everyName : everyName.filter((name) => used.includes(view.inputs?.[name] ?? ''));
      if (!used.includes(table.file)) setRole(table.file, likelyRole(table, operands, taken));
    }
  }
}

export function chooseTables(): void {
  const accept = '.npy,.npz,.csv,.tsv,.txt';
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true, accept });
  input.addEventListener('change', () => void dropTables([...(input.files ?? [])]));
  input.click();
}
