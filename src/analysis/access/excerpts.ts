import type { Span } from '../../machine/span.ts';

/** The text that a run read, by span. */
export class Excerpts {
  private readonly included = new Map<string, string>();
  private readonly lines = new Map<string, readonly string[]>();

  constructor(private readonly main: string) {}

  keep<T extends { readonly file: string; readonly text: string } | undefined>(found: T): T {
    if (found) this.included.set(found.file, found.text);
    return found;
  }

  /** Leave `endColumn` out for the rest of the last line. */
  of({ file, line, column, endLine, endColumn }: Omit<Span, 'endColumn'> & Partial<Span>): string {
    const lines = this.lines.get(file) ?? (this.included.get(file) ?? this.main).split(/\r\n?|\n/);
    this.lines.set(file, lines);
    return lines
      .slice(line - 1, endLine)
      .map((text, i) =>
        text.slice(i === 0 ? column - 1 : 0, line + i === endLine && endColumn ? endColumn - 1 : undefined),
      )
      .join('\n');
  }
}
