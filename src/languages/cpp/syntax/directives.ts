import { architectureAskedBy, architectureTestedBy } from './architecture.ts';
import type { ArchitectureBranch, DoubtfulBranch } from './ast.ts';
import { conditionHolds, isDefined } from './condition.ts';
import { expandList, type Expansion } from './expansion.ts';
import { define } from './macro.ts';
import { cover, errorAt, isWord, spell, warningAt, words, type Token } from './token.ts';
import type { Span } from '../../../machine/span.ts';

const passedOver = words('line ident');

interface Conditional {
  readonly directive: Token;
  live: boolean;
  /** No later branch may be taken. */
  settled: boolean;
  sawElse: boolean;
  /** What the condition of the present branch asks for. */
  architecture: number;
  doubt?: DoubtfulBranch;
  readonly choice: ArchitectureBranch;
}

/** What all the files of one translation unit share. */
export interface Preprocessing extends Expansion {
  readonly readOnce: Set<string>;
  /** The stack of `#pragma pack`, where 0 is no packing. */
  readonly packing: number[];
  /** The names in conditions that were not defined there. */
  readonly unset?: Token[];
  /** The first quoted include that was not found. */
  missingHeader?: string;
  hasInclude(path: string, isAngled: boolean, from: string): boolean;
  include(path: string, isAngled: boolean, span: Span): void;
}

function headerPath(operand: readonly Token[]): string | undefined {
  if (operand[0]?.kind === 'string') return operand[0].text.slice(1, -1);
  const closing = operand.findIndex((token) => token.text === '>');
  return operand[0]?.text === '<' && closing > 1 ? spell(operand.slice(1, closing)) : undefined;
}

/** The directives of one file, in order. */
export class Directives {
  private readonly conditionals: Conditional[] = [];

  constructor(private readonly state: Preprocessing) {}

  /** Whether the text here is compiled. */
  get live(): boolean {
    return this.conditionals.length === 0 || this.conditionals[this.conditionals.length - 1].live;
  }

  /** The architecture whose lack leaves out the text here, or 0. */
  get architectureWanted(): number {
    return this.conditionals.find(({ live }) => !live)?.architecture ?? 0;
  }

  /** Set if the text here may be left out only for want of a header. */
  get doubt(): DoubtfulBranch | undefined {
    return this.conditionals.find(({ live }) => !live)?.doubt;
  }

  /** Set if the text here may be compiled for another architecture. */
  get choice(): ArchitectureBranch | undefined {
    const { choice } = this.conditionals.find(({ live }) => !live) ?? {};
    return choice?.architecture ? choice : undefined;
  }

  /** `directive` is the word after the `#`. */
  take(directive: Token, line: readonly Token[]): void {
    if (!this.branch(directive, line) && this.live) this.obey(directive, line);
  }

  end(): void {
    for (const { directive } of this.conditionals) this.fail(directive, `This #${directive.text} has no #endif.`);
  }

  private fail(span: Span, message: string): void {
    this.state.problems.push(errorAt(span, message));
  }

  private test(directive: Token, line: readonly Token[]): boolean {
    const { state } = this;
    state.unset?.push(...line.filter((token) => this.isUnset(token)));
    if (!directive.text.endsWith('def')) {
      return conditionHolds(state, directive, line, (operand) => {
        const path = headerPath(operand);
        return path !== undefined && state.hasInclude(path, operand[0].text === '<', directive.file);
      });
    }
    if (line[0] && isWord(line[0])) return isDefined(state, line[0].text) !== directive.text.endsWith('ndef');
    this.fail(directive, `#${directive.text} needs the name of a macro.`);
    return false;
  }

  /** A name that starts with an underscore is the compiler's. */
  private isUnset({ kind, text }: Token): boolean {
    return kind === 'identifier' && !/^(_|defined$)/.test(text) && !isDefined(this.state, text);
  }

  /** Whether an operand of the outermost `||` or `&&` settles a condition without any macro that is not defined. */
  private isDecided(directive: Token, line: readonly Token[]): boolean {
    let depth = 0;
    const outer = line.filter(({ text }) => (depth += Number(text === '(') - Number(text === ')')) === 0);
    const op = ['?', '||', '&&'].find((wanted) => outer.some(({ text }) => text === wanted));
    if (op === undefined || op === '?' || !this.live) return false;
    const ends = [...outer.filter(({ text }) => text === op).map((token) => line.indexOf(token)), line.length];
    return ends
      .map((end, i) => line.slice((ends[i - 1] ?? -1) + 1, end))
      .some((part) => !part.some((token) => this.isUnset(token)) && this.test(directive, part) === (op === '||'));
  }

  private doubtOf(directive: Token, line: readonly Token[]): DoubtfulBranch | undefined {
    const { missingHeader: header } = this.state;
    const macro = header === undefined ? undefined : line.find((token) => this.isUnset(token))?.text;
    return header && macro && !this.isDecided(directive, line)
      ? { span: cover(directive, line.at(-1)), macro, header }
      : undefined;
  }

  /** Returns whether the directive was a conditional one. */
  private branch(directive: Token, line: readonly Token[]): boolean {
    const name = directive.text;
    const inner = this.conditionals.at(-1);
    if (/^if(n?def)?$/.test(name)) {
      const reached = this.live;
      const live = reached && this.test(directive, line);
      this.conditionals.push({
        directive,
        live,
        settled: live || !reached,
        sawElse: false,
        architecture: reached ? architectureAskedBy(line, this.state.macros) : 0,
        doubt: this.doubtOf(directive, line),
        choice: { span: cover(directive, line.at(-1)), architecture: architectureTestedBy(line, this.state.macros) },
      });
    } else if (!/^(elif(n?def)?|else|endif)$/.test(name)) {
      return false;
    } else if (!inner) {
      this.fail(directive, `This #${name} has no #if before it.`);
    } else if (name === 'endif') {
      this.conditionals.pop();
    } else {
      if (inner.sawElse) this.fail(directive, `This #${name} comes after the #else of its #if.`);
      inner.sawElse ||= name === 'else';
      inner.architecture = inner.settled ? 0 : architectureAskedBy(line, this.state.macros);
      inner.choice.architecture = Math.max(inner.choice.architecture, architectureTestedBy(line, this.state.macros));
      inner.doubt ??= inner.settled ? undefined : this.doubtOf(directive, line);
      inner.live = !inner.settled && (name === 'else' || this.test(directive, line));
      inner.settled ||= inner.live;
    }
    return true;
  }

  private include(directive: Token, line: readonly Token[]): void {
    const path = headerPath(line) ?? headerPath(expandList(this.state, line));
    const span = cover(directive, line.at(-1));
    if (path !== undefined) this.state.include(path, line[0].kind !== 'string', span);
    // A macro that is left over comes from an unread header, and names another.
    else if (line[0]?.kind !== 'identifier') this.fail(span, '#include needs a "file" or a <file>.');
  }

  private pack(line: readonly Token[]): void {
    const { packing } = this.state;
    const has = (word: string): boolean => line.some(({ text }) => text === word);
    const bytes = line.find(({ kind }) => kind === 'number')?.text;
    if (has('pop')) packing.pop();
    else if (has('push')) packing.push(Number(bytes ?? packing.at(-1) ?? 0));
    else packing.splice(-1, 1, Number(bytes ?? 0));
  }

  private obey(directive: Token, line: readonly Token[]): void {
    const { macros, problems, readOnce } = this.state;
    const name = directive.text;
    if (name === 'define') {
      const problem = define(macros, line, directive);
      if (problem) problems.push(problem);
    } else if (name === 'undef') {
      macros.delete(line[0]?.text ?? '');
    } else if (name === 'include' || name === 'include_next') {
      this.include(directive, line);
    } else if (name === 'pragma') {
      if (line[0]?.text === 'once') readOnce.add(directive.file);
      if (line[0]?.text === 'pack') this.pack(line);
    } else if (name === 'error' || name === 'warning') {
      const report = name === 'error' ? errorAt : warningAt;
      problems.push(report(cover(directive, line.at(-1)), `#${name} ${spell(line)}`.trim()));
    } else if (!passedOver.has(name) && directive.kind !== 'number') {
      this.fail(directive, `#${name} is not a preprocessor directive.`);
    }
  }
}
