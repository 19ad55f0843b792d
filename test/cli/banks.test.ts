import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import schema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json' with { type: 'json' };
import Ajv from 'ajv';
import draft from 'ajv/lib/refs/json-schema-draft-04.json' with { type: 'json' };
import { afterAll, describe, expect, it } from 'vitest';
import { captured } from '../support/command.ts';
import { folderMaker } from '../support/folder.ts';
import { referenceRows } from '../support/reference.ts';

const folder = mkdtempSync(join(tmpdir(), 'cutescope-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function banks(text: string, ...flags: string[]): Promise<{ status: number; stdout: string; stderr: string }> {
  const file = join(folder, 'k.cu');
  writeFileSync(file, text);
  return captured('banks', file, ...flags);
}

const TRANSPOSE = `__global__ void transpose(const float* in, float* out) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = in[32 * threadIdx.y + threadIdx.x];
  __syncthreads();
  out[32 * threadIdx.y + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
int main() { float *a, *b; cudaMalloc(&a, 4096); cudaMalloc(&b, 4096); transpose<<<1, dim3(32, 32)>>>(a, b); }
`;

describe('cutescope banks', () => {
  it('lists the accesses, and exits with 1 on a conflict', async () => {
    const { status, stdout, stderr } = await banks(TRANSPOSE);
    expect(stdout).toMatch(/^ +5 +ld +tile +4 +32 +1 +CONFLICT$/m);
    expect(stdout).toMatch(/H100\.\n\n1 of 1 kernel, 2 of 2 shared accesses: 1 conflict\n$/);
    expect(stderr).toMatch(/k\.cu:5:\d+: warning: bank conflict/);
    expect(status).toBe(1);
  });

  it('prints JSON', async () => {
    const { version, accesses } = JSON.parse((await banks(TRANSPOSE, '--json')).stdout);
    expect(version).toBe(1);
    expect(accesses).toContainEqual(
      expect.objectContaining({
        line: 5,
        launch: 0,
        op: 'ld',
        space: 'shared',
        buffer: 'tile',
        bytes: 4,
        wavefronts: 32,
        ideal: 1,
      }),
    );
  });

  it('fixes the source, and leaves a clean one alone', async () => {
    const fixed = await banks(TRANSPOSE, '--fix');
    expect(fixed.stderr).toMatch(/^ +5 +ld +tile +32 +1 +1$/m);
    expect(fixed.status).toBe(0);
    expect(await banks(fixed.stdout)).toMatchObject({ status: 0, stderr: '' });
    expect(await banks(fixed.stdout, '--fix')).toMatchObject({ status: 0, stdout: fixed.stdout });
  });

  it('gives a line for each row of addresses, even a bad one', async () => {
    const row = JSON.stringify({ op: 'st', bytes: 4, addresses: Array.from({ length: 32 }, (_, lane) => 8 * lane) });
    const { status, stdout, stderr } = await banks(`${row}\r\nnonsense\n\n${row}\n`, '--warps');
    expect([status, stdout, stderr]).toEqual([
      1,
      expect.stringMatching(/^2\nerror: .*\n2\n$/),
      expect.stringMatching(/k\.cu:2: error/),
    ]);
  });

  it('matches every row that was measured', async () => {
    const rows = referenceRows('banks-h100.jsonl');
    const { stdout } = await banks(
      rows.map((row) => JSON.stringify({ ...row, wavefronts: undefined })).join('\n'),
      '--warps',
    );
    expect(stdout).toBe(rows.map(({ wavefronts }) => `${wavefronts}\n`).join(''));
  });
});

describe('cutescope banks in CI', () => {
  const project = join(folder, 'project');
  const padded = TRANSPOSE.replace('[32][32]', '[32][33]');
  mkdirSync(join(project, 'more'), { recursive: true });
  writeFileSync(join(project, 'a.cu'), padded);
  writeFileSync(join(project, 'host.cpp'), 'int main() {}');
  writeFileSync(join(project, 'more', 'b.cu'), padded.replace('__syncthreads()', 'mystery()'));
  writeFileSync(join(folder, 'conflict.cu'), TRANSPOSE);

  it('exits with 3 and names the gap if the answer is incomplete', async () => {
    const { status, stdout } = await captured('banks', join(project, 'more', 'b.cu'));
    expect(stdout).toMatch(/incomplete.*Line 4: `mystery`.*\n$/);
    expect(status).toBe(3);
  });

  it('gives a line for each file of a folder that has a kernel', async () => {
    const { status, stdout } = await captured('banks', project);
    expect(stdout).toMatch(
      /^.*a\.cu: .*no conflict\n.*b\.cu: .*incomplete.*\n2 files: 1 clean, 0 with findings, 1 incomplete\n$/,
    );
    expect(status).toBe(3);
  });

  const makeFolder = folderMaker();

  it('finds the kernels of a folder in any encoding, and behind a macro', async () => {
    const top = makeFolder('kinds', {
      'k.inl': TRANSPOSE,
      'macro.h': '// Not a __global__ function.\n#define KERNEL __glo ## bal__\n',
      'macro.cu': '#include "macro.h"\nKERNEL void k() { __shared__ float s[1024]; s[32 * threadIdx.x] = 1; }',
    });
    writeFileSync(join(top, 'wide.cu'), Buffer.from(`\ufeff${TRANSPOSE}`, 'utf16le'));
    expect((await captured('banks', top)).stdout).toMatch(/3 files: 0 clean, 3 with findings/);
  });

  it('names what it leaves out, and is not clean while a link hides a kernel', async () => {
    const top = makeFolder('left', {
      'a.cu': padded,
      '3rdparty/k.cu': TRANSPOSE,
      'out/CMakeCache.txt': '',
      'out/k.cu': TRANSPOSE,
      'csrc/lib/include/cute/tensor.hpp': TRANSPOSE,
    });
    const first = await captured('banks', top);
    expect(first.stderr).toMatch(/3rdparty is left out.*\n.*lib is left out.*CUTLASS\n.*out is left out.*build/);
    expect(first.status).toBe(0);
    symlinkSync(join(folder, 'conflict.cu'), join(top, 'link.cu'));
    const { status, stdout } = await captured('banks', top);
    expect(stdout).toMatch(/link\.cu: Not checked: it is a link that leaves/);
    expect([status, (await captured('banks', top, join(top, 'link.cu'))).status]).toEqual([3, 1]);
  });

  it('goes on past a file that cannot be read', async () => {
    const top = makeFolder('unread', { 'a.cu': `${padded}\0`, 'b.cu': TRANSPOSE });
    const { status, stdout } = await captured('banks', top, '--json');
    expect(JSON.parse(stdout)).toMatchObject([
      { verdict: 'incomplete', error: expect.stringContaining('not a text file') },
      { verdict: 'conflicts' },
    ]);
    expect(status).toBe(1);
  });

  it('goes on past a wrong cutescope.json, and puts its fault into the SARIF', async () => {
    const files = { 'a/cutescope.json': '{\n "arch": 90 }', 'a/k.cu': padded, 'b.cu': TRANSPOSE };
    const { status, stdout } = await captured('banks', makeFolder('nested', files), '--format', 'sarif');
    const at = (uri: RegExp, startLine: number) => [
      { physicalLocation: { artifactLocation: { uri: expect.stringMatching(uri) }, region: { startLine } } },
    ];
    expect(JSON.parse(stdout).runs[0].results).toMatchObject([
      { ruleId: 'settings', level: 'error', locations: at(/a\/cutescope.json$/, 2) },
      { ruleId: 'error', locations: at(/a\/k.cu$/, 1) },
      { ruleId: 'bank-conflict', locations: at(/b.cu$/, 5) },
    ]);
    expect(status).toBe(2);
  });

  it('warns once of each name in cutescope.json that the project lacks', async () => {
    const kernel = (name: string) =>
      `template <int PITCH> __global__ void ${name}(int size) { __shared__ int s[PITCH]; s[0] = size; }`;
    const inputs = { PITCH: 4, PICTH: 4, blockDim: 32, tile: 1 };
    const settings = {
      kernels: { first: { inputs }, second: {}, secnod: {} },
      files: { sub: { inputs: { szie: 1 } } },
    };
    const top = makeFolder('misspelt', {
      'cutescope.json': JSON.stringify(settings),
      'a.cu': kernel('first'),
      'sub/b.cu': kernel('second'),
      'sub/c.cu': padded,
    });
    for (const path of [top, join(top, 'a.cu')]) {
      const { stderr } = await captured('banks', path);
      const named = [...stderr.matchAll(/cutescope.json:1:\d+: warning: (\S+): no source/g)].map(([, name]) => name);
      expect(named).toEqual(['kernels.first.inputs.PICTH', 'kernels.secnod', 'files.sub.inputs.szie']);
      expect(stderr.includes('gives for `tile` is not used: `first`')).toBe(path !== top);
    }
  });

  it('writes SARIF', async () => {
    const { status, stdout } = await captured('banks', project, join(folder, 'conflict.cu'), '--format', 'sarif');
    expect(JSON.parse(stdout).runs[0].results).toMatchObject([
      { ruleId: 'not-covered', level: 'warning' },
      { ruleId: 'bank-conflict', locations: [{ physicalLocation: { region: { startLine: 5 } } }] },
    ]);
    expect(status).toBe(1);
  });

  it('writes SARIF that its schema accepts, for each kind of result', async () => {
    writeFileSync(join(folder, 'accepted ü.cu'), TRANSPOSE.replace(/tile\[threadIdx.x\].*/, '$& // cutescope: accept'));
    writeFileSync(join(folder, 'broken.cu'), '__global__ void k() { int a = ; }');
    const files = ['conflict.cu', 'accepted ü.cu', 'broken.cu'].map((file) => join(folder, file));
    const log = JSON.parse((await captured('banks', project, ...files, '--format', 'sarif')).stdout);
    const kinds = log.runs[0].results.map(({ ruleId, suppressions }) => (suppressions ? 'accepted' : ruleId));
    expect(new Set(kinds)).toEqual(new Set(['not-covered', 'bank-conflict', 'accepted', 'error']));
    const isValid = new Ajv({ format: 'full', schemaId: 'auto' }).addMetaSchema(draft).compile(schema);
    expect([isValid(log), isValid.errors]).toEqual([true, null]);
    log.runs[0].results[0].locations[0].physicalLocation.region.startLine = 0;
    expect(isValid(log)).toBe(false);
  });

  it('fixes only one file', async () => {
    expect((await captured('banks', project, '--fix')).status).toBe(2);
  });
});
