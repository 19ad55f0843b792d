import { describeCollision } from '../../algebra/checks/collision.ts';
import { count } from '../../algebra/format.ts';
import { productEach } from '../../algebra/int-tuple.ts';
import { type AnyLayout, plainPart } from '../../algebra/layout.ts';
import { bare } from '../../algebra/plain-numbers.ts';
import { leaves } from '../../algebra/tree.ts';
import { compareFunctions } from '../../analysis/explain/comparison/functions.ts';
import { type Holding, holdingsOfGrid, movementBetween } from '../../analysis/explain/comparison/movement.ts';
import { type Compared, layoutIn } from '../../analysis/explain/comparison/verdicts.ts';
import type { Grid } from '../../analysis/pictures/picture.ts';
import { capitalised } from '../../views/sentence.ts';
import { isLiteral, readAnswer, trimmed } from './answer.ts';
import { type Exercise, HOLE, filledIn } from './lesson.ts';
import type { RunPreview, Preview, Wanted } from './preview.ts';

// A try is judged by what it means. Each check gives a counterexample, or nothing if there is none.

type Fault = string | undefined;

export function wantedFor({ check, tab }: Exercise): Wanted {
  return { view: check === 'banks' ? 'banks' : 'picture', show: ['answer'], tab };
}

function extentsOf(layout: AnyLayout): string {
  const extents = productEach(layout.shape).map(bare);
  if (extents.length === 2) return `${count(Number(extents[0]), 'row')} and ${count(Number(extents[1]), 'column')}`;
  return extents.length === 1 ? `one mode of ${extents[0]}` : `${extents.length} modes (${extents.join(' by ')})`;
}

/** Where the try is only a part of `answer`, the feedback is about what came of it. */
function subjectOf({ code }: Exercise): string {
  return new RegExp(`answer = ${HOLE};?$`, 'm').test(code) ? 'yours' : 'the result';
}

/** An answer whose solution is one mode, or is coalesced, is asked for as a function of the index alone. */
function layoutFault(own: AnyLayout, right: AnyLayout, exercise: Exercise): Fault {
  const { same, sizes, sameModes, difference } = compareFunctions(own, right);
  const [{ check }, subject] = [exercise, subjectOf(exercise)];
  const modesMatter = check === 'same' && productEach(right.shape).length > 1;
  if (modesMatter && !sameModes)
    return `${capitalised(subject)} has ${extentsOf(own)}, and should have ${extentsOf(right)}.`;
  if (sizes[0] !== sizes[1])
    return `${capitalised(subject)} has ${count(sizes[0], 'element')}, and should have ${sizes[1]}.`;
  if (difference) {
    const place = modesMatter ? difference.coordinates[0] : `index ${difference.index}`;
    return `At ${place} ${subject} gives ${difference.outputs[0]}, and should give ${difference.outputs[1]}.`;
  }
  if (!same) return `${capitalised(subject)} is too large to check.`;
  const [modes, fewest] = [own, right].map(({ shape }) => leaves(shape).length);
  return check === 'fewest' && modes > fewest
    ? `That is the right function, but it has ${modes} modes, and ${fewest} will do.`
    : undefined;
}

function gridFault(own: Grid | undefined, right: Grid): Fault {
  const sizeOf = ({ rows, columns }: Grid): string => `${rows.size}×${columns.size}`;
  if (!own) return `Yours has no ${right.label}.`;
  if (sizeOf(own) !== sizeOf(right))
    return `With yours, the tile of ${right.label} is ${sizeOf(own)}, and should be ${sizeOf(right)}.`;
  const [have, want] = [own, right].map((grid) => holdingsOfGrid(grid, false));
  const { witness } = movementBetween(have, want);
  if (!witness)
    return have.length === want.length ? undefined : `Some elements of ${right.label} have too many holders.`;
  const who = (holding: Holding | undefined): string =>
    holding ? `T${holding.thread} V${holding.value}` : 'no thread';
  return `In yours, ${who(witness.from)} holds ${witness.to.element} of ${right.label}. It should be ${who(witness.to)}.`;
}

function valueFault(own: Compared, right: Compared, exercise: Exercise): Fault {
  const [kind, wanted] = [own.summary.kind, right.summary.kind].map((name) => name.replace('_', ' '));
  if (kind === 'tuple' && wanted === 'layout')
    return 'That is a shape alone. A layout is shape:stride, as in (4,2):(1,4).';
  const named = (name: string): string => (name === 'integer' ? 'a number' : `a ${name}`);
  if (kind !== wanted) return `${capitalised(subjectOf(exercise))} is ${named(kind)}, and should be ${named(wanted)}.`;
  const held = kind === 'layout' ? [] : (right.picture?.grids.filter(({ holders }) => holders) ?? []);
  if (held.length > 0) {
    const faults = held.map((grid) =>
      gridFault(
        own.picture?.grids.find(({ label }) => label === grid.label),
        grid,
      ),
    );
    return faults.findLast(Boolean);
  }
  const [a, b] = [layoutIn(own.summary), layoutIn(right.summary)];
  const [from, to] = [own.summary.offset, right.summary.offset];
  if (a && b)
    return (
      layoutFault(a, b, exercise) ??
      (from === to ? undefined : `Yours starts at offset ${from}, and should start at ${to}.`)
    );
  return bare(own.summary.text) === bare(right.summary.text) ? undefined : `It is not ${bare(own.summary.text)}.`;
}

function bankFault({ report, values: [answer] }: Preview): Fault {
  const layout = layoutIn(answer.summary);
  const collision = layout && describeCollision(plainPart(layout));
  if (collision) return `Two elements share one place: ${collision}.`;
  if (layout && leaves(plainPart(layout).stride).includes(0))
    return 'A stride of 0 puts several elements in one place.';
  const shared = report.accesses.filter(({ space }) => space === 'shared');
  return shared.length === 0 ? 'Nothing touches shared memory.' : shared.find(({ unknown }) => unknown)?.unknown;
}

/** The findings themselves. The advice after each is about the code, and may lead away from what the exercise asks. */
function findingsOf({ report }: Preview, severity: 'error' | 'warning'): string[] {
  const found = report.diagnostics.filter((each) => each.severity === severity);
  return found.map(({ message }) => bare(message).split(/\. (?=[A-Z])/)[0]);
}

function faultOf(exercise: Exercise, filler: string, own: Preview, right: Preview): Fault {
  const [[answer], [solution]] = [own.values, right.values];
  const [error] = findingsOf(own, 'error');
  if (error) return `With ${bare(filler)} in the gap, it does not compile: ${error}.`;
  if (!solution) return 'The lesson\'s own solution gives no value named "answer".';
  if (!answer || answer.summary.kind === 'unknown')
    return `That cannot be worked out: ${answer?.summary.text ?? 'there is no "answer"'}.`;
  const fault = exercise.check === 'banks' ? bankFault(own) : valueFault(answer, solution, exercise);
  const expected = findingsOf(right, 'warning');
  const warnings = findingsOf(own, 'warning').filter((warning) => !expected.includes(warning));
  const warning = warnings.find((each) => !each.startsWith('bank conflict')) ?? warnings.at(0);
  return fault ?? (warning && `${capitalised(warning)}.`);
}

export interface Judgement {
  readonly text: string;
  /** What is wrong with the try, if anything. */
  readonly fault?: string;
  readonly preview?: Preview;
  /** Set for a wrong number, which has no counterexample to learn from. */
  readonly needsHint?: boolean;
}

/** A message may bring its own full stop, and a line of a program that the learner never saw. */
const tidied = (fault: string): string => fault.replace(/ \(line \d+\)/g, '').replace(/\.\.$/, '.');

export async function judge(exercise: Exercise, text: string, runPreview: RunPreview): Promise<Judgement> {
  const reading = await readAnswer(exercise, text, runPreview);
  if ('fault' in reading) return { text, fault: tidied(`${capitalised(reading.fault)}.`) };
  if (exercise.byHand && !isLiteral(trimmed(text)))
    return { text, fault: 'Write the value itself, and not a way to work it out.' };
  const [preview, right] = await Promise.all(
    [reading.filler, exercise.solution].map((each) => runPreview(filledIn(exercise, each), wantedFor(exercise))),
  );
  const fault = faultOf(exercise, reading.filler, preview, right);
  return {
    text,
    preview,
    fault: fault && tidied(fault),
    needsHint: fault !== undefined && right.values.at(0)?.summary.kind === 'integer',
  };
}
