import { ULONG } from '../../../numerics/scalar-type.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { ArrayType, C_STRING, PointerType, ValueType, typeOf } from '../../../machine/type.ts';
import { Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import type { Context } from '../compile/context.ts';
import { evaluateNow } from '../compile/expression.ts';
import { LibraryTemplate } from '../builtins/library-template.ts';
import { libraryName } from '../builtins/names.ts';
import { findName } from '../compile/name.ts';
import { UserRecord } from './record.ts';
import { Pack, Scope, Template } from './scope.ts';
import type { Expr, Name, TemplateParam } from '../syntax/ast.ts';
import { argumentKey, asArgument } from './template.ts';
import { evaluateType } from './type-expression.ts';
import { mentionedNames, plainName, walk } from '../syntax/walk.ts';

/** How much of the patterns is spelled out. Of two templates that fit, the compiler takes the more specific. */
export function specificity(patterns: readonly Expr[], params: readonly TemplateParam[]): number {
  const open = new Set(params.map((param) => param.name));
  // A pack is less specific than any list, and the more so the earlier it starts.
  let score = params.some((param) => param.pack) ? -0.5 / Math.max(1, patterns.length) : 0;
  walk(patterns, (node) => {
    const isOpen = node.kind === 'name' && open.delete(node.name);
    if (!isOpen && !['const', 'reference', 'expand', 'auto'].includes(node.kind)) score++;
  });
  return score;
}

function ancestry(record: UserRecord): UserRecord[] {
  return [record, ...record.parents.flatMap(ancestry)];
}

/** Finds a template's arguments by laying its patterns over actual types. */
export class Deduction {
  /** Holds the arguments found so far. */
  readonly scope: Scope;
  private readonly open: Map<string, TemplateParam>;

  constructor(
    private readonly cx: Context,
    private readonly params: readonly TemplateParam[],
    outer: Scope,
  ) {
    this.scope = new Scope(outer);
    this.open = new Map(params.flatMap((param) => (param.name === undefined ? [] : [[param.name, param]])));
  }

  /** Arguments that the caller spelled out are not deduced. False if there are too many. */
  supply(args: readonly Value[]): boolean {
    this.params.slice(0, args.length).forEach((param, i) => {
      const given = args
        .slice(i, param.pack ? undefined : i + 1)
        .map((arg) => asArgument(this.cx, param, arg, this.scope));
      this.settle(param, param.pack ? new Pack(given) : given[0]);
    });
    return args.length <= this.params.length || this.params.some((param) => param.pack);
  }

  settle(param: TemplateParam, value: Value): void {
    if (param.name === undefined) return;
    this.scope.with(param.name, value);
    this.open.delete(param.name);
  }

  private openIn(pattern: Expr): TemplateParam[] {
    return this.open.size === 0 ? [] : [...mentionedNames(pattern)].flatMap((name) => this.open.get(name) ?? []);
  }

  private bind(name: string, value: Value): boolean {
    const earlier = this.scope.names.get(name) as Value | undefined;
    if (earlier === undefined || earlier instanceof Unknown) this.scope.with(name, value);
    return (
      earlier === undefined ||
      earlier instanceof Unknown ||
      value instanceof Unknown ||
      argumentKey(earlier) === argumentKey(value)
    );
  }

  /** A pattern that has nothing to deduce always fits here; the caller compares it once all is known. */
  unify(pattern: Expr, actual: Value): boolean {
    const open = this.openIn(pattern);
    if (open.length === 0) return true;
    if (actual instanceof Unknown)
      return open.every((param) => this.bind(param.name ?? '', new Unknown(actual.reason)));
    switch (pattern.kind) {
      case 'const':
      case 'reference':
        return this.unify(pattern.of, actual);
      case 'pointer':
        return (
          (actual instanceof PointerType && this.unify(pattern.of, actual.to)) ||
          (actual instanceof ArrayType && this.unify(pattern.of, actual.of))
        );
      case 'array':
        if (actual instanceof PointerType && actual !== C_STRING) return this.unify(pattern.of, actual.to);
        return (
          actual instanceof ArrayType &&
          this.unify(pattern.of, actual.of) &&
          (!pattern.length || this.unify(pattern.length, new Scalar(ULONG, actual.length, true)))
        );
      case 'name': {
        const param = this.open.get(plainName(pattern) ?? '');
        if (param) return this.bind(pattern.name, asArgument(this.cx, param, actual, this.scope));
        return (
          !pattern.args ||
          (pattern.scope && this.openIn(pattern.scope).length > 0) ||
          this.unifyInstance(pattern, pattern.args, actual)
        );
      }
      default:
        return true;
    }
  }

  private unifyInstance(pattern: Name, args: readonly Expr[], actual: Value): boolean {
    const records = actual instanceof UserRecord ? ancestry(actual) : [];
    if (this.open.has(pattern.name)) {
      if (actual instanceof ValueType && isTupleValue(actual.example))
        return (
          this.bind(pattern.name, libraryName(this.cx, 'cute', 'tuple') as Value) &&
          this.unifyAll(args, actual.example.map(typeOf))
        );
      return (
        records[0]?.template !== undefined &&
        this.bind(pattern.name, records[0].template) &&
        this.unifyAll(args, records[0].args)
      );
    }
    const found = findName(this.cx, pattern, this.scope, 'type');
    const template = found instanceof UserRecord ? found.template : found;
    if (template instanceof LibraryTemplate) {
      if (!template.split) return true;
      const parts = actual instanceof ValueType ? template.split(this.cx, actual.example) : undefined;
      return parts !== undefined && this.unifyAll(args, parts, template.isVariadic);
    }
    if (!(template instanceof Template)) return this.unify(pattern, new Unknown(`\`${pattern.name}\` is not known`));
    if (template.decl.kind === 'alias') {
      const params = template.decl.template ?? [];
      const inner = new Deduction(this.cx, params, template.scope);
      const fits = inner.unify(template.decl.type, actual);
      return (
        fits &&
        args.every((arg, i) => {
          const value = inner.scope.names.get(params[i]?.name ?? '') as Value | undefined;
          return value === undefined || this.unify(arg, value);
        })
      );
    }
    const instance = records.find((record) => record.template === template);
    return instance !== undefined && this.unifyAll(args, instance.args);
  }

  /** Arguments past the patterns are taken for defaults, unless `exactly` is set. */
  unifyAll(patterns: readonly Expr[], actuals: readonly Value[], exactly = false): boolean {
    const last = patterns.at(-1);
    const fixed = last?.kind === 'expand' ? patterns.slice(0, -1) : patterns;
    if (actuals.length < fixed.length || (exactly && fixed === patterns && actuals.length > fixed.length)) return false;
    if (!fixed.every((pattern, i) => this.unify(pattern, actuals[i]))) return false;
    return last?.kind !== 'expand' || this.unifyPack(last.pattern, actuals.slice(fixed.length));
  }

  unifyPack(pattern: Expr, actuals: readonly Value[]): boolean {
    const packs = this.openIn(pattern).flatMap((param) => (param.pack && param.name !== undefined ? [param.name] : []));
    const items = packs.map((): Value[] => []);
    for (const actual of actuals) {
      for (const name of packs) this.scope.names.delete(name);
      if (!this.unify(pattern, actual)) return false;
      packs.forEach((name, i) => items[i].push(this.scope.names.get(name) as Value));
    }
    packs.forEach((name, i) => this.scope.with(name, new Pack(items[i])));
    return true;
  }

  /** Fills in the defaults. Gives the parameter that is still missing, if one is. */
  finish(): TemplateParam | undefined {
    const { cx, scope } = this;
    for (const param of this.params) {
      if (param.name !== undefined && scope.names.has(param.name)) continue;
      if (!param.pack && !param.fallback) return param;
      if (param.type && param.name === undefined) evaluateType(cx, param.type, scope);
      const value = param.fallback ? evaluateNow(cx, param.fallback, scope, 'argument') : new Pack([]);
      if (param.name !== undefined) this.settle(param, param.fallback ? asArgument(cx, param, value, scope) : value);
    }
    return undefined;
  }
}
