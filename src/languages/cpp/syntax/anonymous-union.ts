import type { Expr, Specifier, Statement, StructDecl, VariableDecl } from './ast.ts';
import type { Cursor } from './cursor.ts';
import { variable } from './scope.ts';

function fieldsOf(members: readonly Statement[]): VariableDecl[] {
  return members.flatMap((member) => {
    if (member.kind === 'group') return fieldsOf(member.body);
    if (member.kind === 'struct' && member.name === undefined) return fieldsOf(member.members ?? []);
    return member.kind === 'variable' ? [member] : [];
  });
}

/** Outside a class, `union { int a; float b; };` is an unnamed variable, and a reference to each of its members. */
export function anonymousUnion(p: Cursor, union: StructDecl, specifiers: readonly Specifier[]): Statement[] {
  const { span, nameSpan, members = [] } = union;
  const [typeName, name] = [`(unnamed union ${p.at})`, `(union on line ${span.line}, ${p.at})`];
  const object: Expr = { kind: 'name', span, name };
  const references = fieldsOf(members).map((field): VariableDecl => {
    p.declare(field.name, variable);
    return {
      kind: 'variable',
      span: field.span,
      name: field.name,
      nameSpan: field.nameSpan,
      type: { kind: 'reference', span: field.span, of: { kind: 'auto', span: field.span }, rvalue: false },
      specifiers: [],
      init: { style: 'equals', args: [{ kind: 'member', span: field.span, object, name: field.name, arrow: false }] },
    };
  });
  const type: Expr = { kind: 'name', span, name: typeName };
  return [{ ...union, name: typeName }, { kind: 'variable', span, name, nameSpan, type, specifiers }, ...references];
}
