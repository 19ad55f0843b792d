import { readFileSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { type DerivationStep, openingPath } from '../../../src/analysis/explain/derivation/derivation.ts';
import { derive } from '../../../src/analysis/explain/derivation/derive.ts';
import { animationsOf } from '../../../src/analysis/explain/animations/choice.ts';
import { inspectNow } from '../../../src/service/inspection.ts';
import { evaluateLine } from '../../../src/languages/notation/run.ts';
import '../../support/python.ts';
import { referenceRows } from '../../support/reference.ts';

const examples = new URL('../../../examples/', import.meta.url);

function flatten(steps: readonly DerivationStep[]): DerivationStep[] {
  return steps.flatMap((step) => [step, ...flatten(step.steps)]);
}

function derivationOf(text: string, name?: string, thread = 0) {
  const { outcome } = inspectNow(text);
  const binding = outcome.trace.bindings.findLastIndex((record) => name === undefined || record.name === name);
  return derive(outcome, { binding, thread });
}

const checked = new Set<string>();

/** The steps whose expression does not evaluate to what they show. */
function untrue(derivation: ReturnType<typeof derive>) {
  return flatten(derivation.calls).flatMap((step) => {
    if (step.op === undefined || step.line !== undefined || step.expression.includes('?')) return [];
    const key = `${derivation.dialect} ${step.expression} = ${step.result}`;
    if (checked.has(key)) return [];
    checked.add(key);
    const { text, diagnostics } = evaluateLine(step.expression, derivation.dialect, new Map());
    const error = diagnostics.find(({ severity }) => severity === 'error');
    const value = error ? undefined : derivation.dialect === 'dsl' ? text.replace(/_(?=-?\d)/g, '') : text;
    return value === step.result ? [] : [`${key}, but it gives ${error?.message ?? value}`];
  });
}

describe('each step evaluates to what it shows', () => {
  test.each(readdirSync(examples))('for every binding of %s', (file) => {
    const inspection = inspectNow(readFileSync(new URL(file, examples), 'utf8'), { file });
    for (const { id, name, kind, text } of inspection.report(5).bindings) {
      const derivation = derive(inspection.outcome, { binding: id, thread: 5 });
      expect(untrue(derivation), name).toEqual([]);
      const last = derivation.calls.at(-1);
      if (kind === 'layout' && derivation.dialect === 'cpp' && !file.endsWith('.py'))
        expect(last?.result, name).toBe(text);
      if (kind !== 'unknown') expect(last?.refusal, name).toBeUndefined();
    }
  });

  test('for the recorded expressions', () => {
    const wrong = referenceRows('algebra.jsonl').flatMap(({ expr }) => {
      const derivation = derive(inspectNow(expr, { language: 'notation', dialect: 'cpp' }).outcome, { binding: 0 });
      for (const animation of derivation.calls.flatMap(animationsOf)) animation.frame(animation.frames - 1);
      return untrue(derivation);
    });
    expect(wrong).toEqual([]);
  });
});

const outline = (steps: readonly DerivationStep[]) => steps.map(({ op }) => op);

test('a divide opens into a complement and a composition, and that into its modes', () => {
  const [call] = derivationOf('logical_divide((4,2,3):(2,1,8), 4:2)').calls;
  expect(outline(call.steps)).toEqual(['complement', 'composition']);
  const [merged, tile, rest] = call.steps[1].steps;
  expect([merged.op, tile.result, rest.result]).toEqual(['coalesce', '(2,2):(4,1)', '(2,3):(2,8)']);
  expect(tile.steps.map(({ expression, result }) => `${expression} = ${result}`)).toContain('ceil_div(4, 2) = 2');
});

test("partition_A opens into divides and compositions, with the thread's own numbers", () => {
  const text = `__global__ void kernel(half_t* a) {
    auto mma = make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN{}, Layout<Shape<_2, _2>>{});
    Tensor gA = make_tensor(make_gmem_ptr(a), Layout<Shape<_32, _16>>{});
    auto mine = mma.get_slice(threadIdx.x);
    Tensor tA = mine.partition_A(gA);
  }`;
  const { calls } = derivationOf(text, 'tA', 37);
  expect(calls.map(({ name }) => name)).toEqual(['mma', 'mine', 'gA', 'tA']);
  expect(calls[3].expression).toBe('mine.partition_A(gA)');
  expect(outline(calls[3].steps)).toEqual([
    'logical_divide',
    'zipped_divide',
    'composition',
    'zipped_divide',
    '.get_flat_coord',
    'slice_and_offset',
  ]);
  expect(calls[3].steps[4].result).toBe('(5,1,0,_0)');
});

test.each([
  ['logical_divide((4,6):(1,5), 6:3)', 'composition((4,6):(1,5), 2:18)'],
  ['bad = complement((2,2):(1,1), 8)\nlater = coalesce(bad)', 'complement((2,2):(1,1), 8)'],
])('the refusal of %j opens at the step that failed', (text, expression) => {
  const derivation = derivationOf(text);
  const failed = openingPath(derivation).reduce((step, i) => step.steps[i], {
    steps: derivation.calls,
  } as DerivationStep);
  expect([failed.expression, typeof failed.refusal]).toEqual([expression, 'string']);
});

test('an integer opens into its arithmetic', () => {
  const { calls } = derivationOf('A = (4,8):(8,1)\nx = A(6)');
  expect(flatten(calls).map(({ expression, result }) => `${expression} = ${result}`)).toEqual(
    expect.arrayContaining(['A(6) = 17', '6 % 4 = 2', '2 * 8 = 16', '16 + 1 = 17']),
  );
});
