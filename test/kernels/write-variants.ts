// Writes the sources that measure.sh builds: npm run script test/kernels/write-variants.ts FOLDER
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { kernelNames, variantsOf } from './variants.ts';
import '../support/setup.ts';

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('name the folder to write to');
mkdirSync(folder, { recursive: true });
copyFileSync(join(import.meta.dirname, 'baseline.cu'), join(folder, 'baseline.cu'));
for (const name of kernelNames) {
  for (const [variant, text] of Object.entries(variantsOf(name)))
    writeFileSync(join(folder, `${name}.${variant}.cu`), text);
}
