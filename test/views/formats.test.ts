import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseLayout } from '../../src/api/algebra.ts';
import { layoutAnimation } from '../../src/analysis/explain/animations/chain.ts';
import { inspectNow } from '../../src/service/inspection.ts';
import { exportedBanks } from '../../src/views/bank-figure.ts';
import type { Exportable } from '../../src/views/exportable.ts';
import { exportedFrame } from '../../src/views/animation-figure.ts';
import { writers } from '../../src/views/formats.ts';
import { palettes, printPalette } from '../../src/views/palette.ts';

function pictured(text: string, title?: string): Exportable {
  const picture = inspectNow(text).picture({ binding: 0 });
  const grids = picture.grids.map((grid) => ({ ...grid, label: title ?? grid.label }));
  return { title: title ?? picture.title, picture: { ...picture, grids, title: title ?? picture.title } };
}

function banks(): Exportable {
  const inspection = inspectNow(readFileSync(new URL('../../examples/ldmatrix-conflict.cu', import.meta.url), 'utf8'));
  const access = inspection.report().accesses.find(({ op }) => op === 'ldmatrix')!;
  return exportedBanks(access, inspection.banks({ access: access.id }));
}

test('CSV has a row for each cell, or for each of its holders', () => {
  expect(writers.csv(pictured('A = (2,2):(-1,4)'), palettes.light)).toBe(
    'grid,row,column,offset\nA,0,0,0\nA,0,1,4\nA,1,0,-1\nA,1,1,3\n',
  );
  const rows = writers.csv(pictured('SM80_16x8x8_F32F16F16F32_TN{}'), palettes.light).split('\n');
  expect([rows[0], rows.at(-2)]).toEqual([
    'grid,row,column,offset,thread,value,register',
    expect.stringMatching(/^C.*,15,7,127,31,3,3$/),
  ]);
});

test('a name that looks like a formula stays text in CSV', () => {
  expect(writers.csv(pictured('1:1', '=SUM(1,"2")'), palettes.light)).toContain(`"'=SUM(1,""2"")",0,0,0`);
});

test('the palette for print has only greys', () => {
  const colours = writers.svg(pictured('SM80_16x8x8_F32F16F16F32_TN{}'), printPalette).match(/#[0-9a-f]{6}/g) ?? [];
  expect(new Set(colours).size).toBeGreaterThan(8);
  expect(colours.filter((colour) => !/^#(..)\1\1$/.test(colour))).toEqual([]);
});

const hasLatex = spawnSync('kpsewhich', ['standalone.cls', 'tikz.sty']).status === 0;

test.skipIf(!hasLatex).each([
  ['a swizzled layout under a hostile name', () => pictured('Sw<2,0,2> o (4,4):(4,1)', '\\end{document} $_^#%&~ {é')],
  ['an MMA', () => pictured('SM80_16x8x8_F32F16F16F32_TN{}')],
  ['a frame of an operation', () => exportedFrame('A', layoutAnimation(parseLayout('(4,3):(3,1)')).frame(5))],
  ['banks', banks],
])(`the TikZ of %s compiles${hasLatex ? '' : ' (skipped: pdflatex with TikZ is not installed)'}`, (_name, subject) => {
  const folder = mkdtempSync(join(tmpdir(), 'cutescope-tikz-'));
  try {
    writeFileSync(join(folder, 'figure.tex'), writers.tex(subject(), palettes.light));
    const { status, stdout } = spawnSync('pdflatex', ['-halt-on-error', '-interaction=batchmode', 'figure.tex'], {
      cwd: folder,
      encoding: 'utf8',
    });
    expect(status, stdout).toBe(0);
    expect(readFileSync(join(folder, 'figure.log'), 'utf8')).toMatch(/Output written on figure\.pdf \(1 page/);
  } finally {
    rmSync(folder, { recursive: true });
  }
});
