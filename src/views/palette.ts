import { hcl, range } from 'd3';
import type { Colour } from './marks.ts';

export type Theme = 'light' | 'dark';

export interface Palette {
  readonly paper: Colour;
  readonly ink: Colour;
  /** Second lines within cells. */
  readonly softInk: Colour;
  readonly muted: Colour;
  readonly faint: Colour;
  readonly rule: Colour;
  readonly empty: Colour;
  readonly neutral: Colour;
  /** The selected thread's cells. It is far from every other fill in lightness, so it reads without colour. */
  readonly selected: Colour;
  readonly selectedInk: Colour;
  readonly ring: Colour;
  /** Banks in which lanes collide. */
  readonly alarm: Colour;
  readonly good: Colour;
  readonly caution: Colour;
  /** The categories, strong enough for a stripe or a thumbnail. */
  readonly accents: readonly Colour[];
  /** Eight hues in four shades: each lane of a warp, or each bank, has its own. */
  readonly categories: readonly Colour[];
  readonly ramp: readonly Colour[];
  /** From the most negative value, through zero, to the most positive. */
  readonly heat: readonly Colour[];
}

function colour(hue: number, chroma: number, lightness: number): Colour {
  return parseInt(hcl(hue, chroma, lightness).formatHex().slice(1), 16);
}

// Neighbours in this list are far apart on the colour wheel.
const hues = [255, 65, 165, 345, 100, 295, 205, 25];

function categories(chroma: number, shades: readonly number[]): Colour[] {
  return shades.flatMap((lightness) => hues.map((hue) => colour(hue, chroma, lightness)));
}

function ramp(chroma: number, from: number, to: number): Colour[] {
  return range(64).map((i) => colour(95 + (i / 63) * 185, chroma + (i / 63) * 8, from + (i / 63) * (to - from)));
}

function heat(chroma: number, zero: number, end: number): Colour[] {
  return range(-32, 33).map((i) =>
    colour(i < 0 ? 260 : 75, (chroma * Math.abs(i)) / 32, zero + ((end - zero) * Math.abs(i)) / 32),
  );
}

export const palettes: Readonly<Record<Theme, Palette>> = {
  light: {
    paper: 0xffffff,
    ink: 0x1b2030,
    softInk: 0x3f475a,
    muted: 0x646c7e,
    faint: 0xcdd2dc,
    rule: 0x4a5266,
    empty: 0xf6f7f9,
    neutral: 0xe4e8f0,
    selected: 0x27358f,
    selectedInk: 0xffffff,
    ring: 0xd9400b,
    alarm: 0xb3223f,
    good: 0x1d7a4a,
    caution: 0x8a5a00,
    accents: categories(30, [74, 86, 66, 80]),
    categories: categories(17, [87, 92, 84, 89.5]),
    ramp: ramp(19, 96, 75),
    heat: heat(46, 97, 68),
  },
  dark: {
    paper: 0x15171d,
    ink: 0xeceef4,
    softInk: 0xc6cbd8,
    muted: 0x939bad,
    faint: 0x3b404e,
    rule: 0xa4acbe,
    empty: 0x1b1e25,
    neutral: 0x2e3340,
    selected: 0xc5d0ff,
    selectedInk: 0x11152b,
    ring: 0xff9a52,
    alarm: 0xff8597,
    good: 0x6fcf9a,
    caution: 0xecc16a,
    accents: categories(28, [54, 38, 64, 46]),
    categories: categories(17, [35, 29, 39, 32]),
    ramp: ramp(17, 42, 20),
    heat: heat(38, 14, 44),
  },
};

const grey = (lightness: number): Colour => colour(0, 0, lightness);

/** For black-and-white printers: little toner, and neighbouring categories differ in lightness. */
export const printPalette: Palette = {
  paper: 0xffffff,
  ink: 0x000000,
  softInk: 0x000000,
  muted: 0x333333,
  faint: 0x999999,
  rule: 0x000000,
  empty: 0xffffff,
  neutral: 0xf0f0f0,
  selected: 0x000000,
  selectedInk: 0xffffff,
  ring: 0x000000,
  alarm: 0x000000,
  good: 0x000000,
  caution: 0x000000,
  accents: [90, 55, 78, 40, 84, 62, 72, 48].map(grey),
  categories: range(32).map((i) => grey([98, 84, 93, 79, 96, 82, 90, 76][i % 8])),
  ramp: range(64).map((i) => grey(100 - (i / 63) * 26)),
  heat: heat(0, 100, 66),
};
