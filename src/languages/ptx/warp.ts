import { laneIndices, mapLanes } from '../../algebra/lanes.ts';
import { BOOL, UINT } from '../../numerics/scalar-type.ts';
import { WARP } from '../../tensor/hardware.ts';
import { Scalar } from '../../tensor/scalar.ts';
import {
  REDUCTIONS,
  activeMask,
  match,
  reduce,
  shuffle,
  shuffleSource,
  vote,
} from '../../machine/instructions/warp.ts';
import { after } from '../../machine/step.ts';
import { Unknown } from '../../machine/value.ts';
import { type Compile, type InstructionSet, allowOnly, operandsOf, qualifier, refuse, typeAt } from './action.ts';
import { itemsOf } from './syntax.ts';
import { onNumbers } from './types.ts';

const shuffleLanes: Compile = (instruction) => {
  const mode = qualifier(instruction, ['idx', 'up', 'down', 'bfly']) ?? refuse(instruction);
  const [results, value, ...controls] = operandsOf(instruction, 5);
  const [target, ...inRange] = itemsOf(results);
  return (r) => {
    const given = r.all(controls.slice(0, 3), [UINT, UINT, UINT]);
    if (given instanceof Unknown) return itemsOf(results).forEach((result) => r.set(result, given));
    const request = { mode, operand: given[0].data, control: given[1].data, members: given[2].data };
    return after(shuffle(r.m, request, r.read(value, UINT)), (shuffled) => {
      r.set(target, shuffled as Scalar | Unknown);
      for (const flag of inRange)
        r.set(
          flag,
          new Scalar(
            BOOL,
            mapLanes(laneIndices(r.m.mask.lanes), (t) => Number(shuffleSource(request, t) >= 0)),
          ),
        );
    });
  };
};

const voteAmong: Compile = (instruction) => {
  const mode = qualifier(instruction, ['ballot', 'any', 'all', 'uni']) ?? refuse(instruction);
  const [target, holds, members] = operandsOf(instruction, 3);
  return (r) => after(vote(r.m, mode, r.lanes(members), r.read(holds, BOOL)), (result) => r.set(target, result));
};

/** The predicate of `match.all` holds where its mask is not zero. */
const matchAmong: Compile = (instruction) => {
  const mode = qualifier(instruction, ['any', 'all']) ?? refuse(instruction);
  const [[results, value, members], { register }] = [operandsOf(instruction, 3), typeAt(instruction, 0)];
  return (r) =>
    after(match(r.m, mode, r.lanes(members), r.read(value, register)), (lanes) =>
      itemsOf(results).forEach((result) => r.set(result, lanes)),
    );
};

const reduceAmong: Compile = (instruction) => {
  allowOnly(instruction, /^(sync|add|min|max|and|or|xor|abs|NaN)$/);
  const [[target, value, members], { register }] = [operandsOf(instruction, 3), typeAt(instruction, 0)];
  const combine = REDUCTIONS[qualifier(instruction, ['add', 'min', 'max', 'and', 'or', 'xor']) ?? refuse(instruction)];
  const skippingNan = (a: number, b: number): number => (Number.isNaN(a) ? b : Number.isNaN(b) ? a : combine(a, b));
  const fold = instruction.parts.includes('NaN') ? combine : skippingNan;
  const takesAbsolute = instruction.parts.includes('abs');
  return (r) => {
    const given = r.read(value, register);
    const own =
      takesAbsolute && given instanceof Scalar ? new Scalar(given.type, mapLanes(given.data, Math.abs)) : given;
    return after(reduce(r.m, fold, r.lanes(members), own), (result) => r.set(target, result));
  };
};

/** The hardware elects the lowest lane of the mask. */
const elect: Compile = (instruction) => {
  const [results, members] = operandsOf(instruction, 2);
  const [lane, flag = refuse(instruction)] = itemsOf(results);
  return (r) => {
    const masks = [r.lanes(members), activeMask(r.m)].map((data) => new Scalar(UINT, data));
    const leader = new Scalar(
      UINT,
      onNumbers(masks, (named, active) => 31 - Math.clz32(named & active & -(named & active))),
    );
    const threads = new Scalar(UINT, laneIndices(r.m.mask.lanes));
    r.set(lane, leader);
    r.set(
      flag,
      new Scalar(
        BOOL,
        onNumbers([leader, threads], (chosen, thread) => Number(chosen === thread % WARP)),
      ),
    );
  };
};

export const WARP_INSTRUCTIONS: InstructionSet = {
  'shfl.sync': shuffleLanes,
  'vote.sync': voteAmong,
  match: matchAmong,
  redux: reduceAmong,
  elect,
  activemask: (instruction) => (r) => r.set(operandsOf(instruction, 1)[0], new Scalar(UINT, activeMask(r.m))),
};
