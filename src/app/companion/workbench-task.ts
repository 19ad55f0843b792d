import type { Diagnostic } from '../../machine/report.ts';
import { type Job, lineSpan, printedValueText } from '../../protocol/replies.ts';
import type { ProgramKind, ProgramRequest } from '../../protocol/requests.ts';
import { textOf } from '../state/files.ts';
import { supplyNow, useStore } from '../state/store.ts';
import type { Workspace } from '../state/workspace.ts';
import { createTask } from './task.ts';

export const task = createTask<ProgramKind>();

export function requestOf({ text, options, selection }: Workspace): ProgramRequest {
  return { text, options, root: supplyNow().program?.root, thread: Math.min(selection.thread, 1023) };
}

export function isAbout(body: ProgramRequest | undefined, { text, options }: Workspace): boolean {
  return body?.text === text && body.options === options;
}

/** The compiler's errors, and the values that the real CuTe has otherwise. */
function findingsOf({ diagnostics, result }: Job<ProgramKind>, workspace: Workspace): Diagnostic[] {
  const values = result && 'values' in result ? result.values : [];
  const differences = values.flatMap(({ agreement, name, real, file, line }): Diagnostic[] => {
    if (agreement !== 'different' || !real) return [];
    const span = lineSpan(textOf(workspace, file), file, line);
    return [{ ...span, severity: 'warning', message: `The real CuTe has ${printedValueText(real)} for ${name}.` }];
  });
  return [...diagnostics, ...differences];
}

function underline(): void {
  const [{ job, body }, { workspace, compiled }] = [task.use.getState(), useStore.getState()];
  const findings = job && isAbout(body, workspace) ? findingsOf(job, workspace) : [];
  if (findings.length > 0 || compiled) useStore.setState({ compiled: findings.length > 0 ? findings : undefined });
}

task.use.subscribe((now, before) => now.job !== before.job && underline());
useStore.subscribe(
  ({ workspace: now }, { workspace: before }) =>
    (now.text !== before.text || now.options !== before.options) && underline(),
);
