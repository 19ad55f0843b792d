import { readdirSync } from 'node:fs';
import { assert, expect, test } from 'vitest';
import { inspectNow } from '../../src/service/inspection.ts';
import { resolveAccess, resolve } from '../../src/app/state/keys.ts';
import { gallery } from '../../src/app/state/gallery.ts';
import { bankFigure } from '../../src/views/bank-figure.ts';
import { figureToSvg, pictureToSvg } from '../../src/views/svg.ts';
import '../support/python.ts';

/** Where the picture that an example opens on is too large to keep. */
const smaller: Record<string, string> = {
  'tiled-mma.cu': 'permuted',
  'kernel-alone.cu': 'along_rows',
  'attention.cu': 'load_v',
  'predicated-gemm.cu': 'copiers',
  'producer-consumer.cu': 'SmemAtom',
  'pipelined-gemm.cu': 'SmemAtom',
  'pipelined-gemm.py': 'smem_atom',
  'hopper-gemm.cu': 'SmemAtom',
};

test('the gallery lists every example', () => {
  expect(gallery.map(({ file }) => file).sort()).toEqual(
    readdirSync(new URL('../../examples', import.meta.url)).sort(),
  );
});

test.each(gallery.filter(({ conflict }) => !conflict))('$file runs cleanly and draws', async ({ file, text, show }) => {
  const inspection = inspectNow(text);
  const report = inspection.report();
  expect(report.diagnostics.filter(({ severity }) => severity !== 'info')).toEqual([]);
  expect(report.stopped).toBeUndefined();
  expect(
    report.bindings.filter(({ kind, text: reason }) => kind === 'unknown' && !reason.includes('does not reach')),
  ).toEqual([]);
  const blank = report.bindings.filter(
    ({ id, drawable }) => drawable && inspection.picture({ binding: id }).grids.length === 0,
  );
  expect(blank).toEqual([]);
  if (show === '') return expect(report.verdict).toBe('clean');

  const [opening, kept] = [show, smaller[file] ?? show].map((name) => resolve(report, { name }));
  expect([opening?.drawable, kept?.drawable]).toEqual([true, true]);
  const svg = pictureToSvg(inspection.picture({ binding: kept?.id ?? -1 }));
  await expect(svg).toMatchFileSnapshot(`gallery/${file.replace(/\.(cu|cute)$/, '')}.svg`);
});

test.each(gallery.filter(({ conflict }) => conflict))(
  '$file opens on its conflict, its only fault',
  async ({ file, text, conflict }) => {
    const inspection = inspectNow(text);
    const report = inspection.report();
    const faults = report.diagnostics.filter(({ severity }) => severity !== 'info');
    expect(faults.filter(({ message }) => !message.includes('bank conflict'))).toEqual([]);
    const access = conflict && resolveAccess(report, conflict);
    assert(access);
    expect([access.wavefronts, access.line]).toEqual([32, faults[0].line]);
    const svg = figureToSvg(bankFigure(access, inspection.banks({ access: access.id })), file);
    await expect(svg).toMatchFileSnapshot(`gallery/${file.replace(/\.(cu|cute)$/, '')}.svg`);
  },
);
