import { SubstitutionFailure } from '../../../machine/signals.ts';
import {
  ArrayType,
  C_STRING,
  FunctionType,
  PointerType,
  type Type,
  ValueType,
  isConstType,
  isType,
  qualified,
  referenceOf,
  similarTypes,
  typeOf,
  unqualified,
  withoutReference,
  isScalarType,
} from '../../../machine/type.ts';
import { Unknown, type Value, isOperation, isTupleValue } from '../../../machine/value.ts';
import { ULONG } from '../../../numerics/scalar-type.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import type { Expr, Name, TemplateParam } from '../syntax/ast.ts';
import { bareType, mentionedNames, plainName } from '../syntax/walk.ts';
import type { TypeContext } from './context.ts';
import { LibraryTemplate } from './library-template.ts';
import { functionTypeOf } from './overload.ts';
import { UserRecord } from './record.ts';
import { Overloads, Pack, Scope, Template, argumentKey } from './scope.ts';
import { asArgument, sameArgument } from './template.ts';
import { decayed, evaluateType } from './type-expression.ts';

function ancestry(record: UserRecord): UserRecord[] {
  return [record, ...record.parents.flatMap(ancestry)];
}

/** A number for a type, or a plain type for a number. The type of a static integer may stand for its value. */
function isOtherKind(param: TemplateParam | undefined, arg: Value): boolean {
  if (!param) return false;
  return param.type ? arg instanceof UserRecord || isScalarType(arg) : arg instanceof Scalar;
}

/** Finds a template's arguments by laying its patterns over actual types. */
export class Deduction {
  /** Holds the arguments found so far. */
  readonly scope: Scope;
  /** Set if a parameter that only rules templates out could not be worked out. */
  doubt: Unknown | undefined = undefined;
  private readonly open: Map<string, TemplateParam>;
  private readonly begun = new Map<string, readonly Value[]>();
  /** The unnamed parameters that have their arguments. */
  private readonly settled = new Set<TemplateParam>();

  constructor(
    private readonly cx: TypeContext,
    private readonly params: readonly TemplateParam[],
    outer: Scope,
    /** Set for a call, whose arguments may be derived from what the patterns name. */
    private readonly reachesBases = false,
  ) {
    this.scope = new Scope(outer);
    this.scope.holdsArguments = true;
    this.open = new Map(params.flatMap((param) => (param.name === undefined ? [] : [[param.name, param]])));
  }

  /** Arguments that the caller spelled out are not deduced. False if there are too many. */
  supply(args: readonly Value[]): boolean {
    const packAt = this.params.findIndex(({ pack }) => pack);
    const misfit = args.findIndex((arg, i) => isOtherKind(this.params.at(packAt < 0 ? i : Math.min(i, packAt)), arg));
    if (misfit >= 0)
      throw new SubstitutionFailure(
        `template argument ${misfit + 1} must be a ${args[misfit] instanceof Scalar ? 'type' : 'value'}`,
      );
    this.params.slice(0, packAt < 0 ? args.length : Math.min(packAt + 1, args.length)).forEach((param, i) => {
      const given = args
        .slice(i, param.pack ? undefined : i + 1)
        .map((arg) => asArgument(this.cx, param, arg, this.scope));
      // A pack that is given in part may go on from the call's arguments.
      if (param.pack && param.name !== undefined) this.begun.set(param.name, given);
      else this.settle(param, given[0]);
    });
    return args.length <= this.params.length || this.params.some((param) => param.pack);
  }

  settle(param: TemplateParam, value: Value): void {
    this.settled.add(param);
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
      argumentKey(earlier) === argumentKey(value) ||
      (isType(earlier) && isType(value) && similarTypes(unqualified(earlier), unqualified(value)))
    );
  }

  /** Deduces from a call's argument, whose type says its value category. */
  unifyArgument(pattern: Expr, argument: Type): boolean {
    if (pattern.kind !== 'reference')
      return this.unify(pattern.kind === 'const' ? pattern.of : pattern, decayed(argument));
    const forwards = pattern.rvalue && this.open.has(plainName(pattern.of) ?? '') && referenceOf(argument) === '&';
    return this.unify(pattern.of, forwards ? argument : withoutReference(argument));
  }

  /** From a braced list, only `initializer_list<T>` and a reference to an array deduce. */
  unifyList(pattern: Expr, items: readonly Type[]): boolean {
    const bare = bareType(pattern);
    const isList = bare.kind === 'array' || (bare.kind === 'name' && bare.name === 'initializer_list');
    return !isList || items.length === 0 || this.unify(bare, new ArrayType(decayed(items[0]), items.length));
  }

  /**
   * A pattern that has nothing to deduce always fits here, and so does one that asks for more `const` than there is. The
   * caller compares it once all is known.
   */
  unify(pattern: Expr, given: Value): boolean {
    const open = this.openIn(pattern);
    if (open.length === 0) return true;
    const actual = unqualified(given);
    if (actual instanceof Unknown) return open.every((param) => this.bind(param.name ?? '', new Unknown(actual.cause)));
    switch (pattern.kind) {
      case 'const':
        return !referenceOf(given) && this.unify(pattern.of, actual);
      case 'reference':
        return this.unify(pattern.of, isType(given) ? withoutReference(given) : given);
      case 'pointer':
        if (actual instanceof ValueType && actual.example instanceof Overloads) return this.unify(pattern.of, actual);
        return (
          (actual instanceof PointerType && this.unify(pattern.of, qualified(actual.to, actual.readOnly))) ||
          (actual instanceof ArrayType && this.unify(pattern.of, qualified(actual.of, isConstType(given))))
        );
      case 'array':
        if (actual instanceof PointerType && actual !== C_STRING) return this.unify(pattern.of, actual.to);
        return (
          actual instanceof ArrayType &&
          this.unify(pattern.of, qualified(actual.of, isConstType(given))) &&
          (!pattern.length || this.unify(pattern.length, new Scalar(ULONG, actual.length, true)))
        );
      case 'functionType': {
        const type = actual instanceof ValueType ? functionTypeOf(this.cx, actual.example) : actual;
        return (
          type instanceof FunctionType &&
          this.unify(pattern.returns, type.returns) &&
          this.unifyAll(pattern.params, type.params, true)
        );
      }
      case 'name': {
        const param = this.open.get(plainName(pattern) ?? '');
        if (param) return this.bind(pattern.name, asArgument(this.cx, param, given, this.scope));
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
    if (this.open.has(pattern.name)) {
      if (actual instanceof ValueType && isTupleValue(actual.example))
        return (
          this.bind(pattern.name, this.cx.cuteName('tuple') as Value) && this.unifyAll(args, actual.example.map(typeOf))
        );
      if (actual instanceof ValueType && isOperation(actual.example)) {
        const family = this.cx.cuteName(actual.example.family);
        if (!(family instanceof LibraryTemplate)) return false;
        const parts = family.split?.(this.cx, actual.example) ?? [];
        return this.bind(pattern.name, family) && this.unifyAll(args, parts);
      }
      return (
        actual instanceof UserRecord &&
        actual.template !== undefined &&
        this.bind(pattern.name, actual.template) &&
        this.unifyAll(args, actual.args)
      );
    }
    const found = this.cx.findName(pattern, this.scope, 'type');
    const template = found instanceof UserRecord ? found.template : found;
    if (template instanceof LibraryTemplate) {
      if (!template.split) return true;
      const example =
        actual instanceof ValueType
          ? actual.example
          : this.reachesBases && actual instanceof UserRecord
            ? actual.staticBase
            : undefined;
      const parts =
        example === undefined
          ? undefined
          : template.split(this.cx, example, actual instanceof ValueType ? actual.valueType : undefined);
      return parts !== undefined && this.unifyAll(args, parts, template.isVariadic);
    }
    if (!(template instanceof Template)) return this.unify(pattern, new Unknown(`\`${pattern.name}\` is not known`));
    if (template.decl.kind === 'alias') {
      const params = template.decl.template ?? [];
      const inner = new Deduction(this.cx, params, template.scope, this.reachesBases);
      const fits = inner.unify(template.decl.type, actual);
      return (
        fits &&
        args.every((arg, i) => {
          const value = inner.scope.names.get(params[i]?.name ?? '') as Value | undefined;
          if (value instanceof Pack) return this.unifyAll(args.slice(i), value.items as readonly Value[], true);
          return value === undefined || arg.kind === 'expand' || this.unify(arg, value);
        })
      );
    }
    if (!(actual instanceof UserRecord)) return false;
    const before = [...this.scope.names];
    const fits = (record: UserRecord): boolean => {
      if (record.template !== template) return false;
      if ((record === actual || this.agrees(args, record.args)) && this.unifyAll(args, record.args)) return true;
      for (const [name] of [...this.scope.names]) this.scope.names.delete(name);
      for (const [name, value] of before) this.scope.with(name, value);
      return false;
    };
    return fits(actual) || (this.reachesBases && actual.parents.flatMap(ancestry).some(fits));
  }

  /** Whether the patterns that have nothing to deduce spell their arguments. This tells the bases of a struct apart. */
  private agrees(patterns: readonly Expr[], actuals: readonly Value[]): boolean {
    return patterns.every(
      (pattern, i) =>
        pattern.kind === 'expand' ||
        i >= actuals.length ||
        this.openIn(pattern).length > 0 ||
        sameArgument(this.cx.evaluate(pattern, this.scope, 'argument'), actuals[i]),
    );
  }

  /** Arguments past the patterns are taken for defaults, unless `exactly` is set. */
  unifyAll(patterns: readonly Expr[], actuals: readonly Value[], exactly = false): boolean {
    const last = patterns.at(-1);
    const fixed = last?.kind === 'expand' ? patterns.slice(0, -1) : patterns;
    if (actuals.length < fixed.length || (exactly && fixed === patterns && actuals.length > fixed.length)) return false;
    if (!fixed.every((pattern, i) => this.unify(pattern, actuals[i]))) return false;
    return last?.kind !== 'expand' || this.unifyPack(last.pattern, actuals.slice(fixed.length));
  }

  unifyPack(pattern: Expr, actuals: readonly Value[], areArguments = false): boolean {
    const packs = this.openIn(pattern).flatMap((param) => (param.pack && param.name !== undefined ? [param.name] : []));
    const items = packs.map((): Value[] => []);
    const earlier = packs.map((name) => this.scope.names.get(name));
    for (const [at, actual] of actuals.entries()) {
      for (const name of packs) this.scope.names.delete(name);
      if (!(areArguments ? this.unifyArgument(pattern, actual as Type) : this.unify(pattern, actual))) return false;
      packs.forEach((name, i) => items[i].push(this.begun.get(name)?.[at] ?? (this.scope.names.get(name) as Value)));
    }
    return packs.every((name, i) => {
      const known = earlier[i];
      this.scope.names.delete(name);
      // A pattern such as `typename Ts::Params...` deduces nothing.
      if (items[i].some((item) => item === undefined)) return (known && this.scope.with(name, known), true);
      this.scope.with(name, new Pack(items[i]));
      return !(known instanceof Pack) || known.items.length === items[i].length;
    });
  }

  /** Fills in the defaults. Gives the parameter that is still missing, if one is. */
  finish(): TemplateParam | undefined {
    const { cx, scope } = this;
    for (const param of this.params) {
      if (param.name === undefined ? this.settled.has(param) : scope.names.has(param.name)) continue;
      if (!param.pack && !param.fallback) return param;
      const type =
        param.type && param.name === undefined && !param.pack ? evaluateType(cx, param.type, scope) : undefined;
      if (type instanceof Unknown) this.doubt ??= type;
      const value = param.fallback
        ? cx.evaluate(param.fallback, scope, 'argument')
        : new Pack(this.begun.get(param.name ?? '') ?? []);
      if (param.name === undefined && value instanceof Unknown) this.doubt ??= value;
      if (param.name !== undefined) this.settle(param, param.fallback ? asArgument(cx, param, value, scope) : value);
    }
    return undefined;
  }
}
