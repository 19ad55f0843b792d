// npm run script scripts/mutants.ts [FOLDER]: executes each mutant, and writes it into FOLDER for compute-sanitizer.
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { loadFrontEnd, run } from '../src/entries/run.ts';
import { drain } from '../src/machine/signals.ts';
import { PROGRAMS, mutantsOf, programText } from '../test/support/mutants.ts';

const folder = process.argv.at(2);
if (folder) mkdirSync(folder, { recursive: true });

for (const [path, ...args] of PROGRAMS) {
  const whole = programText(path);
  for (const { line, removed, text } of [{ line: 0, removed: 'nothing', text: whole }, ...mutantsOf(whole)]) {
    const [name, options] = [`${basename(path, '.cu')}-${line}`, { file: basename(path), args }];
    await loadFrontEnd({ text, options });
    const [first] = drain(run(text, options, 'execute')).trace.diagnostics.filter(
      ({ severity }) => severity !== 'info',
    );
    console.log(
      `${name} without ${removed} ${first ? `${first.severity}: ${first.message.slice(0, 90)}` : 'NO FAULT'}`,
    );
    if (folder) writeFileSync(join(folder, `${name}.cu`), `// Arguments: ${args.join(' ')}\n${text}`);
  }
}
