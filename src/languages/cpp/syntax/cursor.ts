import type { Span } from '../../../machine/span.ts';
import type { Expr, ParseOptions, SyntaxProblem } from './ast.ts';
import { findBrackets } from './brackets.ts';
import { whyInvalid } from './lexer.ts';
import { LimitError, limits } from './limits.ts';
import { OuterNames } from './outer-names.ts';
import { home, newScope, type Meaning, type Scope } from './scope.ts';
import { cover, errorAt, quote, type Token } from './token.ts';

/** Text that does not fit the grammar. Not an Error: tentative readings throw these, and stack traces are slow. */
export class Mismatch {
  readonly at: number;
  readonly message: string;

  constructor(at: number, message: string) {
    this.at = at;
    this.message = message;
  }
}

/** What a `>` closes, where it is no operator. */
export type Angle = 'none' | 'template' | 'launch';

export interface Mark {
  readonly at: number;
  readonly depth: number;
  readonly scope: Scope;
  readonly angle: Angle;
  readonly problems: number;
}

/** The parser's place in the tokens, and what it knows there. */
export class Cursor {
  readonly tokens: readonly Token[];
  readonly partner: Int32Array;
  readonly angleAhead: Uint8Array;
  readonly margin: Int32Array;
  readonly library: ParseOptions['library'];
  readonly problems: SyntaxProblem[];
  readonly root = newScope('namespace');
  readonly outerNames = new OuterNames();
  scope = this.root;
  angle: Angle = 'none';
  at = 0;
  token: Token;
  /** Where the last block that lacks its `}` was ended. The `;` that would follow is not reported as well. */
  unclosedAt = -1;
  private depth = 0;
  private stepsLeft: number;
  private readonly readings = new Map<number, Mismatch | { readonly value: readonly Expr[]; readonly end: number }>();

  constructor(tokens: readonly Token[], library: ParseOptions['library'], problems: SyntaxProblem[]) {
    const { partner, angleAhead, margin } = findBrackets(tokens);
    this.tokens = tokens;
    this.partner = partner;
    this.angleAhead = angleAhead;
    this.margin = margin;
    this.library = library;
    this.problems = problems;
    this.token = tokens[0];
    this.stepsLeft = limits.steps(tokens.length);
  }

  tokenAt(at: number): Token {
    return this.tokens[Math.max(0, Math.min(at, this.tokens.length - 1))];
  }

  peek(offset = 1): Token {
    return this.tokenAt(this.at + offset);
  }

  moveTo(at: number): void {
    if (--this.stepsLeft < 0) throw new LimitError('steps', cover(this.token));
    this.at = Math.min(at, this.tokens.length - 1);
    this.token = this.tokens[this.at];
  }

  take(): Token {
    const { token } = this;
    this.moveTo(this.at + 1);
    return token;
  }

  is(text: string): boolean {
    return this.token.text === text;
  }

  atIdentifier(): boolean {
    return this.token.kind === 'identifier';
  }

  atEnd(): boolean {
    return this.token.kind === 'end';
  }

  accept(text: string): boolean {
    if (this.token.text !== text) return false;
    this.moveTo(this.at + 1);
    return true;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.expected(`'${text}'`);
  }

  identifier(): Token {
    return this.atIdentifier() ? this.take() : this.expected('a name');
  }

  expected(what: string): never {
    const { token } = this;
    return this.fail(token.kind === 'invalid' ? whyInvalid(token) : `Expected ${what}, but found ${quote(token)}.`);
  }

  fail(message: string, at = this.at): never {
    throw new Mismatch(at, message);
  }

  /** A `;` that is missing at the end of a line is reported, and the statement stands. */
  endStatement(): void {
    if (this.accept(';') || this.atEnd() || this.at === this.unclosedAt) return;
    if (!this.token.startsLine && !this.is('}')) this.expected("';'");
    this.problems.push(errorAt(this.peek(-1), `A ';' is missing after ${quote(this.peek(-1))}.`));
  }

  /** Passes over the bracket here and all that it holds. */
  skipGroup(): void {
    if (this.partner[this.at] < this.at) this.fail(`This ${quote(this.token)} is never closed.`);
    this.moveTo(this.partner[this.at] + 1);
  }

  /** The token after the bracketed group that opens at `at`, if that is closed. */
  afterGroup(at: number): Token | undefined {
    return this.partner[at] > at ? this.tokens[this.partner[at] + 1] : undefined;
  }

  /** From the token at `start` to the last one taken. */
  spanFrom(start: number): Span {
    return cover(this.tokens[start], this.tokens[Math.max(start, this.at - 1)]);
  }

  declare(name: string, meaning: Meaning): void {
    const scope = home(this.scope);
    if (scope.kind === 'namespace' && !scope.names.has(name)) this.outerNames.declared(name, scope);
    scope.names.set(name, meaning);
  }

  descend(): void {
    if (++this.depth > limits.nesting) throw new LimitError('nesting', cover(this.token));
  }

  ascend(): void {
    this.depth--;
  }

  /** Reads one level of nesting down. */
  nested<T>(angle: Angle, read: (cursor: Cursor) => T): T {
    const outer = this.angle;
    this.descend();
    this.angle = angle;
    const value = read(this);
    this.angle = outer;
    this.ascend();
    return value;
  }

  within<T>(scope: Scope, read: () => T): T {
    const outer = this.scope;
    this.scope = scope;
    const value = read();
    this.scope = outer;
    return value;
  }

  mark(): Mark {
    return { at: this.at, depth: this.depth, scope: this.scope, angle: this.angle, problems: this.problems.length };
  }

  reset(mark: Mark): void {
    this.moveTo(mark.at);
    this.depth = mark.depth;
    this.scope = mark.scope;
    this.angle = mark.angle;
    this.problems.length = mark.problems;
  }

  /** Reads tentatively: on a mismatch, or when `read` gives nothing, the cursor goes back. */
  attempt<T>(read: (cursor: Cursor) => T | undefined): T | undefined {
    const mark = this.mark();
    try {
      const value = read(this);
      if (value !== undefined) return value;
    } catch (error) {
      if (!(error instanceof Mismatch)) throw error;
    }
    this.reset(mark);
    return undefined;
  }

  /** Asks a question about the text ahead, and stays here. A mismatch is a no. */
  lookahead(ask: (cursor: Cursor) => boolean): boolean {
    let answer = false;
    this.attempt(() => void (answer = ask(this)));
    return answer;
  }

  /** Reads what begins here at most once, which keeps tentative readings of nested text from multiplying. */
  once(read: (cursor: Cursor) => readonly Expr[]): readonly Expr[] {
    const start = this.at;
    const known = this.readings.get(start);
    if (known instanceof Mismatch) throw known;
    if (known) {
      this.moveTo(known.end);
      return known.value;
    }
    try {
      const value = read(this);
      this.readings.set(start, { value, end: this.at });
      return value;
    } catch (error) {
      if (error instanceof Mismatch) this.readings.set(start, error);
      throw error;
    }
  }
}
