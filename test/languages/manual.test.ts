import { groups } from 'd3';
import { expect, test } from 'vitest';
import { helpEntries } from '../../src/service/help.ts';
import { LIBRARY } from '../../src/languages/python/builtins/modules.ts';
import { namesOf } from '../../src/languages/python/builtins/names.ts';
import type { HelpEntry } from '../../src/machine/report.ts';

const HEAD = `# Functions

What the runtime understands, from its own tables; the editor's completion and hover read the same ones.
\`npx vitest run test/languages/manual -u\` writes this page. Instructions are listed by \`cutescope atom\` and on the
[Atoms page](atoms.md). The classes of [CUTLASS 2.x](numbers.md) and of [barriers and pipelines](hopper.md) have their own pages.
`;

const cell = (text: string): string => text.replaceAll('|', '\\|');

/** Names with the same words share a row. */
function table(title: string, entries: readonly HelpEntry[]): string {
  const shown = entries
    .filter(({ name }) => !name.startsWith('__') || /^__(sync|shfl|ballot|any|all|cvta)/.test(name))
    .toSorted((a, b) => a.name.localeCompare(b.name, 'en'));
  const rows = groups(shown, ({ text }) => text).map(([text, alike]) => {
    const written = [...new Set(alike.map(({ signature }) => `\`${cell(signature)}\``))];
    return `| ${written.join(', ')} | ${cell(text).replace(/[<*_]/g, '\\$&')} |`;
  });
  return `\n### ${title}\n\n| Written | Is |\n| --- | --- |\n${rows.join('\n')}\n`;
}

/** Each name stands under the shortest module that offers it. */
function pythonModules(): string {
  const listed = new Set<string>();
  const modules = [...LIBRARY.keys()].filter(
    (module) =>
      /^cutlass\b/.test(module) &&
      !/\._|nvgpu\.(descriptors|operations)/.test(module) &&
      !/^from \S+ import \*\nimport \S+ as _model|^from _silent/.test(LIBRARY.get(module)!),
  );
  const rows = modules
    .toSorted((a, b) => a.length - b.length)
    .flatMap((module) => {
      const own = namesOf(module).filter(
        ({ kind, signature }) =>
          kind !== 'method' &&
          kind !== 'constant' &&
          (kind === 'atom' || !listed.has(signature)) &&
          !listed.has(`${module.replace(/\.\w+$/, '')} ${signature}`),
      );
      for (const { signature } of own) listed.add(signature).add(`${module} ${signature}`);
      return own.length === 0
        ? []
        : [
            `| \`${module}\` | ${own
              .map(({ name }) => `\`${name}\``)
              .sort()
              .join(', ')} |`,
          ];
    });
  return `\n| Module | Functions and classes |\n| --- | --- |\n${rows.sort().join('\n')}\n`;
}

test("the manual's list of functions is the runtime's own", async () => {
  const of = (kind: HelpEntry['kind']) => helpEntries().filter((entry) => entry.kind === kind);
  const page = [
    HEAD,
    '\n## C++ and plain notation\n',
    table('Functions', of('function')),
    table('Methods', of('method')),
    table('Types', of('type')),
    '\n## Python\n',
    pythonModules(),
  ];
  await expect(page.join('')).toMatchFileSnapshot('../../docs/functions.md');
});
