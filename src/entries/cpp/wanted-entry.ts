import { librarySyntax } from '../../languages/cpp/builtins/names.ts';
import { type Expr, type Name, PRELUDE_FILE } from '../../languages/cpp/syntax/ast.ts';
import { parseExpression } from '../../languages/cpp/syntax/parse.ts';
import type { EntryPoint } from './entry.ts';

export interface ChosenEntry extends EntryPoint {
  /** For a type inside another, such as `Traits<64>::Storage`: all that the user wrote. */
  readonly nested?: Name;
}

function pathOf(name: Expr | undefined): Name[] {
  return name?.kind === 'name' ? [...pathOf(name.scope), name] : [];
}

/** Reads `name`, `name:LINE`, `space::name<ARGUMENTS>` or the like. Gives why not, if no entry is meant. */
export function wantedEntry(wanted: string, entries: readonly EntryPoint[], file: string): ChosenEntry | string {
  const [, text, line] = /^(.*?)(?:\s*\{\s*\})?(?::(\d+))?$/s.exec(wanted.trim()) ?? [];
  const templates = new Set(entries.filter(({ decl }) => decl.template).map(({ name }) => name));
  const library = {
    ...librarySyntax,
    isTemplate: (name: string) => templates.has(name) || librarySyntax.isTemplate(name),
  };
  const { expr, problems } = parseExpression(text, { file: PRELUDE_FILE, defines: [], library });
  const path = pathOf(expr);
  if (problems.length > 0) return `the entry \`${wanted}\` cannot be read: ${problems[0].message}`;
  // An edit may have moved the overload since its line was noted, so the nearest one counts.
  const distance = (entry: EntryPoint): number =>
    line === undefined
      ? 2 * Number(entry.file !== file) + Number(entry.kind === 'function')
      : Math.abs(entry.line - Number(line));
  for (const [i, { name, args }] of path.entries()) {
    const isLast = i === path.length - 1;
    const spaces = path.slice(0, i).map((space) => `::${space.name}`);
    const [found] = entries
      .filter((entry) => entry.name === name && (isLast || entry.kind === 'type'))
      .filter(({ namespaces }) => `::${namespaces.join('::')}`.endsWith(spaces.join('')))
      .sort((a, b) => distance(a) - distance(b));
    if (found) return isLast ? { ...found, args } : { ...found, nested: path.at(-1) };
  }
  const choices = entries.filter(({ isListed }) => isListed).map(({ id }) => id);
  return `there is no function \`${wanted}\` to start from, and no such type. The choices are: ${choices.join(', ') || 'none'}`;
}
