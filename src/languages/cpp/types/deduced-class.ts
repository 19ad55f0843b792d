import { asType } from '../../../cute/builtin.ts';
import { load } from '../../../machine/memory.ts';
import { Unsupported } from '../../../machine/signals.ts';
import { ArrayType, type Type, sameType } from '../../../machine/type.ts';
import type { Result, Value } from '../../../machine/value.ts';
import type { FunctionDecl } from '../syntax/ast.ts';
import { type Expr } from '../syntax/ast.ts';
import { guideName } from '../syntax/declaration.ts';
import { plainName } from '../syntax/walk.ts';
import type { TypeContext } from './context.ts';
import { Deduction } from './deduction.ts';
import { recordOf } from './member-lookup.ts';
import { type Match, findMatch } from './overload.ts';
import { flattened, isField } from './placement.ts';
import { Overloads, Pack, type Scope, type Template } from './scope.ts';
import { instantiate } from './template.ts';
import { decayed, evaluateType, expressionType } from './type-expression.ts';

function fromScope(cx: TypeContext, template: Template, scope: Scope): Type {
  const params = template.decl.template ?? [];
  const found = params.map(({ name }) => scope.names.get(name ?? '') as Value | undefined);
  const known = (found.includes(undefined) ? found.slice(0, found.indexOf(undefined)) : found) as Value[];
  if (known.length < params.length && template.decl.kind === 'alias')
    throw new Unsupported(`the template arguments of \`${template.name}\` are not deduced here`);
  const args = known.flatMap((arg) => (arg instanceof Pack ? (arg.items as readonly Value[]) : [arg]));
  return asType(load(cx.m, instantiate(cx, template, args)));
}

/** The instance of a class template that a deduction guide, a constructor or else the fields call for. */
export function deduceRecord(cx: TypeContext, template: Template, args: readonly Result[]): Type {
  const { decl, scope } = template;
  const copied = args.length === 1 ? recordOf(args[0]) : undefined;
  if (copied?.template === template) return copied;
  const types = args.map((arg) => expressionType(cx, arg));
  const guides = scope.names.get(guideName(template.name));
  const guide = guides instanceof Overloads ? findMatch(cx, guides, args) : undefined;
  // A constructor deduces the arguments' own types, so it beats a guide that converts them.
  const converts = ({ decl: { params }, scope: own }: Match): boolean =>
    params.some(({ type }, i) => i < args.length && !sameType(decayed(evaluateType(cx, type, own)), decayed(types[i])));
  if (guide?.decl.returns && (guide.decl.template || !converts(guide)))
    return evaluateType(cx, guide.decl.returns, guide.scope);
  const members = decl.kind === 'struct' ? flattened(decl.members) : [];
  const constructors = members.filter(
    (member): member is FunctionDecl =>
      member.kind === 'function' && member.name === 'constructor' && member.params.length > 0,
  );
  const takesAll = ({ params }: FunctionDecl): boolean =>
    params.at(-1)?.pack ||
    (params.length >= args.length && params.slice(args.length).every(({ fallback }) => fallback));
  const spelledOut = (type: Expr): Expr => {
    if (type.kind === 'const' || type.kind === 'reference' || type.kind === 'pointer')
      return { ...type, of: spelledOut(type.of) };
    const alias = members.find((member) => member.kind === 'alias' && member.name === plainName(type));
    return alias?.kind === 'alias' ? alias.type : type;
  };
  // A constructor's parameters may name members of the class, so they are only laid over the arguments.
  const attempts = [...constructors.filter(takesAll).map(({ params }) => params), members.filter(isField)].map(
    (patterns) => {
      const deduction = new Deduction(cx, decl.template ?? [], scope, true);
      const isArray = patterns.length === 1 && patterns[0].type.kind === 'array' && args.length > 0;
      const fits = isArray
        ? deduction.unify(patterns[0].type, new ArrayType(decayed(types[0]), types.length))
        : patterns.every((pattern, i) =>
            'pack' in pattern && pattern.pack
              ? deduction.unifyPack(pattern.type, types.slice(i), true)
              : i >= types.length || deduction.unifyArgument(spelledOut(pattern.type), types[i]),
          );
      return { scope: deduction.scope, found: fits ? deduction.scope.names.values().length : -1 };
    },
  );
  return fromScope(cx, template, attempts.reduce((best, each) => (each.found > best.found ? each : best)).scope);
}
