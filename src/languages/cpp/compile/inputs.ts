import { CuteError } from '../../../algebra/error.ts';
import { parse as parseNotation } from '../../../algebra/notation.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { convert, zeroValue } from '../../../machine/conversion.ts';
import type { Dim3, Input } from '../../../machine/report.ts';
import { fromTerm } from '../../../machine/terms.ts';
import {
  PointerType,
  type Type,
  ValueType,
  isScalarType,
  isStaticType,
  isType,
  typeOf,
} from '../../../machine/type.ts';
import { Cell, type Result, Struct, Unknown, type Value } from '../../../machine/value.ts';
import {
  type Clues,
  VARIANTS,
  assumeAbsent,
  assumeElementType,
  assumeInteger,
  assumeObject,
  assumePointer,
  assumeTensor,
  assumeValue,
  isHeadDimension,
} from './assumption.ts';
import type { Context } from './context.ts';
import { evaluateNow } from './expression.ts';
import { asDim3 } from './launch.ts';
import { librarySyntax } from '../builtins/names.ts';
import { PRELUDE_FILE } from '../builtins/prelude.ts';
import type { Role } from './name.ts';
import { UserRecord } from '../types/record.ts';
import type { Scope } from '../types/scope.ts';
import { assumedObject } from './shown.ts';
import type { FunctionDecl } from '../syntax/ast.ts';
import { parseExpression } from '../syntax/parse.ts';
import { nameBuffers } from './variable.ts';

const NOTATION = /^(\(|_-?\d+\s*:|-?\d+\s*:|Sw?<)[\s\d_(),:@<>o\w-]*$/;

/** Whether an input is written as CuTe prints it, and not as C++. */
export function isNotation(text: string): boolean {
  return NOTATION.test(text.trim()) && /[:,]/.test(text);
}

/** Atoms of these generations are real, but not in the catalogue. */
const LATER_ATOM = /^(SM(9\d|1\d\d)_|GMMA|UMMA|TMEM|TMA)/;

const LIBRARY_CONSTANT = /^(CU|CUDA|CUBLAS|CUBLASLT|CUDNN|CURAND|NCCL)_/;

/** What a paste lacks: the values that the user gave for it, and those assumed in their absence. */
export class Inputs {
  /** Off for a whole program, in which a missing name comes from a header that we cannot read. */
  assuming = false;
  variant = VARIANTS[0];
  /** The threads that an earlier try found the code to be written for. */
  threads: number | undefined;
  private readonly records = new Map<string, Input>();
  /** A fragment may assign to a variable from the lines before it. */
  private readonly variables = new Map<string, Cell>();
  private readonly values = new Map<string, Value>();

  private text: string | undefined;

  constructor(private readonly cx: Context) {}

  get list(): Input[] {
    return [...this.records.values()];
  }

  given(name: string): string | undefined {
    const { lets = {} } = this.cx.options;
    return Object.hasOwn(lets, name) && lets[name].trim() !== '' ? lets[name] : undefined;
  }

  clues(name: string, typeName?: string): Clues {
    this.text ??= [...this.cx.unit.sources.values()].join('\n');
    return { ...this.variant, name, typeName, text: this.text };
  }

  /** Whether the run rests on a guess, so that a check of the program's own may fail through no fault of its own. */
  get isGuessing(): boolean {
    return this.list.some(({ assumed, value }) => assumed && value !== '');
  }

  /** The names that the user gave a value for, and that nothing asked for. */
  get unused(): string[] {
    return Object.keys(this.cx.options.lets ?? {}).filter(
      (name) => this.given(name) !== undefined && !this.values.has(name),
    );
  }

  /** The user's value for the name, or else the guess. With neither it is unknown. */
  request(name: string, role: string, guess: string | undefined, scope: Scope): Value {
    const known = this.values.get(name);
    if (known !== undefined) return known;
    const { m } = this.cx;
    const text = this.given(name) ?? guess;
    const missing = new Unknown(
      `\`${name}\` is not in this text. Give it a value under Inputs, or with --let`,
      undefined,
      name,
    );
    this.values.set(name, missing);
    this.records.set(name, {
      name,
      role,
      value: text ?? '',
      assumed: this.given(name) === undefined,
      file: m.span.file,
      line: m.span.line,
    });
    const value = text === undefined ? missing : this.evaluate(name, text, scope);
    nameBuffers(value, name);
    this.values.set(name, value);
    return value;
  }

  private evaluate(name: string, text: string, scope: Scope): Value {
    const { cx } = this;
    const { m } = cx;
    const { trials, unevaluated } = m;
    Object.assign(m, { trials: 0, unevaluated: 0 });
    try {
      if (isNotation(text)) return fromTerm(m, parseNotation(text));
      const { expr, problems } = parseExpression(text, { file: PRELUDE_FILE, defines: [], library: librarySyntax });
      if (!expr || problems.length > 0) throw new CuteError(problems[0]?.message ?? 'it is empty');
      return evaluateNow(cx, expr, scope, 'argument');
    } catch (error) {
      return m.recover(error, `the input \`${name}\`: `);
    } finally {
      Object.assign(m, { trials, unevaluated });
    }
  }

  /** A value where one is wanted, even if the user named a type. */
  value(name: string, role: string, guess: string | undefined, scope: Scope): Value {
    const value = this.request(name, role, guess, scope);
    return value instanceof ValueType ? zeroValue(this.cx.m, value) : value;
  }

  /** A type where one is wanted, even if the user gave a value. */
  type(name: string, role: string, guess: string | undefined, scope: Scope): Type {
    const value = this.request(name, role, guess, scope);
    return isType(value) ? value : typeOf(value);
  }

  guessType(name: string): string | undefined {
    const clues = this.clues(name);
    return assumeObject(clues) ?? assumeElementType(clues);
  }

  /** A value of a type that the paste spells out. The fields of a struct become inputs as they are used. */
  ofType(name: string, role: string, type: Type, scope: Scope): Value {
    const { m } = this.cx;
    const clues = this.clues(name, type instanceof Unknown ? type.input : undefined);
    if (type instanceof UserRecord && this.given(name) === undefined) {
      const assumed = assumedObject(this.cx, type, name);
      if (assumed !== undefined) return assumed;
      const fields = type.fields.map(
        (field) =>
          [field.name, new Cell(field.name, new Lacking(`${name}.${field.name}`, field.type), m.mask.count)] as const,
      );
      return new Struct(type, new Map(fields));
    }
    if (type instanceof ValueType && isStaticType(type) && this.given(name) === undefined) return type.example;
    if (type instanceof Unknown && this.given(name) === undefined && assumeObject(clues) === undefined)
      return new Unknown(`\`${name}\` is not in this text`, undefined, name);
    const element = type instanceof PointerType && isScalarType(type.to) ? type.to.name : 'half_t';
    const guess =
      type instanceof PointerType
        ? (assumeAbsent(clues) ?? assumePointer(element))
        : isScalarType(type)
          ? (this.fromConstant(name, scope) ?? assumeNumber(clues, type.category))
          : assumeObject(clues);
    const value = this.value(name, role, guess, scope);
    try {
      return value instanceof Unknown && !isScalarType(type) ? value : convert(m, value, type);
    } catch (error) {
      return m.recover(error, `the input \`${name}\`: `);
    }
  }

  /** Gives a field of an assumed struct its value, the first time that it is named. */
  filled(field: Cell, scope: Scope): Result {
    const { value } = field;
    if (value instanceof Lacking) field.value = this.ofType(value.path, 'field', value.declared, scope);
    return field;
  }

  /** `isLibrary` is set for a name that can only be a library's: one with template arguments, or in its namespace. */
  undeclared(name: string, role: Role, scope: Scope, isLibrary = false): Result {
    const { m } = this.cx;
    const last = name.split('::').at(-1) ?? name;
    const isSliced = role === 'callee' && this.assuming && assumeTensor(this.clues(name)) !== undefined;
    if (this.given(name) === undefined && !isSliced) {
      if (LATER_ATOM.test(last))
        return m.unknown(`\`${last}\` is for Hopper or later, whose atoms are not in the catalogue`);
      if (role === 'callee' || isLibrary || LIBRARY_CONSTANT.test(name) || (role === 'type' && !this.assuming))
        return m.unknown(`\`${name}\` is not declared in this text, nor a library name that is known here`);
      if (/^(thread|block|grid)(Idx|Dim)$/.test(name)) return m.unknown(`\`${name}\` has a value only inside a kernel`);
    }
    const value = this.byUse(name, role, 'undeclared name', scope);
    if (value instanceof Unknown && value.input === name && m.trials === 0)
      m.report(role === 'type' ? 'info' : 'warning', value.reason);
    if (role !== 'value' || value instanceof Unknown) return value;
    const variable = this.variables.get(name) ?? new Cell(name, value, m.mask.lanes);
    this.variables.set(name, variable);
    return variable;
  }

  private byUse(name: string, role: Role, label: string, scope: Scope): Value {
    const clues = this.clues(name);
    const guessing = (guess: string | undefined): string | undefined => (this.assuming ? guess : undefined);
    if (role === 'type') return this.type(name, label, guessing(this.guessType(name)), scope);
    if (role !== 'argument')
      return this.value(name, label, guessing(this.fromConstant(name, scope) ?? assumeValue(clues)), scope);
    const asType = /(^|::)[A-Z][a-z]|^T[A-Z]?$/.test(name) ? this.guessType(name) : undefined;
    const value = this.request(name, label, guessing(asType ?? assumeInteger(clues) ?? this.guessType(name)), scope);
    return isType(value) || value instanceof Unknown || isScalarType(typeOf(value)) ? value : typeOf(value);
  }

  /** A field such as `params.d` is given the size that the kernel was compiled for, if that is in scope. */
  private fromConstant(name: string, scope: Scope): string | undefined {
    if (!name.includes('.') || !isHeadDimension(name)) return undefined;
    for (let outer: Scope | undefined = scope; outer; outer = outer.parent) {
      const found = [...outer.names].find(([own]) => own.length > 1 && isHeadDimension(own))?.[1];
      const constant = found instanceof Cell ? found.value : found;
      if (constant instanceof Scalar && constant.constant) return String(constant.data);
    }
    return undefined;
  }

  /** A member of something that the paste lacks is an input of its own. */
  member(owner: Unknown, separator: '.' | '::', name: string, role: Role, scope: Scope): Value {
    if (owner.input === undefined || role === 'callee') return new Unknown(owner.reason);
    if (this.records.get(owner.input)?.value === '') this.records.delete(owner.input);
    return this.byUse(owner.input + separator + name, role, 'member', scope);
  }

  /** The size of a block that no launch gives. */
  blockDim(kernel: FunctionDecl | undefined, scope: Scope): Dim3 {
    const { cx } = this;
    const bounds = kernel?.launchBounds?.[0];
    const bounded = bounds && asDim3(cx, evaluateNow(cx, bounds, scope));
    const text = kernel ? cx.textOf(kernel.span) : this.clues('').text;
    const flat = !/threadIdx\s*\.\s*y/.test(text);
    const [x, y] =
      (this.threads === undefined ? undefined : [this.threads, 1]) ??
      (flat
        ? (bounded ?? [/\b(cute|Layout|Tensor|partition_\w+)\b/.test(text) ? 128 : 256, 1])
        : [32, bounded ? Math.ceil(bounded[0] / 32) : 8]);
    const alias = this.given('blockDim.x') === undefined ? 'blockDim' : 'blockDim.x';
    return asDim3(cx, this.value(alias, 'block size', y === 1 ? String(x) : `dim3(${x}, ${y})`, scope)) ?? [x, y, 1];
  }
}

/** A field of an assumed struct that nothing has named yet. */
class Lacking extends Unknown {
  constructor(
    readonly path: string,
    readonly declared: Type,
  ) {
    super(`\`${path}\` is not in this text`, isScalarType(declared) ? declared : undefined);
  }
}

function assumeNumber(clues: Clues, category: string): string {
  if (category === 'bool') return 'false';
  return category === 'float' ? (/beta/i.test(clues.name) ? '0' : '1') : (assumeInteger(clues) ?? '32');
}
