import { anyArgument } from '../../../machine/any-argument.ts';
import { convert, zeroValue } from '../../../machine/conversion.ts';
import { givenValue } from '../../../machine/given.ts';
import type { Guess } from '../../../machine/guess.ts';
import type { Dim3, Input } from '../../../machine/report.ts';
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
import { Scalar } from '../../../tensor/scalar.ts';
import { type FunctionDecl, PRELUDE_FILE, type TranslationUnit } from '../syntax/ast.ts';
import { mentionedNames, perNode } from '../syntax/walk.ts';
import type { Role } from '../types/context.ts';
import { enumeratorsOf } from '../types/declaration.ts';
import { UserRecord } from '../types/record.ts';
import type { Scope } from '../types/scope.ts';
import {
  type Clues,
  type Variant,
  assumeAbsent,
  assumeElementType,
  assumeInteger,
  assumeObject,
  assumePointer,
  assumeTensor,
  assumeValue,
  isFlag,
  isHeadDimension,
} from './assumption.ts';
import { assumeBlock } from './block-shape.ts';
import type { Context } from './context.ts';
import { evaluateInput } from './input-text.ts';
import type { KernelCall } from './kernel-call.ts';
import { asDim3 } from './launch.ts';
import { assumedObject } from './shown.ts';
import { type Branch, type Hints, Start, type Watcher } from './start.ts';
import { nameBuffers } from './variable.ts';

/** Atoms of these generations are real, but not in the catalogue. */
const LATER_ATOM = /^(SM(9\d|1\d\d)_|GMMA|UMMA|TMEM|TMA)/;

/** The clocks of CUTLASS's utilities and of the system, whose headers are seldom given. */
const TIMER = /^(GPU_Clock|GpuTimer|clock_gettime|gettimeofday|omp_get_wtime)$/;

const LIBRARY_CONSTANT = /^(CU|CUDA|CUBLAS|CUBLASLT|CUDNN|CURAND|NCCL)_/;

const wholeText = perNode(({ sources }: TranslationUnit): string => [...sources.values()].join('\n'));

/** What a paste lacks: the values that the user gave for it, and those assumed in their absence. */
export class Inputs {
  /** Off for a whole program, in which a missing name comes from a header that we cannot read. */
  assuming = false;
  /** Set for lines from inside a function, whose variables were declared before them. */
  isFragment = false;
  /** The function that the run starts from, and the kernels that it may lead to. */
  functions: readonly string[] = [];
  private start = new Start();
  /** What the top level of the text asked for, which holds for every start. */
  private top: Start | undefined;
  private readonly asked = new Set<string>();
  /** A fragment may assign to a variable from the lines before it. */
  private readonly variables = new Map<string, Cell>();

  constructor(private readonly cx: Context) {}

  /** Begins anew, for another function or other guesses. */
  restart(guesses: Start['guesses'], variant: Variant | undefined, watcher: Watcher): void {
    this.start = new Start(guesses, variant, watcher, this.top);
    this.variables.clear();
  }

  /** The inputs so far belong to the top level. */
  keep(): void {
    this.top = new Start({}, undefined, undefined, this.start);
  }

  /** Gives the function that comes back to the present start. */
  position(): () => void {
    const { start, assuming, functions } = this;
    return () => Object.assign(this, { start, assuming, functions });
  }

  get list(): Input[] {
    return [...this.start.records.values()];
  }

  get guessed(): readonly Guess[] {
    return this.start.guessed;
  }

  /** Adds to the other values of a guess. */
  offer(name: string, texts: readonly string[]): void {
    const guess = texts.length > 0 ? this.start.guessed.find((each) => each.name === name) : undefined;
    if (guess) guess.others = [...new Set([...guess.others, ...texts])].filter((text) => text !== guess.text);
  }

  /** Whether this start has made such a launch before. */
  isRepeat(key: string): boolean {
    const { launches } = this.start;
    return launches.size === launches.add(key).size;
  }

  armOf(node: Branch, arm: number): number {
    return node.span.file === PRELUDE_FILE ? arm : (this.start.watcher?.branched(node, arm) ?? arm);
  }

  /** Tells of a launch whose kernel has no body in the text. */
  launchesUnknown(name: string): void {
    this.start.watcher?.launchedUnknown(name);
  }

  admits(call: KernelCall): boolean {
    return this.start.watcher?.launched(call) ?? true;
  }

  given(name: string): string | undefined {
    return givenValue(this.cx.options, this.functions, name);
  }

  clues(name: string, typeName?: string): Clues {
    return { ...this.start.variant, name, typeName, text: wholeText(this.cx.unit) };
  }

  /** A check that fails in a run that rests on a guess is no fault of the program's, and does not end it. */
  excuses(failure: string): boolean {
    if (!this.list.some(({ assumed, value }) => assumed && value !== '')) return false;
    if (!this.cx.m.rerun) this.start.watcher?.rejected();
    this.cx.m.report('warning', `${failure} under the assumed inputs. Set them to what the code is written for`);
    return true;
  }

  /** The names that the user gave a value for, and that nothing asked for. */
  get unused(): string[] {
    return Object.keys(this.cx.options.lets ?? {}).filter(
      (name) => this.given(name) !== undefined && !this.asked.has(name),
    );
  }

  /** The text in force for an input: the user's, or else a guess. It is empty if there is neither. */
  textOf(name: string, role: string, guess: string | undefined, hints: Hints = {}): string {
    this.asked.add(name);
    const given = this.given(name) ?? (hints.isDefault ? guess : undefined);
    return this.start.record({ name, role, span: this.cx.m.span }, given, guess, hints);
  }

  /** The user's value for the name, or else the guess. With neither it is unknown. */
  request(name: string, role: string, guess: string | undefined, scope: Scope, hints?: Hints): Value {
    const { values } = this.start;
    const known = values.get(name);
    if (known !== undefined) return known;
    const missing = new Unknown(
      `\`${name}\` is not in this text. Give it a value under Inputs, or with --let`,
      undefined,
      name,
    );
    values.set(name, missing);
    const text = this.textOf(name, role, guess, hints);
    const guessed = this.start.guessed.at(-1);
    let value = text === '' ? missing : evaluateInput(this.cx, name, text, scope, hints?.type);
    if (value instanceof Scalar && guessed?.name === name && /^(-?\d+|true|false)$/.test(text))
      value = new Scalar(value.type, value.data, value.constant, value.wide, guessed.origin);
    nameBuffers(value, name);
    values.set(name, value);
    return value;
  }

  /** A value where one is wanted, even if the user named a type. */
  value(name: string, role: string, guess: string | undefined, scope: Scope, hints?: Hints): Value {
    const value = this.request(name, role, guess, scope, hints);
    return value instanceof ValueType ? zeroValue(this.cx.m, value) : value;
  }

  /** A type where one is wanted, even if the user gave a value. */
  type(name: string, role: string, guess: string | undefined, scope: Scope, hints?: Hints): Type {
    const value = this.request(name, role, guess, scope, hints);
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
    const absent = type instanceof PointerType ? assumeAbsent(clues) : undefined;
    const flags = isScalarType(type) && type.category === 'integer' && isFlag(name) ? ['0', '1'] : undefined;
    const others = absent ? [absent, assumePointer(element)] : (enumerators(type)?.map(({ value }) => value) ?? flags);
    const guess =
      type instanceof PointerType
        ? (absent ?? assumePointer(element))
        : isScalarType(type)
          ? (others?.[0] ?? this.fromConstant(name, scope) ?? assumeNumber(clues, type.category))
          : assumeObject(clues);
    const value = this.value(name, role, guess, scope, { others, type });
    try {
      return value instanceof Unknown && !isScalarType(type) ? value : convert(m, value, type);
    } catch (error) {
      return m.recover(error, `the input \`${name}\`: `);
    }
  }

  /** Gives a field of an assumed struct its value, the first time that it is named. */
  filled(field: Cell, scope: Scope): Result {
    const { value } = field;
    if (!(value instanceof Lacking)) return field;
    const { m } = this.cx;
    const assumed = this.ofType(value.path, 'field', value.declared, scope);
    if (m.rerun) m.undoLog.noteCell(field);
    field.value = m.launch ? anyArgument(m, assumed) : assumed;
    return field;
  }

  /** `isLibrary` is set for a name that can only be a library's: one with template arguments, or in its namespace. */
  undeclared(name: string, role: Role, scope: Scope, isLibrary = false): Result {
    const { m } = this.cx;
    const last = name.split('::').at(-1) ?? name;
    const isSliced = role === 'callee' && this.assuming && assumeTensor(this.clues(name)) !== undefined;
    if (this.given(name) === undefined && !isSliced) {
      if (TIMER.test(last)) return m.readClock();
      if (LATER_ATOM.test(last))
        return m.unknown(`\`${last}\` is for Hopper or later, whose atoms are not in the catalogue`);
      if (role === 'callee' || isLibrary || LIBRARY_CONSTANT.test(name) || (role === 'type' && !this.assuming))
        return m.unknown(`\`${name}\` is not declared in this text, nor a library name that is known here`);
      if (/^(thread|block|grid)(Idx|Dim)$/.test(name)) return m.unknown(`\`${name}\` has a value only inside a kernel`);
    }
    const value = this.byUse(name, role, 'undeclared name', scope);
    if (value instanceof Unknown && value.input === name && m.trials === 0) {
      const severity = role === 'type' ? 'info' : 'warning';
      if (m.launch || m.path.depth === 0) m.report(severity, value.reason);
      else m.diagnostics.aside(value.reason, m.span, severity);
    }
    if (role !== 'value' || value instanceof Unknown) return value;
    const variable = this.variables.get(name) ?? new Cell(name, value, m.mask.lanes);
    this.variables.set(name, variable);
    return variable;
  }

  private byUse(name: string, role: Role, label: string, scope: Scope): Value {
    const clues = this.clues(name);
    const guessing = (guess: string | undefined): string | undefined => (this.assuming ? guess : undefined);
    if (role === 'type')
      return this.type(name, label, guessing(/^[a-z]{1,3}$/.test(name) ? undefined : this.guessType(name)), scope);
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
    if (owner.input === undefined || role === 'callee') return new Unknown(owner.cause);
    const { records } = this.start;
    if (records.get(owner.input)?.value === '') records.delete(owner.input);
    return this.byUse(owner.input + separator + name, role, 'member', scope);
  }

  /** A grid that nothing gives is an input only if the code asks for its size. */
  gridDim(kernel: FunctionDecl | undefined, blockDim: Dim3, scope: Scope): Dim3 | null {
    const { cx } = this;
    if (!mentionedNames(kernel ?? cx.unit).has('gridDim') && this.given('gridDim') === undefined) return null;
    return asDim3(cx, this.value('gridDim', 'grid size', blockDim[1] > 1 ? 'dim3(4, 4)' : '4', scope));
  }

  /** The size of a block that no launch gives. */
  blockDim(kernel: FunctionDecl | undefined, scope: Scope): Dim3 {
    const { extents, isNamed: isFixed } = assumeBlock(this.cx, kernel, scope);
    const alias = this.given('blockDim.x') === undefined ? 'blockDim' : 'blockDim.x';
    const parts = extents.slice(0, extents.findLastIndex((extent, axis) => axis === 0 || extent > 1) + 1);
    const text = parts.length > 1 ? `dim3(${parts.join(', ')})` : String(parts[0]);
    return asDim3(this.cx, this.value(alias, 'block size', text, scope, { isFixed })) ?? extents;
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

/** The names and values of an enum. */
export function enumerators(type: Type): { name: string; value: string }[] | undefined {
  const members = [...(enumeratorsOf(type)?.names ?? [])];
  const found = members.flatMap(([name, value]) =>
    value instanceof Scalar ? [{ name, value: String(value.data) }] : [],
  );
  return found.length > 0 ? found : undefined;
}

function assumeNumber(clues: Clues, category: string): string {
  if (category === 'bool') return 'false';
  return category === 'float' ? (/beta/i.test(clues.name) ? '0' : '1') : (assumeInteger(clues) ?? '32');
}
