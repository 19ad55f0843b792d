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

const MAY_HAVE_MAGIC = /^[ \t]*[%!]|[^=!<>]= *[%!]/m;
const TIMED = /^%(time|timeit(?: +-[nrp] *\d+| +-[oq])*) +(?=\S)/;
const CAPTURE = /^[\w, ]+= *(?=[%!][^=])/;

/** `%time` leaves its statement, and `x = !ls` a `0` that is read as not followed. Every character keeps its place. */
function withoutMagic(line: string): string {
  const blank = (text: string): string => text.replace(/[^\n]/g, ' ');
  const [timed, kind] = TIMED.exec(line) ?? [];
  // What `%timeit` assigns does not outlast it.
  if (timed && (kind === 'time' || !/^[\w, ]+=[^=]/.test(line.slice(timed.length))))
    return 'pass;'.padEnd(timed.length) + line.slice(timed.length);
  const [target] = CAPTURE.exec(line) ?? (line.startsWith('%run') ? [''] : []);
  if (target !== undefined) return `${target}0${blank(line.slice(target.length + 1))}`;
  return /^[%!]./.test(line) ? `()${blank(line.slice(2))}` : line;
}

/** IPython's own lines, such as `%time f()` and `!pip install x`. A `%` inside brackets or a string is Python's. */
export function withoutMagics(source: string): string {
  if (!MAY_HAVE_MAGIC.test(source)) return source;
  let [text, done] = ['', 0];
  for (const { start, end } of logicalLines(source)) {
    text += source.slice(done, start) + withoutMagic(source.slice(start, end));
    done = end;
  }
  return text + source.slice(done);
}
