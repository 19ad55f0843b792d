import type { Token } from './token.ts';

export interface Brackets {
  /** For each bracket, the position of its partner; -1 for one that has none, and for every other token. */
  readonly partner: Int32Array;
  /** How far the next `>` is inside the same brackets and statement, up to 255. At 0 there is none for a `<` to pair with. */
  readonly angleAhead: Uint8Array;
  /** For each token, the least indentation of its statement so far. */
  readonly margin: Int32Array;
}

interface Opening {
  readonly at: number;
  readonly text: string;
  /** Of the statement that the bracket belongs to. */
  readonly indent: number;
  /** The header of a `for`, `if` or `switch`, where a `;` may stand. */
  readonly header: boolean;
}

export function isOpening(text: string): boolean {
  return text === '(' || text === '[' || text === '{';
}

export function isClosing(text: string): boolean {
  return text === ')' || text === ']' || text === '}';
}

/** Where the braces do not add up, and only there, indentation says which ones are left over. */
function pair(tokens: readonly Token[], margin: Int32Array): Int32Array {
  const partner = new Int32Array(tokens.length).fill(-1);
  const open: Opening[] = [];
  let unclosed = 0;
  for (const { text } of tokens) unclosed += text === '{' ? 1 : text === '}' ? -1 : 0;
  let indent = Infinity;

  function close(at: number): void {
    const opening = open.pop();
    if (!opening) return;
    partner[opening.at] = at;
    partner[at] = opening.at;
    indent = opening.text === '{' && tokens[at + 1].startsLine ? Infinity : opening.indent;
  }

  function innermostBrace(): Opening | undefined {
    while (open.length > 0 && open[open.length - 1].text !== '{') open.pop();
    return open.at(-1);
  }

  function closeBrace(token: Token, at: number): void {
    let brace = innermostBrace();
    for (; brace && token.startsLine && unclosed > 0 && token.indent < brace.indent && open.length > 1; unclosed--) {
      open.pop();
      brace = innermostBrace();
    }
    const inside = brace && token.indent > brace.indent && tokens[at + 1].indent > brace.indent;
    if (unclosed < 0 && (!brace || (token.startsLine && inside))) unclosed++;
    else close(at);
  }

  tokens.forEach((token, at) => {
    const { text } = token;
    margin[at] = indent = Math.min(indent, token.indent);
    if (token.kind !== 'punctuator') return;
    if (isOpening(text)) {
      const header =
        at > 0 && tokens[at - 1].kind === 'keyword' && /^(for|if|constexpr|switch)$/.test(tokens[at - 1].text);
      open.push({ at, text, indent, header });
      if (text === '{') indent = Infinity;
    } else if (text === '}') {
      closeBrace(token, at);
    } else if (text === ')' || text === ']') {
      if (open.at(-1)?.text === (text === ')' ? '(' : '[')) close(at);
    } else if (text === ';') {
      while (open.length > 0 && open[open.length - 1].text !== '{' && !open[open.length - 1].header) open.pop();
      indent = Infinity;
    } else if (text === ':' && at > 0 && tokens[at - 1].kind === 'keyword') {
      indent = Infinity;
    }
  });
  return partner;
}

export function findBrackets(tokens: readonly Token[]): Brackets {
  const margin = new Int32Array(tokens.length);
  const partner = pair(tokens, margin);
  const angleAhead = new Uint8Array(tokens.length);
  for (let at = tokens.length - 2; at >= 0; at--) {
    const { text } = tokens[at];
    const further = angleAhead[Math.max(at, partner[at]) + 1];
    if (text === '>') angleAhead[at] = 1;
    else if (text !== ';' && !isClosing(text) && further > 0) angleAhead[at] = Math.min(further + 1, 255);
  }
  return { partner, angleAhead, margin };
}
