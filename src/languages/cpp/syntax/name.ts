import type { Expr, Name } from './ast.ts';
import type { Cursor } from './cursor.ts';
import { operatorAt, tokensIn } from './operators.ts';
import type { OpenName } from './outer-names.ts';
import { find, findMember, type Meaning, type Scope } from './scope.ts';
import { argumentsAfterName, type Reading } from './template-arguments.ts';
import { typeOrExpression } from './type.ts';

export interface Named {
  /** A name, or a decltype with no `::` after it. */
  readonly node: Expr;
  readonly meaning?: Meaning;
  readonly ownerScope?: Scope;
}

const libraryNamespace: Meaning = { kind: 'namespace' };
const libraryType: Meaning = { kind: 'type' };
const libraryTypeTemplate: Meaning = { kind: 'type', template: true };
const libraryConcept: Meaning = { kind: 'concept', template: true };
const libraryTemplate: Meaning = { kind: 'function', template: true };

function inLibrary(p: Cursor, name: string): Meaning | undefined {
  if (p.library.isConcept?.(name)) return libraryConcept;
  if (p.library.isType(name)) return p.library.isTemplate(name) ? libraryTypeTemplate : libraryType;
  return p.library.isTemplate(name) ? libraryTemplate : undefined;
}

export function meaningOf(p: Cursor, name: string): Meaning | undefined {
  return find(p.scope, name) ?? (name === 'cute' ? libraryNamespace : inLibrary(p, name));
}

function memberOf(p: Cursor, owner: Named, name: string): Meaning | undefined {
  const declared = owner.meaning?.members && findMember(owner.meaning.members, name);
  if (declared) return declared;
  if (owner.node.kind === 'name' && owner.node.name === 'cute') return inLibrary(p, name);
  return p.library.isConcept?.(name) ? libraryConcept : undefined;
}

export function startsName(p: Cursor): boolean {
  return p.atIdentifier() || p.is('::') || p.is('decltype');
}

/** After `operator`. A conversion's type is left unread. */
function operatorName(p: Cursor): string {
  if (p.token.kind === 'string') return `operator${p.take().text}${p.identifier().text}`;
  let op = operatorAt(p.tokens, p.at);
  if (op === '(' || op === '[') {
    p.take();
    p.expect(op === '(' ? ')' : ']');
    return op === '(' ? 'operator()' : 'operator[]';
  }
  if (op === 'new' || op === 'delete') {
    p.take();
    if (p.is('[')) {
      p.skipGroup();
      op += '[]';
    }
    return `operator ${op}`;
  }
  if (p.token.kind !== 'punctuator' || op === '::') return 'conversion';
  p.moveTo(p.at + tokensIn(op));
  return `operator${op}`;
}

/** An identifier, an operator's name, or a destructor's. */
export function unqualifiedName(p: Cursor): string {
  if (p.atIdentifier()) return p.take().text;
  if (p.accept('operator')) return operatorName(p);
  if (!p.accept('~')) p.expected('a name');
  p.identifier();
  return 'destructor';
}

function decltypeOperand(p: Cursor): Expr[] {
  p.expect('(');
  const operand = p.nested('none', (p) => typeOrExpression(p, true));
  p.expect(')');
  return [operand];
}

function decltype(p: Cursor): Named {
  const start = p.at;
  p.take();
  const parenthesized = p.peek().text === '(' && p.partner[p.at + 1] === p.partner[p.at] - 1;
  const [operand] = p.once(decltypeOperand);
  const span = p.spanFrom(start);
  const node: Expr =
    operand.kind === 'auto'
      ? { kind: 'auto', span, exact: true }
      : { kind: 'decltype', span, operand, ...(parenthesized && { parenthesized }) };
  return { node, meaning: libraryType };
}

export function qualifiedName(p: Cursor, reading: Reading): Named {
  const start = p.at;
  const global = p.accept('::');
  let owner = p.is('decltype') ? decltype(p) : undefined;
  for (;;) {
    if (owner) {
      if (!p.is('::') || p.peek().text === '*') return owner;
      p.take();
    }
    const marked = owner !== undefined && p.accept('template');
    const name = unqualifiedName(p);
    const meaning = owner ? memberOf(p, owner, name) : (global && findMember(p.root, name)) || meaningOf(p, name);
    if (meaning?.alias) meaning.alias.isUnused = false;
    const args = p.is('<') ? argumentsAfterName(p, marked ? 'certain' : reading, meaning, start) : undefined;
    const node: OpenName = { kind: 'name', span: p.spanFrom(start), name };
    if (owner) node.scope = owner.node;
    else if (global) node.global = true;
    else if (meaning && meaning.kind !== 'function') p.outerNames.used(node, p.scope, p.is('::'));
    if (args) node.args = args;
    owner = { node, meaning, ownerScope: owner?.meaning?.members };
    if (name === 'conversion' && p.peek(-1).text === 'operator') return owner;
  }
}

/** A name where a decltype alone will not do. */
export function plainName(p: Cursor): Named & { readonly node: Name } {
  const start = p.at;
  const { node, meaning, ownerScope } = qualifiedName(p, 'certain');
  return node.kind === 'name' ? { node, meaning, ownerScope } : p.fail('Expected a name, but found a decltype.', start);
}
