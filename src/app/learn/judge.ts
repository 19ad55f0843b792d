import { describeCollision } from '../../algebra/checks/collision.ts';
import { unlessRefused } from '../../algebra/error.ts';
import { count } from '../../algebra/format.ts';
import { productEach } from '../../algebra/int-tuple.ts';
import { type AnyLayout, plainPart } from '../../algebra/layout.ts';
import { parse } from '../../algebra/notation.ts';
import { bare } from '../../algebra/plain-numbers.ts';
import { leaves } from '../../algebra/tree.ts';
import { compareFunctions } from '../../analysis/explain/comparison/functions.ts';
import { type Holding, holdingsOfGrid, movementBetween } from '../../analysis/explain/comparison/movement.ts';
import { type Compared, layoutIn } from '../../analysis/explain/comparison/verdicts.ts';
import type { Grid } from '../../analysis/pictures/picture.ts';
import { capitalised } from '../../views/sentence.ts';
import type { Exercise } from './lesson.ts';
import type { Preview, Wanted } from './preview.ts';

// A try is judged by what it means. Each check gives a counterexample, or nothing if there is none.

type Fault = string | undefined;

export function wantedFor({ check, tab }: Exercise): Wanted {
  return { view: check === 'banks' ? 'banks' : 'picture', show: ['answer'], tab };
}

const extentsOf = (layout: AnyLayout): string => productEach(layout.shape).map(bare).join('×');

/** An answer whose solution is one mode, or is coalesced, is asked for as a function of the index alone. */
function layoutFault(own: AnyLayout, right: AnyLayout, { check }: Exercise): Fault {
  const { same, sizes, sameModes, difference } = compareFunctions(own, right);
  const modesMatter = check !== 'fewest' && productEach(right.shape).length > 1;
  if (sizes[0] !== sizes[1]) return `Yours has ${count(sizes[0], 'element')}, and should have ${sizes[1]}.`;
  if (modesMatter && !sameModes) return `Yours is ${extentsOf(own)}, and should be ${extentsOf(right)}.`;
  if (difference) {
    const place = modesMatter ? difference.coordinates[0] : `index ${difference.index}`;
    return `At ${place} yours gives ${difference.outputs[0]}, and should give ${difference.outputs[1]}.`;
  }
  if (!same) return 'Yours is too large to check.';
  const [modes, fewest] = [own, right].map(({ shape }) => leaves(shape).length);
  return check === 'fewest' && modes > fewest
    ? `That is the right function, but it has ${modes} modes, and ${fewest} will do.`
    : undefined;
}

function gridFault(own: Grid | undefined, right: Grid): Fault {
  const sizeOf = ({ rows, columns }: Grid): string => `${rows.size}×${columns.size}`;
  if (!own) return `Yours has no ${right.label}.`;
  if (sizeOf(own) !== sizeOf(right))
    return `Your tile (${right.label}) is ${sizeOf(own)}, and should be ${sizeOf(right)}.`;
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
  if (kind !== wanted) return `Yours is of the kind "${kind}", and the answer is of the kind "${wanted}".`;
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
  const warning = report.diagnostics.find(({ message }) => message.startsWith('bank conflict'));
  if (warning) return `Line ${warning.line}: ${warning.message}.`;
  const shared = report.accesses.filter(({ space }) => space === 'shared');
  return shared.length === 0 ? 'Nothing touches shared memory.' : shared.find(({ unknown }) => unknown)?.unknown;
}

function isLiteral(text: string): boolean {
  return unlessRefused(() => parse(text)) !== undefined;
}

/** What is wrong with a try, if anything. `own` is the run with the try, and `right` that with the solution. */
export function faultOf(exercise: Exercise, text: string, own: Preview, right: Preview): Fault {
  if (text.trim() === '') return 'Write your answer in the gap.';
  const error = own.report.diagnostics.find(({ severity }) => severity === 'error');
  if (error) return `${capitalised(own.report.dialect === 'dsl' ? bare(error.message) : error.message)}.`;
  if (exercise.byHand && !isLiteral(text)) return 'Write the value itself, and not a way to work it out.';
  const [[answer], [solution]] = [own.values, right.values];
  if (!solution) return 'The lesson\'s own solution gives no value named "answer".';
  if (!answer || answer.summary.kind === 'unknown')
    return `That cannot be worked out: ${answer?.summary.text ?? 'there is no "answer"'}.`;
  return exercise.check === 'banks' ? bankFault(own) : valueFault(answer, solution, exercise);
}
