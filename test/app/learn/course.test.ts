import { describe, expect, test } from 'vitest';
import { derive } from '../../../src/analysis/explain/derivation/derive.ts';
import { animationsOf } from '../../../src/analysis/explain/animations/choice.ts';
import { inspectNow } from '../../../src/service/inspection.ts';
import { course } from '../../../src/app/learn/course.ts';
import '../../support/python.ts';
import type { RunOptions } from '../../../src/machine/report.ts';
import { tries } from './tries.ts';
import { judge } from '../../../src/app/learn/judge.ts';
import { type Exercise, exercisesOf, readLesson } from '../../../src/app/learn/lesson.ts';
import { type Wanted, previewOf } from '../../../src/app/learn/preview.ts';

function runPreview(text: string, wanted: Wanted, options?: RunOptions) {
  const inspection = inspectNow(text, options);
  return previewOf(
    {
      report: async (thread) => inspection.report(thread),
      picture: async (request) => inspection.picture(request),
      banks: async (request) => inspection.banks(request),
      map: async (launch) => inspection.map(launch),
      derive: async (request) => derive(inspection.outcome, request),
    },
    wanted,
  );
}

const faultOf = async (exercise: Exercise, text: string) => (await judge(exercise, text, runPreview)).fault;

describe.each(course)('the lesson $id', (lesson) => {
  test.each(lesson.parts.filter((part) => part.kind === 'live'))('runs its example %#', async (example) => {
    const { report, values, derivation, banks, map } = await runPreview(example.code, example);
    const problems = report.diagnostics.filter(
      ({ severity, message }) => severity !== 'info' && !((banks ?? map) && message.startsWith('bank conflict')),
    );
    expect(
      problems.map(({ severity }) => severity),
      problems[0]?.message,
    ).toEqual(example.refused ? ['error'] : []);
    expect(values).toHaveLength(Math.max(1, example.show.length));
    if (example.view === 'banks') expect(banks?.picture.lanes).toHaveLength(32);
    else if (example.view === 'map') expect(map?.edges.length).toBeGreaterThan(0);
    else if (derivation)
      expect(
        example.refused || animationsOf(derivation.calls.at(-1)!).length + derivation.calls.at(-1)!.steps.length > 0,
      ).toBe(true);
    else expect(values[0].picture?.grids.length).toBeGreaterThan(0);
    if (example.tab) expect(values[0].picture?.tab).toBe(example.tab);
  });

  test.each(exercisesOf(lesson))('judges the tries of $id by their meaning', async (exercise) => {
    const { right, wrong } = tries[`${lesson.id}/${exercise.id}`];
    for (const text of [exercise.solution, ...right])
      expect.soft([text, await faultOf(exercise, text)]).toEqual([text, undefined]);
    const faults = [];
    for (const text of [exercise.start, ...wrong]) faults.push([text, await faultOf(exercise, text)]);
    expect.soft(faults.filter(([, fault]) => !fault)).toEqual([]);
    expect(faults.map((each) => each.join('  →  ')).join('\n')).toMatchSnapshot();
  });
});

test.each([
  ['Text', 'line 1: a lesson starts with its title'],
  ['# T\n\n```live veiw=steps\n4:1\n```', 'line 3: there is no setting "veiw"'],
  ['# T\n\nText\n\n```exercise id=a\nTask\n---\nanswer = 4\n---\nsolution: 4\n```', 'line 5: after the task'],
])('the lesson %j is refused with its line', (markdown, message) => {
  expect(() => readLesson('own', markdown)).toThrow(message);
});
