import { laneOf, newLanes } from '../../../algebra/lanes.ts';
import { type Call, type Definition, fn } from '../../../cute/builtin.ts';
import { perOwner } from '../../../machine/block.ts';
import type { Machine } from '../../../machine/machine.ts';
import { Unknown, type Value } from '../../../machine/value.ts';
import { UINT } from '../../../numerics/scalar-type.ts';
import { Cause } from '../../../tensor/cause.ts';
import { Scalar } from '../../../tensor/scalar.ts';

// cuRAND's default generator, XORWOW: a linear step on 160 bits, plus a counter. Its subsequences are 2^67 steps apart.

type State = readonly number[];
/** The image of each of the 160 bits. */
type Matrix = readonly State[];

const SUBSEQUENCE_BITS = 67;
const COUNTER_STEP = 362437;

function step([a, b, c, d, e]: State): State {
  const t = a ^ (a >>> 2);
  return [b, c, d, e, e ^ (e << 4) ^ t ^ (t << 1)];
}

function times(matrix: Matrix, state: State): State {
  const sum = [0, 0, 0, 0, 0];
  for (let bit = 0; bit < 160; bit++)
    if ((state[bit >> 5] >>> (bit & 31)) & 1) for (let word = 0; word < 5; word++) sum[word] ^= matrix[bit][word];
  return sum;
}

const jumps: Matrix[] = [];

/** The matrix of 2^k steps. */
function jump(k: number): Matrix {
  const unit = (bit: number): State => [0, 1, 2, 3, 4].map((word) => (word === bit >> 5 ? 1 << (bit & 31) : 0));
  return (jumps[k] ??=
    k === 0
      ? Array.from({ length: 160 }, (_, bit) => step(unit(bit)))
      : jump(k - 1).map((image) => times(jump(k - 1), image)));
}

function seeded(seed: bigint): { readonly counter: number; readonly state: State } {
  const low = Math.imul(1099087573, Number(BigInt.asIntN(32, seed)) ^ 0xaad26b49);
  const high = Math.imul(2591861531, Number(BigInt.asIntN(32, seed >> 32n)) ^ 0xf7dcefdd);
  const state = [123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low];
  return { counter: 6615241 + high + low, state };
}

const MOST_KEPT = 1 << 16;

/** By seed and number of steps. Threads take neighbouring subsequences, so most states are one jump from a kept one. */
const states = perOwner<Machine, Map<string, State>>(() => new Map());

function stateAfter(kept: Map<string, State>, seed: bigint, steps: bigint): State {
  if (steps === 0n) return seeded(seed).state;
  const key = `${seed} ${steps}`;
  const lowest = steps & -steps;
  const state = kept.get(key) ?? times(jump(lowest.toString(2).length - 1), stateAfter(kept, seed, steps - lowest));
  if (kept.size >= MOST_KEPT) kept.clear();
  kept.set(key, state);
  return state;
}

function draw(c: Call): Value {
  const { m } = c;
  if (m.mode === 'inspect') return new Unknown(new Cause('data', 'it is a random number'), UINT);
  const [seeds, subsequences, counts] = [0, 1, 2].map((i) => c.scalar(i));
  const numbers = newLanes(m.mask.lanes).fill(0);
  m.mask.forEach((lane) => {
    const [seed, count] = [seeds.exact(lane), counts.exact(lane)];
    const state = stateAfter(states(m), seed, (subsequences.exact(lane) << BigInt(SUBSEQUENCE_BITS)) + count);
    numbers[lane] = (state[4] + seeded(seed).counter + Math.imul(COUNTER_STEP, laneOf(counts.data, lane))) >>> 0;
  });
  return new Scalar(UINT, numbers);
}

export const curandFunctions: readonly Definition[] = [fn('__xorwow(seed, subsequence, count)', '', draw)];
