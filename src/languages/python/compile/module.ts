import { type Step, atOnce } from '../../../machine/step.ts';
import { Unknown, type Value } from '../../../machine/value.ts';
import { Mask } from '../../../tensor/mask.ts';
import type { Program } from '../syntax/ast.ts';
import { call } from './call.ts';
import type { Flow } from './code.ts';
import type { Context } from './context.ts';
import { fail } from './error.ts';
import { readyItems } from './iteration.ts';
import { Frame, NamedScope, type Scope } from './scope.ts';
import { compileBlock } from './statement.ts';
import { Symbols } from './symbols.ts';
import { type Class, Dict, Module, NONE, Native } from './value.ts';
import { read } from './variable.ts';

const PYTHON_BUILTINS =
  /^(open|input|eval|exec|compile|globals|locals|dir|bytes|bytearray|complex|memoryview|breakpoint|help)$/;

/** What is built in. */
export interface Library {
  /** The text of each module. */
  readonly modules: ReadonlyMap<string, string>;
  /** The names that only the library's own code sees. */
  readonly natives: NamedScope;
  /** A function of `_cute` or of `_device`, which reach the runtime's table. */
  readonly bridged: (module: string, name: string) => Value | undefined;
  /** For a paste that lacks its imports: the module that a name most likely is, or is taken from. */
  readonly usual: (name: string) => { readonly module: string; readonly isMember: boolean } | undefined;
}

interface ModuleCode {
  readonly symbols: Symbols;
  readonly body: Flow;
}

const compiled = new WeakMap<Program, ModuleCode>();
const libraryPrograms = new Map<string, Program>();

export function compileModule(program: Program, isLibrary: boolean): ModuleCode {
  const known = compiled.get(program);
  if (known) return known;
  const symbols = new Symbols('module', isLibrary);
  const code = { symbols, body: compileBlock(symbols, program.body) };
  compiled.set(program, code);
  return code;
}

export function moduleScope(
  name: string,
  file: string,
  parent?: Scope,
  symbols = new Symbols('module', true),
): NamedScope {
  return new NamedScope(symbols, new Frame(name, file, symbols.isLibrary), parent, Infinity);
}

/** The modules of one run. Each is run when it is first imported. */
export class Modules {
  /** The syntax errors of the user's files. */
  readonly problems: Program['problems'][number][] = [];
  private readonly loaded = new Map<string, Module>();
  private readonly builtins: NamedScope;
  private readonly visible = moduleScope('builtins', 'builtins');
  /** The modules behind a `from … import *`, where they are not known. */
  private lacksNames: string | undefined = undefined;

  constructor(private readonly cx: Context) {
    this.builtins = moduleScope('builtins', 'builtins', cx.library.natives, this.codeOf('builtins')?.symbols);
  }

  get hasBuiltins(): boolean {
    return this.visible.names.size > 0;
  }

  /** The scope of a file of the user's. */
  userScope(name: string, file: string, symbols: Symbols): NamedScope {
    if (!this.hasBuiltins) {
      this.library('builtins');
      for (const variable of this.builtins.names.values())
        if (!variable.name.startsWith('_')) this.visible.names.add(variable);
    }
    const scope = moduleScope(name === '__main__' ? '' : name, file, this.visible, symbols);
    scope.declare('__name__', name);
    scope.declare('__file__', file);
    scope.declare('__doc__', '');
    return scope;
  }

  builtin(name: string): Class {
    const found = (
      this.builtins.names.get(name) ??
      this.builtins.names.get(`_${name}`) ??
      this.builtins.names.get('object')
    )?.value;
    return found as Class;
  }

  libraryValue(module: string, name: string): Value {
    const found = this.library(module)?.scope.names.get(name)?.value;
    if (found === undefined) throw new Error(`the library lacks ${module}.${name}`);
    return found;
  }

  libraryClass(module: string, name: string): Class {
    return this.libraryValue(module, name) as Class;
  }

  /** A module runs once, on the host, whatever thread or trace first names it. */
  private load(key: string, module: Module, { body }: ModuleCode): Module {
    const { cx } = this;
    const { m, phase, undo, handlers } = cx;
    const [restore, { trials, unevaluated, uncertainty }] = [m.position(), m];
    this.loaded.set(key, module);
    Object.assign(cx, { phase: 'host', undo: undefined, handlers: [] });
    Object.assign(m, {
      mask: Mask.all(1),
      path: m.path.chain()[0]?.from ?? m.path,
      round: undefined,
      trials: 0,
      unevaluated: 0,
      uncertainty: undefined,
    });
    try {
      m.undoLog.apart(() => atOnce(body(cx, module.scope)));
    } finally {
      restore();
      Object.assign(cx, { phase, undo, handlers });
      Object.assign(m, { trials, unevaluated, uncertainty });
    }
    return module;
  }

  private codeOf(name: string): ModuleCode | undefined {
    const text = this.cx.library.modules.get(name);
    if (text === undefined) return undefined;
    const program = libraryPrograms.get(name) ?? this.cx.parse(text, name);
    libraryPrograms.set(name, program);
    return compileModule(program, true);
  }

  private library(name: string): Module | undefined {
    const found = this.loaded.get(name);
    const code = found ? undefined : this.codeOf(name);
    if (!code) return found;
    if (!this.loaded.has('cutlass.cute.typing') && /^cutlass\.cute\.(core|tensor)$/.test(name))
      return this.library('cutlass.cute.typing') && this.loaded.get(name);
    const scope = name === 'builtins' ? this.builtins : moduleScope(name, name, this.builtins, code.symbols);
    scope.declare('_define', new Native('_define', (_cx, key, value) => (scope.declare(key as string, value), NONE)));
    return this.load(name, new Module(name, scope), code);
  }

  /** A file beside `from`, or in a folder above it: scripts add those to `sys.path` to reach their helpers. */
  private userModule(name: string, from: string): Module | undefined {
    const { cx } = this;
    const dots = /^\.*/.exec(name)?.[0].length ?? 0;
    const path = name.slice(dots).replaceAll('.', '/');
    const ups = dots > 0 ? [dots - 1] : [0, 1, 2, 3, 4, 5, 6];
    for (const candidate of ups.flatMap((up) =>
      [`${path}.py`, `${path || '.'}/__init__.py`].map((file) => '../'.repeat(up) + file),
    )) {
      const { file, text } = cx.include?.(candidate, from) ?? {};
      if (file === undefined || text === undefined) continue;
      const known = this.loaded.get(`file ${file}`);
      if (known) return known;
      const program = cx.parse(text, file, true);
      this.problems.push(...program.problems);
      const code = compileModule(program, false);
      return this.load(`file ${file}`, new Module(name, this.userScope(name.slice(dots), file, code.symbols)), code);
    }
    return undefined;
  }

  private find(name: string, from: string): Module | undefined {
    return (
      this.library(name) ?? (this.cx.library.modules.has(name.split('.')[0]) ? undefined : this.userModule(name, from))
    );
  }

  /** A folder needs no `__init__.py`, so what cannot be found may still have files below it. */
  imported(name: string, from: string): Module {
    const found = this.find(name, from) ?? this.loaded.get(`folder ${name}`);
    if (found) return found;
    const folder = new Module(name, moduleScope(name, from));
    this.loaded.set(`folder ${name}`, folder);
    return folder;
  }

  /** What a module has besides its own names: a module inside it, or what its `__getattr__` gives. */
  member(module: Module, name: string): Step<Value | undefined> {
    const { cx } = this;
    const { names, frame, parent } = module.scope;
    if (name === '__name__') return module.name;
    if (name === '__dict__') return Object.assign(new Dict('dict'), { owner: module });
    const isBridge = cx.library.natives.names.get(module.name)?.value === module;
    const inner = module.name.endsWith('.') ? module.name + name : `${module.name}.${name}`;
    const found = isBridge
      ? cx.library.bridged(module.name, name)
      : frame.isLibrary && parent
        ? this.library(inner)
        : frame.isLibrary
          ? this.find(inner, frame.file)
          : frame.file.endsWith('__init__.py')
            ? this.userModule(`.${name}`, frame.file)
            : undefined;
    if (found) module.scope.declare(name, found);
    if (found || isBridge) return found;
    if (!parent)
      return new Unknown(`the module \`${module.name}\` is not among the files, nor a library that is known here`);
    const fallback = read(cx, names.get('__getattr__'));
    return fallback === undefined || name.startsWith('__') ? undefined : call(cx, fallback, [name]);
  }

  importAll({ name, scope: source }: Module, scope: NamedScope): void {
    if (!source.parent) this.lacksNames = name;
    const listed = read(this.cx, source.names.get('__all__'));
    const wanted = listed === undefined ? undefined : readyItems(this.cx, listed);
    for (const { name: key, value } of source.names.values())
      if (wanted ? wanted.includes(key) : !key.startsWith('_')) scope.declare(key, value);
  }

  /** A name that no scope has. */
  undeclared(name: string, scope: Scope, isCalled = false): Value {
    const { cx } = this;
    if (scope.module.frame.isLibrary) throw new Error(`${scope.module.frame.name} uses ${name}, which it lacks`);
    if (cx.inputs.given(name) === undefined) {
      const usual = cx.library.usual(name);
      const module = usual && this.library(usual.module);
      const found = usual?.isMember ? module?.scope.names.get(name)?.value : module;
      if (found !== undefined) return found;
      if (PYTHON_BUILTINS.test(name)) return cx.m.unknown(`\`${name}\` is not followed`);
      if (this.lacksNames !== undefined)
        return cx.m.unknown(`\`${name}\` may come from \`${this.lacksNames}\`, which is not among the files`);
      if (!cx.inputs.assuming)
        fail(
          'NameError',
          `\`${name}\` is not defined${scope.frame.isJit ? '. A name that is first assigned in a run-time branch or loop ends with it' : ''}`,
        );
      if (isCalled) return cx.m.unknown(`\`${name}\` is not in this text, nor a library name that is known here`);
    }
    return cx.inputs.request(name, 'undeclared name');
  }
}
