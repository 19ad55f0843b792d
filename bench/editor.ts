import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { type Editor, startEditor } from '../test/support/editor.ts';
import { type Timed, besideCompiler } from './baseline.ts';
import { NOISE, show, showAgainstCompiler } from './figures.ts';
import { type HeapSize, sizeOf } from './heap.ts';
import { longGemm } from './long-gemm.ts';
import { median } from './timing.ts';

const EDITS = 1000;
const ROUNDS = 5;
/** Of each ten edits, nine come while the other kernels are still being run, as in typing. */
const BURST = 10;

/** Node writes a snapshot on the signal, and answers no request until it is done. */
async function heapOf(editor: Editor, file: string, folder: string): Promise<HeapSize> {
  editor.server.kill('SIGUSR2');
  while (readdirSync(folder).length === 0) await setTimeout(100);
  await editor.lenses(file);
  const path = join(folder, readdirSync(folder)[0]);
  const size = sizeOf(readFileSync(path, 'utf8'));
  rmSync(path);
  return size;
}

let made = 0;

/** Changes the stage count, and gives a text that the server has not seen. Gives the time until its first diagnostics. */
async function edit(editor: Editor, file: string): Promise<number> {
  const [line] = editor.textOf(file).split('\n');
  const start = performance.now();
  editor.replace(file, line, `#define STAGES ${3 + (++made % 2)} // ${made}`);
  await editor.next(file, true);
  return performance.now() - start;
}

/** The times of the edits that follow a pause, of the others, and from the last of a burst to its hints, which need every kernel. */
async function edits(editor: Editor, file: string, count: number): Promise<Record<'idle' | 'busy' | 'whole', number>> {
  const [idle, busy, whole]: number[][] = [[], [], []];
  for (let i = 0; i < count; i += BURST) {
    idle.push(await edit(editor, file));
    for (let more = 2; more < BURST; more++) busy.push(await edit(editor, file));
    const start = performance.now();
    await edit(editor, file);
    const [hints] = await Promise.all([editor.hints(file), editor.lenses(file)]);
    whole.push(performance.now() - start);
    if (!hints.some(({ label }) => String(label).includes('wavefronts'))) throw new Error('the GEMM was not analysed');
  }
  return { idle: median(idle), busy: median(busy), whole: median(whole) };
}

export async function benchEditor(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'cutescope-bench-'));
  const [file, heaps, text] = [join(folder, 'gemm.cu'), join(folder, 'heaps'), longGemm(['pipelined'])];
  mkdirSync(heaps);
  writeFileSync(file, text);
  const editor = await startEditor([
    '--heapsnapshot-signal=SIGUSR2',
    `--diagnostic-dir=${heaps}`,
    'dist/node/cli.js',
    'lsp',
    '--stdio',
  ]);
  try {
    await editor.open(file, text);
    await edits(editor, file, EDITS / 10);
    // Once V8 has written a snapshot, it tracks every object that it moves. So the times come first.
    const rounds: Awaited<ReturnType<typeof edits>>[] = [];
    const timed = await besideCompiler(async () => {
      const times = await edits(editor, file, EDITS / 10);
      rounds.push(times);
      return times.idle;
    }, ROUNDS);
    const timeOf = (part: 'busy' | 'whole'): Timed => ({ ...timed, time: median(rounds.map((times) => times[part])) });
    const before = await heapOf(editor, file, heaps);
    await edits(editor, file, EDITS);
    const after = await heapOf(editor, file, heaps);
    showAgainstCompiler(`edit to diagnostics, a GEMM file of ${text.split('\n').length} lines`, timed, 50);
    showAgainstCompiler('the same when it has to drop a run', timeOf('busy'), 50);
    showAgainstCompiler('until the kernel that nothing launches is done too', timeOf('whole'));
    const megabytes = (part: keyof HeapSize): string =>
      `${[before, after].map((heap) => (heap[part] / 1e6).toFixed(1)).join(', ')} MB`;
    show(
      `server's heap before and after ${EDITS} edits`,
      megabytes('data'),
      'no growth',
      after.data <= NOISE * before.data,
    );
    show('compiled code beside it', megabytes('code'));
  } finally {
    await editor.stop();
    rmSync(folder, { recursive: true });
  }
}
