import { expect, test } from 'vitest';
import { codeCells } from '../../../src/languages/paste/notebook.ts';

const notebook = (...cells) => JSON.stringify({ cells: cells.map(([type, source]) => ({ cell_type: type, source })) });

test.each([
  [
    notebook(['markdown', ['# Title']], ['code', ['a = 1\n', 'b = 2']], ['code', []], ['code', 'a']),
    '# %% Cell 1\na = 1\nb = 2\n\n# %% Cell 2\na\n',
  ],
  [
    notebook(['code', '!pip install x\nif a:\n    %time f()']),
    '# %% Cell 1\n# !pip install x\nif a:\n    pass  # %time f()\n',
  ],
  [notebook(['code', '%%bash\nls']), '# %% Cell 1\n# %%bash\n# ls\n'],
  [notebook(['code', 'a = (b\n  % 2\n  != 0)']), '# %% Cell 1\na = (b\n  % 2\n  != 0)\n'],
])('%s opens as its code', (json, code) => expect(codeCells(json)).toBe(code));

test.each([
  ['{', 'its JSON is broken'],
  ['null', 'no list of cells'],
  [notebook(['markdown', 'x']), 'no code cell'],
])('%s is refused', (json, message) => expect(() => codeCells(json)).toThrow(message));
