import { expect, test } from 'vitest';
import { codeCells } from '../../../src/languages/paste/notebook.ts';
import { detectLanguage } from '../../../src/entries/run.ts';
import { output } from '../../support/python.ts';

const notebook = (...cells) => JSON.stringify({ cells: cells.map(([type, source]) => ({ cell_type: type, source })) });

test.each([
  [
    notebook(['markdown', ['# Title']], ['code', ['a = 1\n', 'b = 2']], ['code', []], ['code', 'a']),
    '# %% Cell 1\na = 1\nb = 2\n\n# %% Cell 2\na\n',
  ],
  [notebook(['code', '%%writefile k.py\nx = 1']), '# %% Cell 1\n# %%writefile k.py\nx = 1\n'],
  [notebook(['code', '%%writefile k.cu\nint x;'], ['code', '!nvcc k.cu']), '// %%writefile k.cu\nint x;\n'],
  [notebook(['code', '%%bash\nls']), '# %% Cell 1\n# %%bash\n# ls\n'],
  [notebook(['code', 'a = (b\n  % 2\n  != 0)']), '# %% Cell 1\na = (b\n  % 2\n  != 0)\n'],
])('%s opens as its code', (json, code) => expect(codeCells(json)).toBe(code));

test.each([
  ['{', 'its JSON is broken'],
  ['null', 'no list of cells'],
  [notebook(['markdown', 'x']), 'no code cell'],
])('%s is refused', (json, message) => expect(() => codeCells(json)).toThrow(message));

test.each([
  ['%time x = 5\nprint(x)', '5\n'],
  ['x = 1\n%timeit -n 3 x = 2\nprint(x)', '1\n'],
  ['! pip install x\nif True:\n    !ls (\n    %matplotlib inline\nprint(1)', '1\n'],
  ['print("""a\n%d of\n!them""", (7\n% 4\n!= 0))', 'a\n%d of\n!them True\n'],
])('%s runs as in a notebook', (text, printed) => expect(output(text)).toBe(printed));

test('what a command gives is unknown', () => {
  expect(output('x = 1\nx = !ls\nprint(x)')).toMatch(/^\?\n.*a notebook's command is not followed/);
});

test('a notebook that writes a CUDA file is C++', () => {
  expect(detectLanguage(codeCells(notebook(['code', '%%cuda\nint x;'])), 'k.ipynb')).toBe('cpp');
});
