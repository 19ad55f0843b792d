import { toJsonSchema } from '@valibot/to-json-schema';
import Ajv from 'ajv';
import { format } from 'prettier';
import { expect, test } from 'vitest';
import { parseSettings } from '../../src/project/settings.ts';
import { settingsSchema } from '../../src/protocol/settings.ts';

const schema = { ...toJsonSchema(settingsSchema), title: 'cutescope.json' };

test('the published schema is the one that is checked', async () => {
  const text = await format(JSON.stringify(schema), { parser: 'json', printWidth: 120 });
  await expect(text).toMatchFileSnapshot('../../public/cutescope.schema.json');
  const isValid = new Ajv().compile(schema);
  expect(isValid({ arch: 'sm_90a', kernels: { k: { inputs: { N: 1, T: 'float' } } } })).toBe(true);
  expect(isValid({ command: 'make' })).toBe(false);
});

test.each([
  ['{\n  "arch": "sm_90"\n  "defines": []\n}', '3:3: error: this is not JSON: comma expected'],
  ['{\n  "includes": []\n}', '2:3: error: includes: there is no such setting. Here there are include, defines,'],
  ['{ "arch": "hopper" }', '1:3: error: arch: it must be a name such as sm_80'],
  ['{ "defines": ["A", "B\\n#include <x>"] }', '1:20: error: defines.1: it must be NAME or NAME=VALUE, on one line'],
  ['{ "kernels": { "k": { "inputs": { "N": [1] } } } }', '1:35: error: kernels.k.inputs.N: it must be a string,'],
  ['{ "kernels": [{ "inputs": {} }] }', '1:3: error: kernels: it must be an object'],
  ['{ "arch": "sm_80", "arch": "sm_90" }', '1:20: error: arch: it is given twice'],
  [
    '{ "files": { "a.cu": { "include": ["nowhere"] } } }',
    '1:36: error: files.a.cu.include.0: there is no folder nowhere',
  ],
  ['{ "files": { "gone.cu": {} } }', '1:14: error: files.gone.cu: there is no such file or folder'],
  ['{ "cutlass": "." }', '1:3: error: cutlass: . has no include/cute/tensor.hpp'],
  ['[]', '1:1: error: it must be an object'],
  ['['.repeat(100_000), '1:1: error: its brackets nest too deeply'],
])('a wrong file is refused at its place (%#)', (text, message) => {
  expect(() => parseSettings('cutescope.json', text)).toThrow(`cutescope.json:${message}`);
});
