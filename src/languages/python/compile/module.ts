import { Mask } from '../../../tensor/mask.ts';
import { type Run, drain } from '../../../machine/signals.ts';
import { Unknown, type Value } from '../../../machine/value.ts';
import { getAttribute } from './attribute.ts';
import { call } from './call.ts';
import type { Context } from './context.ts';
import { fail } from './error.ts';
import { readyItems } from './iteration.ts';
import { LIBRARY } from '../builtins/modules.ts';
import { USUAL_IMPORTS, USUAL_NAMES } from '../builtins/usual-imports.ts';
import { cuteFunction } from '../builtins/bridge.ts';
import { allNatives } from '../builtins/table.ts';
import { Frame, Scope } from './scope.ts';
import { executeAll } from './statement.ts';
import type { Of, Program } from '../syntax/ast.ts';
import { type Class, Module, NONE, Native, Variable } from './value.ts';
import { read, setName } from './variable.ts';

const PYTHON_BUILTINS =
  /^(open|input|eval|exec|compile|globals|locals|dir|bytes|bytearray|complex|memoryview|breakpoint|help)$/;

const libraryPrograms = new Map<string, Program>();

const scopeOf = (name: string, file: string, isLibrary: boolean, parent?: Scope): Scope =>
  new Scope('module', new Frame(name, file, isLibrary), parent, Infinity);

/** The names that only the library's own code sees. `_cute` and `_device` reach the runtime's table of functions. */
let shared: Scope | undefined;

function nativeScope(): Scope {
  if (shared) return shared;
  shared = scopeOf('natives', '', true);
  for (const native of allNatives()) shared.declare(native.name, native);
  for (const name of ['_cute', '_device']) shared.declare(name, new Module(name, scopeOf(name, '', true)));
  return shared;
}

/** The modules of one run. Each is run when it is first imported. */
export class Modules {
  /** The syntax errors of the user's files. */
  readonly problems: Program['problems'][number][] = [];
  private readonly loaded = new Map<string, Module>();
  private readonly builtins = scopeOf('builtins', 'builtins', true, nativeScope());
  private readonly visible = scopeOf('builtins', 'builtins', true);
  /** The modules behind a `from … import *`, where they are not known. */
  private lacksNames: string | undefined = undefined;

  constructor(private readonly cx: Context) {}

  /** The scope of a file of the user's. */
  userScope(name: string, file: string): Scope {
    if (this.visible.names.size === 0) {
      this.library('builtins');
      for (const variable of this.builtins.names.values())
        if (!variable.name.startsWith('_')) this.visible.names.add(variable);
    }
    const scope = scopeOf(name === '__main__' ? '' : name, file, false, this.visible);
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
  private load(key: string, module: Module, { body }: Program): Module {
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
      m.undoLog.apart(() => drain(executeAll(cx, body, module.scope)));
    } finally {
      restore();
      Object.assign(cx, { phase, undo, handlers });
      Object.assign(m, { trials, unevaluated, uncertainty });
    }
    return module;
  }

  private library(name: string): Module | undefined {
    const found = this.loaded.get(name);
    const text = found ? undefined : LIBRARY.get(name);
    if (text === undefined) return found;
    const program = libraryPrograms.get(name) ?? this.cx.parse(text, name);
    libraryPrograms.set(name, program);
    const scope = name === 'builtins' ? this.builtins : scopeOf(name, name, true, this.builtins);
    if (!this.loaded.has('cutlass.cute.typing') && /^cutlass\.cute\.(core|tensor)$/.test(name))
      return this.library('cutlass.cute.typing') && this.loaded.get(name);
    if (text.includes('_define('))
      scope.declare('_define', new Native('_define', (_cx, key, value) => (scope.declare(key as string, value), NONE)));
    return this.load(name, new Module(name, scope), program);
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
      return this.load(`file ${file}`, new Module(name, this.userScope(name.slice(dots), file)), program);
    }
    return undefined;
  }

  private find(name: string, from: string): Module | undefined {
    return this.library(name) ?? (LIBRARY.has(name.split('.')[0]) ? undefined : this.userModule(name, from));
  }

  /** A folder needs no `__init__.py`, so what cannot be found may still have files below it. */
  private imported(name: string, from: string): Module {
    const found = this.find(name, from) ?? this.loaded.get(`folder ${name}`);
    if (found) return found;
    const folder = new Module(name, scopeOf(name, from, true));
    this.loaded.set(`folder ${name}`, folder);
    return folder;
  }

  /** What a module has besides its own names: a module inside it, or what its `__getattr__` gives. */
  *member(module: Module, name: string): Run<Value | undefined> {
    const { cx } = this;
    const { names, frame, parent } = module.scope;
    if (name === '__name__') return module.name;
    const isBridge = nativeScope().names.get(module.name)?.value === module;
    const inner = module.name.endsWith('.') ? module.name + name : `${module.name}.${name}`;
    const found = isBridge
      ? cuteFunction(name, module.name === '_device')
      : frame.isLibrary && parent
        ? this.library(inner)
        : frame.isLibrary
          ? this.find(inner, frame.file)
          : frame.file.endsWith('__init__.py')
            ? this.userModule(`.${name}`, frame.file)
            : undefined;
    if (found) names.add(new Variable(name, found, Infinity));
    if (found || isBridge) return found;
    if (!parent)
      return new Unknown(`the module \`${module.name}\` is not among the files, nor a library that is known here`);
    const fallback = read(cx, names.get('__getattr__'));
    return fallback === undefined || name.startsWith('__') ? undefined : yield* call(cx, fallback, [name]);
  }

  *execute({ from, names }: Of<'import'>, scope: Scope): Run<void> {
    const { cx } = this;
    const { file } = scope.frame;
    for (const { name, alias } of names) {
      if (from === undefined) {
        const module = this.imported(name, file);
        const [top, ...inner] = name.split('.');
        const root = alias === undefined ? this.imported(top, file) : module;
        if (alias === undefined)
          inner.reduce((outer, part, i) => {
            const next = this.imported([top, ...inner.slice(0, i + 1)].join('.'), file);
            if (!outer.scope.names.has(part)) outer.scope.declare(part, next);
            return next;
          }, root);
        setName(cx, scope, alias ?? top, root);
        continue;
      }
      const module = this.imported(from, file);
      if (name === '*') this.importAll(module, scope);
      else setName(cx, scope, alias ?? name, yield* this.attributeOf(module, name));
    }
  }

  private *attributeOf(module: Module, name: string): Run<Value> {
    try {
      const value = yield* getAttribute(this.cx, module, name);
      if (value instanceof Unknown && !module.scope.parent) this.cx.m.report('info', value.reason);
      return value;
    } catch (error) {
      return this.cx.recover(error);
    }
  }

  private importAll({ name, scope: source }: Module, scope: Scope): void {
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
      const module = Object.hasOwn(USUAL_IMPORTS, name) ? this.library(USUAL_IMPORTS[name]) : undefined;
      const home = USUAL_NAMES.find(([pattern]) => pattern.test(name))?.[1];
      const found = module ?? (home === undefined ? undefined : this.library(home)?.scope.names.get(name)?.value);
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
