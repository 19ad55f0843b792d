import { inspectNow } from '../../src/service/inspection.ts';
import { run } from '../../src/entries/run.ts';
import { drain } from '../../src/machine/signals.ts';

export function execute(text, options = {}) {
  return drain(run(text, options, 'execute')).trace;
}

export function messages(diagnostics, severity) {
  return diagnostics.filter((diagnostic) => diagnostic.severity === severity).map(({ message }) => message);
}

/** The last binding of that name, so that a kernel's comes before the host's. */
export function binding(report, name) {
  const found = report.bindings.findLast((candidate) => candidate.name === name);
  if (!found) throw new Error(`no binding is called ${name}`);
  return found;
}

export function pictureOf(text, name, request = {}, options = {}) {
  const inspection = inspectNow(text, options);
  return inspection.picture({ binding: binding(inspection.report(), name).id, ...request });
}

/** Who holds a cell, as `T3V1`, with ` r0` for a register and `*` for the start of a row whose address it gives. */
export function holdersAt({ rows, columns, holders }, row, column) {
  const cell = (row - rows.start) * columns.count + column - columns.start;
  const { start, thread, value, register, rowAddress } = holders;
  return Array.from({ length: start[cell + 1] - start[cell] }, (_, n) => {
    const i = start[cell] + n;
    return `T${thread[i]}V${value[i]}${register ? ` r${register[i]}` : ''}${rowAddress?.[i] ? '*' : ''}`;
  });
}
