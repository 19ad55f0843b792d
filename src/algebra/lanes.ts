/** A number that all threads share, or one for each thread of a block. NaN means unknown. */
export type Lanes = number | Float64Array;

export function laneOf(x: Lanes, lane: number): number {
  return typeof x === 'number' ? x : (x[lane] ?? NaN);
}

export function mapLanes(x: Lanes, f: (a: number) => number): Lanes {
  if (typeof x === 'number') return f(x);
  const out = new Float64Array(x.length);
  for (let i = 0; i < out.length; i++) out[i] = f(x[i]);
  return out;
}

export function zipLanes(x: Lanes, y: Lanes, f: (a: number, b: number) => number): Lanes {
  if (typeof x === 'number') return typeof y === 'number' ? f(x, y) : mapLanes(y, (b) => f(x, b));
  const out = new Float64Array(x.length);
  if (typeof y === 'number') for (let i = 0; i < out.length; i++) out[i] = f(x[i], y);
  else for (let i = 0; i < out.length; i++) out[i] = f(x[i], y[i]);
  return out;
}

export function addLanes(x: Lanes, y: Lanes): Lanes {
  if (y === 0) return x;
  if (typeof x === 'number') return typeof y === 'number' ? x + y : addLanes(y, x);
  const out = x.slice();
  if (typeof y === 'number') for (let i = 0; i < out.length; i++) out[i] += y;
  else for (let i = 0; i < out.length; i++) out[i] += y[i];
  return out;
}

/** `x + y * factor`, which is most of the work of finding addresses. */
export function addScaled(x: Lanes, y: Lanes, factor: number): Lanes {
  if (typeof y === 'number') return addLanes(x, y * factor);
  const out = y.slice();
  if (typeof x === 'number') for (let i = 0; i < out.length; i++) out[i] = x + out[i] * factor;
  else for (let i = 0; i < out.length; i++) out[i] = x[i] + out[i] * factor;
  return out;
}

/** One number again, if every thread has the same. */
export function collapse(x: Lanes): Lanes {
  if (typeof x === 'number') return x;
  for (let i = 1; i < x.length; i++) if (!Object.is(x[i], x[0])) return x;
  return x[0];
}

export function hasUnknown(x: Lanes): boolean {
  return typeof x === 'number' ? Number.isNaN(x) : x.includes(NaN);
}

export function laneIndices(count: number): Float64Array {
  const indices = new Float64Array(count);
  for (let i = 0; i < count; i++) indices[i] = i;
  return indices;
}
