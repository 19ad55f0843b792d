import { inPythonTerms, summarizePython } from '../../languages/python/compile/summary.ts';
import { withoutMarks } from '../../languages/python/compile/text.ts';
import { DEFAULT_PYTHON_FILE } from '../../languages/python/syntax/signs.ts';
import type { Include } from '../../machine/include.ts';
import type { Mode } from '../../machine/machine.ts';
import type { Outcome } from '../../machine/outcome.ts';
import type { RunOptions } from '../../machine/report.ts';
import type { Run } from '../../machine/signals.ts';
import { CallPath } from '../../machine/trace.ts';
import { tritonIn } from './declined.ts';
import { pythonParser } from './demand.ts';
import { CallGraph } from './call-graph.ts';
import { type EntryPoint, entryPoints } from './entry.ts';
import { lineOf, runAll } from './every-kernel.ts';
import type { Session } from './session.ts';

const ARCH_MARKS: readonly (readonly [RegExp, number])[] = [
  [/\b(MmaMX|MmaSM120)\w*Op\b(?<!tcgen05\.\w+)|["']sm_120/, 120],
  [/\b(tcgen05|blackwell_helpers|sm100)\b/, 100],
  [/\b(warpgroup|hopper_helpers|CopyBulk\w+|StMatrix\w+|cluster_arrive\w*|mbarrier_arrive_and_expect_tx)\b/, 90],
  [/\bMmaFP8Op\b/, 89],
];

/** The newest architecture among the operations that the text names. */
function assumedArch(text: string): number {
  const arch = ARCH_MARKS.find(([mark]) => mark.test(text))?.[1] ?? 80;
  return arch === 100 && /\bSM103\w+|\bsm103_\w+\(|["']sm_103/.test(text) ? 103 : arch;
}

/** Says where a program with kernels ended, if it launched none. */
function reportStop({ cx, halted, hasCompiled }: Session, entries: readonly EntryPoint[]): Outcome['stopped'] {
  const { m, file } = cx;
  const others = entries.filter(({ kind, outer }) => kind !== 'function' && !outer);
  if (others.length === 0 || m.trace.launches.length > 0 || (m.mode === 'execute' && hasCompiled)) return undefined;
  const line = halted?.line ?? m.span.line;
  const reason = inPythonTerms(halted?.message ?? 'the program ends here, before any launch');
  m.report(
    halted ? 'info' : 'warning',
    `no kernel was launched: ${reason}. Give it other arguments, or start from one of: ${others.map(({ id }) => id).join(', ')}`,
    lineOf(file, line),
  );
  return { line, reason };
}

export function* runPython(
  given: string,
  options: RunOptions,
  mode: Mode,
  include?: Include,
  leastArch = 0,
): Run<Outcome> {
  const file = options.file ?? DEFAULT_PYTHON_FILE;
  const declined = tritonIn(given, file);
  const text = declined ? '' : given;
  const arch = Number(/^sm_?(\d{2,3})[af]?$/.exec(options.arch ?? '')?.[1] ?? Math.max(leastArch, assumedArch(text)));
  const parse = pythonParser.get();
  const program = parse(text, file, true);
  const entries = entryPoints(program, text);
  yield 'tick';
  const runs = yield* runAll({
    text,
    file,
    program,
    entries,
    graph: new CallGraph(program),
    options,
    mode,
    arch,
    parse,
    include,
  });
  const { session, first, kernels } = runs;
  const { cx, inputs } = session;
  // The operations may all be in other modules.
  if (options.arch === undefined && cx.neededArch > arch)
    return yield* runPython(given, options, mode, include, cx.neededArch);
  const { m, modules } = cx;
  const { trace } = m;
  m.path = new CallPath('');
  for (const { message, span } of [...program.problems, ...modules.problems]) m.report('error', message, span);
  for (const name of Object.keys(options.lets ?? {}))
    if (cx.inputs.given(name) !== undefined && !inputs.some((input) => input.name === name))
      m.report('info', `the value given for \`${name}\` is not used: the text does not lack it`, lineOf(file, 1));
  const stopped = reportStop(session, entries);
  const respelled = (message: string): string => withoutMarks(inPythonTerms(message));
  trace.diagnostics.forEach(
    (diagnostic, i) => (trace.diagnostics[i] = { ...diagnostic, message: respelled(diagnostic.message) }),
  );
  trace.haltedBy &&= respelled(trace.haltedBy);
  const main = { id: '__main__', name: '__main__', line: 1, kind: 'main' } as const;
  const entry = options.entry !== undefined || !text.includes('__main__') ? first : undefined;
  return {
    trace,
    stopped,
    declined,
    parserProblems: [...program.problems, ...modules.problems],
    kernels,
    language: 'python',
    arch: `sm_${arch}`,
    inputs,
    entries: [
      ...(entry && options.entry === undefined ? [] : [main]),
      ...entries.flatMap(({ id, name, line, kind, outer }) => (outer ? [] : { id, name, line, kind })),
    ],
    entry: entry?.id ?? main.id,
    takesArgs: cx.readsArgs,
    summarize: summarizePython,
    respell: inPythonTerms,
  };
}
