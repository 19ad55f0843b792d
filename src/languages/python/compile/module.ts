import { CuteError } from '../../../algebra/error.ts';
import type { Include } from '../../../machine/include.ts';
import { UnknownOperand, Unsupported } from '../../../machine/signals.ts';
import { type Step, atOnce } from '../../../machine/step.ts';
import { Unknown, type Value } from '../../../machine/value.ts';
import { Cause } from '../../../tensor/cause.ts';
import { docstringOf } from '../syntax/assigned.ts';
import type { Program } from '../syntax/ast.ts';
import { findAttribute } from './attribute.ts';
import { call } from './call.ts';
import type { Context } from './context.ts';
import { fail } from './error.ts';
import { readyItems } from './iteration.ts';
import { ModuleCode, moduleScope, runAtTopLevel } from './module-code.ts';
import { codeOfFile, fileOfModule, findModuleFile } from './module-file.ts';
import type { NamedScope, Scope } from './scope.ts';
import { type Class, Dict, List, Module, NONE, NOT_IMPLEMENTED, Native } from './value.ts';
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

const libraryCodes = new Map<string, ModuleCode>();

/** The modules of one run. Each is run when it is first imported. */
export class Modules {
  /** The syntax errors of the user's files. */
  readonly problems: Program['problems'][number][] = [];
  private readonly loaded = new Map<string, Module>();
  /** What each search for a file has found. */
  private readonly files = new Map<string, ReturnType<Include>>();
  private readonly builtins: NamedScope;
  private readonly visible = moduleScope('builtins', 'builtins');
  /** The modules behind a `from … import *`, where they are not known. */
  private lacksNames: string | undefined = undefined;
  /** The members of built-in modules that are being looked for. Modules pass such questions on to each other. */
  private readonly sought = new Set<string>();
  /** Whether the program has imported a file of the user's. */
  hasFiles = false;

  constructor(private readonly cx: Context) {
    this.builtins = moduleScope('builtins', 'builtins', cx.library.natives, this.codeOf('builtins')?.symbols);
  }

  get hasBuiltins(): boolean {
    return this.visible.names.size > 0;
  }

  /** The scope of a file of the user's. */
  userScope(name: string, file: string, { symbols, program }: ModuleCode): NamedScope {
    if (!this.hasBuiltins) {
      this.library('builtins');
      for (const variable of this.builtins.names.values())
        if (!variable.name.startsWith('_')) this.visible.names.add(variable);
    }
    const scope = moduleScope(name === '__main__' ? '' : name, file, this.visible, symbols);
    scope.declare('__name__', name);
    scope.declare('__file__', file);
    scope.declare('__doc__', docstringOf(program.body) ?? NONE);
    if (file.endsWith('__init__.py')) scope.declare('__path__', new List([file.replace(/.?__init__\.py$/, '')]));
    scope.declare('__package__', name.replace(/\.?\w*$/, ''));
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

  private codeOf(name: string): ModuleCode | undefined {
    const text = this.cx.library.modules.get(name);
    if (text === undefined) return undefined;
    const code = libraryCodes.get(name) ?? new ModuleCode(this.cx.parse(text, name), true);
    libraryCodes.set(name, code);
    return code;
  }

  private library(name: string): Module | undefined {
    const found = this.loaded.get(name);
    const code = found ? undefined : this.codeOf(name);
    if (!code) return found;
    if (!this.loaded.has('cutlass.cute.typing') && /^cutlass\.cute\.(core|tensor)$/.test(name))
      return this.library('cutlass.cute.typing') && this.loaded.get(name);
    const scope = name === 'builtins' ? this.builtins : moduleScope(name, name, this.builtins, code.symbols);
    scope.declare('_define', new Native('_define', (_cx, key, value) => (scope.declare(key as string, value), NONE)));
    const module = new Module(name, scope, 'built-in');
    this.loaded.set(name, module);
    runAtTopLevel(this.cx, code.body, scope);
    return module;
  }

  /** Runs a file of the user's, once. With `isLazy`, each `from … import` waits until its name is asked for. */
  fileModule(name: string, source: { readonly file: string; readonly text: string }, isLazy = false): Module {
    const { cx } = this;
    const known = this.loaded.get(`file ${source.file}`);
    if (known) return known;
    const code = codeOfFile(cx.parse, source);
    const scope = this.userScope(name, source.file, code);
    const module = new Module(name, scope, 'file');
    this.loaded.set(`file ${source.file}`, module);
    this.problems.push(...code.program.problems);
    this.hasFiles = true;
    if (isLazy) {
      const pending = new Map(code.inParts.taken);
      scope.onDemand = (key) => {
        const flow = pending.get(key);
        if (flow && pending.delete(key)) runAtTopLevel(cx, flow, scope);
      };
      scope.awaited = pending;
    }
    try {
      runAtTopLevel(cx, isLazy ? code.inParts.rest : code.body, scope);
    } catch (error) {
      // As in Python, a module that has raised is run anew by the next import.
      this.loaded.delete(`file ${source.file}`);
      throw error;
    }
    return module;
  }

  private userModule(name: string, from: string): Module | undefined {
    const key = `${name} from ${from.replace(/[^\\/]*$/, '')}`;
    if (!this.files.has(key)) this.files.set(key, findModuleFile(this.cx.include, name, from));
    const source = this.files.get(key);
    // A package's own file often imports all of the package, of which a kernel needs little.
    const isLazy = this.cx.m.mode === 'inspect' && source?.file.endsWith('__init__.py');
    return source && this.fileModule(name.replace(/^\.+/, ''), source, isLazy);
  }

  /** A module of the user's own copy of the DSL. What is built in comes first, and of the rest only what is asked for runs. */
  private installed(name: string): Module | undefined {
    const { cx } = this;
    const key = `installed ${name}`;
    if (this.files.has(key)) return this.loaded.get(key);
    // What is below `_mlir` is compiled code.
    const isSought = /^cutlass\b(?!\._mlir)/.test(name);
    const source = isSought ? fileOfModule(cx.include, name.replaceAll('.', '/'), cx.file) : undefined;
    this.files.set(key, source);
    if (!source) return undefined;
    const code = codeOfFile(cx.parse, source, true);
    const scope = moduleScope(name, source.file, this.visible, code.symbols);
    const asked = new Set<string>();
    scope.declare('__name__', name);
    scope.onDemand = (member) => {
      if (asked.has(member)) return;
      asked.add(member);
      const { definitions, starred } = code.inParts;
      const [ours, flow] = [this.library(name), definitions.get(member)];
      // The names of a module hide the built-in ones only where its own text says so.
      if (!flow && this.visible.names.has(member)) return;
      let value = ours && this.builtInMember(ours, member);
      try {
        if (value === undefined && flow) return runAtTopLevel(cx, flow, scope);
      } catch (error) {
        // That source reaches into the DSL's compiler, so it may well fail here.
        if (!(error instanceof CuteError || error instanceof Unsupported || error instanceof UnknownOperand))
          throw error;
        value = new Unknown(new Cause('unfollowed', `\`${name}.${member}\` is not followed: ${error.message}`));
      }
      for (const from of starred) value ??= atOnce(findAttribute(cx, this.imported(from, scope), member));
      if (value !== undefined) scope.declare(member, value);
    };
    const module = new Module(name, scope, 'installed');
    this.loaded.set(key, module);
    return module;
  }

  private find(name: string, from: string): Module | undefined {
    const [top] = name.split('.');
    if (this.cx.library.modules.has(top)) return this.library(name) ?? this.installed(name);
    const outer = name.replace(/\.?\w+$/, '');
    if (/\w/.test(outer)) this.find(outer, from);
    return this.userModule(name, from);
  }

  /** The module that code in that scope means by a name. */
  imported(given: string, { module: { frame } }: Scope): Module {
    const dots = /^\.*/.exec(given)?.[0].length ?? 0;
    const levels = dots - Number(frame.file.endsWith('__init__.py'));
    const name =
      dots > 0 && frame.isLibrary
        ? [...frame.name.split('.').slice(0, levels > 0 ? -levels : undefined), given.slice(dots)]
            .filter(Boolean)
            .join('.')
        : given;
    return this.find(name, frame.file) ?? this.absent(name, frame.file);
  }

  private absent(name: string, from: string): Module {
    const key = `absent ${name} ${name.startsWith('.') ? from : ''}`;
    const module = this.loaded.get(key) ?? new Module(name, moduleScope(name, from), 'absent');
    this.loaded.set(key, module);
    return module;
  }

  /** Its `__getattr__` gives `NotImplemented` for a name that it lacks. */
  private builtInMember(module: Module, name: string): Value | undefined {
    const { cx, sought } = this;
    const key = `${module.name}.${name}`;
    const own = read(cx, module.scope.names.get(name)) ?? this.library(key);
    if (own !== undefined || sought.has(key) || name.startsWith('__')) return own;
    sought.add(key);
    try {
      const fallback = read(cx, module.scope.names.get('__getattr__'));
      let found = fallback === undefined ? undefined : atOnce(call(cx, fallback, [name]));
      if (found === NOT_IMPLEMENTED) found = undefined;
      for (const other of module.scope.starred) found ??= this.builtInMember(other, name);
      return found;
    } finally {
      sought.delete(key);
    }
  }

  private inner(module: Module, name: string): Value | undefined {
    const { file } = module.scope.frame;
    const path = module.name.endsWith('.') ? module.name + name : `${module.name}.${name}`;
    switch (module.origin) {
      case 'bridge':
        return this.cx.library.bridged(module.name, name);
      case 'file':
        return file.endsWith('__init__.py') ? this.userModule(`.${name}`, file) : undefined;
      case 'built-in':
        return this.library(path);
      default:
        return this.find(path, file);
    }
  }

  /** What a module has besides the names that it has bound so far. */
  member(module: Module, name: string): Step<Value | undefined> {
    const { cx } = this;
    const { scope, origin } = module;
    if (name === '__name__') return module.name;
    if (name === '__dict__') return Object.assign(new Dict('dict'), { owner: module });
    const found = read(cx, scope.own(name)) ?? this.inner(module, name);
    if (found !== undefined) return (scope.declare(name, found), found);
    if (origin === 'absent')
      return new Unknown(
        new Cause(
          'unfollowed',
          `the module \`${module.name}\` is not among the files, nor a library that is known here`,
        ),
      );
    if (origin === 'built-in') {
      const ours = this.builtInMember(module, name);
      const other = ours === undefined && !name.startsWith('__') ? this.installed(module.name) : undefined;
      return other ? (read(cx, other.scope.own(name)) ?? this.inner(other, name)) : ours;
    }
    const fallback = origin === 'file' ? read(cx, scope.names.get('__getattr__')) : undefined;
    return fallback === undefined || name.startsWith('__') ? undefined : call(cx, fallback, [name]);
  }

  importAll(module: Module, scope: NamedScope): void {
    const { name, scope: source, origin } = module;
    if (origin === 'absent' || origin === 'installed') this.lacksNames = name;
    scope.starred.push(module);
    const listed = read(this.cx, source.names.get('__all__'));
    const wanted = listed === undefined ? undefined : readyItems(this.cx, listed);
    for (const key of wanted ?? [...(source.awaited?.keys() ?? [])]) if (typeof key === 'string') source.own(key);
    for (const { name: key, value } of source.names.values())
      if (wanted ? wanted.includes(key) : !key.startsWith('_')) scope.declare(key, value);
  }

  /** A name that no scope has. */
  undeclared(name: string, scope: Scope, isCalled = false): Value {
    const { cx } = this;
    if (scope.module.frame.isLibrary)
      throw new Unsupported(`${scope.module.frame.name} uses \`${name}\`, which is not followed`);
    if (cx.inputs.given(name) === undefined) {
      const usual = cx.library.usual(name);
      const module = usual && this.library(usual.module);
      const found = usual?.isMember ? module?.scope.names.get(name)?.value : module;
      if (found !== undefined) return found;
      if (PYTHON_BUILTINS.test(name)) return cx.m.unknown(`\`${name}\` is not followed`);
      if (this.lacksNames !== undefined)
        return cx.m.unknown(`\`${name}\` may come from \`${this.lacksNames}\`, which is not among the files`);
      if (!cx.inputs.assuming || cx.handlers.includes(this.builtin('NameError')))
        fail(
          'NameError',
          `\`${name}\` is not defined${scope.frame.isJit ? '. A name that is first assigned in a run-time branch or loop ends with it' : ''}`,
        );
      if (isCalled) return cx.m.unknown(`\`${name}\` is not in this text, nor a library name that is known here`);
    }
    return cx.inputs.request(name, 'undeclared name');
  }
}
