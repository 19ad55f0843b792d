const FILES = import.meta.glob<string>('/library/python/**/*.py', { query: '?raw', import: 'default', eager: true });

const moduleName = (path: string): string =>
  path.replace(/^\/library\/python\/|(\/__init__)?\.py$/g, '').replaceAll('/', '.');

/**
 * The modules of `library/python`. Each is parsed once, when a run first imports it or names it as an attribute of its
 * package. Its code also sees the natives (`table.ts`), and CuTe's functions as `_cute.NAME[TEMPLATE_ARGS](…)`;
 * one that moves data or waits is called as `_device.NAME(…)`, which does nothing while a function is traced.
 */
export const LIBRARY: ReadonlyMap<string, string> = new Map(
  Object.entries(FILES).map(([path, text]) => [moduleName(path), text]),
);
