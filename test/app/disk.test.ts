import { expect, test } from 'vitest';
import { editedFiles, merged } from '../../src/app/disk/merge.ts';
import { newWorkspace } from '../../src/app/state/workspace.ts';

const disk = (texts, options = {}, faults = {}) => ({
  root: '/p',
  main: 'a.cu',
  revision: '',
  hasCutlass: false,
  texts,
  options,
  faults,
});
const blank = { ...newWorkspace('a.cu', ''), options: { file: 'a.cu' } };
const first = merged(
  blank,
  { root: '/p', main: 'a.cu', bases: {}, newer: {}, faults: {} },
  disk({ 'a.cu': 'a', 'b.h': 'b', 'c.h': 'c' }, { lets: { M: '1', N: '1' } }),
);

test('a save replaces what was not edited, and leaves what was', () => {
  const { workspace, following } = merged(
    { ...first.workspace, text: 'mine' },
    first.following,
    disk({ 'a.cu': 'theirs', 'b.h': 'new' }),
  );
  expect([workspace.text, workspace.options.files]).toEqual(['mine', { 'b.h': 'new' }]);
  expect([following.bases['a.cu'], following.newer]).toEqual(['a', { 'a.cu': 'theirs' }]);
});

test('an edit that reaches the disk is an edit no longer', () => {
  const { workspace, following } = merged(
    { ...first.workspace, text: 'mine' },
    first.following,
    disk({ 'a.cu': 'mine' }),
  );
  expect([editedFiles(workspace, following), following.newer]).toEqual([[], {}]);
});

test('a deleted file keeps its text, and so does an edited one that is no longer included', () => {
  const options = { ...first.workspace.options, files: { 'b.h': 'b', 'c.h': 'mine' } };
  const { workspace } = merged(
    { ...first.workspace, options },
    first.following,
    disk({}, {}, { 'a.cu': 'gone', 'b.h': 'gone' }),
  );
  expect([workspace.text, workspace.options.files]).toEqual(['a', { 'b.h': 'b', 'c.h': 'mine' }]);
});

test('new settings replace only the options that they change', () => {
  const options = { ...first.workspace.options, arch: 'sm_90', lets: { M: '5', N: '1' } };
  const now = disk({ 'a.cu': 'a' }, { defines: ['X'], lets: { M: '1', N: '2' } });
  const { workspace } = merged({ ...first.workspace, options }, first.following, now);
  expect(workspace.options).toMatchObject({ arch: 'sm_90', defines: ['X'], lets: { M: '5', N: '2' } });
});
