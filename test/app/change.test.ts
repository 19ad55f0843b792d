import { expect, test } from 'vitest';
import { changeText } from '../../src/app/documents/change.ts';
import { type Options, newWorkspace } from '../../src/app/state/workspace.ts';

const version = (text: string, options: Options = {}) => ({ ...newWorkspace('k', text), options });
const before = version('a\n  float s[32];\nc\nd\n', { lets: { N: '4' }, files: { 'inc/h.h': 'x' } });

test.each([
  [{ ...before, text: 'a\n  float s[33];\nc\nd\n' }, 'line 2: float s[33];'],
  [{ ...before, text: 'a\n  float s[32];\nc\n\nnew\nd\n' }, 'line 5: new'],
  [{ ...before, text: 'a\nd\n' }, '2 lines removed at line 2'],
  [version(before.text, { lets: { N: '8' }, files: { 'inc/h.h': 'y' } }), 'h.h, line 1: y; N = 8'],
  [version(before.text, { arch: 'sm_90' }), 'h.h removed; target = sm_90; N reset'],
  [{ ...before, name: 'mine' }, 'named mine'],
])('a version of the history is told by its change (%#)', (after, text) => {
  expect(changeText(before, after)).toBe(text);
});
