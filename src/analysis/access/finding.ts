import { LIMITS } from '../../machine/limits.ts';
import type { Diagnostic } from '../../machine/report.ts';
import { type Span, lineIn } from '../../machine/span.ts';
import type { CallPath } from '../../machine/trace.ts';

export interface Finding {
  readonly severity: Diagnostic['severity'];
  readonly place: { readonly span: Span; readonly path: CallPath };
  readonly message: string;
  readonly code?: Diagnostic['code'];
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
  for (const finding of findings) {
    const { severity, place, message } = finding;
    const { span, path } = place;
    add(finding, span, message);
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
