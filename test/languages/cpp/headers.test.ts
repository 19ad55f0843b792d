import { expect, test } from 'vitest';
import { OPTIONAL_HEADERS, builtInHeaders, readHeaders } from '../../../src/languages/cpp/builtins/headers.ts';
import { statementsOf } from '../../../src/languages/cpp/builtins/prelude.ts';
import type { Statement } from '../../../src/languages/cpp/syntax/ast.ts';

function declared(node: Statement): string[] {
  if (node.kind === 'group') return node.body.flatMap(declared);
  if (node.kind === 'enum') return [node.name ?? [], node.scoped ? [] : node.members.map(({ name }) => name)].flat();
  if ((node.kind === 'function' || node.kind === 'variable') && node.owner) return [node.owner.name];
  return 'name' in node && node.name && node.name[0] !== '(' ? [node.name.replace(/ guide$/, '')] : [];
}

const OPTIONAL_NAMES = ['torch', 'cub', 'cuda', 'half2', '__hadd2', '__nv_fp4_e2m1', '__NV_E4M3', 'CUDART_PI'];

test('an optional header is read by each global name that it declares, and not before', () => {
  const { index, require } = readHeaders();
  const globals = () => [...index.namespaces.get('')!.names.keys(), ...index.namespaces.get('')!.inner];
  OPTIONAL_NAMES.forEach((name, group) => {
    const before = new Set(globals());
    require(name);
    const added = globals().filter((each) => !before.has(each));
    expect(added).toContain(name);
    expect(added.filter((each) => !OPTIONAL_HEADERS[group][1].test(each))).toEqual([]);
  });
});

test('each declaration of the built-in headers parses, and is listed under the names that it declares', () => {
  OPTIONAL_NAMES.forEach(builtInHeaders().require);
  const all = new Set([...builtInHeaders().index.declarations.values()].flat());
  expect(all.size).toBeGreaterThan(300);
  for (const declaration of all)
    expect([...new Set(statementsOf(declaration).flatMap(declared))].sort(), declaration.text).toEqual(
      [...new Set(declaration.names)].sort(),
    );
});
