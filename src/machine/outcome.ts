import { collapse } from '../algebra/lanes.ts';
import { isLayout } from '../algebra/layout.ts';
import { dynamicParts } from '../algebra/measure.ts';
import { Tensor } from '../tensor/tensor.ts';
import type {
  Binding,
  Declined,
  Dialect,
  Entry,
  Input,
  Kernel,
  Language,
  LaunchSummary,
  Report,
  ValueSummary,
} from './report.ts';
import type { Span } from './span.ts';
import { summarize } from './summary.ts';
import { type BindingRecord, type CallPath, ENTRY, type Trace, roundLabel } from './trace.ts';
import type { Value } from './value.ts';

/** What a front end gives: the trace, and what it found out about the text. */
export interface Outcome {
  readonly trace: Trace;
  readonly language: Language;
  readonly dialect?: Dialect;
  readonly arch: string;
  readonly inputs: readonly Input[];
  readonly entries: readonly Entry[];
  readonly entry?: string;
  readonly takesArgs: boolean;
  readonly stopped?: Report['stopped'];
  /** Absent where the language has none. */
  readonly kernels?: readonly Kernel[];
  readonly declined?: Declined;
  /** What the parser found. The diagnostics have these too. */
  readonly parserProblems?: readonly { readonly span: Span }[];
  /** The top-level nodes of a C++ text. */
  readonly syntax?: readonly object[];
  /** Set by a language that has values or a notation of its own. */
  readonly summarize?: typeof summarize;
  /** Turns what is written in C++'s notation into the language's own. */
  readonly respell?: (text: string) => string;
}

export function callersOf(path: CallPath): Binding['callers'] {
  const { name, call } = path;
  if (!call) return [];
  const { from, span } = call;
  return (path.callers ??=
    span === ENTRY ? callersOf(from) : [...callersOf(from), { name, file: span.file, line: span.line }]);
}

/** For a thread that does not reach the line. A layout that the others all share is still known; their offsets are their own. */
function elsewhere(
  { kind, text, layout, drawable }: ValueSummary,
  value: Value,
  thread: number,
  other: number,
): ValueSummary {
  const absence = `thread ${thread} does not reach this line`;
  const own = value instanceof Tensor ? value.layout : value;
  const isShared = !isLayout(own) || dynamicParts(own).every(({ data }) => typeof collapse(data) === 'number');
  if (layout === undefined || !isShared) return { kind: 'unknown', text: absence, drawable };
  return { kind, layout, drawable, text: `${absence}. In thread ${other}: ${text}` };
}

function bindingOf(
  { name, role, span, endLine, path, scope, samples }: BindingRecord,
  id: number,
  thread: number,
  describe = summarize,
): Binding {
  const { value, mask, round } = samples[0];
  const lane = mask.lanes === 1 ? 0 : thread;
  return {
    id,
    name,
    file: span.file,
    line: span.line,
    column: span.column,
    endLine,
    role,
    launch: path.launch?.index ?? null,
    callers: callersOf(path),
    scope,
    ...(mask.on[lane] ? describe(value, lane) : elsewhere(describe(value, mask.first), value, thread, mask.first)),
    rounds: round ? samples.map((sample) => roundLabel(sample.round)) : [],
  };
}

export function launchSummary({ kernel, instance, file, line, grid, blockDim, block }: LaunchSummary): LaunchSummary {
  return { kernel, ...(instance && { instance }), file, line, grid, blockDim, block };
}

/** The run as one thread saw it. */
export function reportOf(
  { trace, summarize: describe, respell: _respell, parserProblems: _problems, syntax: _syntax, ...facts }: Outcome,
  thread: number,
): Report {
  return {
    version: 1,
    ...facts,
    thread,
    bindings: trace.bindings.map((record, id) => bindingOf(record, id, thread, describe)),
    ...(trace.collectives.size > 0 && { collectives: [...trace.collectives.values()] }),
    diagnostics: trace.diagnostics.toSorted((a, b) => a.line - b.line || a.column - b.column),
    output: trace.output,
    launches: trace.launches.map(launchSummary),
  };
}
