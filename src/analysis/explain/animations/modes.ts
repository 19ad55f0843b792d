import { filterZeros } from '../../../algebra/coalesce.ts';
import { Layout } from '../../../algebra/layout.ts';
import { bare } from '../../../algebra/plain-numbers.ts';
import { type Swizzle, swizzleFunction } from '../../../algebra/swizzle.ts';
import { leaves } from '../../../algebra/tree.ts';
import { type Animation, type AnimationCell, indicesFrom } from './animation.ts';

// Animations about the structure of a value: the modes that merge, and the bits that a swizzle changes.

interface Leaf {
  readonly text: string;
  readonly extent: number;
  /** The index at which it takes its first step. */
  readonly position: number;
}

function leavesOf({ shape, stride }: Layout): Leaf[] {
  const strides = leaves(stride);
  let position = 1;
  return leaves(shape).map((leaf, i) => {
    position *= Number(leaf);
    return { text: bare(new Layout(leaf, strides[i])), extent: Number(leaf), position: position / Number(leaf) };
  });
}

export function coalesceAnimation(layout: Layout, result: Layout, dropsZeros: boolean): Animation {
  const names = leavesOf(layout).map(({ text }) => text);
  const [before, after] = [leavesOf(dropsZeros ? filterZeros(layout) : layout), leavesOf(result)];
  const targets = before.map(({ extent, position }) =>
    extent === 1 ? -1 : after.findLastIndex((mode) => mode.extent > 1 && mode.position <= position),
  );
  const dropped = names.filter((_, i) => targets[i] < 0);
  return {
    title: 'What merges',
    frames: after.length,
    start: 0,
    frame(lit) {
      const cell = (text: string, target: number): AnimationCell =>
        target < 0 ? { text, state: 'empty' } : { text, tone: target, state: target === lit ? 'lit' : undefined };
      const merged = names.filter((_, i) => targets[i] === lit);
      const fate =
        merged.length > 1
          ? `${merged.join(' and ')} merge into ${after[lit].text}: each starts where the one before it ends.`
          : `${merged[0] ?? after[lit].text} merges with nothing.`;
      return {
        blocks: [
          { label: `the modes of ${bare(layout)}`, rows: [names.map((text, i) => cell(text, targets[i]))] },
          { label: `the modes of ${bare(result)}`, rows: [after.map(({ text }, i) => cell(text, i))] },
        ],
        links: targets.flatMap((to, from) => (to < 0 ? [] : [{ block: 0, from, to, lit: to === lit }])),
        caption: dropped.length > 0 ? `${fate} Dropped, as they go nowhere: ${dropped.join(', ')}.` : fate,
      };
    },
  };
}

/** One period of the swizzle, in steps of the elements that stay together. */
export function swizzleAnimation(swizzle: Swizzle): Animation {
  const { bits, base, shift, readMask, writeMask } = swizzle;
  const width = base + Math.abs(shift) + bits;
  const places = indicesFrom(0, width).reverse();
  const bitOf = (x: number, place: number): number => Math.floor(x / 2 ** place) % 2;
  const frames = 2 ** (width - base);
  return {
    title: 'Swizzle bits',
    frames,
    start: bits > 0 ? Math.min(frames - 1, 2 ** Math.max(0, shift) + 2 ** Math.max(0, -shift)) : 0,
    frame(index) {
      const before = index * 2 ** base;
      const after = swizzleFunction(swizzle)(before);
      const row = (x: number): AnimationCell[] =>
        places.map((place) => ({
          text: String(bitOf(x, place)),
          tone: bitOf(readMask, place) ? 0 : bitOf(writeMask, place) ? 1 : undefined,
          state: bitOf(x, place) === bitOf(before, place) ? undefined : 'lit',
        }));
      const roles = places.map((place) => (bitOf(readMask, place) ? 'Y' : bitOf(writeMask, place) ? 'Z' : ''));
      const field = (mask: number): string =>
        places.flatMap((place) => (bitOf(mask, place) ? [bitOf(before, place)] : [])).join('');
      const changed = places.flatMap((place) => (bitOf(writeMask, place) ? [bitOf(after, place)] : [])).join('');
      return {
        blocks: [
          { label: `offset ${before} in binary`, rows: [row(before)], columnLabels: roles },
          { label: `${bare(swizzle)} gives ${after}`, rows: [row(after)] },
        ],
        links: places.flatMap((place, from) =>
          bitOf(readMask, place) ? [{ block: 0, from, to: from + shift, lit: bitOf(before, place) === 1 }] : [],
        ),
        caption:
          bits === 0
            ? 'A swizzle of no bits changes nothing.'
            : `Z becomes Z xor Y: ${field(writeMask)} xor ${field(readMask)} = ${changed}. So ${before} → ${after}.`,
      };
    },
  };
}
