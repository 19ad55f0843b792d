// npm run fuzz -- [SECONDS] [SEED] [TARGET]
// Gives the readers damaged texts in turn. A text that makes one throw or take over 5 s of CPU time is saved under .cache/fuzz.

import { mkdirSync, writeFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { TARGETS, damaged, survive } from '../test/support/fuzz.ts';

const [BATCH, PATIENCE_MS, FOLDER] = [20, 5000, '.cache/fuzz'];
const [seconds = '300', firstSeed = String(Date.now() % 1e9), only = ''] = process.argv.slice(2);
const targets = TARGETS.filter(({ name }) => name.toLowerCase().includes(only.toLowerCase()));
if (targets.length === 0) {
  console.error(`No reader is called ${only}. They are: ${TARGETS.map(({ name }) => name).join(', ')}`);
  process.exit(2);
}
const failures = new Set<string>();
const end = Date.now() + 1000 * Number(seconds);

let texts = 0;
for (let seed = Number(firstSeed); Date.now() < end; seed++) {
  const target = targets[seed % targets.length];
  for (const text of fc.sample(damaged(target), { seed, numRuns: BATCH })) {
    texts++;
    try {
      const before = process.cpuUsage();
      // Only a script's timeout can stop code that never yields.
      runInNewContext('task()', { task: () => survive(target, text) }, { timeout: 10 * PATIENCE_MS });
      if (process.cpuUsage(before).user > 1000 * PATIENCE_MS) throw new Error('it is too slow');
    } catch (error) {
      const cause = `${target.name}: ${(error as Error).stack?.split('\n', 2).join() ?? String(error)}`;
      if (failures.has(cause)) continue;
      const file = `${FOLDER}/${seed}-${failures.add(cause).size}.txt`;
      mkdirSync(FOLDER, { recursive: true });
      writeFileSync(file, text);
      console.log(`${file}: ${cause}`);
    }
  }
}
console.log(`${texts} texts from seed ${firstSeed}: ${failures.size} kinds of failure`);
process.exitCode = failures.size > 0 ? 1 : 0;
