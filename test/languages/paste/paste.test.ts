import { describe, expect, test } from 'vitest';
import { applyEdits } from '../../../src/analysis/fix/edits.ts';
import { inspectNow } from '../../../src/service/inspection.ts';
import { gallery } from '../../../src/app/state/gallery.ts';
import { decodeText } from '../../../src/languages/paste/encoding.ts';
import { pasteOf } from '../../../src/entries/run.ts';
import { execute, messages } from '../../support/program.ts';
import '../../support/python.ts';

const FILLER = (comment: string): string => `${comment} it's a “comment”\n`.repeat(7);

const CLEAN = {
  cpp: `#include <cute/tensor.hpp>\n${FILLER('//')}int main() {
  auto tile = make_layout(make_shape(4, 8 - 2));
  for (int i = 2; i > 1; --i) {
    auto part = coalesce(tile);
  }
  const char* name = "tile";
}`,
  python: `import cutlass.cute as cute\n${FILLER('#')}@cute.jit
def f():
  tile = cute.make_layout((4,
    8 - 2))
  if size := 1:
    part = cute.coalesce(tile)
  name = "tile"

f()`,
  notation: `tile = (4,8):(1,-4)\n${FILLER('#')}part = composition(tile,\n  (2,2):(1,4))\nsize(part) - 1`,
};

const eachLine = (change: (line: string, number: number) => string) => (text: string) =>
  text
    .split('\n')
    .map((line, i) => change(line, i + 1))
    .join('\n');

/** Each with the lines that it puts above the text. */
const FORMS: [string, (text: string) => string, number?][] = [
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['a byte-order mark', (text) => `\ufeff${text}`],
  ['tabs', (text) => text.replaceAll('  ', '\t')],
  ['no-break spaces', (text) => text.replaceAll(' ', '\u00a0')],
  ['curly quotes', (text) => text.replace(/"(\w+)"/g, '“$1”')],
  ['minus signs', (text) => text.replace(/(?<!-)-(?!-)/g, '−')],
  ['en dashes', (text) => text.replace(/(?<!-)-(?!-)/g, '–')],
  ['full-width punctuation', (text) => text.replaceAll(',', '，')],
  ['fences', (text) => `\`\`\`\n${text}\n\`\`\``, 1],
  [
    'a post',
    (text) => `Why's this so?\n\`\`\`code\n${text}\n\`\`\`\nI ran:\n\`\`\`sh\n./a.out\n\`\`\`\nThanks; bye`,
    2,
  ],
  ['a closing fence alone', (text) => `${text}\n\`\`\``],
  ['colour codes', eachLine((line) => `\u001b[1;32m${line}\u001b[0m`)],
  ['a quotation', eachLine((line) => `> ${line}`)],
  ['cat -n', eachLine((line, n) => `${String(n).padStart(6)}\t${line}`)],
  ['unpadded numbers', eachLine((line, n) => `${n} ${line}`)],
  ['numbers aligned left', eachLine((line, n) => `${String(n).padEnd(3)}${line}`)],
  ['numbers with a bar', eachLine((line, n) => `${n + 95} | ${line}`)],
  ['grep -n', eachLine((line, n) => `${n}:${line}`)],
  ['a column of numbers', (text) => `1\n2\n3\n${text}`, 3],
  ['added lines', eachLine((line) => `+${line}`)],
  [
    'a diff',
    (text) => `--- a/x\n+++ b/x\n@@ -1,2 +1,9 @@\n-gone(\n${eachLine((line, n) => (n % 2 ? '+' : ' ') + line)(text)}`,
    4,
  ],
  ['prompts', eachLine((line) => (/^\s/.test(line) ? `... ${line}` : `>>> ${line}`))],
  ['indentation', eachLine((line) => `        ${line}`)],
  ['indentation, but for the first line', eachLine((line, n) => (n > 1 ? `    ${line}` : line))],
  ['dots for left-out code', (text) => `${text}\n...\n  …\n`],
];

describe.each(Object.entries(CLEAN))('%s', (language, clean) => {
  const seen = (text: string, above = 0): unknown => {
    const report = inspectNow(text).report();
    return {
      language: report.language,
      values: report.bindings.map(({ name, line, text: value }) => [name, line - above, value]),
      problems: report.diagnostics.filter(({ severity }) => severity !== 'info'),
    };
  };
  test('the clean text has values', () =>
    expect(seen(clean)).toMatchObject({
      language,
      values: expect.arrayContaining([expect.arrayContaining(['part'])]),
      problems: [],
    }));
  test.each(FORMS.map(([name, form, above]) => ({ name, text: form(clean), above })))('$name', ({ text, above }) => {
    expect(seen(text, above)).toEqual(seen(clean));
    expect(pasteOf(text, {}).text).toHaveLength(text.length);
  });
});

test.each([
  ...gallery.map(({ file, text }) => [file, text]),
  ['layouts that count up', '1:1\n2:1\n3:1\n4:1'],
  ['sums that count up', '1 + 2\n2 * 3\n3 - 1'],
  ['a launch over several lines', 'int main() {\nk<<<1, 2\n>>> (a);\n}'],
  ['a fence in a comment', '/* Use:\n```\nf();\n```\n*/\nint a;'],
  ['a prompt in a docstring', 'def f():\n  """\n  >>> f()\n  """\n  return 1'],
  ['increments at the margin', '++i;\n--j;\n  f();'],
  ['a variadic list', 'void f(int a,\n  ...\n);'],
])('clean text is left alone: %s', (_what, text) => expect(pasteOf(text, {})).toMatchObject({ text, notes: [] }));

test('a string keeps its characters', () => {
  expect(execute('int main() { printf("a − “b”\u00a0"); }').output).toBe('a − “b”\u00a0');
});

test('a message points at the column that the user sees', () => {
  const [error] = inspectNow('10 | a = 4:1\n11 | b = nothing')
    .report()
    .diagnostics.filter((d) => d.severity === 'error');
  expect(error).toMatchObject({ line: 2, column: 10 });
});

test.each([
  ['a dash that was --', 'int main() { for (int i = 2; i > 0; –i) {} }', /U\+2013/],
  ['a ligature', 'int main() { ﬂoat x = 1; }', /PDF has joined/],
  ['a missing last brace', 'int main() {\n  auto a = make_layout(4);\n', /'\{'|'\}'/],
])('%s is named', (_what, text, cause) => {
  const { diagnostics } = inspectNow(text).report();
  expect([...messages(diagnostics, 'error'), ...messages(diagnostics, 'warning')].join()).toMatch(cause);
});

test('a fix edits the text as it was pasted', () => {
  const text = '1 __global__ void k() {\n2   __shared__ float t[32][32];\n3   t[threadIdx.x][0] = 1;\n4 }';
  const [group] = inspectNow(text, { lets: { blockDim: '32' } }).fixes();
  const edits = group.candidates.find(({ kind }) => kind === 'padding')?.edits ?? [];
  expect(applyEdits(text, edits)).toBe(text.replace('[32][32]', '[32][33]'));
});

test('UTF-16 is read by its mark, and refused without one', () => {
  expect(decodeText(Buffer.from('\ufeff4:1', 'utf16le'))).toBe('4:1');
  expect(decodeText(Buffer.from('\ufeff4:1', 'utf16le').swap16())).toBe('4:1');
  expect(() => decodeText(Buffer.from('4:1', 'utf16le'))).toThrow(/UTF-16/);
});
