/** A value in a line of a log, as notation. `start` and `end` are indices into the line. */
export interface Found {
  readonly start: number;
  readonly end: number;
  readonly text: string;
  readonly label?: string;
}

const MOST_NESTING = 100;
const LEAF = /M_\d+\|\(\d+&\d+\)=\d+|(?:_?-?\d+|\?(?:\{[\w =]{1,40}\})?)(?:@\d+)*/y;

/** Where the integer or the tuple of integers at `start` ends, and its parentheses and commas. Otherwise where it failed. */
function readTree(line: string, start: number): { end: number; form?: string } {
  let [at, depth, form] = [start, 0, ''];
  do {
    LEAF.lastIndex = at;
    const isAfterItem = /[x)]$/.test(form.slice(-1));
    const mark = line[at];
    if (mark === ' ' && depth > 0) at++;
    else if (mark === '(' ? !isAfterItem : isAfterItem && (mark === ',' || mark === ')')) {
      depth += Number(mark === '(') - Number(mark === ')');
      form += line[at++];
    } else if (!isAfterItem && LEAF.test(line)) [at, form] = [LEAF.lastIndex, `${form}x`];
    else return { end: at };
  } while (depth > 0 && depth <= MOST_NESTING);
  return depth > 0 ? { end: at } : { end: at, form };
}

const OFFSET = String.raw`(?:smem_ptr\[\d+b\]\(unset\)|M_[\d|(&)=]+|_?-?\d+|\?(?:\{[\w =]+\})?)`;
const ITERATOR = String.raw`(?:Sw<[-\d,]+>_)?(?:[gsr]mem_)?(?:sub)?ptr\[\d+b\]\(0x[\da-f.]+\)|counting_iter\([-_\d]+\)|ArithTuple[-_\d(),]+`;
/** What may stand before a layout and belong to it: a tensor's iterator, and a swizzle with its offset. */
const OUTER = new RegExp(String.raw`(?:(?:${ITERATOR}) o )?(?:Sw?<[-\d,]+> o ${OFFSET} o )?$`);
const LONGEST_OUTER = 200;

/** The last name before a value, such as `tAgA` in `[0] tAgA : `. The DSL's `tensor<ptr<…> o` is no name. */
function labelIn(before: string): string | undefined {
  const words = before
    .slice(-LONGEST_OUTER)
    .replace(/(?:tensor<|raw_ptr\(|!cute\.).*/, '')
    .replace(/\.layout(\(\))?|\bis\b/g, '');
  return /([A-Za-z]\w*)[^A-Za-z]*$/.exec(words)?.[1];
}

/** The layouts and tensors in a line. `8:1` alone may be a time of day, so it counts only as a part of something. */
export function printedValues(line: string): Found[] {
  const found: Found[] = [];
  const starts = /\(|(?<![\w.:@])[_\d?]/g;
  for (let match = starts.exec(line), done = 0; match; match = starts.exec(line)) {
    const shape = readTree(line, match.index);
    const stride = shape.form !== undefined && line[shape.end] === ':' ? readTree(line, shape.end + 1) : undefined;
    // A parenthesis of the prose may come just before a layout's own.
    if (shape.form !== undefined || line[shape.end] !== ':') starts.lastIndex = Math.max(starts.lastIndex, shape.end);
    if (!stride || stride.form !== shape.form) continue;
    const before = line.slice(Math.max(done, match.index - LONGEST_OUTER), match.index);
    const start = match.index - (before.endsWith(' o ') ? (OUTER.exec(before)?.[0].length ?? 0) : 0);
    const text = line.slice(start, stride.end);
    if (!/[(_]/.test(text) && !before.endsWith(' o ')) continue;
    found.push({ start, end: stride.end, text, label: labelIn(line.slice(done, start)) });
    starts.lastIndex = done = stride.end;
  }
  return found;
}
