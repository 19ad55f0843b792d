/** A statement's own text, which may run over several lines inside brackets. */
export interface LogicalLine {
  readonly start: number;
  readonly end: number;
  /** Where a bracket is that it never closes. */
  readonly unclosed?: number;
}

const TOKEN =
  /"""[^]*?"""|'''[^]*?'''|"(?:\\[^]|[^"\\\n])*"?|'(?:\\[^]|[^'\\\n])*'?|#.*|\\\n|[()[\]{}]|\n(?:[ \t]*\n)*([ \t]*)/g;
const STARTS_STATEMENT =
  /[\w.]+(?:, ?[\w.]+)* [-+*]?= |[\w.]+\(|@\w|(?:def|class|for|if|while|with|return|import|from)\b/y;

/** A bracket that is left open is taken to end before the next statement that is indented no further than its own. */
export function logicalLines(source: string): LogicalLine[] {
  const lines: LogicalLine[] = [];
  let [start, indent] = [0, 0];
  let open: number[] = [];
  for (const { 0: token, 1: margin, index } of `${source}\n`.matchAll(TOKEN)) {
    if ('([{'.includes(token)) open.push(index);
    else if (')]}'.includes(token)) open.pop();
    if (margin === undefined) continue;
    const next = (STARTS_STATEMENT.lastIndex = index + token.length);
    if (open.length > 0 && next < source.length && (margin.length > indent || !STARTS_STATEMENT.test(source))) continue;
    if (index > start) lines.push({ start, end: index, unclosed: open.at(-1) });
    [start, indent, open] = [next, margin.length, []];
  }
  return lines;
}
