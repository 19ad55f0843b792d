import { LIMITS } from '../../machine/limits.ts';
import type { Diagnostic } from '../../machine/report.ts';
import { type Span, lineIn } from '../../machine/span.ts';
import type { Gap } from '../../machine/trace.ts';

export interface Finding {
  readonly severity: Diagnostic['severity'];
  readonly place: Pick<Gap, 'span' | 'path' | 'pointer'>;
  readonly message: string;
  readonly code?: Diagnostic['code'];
  /** Of the findings at one place with one topic, only the gravest is told: each instance of a kernel has its own. */
  readonly rank?: { readonly topic: string; readonly gravity: number };
}

/** `byCall` keeps apart the calls that a kernel makes of one helper. A message starts with its kind, as in `never written: …`. */
function gravest(findings: readonly Finding[], byCall: boolean): Finding[] {
  const groups = new Map<string, Finding[]>();
  for (const finding of findings) {
    const { place, rank, severity, message } = finding;
    const places = [place.span, byCall && place.path.outermostCall].map((at) => at && [at.file, at.line, at.column]);
    const topic = rank?.topic ?? place.pointer?.buffer.name;
    const key = JSON.stringify([places, severity, topic, message.split(':')[0]]);
    if (!groups.get(key)?.push(finding)) groups.set(key, [finding]);
  }
  return [...groups.values()].map((group) => {
    const worst = group.reduce((a, b) => ((b.rank?.gravity ?? 0) > (a.rank?.gravity ?? 0) ? b : a));
    const instances = new Set(group.map(({ place }) => place.path.launch?.instance)).size;
    const isAlike = group.every(({ message }) => message === worst.message);
    return isAlike || instances < 2 || !worst.rank
      ? worst
      : { ...worst, message: `${worst.message}. It is the worst of ${instances} instances` };
  });
}

/** A warning inside a helper function is also shown at the call that the kernel made. */
export function diagnosticsOf(findings: readonly Finding[]): Diagnostic[] {
  const unique = new Map<string, Diagnostic>();
  const add = ({ severity, code }: Finding, { file, line, column, endLine, endColumn }: Span, message: string): void =>
    void unique.set(`${file}:${line}:${column} ${message}`, {
      severity,
      file,
      line,
      column,
      endLine,
      endColumn,
      message,
      ...(code && { code }),
    });
  for (const finding of gravest(findings, false)) add(finding, finding.place.span, finding.message);
  for (const finding of gravest(findings, true)) {
    const { severity, place, message } = finding;
    const { span, path } = place;
    const call = path.outermostCall;
    if (severity !== 'info' && call && (call.line !== span.line || call.file !== span.file))
      add(finding, call, `in this call, at ${lineIn(span, call)}: ${message}`);
  }
  return [...unique.values()].slice(0, LIMITS.diagnostics);
}

/** `0, 8, 16 and 24`, with the middle of a long list left out. */
export function listOf(items: readonly (number | string)[]): string {
  if (items.length > 6) return `${items.slice(0, 3).join(', ')}, … ${items.at(-1)}`;
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} and ${items.at(-1)}` : items.join();
}
