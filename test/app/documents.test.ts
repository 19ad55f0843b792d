import 'fake-indexeddb/auto';
import { expect, test } from 'vitest';
import { Database } from '../../src/app/documents/database.ts';
import { isShareLink } from '../../src/app/documents/link.ts';
import { nameOf } from '../../src/app/documents/naming.ts';
import { Recorder } from '../../src/app/documents/recorder.ts';
import { byDocument, describe, expendable } from '../../src/app/documents/version.ts';
import { newId, newWorkspace, type Workspace } from '../../src/app/state/workspace.ts';

const program = (header: string, lets = {}): Workspace => ({
  ...newWorkspace('k', 'main'),
  options: { file: 'main.cu', files: { 'a.h': header }, lets },
});

async function browser() {
  const database = await Database.open(newId());
  let now = 0;
  const history = async () =>
    Promise.all((byDocument(await database.versions())[0] ?? []).map(async ({ id }) => (await database.read(id))!));
  const tab = async () => {
    const recorder = new Recorder(() => (now += 1000));
    (await history()).slice(0, 1).forEach((stored) => recorder.adopt(stored));
    return (workspace: Workspace, write = database.write.bind(database)) => {
      recorder.record('d', workspace);
      return recorder.flush(write);
    };
  };
  return { tab, history: async () => (await history()).map(({ workspace }) => workspace) };
}

test('a click in an older tab leaves the newer edit, and an edit there is a version of its own', async () => {
  const { tab, history } = await browser();
  const older = await tab();
  await older(program('1'));
  const newer = await tab();
  const edit = { ...program('2', { M: '8' }), execution: { seed: 3 } };
  await newer(edit);
  const clicked = { ...program('1'), selection: { thread: 5 } };
  await older(clicked);
  expect(await history()).toEqual([edit, clicked]);
  await older(program('3'));
  expect(await history()).toEqual([program('3'), edit, clicked]);
});

test('typing stays in one version, and taking away much begins another', async () => {
  const { tab, history } = await browser();
  const change = await tab();
  const long = 'x'.repeat(500);
  for (const header of ['', 'x', long, `${long}y`, long.slice(200), 'z']) await change(program(header));
  expect(await history()).toEqual(['z', long.slice(200), `${long}y`, ''].map((header) => program(header)));
});

test('what could not be written is written with the next change', async () => {
  const { tab, history } = await browser();
  const change = await tab();
  await expect(change(program('1'), () => Promise.reject(new Error('Full')))).rejects.toThrow('Full');
  await change({ ...program('1'), dock: 'output' });
  expect(await history()).toEqual([{ ...program('1'), dock: 'output' }]);
});

test('a long history loses old steps, but no saved version and no tab’s last', () => {
  const versions = Array.from({ length: 55 }, (_, i) => {
    const head = { id: `${i}`, document: 'd', time: i, parent: `${i === 3 ? 1 : i - 1}`, isSaved: i === 1 };
    return describe(program(`${i}`), head).version;
  });
  expect(expendable(versions).map(({ id }) => id)).toEqual(['4', '3', '0']);
});

test.each([
  [
    '// __global__ void old()\ntemplate <int N>\n__global__ void __launch_bounds__(size(T{}), 2) gemm(float* a) {}',
    'gemm',
  ],
  ['__global__ static\n__launch_bounds__(decltype(size(M{}))::value)\nvoid\ngemm_device(A a)', 'gemm_device'],
  ['class A:\n  @cute.kernel\n  def scale(self): pass', 'scale'],
  ['.visible .entry add(\n', 'add'],
  ['struct Options {};\nusing H = half_t;\nusing Hgemm = cutlass::gemm::device::Gemm<H>;', 'Hgemm'],
  ['#include <x>\nstruct Traits {};', 'Traits'],
  ['# A comment\nauto tile = make_layout(8);', 'tile'],
  ['(4,8):(1,4)\n', '(4,8):(1,4)'],
])('%j is named %s', (text, name) => expect(nameOf(text)).toBe(name));

test('only a whole address is a share link', () => {
  const texts = ['http://a:1/b/#v=1&state=eJ-_\n', '#token=t&v=1&state=eJ', '// http://a/#v=1&state=eJ', 'http://a/#b'];
  expect(texts.map(isShareLink)).toEqual([true, true, false, false]);
});
