import { insertAfter, insertBefore } from '../../analysis/fix/edits.ts';
import type { Edit } from '../../analysis/fix/fix.ts';
import type { Block, Statement } from '../../languages/cpp/syntax/ast.ts';
import { walk } from '../../languages/cpp/syntax/walk.ts';
import type { Span } from '../../machine/span.ts';
import type { Program } from '../program/program.ts';

/** A declaration after which code can be added that prints its value. */
export interface Site {
  readonly name: string;
  /** A `global` or a `member` is printed on the host before `main`, once for each instance of its class. */
  readonly place: 'local' | 'global' | 'member';
  readonly isType: boolean;
  /** False for a variable that has no value until it is assigned one. */
  readonly isSet: boolean;
  add(code: string): Edit;
}

export function siteKey({ file, line, column }: Pick<Span, 'file' | 'line' | 'column'>): string {
  return `${line}:${column}:${file}`;
}

/** The sites of a program, by the place of their names. What a macro declares has none. */
export function findSites({ body, excerpts }: Program, wrapped: readonly Statement[]): Map<string, Site> {
  const sites = new Map<string, Site>();
  const note = (span: Span, site: Omit<Site, 'add'>, add: Site['add'] | undefined): void => {
    if (add && excerpts.of(span) === site.name) sites.set(siteKey(span), { ...site, add });
  };
  const afterStatement = (span: Span): Site['add'] | undefined => {
    const rest = excerpts.of({ ...span, line: span.endLine, column: span.endColumn, endColumn: undefined });
    const length = /^\s*;/.exec(rest)?.[0].length ?? (excerpts.of(span).endsWith(';') ? 0 : undefined);
    return length === undefined
      ? undefined
      : (code) => insertAfter({ ...span, endColumn: span.endColumn + length }, ` ${code}`);
  };
  const atStart = ({ span }: Block): Site['add'] | undefined =>
    excerpts.of({ ...span, endLine: span.line, endColumn: span.column + 1 }) === '{'
      ? (code) => insertBefore({ ...span, column: span.column + 1 }, ` ${code}`)
      : undefined;

  function declared(statement: Statement, place: Site['place'], add: () => Site['add'] | undefined): void {
    if (statement.kind === 'group') for (const part of statement.body) declared(part, place, add);
    if (statement.kind === 'bindings')
      for (const { name, span } of statement.names) note(span, { name, place, isType: false, isSet: true }, add());
    if ((statement.kind !== 'variable' && statement.kind !== 'alias') || statement.template) return;
    const isType = statement.kind === 'alias';
    const specifiers = isType ? [] : statement.specifiers;
    const isOutOfReach = place !== 'local' && specifiers.some((word) => word === 'extern' || word.startsWith('__'));
    if (isOutOfReach || (place === 'member' && !isType && !specifiers.includes('constexpr'))) return;
    const isSet = isType || statement.init !== undefined || statement.type.kind === 'array';
    note(statement.nameSpan, { name: statement.name, place, isType, isSet }, add());
  }

  function inList(statements: readonly Statement[], place: Site['place']): void {
    for (const statement of statements) {
      const isWrapped = place === 'global' && wrapped.includes(statement);
      declared(statement, isWrapped ? 'local' : place, () => afterStatement(statement.span));
      if (place === 'local') continue;
      if (statement.kind === 'namespace') inList(statement.body, place);
      // A class inside a function can have no static member, and so is left out.
      if (statement.kind === 'struct' && statement.name !== undefined) inList(statement.members ?? [], 'member');
    }
  }

  inList(body, 'global');
  walk(body, (node) => {
    if (node.kind === 'block') inList(node.body, 'local');
    else if (node.kind === 'switch') for (const section of node.sections) inList(section.body, 'local');
    else if (node.kind === 'function' && node.body) {
      for (const { name, span, pack } of node.params)
        if (name !== undefined && !pack)
          note(span, { name, place: 'local', isType: false, isSet: true }, atStart(node.body));
    } else if (node.kind === 'loop' && node.init && node.body.kind === 'block') {
      const add = atStart(node.body);
      declared(node.init, 'local', () => add);
    }
  });
  return sites;
}
