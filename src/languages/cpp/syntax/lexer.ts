import type { SyntaxProblem } from './ast.ts';
import { keywords, otherSpellings } from './keywords.ts';
import { errorAt, words, type Token, type TokenKind } from './token.ts';

const tabWidth = 4;
const [tab, newline, carriageReturn, space, dot, slash, backslash] = [9, 10, 13, 32, 46, 47, 92];

const reserved = new Map<string, { readonly kind: TokenKind; readonly text: string }>();
for (const text of keywords) reserved.set(text, { kind: 'keyword', text });
for (const [word, text] of otherSpellings)
  reserved.set(word, { kind: keywords.has(text) ? 'keyword' : 'punctuator', text });

/** By first character, longest first. */
const punctuators: (string[] | undefined)[] = [];
for (const text of words(`<<< <<= ... :: -> ++ -- << <= == != && || += -= *= /= %= &= |= ^= ##
  { } [ ] ( ) ; : , . ? ~ ! + - * / % ^ & | = < > #`)) {
  (punctuators[text.charCodeAt(0)] ??= []).push(text);
}

const rawOpening = /"([^\s()\\]{0,16})\(/y;
const literalPrefix = /^(?:u8|[uUL])?R?$/;
const foreignLetter = /[\p{L}\p{M}\p{N}]/u;
/** Web pages and word processors put these in pasted code. `\s` takes in the no-break space and the byte-order mark. */
const foreignSpace = /[\s\u200b-\u200d\u2060]/;

function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

function isLetter(code: number): boolean {
  if (code > 127) return foreignLetter.test(String.fromCharCode(code));
  return (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || code === 95 || code === 36;
}

/** The length of the backslash and line break at `at`, or 0. */
function spliceLength(text: string, at: number): number {
  if (text.charCodeAt(at) !== backslash) return 0;
  let end = at + 1;
  while (text[end] === ' ' || text[end] === '\t') end++;
  if (text[end] === '\r') return end - at + (text[end + 1] === '\n' ? 2 : 1);
  return text[end] === '\n' ? end - at + 1 : 0;
}

function lineEnd(text: string, from: number): number {
  let at = from;
  for (; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === newline || code === carriageReturn) break;
    if (code === backslash) at += Math.max(spliceLength(text, at) - 1, 0);
  }
  return at;
}

function numberEnd(text: string, from: number): number {
  for (let at = from + 1; ; at++) {
    const code = text.charCodeAt(at);
    if (isDigit(code) || isLetter(code)) continue;
    if (code === dot && !text.startsWith('...', at)) continue;
    if (text[at] === "'" && /\w/.test(text[at + 1] ?? '')) continue;
    if ((text[at] === '+' || text[at] === '-') && 'eEpP'.includes(text[at - 1])) continue;
    return at;
  }
}

/** One past the closing quote, or -1 if the line has none. */
function quotedEnd(text: string, from: number): number {
  for (let at = from + 1; at < text.length && text[at] !== '\n' && text[at] !== '\r'; at++) {
    if (text[at] === text[from]) return at + 1;
    if (text[at] === '\\') at += Math.max(spliceLength(text, at) - 1, 1);
  }
  return -1;
}

function rawEnd(text: string, from: number): number {
  rawOpening.lastIndex = from;
  const opening = rawOpening.exec(text);
  if (!opening) return -1;
  const closing = `)${opening[1]}"`;
  const at = text.indexOf(closing, from);
  return at < 0 ? -1 : at + closing.length;
}

/** An unclosed comment is taken to be its own line and the starred lines under it, so that the code below survives. */
function unclosedCommentEnd(text: string, from: number): number {
  const starred = /\r?\n[ \t]*\*/y;
  let end = lineEnd(text, from);
  for (starred.lastIndex = end; starred.test(text); starred.lastIndex = end) end = lineEnd(text, starred.lastIndex);
  return end;
}

/** The last token is always of kind `end`. */
export function lex(text: string, file: string, problems: SyntaxProblem[], start = { line: 1, column: 1 }): Token[] {
  const tokens: Token[] = [];
  const lastCommentEnd = text.lastIndexOf('*/');
  let at = 0;
  let { line } = start;
  let lineStart = 1 - start.column;
  let startsLine = true;
  let spaced = false;
  let indent = 0;
  let rawUnclosed = false;

  function passLines(end: number): void {
    for (; at < end; at++) {
      const code = text.charCodeAt(at);
      if (code === newline || (code === carriageReturn && text.charCodeAt(at + 1) !== newline)) {
        line++;
        lineStart = at + 1;
      }
    }
  }

  function emit(kind: TokenKind, spelling: string, end: number): void {
    const firstLine = line;
    const column = at - lineStart + 1;
    if (kind === 'punctuator') at = end;
    else passLines(end);
    tokens.push({
      kind,
      text: spelling,
      file,
      line: firstLine,
      column,
      endLine: line,
      endColumn: end - lineStart + 1,
      startsLine,
      indent,
      spaced,
      painted: false,
      followsVolatile: false,
    });
    startsLine = spaced = false;
  }

  function quoted(opening: number): void {
    const raw = opening > at && text[opening - 1] === 'R';
    if (raw && rawUnclosed) return emit('invalid', text.slice(at, opening + 1), lineEnd(text, opening));
    const end = raw ? rawEnd(text, opening) : quotedEnd(text, opening);
    rawUnclosed ||= raw && end < 0;
    if (end < 0) emit('invalid', text.slice(at, opening + 1), lineEnd(text, opening));
    else emit(text[opening] === '"' ? 'string' : 'char', text.slice(at, end), end);
  }

  function word(): void {
    let spelling = '';
    let end = at;
    for (;;) {
      const from = end;
      for (let code = text.charCodeAt(end); isLetter(code) || isDigit(code);) code = text.charCodeAt(++end);
      spelling += text.slice(from, end);
      const splice = spliceLength(text, end);
      if (splice === 0 || !/\w/.test(text[end + splice] ?? '')) break;
      end += splice;
    }
    if ((text[end] === '"' || text[end] === "'") && literalPrefix.test(spelling)) return quoted(end);
    const known = reserved.get(spelling);
    emit(known?.kind ?? 'identifier', known?.text ?? spelling, end);
  }

  function blockComment(): void {
    if (lastCommentEnd >= at + 2) return passLines(text.indexOf('*/', at + 2) + 2);
    const column = at - lineStart + 1;
    const span = { file, line, column, endLine: line, endColumn: column + 2 };
    problems.push(errorAt(span, "This comment is never closed with '*/'."));
    passLines(unclosedCommentEnd(text, at));
  }

  function symbol(code: number): void {
    for (const candidate of punctuators[code] ?? []) {
      if (candidate.length === 1 || text.startsWith(candidate, at)) {
        return emit('punctuator', candidate, at + candidate.length);
      }
    }
    const character = String.fromCodePoint(text.codePointAt(at) ?? code);
    const splice = spliceLength(text, at);
    if (splice > 0) passLines(at + splice);
    else if (character === '"' || character === "'") quoted(at);
    else if (character === '…') emit('punctuator', '...', at + 1);
    else if (!foreignSpace.test(character)) emit('invalid', character, at + character.length);
    else {
      if (startsLine && character !== '\ufeff') indent++;
      spaced = true;
      at++;
    }
  }

  while (at < text.length) {
    const code = text.charCodeAt(at);
    if (code === space || code === tab) {
      if (startsLine) indent += code === tab ? tabWidth : 1;
      spaced = true;
      at++;
    } else if (code === newline || code === carriageReturn) {
      passLines(at + 1);
      startsLine = spaced = true;
      indent = 0;
    } else if (isLetter(code)) {
      word();
    } else if (isDigit(code) || (code === dot && isDigit(text.charCodeAt(at + 1)))) {
      const end = numberEnd(text, at);
      emit('number', text.slice(at, end), end);
    } else if (code === slash && (text[at + 1] === '/' || text[at + 1] === '*')) {
      if (text[at + 1] === '*') blockComment();
      else passLines(lineEnd(text, at));
      spaced = true;
    } else {
      symbol(code);
    }
  }
  startsLine = true;
  emit('end', '', at);
  return tokens;
}

export function whyInvalid({ text }: Token): string {
  if (text.endsWith('"')) return 'This string has no closing quote.';
  if (text.endsWith("'")) return 'This character literal has no closing quote.';
  if ('“”‘’'.includes(text)) return `${text} is a typographic quote. C++ needs a straight one.`;
  const code = (text.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0');
  return `The character '${text}' (U+${code}) is not part of C++.`;
}
