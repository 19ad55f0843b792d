import type { Expr, Name } from './ast.ts';
import type { Cursor } from './cursor.ts';
import { expression } from './expression.ts';
import { parameters } from './function.ts';
import { plainName } from './name.ts';
import { type Scope, newScope } from './scope.ts';
import { cover, words } from './token.ts';
import { guessBaseType } from './type.ts';

export interface Declarator {
  readonly type: Expr;
  readonly name?: Name;
  /** The members of the `S` in `S::f`, where they are known. */
  readonly ownerScope?: Scope;
  readonly pack: boolean;
}

type Naming = 'required' | 'optional' | 'none';

const parameterEnds = words(', ) ... = [');

function isPointerOperator(text: string): boolean {
  return text === '*' || text === '&' || text === '&&';
}

function atMemberPointer(p: Cursor, offset: number): boolean {
  return p.peek(offset + 1).text === '::' && p.peek(offset + 2).text === '*';
}

export function pointers(p: Cursor, base: Expr, start: number): Expr {
  for (let of = base; ;) {
    if (atMemberPointer(p, 0)) p.moveTo(p.at + 2);
    const { text } = p.token;
    if (!isPointerOperator(text) && text !== 'const') return of;
    p.take();
    const span = p.spanFrom(start);
    if (text === '&' || text === '&&') of = { kind: 'reference', span, of, rvalue: text === '&&' };
    else of = { kind: text === '*' ? 'pointer' : 'const', span, of };
  }
}

/** At the `(` of `(*p)[4]` or `(&f)(int)`. */
export function opensInnerDeclarator(p: Cursor): boolean {
  if (!p.is('(') || !(isPointerOperator(p.peek().text) || atMemberPointer(p, 1))) return false;
  const after = p.afterGroup(p.at)?.text;
  return after === '[' || after === '(' || p.peek(2).text === ')' || p.peek(-1).text === 'auto';
}

function arrays(p: Cursor, element: Expr, start: number): Expr {
  if (!p.is('[')) return element;
  const lengths: (Expr | undefined)[] = [];
  while (p.accept('[')) {
    lengths.push(p.is(']') ? undefined : p.nested('none', expression));
    p.expect(']');
  }
  const span = p.spanFrom(start);
  return lengths.reduceRight<Expr>((of, length) => ({ kind: 'array', span, of, ...(length && { length }) }), element);
}

/** At a parameter list that only makes a type. */
export function functionType(p: Cursor, returns: Expr, start: number): Expr {
  const { params } = p.within(newScope('block', p.scope), () => parameters(p));
  while (p.accept('const') || p.accept('noexcept'));
  const types = params.map(({ type, pack }): Expr =>
    pack ? { kind: 'expand', span: type.span, pattern: type } : type,
  );
  return { kind: 'functionType', span: p.spanFrom(start), returns, params: types };
}

/** At the `(` of `T (&x) = y`, whose brackets change nothing. */
export function opensIdleBrackets(p: Cursor): boolean {
  const isPlain = isPointerOperator(p.peek().text) && p.peek(2).kind === 'identifier' && p.peek(3).text === ')';
  return p.is('(') && isPlain && p.peek(4).text === '=';
}

/** What follows the brackets applies first, so it is read first. */
function innerDeclarator(p: Cursor, outer: Expr, start: number, naming: Naming): Declarator {
  const inside = p.at + 1;
  p.skipGroup();
  const type = p.is('(') ? functionType(p, outer, start) : arrays(p, outer, start);
  const end = p.at;
  p.moveTo(inside);
  const inner = p.nested('none', () => declarator(p, type, start, naming));
  p.expect(')');
  p.moveTo(end);
  return inner;
}

/** Stops before a `(` after the name, which may open parameters or an initialiser. */
export function declarator(p: Cursor, base: Expr, start: number, naming: Naming): Declarator {
  const type = pointers(p, base, start);
  if (opensInnerDeclarator(p) || opensIdleBrackets(p)) return innerDeclarator(p, type, start, naming);
  const pack = naming === 'optional' && p.accept('...');
  if (naming === 'required') {
    const { node, ownerScope } = plainName(p);
    return { type: arrays(p, type, start), name: node, ownerScope, pack };
  }
  const named = naming === 'optional' && p.atIdentifier();
  const name: Name | undefined = named ? { kind: 'name', span: cover(p.token), name: p.take().text } : undefined;
  return { type: arrays(p, type, start), name, pack };
}

/** At a `(`: whether its first item reads as a parameter and not as an argument. */
export function startsParameters(p: Cursor): boolean {
  return p.lookahead(() => {
    p.take();
    if (p.is('...')) return true;
    const base = guessBaseType(p);
    if (!base) return false;
    const operatorAt = p.at;
    pointers(p, base.type, operatorAt);
    if (p.at === operatorAt) {
      return p.atIdentifier() || (base.sure && (parameterEnds.has(p.token.text) || opensInnerDeclarator(p)));
    }
    if (!p.atIdentifier()) return parameterEnds.has(p.token.text);
    // `Foo* p` and `Foo *p` declare, where `M * N` and `M*N` multiply.
    const lopsided = p.tokens[operatorAt].spaced !== p.token.spaced;
    return (base.sure || lopsided) && parameterEnds.has(p.peek().text);
  });
}
