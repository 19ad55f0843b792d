import { mapLanes } from '../algebra/lanes.ts';
import { BOOL, INT, type ScalarType, UINT } from '../numerics/scalar-type.ts';
import { WARP } from '../tensor/hardware.ts';
import { Scalar } from '../tensor/scalar.ts';
import { convert } from '../machine/conversion.ts';
import {
  REDUCTIONS,
  type ShuffleMode,
  type VoteMode,
  activeMask,
  match,
  reduce,
  shuffle,
  vote,
} from '../machine/instructions/warp.ts';
import { store } from '../machine/memory.ts';
import { type Step, after, finish } from '../machine/step.ts';
import { Address, Stored, Unknown, type Value } from '../machine/value.ts';
import { type Call, type Definition, fn, pausing } from './builtin.ts';

// CUDA's names for shuffles, votes and reductions.

function meeting(signature: string, help: string, body: (c: Call) => Step<Value>): Definition {
  return pausing(signature, help, (c) => finish(body(c)));
}

/** Argument 1, as `type` or as its own. */
function operand(c: Call, type?: ScalarType): Scalar | Unknown {
  const value = type ? convert(c.m, c.value(1), type) : c.value(1);
  return value instanceof Unknown || value instanceof Scalar ? value : c.scalar(1);
}

function shuffled(c: Call, mode: ShuffleMode): Step<Value> {
  const width = c.args.length > 3 ? c.scalar(3).data : WARP;
  const control = mapLanes(width, (lanes) => ((WARP - lanes) << 8) | (mode === 'up' ? 0 : WARP - 1));
  return shuffle(c.m, { mode, members: c.scalar(0).data, operand: c.scalar(2).data, control }, c.value(1));
}

function voted(mode: VoteMode): (c: Call) => Step<Value> {
  return (c) =>
    after(vote(c.m, mode, c.scalar(0).data, operand(c, BOOL)), (result) =>
      convert(c.m, result, mode === 'ballot' ? UINT : INT),
    );
}

function matchAll(c: Call): Step<Value> {
  return after(match(c.m, 'all', c.scalar(0).data, operand(c)), (lanes) => {
    const flag = c.value(2);
    store(c.m, flag instanceof Address ? flag.target : new Stored(c.pointer(2)), convert(c.m, lanes, BOOL));
    return lanes;
  });
}

const SHUFFLE_FORMS = [
  ['idx', '__shfl_sync(mask, value, lane, [width])', "Reads that lane's value."],
  ['up', '__shfl_up_sync(mask, value, by, [width])', 'Reads the value of the lane that many below.'],
  ['down', '__shfl_down_sync(mask, value, by, [width])', 'Reads the value of the lane that many above.'],
  [
    'bfly',
    '__shfl_xor_sync(mask, value, bits, [width])',
    'Reads the value of the lane whose number differs in these bits.',
  ],
] as const;

export const warpDefinitions: readonly Definition[] = [
  ...SHUFFLE_FORMS.map(([mode, signature, help]) => meeting(signature, help, (c) => shuffled(c, mode))),
  meeting('__ballot_sync(mask, predicate)', 'One bit for each lane in which the predicate holds.', voted('ballot')),
  meeting('__any_sync(mask, predicate)', 'Whether it holds in any lane.', voted('any')),
  meeting('__all_sync(mask, predicate)', 'Whether it holds in all lanes.', voted('all')),
  meeting('__uni_sync(mask, predicate)', 'Whether it is the same in all lanes.', voted('uni')),
  meeting('__match_any_sync(mask, value)', 'One bit for each lane that has the same value.', (c) =>
    match(c.m, 'any', c.scalar(0).data, operand(c)),
  ),
  meeting('__match_all_sync(mask, value, &flag)', 'The mask if all its lanes have one value, or else 0.', matchAll),
  ...Object.entries(REDUCTIONS).map(([name, combine]) =>
    meeting(`__reduce_${name}_sync(mask, value)`, "Combines the lanes' integers.", (c) =>
      reduce(c.m, combine, c.scalar(0).data, operand(c, operand(c).type === UINT ? UINT : INT)),
    ),
  ),
  fn('__activemask()', 'One bit for each lane that is running.', (c) => new Scalar(UINT, activeMask(c.m))),
];
