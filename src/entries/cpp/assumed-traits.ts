import { assumeElementType, assumeInteger } from '../../languages/cpp/compile/assumption.ts';
import type { Context } from '../../languages/cpp/compile/context.ts';
import { topLevel } from './entry.ts';
import type { Statement, StructDecl } from '../../languages/cpp/syntax/ast.ts';
import { plainName, walk } from '../../languages/cpp/syntax/walk.ts';

/** The share of the members asked for that a class must declare itself. Its bases may have the rest. */
const ENOUGH = 0.75;
const FEWEST_MEMBERS = 3;
/** A name this long tells a class by itself. */
const LONG_NAME = 12;

function spelled(cx: Context, { name, template }: StructDecl, namespaces: readonly string[]): string | undefined {
  const args = template
    ?.filter(({ fallback, pack }) => !fallback && !pack)
    .map(({ name = '', type }) => {
      if (type?.kind === 'fundamental' && type.name === 'bool') return 'false';
      return (type ? assumeInteger : assumeElementType)(cx.inputs.clues(name));
    });
  return args?.includes(undefined)
    ? undefined
    : [...namespaces, name].join('::') + (args ? `<${args.join(', ')}>` : '');
}

/** For a template parameter used as `Traits::X`: the class of the text that has those members, with assumed arguments. */
export function assumeTraits(cx: Context, parameter: string, user: Statement): string | undefined {
  const asked = new Set<string>();
  walk(user, (node) => void (node.kind === 'name' && plainName(node.scope) === parameter && asked.add(node.name)));
  if (asked.size < FEWEST_MEMBERS && [...asked].every(({ length }) => length < LONG_NAME)) return undefined;
  const fits = topLevel(cx.unit.body).flatMap(({ statement, namespaces }) => {
    if (statement.kind !== 'struct' || statement === user || statement.specializes || !statement.members) return [];
    const has = topLevel(statement.members).filter(({ statement: own }) => 'name' in own && asked.has(own.name ?? ''));
    const text = has.length >= ENOUGH * asked.size ? spelled(cx, statement, namespaces) : undefined;
    return text === undefined ? [] : [{ text, count: has.length }];
  });
  return fits.sort((a, b) => b.count - a.count).at(0)?.text;
}
