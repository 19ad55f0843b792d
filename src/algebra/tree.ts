import { CuteError } from './error.ts';
import { type Printable, count, format } from './format.ts';

// Nested tuples, whatever their leaves. A leaf counts as its own mode 0, as in CuTe.

export type Tree<T> = T | readonly Tree<T>[];

export function isTuple<T>(t: Tree<T>): t is readonly Tree<T>[] {
  return Array.isArray(t);
}

export function wrap<T>(t: Tree<T>): readonly Tree<T>[] {
  return isTuple(t) ? t : [t];
}

export function unwrap<T>(t: Tree<T>): Tree<T> {
  return isTuple(t) && t.length === 1 ? unwrap(t[0]) : t;
}

export function rankOf<T>(t: Tree<T>): number {
  return isTuple(t) ? t.length : 1;
}

export function depthOf<T>(t: Tree<T>): number {
  return isTuple(t) ? 1 + Math.max(0, ...t.map(depthOf)) : 0;
}

export function modeOf<T extends Printable>(t: Tree<T>, ...path: readonly number[]): Tree<T> {
  let here = t;
  for (const i of path) {
    const modes = wrap(here);
    if (i < 0 || i >= modes.length) {
      throw new CuteError(
        `there is no mode ${i} in ${format(here)}, which has ${count(modes.length, 'mode')}, counted from 0`,
      );
    }
    here = modes[i];
  }
  return here;
}

export function leaves<T>(t: Tree<T>, into: T[] = []): T[] {
  if (isTuple(t)) for (let i = 0; i < t.length; i++) leaves(t[i], into);
  else into.push(t);
  return into;
}

export function someLeaf<T>(t: Tree<T>, test: (leaf: T) => boolean): boolean {
  if (!isTuple(t)) return test(t);
  for (let i = 0; i < t.length; i++) if (someLeaf(t[i], test)) return true;
  return false;
}

export function flattenTree<T>(t: Tree<T>): Tree<T> {
  return isTuple(t) ? leaves<T>(t) : t;
}

export function mapLeaves<T, U>(t: Tree<T>, f: (leaf: T) => Tree<U>): Tree<U> {
  return isTuple(t) ? t.map((mode) => mapLeaves<T, U>(mode, f)) : f(t);
}

/** The modes of `t`, which must be as many as those of `guide`. */
export function modesLike<T extends Printable>(
  t: Tree<T>,
  guide: readonly Printable[],
  names: readonly [string, string],
): readonly Tree<T>[] {
  if (isTuple(t) && t.length === guide.length) return t;
  const has = isTuple(t) ? `has ${t.length}` : 'is not a tuple';
  throw new CuteError(
    `${names[0]} ${format(guide)} has ${count(guide.length, 'mode')}, but ${names[1]} ${format(t)} ${has}. Give the two the same nesting`,
  );
}

export function unflattenTree<T extends Printable, G extends Printable>(
  flat: readonly Tree<T>[],
  profile: Tree<G>,
): Tree<T> {
  const wanted = leaves(profile).length;
  if (wanted !== flat.length) {
    throw new CuteError(
      `the profile ${format(profile)} has ${count(wanted, 'slot')}, but ${format(flat)} has ${count(flat.length, 'mode')}. Flatten it first, and give the profile one slot for each mode`,
    );
  }
  let next = 0;
  return mapLeaves<G, T>(profile, () => flat[next++]);
}

/** One copy is the value itself, not a tuple of one. */
export function repeat<T>(times: number, value: Tree<T>): Tree<T> {
  return times === 1 ? value : Array.from({ length: times }, () => value);
}

/** An `end` of -1 means the last mode. */
export function takeTree<T extends Printable>(t: Tree<T>, begin: number, end: number): readonly Tree<T>[] {
  const stop = end === -1 ? rankOf(t) : end;
  if (begin < 0 || begin > stop || stop > rankOf(t)) {
    throw new CuteError(
      `the range <${begin},${end}> does not fit ${format(t)}, which has ${count(rankOf(t), 'mode')}. Use 0 <= begin <= end <= ${rankOf(t)}`,
    );
  }
  return wrap(t).slice(begin, stop);
}

export function groupTree<T extends Printable>(t: Tree<T>, begin: number, end: number): Tree<T> {
  const inner = takeTree(t, begin, end);
  const modes = wrap(t);
  return inner.length === 0 ? modes : [...modes.slice(0, begin), inner, ...modes.slice(begin + inner.length)];
}

/** Adds `filler` at one end: once, or as often as it takes to reach `rank`. */
export function padTree<T extends Printable>(
  t: Tree<T>,
  filler: Tree<T>,
  side: 'append' | 'prepend',
  rank?: number,
): Tree<T> {
  const missing = rank === undefined ? 1 : rank - rankOf(t);
  if (missing === 0) return t;
  if (missing < 0) {
    throw new CuteError(
      `cannot ${side} up to rank ${rank}: ${format(t)} already has ${count(rankOf(t), 'mode')}. Ask for at least that many`,
    );
  }
  if (missing > MAX_RANK) throw new CuteError(`rank ${rank} is past the limit of ${MAX_RANK} modes`);
  const fill = Array.from({ length: missing }, () => filler);
  return side === 'append' ? [...wrap(t), ...fill] : [...fill, ...wrap(t)];
}

export const MAX_RANK = 4096;

export function replaceTree<T extends Printable>(t: Tree<T>, index: number, value: Tree<T>): Tree<T> {
  modeOf(t, index);
  return isTuple(t) ? t.with(index, value) : value;
}

/** ((a,b),(x,y)) becomes ((a,x),(b,y)). */
export function zipTree<T extends Printable>(t: Tree<T>): Tree<T> {
  if (!isTuple(t)) return t;
  const first = t[0];
  if (!isTuple(first)) return [t];
  const rows = t.map((mode) => modesLike(mode, first, ['the mode', 'the mode']));
  return first.map((_, j) => rows.map((row) => row[j]));
}

/** Gathers the two halves of each mode that `guide` reaches: ((A,a),(B,b),c) becomes ((A,B),(a,b,c)). */
export function unzipByTree<T extends Printable, G extends Printable>(t: Tree<T>, guide: Tree<G>): readonly Tree<T>[] {
  if (!isTuple(guide)) {
    if (isTuple(t) && t.length === 2) return t;
    throw new CuteError(
      `the mode ${format(t)} was left whole by ${format(guide)}, so it has no tile and rest to zip. Put an extent in place of the _, or use the logical_ form`,
    );
  }
  if (!isTuple(t) || t.length < guide.length) {
    throw new CuteError(`the tiler ${format(guide)} has more modes than ${format(t)}. Drop modes from the tiler`);
  }
  const split = guide.map((g, i) => unzipByTree<T, G>(t[i], g));
  return [split.map((pair) => pair[0]), [...split.map((pair) => pair[1]), ...t.slice(guide.length)]];
}
