/** A stretch of source text. Lines and columns count from 1, and `endColumn` is one past the last character. */
export interface Span {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export function encloses(outer: Span, inner: Span): boolean {
  const startsInside = (inner.line - outer.line || inner.column - outer.column) >= 0;
  return (
    outer.file === inner.file &&
    startsInside &&
    (outer.endLine - inner.endLine || outer.endColumn - inner.endColumn) >= 0
  );
}

/** `line 12`, or `line 12 of utils.h` for a message that stands in another file. */
export function lineIn({ file, line }: Span, shownAt: Span): string {
  return file === shownAt.file ? `line ${line}` : `line ${line} of ${file.replace(/.*[\\/]/, '')}`;
}
