import type { Frame } from '../../../machine/branch.ts';
import { Machine, type Mode } from '../../../machine/machine.ts';
import type { RunOptions } from '../../../machine/report.ts';
import type { Span } from '../../../machine/span.ts';
import type { Type } from '../../../machine/type.ts';
import type { Result, Struct } from '../../../machine/value.ts';
import type { Pointer } from '../../../tensor/iterator.ts';
import type { Mask } from '../../../tensor/mask.ts';
import { PRELUDE_FILE } from '../builtins/prelude.ts';
import { StreamState } from '../builtins/stream.ts';
import type { TranslationUnit } from '../syntax/ast.ts';
import { Scope } from '../types/scope.ts';
import { invoke } from './call.ts';
import { Inputs } from './inputs.ts';

/** One call of a function. */
export interface CallFrame extends Frame {
  /** As declared. Absent for a lambda that does not say. */
  readonly returns?: Type;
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
  readonly dynamicShared: () => Pointer;
}

const contexts = new WeakMap<Machine, Context>();

/** For the library functions of this language, which are handed only the machine. */
export function contextOf(m: Machine): Context {
  const cx = contexts.get(m);
  if (!cx) throw new Error('this machine is not running C++');
  return cx;
}

/** Everything that the interpreter's functions share. */
export class Context {
  readonly m: Machine;
  readonly globals = new Scope();
  readonly prelude = new Scope();
  readonly inputs = new Inputs(this);
  readonly statics = new Map<object, Map<string, Result>>();
  readonly stream = new StreamState();
  /** The launches that have run, by kernel and arguments. */
  readonly launched = new Set<string>();
  /** How many templates are being instantiated, one inside the other. */
  instantiations = 0;
  /** How many have been instantiated in all. */
  instances = 0;
  /** The function or struct whose declarations are running. */
  owner = '';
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
  ) {
    this.m = new Machine(mode, file, (fn, args) => invoke(this, fn, args));
    this.m.ownPosition = () => {
      const { frame, owner, block } = this;
      return () => Object.assign(this, { frame, owner, block });
    };
    contexts.set(this.m, this);
    options.observer?.start(this.m);
  }

  /** Says where the run is. What library code does is put down to the line that called it. */
  at(span: Span): void {
    if (span.file !== PRELUDE_FILE) this.m.span = span;
  }

  /** The source text of a span, on one line. */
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
}
