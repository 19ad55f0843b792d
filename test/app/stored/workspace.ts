import type { Workspace } from '../../../src/app/state/workspace.ts';

/** What link-v1.txt and storage-v1.json hold. Those two files stand for users' data, so they never change. */
export const storedWorkspace: Workspace = {
  name: 'stored.cute',
  text: '# größer\na = (4,8):(1,4)\nb = (4,8,2):(8,1,32)\n',
  options: {
    language: 'notation',
    dialect: 'cpp',
    arch: 'sm_90',
    entry: 'main',
    lets: { M: '64' },
    args: ['1', 'T'],
    defines: ['N=2'],
    block: [1, 0, 0],
  },
  shown: {
    value: { name: 'b', scope: '', launch: null, calls: '', nth: 0 },
    round: 0,
    tab: 'layout',
    page: [1],
    origin: [0, 0],
    colouring: 'offset',
  },
  pins: [{ value: { name: 'a' } }],
  selection: { thread: 5, value: 2, grid: 0, element: { elements: 'b', offset: 42, row: 1, column: 2 } },
  dock: 'problems',
};
