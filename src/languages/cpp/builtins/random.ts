import { UINT } from '../../../numerics/scalar-type.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { perOwner } from '../../../machine/block.ts';
import type { Machine } from '../../../machine/machine.ts';
import { Unknown, type Value } from '../../../machine/value.ts';
import { type Call, type Definition, fn } from '../../../cute/builtin.ts';
import { curandFunctions } from './curand.ts';

// The engines of <random>. Each is a seed and a position in the program, so that copying one needs nothing more.

const STATE_WORDS = 624;

function* twister(seed: number): Generator<number, never> {
  const state = new Uint32Array(STATE_WORDS).fill(seed);
  for (let i = 1; i < STATE_WORDS; i++) state[i] = Math.imul(1812433253, state[i - 1] ^ (state[i - 1] >>> 30)) + i;
  for (let i = 0; ; i = (i + 1) % STATE_WORDS) {
    const joined = (state[i] & 0x80000000) | (state[(i + 1) % STATE_WORDS] & 0x7fffffff);
    let x = (state[i] = state[(i + 397) % STATE_WORDS] ^ (joined >>> 1) ^ (joined & 1 ? 0x9908b0df : 0));
    x ^= x >>> 11;
    x ^= (x << 7) & 0x9d2c5680;
    x ^= (x << 15) & 0xefc60000;
    yield (x ^ (x >>> 18)) >>> 0;
  }
}

function* lehmer(seed: number): Generator<number, never> {
  for (let x = seed % 0x7fffffff || 1; ;) yield (x = (x * 16807) % 0x7fffffff);
}

/** By engine and seed, the sequence and how far it has been drawn. */
const sequences = perOwner<Machine, Map<string, { numbers: Iterator<number, never>; drawn: number }>>(() => new Map());

function randomNumber(c: Call): Value {
  const [isTwister, seed, position] = [c.number(0), c.number(1), c.number(2)];
  if (Number.isNaN(seed + position) || (c.m.mode === 'inspect' && position > 100 * STATE_WORDS))
    return new Unknown('it is a random number, drawn after others that were skipped', UINT);
  const key = `${isTwister} ${seed}`;
  const kept = sequences(c.m).get(key);
  const sequence = kept && kept.drawn <= position ? kept : { numbers: (isTwister ? twister : lehmer)(seed), drawn: 0 };
  sequences(c.m).set(key, sequence);
  c.m.charge(position - sequence.drawn);
  while (sequence.drawn++ < position) sequence.numbers.next();
  return new Scalar(UINT, sequence.numbers.next().value);
}

export const randomFunctions: readonly Definition[] = [
  fn('__random_number(twister, seed, position)', '', randomNumber),
  ...curandFunctions,
];
