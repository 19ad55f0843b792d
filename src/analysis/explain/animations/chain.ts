import { sizeOf } from '../../../algebra/evaluator.ts';
import { crd2idx, idx2crd } from '../../../algebra/coordinate.ts';
import type { IntTuple } from '../../../algebra/int-tuple.ts';
import { type AnyLayout, ComposedLayout, type Mapping, offsetIn, plainPart } from '../../../algebra/layout.ts';
import { apply } from '../../../algebra/measure.ts';
import { type Output, bare, outputOf } from '../../../algebra/plain-numbers.ts';
import { leaves } from '../../../algebra/tree.ts';
import {
  type Block,
  type Animation,
  type AnimationCell,
  type Frame,
  pageAround,
  pageNote,
  indicesFrom,
} from './animation.ts';

// Animations that follow one index through a chain of functions.

const WIDEST = 32;
const MOST_MODES = 8;

interface Stage {
  readonly label: string;
  readonly of: (index: number) => Output;
}

/** The whole number line if it is short, so that gaps show; otherwise only the places that are reached. */
function placesOf(reached: readonly Output[]): { places: Output[]; note: string } {
  const numbers = reached.filter((output) => typeof output === 'number');
  if (numbers.length < reached.length) return { places: [...new Set(reached)], note: '' };
  const [low, high] = [Math.min(0, ...numbers), Math.max(...numbers)];
  if (high - low < WIDEST) return { places: indicesFrom(low, high - low + 1), note: '' };
  const places = [...new Set(numbers)].sort((a, b) => a - b);
  return { places, note: places.length > high - places[0] ? '' : ', gaps left out' };
}

function chainFrame(
  size: number,
  index: number,
  label: string,
  stages: readonly Stage[],
  toneOf: (i: number) => number,
): Omit<Frame, 'caption'> {
  const page = pageAround(index, size, size <= WIDEST ? WIDEST : WIDEST / 2);
  const reached = [page, ...stages.map(({ of }) => page.map(of))];
  const lines = [{ places: page, note: pageNote(page, size) }, ...reached.slice(1).map(placesOf)];
  const blocks = lines.map(({ places, note }, stage): Block => {
    const cell = (place: Output): AnimationCell => {
      const source = reached[stage].indexOf(place as number);
      if (source < 0) return { text: String(place), state: 'empty' };
      const isLit = reached[stage][index - page[0]] === place;
      return { text: String(place), tone: toneOf(page[source]), state: isLit ? 'lit' : undefined };
    };
    return { label: (stage === 0 ? label : stages[stage - 1].label) + note, rows: [places.map(cell)] };
  });
  const column = (stage: number, i: number): number => lines[stage].places.indexOf(reached[stage][i] as number);
  const links = stages.flatMap((_, block) =>
    page.map((each, i) => ({ block, from: column(block, i), to: column(block + 1, i), lit: each === index })),
  );
  return { blocks, links };
}

/** Indices that differ only in the first mode share a tone. */
function runsOf(layout: AnyLayout): (index: number) => number {
  const run =
    leaves(layout.shape)
      .map(Number)
      .find((extent) => extent > 1) ?? 1;
  return (index) => Math.floor(index / run);
}

/** Index → coordinate → offset. */
export function layoutAnimation(layout: AnyLayout, start: IntTuple = 0): Animation {
  const [plain, size] = [plainPart(layout), sizeOf(layout)];
  const [extents, strides] = [leaves(plain.shape), leaves(plain.stride)];
  const moving = indicesFrom(0, extents.length).filter((leaf) => extents[leaf] !== 1);
  const digits = (index: number): number[] => leaves(idx2crd(index, plain.shape)).map(Number);
  const stages: Stage[] = [{ label: 'offset', of: (index) => outputOf(plain, index) }];
  if (layout instanceof ComposedLayout) {
    const shifted = offsetIn(layout) === 0 ? '' : `adding ${bare(offsetIn(layout))} and `;
    stages.push({ label: `after ${shifted}${bare(layout.outer)}`, of: (index) => outputOf(layout, index) });
  }
  const first = Number(crd2idx(start, plain.shape));
  return {
    title: 'Index to offset',
    frames: size,
    start: first >= 0 && first < size ? first : 0,
    frame(index) {
      const { blocks, links } = chainFrame(
        size,
        index,
        'index, and its coordinate in each mode',
        stages,
        runsOf(layout),
      );
      const [indices] = blocks[0].rows;
      const shown = moving.length > 1 ? moving.slice(0, MOST_MODES) : [];
      const rows = shown.map((leaf) =>
        indices.map(({ text, state }): AnimationCell => ({ text: String(digits(Number(text))[leaf]), state })),
      );
      const rowLabels = ['', ...shown.map((leaf) => `${bare(extents[leaf])}:${bare(strides[leaf])}`)];
      const sum = moving.map((leaf) => `${digits(index)[leaf]}×${bare(strides[leaf])}`).join(' + ') || '0';
      const after = stages.slice(1).map(({ label, of }) => ` → ${of(index)} ${label}`);
      return {
        blocks: blocks.with(
          0,
          shown.length > 0
            ? { ...blocks[0], rows: [indices, ...rows], rowLabels }
            : { label: 'index', rows: [indices] },
        ),
        links,
        caption: `Index ${index} → coordinate ${bare(idx2crd(index, plain.shape))} → ${sum} = ${stages[0].of(index)}${after.join('')}`,
      };
    },
  };
}

interface Through {
  readonly title: string;
  /** Of the index, of what the first function gives, and of what the second gives. */
  readonly labels: readonly [string, string, string];
  readonly first: AnyLayout;
  readonly second: Mapping;
  readonly caption: (index: number, middle: Output, end: Output) => string;
}

function throughAnimation({ title, labels, first, second, caption }: Through): Animation {
  const size = sizeOf(first);
  const stages: Stage[] = [
    { label: labels[1], of: (index) => outputOf(first, index) },
    { label: labels[2], of: (index) => outputOf(second, apply(first, index)) },
  ];
  return {
    title,
    frames: size,
    start: Math.min(1, size - 1),
    frame: (index) => ({
      ...chainFrame(size, index, labels[0], stages, runsOf(first)),
      caption: caption(index, stages[0].of(index), stages[1].of(index)),
    }),
  };
}

/** With no result, the composition was refused: the animation shows the function that no layout gives. */
export function compositionAnimation(a: Mapping, b: AnyLayout, result: AnyLayout | undefined): Animation {
  return throughAnimation({
    title: 'Through B, then A',
    labels: ['index', `B = ${bare(b)} gives an index into A`, `A = ${bare(a)} gives the offset`],
    first: b,
    second: a,
    caption(index, middle, end) {
      const own = result && outputOf(result, index);
      const verdict =
        own === undefined ? '' : own === end ? ', as the result gives' : `, but CuTe's result gives ${own}`;
      return `A(B(${index})) = A(${middle}) = ${end}${verdict}`;
    },
  });
}

export function inverseAnimation(layout: AnyLayout, inverse: AnyLayout, side: 'left' | 'right'): Animation {
  const [a, r] = [`A = ${bare(layout)}`, `R = ${bare(inverse)}`];
  const isRight = side === 'right';
  const [inner, outer] = isRight ? ['R', 'A'] : ['A', 'R'];
  return throughAnimation({
    title: 'There and back',
    labels: isRight
      ? ['offset', `${r} finds its index`, `${a} gives the offset again`]
      : ['index', `${a} gives its offset`, `${r} finds the index again`],
    first: isRight ? inverse : layout,
    second: isRight ? layout : inverse,
    caption: (index, middle, end) =>
      `${outer}(${inner}(${index})) = ${outer}(${middle}) = ${end}${end === index ? '' : `, which is not ${index}`}`,
  });
}
