import { CuteError } from '../../../algebra/error.ts';
import { count } from '../../../algebra/format.ts';
import { UnknownOperand } from '../../../machine/signals.ts';
import {
  FunctionType,
  type Type,
  VOID,
  identityOf,
  isConstType,
  referenceOf,
  sameType,
  unqualified,
} from '../../../machine/type.ts';
import { Cell, NOTHING, type Result, Unknown, type Value, isRef } from '../../../machine/value.ts';
import { isExpiring, isReadOnly, requalified } from '../../../machine/view.ts';
import { type Expr, type FunctionDecl, PRELUDE_FILE } from '../syntax/ast.ts';
import { bareType, mentionedNames, perNode, walk } from '../syntax/walk.ts';
import { satisfied, standIn } from './constraint.ts';
import type { TypeContext } from './context.ts';
import { ELLIPSIS, ILL_FORMED, NONE, bindingCost, rankOf } from './conversion-rank.ts';
import { Deduction } from './deduction.ts';
import { type Patterns, compareSpecialty } from './ordering.ts';
import { expansions } from './pack.ts';
import { type Candidate, InitList, Overloads, Pack, Scope, argumentKey, argumentsKey } from './scope.ts';
import { sameArgument, trial } from './template.ts';
import { asParameter, decayed, declaredType, deducedPart, expressionType, typeOfResult } from './type-expression.ts';

/** A function, and a scope that holds its template arguments. There is one for each instance. */
export type Match = Candidate;

/** The parameters whose types name earlier ones. Those are worked out in each call. */
const namesParameters = perNode(({ params, returns }: FunctionDecl): ReadonlySet<Expr> => {
  const dependent = (type: Expr): boolean => params.some(({ name = '' }) => mentionedNames(type).has(name));
  return new Set([...params.map(({ type }) => type), ...(returns ? [returns] : [])].filter(dependent));
});

const signatures = perNode((_match: Match) => new Map<Expr, readonly Type[]>());

/** The type of a parameter or of the result; for a pack, one for each element. `scope` holds the parameters so far. */
export function signatureTypes(
  cx: TypeContext,
  match: Match,
  type: Expr,
  isPack: boolean,
  scope: Scope,
): readonly Type[] {
  const known = signatures(match);
  let types = known.get(type);
  if (types) return types;
  const isOwn = namesParameters(match.decl).has(type);
  const where = isOwn ? scope : match.scope;
  types = (isPack ? expansions(type, where) : [where]).map((each) => declaredType(cx, type, each));
  if (!isOwn && !types.some((each) => unqualified(each) instanceof Unknown)) known.set(type, types);
  return types;
}

/** The type of the one function that a value names, if it names one. */
export function functionTypeOf(cx: TypeContext, value: Value): FunctionType | undefined {
  if (!(value instanceof Overloads) || value.candidates.length !== 1) return undefined;
  return trial(cx, () => {
    const [{ decl, scope: outer }] = value.candidates;
    const deduction = new Deduction(cx, decl.template ?? [], outer);
    if (!deduction.supply(value.templateArgs) || deduction.finish()) return undefined;
    const match = { decl, scope: deduction.scope };
    const params = decl.params.flatMap(({ type, pack }) => signatureTypes(cx, match, type, pack, match.scope));
    return new FunctionType(decl.returns ? declaredType(cx, decl.returns, match.scope) : VOID, params.map(asParameter));
  });
}

function arityProblem({ params, variadic }: FunctionDecl, given: number): string | undefined {
  const least = params.filter((param) => !param.fallback && !param.pack).length;
  const most = variadic || params.some((param) => param.pack) ? Infinity : params.length;
  return given >= least && given <= most
    ? undefined
    : `it takes ${least === most ? '' : 'at least '}${count(least, 'argument')}, and got ${given}`;
}

const instances = perNode((_candidate: Candidate) => new Map<string, Match>());

interface Call {
  readonly set: Overloads;
  readonly args: readonly Result[];
  /** With their value categories. */
  readonly types: readonly Type[];
  /** Set if something that rules a template out could not be worked out. */
  doubt?: Unknown;
}

/** Throws a CuteError that says why the function does not take these arguments. */
function deduce(cx: TypeContext, candidate: Candidate, call: Call): Match {
  const { decl, scope } = candidate;
  const { set, args, types } = call;
  const problem = arityProblem(decl, types.length);
  if (problem) throw new CuteError(problem);
  // The built-in headers take `auto` where the real ones have a template, whose arguments then mean nothing.
  if (!decl.template?.length && (set.templateArgs.length === 0 || decl.template)) return candidate;
  const deduction = new Deduction(cx, decl.template ?? [], scope, true);
  if (!deduction.supply(set.templateArgs))
    throw new CuteError(
      `it takes ${count(decl.template?.length ?? 0, 'template argument')}, and got ${set.templateArgs.length}`,
    );
  decl.params.forEach(({ type, pack }, i) => {
    const list = args[i];
    const fits = pack
      ? i < decl.params.length - 1 || deduction.unifyPack(type, types.slice(i), true)
      : list instanceof InitList
        ? deduction.unifyList(
            type,
            list.items.map((item) => typeOfResult(cx, item)),
          )
        : i >= types.length || deduction.unifyArgument(type, types[i]);
    if (fits) return;
    throw new CuteError(
      `argument ${i + 1} has the type ${unqualified(types[i]).name}, which does not fit \`${cx.textOf(type.span)}\``,
    );
  });
  const missing = deduction.finish();
  if (missing) throw new CuteError(`the template argument \`${missing.name ?? ''}\` is neither given nor deduced`);
  call.doubt ??= deduction.doubt;
  const values = (decl.template ?? []).map(({ name = '' }) => (deduction.scope.names.get(name) ?? NOTHING) as Value);
  const match = { decl, scope: deduction.scope };
  const key = values.map((value) => argumentKey(value, true)).join(';');
  if (values.some((value) => value instanceof Unknown)) return match;
  const known = instances(candidate);
  return known.get(key) ?? (known.set(key, match), match);
}

/** A return type that only names a template's arguments, or a class, can always be formed. */
const mayFail = perNode((returns: Expr): boolean => {
  let found = false;
  walk(
    returns,
    (node) => void (found ||= node.kind === 'decltype' || (node.kind === 'name' && (!!node.args || !!node.scope))),
  );
  return found;
});

interface Viable {
  readonly candidate: Candidate;
  readonly match: Match;
  /** For the object of a method, and then for each argument. */
  readonly ranks: readonly number[];
  readonly bindings: readonly (number | undefined)[];
}

/** How the object of a call fits a method: its rank, and what binding it costs. */
function objectFit(
  { specifiers, qualifiers = [], span, name }: FunctionDecl,
  self: Result | undefined,
): [number, number | undefined] {
  if (self === undefined || specifiers.includes('static') || name === 'constructor' || name === 'destructor')
    return [0, undefined];
  const [isConst, isLvalue] = [qualifiers.includes('const'), isRef(self) && !isExpiring(self)];
  const refused = isLvalue ? qualifiers.includes('&&') : qualifiers.includes('&') && !isConst;
  // The built-in headers leave out the const twins of their methods.
  if (isReadOnly(self) && !isConst) return span.file === PRELUDE_FILE ? [0, 3] : [ILL_FORMED, undefined];
  return [refused ? ILL_FORMED : 0, Number(isConst && !isReadOnly(self))];
}

const needsParameters = (decl: FunctionDecl): boolean => !!decl.constraints || namesParameters(decl).size > 0;

/** A variable that stands for a parameter while the rest of the signature is worked out. */
function parameterFor(cx: TypeContext, type: Type, arg: Result): Result {
  const own = referenceOf(type) ? type : decayed(type);
  if (!deducedPart(type) && !sameType(unqualified(own), typeOfResult(cx, arg))) return standIn(cx, own);
  return requalified(isRef(arg) ? arg : new Cell('', arg, cx.m.mask.count), isConstType(type));
}

function viable(cx: TypeContext, candidate: Candidate, call: Call, mayConvert: boolean): Viable | undefined {
  const { args, types } = call;
  const match = deduce(cx, candidate, call);
  const { decl } = match;
  const scope = new Scope(match.scope);
  const [objectRank, objectBinding] = objectFit(decl, call.set.self);
  const [ranks, bindings] = [[objectRank], [objectBinding]];
  scope.self = call.set.self;
  for (const { name, type, pack } of decl.params) {
    const at = ranks.length - 1;
    const own = signatureTypes(cx, match, type, pack, scope);
    const taken = pack
      ? args.slice(at, bareType(type).kind === 'auto' ? undefined : at + own.length)
      : args.slice(at, at + 1);
    if (pack && taken.length < own.length && bareType(type).kind !== 'auto') return undefined;
    for (const [i, arg] of taken.entries()) {
      const param = own[Math.min(i, own.length - 1)];
      const rank = rankOf(cx, param, arg, mayConvert, types[at + i]);
      if (rank === NONE) return undefined;
      // A reference in a built-in header may stand for its const twin too.
      const isTwin = rank >= ILL_FORMED && decl.span.file === PRELUDE_FILE && referenceOf(param) === '&';
      ranks.push(isTwin ? (rank - ILL_FORMED) * 10 : rank);
      bindings.push(bindingCost(param, types[at + i]));
    }
    if (!needsParameters(decl)) continue;
    const named = taken.map((arg, i) => parameterFor(cx, own[Math.min(i, own.length - 1)], arg));
    if (name !== undefined) scope.with(name, pack ? new Pack(named) : (named[0] ?? new Unknown('it is left out')));
  }
  if (ranks.length <= args.length && !decl.variadic) return undefined;
  while (ranks.length <= args.length) ranks.push(ELLIPSIS);
  const holds = satisfied(cx, decl.constraints, scope);
  if (holds instanceof Unknown) call.doubt ??= holds;
  if (decl.returns && isTemplate(decl) && mayFail(decl.returns)) signatureTypes(cx, match, decl.returns, false, scope);
  return holds ? { candidate, match, ranks, bindings } : undefined;
}

const isTemplate = perNode(
  ({ template, params }: FunctionDecl): boolean =>
    !!template?.length || params.some(({ type }) => bareType(type).kind === 'auto'),
);

function patternsOf({ decl, scope }: Candidate, given: number): Patterns {
  const patterns = decl.params
    .filter(({ pack }, i) => pack || i < given)
    .map(({ type, pack }): Expr =>
      pack ? { kind: 'expand', span: type.span, pattern: bareType(type) } : bareType(type),
    );
  return { params: decl.template ?? [], patterns, constraints: decl.constraints, scope };
}

const total = (numbers: readonly (number | undefined)[]): number =>
  numbers.reduce<number>((sum, n) => sum + (n ?? 0), 0);

/** Positive if the compiler prefers `a`. Where it would find the call ambiguous, the nearer fit is taken. */
function compare(cx: TypeContext, a: Viable, b: Viable): number {
  const signs = a.ranks.map((rank, i) => {
    const [mine, theirs] = [a.bindings[i], b.bindings[i]];
    return Math.sign(b.ranks[i] - rank || (mine === undefined || theirs === undefined ? 0 : theirs - mine));
  });
  const isWellFormed = ({ ranks }: Viable): number => Number(Math.max(...ranks) < ILL_FORMED);
  const constParameters = ({ match: { decl } }: Viable): number =>
    decl.params.filter(({ type }) => type.kind === 'reference' && !type.rvalue).length +
    decl.params.filter(({ type }) => type.kind === 'reference' && type.of.kind === 'const').length;
  const given = a.ranks.length - 1;
  return (
    isWellFormed(a) - isWellFormed(b) ||
    (signs.includes(1) && signs.includes(-1) ? total(b.ranks) - total(a.ranks) : total(signs)) ||
    Number(isTemplate(b.match.decl)) - Number(isTemplate(a.match.decl)) ||
    compareSpecialty(cx, patternsOf(a.candidate, given), patternsOf(b.candidate, given)) ||
    constParameters(a) - constParameters(b) ||
    Number(!!a.match.decl.body) - Number(!!b.match.decl.body)
  );
}

const isSpecialization = ({ decl }: Candidate): boolean =>
  decl.template?.length === 0 || (!!decl.specializes && decl.name !== 'constructor');

/** An explicit specialization takes no part in the choice. It stands in for the instance that it spells. */
function specialized(cx: TypeContext, { candidates }: Overloads, match: Match): Match {
  const { decl, scope } = match;
  if (!decl.template?.length) return match;
  const args = decl.template.flatMap(({ name = '' }) => {
    const value = (scope.names.get(name) ?? NOTHING) as Value;
    return value instanceof Pack ? (value.items as readonly Value[]) : [value];
  });
  // A template argument that a specialization does not spell may follow from its result alone.
  const hasPlainResult = !!decl.returns && !namesParameters(decl).has(decl.returns);
  const signatureOf = (each: Match): Type[] => [
    ...each.decl.params.flatMap(({ type, pack }) => signatureTypes(cx, each, type, pack, each.scope).map(asParameter)),
    ...(hasPlainResult && each.decl.returns
      ? signatureTypes(cx, each, each.decl.returns, false, each.scope)
      : []
    ).filter((type) => !deducedPart(type)),
  ];
  const spells = (other: Candidate): boolean => {
    const spelled = cx.templateArgs(other.decl.specializes ?? [], other.scope);
    if (!spelled.every((arg, i) => i < args.length && sameArgument(arg, args[i]))) return false;
    const [ours, theirs] = [match, other].map(signatureOf);
    return ours.length === theirs.length && ours.every((type, i) => sameType(type, theirs[i]));
  };
  return candidates.findLast((other) => isSpecialization(other) && trial(cx, () => spells(other))) ?? match;
}

interface Resolution {
  readonly match?: Match;
  readonly isIllFormed?: boolean;
  readonly doubt?: Unknown;
}

function resolveAnew(cx: TypeContext, call: Call, mayConvert: boolean): Resolution {
  const { candidates } = call.set;
  const primaries = candidates.filter((candidate) => !isSpecialization(candidate));
  let best: Viable | undefined;
  for (const candidate of primaries.length > 0 ? primaries : candidates) {
    if (arityProblem(candidate.decl, call.args.length)) continue;
    const own: Call = { ...call };
    const found = trial(cx, () => viable(cx, candidate, own, mayConvert));
    if (found && own.doubt && primaries.length > 1) call.doubt ??= own.doubt;
    else if (found && (!best || compare(cx, found, best) > 0)) best = found;
  }
  if (!best) return { doubt: call.doubt };
  return { match: specialized(cx, call.set, best.match), isIllFormed: Math.max(...best.ranks) >= ILL_FORMED };
}

const resolutions = perNode((_candidates: readonly Candidate[]) => new Map<string, Resolution>());

/** What a call resolves to depends on the types and the value categories of its arguments alone. */
function resolve(cx: TypeContext, set: Overloads, args: readonly Result[], mayConvert: boolean): Resolution {
  const { self, templateArgs } = set;
  const types = args.map((arg) => expressionType(cx, arg));
  let key = self === undefined ? '' : `${isReadOnly(self)}${isRef(self) && !isExpiring(self)}`;
  if (templateArgs.length > 0) key += argumentsKey(templateArgs, true);
  let isKept = mayConvert && !templateArgs.some((arg) => arg instanceof Unknown);
  for (const [i, type] of types.entries()) {
    isKept &&= !(args[i] instanceof InitList) && !(unqualified(type) instanceof Unknown);
    key += `;${identityOf(type)}`;
  }
  const known = resolutions(set.candidates);
  let found = isKept ? known.get(key) : undefined;
  if (!found) {
    const { span } = cx.m;
    found = resolveAnew(cx, { set, args, types }, mayConvert);
    cx.m.span = span;
    if (isKept) known.set(key, found);
  }
  return found;
}

/** The best of the functions that take these arguments, as the compiler would pick it. */
export function findMatch(
  cx: TypeContext,
  set: Overloads,
  args: readonly Result[],
  isStandard = false,
): Match | undefined {
  const { match, isIllFormed } = resolve(cx, set, args, !isStandard);
  return isIllFormed && cx.m.trials > 0 ? undefined : match;
}

/** With one function there is nothing to choose, and its own complaint is the better message. */
export function requireMatch(cx: TypeContext, set: Overloads, args: readonly Result[]): Match {
  const { match, isIllFormed, doubt } = resolve(cx, set, args, true);
  const isTried = cx.m.trials > 0;
  if (match && !(isIllFormed && isTried)) return match;
  if (doubt) throw new UnknownOperand(doubt.cause);
  const types = args.map((arg) => expressionType(cx, arg));
  const [only] = set.candidates;
  if (set.candidates.length === 1 && !isTried) {
    const { span } = cx.m;
    try {
      const deduced = deduce(cx, only, { set, args, types });
      if (!only.decl.constraints) return deduced;
      throw new CuteError('its constraints are not satisfied');
    } finally {
      cx.m.span = span;
    }
  }
  const names = types.map((type) => unqualified(type).name).join(', ');
  throw new CuteError(`none of its ${set.candidates.length} overloads takes (${names})`);
}

const unions = perNode((_first: readonly Candidate[]) => new WeakMap<readonly Candidate[], readonly Candidate[]>());

/** The functions of both sets. The list is the same each time, so that what it resolved to is remembered. */
export function joined(first: Overloads, second: Overloads): Overloads {
  const known = unions(first.candidates);
  const all = known.get(second.candidates) ?? [...new Set([...first.candidates, ...second.candidates])];
  known.set(second.candidates, all);
  return all.length === first.candidates.length
    ? first
    : new Overloads(first.name, all, first.templateArgs, first.self);
}
