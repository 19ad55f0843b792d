import { LIMITS } from './limits.ts';
import type { Diagnostic } from './report.ts';
import { type Span, lineIn } from './span.ts';
import type { CallPath, Trace } from './trace.ts';

const MOST_AT_ONE_PLACE = 3;

/** Adds messages to a list, each once, and only a few for any one place. */
export class Diagnostics {
  private readonly reported = new Map<string, number>();

  constructor(private readonly trace: Trace) {
    for (const each of trace.diagnostics) this.isNew(each.severity, each.message, each);
  }

  /** A finding inside a helper function is also shown at the call that the user made. */
  report(severity: Diagnostic['severity'], message: string, span: Span, path?: CallPath): void {
    if (!this.add(severity, message, span) || severity === 'info') return;
    const call = path?.outermostCall;
    if (call && (call.line !== span.line || call.file !== span.file))
      this.add(severity, `in this call, at ${lineIn(span, call)}: ${message}`, call);
  }

  /** A remark that no count depends on: one about the output, or about host code, whose effect on a kernel is told there. */
  aside(message: string, span: Span, severity: Diagnostic['severity'] = 'info'): void {
    if (this.add(severity, message, span))
      this.trace.asides.add(this.trace.diagnostics[this.trace.diagnostics.length - 1]);
  }

  private isNew(severity: Diagnostic['severity'], message: string, span: Span): boolean {
    const { reported } = this;
    const place = `${severity} ${span.file}:${span.line}:${span.column}`;
    const here = reported.get(place) ?? 0;
    // The rounds of a loop repeat a warning with other numbers.
    const key = place + (severity === 'warning' ? message.replace(/\b\d+\b/g, '') : message);
    if (here >= MOST_AT_ONE_PLACE || reported.has(key)) return false;
    reported.set(place, here + 1).set(key, 1);
    return true;
  }

  private add(severity: Diagnostic['severity'], message: string, span: Span): boolean {
    const list = this.trace.diagnostics;
    if (list.length >= LIMITS.diagnostics || !this.isNew(severity, message, span)) return false;
    const { file, line, column, endLine, endColumn } = span;
    list.push({ severity, file, line, column, endLine, endColumn, message });
    return true;
  }
}
