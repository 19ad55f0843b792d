import { plainItems } from '../../languages/python/compile/collection.ts';
import type { Suspects } from '../../languages/python/compile/context.ts';
import { dslName, plainText } from '../../languages/python/compile/text.ts';
import { Instance, standsFor } from '../../languages/python/compile/value.ts';
import type { Guess } from '../../machine/guess.ts';
import { type TensorInput, parseTensorInput } from '../../machine/tensor-input.ts';
import { isScalarType } from '../../machine/type.ts';
import type { Value } from '../../machine/value.ts';
import { DATA_TYPES } from '../../numerics/data-type.ts';
import type { ScalarType } from '../../numerics/scalar-type.ts';
import { Pointer } from '../../tensor/iterator.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { Tensor } from '../../tensor/tensor.ts';
import type { Guesses } from '../search/comparisons.ts';
import { SHAPES, tensorText } from './tensor-guess.ts';

// A refusal often says what it wants: an element type, a shape, a rank, or the value that an input was compared with.

/** Another text for a guess, if the change applies to it. */
type Change = (guess: Guess) => string | undefined;

type Shapes = readonly (readonly number[])[];

const MOST_REMEDIES = 12;
const MOST_TYPES = 3;

/** Also as a part of a longer name, as `mQ` is of `mQ_type`. */
const mentions = (text: string, name: string): boolean => `_${text.replace(/\W/g, '_')}_`.includes(`_${name}_`);

const tensorIn = ({ text }: Guess): TensorInput | undefined =>
  /^\w+\[/.test(text) ? parseTensorInput(text) : undefined;

const namesOf = ({ dsl, frameworks }: (typeof DATA_TYPES)[number]): string[] => [
  `cutlass.${dsl}`,
  `torch.${frameworks.torch[0]}`,
];

function retyped(from: ScalarType | undefined, to: ScalarType): Change {
  const wanted = DATA_TYPES.find(({ type }) => type === to);
  return (guess) => {
    const named = DATA_TYPES.find((each) => namesOf(each).includes(guess.text));
    const type = named?.type ?? tensorIn(guess)?.type;
    if (!wanted || !type || type !== (from ?? type)) return undefined;
    return named
      ? namesOf(wanted)[namesOf(named).indexOf(guess.text)]
      : guess.text.replace(/^\w+/, wanted.library ?? dslName(to));
  };
}

function reshaped(shapeFor: (shape: readonly number[]) => readonly number[] | undefined): Change {
  return (guess) => {
    const own = tensorIn(guess)?.shape;
    const shape = own && shapeFor(own);
    return shape?.every((extent) => Number.isSafeInteger(extent) && extent > 0)
      ? tensorText(guess.text.split('[')[0], shape)
      : undefined;
  };
}

/** A tensor that was divided has more modes than its input. */
const withModesAdded = (count: number, shapes: Shapes): Change =>
  reshaped((own) => shapes.find(({ length }) => length === own.length + count));

const reranked = (rank: number, shapes: Shapes): Change[] =>
  shapes
    .filter(({ length }) => length === rank)
    .map((shape) => reshaped((own) => (own.length === rank ? undefined : shape)));

/** Makes that mode the contiguous one. */
function leading(mode: number): Change {
  return (guess) => {
    const shape = tensorIn(guess)?.shape ?? [];
    const isFaster = (j: number, i: number): boolean => i !== mode && (j === mode || j > i);
    const strides = shape.map((_, i) => shape.reduce((step, extent, j) => (isFaster(j, i) ? step * extent : step), 1));
    return mode < shape.length ? `${guess.text.split(':')[0]}:[${strides.join(',')}]` : undefined;
  };
}

function typeOf(value: Value): ScalarType | undefined {
  const own = value instanceof Instance ? value.attributes.get('_type')?.value : value;
  return isScalarType(own) ? own : undefined;
}

/** As the text of an input. */
export function spelled(value: Value): string {
  const row = DATA_TYPES.find(({ type }) => type === typeOf(value));
  return row ? namesOf(row)[Number(value instanceof Instance)] : plainText(value, 0, true);
}

function shapeOf(value: Value): number[] | undefined {
  const extents = plainItems(standsFor(value))?.map((item) => (item instanceof Scalar ? item.data : item));
  return extents?.every((extent) => typeof extent === 'number') ? extents : undefined;
}

/** What would turn `own` into `other`. */
function equalising(own: Value, other: Value, check: string, shapes: Shapes): Change[] {
  const [from, to, before, after] = [typeOf(own), typeOf(other), shapeOf(own), shapeOf(other)];
  const [text, wanted] = [own, other].map(spelled);
  const field = (all: string, name: string, value: string): string =>
    value === text && mentions(check, name) ? `${name}=${wanted}` : all;
  const literal: Change = (guess) => (guess.text === text ? wanted : guess.text.replace(/(\w+)=(\w+)(?=[,)])/g, field));
  if (to) return from ? [literal, retyped(from, to)] : [literal];
  if (before && after) return [literal, reshaped((shape) => (shape.join() === before.join() ? after : undefined))];
  if (typeof own !== 'number' || typeof other !== 'number') return typeof other === 'string' ? [literal] : [];
  const resized = reshaped((shape) => (shape.includes(own) ? shape.with(shape.lastIndexOf(own), other) : undefined));
  const isRank = /\b(rank|len|n?dim)\b/.test(check);
  return [literal, ...(isRank ? reranked(other, shapes) : []), ...(/shape|size/.test(check) ? [resized] : [])];
}

/** The other value of a flag, or of something that may be left out or switched off. */
function opposite(guess: Guess, check: string): string | undefined {
  if (guess.text === 'None') return guess.others.at(0);
  if (guess.text === '0') return '2';
  return { True: 'False', False: 'True' }[guess.text] ?? (check.includes(`${guess.name} is`) ? 'None' : undefined);
}

/** A message such as "M must be 64 or 128, and is 32" has the number that is wanted, and often the one that was given. */
function renumbered(message: string): Change[] {
  const [, wanted, given] =
    /(?:must|should|expect|only|divisible|multiple)\D*(\d+)(?:.*(?:is|got) (\d+))?/i.exec(message) ?? [];
  if (wanted === undefined || Number(wanted) < 2) return [];
  return [
    ({ name, text }) =>
      text === given || (/^\d+$/.test(text) && mentions(message.toLowerCase(), name.toLowerCase()))
        ? wanted
        : undefined,
  ];
}

function changesFor(message: string, check: string, { unequal, missed }: Suspects, shapes: Shapes): Change[] {
  const named = DATA_TYPES.filter(({ dsl }) => dsl && mentions(message, dsl));
  const types = named
    .sort((a, b) => message.indexOf(a.dsl ?? '') - message.indexOf(b.dsl ?? ''))
    .map(({ type }) => type);
  const ranks = /\b(modes?|items?|rank|dim\w*)\b/.test(message)
    ? [...message.matchAll(/(item |mode )?(?<![\w(,])([1-6])\b(?![,)])/g)].map(
        ([, index, n]) => Number(n) + (index ? 1 : 0),
      )
    : [];
  return [
    ...(check === '' ? missed : unequal)
      .toReversed()
      .flatMap(([a, b]) => [...equalising(a, b, check, shapes), ...equalising(b, a, check, shapes)]),
    ...types
      .slice(0, MOST_TYPES)
      .flatMap((to) => (types.length > 1 ? types : [undefined]).map((from) => retyped(from, to))),
    ...(/\bNone(Type)?\b/.test(message)
      ? [(guess: Guess) => (guess.text === 'None' ? guess.others.at(0) : undefined)]
      : []),
    ...(/stride|major|contiguous/i.test(message + check) ? [1, 0].map(leading) : []),
    ...(ranks.length === 2 ? [withModesAdded(ranks[0] - ranks[1], shapes)] : []),
    ...ranks.flatMap((rank) => reranked(rank, shapes)),
    (guess) => (mentions(check, guess.name) ? opposite(guess, check) : undefined),
  ];
}

/**
 * The changes that a refusal suggests. Each is made to the guesses that were its operands or that it names, and then to
 * all that it applies to at once. `check` is the text of the `if` or the `assert` that refused, if one did.
 */
export function remediesFor(
  { guessed, defaults }: Record<'guessed' | 'defaults', readonly Guess[]>,
  { message, lines, check }: Record<'message' | 'lines' | 'check', string>,
  suspects: Suspects,
): Guesses[] {
  const buffers = suspects.operands.map(standsFor).flatMap((each) => {
    const pointer = each instanceof Tensor ? each.iterator : each;
    return pointer instanceof Pointer ? pointer.buffer.name : [];
  });
  const isOperand = (name: string): boolean => check === '' && buffers.includes(name);
  const isNamed = (name: string): boolean => mentions(`${message} ${lines}`, name);
  // Beside attention's four modes, a tensor of three has a number for each row of each head.
  const shapes = guessed.some((guess) => tensorIn(guess)?.shape.length === 4) ? SHAPES.toReversed() : SHAPES;
  const placeOf = ({ name }: Guess): number => lines.indexOf(name) >>> 0;
  const inOrder = [...guessed, ...defaults.filter(({ name }) => mentions(lines, name))].toSorted(
    (a, b) => placeOf(a) - placeOf(b),
  );
  const apply = (change: Change): (readonly [string, string])[] =>
    inOrder.flatMap((guess) => {
      const text = change(guess);
      return text === undefined || isSame(guess, text) ? [] : [[guess.name, text] as const];
    });
  const applied = changesFor(message, check, suspects, shapes).map(apply);
  const numbers = renumbered(message).flatMap(apply);
  const reranks = [-1, 1].flatMap((count) => apply(withModesAdded(count, shapes)));
  const singly = [isOperand, isNamed].flatMap((is) =>
    applied
      .flat()
      .filter(([name]) => is(name))
      .map((pair) => [pair]),
  );
  const together = applied.filter((pairs) => pairs.length > 0 && !pairs.some(([, text]) => /^-?\d/.test(text)));
  const remedies = [
    ...singly.slice(0, MOST_REMEDIES / 2),
    ...numbers.slice(0, 3).map((pair) => [pair]),
    ...together.slice(0, 1),
    ...singly,
    ...reranks.filter(([name]) => isOperand(name)).map((pair) => [pair]),
    ...together,
    ...applied.flatMap((pairs) => pairs.filter(([, text]) => !/^-?\d/.test(text)).map((pair) => [pair])),
  ];
  const distinct = new Map(remedies.map((pairs) => [pairs.join(), Object.fromEntries(pairs)]));
  return [...distinct.values()].slice(0, MOST_REMEDIES);
}

function isSame(guess: Guess, text: string): boolean {
  const [a, b] = [guess, { ...guess, text }].map(tensorIn);
  return a && b
    ? a.type === b.type && [a.shape, a.strides].join() === [b.shape, b.strides].join()
    : guess.text === text;
}
