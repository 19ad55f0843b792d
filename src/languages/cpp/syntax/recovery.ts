import type { Statement, SyntaxProblem } from './ast.ts';
import { isClosing, isOpening } from './brackets.ts';
import { Mismatch, type Cursor } from './cursor.ts';
import { declaredNames } from './declared-names.ts';
import { cover, errorAt, isWord, quote, warningAt, words, type Token } from './token.ts';

type Reader = (p: Cursor) => Statement;

const openers = words(':: * ++ -- ( ... ~');
const headers = words('for if constexpr switch');

function mayBeginStatement(token: Token): boolean {
  return token.kind === 'punctuator' ? openers.has(token.text) : token.text !== 'else' && token.kind !== 'string';
}

/** Whether a line that ends in this token plainly has more to come. */
function dangles({ kind, text }: Token): boolean {
  return kind === 'punctuator' && !isClosing(text) && text !== '>';
}

/** Whether the line that begins at `at` is a new statement, and not more of the one at `start`. */
function resumesAt(p: Cursor, start: number, at: number, failure: number, unclosed: boolean, read: Reader): boolean {
  const token = p.tokens[at];
  if (!token.startsLine || !mayBeginStatement(token)) return false;
  const waiting = unclosed || dangles(p.tokens[at - 1]);
  const indented = token.indent > p.tokens[start].indent;
  if (!indented && (at > failure || waiting)) return true;
  if (at > failure || p.tokens[failure].line !== token.line) return false;
  if (indented && !(waiting && isWord(token) && p.tokens[at + 1].kind === 'identifier')) return false;
  return p.lookahead(() => {
    p.moveTo(at);
    return p.nested('none', read).kind !== 'broken';
  });
}

/** Where the statement after the broken one begins, and the innermost bracket that the broken one leaves open. */
function extent(p: Cursor, start: number, failure: number, read: Reader): { end: number; unclosed?: Token } {
  const { tokens, partner } = p;
  let unclosed: Token | undefined;
  let holdsSemicolons = false;
  let at = start;
  for (; tokens[at].kind !== 'end'; at++) {
    const { text, startsLine } = tokens[at];
    if (at > start && text === '}' && (partner[at] >= 0 || startsLine)) break;
    if (at > start && resumesAt(p, start, at, failure, unclosed !== undefined, read)) break;
    if (partner[at] > at) {
      const opening = at;
      at = partner[at];
      const next = tokens[at + 1];
      const isBody = text === '{' && at >= failure && [')', 'else'].includes(p.tokenAt(opening - 1).text);
      if (isBody && isWord(next) && next.text !== 'else') return { end: at + 1, unclosed };
    } else if (isOpening(text)) {
      unclosed = tokens[at];
      holdsSemicolons ||= text === '{' || (at > start && headers.has(tokens[at - 1].text));
    } else if (text === ';' && !holdsSemicolons && (tokens[at + 1].text !== 'else' || tokens[start].text !== 'if')) {
      return { end: at + 1, unclosed };
    }
  }
  return { end: at, unclosed };
}

function unclosedAngle(p: Cursor, start: number, end: number): Token | undefined {
  const open: Token[] = [];
  for (let at = start; at < end; at = Math.max(at, p.partner[at]) + 1) {
    const token = p.tokens[at];
    if (isOpening(token.text) && p.partner[at] < 0) open.length = 0;
    if (token.text === '<<<' || (token.text === '<' && !token.spaced)) open.push(token);
    if (token.text === '>') open.pop();
  }
  return open.at(-1);
}

const MACRO = /^[A-Z][A-Z\d]*(_[A-Z\d]+){2,}$/;

/** A statement of a function may start with a macro that is not defined here, and be right once that is expanded. */
function unexpanded(p: Cursor, start: number): { problem: SyntaxProblem; end: number } | undefined {
  const name = p.tokens[start];
  if (p.scope.kind !== 'block' || !MACRO.test(name.text) || p.tokens[start + 1].text !== '(') return undefined;
  // Its arguments may be statements, so its brackets may have no partners.
  let closing = start;
  for (let depth = 0; closing === start || depth > 0;) {
    const { kind, text } = p.tokens[++closing];
    if (kind === 'end') return undefined;
    depth += Number(text === '(') - Number(text === ')');
  }
  const message = `This statement is not run: ${quote(name)} seems to be a macro of a header that was not read. Give its folder with -I.`;
  return { problem: { ...warningAt(name, message), hidesCode: true }, end: closing + 1 };
}

function describe(p: Cursor, mismatch: Mismatch, start: number, end: number, unclosed?: Token): SyntaxProblem {
  const failed = p.tokens[mismatch.at];
  if (failed.text === '...' && mismatch.at < end) {
    return warningAt(failed, "This statement is not run, because its '...' leaves something out.");
  }
  if (mismatch.at < end && failed.text !== ';') return errorAt(failed, mismatch.message);
  const open = unclosedAngle(p, start, end) ?? unclosed;
  if (open) return errorAt(open, `This ${quote(open)} is never closed.`);
  if (mismatch.at < end) return errorAt(failed, mismatch.message);
  const last = p.tokens[end - 1];
  return errorAt(last, `The statement is unfinished: it stops after ${quote(last)}.`);
}

/** Reads a statement. One that cannot be read becomes a `broken` node and one problem. */
export function recovering(p: Cursor, read: Reader): Statement {
  const mark = p.mark();
  try {
    return read(p);
  } catch (error) {
    if (!(error instanceof Mismatch)) throw error;
    p.reset(mark);
    const start = mark.at;
    const [macro, { end: stop, unclosed }] = [unexpanded(p, start), extent(p, start, error.at, read)];
    const end = Math.max(stop, macro?.end ?? 0);
    p.problems.push(macro?.problem ?? describe(p, error, start, end, unclosed));
    const names = declaredNames(p, start, end);
    for (const { token, meaning } of names) p.declare(token.text, meaning);
    p.moveTo(end);
    const declares = names.map(({ token }) => ({ name: token.text, span: cover(token) }));
    return { kind: 'broken', span: p.spanFrom(start), declares };
  }
}
