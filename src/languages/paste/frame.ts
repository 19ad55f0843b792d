// What surrounds code where it was copied from: Markdown, line numbers, a diff's markers, prompts. Each is replaced by
// white space of the same length, so every line and column stays where the user sees it.

/** Gives the lines without one kind of frame, or undefined if they do not have it. */
type Unframe = (lines: readonly string[]) => string[] | undefined;

export const blank = (text: string): string => ' '.repeat(text.length);

/** A form feed sets Python's indentation back to 0, and is white space to the other languages. */
export function withoutMargin(line: string, width: number): string {
  const cut = Math.min(width, line.length);
  return cut === 0 ? line : `${' '.repeat(cut - 1)}\f${line.slice(cut)}`;
}

const isFilled = (line: string): boolean => /\S/.test(line);

/** A docstring or a comment may show a frame as part of clean code. This has the lines without those. */
export function outsideDocumentation(lines: readonly string[]): string[] {
  return lines
    .join('\n')
    .replace(/"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|(?<!\S)\/\*[^]*?(?:\*\/|$)/g, (text) => text.replace(/.+/g, ''))
    .split('\n');
}

const FENCE = /^\s*(?:`{3,}|~{3,})(?!~)[ \t]*([\w+#-]*)[^`~]*$/;
const NOT_CODE = /^(ba|z)?sh$|^(shell|console|te?xt|plaintext|output|log|cmake|make(file)?)$/i;

/** Keeps the fenced blocks. Commands and output are kept only if there is nothing else. */
const markdown: Unframe = (lines) => {
  if (!lines.some((line) => FENCE.test(line))) return undefined;
  // A row of tildes is how a compiler underlines, unless a language follows it or it is the first line.
  const hasTildes = FENCE.test(lines[0]) || lines.some((line) => /^~~~\s*\w/.test(line));
  const fences = outsideDocumentation(lines).flatMap((line, at) => {
    const tag = FENCE.exec(line)?.[1];
    return tag === undefined || (line.includes('~') && !hasTildes) ? [] : [{ at, tag }];
  });
  if (fences.length === 0) return undefined;
  // The selection may have begun inside the first block.
  const startsInside = fences.length % 2 === 1 && fences[0].tag === '' && lines.slice(0, fences[0].at).some(isFilled);
  const edges = startsInside ? [{ at: -1, tag: '' }, ...fences] : fences;
  const blocks = edges.flatMap(({ at, tag }, i) =>
    i % 2 ? [] : [{ from: at + 1, to: edges[i + 1]?.at ?? lines.length, tag }],
  );
  const code = blocks.filter(({ tag }) => !NOT_CODE.test(tag));
  const kept = lines.map(blank);
  for (const { from, to } of code.length > 0 ? code : blocks) for (let at = from; at < to; at++) kept[at] = lines[at];
  return kept;
};

const COLOUR = new RegExp(`(?:${String.fromCharCode(27)}\\[[\\d;]*[mK])+`, 'g');

const colours: Unframe = (lines) =>
  lines.some((line) => line.search(COLOUR) >= 0)
    ? lines.map((line) =>
        line.replace(COLOUR, (code, at) => (at === 0 ? withoutMargin(code, code.length) : blank(code))),
      )
    : undefined;

const quotation: Unframe = (lines) =>
  lines.some(isFilled) && lines.every((line) => !isFilled(line) || /^>( |$)/.test(line))
    ? lines.map((line) => withoutMargin(line, 2))
    : undefined;

const NUMBER = /^\s*(\d{1,7})(?:[ \t]*[|│→]|[:.)]?(?=\s|$)|[:-](?=[A-Za-z#/@{}]))/;

/** As `cat -n`, `grep -n`, an editor or a listing has them. A few lines may have been added since. */
const lineNumbers: Unframe = (lines) => {
  const found = lines.map((line) => NUMBER.exec(line));
  const numbered = found.flatMap((match, i) => (match ? [{ match, rest: lines[i].slice(match[0].length) }] : []));
  const rising = numbered.filter(({ match }, i) => i === 0 || Number(match[1]) > Number(numbered[i - 1].match[1]));
  // `1 + 2` and `4 : 1` are notation.
  const hasCode = numbered.some(({ rest }) => /^\s*(?!o\b)[A-Za-z#@(]|^\s*\/[/*]/.test(rest));
  if (!hasCode || rising.length < 0.8 * lines.filter(isFilled).length) return undefined;
  // Numbers that are aligned left have more space after the short ones.
  const filled = numbered.filter(({ rest }) => isFilled(rest));
  const gap = ({ rest }: (typeof filled)[number]): number => rest.search(/\S/);
  const widest = filled.reduce((most, { match }) => Math.max(most, match[0].length), 0);
  const isPadded =
    filled.every((line) => line.match[0].length + gap(line) >= widest) &&
    filled.some((line) => line.match[0].length === widest && gap(line) < gap(filled[0]));
  return lines.map((line, i) => withoutMargin(line, found[i] && isPadded ? widest : (found[i]?.[0].length ?? 0)));
};

/** Some pages keep the numbers in a column of their own, which is copied before the code. */
const numberColumn: Unframe = (lines) => {
  const count = lines.findIndex((line, i) => line.trim() !== String(i + 1));
  return count >= 3 ? lines.map((line, i) => (i < count ? blank(line) : line)) : undefined;
};

const DIFF_HEADER = /^(diff |index [\da-f]+\.\.|--- |\+\+\+ |@@ |\\ No newline|(new|deleted) file mode)/;

/** Reads the text as it is after the change. */
const diff: Unframe = (lines) => {
  const filled = lines.filter(isFilled);
  const isMarked = (line: string): boolean => /^[-+ ]/.test(line) || DIFF_HEADER.test(line);
  const hunk = lines.findIndex((line) => /^@@ -\d/.test(line));
  const isDiff =
    hunk >= 0
      ? lines.slice(hunk).every((line) => !isFilled(line) || isMarked(line))
      : filled.every(isMarked) && filled.some((line) => /^\+(?![+-])/.test(line));
  if (!isDiff) return undefined;
  return lines.map((line, i) =>
    i < hunk || line.startsWith('-') || DIFF_HEADER.test(line) ? blank(line) : withoutMargin(line, 1),
  );
};

const PROMPT = /^\s*(?:>>>|In \[\d+\]:)(?: |$)/;
const CONTINUATION = /^\s*\.\.\.:?(?: |$)/;

/** Keeps what was typed into Python or IPython, and not what it answered. */
const prompts: Unframe = (lines) => {
  // The end of a launch, `>>> (a, b)`, may stand on a line of its own.
  if (!lines.some((line) => PROMPT.test(line)) || lines.some((line) => line.includes('<<<'))) return undefined;
  if (!outsideDocumentation(lines).some((line) => PROMPT.test(line))) return undefined;
  return lines.map((line) => {
    const prompt = PROMPT.exec(line) ?? CONTINUATION.exec(line);
    return prompt ? withoutMargin(line, prompt[0].length) : blank(line);
  });
};

/** As in `%%writefile kernel.cu`. */
const cellMagic: Unframe = (lines) => {
  const first = lines.findIndex(isFilled);
  return /^%%[a-z]/.test(lines[first] ?? '') ? lines.with(first, blank(lines[first])) : undefined;
};

/** Outermost first, each with what to tell the user. */
export const FRAMES: readonly (readonly [Unframe, string])[] = [
  [colours, "a terminal's colour codes"],
  [quotation, 'the marks of a quotation'],
  [markdown, 'Markdown fences and the text outside them'],
  [numberColumn, 'line numbers'],
  [lineNumbers, 'line numbers'],
  [diff, "a diff's markers and removed lines"],
  [prompts, 'prompts and the answers to them'],
  [cellMagic, "a notebook's cell commands"],
];
