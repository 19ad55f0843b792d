import { COMPARE, onIntegers, type Operator, isComparison } from '../../machine/arithmetic.ts';
import type { Guess } from '../../machine/guess.ts';
import type { Span } from '../../machine/span.ts';
import { Scalar } from '../../tensor/scalar.ts';

// A program says which inputs it wants by comparing them: `case 128:`, `static_assert(BK == 64)`, `n % 256 == 0`. A number
// is taken to come from a guess if it equals the guess, or a result of arithmetic on it. A chance match costs one more run.

/** The text for each guessed input that is to differ from its first guess. */
export type Guesses = Readonly<Record<string, string>>;

/** Another value for one input, and the outcome that it is meant to bring about. */
export interface Proposal {
  readonly name: string;
  /** Its new text, and that of the inputs which must equal it. */
  readonly guesses: Guesses;
  readonly goal: string;
  /** Of the comparison that it reverses. */
  readonly place?: Span;
}

interface Source {
  readonly guess: Guess;
  /** The input's text that would make the number `value`. */
  readonly textFor: (value: number) => string | undefined;
  /** Set if the number was worked out from constants alone, as a guessed member of a struct is one. */
  readonly isFolded?: boolean;
}

interface Comparison {
  /** Tells it from every other comparison of the program. */
  readonly key: string;
  readonly place: Span;
  readonly holds: boolean;
  readonly isTie: boolean;
  /** For each side, what it may come from and what it would have to be for the other outcome. */
  readonly sides: readonly { readonly sources: readonly Source[]; readonly wanted: number }[];
}

const MOST_SOURCES = 12;
const MOST_AT_ONE_PLACE = 64;
const SMALL = 8;
const LARGEST = 2 ** 26;

// Sizes are powers of two, so that is where a bound is passed. Small numbers are counts and choices, and -1
// stands for a size that is not given.
const above = (n: number): number => (n < 0 ? 128 : n < 8 ? n + 1 : 2 ** Math.floor(Math.log2(n) + 1));
const below = (n: number): number => (n <= 8 ? n - 1 : 2 ** Math.ceil(Math.log2(n) - 1));

const MIRRORED: Readonly<Record<string, string>> = { '<': '>', '>': '<', '<=': '>=', '>=': '<=' };

/** An `x` for which `x op other` no longer gives `holds`. */
function flipping(op: string, other: number, holds: boolean): number {
  if (op === '==' || op === '!=') return holds === (op === '==') ? above(other) : other;
  if (op === '<') return holds ? other : below(other);
  if (op === '>') return holds ? other : above(other);
  return holds === (op === '<=') ? (holds ? above(other) : other) : holds ? below(other) : other;
}

/** The operand that would give `result`, where `own` gave `was`. */
function undone(op: Operator, isLeft: boolean, own: number, other: number, was: number, result: number): number {
  if (op === '+') return result - other;
  if (op === '-') return isLeft ? result + other : other - result;
  if (op === '*') return result / other;
  if (op === '/') return isLeft ? result * other + (own > other ? own % other : 0) : other / result;
  if (op === '<<') return isLeft ? result / 2 ** other : Math.log2(result / other);
  if (op === '>>' && isLeft) return result * 2 ** other;
  if (op === '%' && isLeft) return own - was + result + (result < was ? other : 0);
  // The lowest set bit of a number is the largest power of two that divides it.
  return op === '%' && result === 0 ? Math.min(below(own), other & -other) : NaN;
}

/** A guess that is a number, or a `dim3` or a tuple of numbers, with a function that replaces each. */
export function numbersIn({ text }: Guess): { value: number; textFor: Source['textFor'] }[] {
  if (!/^(-?\d+|(dim3)?\([\d, ]+\))$/.test(text)) return [];
  return [...text.matchAll(/(?<!\w)-?\d+/g)].map(({ 0: digits, index }) => ({
    value: Number(digits),
    textFor: (value) =>
      Number.isInteger(value) && Math.abs(value) <= LARGEST
        ? text.slice(0, index) + String(value) + text.slice(index + digits.length)
        : undefined,
  }));
}

const placeIds = new WeakMap<Span, number>();
let places = 0;

/** The uses of one macro share their line and column, but not their span. */
export function placeId(span: Span): number {
  if (!placeIds.has(span)) placeIds.set(span, ++places);
  return placeIds.get(span) ?? 0;
}

/** What one run compared its guessed inputs with. */
export class Comparisons {
  /** How many operations the run has made: a measure of how far it got. */
  operations = 0;
  /** Whether it divided by a zero that may come from a guess. */
  dividesByGuess = false;
  private readonly made: Comparison[] = [];
  private readonly sources = new Map<number, Source[]>();
  private readonly byOrigin = new Map<string | undefined, Source>();
  /** For a guess, all that the program has found equal to it. They are changed together. */
  private readonly ties = new Map<Guess, readonly Guess[]>();
  private readonly visits = new Map<Span, number>();

  /** The inputs that failed checks ask for in so many words, as `x.dim() == 3` does. */
  readonly demanded: Record<string, string> = {};
  private unequal: { readonly place: Span; readonly name: string; readonly text: string }[] = [];

  /** Call when a check fails. */
  noteFailure({ file, line, endLine }: Span): void {
    for (const { place, name, text } of this.unequal)
      if (place.file === file && place.line >= line && place.line <= endLine) this.demanded[name] ??= text;
    this.unequal = [];
  }

  /** Unlike `observe`, this goes on after a check has failed, so that one run can mend many. */
  observeEquality(place: Span, op: Operator, left: Scalar, right: Scalar): void {
    if (op !== '==' || left.data === right.data) return;
    const [own, other] = this.exactSource(left) ? [left, right] : [right, left];
    const source = this.exactSource(own);
    const text = typeof other.data === 'number' ? source?.textFor(other.data) : undefined;
    if (source && text !== undefined && this.unequal.length < MOST_AT_ONE_PLACE ** 2)
      this.unequal.push({ place, name: source.guess.name, text });
  }

  private exactSource({ data, origin }: Scalar): Source | undefined {
    const source = this.byOrigin.get(origin);
    return source && Number(source.guess.text) === data ? source : undefined;
  }

  addGuess(guess: Guess): void {
    for (const { value, textFor } of numbersIn(guess)) {
      const source = { guess, textFor };
      if (guess.origin !== undefined && String(value) === guess.text) this.byOrigin.set(guess.origin, source);
      // A copy that has been through memory has lost its origin. A small number is more likely a loop's counter.
      if (!this.byOrigin.has(guess.origin) || Math.abs(value) >= SMALL || guess.isConstant) this.add(value, source);
    }
  }

  private add(value: number, source: Source): void {
    // The latest is the likeliest. A guess keeps its first source too, since `32 % 256` is 32 again.
    const others = this.sources.get(value) ?? [];
    const first = others.findLast(({ guess }) => guess === source.guess);
    const kept = others.filter((other) => other.guess !== source.guess || other === first);
    if (first || kept.length < MOST_SOURCES) this.sources.set(value, [source, ...kept]);
  }

  private sourcesOf(number: Scalar): readonly Source[] {
    const { data, constant } = number;
    const exact = this.exactSource(number);
    if (exact) return [exact];
    const all = (typeof data === 'number' && this.sources.get(data)) || [];
    return constant ? all.filter(({ guess, isFolded }) => guess.isConstant || isFolded) : all;
  }

  /** The guesses that a number may come from. */
  guessesBehind(value: number): Guess[] {
    const own = [...this.byOrigin.values()].filter(({ guess }) => Number(guess.text) === value);
    return [...own, ...(this.sources.get(value) ?? [])].map(({ guess }) => guess);
  }

  /** A library's loops are full of small numbers, so there only a test for equality counts for one. */
  observe(place: Span, op: Operator, left: Scalar, right: Scalar, isInLibrary = false): void {
    this.operations++;
    const [a, b] = [left.data, right.data];
    if (b === 0 && (op === '/' || op === '%')) {
      this.dividesByGuess ||= this.sourcesOf(right).length > 0;
      return this.observe(place, '<', right, new Scalar(right.type, 1, true));
    }
    if (typeof a !== 'number' || typeof b !== 'number') return;
    const counts = (number: Scalar, data: number): boolean =>
      !isInLibrary || Math.abs(data) >= SMALL || (!(op in MIRRORED) && this.exactSource(number) !== undefined);
    const ofLeft = counts(left, a) ? this.sourcesOf(left) : [];
    const ofRight = counts(right, b) ? this.sourcesOf(right) : [];
    if (ofLeft.length + ofRight.length === 0) return;
    const visits = this.visits.get(place) ?? 0;
    if (visits >= MOST_AT_ONE_PLACE) return;
    this.visits.set(place, visits + 1);
    if (isComparison(op)) {
      const holds = COMPARE[op](a, b) === 1;
      const sides = [
        { sources: ofLeft, wanted: flipping(op, b, holds) },
        { sources: ofRight, wanted: flipping(MIRRORED[op] ?? op, a, holds) },
      ];
      const fixed = ofRight.length === 0 || right.constant ? b : ofLeft.length === 0 ? a : '';
      const pair = [left, right].flatMap(({ origin }) => this.byOrigin.get(origin)?.guess ?? []);
      const isTie = pair.length === 2 && a === b && (op === '==' || op === '!=');
      const tied = isTie ? [...new Set(pair.flatMap((guess) => this.ties.get(guess) ?? guess))] : [];
      for (const guess of tied) this.ties.set(guess, tied);
      this.made.push({ key: `${placeId(place)} ${op} ${fixed}`, place, holds, sides, isTie });
      return;
    }
    const was = onIntegers(op, a, b);
    const derive = (isLeft: boolean, { guess, textFor }: Source): void =>
      this.add(was, {
        guess,
        isFolded: left.constant && right.constant,
        textFor(result) {
          const operand = undone(op, isLeft, isLeft ? a : b, isLeft ? b : a, was, result);
          return operand > 0 ? textFor(operand) : undefined;
        },
      });
    for (const source of ofLeft) derive(true, source);
    for (const source of ofRight) derive(false, source);
  }

  /** The goals that this run has met. */
  outcomes(): string[] {
    return this.made.map(({ key, holds }) => `${key} ${holds}`);
  }

  /** The changes that may reverse the comparisons of the last few places, the last place first. */
  lastProposals(count: number): Proposal[] {
    const places = [...new Set(this.made.map(({ place }) => place).reverse())].slice(0, count);
    return places.flatMap((place) => this.proposals(this.made.filter((each) => each.place === place)));
  }

  /** The changes that may reverse each comparison. */
  proposals(made = this.made): Proposal[] {
    return made.flatMap(({ key, place, holds, sides, isTie }) =>
      sides.flatMap(({ sources, wanted }) =>
        sources.flatMap(({ guess, textFor }) => {
          const text = textFor(wanted);
          if (text === undefined || text === guess.text) return [];
          const together = (isTie ? undefined : this.ties.get(guess)) ?? [guess];
          const guesses = Object.fromEntries(together.map(({ name }) => [name, text]));
          return [{ name: guess.name, guesses, goal: `${key} ${!holds}`, place }];
        }),
      ),
    );
  }
}
