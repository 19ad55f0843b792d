import { mixedBits } from './bits.ts';
import { makeLayout } from './construction.ts';
import { CuteError } from './error.ts';
import { format } from './format.ts';
import { Dynamic, type Int } from './int.ts';
import { Basis, type IntTuple, Underscore, _, isInt } from './int-tuple.ts';
import { ComposedLayout, Layout, type Mapping, PointerFlag, isLayout } from './layout.ts';
import { Swizzle } from './swizzle.ts';
import type { Term } from './term.ts';
import { MAX_RANK, type Tree, someLeaf } from './tree.ts';

/** How a bare integer is read: run-time in `cpp`, where `_4` is the static one, and static in `dsl`. */
export type Dialect = 'cpp' | 'dsl';

/** Text that is not CuTe's notation, or that CuTe would refuse. `start` and `end` are indices into the text. */
export class NotationError extends CuteError {
  readonly start: number;
  readonly end: number;

  constructor(message: string, start: number, end: number) {
    super(message);
    this.start = start;
    this.end = end;
  }
}

/** Lets a reader of whole expressions add names, calls and members, with values of its own type `X`. */
export interface Extension<X> {
  /** `callArgs` is absent for a bare name. */
  name(
    name: string,
    templateArgs: readonly Tree<Term | X>[],
    callArgs: readonly Tree<Term | X>[] | undefined,
    start: number,
    end: number,
  ): Tree<Term | X>;
  /** `target(args)`, or `target.member<templateArgs>(args)`. */
  call(
    target: Tree<Term | X>,
    member: string | undefined,
    templateArgs: readonly Tree<Term | X>[],
    args: readonly Tree<Term | X>[],
    start: number,
    end: number,
  ): Tree<Term | X>;
  operate(op: string, left: Tree<Term | X>, right: Tree<Term | X>): Tree<Term | X>;
}

const MAX_NESTING = 100;

export function detectDialect(text: string): Dialect {
  return /(?<![\w])_-?\d/.test(text) ? 'cpp' : 'dsl';
}

export class NotationReader<X = never> {
  private position = 0;
  private nesting = 0;

  constructor(
    private readonly text: string,
    private readonly dialect: Dialect,
    private readonly extension?: Extension<X>,
  ) {}

  readAll(): Tree<Term | X> {
    const value = this.sum();
    if (this.skipSpace() < this.text.length) this.fail('the end of the expression');
    return value;
  }

  private sum(): Tree<Term | X> {
    return this.chain(/[-+]/y, () => this.chain(/[*/%]/y, () => this.composed()));
  }

  private chain(operator: RegExp, operand: () => Tree<Term | X>): Tree<Term | X> {
    const start = this.skipSpace();
    let left = operand();
    const { extension } = this;
    for (let op; extension && (op = this.match(operator)?.[0]);) {
      const [a, b, name] = [left, operand(), op];
      left = this.located(start, () => extension.operate(name, a, b));
    }
    return left;
  }

  /** `A o offset o B`. `A o B` is short for an offset of zero. */
  private composed(): Tree<Term | X> {
    const start = this.skipSpace();
    const outer = this.layout();
    if (!this.match(/[o∘](?![A-Za-z])/y)) return outer;
    const middleStart = this.skipSpace();
    const resume = this.position;
    const middle = this.layout();
    const hasOffset = !isMapping(middle) && this.match(/[o∘](?![A-Za-z])/y);
    if (!hasOffset && !isMapping(middle)) this.fail('"o" and a layout after the offset');
    const inner = hasOffset ? this.nested(() => this.composed()) : middle;
    if (!isMapping(outer) || !isMapping(inner)) {
      throw new NotationError('"o" needs a swizzle or a layout on each side', start, this.position);
    }
    if (!hasOffset && isLayout(outer) && this.extension) {
      const { extension } = this;
      return this.located(start, () => extension.name('composition', [], [outer, inner], start, this.position));
    }
    const offset = !hasOffset ? 0 : middle instanceof PointerFlag ? middle : this.integers(middle, middleStart, resume);
    return new ComposedLayout(outer, offset, inner);
  }

  private layout(): Tree<Term | X> {
    const start = this.skipSpace();
    const shape = this.postfix();
    const shapeEnd = this.position;
    if (!this.match(/:(?!:)/y)) return shape;
    const strideStart = this.skipSpace();
    const stride = this.integers(this.postfix(), strideStart, this.position);
    return this.located(start, () => makeLayout(this.integers(shape, start, shapeEnd), stride));
  }

  private postfix(): Tree<Term | X> {
    const start = this.skipSpace();
    let value = this.primary();
    const { extension } = this;
    while (extension) {
      const member = this.match(/\.([A-Za-z_]\w*)/y)?.[1];
      const templateArgs = member !== undefined && this.match(/</y) ? this.list('>', 'dsl') : [];
      const called = this.match(/\(/y);
      if (!called && member === undefined) break;
      const [target, args] = [value, called ? this.list(')') : []];
      value = this.located(start, () => extension.call(target, member, templateArgs, args, start, this.position));
    }
    return value;
  }

  private primary(): Tree<Term | X> {
    const start = this.skipSpace();
    if (this.match(/\(/y)) return this.list(')');
    const number = this.match(/(_?)(-?\d+)((?:@\d+)*)/y);
    if (number) return this.integer(number, start);
    const unknown = this.match(/\?(?:\{(?:i\d+ ?)?(?:div=(\d+))?\})?((?:@\d+)*)/y);
    if (unknown)
      return this.scaled(new Dynamic(NaN, 0, 'it is given as ?', Number(unknown[1] ?? 1)), unknown[2], start);
    if (this.match(/(?:_|X|None)(?!\w)/y)) return _;
    const mixed = this.match(/M_(\d+)\|\((\d+)&(\d+)\)=\d+/y);
    if (mixed) return mixedBits(Number(mixed[1]), new Dynamic(Number(mixed[2])), Number(mixed[3]));
    const flag = this.match(/smem_ptr\[(\d+)b\]\(unset\)/y);
    if (flag) return new PointerFlag(Number(flag[1]));
    const swizzle = this.match(/(?:Sw|S|Swizzle)\s*<\s*(-?\d+)\s*,\s*(-?\d+)\s*(?:,\s*(-?\d+)\s*)?>(?:\{\})?/y);
    if (swizzle) {
      return this.located(
        start,
        () => new Swizzle(Number(swizzle[1]), Number(swizzle[2]), Number(swizzle[3] ?? swizzle[1])),
      );
    }
    const { extension } = this;
    const name = extension && this.match(/(?:(?:cute|cutlass)(?:::|\.))?([A-Za-z_]\w*(?:::[A-Za-z_]\w*)*)/y)?.[1];
    if (!extension || name === undefined) return this.fail(extension ? 'a number, a name or "("' : 'a number or "("');
    const templateArgs = this.match(/</y) ? this.list('>', 'dsl') : [];
    this.match(/\{\}/y);
    const args = this.match(/\(/y) ? this.list(')') : undefined;
    return this.located(start, () => extension.name(name, templateArgs, args, start, this.position));
  }

  /** Set while reading template arguments, which are always static. */
  private forced: Dialect | undefined;

  private integer([, mark, digits, axes]: RegExpExecArray, start: number): Term {
    const value = Number(digits) + 0;
    if (!Number.isSafeInteger(value))
      throw new NotationError(`${digits} is past 2^53, the limit of exact arithmetic`, start, this.position);
    return this.scaled(mark || (this.forced ?? this.dialect) === 'dsl' ? value : new Dynamic(value), axes, start);
  }

  private scaled(scale: Int, axes: string, start: number): Term {
    const path = axes.split('@').slice(1).map(Number).reverse();
    if (path.some((axis) => axis >= MAX_NESTING))
      throw new NotationError(`a basis axis must be below ${MAX_NESTING}`, start, this.position);
    return path.length > 0 ? new Basis(scale, path) : scale;
  }

  private list(close: ')' | '>', dialect = this.forced): Tree<Term | X>[] {
    const closer = close === ')' ? /\)/y : />/y;
    const outer = this.forced;
    this.forced = dialect;
    const items: Tree<Term | X>[] = [];
    while (!this.match(closer)) {
      if (items.length === MAX_RANK) {
        throw new NotationError(
          `a list has more than ${MAX_RANK} items, which is the limit`,
          this.position,
          this.position + 1,
        );
      }
      items.push(this.nested(() => this.sum()));
      if (this.match(closer)) break;
      if (!this.match(/,/y)) this.fail(`"," or "${close}"`);
    }
    this.forced = outer;
    return items;
  }

  private nested<T>(read: () => T): T {
    if (++this.nesting > MAX_NESTING) {
      throw new NotationError(
        `nested more than ${MAX_NESTING} deep, which is the limit`,
        this.position,
        this.position + 1,
      );
    }
    const value = read();
    this.nesting--;
    return value;
  }

  private integers(value: Tree<Term | X>, start: number, end: number): IntTuple {
    if (someLeaf<unknown>(value, (leaf) => !(isInt(leaf) || leaf instanceof Basis || leaf instanceof Underscore))) {
      throw new NotationError('expected an integer or a tuple of integers', start, end);
    }
    return value as IntTuple;
  }

  private located<T>(start: number, body: () => T): T {
    try {
      return body();
    } catch (error) {
      if (!(error instanceof CuteError) || error instanceof NotationError) throw error;
      throw new NotationError(error.message, start, this.position);
    }
  }

  private skipSpace(): number {
    while (/\s/.test(this.text.charAt(this.position))) this.position++;
    return this.position;
  }

  private match(pattern: RegExp): RegExpExecArray | undefined {
    const before = this.position;
    pattern.lastIndex = this.skipSpace();
    const found = pattern.exec(this.text);
    this.position = found ? pattern.lastIndex : before;
    return found ?? undefined;
  }

  private fail(expected: string): never {
    const start = this.skipSpace();
    const found = start < this.text.length ? `found "${this.text[start]}"` : 'the text ends';
    throw new NotationError(`expected ${expected}, but ${found}`, start, start + 1);
  }
}

function isMapping(x: unknown): x is Mapping {
  return isLayout(x) || x instanceof Swizzle;
}

/** Reads a value as CuTe prints it. By default bare integers are run-time if the text has a static one such as `_4`. */
export function parse(text: string, dialect: Dialect = detectDialect(text)): Term {
  return new NotationReader(text, dialect).readAll();
}

/** Like `parse`, for text that must be a plain `shape:stride` layout. */
export function parseLayout(text: string, dialect?: Dialect): Layout {
  const value = parse(text, dialect);
  if (value instanceof Layout) return value;
  throw new NotationError(`expected a plain layout such as (4,8):(1,4), but found ${format(value)}`, 0, text.length);
}
