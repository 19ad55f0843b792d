import { type Lanes, laneOf, newLanes } from '../algebra/lanes.ts';
import { isSameNumber } from '../numerics/nan.ts';

/** The threads of a block that are running. A branch narrows it. */
export class Mask {
  /** 1 for each running thread. */
  readonly on: Uint8Array;
  readonly count: number;
  /** The lowest running thread. */
  readonly first: number;

  constructor(on: Uint8Array) {
    this.on = on;
    let count = 0;
    for (let i = 0; i < on.length; i++) count += on[i];
    this.count = count;
    this.first = on.indexOf(1);
  }

  static all(lanes: number): Mask {
    return new Mask(new Uint8Array(lanes).fill(1));
  }

  get lanes(): number {
    return this.on.length;
  }

  /** The running threads at which `condition` is true, or false if `wanted` is; undefined if there are none. */
  where(condition: Lanes, wanted = true): Mask | undefined {
    if (typeof condition === 'number') return (condition !== 0) === wanted ? this : undefined;
    const on = this.on.slice();
    for (let i = 0; i < on.length; i++) if ((condition[i] !== 0) !== wanted) on[i] = 0;
    const narrowed = new Mask(on);
    return narrowed.count === 0 ? undefined : narrowed.count === this.count ? this : narrowed;
  }

  /** The running threads that are in `other`, or that are not. */
  within(other: Mask, wanted = true): Mask | undefined {
    if (other.count === other.lanes || other === this) return wanted ? this : undefined;
    if (wanted && this.count === this.lanes) return other;
    const on = this.on.slice();
    for (let i = 0, flip = Number(!wanted); i < on.length; i++) on[i] &= other.on[i] ^ flip;
    const narrowed = new Mask(on);
    return narrowed.count === 0 ? undefined : narrowed.count === this.count ? this : narrowed;
  }

  /** `inside` for the running threads, and `outside` for the others. */
  select(inside: Lanes, outside: Lanes): Lanes {
    const areNumbers = typeof inside === 'number' && typeof outside === 'number';
    if (areNumbers ? isSameNumber(inside, outside) : inside === outside) return inside;
    const out = newLanes(this.lanes);
    for (let i = 0; i < out.length; i++) out[i] = laneOf(this.on[i] ? inside : outside, i);
    return out;
  }

  /** The one value that all running threads have, if they agree. */
  uniform(x: Lanes): number | undefined {
    if (typeof x === 'number') return x;
    const value = x[this.first];
    for (let i = this.first + 1; i < x.length; i++) if (this.on[i] && !isSameNumber(x[i], value)) return undefined;
    return value;
  }

  /** The first running thread whose value passes the test, or -1. */
  find(x: Lanes, test: (value: number) => boolean): number {
    if (typeof x === 'number') return test(x) ? this.first : -1;
    for (let i = this.first; i < x.length; i++) if (this.on[i] && test(x[i])) return i;
    return -1;
  }

  forEach(f: (lane: number) => void): void {
    for (let i = this.first; i < this.on.length; i++) if (this.on[i]) f(i);
  }
}

export function union(a: Mask | undefined, b: Mask | undefined): Mask | undefined {
  if (!a || !b || a === b) return a ?? b;
  const on = a.on.slice();
  for (let i = 0; i < on.length; i++) on[i] |= b.on[i];
  return new Mask(on);
}
