import { describe, expect, it } from 'vitest';
import { applyEdits } from '../../../src/analysis/fix/edits.ts';
import { findFixes } from '../../../src/analysis/fix/find.ts';
import type { FixGroup } from '../../../src/analysis/fix/fix.ts';
import { inspectNow } from '../../../src/service/inspection.ts';
import type { Include } from '../../../src/entries/cpp/run.ts';
import { ARRAY_CASES, type Case, LAYOUT_CASES } from './cases.ts';
import { printedBy, program } from './support.ts';

const OPTIONS = { file: 'main.cu' };

function groupsOf(text: string, include?: Include): FixGroup[] {
  return findFixes(inspectNow(text, OPTIONS, include), text, OPTIONS, include);
}

function check({ text, files = {}, cannotRun, ...wanted }: Case): void {
  const include: Include = (file) => (file in files ? { file, text: files[file] } : undefined);
  const groups = groupsOf(text, include);
  expect(groups).toHaveLength(1);
  const [{ candidates, accesses }] = groups;
  for (const kind of ['swizzle', 'padding'] as const) {
    const expected = wanted[kind];
    const candidate = candidates.find((found) => found.kind === kind);
    if (expected instanceof RegExp) {
      expect(candidate?.whyNoEdit ?? JSON.stringify(candidate), kind).toMatch(expected);
      expect(candidate?.edits, kind).toBeUndefined();
    } else if (expected !== undefined) {
      expect(candidate?.whyNoEdit, kind).toBeUndefined();
      expect(applyEdits(text, candidate?.edits ?? []), kind).toContain(expected);
    }
  }
  const printed = cannotRun ? '' : printedBy(text, OPTIONS, include);
  if (!cannotRun) expect(printed).toMatch(/^\d+\n$/);
  for (const { edits, after, description, kind } of candidates) {
    if (kind !== 'padding') expect(description).toMatch(/acts on (elements|bytes)|plain layout/);
    if (!edits) continue;
    const edited = applyEdits(text, edits);
    const report = inspectNow(edited, OPTIONS, include).report();
    expect(accesses.map((id) => report.accesses[id])).toMatchObject(after);
    if (!cannotRun) expect(printedBy(edited, OPTIONS, include)).toBe(printed);
  }
}

describe('plain CUDA', () => it.each(ARRAY_CASES)('$name', check));
describe('CuTe', () => it.each(LAYOUT_CASES)('$name', check));

describe('what an edit costs', () => {
  const candidatesOf = (body: string, launch?: string) => groupsOf(program(body, { launch }))[0].candidates;

  it('keeps the vectors that the compiler merges', () => {
    const body = `__shared__ float a[32][32];
      for (int i = 0; i < 32; i++) a[i][t] = in[i * 32 + t];
      __syncthreads();
      out[t] = a[t][0] + a[t][1] + a[t][2] + a[t][3];`;
    const edited = candidatesOf(body).filter(({ edits }) => edits);
    expect(edited).toMatchObject([{ title: 'Pad each row of 32 by 4 elements', perfect: true }]);
  });

  it('says when padding leaves room for fewer blocks, and then prefers a swizzle', () => {
    const [first, second] = candidatesOf('__shared__ float a[318][32]; a[t][0] = 1;');
    expect([first.kind, second.kind]).toEqual(['swizzle', 'padding']);
    expect(second).toMatchObject({ extraBytes: 1272, occupancy: { before: 4, after: 3 } });
  });
});

describe('groups', () => {
  const CUTE = '#include <cute/tensor.hpp>\nusing namespace cute;';
  const titles = (text: string): string[][] =>
    groupsOf(text).map((group) => [...group.buffers, group.candidates[0].title]);

  it('has none without a conflict', () => {
    expect(groupsOf(program('__shared__ float a[32]; a[t] = 1;'))).toEqual([]);
  });

  it('says so when no layout helps', () => {
    const [group] = groupsOf(program('__shared__ float4 a[32]; a[t].x = 1;'));
    expect(group.candidates).toEqual([]);
    expect(group.notes.join()).toMatch(/No swizzle, padding or XOR map/);
  });

  it('gives the best, and says so, when none is perfect', () => {
    const [group] = groupsOf(program('__shared__ float4 a[32][8]; a[t][0].x = 1;'));
    expect(group.before).toEqual([{ wavefronts: 32, ideal: 1 }]);
    expect(group.candidates[0]).toMatchObject({ perfect: false, after: [{ wavefronts: 4, ideal: 1 }] });
    expect(group.notes.join()).toMatch(/No layout was found/);
  });

  it('makes no edit, and calls no layout perfect, while an address is unknown', () => {
    const [group] = groupsOf(program('__shared__ float a[32][32]; a[t][0] = 1; a[t][clock() % 32] = 2;'));
    expect(group.candidates[0]).toMatchObject({ perfect: false, after: [{ wavefronts: 1 }, { wavefronts: 0 }] });
    for (const { whyNoEdit } of group.candidates) expect(whyNoEdit).toMatch(/addresses on line 5 are not known/);
  });

  it('parts the buffers of one layout that need different swizzles', () => {
    const body = `__shared__ float a[4096], b[4096];
      auto l = Layout<_4096>{};
      Tensor sa = make_tensor(make_smem_ptr(a), l);
      Tensor sb = make_tensor(make_smem_ptr(b), l);
      sa(t * 32) = 1; sb(t * 128) = 1;`;
    expect(titles(program(body, { above: CUTE }))).toEqual([
      ['a', 'Swizzle<5,0,5>'],
      ['b', 'Swizzle<5,0,7>'],
    ]);
  });

  it('leaves alone a tensor that uses the memory again after a barrier', () => {
    const body = `__shared__ float a[1024];
      Tensor first = make_tensor(make_smem_ptr(a), Layout<Shape<_32, _32>>{});
      Tensor second = make_tensor(make_smem_ptr(a), Layout<Shape<_32, _4>>{});
      first(3, t) = in[t]; __syncthreads();
      float x = first(3, 31 - t); BARRIER;
      second(t, 1) = x; __syncthreads();
      out[t] = second(31 - t, 1);`;
    const best = (barrier: string): FixGroup['candidates'][number] =>
      groupsOf(program(body.replace('BARRIER', barrier), { above: CUTE }))[0].candidates[0];
    expect(best('__syncthreads()').edits).toHaveLength(2);
    expect(best('').whyNoEdit).toMatch(/no longer meet the same elements/);
  });
});
