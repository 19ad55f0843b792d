import { isLayout } from '../algebra/layout.ts';
import { Swizzle } from '../algebra/swizzle.ts';
import { isAtom } from '../atoms/printed.ts';
import type { Cause } from '../tensor/cause.ts';
import type { Mask } from '../tensor/mask.ts';
import { Scalar } from '../tensor/scalar.ts';
import { Tensor } from '../tensor/tensor.ts';
import { LIMITS } from './limits.ts';
import type { Machine } from './machine.ts';
import type { Span } from './span.ts';
import type { BindingRecord, CallPath, Round, Sample, Trace } from './trace.ts';
import { asValue } from './type.ts';
import { type Result, Unknown, type Value, isRef, isTupleValue } from './value.ts';

/** The call that gave a value. A derivation runs it again, on a machine of its own, while the algebra records. */
export interface Recipe {
  /** Empty where the first operand itself is called, as in `layout(3)`. */
  readonly name: string;
  readonly templateArgs: readonly Value[];
  readonly operands: readonly Value[];
  readonly again: (m: Machine) => unknown;
  readonly result: Value;
  readonly span: Span;
  readonly mask: Mask;
  readonly round: Round | undefined;
}

export interface Recipes {
  readonly byValue: Map<object, Recipe>;
  /** An unknown value is copied as it flows, and keeps only its cause. */
  readonly byCause: Map<Cause, Recipe>;
  /** Integers have no identity, so they are found by their line. */
  readonly byLine: Map<CallPath, Map<number, Recipe[]>>;
}

const MOST_RECIPES = 100_000;

function isOfCute(value: Value): boolean {
  return value instanceof Tensor || isLayout(value) || isTupleValue(value) || value instanceof Swizzle || isAtom(value);
}

export function noteRecipe(
  m: Machine,
  result: Result,
  call: Pick<Recipe, 'name' | 'templateArgs' | 'operands' | 'again'>,
): void {
  if (m.mode !== 'inspect' || m.rerun || isRef(result)) return;
  const isInteger = typeof result === 'number' || result instanceof Scalar;
  if (!isOfCute(result) && !((isInteger || result instanceof Unknown) && call.operands.some(isOfCute))) return;
  const book = m.trace.recipes;
  const { name, templateArgs, operands, again } = call;
  const recipe = { name, templateArgs, operands, again, result, span: m.span, mask: m.mask, round: m.round };
  if (isInteger) {
    const lines = book.byLine.get(m.path) ?? new Map<number, Recipe[]>();
    const here = lines.get(m.span.line) ?? [];
    book.byLine.set(m.path, lines.set(m.span.line, here));
    if (here.length < LIMITS.rounds) here.push(recipe);
  } else if (result instanceof Unknown) {
    if (!book.byCause.has(result.cause)) book.byCause.set(result.cause, recipe);
  } else if (typeof result === 'object' && !book.byValue.has(result) && book.byValue.size < MOST_RECIPES) {
    book.byValue.set(result, recipe);
  }
}

export function recipeOf(trace: Trace, given: Value): Recipe | undefined {
  const [book, value] = [trace.recipes, asValue(given)];
  if (value instanceof Unknown) return book.byCause.get(value.cause);
  return typeof value === 'object' ? book.byValue.get(value) : undefined;
}

export function recipeOfBinding(
  trace: Trace,
  { path, span }: BindingRecord,
  { value, round }: Sample,
): Recipe | undefined {
  const numberOf = (x: Value): unknown => (x instanceof Scalar ? x.data : x);
  const onLine = trace.recipes.byLine.get(path)?.get(span.line) ?? [];
  const isOwn = (recipe: Recipe): boolean =>
    recipe.round === round && recipe.span.file === span.file && numberOf(recipe.result) === numberOf(value);
  return recipeOf(trace, value) ?? onLine.findLast(isOwn);
}
