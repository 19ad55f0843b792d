/** A stretch of source text. Lines and columns count from 1, and `endColumn` is one past the last character. */
export interface Span {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}
