import { CuteError } from '../../../algebra/error.ts';
import { checkpoint, growthOf } from '../../../machine/checkpoint.ts';
import { Halt, type Run } from '../../../machine/signals.ts';
import type { Span } from '../../../machine/span.ts';
import type { Statement } from '../syntax/ast.ts';
import type { Context } from './context.ts';
import type { Frame } from './scope.ts';

// Host code may launch another instance of a kernel in an arm that these inputs do not take, or in a function that it
// hands to a benchmark. That code is run on the side: its launches stay, and its variables are put back.

/** Which code of the program is worth a detour. */
export interface Detours {
  /** `instead` is the code that runs in its place. */
  mayLaunch(code: readonly Statement[], instead?: readonly Statement[]): boolean;
  /** The places that have been tried, each with whether its code ran without an error. */
  readonly tried: Map<Span, boolean>;
}

export function wantsDetour(
  { detours, m, isDry, file }: Context,
  code: readonly Statement[],
  instead?: readonly Statement[],
): boolean {
  const isOnHost = !m.launch && !m.rerun && !isDry && m.uncertainty === undefined;
  const span = code.at(0)?.span;
  return !!detours && isOnHost && span?.file === file && !detours.tried.has(span) && detours.mayLaunch(code, instead);
}

/** `isCompiled` is set for an arm that the DSL compiles too, so that only run-time numbers may not fit it. */
export function* takeDetour(
  cx: Context,
  [{ span: code }]: readonly Statement[],
  body: Run<unknown>,
  frame?: Frame,
  isCompiled = false,
): Run<void> {
  const { m, handlers, phase } = cx;
  const { trace, span, path, mask } = m;
  const { output, haltedBy } = trace;
  const [launches, diagnostics, left] = [trace.launches.length, trace.diagnostics.length, { ...frame }];
  const undos = [
    checkpoint(m),
    ...[cx.launched, cx.launchSites, cx.reachedSites, cx.launchCalls, cx.kernels, cx.compilations].map(growthOf),
  ];
  const mark = m.undoLog.begin();
  cx.detours?.tried.set(code, false);
  try {
    yield* body;
    if (!trace.diagnostics.slice(diagnostics).some(({ severity }) => severity === 'error'))
      cx.detours?.tried.set(code, true);
  } catch (error) {
    if (!(error instanceof CuteError || error instanceof Halt)) throw error;
  } finally {
    for (const [cell, before] of m.undoLog.since(mark).cells) cell.value = before;
    m.undoLog.end();
  }
  if (!cx.detours?.tried.get(code)) for (const undo of undos) undo();
  for (const launch of trace.launches.slice(launches)) {
    const reason = `this code is run to lead to \`${launch.kernel}\`, with the values made before it`;
    launch.assumptions = [{ file: code.file, line: code.line, reason, affects: isCompiled ? 'arguments' : undefined }];
  }
  Object.assign(trace, { output, haltedBy });
  Object.assign(m, { span, path, mask });
  Object.assign(cx, { handlers, phase });
  if (frame) Object.assign(frame, left);
}
