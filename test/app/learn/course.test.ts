import { describe, expect, test } from 'vitest';
import { derive } from '../../../src/analysis/explain/derivation/derive.ts';
import { animationsOf } from '../../../src/analysis/explain/animations/choice.ts';
import { inspectNow } from '../../../src/service/inspection.ts';
import { course } from '../../../src/app/learn/course.ts';
import { faultOf, wantedFor } from '../../../src/app/learn/judge.ts';
import { type Exercise, exercisesOf, filledIn, readLesson } from '../../../src/app/learn/lesson.ts';
import { type Wanted, previewOf } from '../../../src/app/learn/preview.ts';

function look(text: string, wanted: Wanted) {
  const inspection = inspectNow(text);
  return previewOf(
    {
      report: async (thread) => inspection.report(thread),
      picture: async (request) => inspection.picture(request),
      banks: async (request) => inspection.banks(request),
      derive: async (request) => derive(inspection.outcome, request),
    },
    wanted,
  );
}

async function judge(exercise: Exercise, text: string) {
  const [own, right] = await Promise.all(
    [text, exercise.solution].map((each) => look(filledIn(exercise, each), wantedFor(exercise))),
  );
  return faultOf(exercise, text, own, right);
}

describe.each(course)('the lesson $id', (lesson) => {
  test.each(lesson.parts.filter((part) => part.kind === 'live'))('runs its example %#', async (example) => {
    const { report, values, derivation, banks } = await look(example.code, example);
    const problems = report.diagnostics.filter(
      ({ severity, message }) => severity !== 'info' && !(banks && message.startsWith('bank conflict')),
    );
    expect(
      problems.map(({ severity }) => severity),
      problems[0]?.message,
    ).toEqual(example.refused ? ['error'] : []);
    expect(values).toHaveLength(Math.max(1, example.show.length));
    if (example.view === 'banks') expect(banks?.picture.lanes).toHaveLength(32);
    else if (derivation)
      expect(
        example.refused || animationsOf(derivation.calls.at(-1)!).length + derivation.calls.at(-1)!.steps.length > 0,
      ).toBe(true);
    else expect(values[0].picture?.grids.length).toBeGreaterThan(0);
    if (example.tab) expect(values[0].picture?.tab).toBe(example.tab);
  });

  test.each(exercisesOf(lesson))('takes the solution of $id, and not its start', async (exercise) => {
    expect(await judge(exercise, exercise.solution)).toBeUndefined();
    expect(await judge(exercise, exercise.start)).toMatch(/\.$/);
  });
});

const exercise = (lesson: string, id: string) =>
  exercisesOf(course.find((each) => each.id === lesson)!).find((each) => each.id === id)!;

test.each([
  ['function', 'row-major', '(_3,5) : (5,_1)', undefined],
  ['function', 'row-major', 'make_layout((3,5), LayoutRight)', undefined],
  ['function', 'row-major', '(3,5):(1,3)', 'At (1,0) yours gives 1, and should give 5.'],
  ['function', 'row-major', '(5,3):(3,1)', 'Yours is 5×3, and should be 3×5.'],
  ['function', 'row-major', '(3,5)', 'Yours is of the kind "tuple", and the answer is of the kind "layout".'],
  ['function', 'row-major', '(3,5):(5', 'Expected "," or ")", but the text ends.'],
  ['function', 'index', 'at((4,3):(3,1), 6)', 'Write the value itself, and not a way to work it out.'],
  ['nesting', 'coalesce', '(6,4,2):(4,1,4)', 'That is the right function, but it has 3 modes, and 2 will do.'],
  ['tensors', 'coalesced', '_1,_2', 'In yours, T2 V0 holds (0,1) of tile. It should be T1 V0.'],
  ['ldmatrix', 'swizzle', '3,0,6', expect.stringMatching(/contiguous|align|vector/)],
  ['swizzle', 'padding', '35', undefined],
  ['swizzle', 'padding', '1', 'Two elements share one place: (1,0) and (0,1) both give 1.'],
  ['swizzle', 'padding', '34', expect.stringContaining('takes 2 wavefronts')],
])('in %s/%s, the try %s is judged by its meaning', async (lesson, id, text, fault) => {
  expect(await judge(exercise(lesson, id), text)).toEqual(fault);
});

test.each([
  ['Text', 'line 1: a lesson starts with its title'],
  ['# T\n\n```live veiw=steps\n4:1\n```', 'line 3: there is no setting "veiw"'],
  ['# T\n\nText\n\n```exercise id=a\nTask\n---\nanswer = 4\n---\nsolution: 4\n```', 'line 5: after the task'],
])('the lesson %j is refused with its line', (markdown, message) => {
  expect(() => readLesson('own', markdown)).toThrow(message);
});
