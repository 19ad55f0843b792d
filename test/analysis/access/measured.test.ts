import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { countWarpRow } from '../../../src/analysis/access/warp-row.ts';
import { inspectNow } from '../../../src/service/inspection.ts';

const linesOf = (name: string): string[] =>
  readFileSync(new URL(`../../reference/${name}.jsonl`, import.meta.url), 'utf8')
    .trim()
    .split('\n');

/** The report on one warp that runs each statement, on a line of its own from line 2 on. */
function reportOn(statements: string[]) {
  return inspectNow(`using namespace nvcuda::wmma; __global__ void k(const char* in) { __shared__ __align__(1024) char s[16384]; int t = threadIdx.x; unsigned S = __cvta_generic_to_shared(s);
${statements.join('\n')}
}
int main() { char* in; cudaMalloc(&in, 1 << 16); k<<<1, 32>>>(in); }`).report();
}

function totalsOf(statements: string[]): number[] {
  const shared = reportOn(statements).accesses.filter(({ space }) => space === 'shared');
  return statements.map((_, i) =>
    shared.filter(({ line }) => line === i + 2).reduce((sum, { total }) => sum + (total?.wavefronts ?? NaN), 0),
  );
}

describe('what Nsight Compute counted', () => {
  it('for cp.async with its sources', () => {
    const lines = linesOf('cp-async-hopper');
    expect(lines.map(countWarpRow)).toEqual(lines.map((line) => JSON.parse(line).wavefronts));
  });

  it('for every wmma load and store', () => {
    const rows = linesOf('wmma-h100').map((line) => JSON.parse(line));
    const statements = rows.map(({ use, shape, type, major, stride }) => {
      const isSum = use === 'c' || use === 'd';
      const fragment = isSum ? `accumulator, ${shape}, ${type}` : `matrix_${use}, ${shape}, ${type}, ${major}_major`;
      const [memory, rest] = [
        '(decltype(f)::storage_element_type*)s',
        `${stride}${isSum ? `, mem_${major}_major` : ''}`,
      ];
      return `{ fragment<${fragment}> f; ${use === 'd' ? `store_matrix_sync(${memory}, f` : `load_matrix_sync(f, ${memory}`}, ${rest}); }`;
    });
    expect(totalsOf(statements)).toEqual(rows.map(({ wavefronts }) => wavefronts));
  });

  it('for atomics, of which a float add may take more', () => {
    const rows = linesOf('atomics-h100').map((line) => JSON.parse(line));
    const totals = totalsOf(
      rows.map(
        ({ ptx, addresses }) =>
          `{ int at[] = {${addresses.map((byte) => byte ?? -1)}}; if (at[t] >= 0) asm("{ .reg .b32 r; .reg .b64 w; ${ptx}; }" :: "r"(S + at[t])); }`,
      ),
    );
    expect(
      rows.filter(({ ptx, wavefronts }, i) =>
        ptx.includes('f32') ? !(totals[i] <= wavefronts && totals[i] >= 3) : totals[i] !== wavefronts,
      ),
    ).toEqual([]);
  });
});

describe('the excess of a cp.async.cg', () => {
  const copy = (to: string, from: string) => {
    const report = reportOn([`asm("cp.async.cg.shared.global [%0], [%1], 16;" :: "r"(S + ${to}), "l"(in + ${from}));`]);
    const [{ wavefronts, ideal }] = report.accesses.filter(({ space }) => space === 'shared');
    return [wavefronts, ideal, report.verdict, report.diagnostics.map(({ message }) => message).join()];
  };

  it('is no conflict where short global rows cause it', () => {
    expect(copy('16 * t', 't / 4 * 1024 + t % 4 * 16')).toEqual([
      8,
      8,
      'clean',
      expect.stringContaining('rows in global memory cost 8'),
    ]);
  });

  it('is a conflict where padding cuts up whole rows', () => {
    expect(copy('t / 8 * 144 + t % 8 * 16', '16 * t')).toEqual([
      10,
      4,
      'conflicts',
      expect.stringContaining('The shared layout cuts up'),
    ]);
  });
});
