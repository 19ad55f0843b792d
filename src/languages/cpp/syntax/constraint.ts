import type { Expr, Name, Param, Requires, TemplateParam } from './ast.ts';
import type { Cursor } from './cursor.ts';
import { expression } from './expression.ts';
import { parameters } from './function.ts';
import { plainName, qualifiedName, startsName } from './name.ts';
import { primary } from './primary.ts';
import { newScope } from './scope.ts';
import { typeId, typeOrExpression } from './type.ts';
import { bareType } from './walk.ts';

// C++20's constraints, each brought to the form of a condition.

/** `Concept<args>` said of a type is `Concept<type, args>`. */
const appliedTo = (concept: Name, type: Expr): Expr => ({ ...concept, args: [type, ...(concept.args ?? [])] });

function chain(p: Cursor, op: '&&' | '||', operand: () => Expr): Expr {
  const start = p.at;
  let left = operand();
  while (p.accept(op)) {
    const right = operand();
    left = { kind: 'binary', span: p.spanFrom(start), op, left, right };
  }
  return left;
}

/** The condition of a `requires` clause, if there is one. */
export function requiresClause(p: Cursor): Expr[] {
  const operand = (): Expr => (startsName(p) ? qualifiedName(p, 'certain').node : primary(p));
  return p.accept('requires') ? [chain(p, '||', () => chain(p, '&&', operand))] : [];
}

function ofEach(condition: Expr, pack: boolean): Expr {
  return pack ? { kind: 'fold', span: condition.span, op: '&&', side: 'right', pattern: condition } : condition;
}

/** After the `>` of a template's parameters. */
export function headConstraints(p: Cursor, params: readonly TemplateParam[]): Expr[] {
  const introduced = params.flatMap(({ concept, name = '', span, pack }) =>
    concept ? [ofEach(appliedTo(concept, { kind: 'name', span, name }), pack)] : [],
  );
  return [...introduced, ...requiresClause(p)];
}

/** What `Concept auto x` asks of each such parameter. */
export function parameterConstraints(params: readonly Param[]): Expr[] {
  return params.flatMap(({ type, name, span, pack }) => {
    const bare = bareType(type);
    if (bare.kind !== 'auto' || !bare.concept || name === undefined) return [];
    const declared: Expr = { kind: 'decltype', span, operand: { kind: 'name', span, name } };
    return [
      ofEach(
        appliedTo(bare.concept, {
          kind: 'name',
          span,
          name: 'remove_cvref_t',
          scope: { kind: 'name', span, name: 'std' },
          args: [declared],
        }),
        pack,
      ),
    ];
  });
}

function requirement(p: Cursor): Requires['requirements'][number] {
  if (p.accept('requires')) return { holds: expression(p) };
  if (p.is('typename')) return { formed: p.attempt(() => [typeId(p)].find(() => p.is(';'))) ?? expression(p) };
  if (!p.accept('{')) return { formed: typeOrExpression(p) };
  const formed = expression(p);
  p.expect('}');
  p.accept('noexcept');
  if (!p.accept('->')) return { formed };
  const type: Expr = { kind: 'decltype', span: formed.span, operand: formed, parenthesized: true };
  return { formed, holds: appliedTo(plainName(p).node, type) };
}

export function requiresExpression(p: Cursor): Requires {
  const start = p.at;
  p.expect('requires');
  return p.within(newScope('block', p.scope), () => {
    const params = p.is('(') ? parameters(p).params : [];
    const requirements: Requires['requirements'][number][] = [];
    p.expect('{');
    while (!p.accept('}')) {
      requirements.push(p.nested('none', requirement));
      p.expect(';');
    }
    return { kind: 'requires', span: p.spanFrom(start), params, requirements };
  });
}
