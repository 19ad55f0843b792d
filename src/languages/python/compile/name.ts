import type { Value } from '../../../machine/value.ts';
import type { Of } from '../syntax/ast.ts';
import type { Code } from './code.ts';
import type { Context } from './context.ts';
import type { NamedScope, Scope } from './scope.ts';
import type { Address, Symbols } from './symbols.ts';
import { UNBOUND, Variable } from './value.ts';
import { assign, read, setIn } from './variable.ts';

// How compiled code reaches a name. Each is looked up once, in the symbols of the code that uses it.

export type Find = (scope: Scope) => Variable | undefined;
export type Setter = (cx: Context, scope: Scope, value: Value) => void;

function above(scope: Scope, depth: number): Scope {
  let home = scope;
  for (let i = 0; i < depth; i++) home = home.parent as Scope;
  return home;
}

type Reader<T> = (cx: Context, scope: Scope) => Value | T;

function readerAt<T>(symbols: Symbols, name: string, address: Address, missing: Reader<T>): Reader<T> {
  if (address.kind === 'class') {
    const outer = readerAt(symbols, name, symbols.module.find(name), missing);
    const enclosing = readerAt(symbols, name, symbols.parent?.find(name, 1) ?? address, outer);
    return (cx, scope) => read(cx, (scope as NamedScope).names.get(name)) ?? enclosing(cx, scope);
  }
  const { index } = address;
  if (address.kind === 'global') {
    const search: Reader<T> = (cx, scope) =>
      read(cx, (scope.module.slots[index] = scope.module.find(name))) ?? missing(cx, scope);
    return (cx, scope) => read(cx, scope.module.slots[index]) ?? search(cx, scope);
  }
  const { depth } = address;
  if (address.kind === 'argument')
    return depth === 0 ? (_cx, scope) => scope.args[index] : (_cx, scope) => above(scope, depth).args[index];
  const unbound = symbols.kind === 'fragment' ? readerAt(symbols, name, symbols.module.find(name), missing) : missing;
  return depth === 0
    ? (cx, scope) => read(cx, scope.slots[index]) ?? unbound(cx, scope)
    : (cx, scope) => read(cx, above(scope, depth).slots[index]) ?? unbound(cx, scope);
}

/** A function that a paste lacks is unknown, where a missing value would become an input. */
export function compileName(symbols: Symbols, { name, span }: Of<'name'>, isCalled = false): Code {
  return readerAt<never>(symbols, name, symbols.find(name), (cx, scope) => {
    cx.at(scope, span);
    return cx.modules.undeclared(name, scope, isCalled);
  });
}

/** Gives undefined where the name has no value. */
export function compilePeek(symbols: Symbols, name: string): Reader<undefined> {
  return readerAt(symbols, name, symbols.find(name), () => undefined);
}

/** The variable that an assignment to the name changes, if there is one yet. */
export function finderOf(symbols: Symbols, name: string): Find {
  const address = symbols.find(name);
  if (address.kind === 'slot') return (scope) => above(scope, address.depth).slots[address.index];
  return (scope) => (address.kind === 'class' ? (scope as NamedScope) : scope.module).names.get(name);
}

export function setterOf(symbols: Symbols, name: string): Setter {
  const address = symbols.find(name);
  if (address.kind !== 'slot')
    return (cx, scope, value) => {
      const { names, threads } = address.kind === 'class' ? (scope as NamedScope) : scope.module;
      setIn(cx, names, name, value, threads);
    };
  const { depth, index } = address;
  return (cx, scope, value) => {
    const { slots, threads } = depth === 0 ? scope : above(scope, depth);
    assign(cx, (slots[index] ??= new Variable(name, UNBOUND, threads)), value);
  };
}
