import type { Frame } from '../../../machine/branch.ts';
import { Machine, type Mode } from '../../../machine/machine.ts';
import type { RunOptions } from '../../../machine/report.ts';
import { drain } from '../../../machine/signals.ts';
import type { Span } from '../../../machine/span.ts';
import { atOnce } from '../../../machine/step.ts';
import type { Type, ValueType } from '../../../machine/type.ts';
import type { Result, Struct, Value } from '../../../machine/value.ts';
import type { Pointer } from '../../../tensor/iterator.ts';
import type { Mask } from '../../../tensor/mask.ts';
import {
  type Expr,
  type Name,
  PRELUDE_FILE,
  type Statement,
  type TranslationUnit,
  type VariableDecl,
} from '../syntax/ast.ts';
import type { Role, TypeContext } from '../types/context.ts';
import { type Namespace, Scope, type Template } from '../types/scope.ts';
import { invoke } from './call.ts';
import { builtInValue } from './construction.ts';
import { evaluateNow, evaluateTemplateArgs, runExpression } from './expression.ts';
import { Inputs } from './inputs.ts';
import type { EarlyReturns } from './early-return.ts';
import type { Library } from './library.ts';
import { conditionOf } from './logic.ts';
import { findName } from './name.ts';
import { execute } from './statement.ts';
import { StreamState } from './stream.ts';
import { createVariable, initialValue } from './variable.ts';

/** One call of a function. */
export interface CallFrame extends Frame {
  /** As declared. Absent for a lambda that does not say. */
  readonly returns?: Type;
  readonly early?: EarlyReturns;
  /** The objects with destructors that the running statement has made. */
  temporaries?: Set<Struct>;
  /** The threads that are on their way to each label. */
  jumps?: Map<string, Mask>;
  /** The line at which it, or else the last function that it called, ended. */
  exitLine?: number;
}

/** The block of threads that is running. */
export interface Block {
  readonly variables: Scope;
  readonly statics: Map<object, Map<string, Result>>;
  /** Every `extern __shared__` array is this one buffer. */
  readonly dynamicShared: (alignment: number) => Pointer;
}

const contexts = new WeakMap<Machine, Context>();

/** For the library functions of this language, which are handed only the machine. */
export function contextOf(m: Machine): Context {
  const cx = contexts.get(m);
  if (!cx) throw new Error('this machine is not running C++');
  return cx;
}

/** Everything that the interpreter's functions share. */
export class Context implements TypeContext {
  readonly m: Machine;
  readonly globals = new Scope();
  readonly prelude = new Scope();
  readonly inputs = new Inputs(this);
  readonly statics = new Map<object, Map<string, Result>>();
  readonly stream = new StreamState();
  /** The state of `rand`, once it has one. */
  random: number[] | undefined = undefined;
  readonly specializedBuiltIns = new Map<string, Template>();
  /** The library's namespaces that the run has opened, by path, and what its names were found to mean. */
  readonly libraryNamespaces = new Map<string, Namespace | undefined>();
  readonly libraryNames = new Map<string, Result>();
  /** The launches that have run, by kernel and arguments. */
  readonly launched = new Set<string>();
  instantiations = 0;
  isRelaying = false;
  /** Set once a `static_assert` of a library has failed, so that the program does not compile. */
  isRejected = false;
  instances = 0;
  owner = '';
  /** Whether the code that is running is that of a built-in header. */
  isInLibrary = false;
  frame: CallFrame = { exits: {} };
  block: Block | undefined = undefined;
  private readonly lines = new Map<string, string[]>();

  constructor(
    mode: Mode,
    readonly file: string,
    readonly unit: TranslationUnit,
    readonly options: RunOptions,
    /** 80 for sm_80. */
    readonly arch: number,
    readonly library: Library,
  ) {
    this.m = new Machine(mode, file, (fn, args) => invoke(this, fn, args));
    this.m.ownPosition = () => {
      const { frame, owner, block } = this;
      return () => Object.assign(this, { frame, owner, block });
    };
    contexts.set(this.m, this);
    options.observer?.start(this.m);
  }

  at(span: Span): void {
    this.isInLibrary = span.file === PRELUDE_FILE;
    if (!this.isInLibrary) this.m.span = span;
  }

  textOf({ file, line, column, endLine, endColumn }: Span): string {
    const all =
      this.lines.get(file) ??
      (this.unit.sources.get(file) ?? this.unit.dependency?.sources.get(file) ?? '').split(/\r\n?|\n/);
    this.lines.set(file, all);
    const lines = all.slice(line - 1, endLine);
    if (lines.length === 0) return '';
    lines[lines.length - 1] = lines[lines.length - 1].slice(0, endColumn - 1);
    lines[0] = lines[0].slice(column - 1);
    return lines.map((text) => text.trim()).join(' ');
  }

  resultOf(node: Expr, scope: Scope, role?: Role): Result {
    return atOnce(runExpression(this, node, scope, role));
  }

  evaluate(node: Expr, scope: Scope, role?: Role): Value {
    return evaluateNow(this, node, scope, role);
  }

  conditionOf(node: Expr, scope: Scope): Value {
    return atOnce(conditionOf(node)(this, scope));
  }

  templateArgs(nodes: readonly Expr[], scope: Scope): Value[] {
    return evaluateTemplateArgs(this, nodes, scope);
  }

  findName(node: Name, scope: Scope, role: Role): Result {
    return findName(this, node, scope, role);
  }

  execute(node: Statement, scope: Scope): void {
    drain(execute(this, node, scope));
  }

  createVariable(decl: VariableDecl, scope: Scope): Result {
    return drain(createVariable(this, decl, scope));
  }

  initialValue(decl: VariableDecl, scope: Scope): Value {
    return drain(initialValue(this, decl, scope));
  }

  builtInValue(result: Result): Value {
    return drain(builtInValue(this, result));
  }

  cuteName(name: string): Result | undefined {
    return this.library.name(this, 'cute', name);
  }

  inheritedMember(base: ValueType, name: string): Result | undefined {
    return this.library.inheritedMember(this, base, name);
  }
}
