import type { Expr, TemplateParam } from '../syntax/ast.ts';
import { mentionedNames, plainName, shapeOf, walk } from '../syntax/walk.ts';
import { strictness } from './constraint.ts';
import type { TypeContext } from './context.ts';
import type { Scope } from './scope.ts';

// Partial ordering. Both templates are known to fit the same arguments, so their patterns can be compared as they are
// written: where neither holds a parameter, they name the same type.

export interface Patterns {
  readonly params: readonly TemplateParam[];
  readonly patterns: readonly Expr[];
  readonly constraints?: readonly Expr[];
  readonly scope: Scope;
}

const namesOf = ({ params }: Patterns): ReadonlySet<string | undefined> => new Set(params.map(({ name }) => name));

/** Whether all that fits `special` also fits `general`. */
function covers(general: Patterns, special: Patterns): boolean {
  const [open, theirs] = [namesOf(general), namesOf(special)];
  const bound = new Map<string, string>();
  const depends = (node: Expr, names: typeof open): boolean => {
    let found = false;
    walk(node, (inner) => void (found ||= inner.kind === 'auto' || (inner.kind === 'name' && names.has(inner.name))));
    return found;
  };
  const isParameter = (node: Expr): boolean => node.kind === 'auto' || theirs.has(plainName(node) ?? '');

  function one(pattern: Expr, other: Expr): boolean {
    if (pattern.kind === 'auto') return true;
    if (!depends(pattern, open)) return !isParameter(other);
    const name = plainName(pattern);
    if (name !== undefined) {
      if (!bound.has(name)) bound.set(name, shapeOf(other));
      return bound.get(name) === shapeOf(other) || !depends(other, theirs);
    }
    const deduces = 'of' in pattern || (pattern.kind === 'name' && !(pattern.scope && depends(pattern.scope, open)));
    if (!deduces || !depends(other, theirs)) return true;
    if ('of' in pattern) return pattern.kind === other.kind && 'of' in other && one(pattern.of, other.of);
    if (other.kind !== 'name' || !other.args) return !isParameter(other);
    if (open.has(pattern.name) || pattern.name === other.name) return each(pattern.args ?? [], other.args);
    return !theirs.has(other.name);
  }

  function each(patterns: readonly Expr[], others: readonly Expr[]): boolean {
    return others.every((other, i) => {
      const pattern = patterns[Math.min(i, patterns.length - 1)];
      if (pattern?.kind !== 'expand') return i >= patterns.length || (other.kind !== 'expand' && one(pattern, other));
      for (const name of mentionedNames(pattern)) bound.delete(name);
      return one(pattern.pattern, other.kind === 'expand' ? other.pattern : other);
    });
  }

  return each(general.patterns, special.patterns);
}

/** How much of the patterns is spelled out, for the templates that neither covers the other. */
function detail({ patterns, params }: Patterns): number {
  const open = new Set(params.map((param) => param.name));
  // A pack is less specific than any list, and the more so the earlier it starts.
  let score = params.some((param) => param.pack) ? -0.5 / Math.max(1, patterns.length) : 0;
  walk(patterns, (node) => {
    const isOpen = node.kind === 'name' && open.delete(node.name);
    if (!isOpen && !['const', 'reference', 'expand', 'auto'].includes(node.kind)) score++;
  });
  return score;
}

/** Positive if the compiler prefers `a`. */
export function compareSpecialty(cx: TypeContext, a: Patterns, b: Patterns): number {
  return (
    Number(covers(b, a)) - Number(covers(a, b)) ||
    strictness(cx, a.constraints, a.scope) - strictness(cx, b.constraints, b.scope) ||
    detail(a) - detail(b)
  );
}
