import { spawnSync } from 'node:child_process';
import { cpus } from 'node:os';
import { loadAll } from '../src/service/load-all.ts';
import { compiler } from './baseline.ts';
import { benchBrowser } from './browser.ts';
import { benchColdStart } from './cold-start.ts';
import { benchCutlass } from './cutlass.ts';
import { benchEditor } from './editor.ts';
import { benchExecution } from './execution.ts';
import { benchFixes } from './fixes.ts';
import { benchInspection } from './inspection.ts';
import { benchKernels } from './kernels.ts';
import { benchPlainCode } from './plain-code.ts';
import { benchPython } from './python.ts';
import { benchScaling } from './scaling.ts';

const PARTS: Readonly<Record<string, () => unknown>> = {
  inspection: benchInspection,
  python: benchPython,
  execution: benchExecution,
  'plain-code': benchPlainCode,
  'cold-start': benchColdStart,
  cutlass: benchCutlass,
  scaling: benchScaling,
  kernels: benchKernels,
  fixes: benchFixes,
  editor: benchEditor,
  browser: benchBrowser,
};

const [part] = process.argv.slice(2);
if (part === undefined) {
  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}\n`);
  const compile = compiler();
  if (typeof compile === 'string') console.log(`No g++ baseline: ${compile}`);
  // What the engine has learnt from one part's values slows the next, so each has a process of its own.
  for (const name of Object.keys(PARTS)) {
    const { status } = spawnSync(process.execPath, [...process.execArgv, process.argv[1], name], { stdio: 'inherit' });
    if (status !== 0) process.exitCode = 1;
  }
} else if (Object.hasOwn(PARTS, part)) {
  await loadAll();
  await PARTS[part]();
} else {
  console.error(`The parts are ${Object.keys(PARTS).join(', ')}.`);
  process.exitCode = 2;
}
