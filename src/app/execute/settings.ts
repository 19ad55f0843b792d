import { type Finding, PATTERNS, REFERENCES, type Settings, type Table } from '../../analysis/execution/result.ts';
import type { Role } from '../../analysis/execution/role.ts';
import { updateWorkspace, useStore } from '../state/store.ts';
import type { ExecutionView, Options } from '../state/workspace.ts';

const mostHeld = 32;
export const referenceChoices = [...REFERENCES, 'none'] as const;

export function currentView(): ExecutionView {
  return useStore.getState().workspace.execution ?? {};
}

export function changeExecution(change: ExecutionView): void {
  updateWorkspace({ execution: { ...currentView(), ...change } });
}

/** With no value, the entry is taken out. */
export function setFor(field: 'inputs' | 'orders' | 'tables', key: string, value: string | undefined): void {
  const others = Object.entries(currentView()[field] ?? {}).filter(([name]) => name !== key);
  changeExecution({ [field]: Object.fromEntries(value === undefined ? others : [...others, [key, value]]) });
}

/** The file loses the roles that it had. */
export function setRole(file: string, role: Role | undefined): void {
  const { inputs = {}, reference } = currentView();
  for (const operand of Object.keys(inputs)) if (inputs[operand] === file) setFor('inputs', operand, undefined);
  if (reference === file) changeExecution({ reference: undefined, output: undefined });
  if (role?.isExpected) changeExecution({ reference: file, output: role.operand });
  else if (role) setFor('inputs', role.operand, file);
}

/** The data files that have a role. */
export function filesInUse({ inputs = {}, reference = 'none' }: ExecutionView): string[] {
  const choices: readonly string[] = [...PATTERNS, ...referenceChoices];
  return [...new Set([...Object.values(inputs), reference])].filter((text) => !choices.includes(text));
}

/** Other arguments or macros may ask for other strides, so each set of them has its own findings. */
const keyOf = ({ args, lets, entry, defines }: Options): string =>
  JSON.stringify([args ?? [], Object.entries(lets ?? {}).sort(), entry, defines ?? []]);

/** Holds later runs of a kernel to what it computes now. With no finding, it lets go of the old one. */
export function hold(options: Options, kernel: string, finding?: Finding): void {
  const key = keyOf(options);
  const others = (currentView().held ?? []).filter((held) => held.options !== key || held.kernel !== kernel);
  changeExecution({ held: finding ? [...others, { ...finding, options: key }].slice(-mostHeld) : others });
}

export function settingsOf(view: ExecutionView, options: Options, tables: ReadonlyMap<string, Table>): Settings {
  const { launch, inputs = {}, orders, seed, reference, output } = view;
  const choiceOrTable = <T extends string>(text: string, choices: readonly T[]): T | Table | undefined =>
    choices.find((choice) => choice === text) ?? tables.get(text);
  const given = Object.entries(inputs).flatMap(([name, text]) => {
    const input = choiceOrTable(text, PATTERNS);
    return input ? [[name, input] as const] : [];
  });
  return {
    launch,
    orders,
    seed,
    output,
    inputs: Object.fromEntries(given),
    reference: reference === undefined ? undefined : (choiceOrTable(reference, referenceChoices) ?? 'none'),
    held: view.held?.filter((held) => held.options === keyOf(options)),
  };
}
