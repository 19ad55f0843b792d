import { within } from '../../languages/python/syntax/assigned.ts';
import type { Definition, Expr, Program, Statement } from '../../languages/python/syntax/ast.ts';
import type { Entry } from '../../machine/report.ts';

export interface EntryPoint extends Entry {
  readonly definition: Definition;
  /** The class that it is a method of. */
  readonly owner?: string;
  readonly decoration?: 'jit' | 'kernel';
  /** Whether pytest gives it its arguments. */
  readonly isTest: boolean;
  /** Whether it takes an object or a class first. */
  readonly takes?: 'self' | 'cls';
  readonly text: string;
  /** Set for a kernel that is defined inside a function, which a run has to start from. */
  readonly outer?: EntryPoint;
}

export const lastName = (node: Expr | undefined): string =>
  !node
    ? ''
    : node.kind === 'call'
      ? lastName(node.callee)
      : node.kind === 'subscript'
        ? lastName(node.object)
        : 'name' in node
          ? node.name
          : '';

const COMPILES = /\bcompile(\[.*\])?\(/;

/** The functions of the top level, the methods that are jit functions or compile one, and the kernels inside any of those. `takesMethods` adds the other methods. */
export function entryPoints({ body }: Program, text: string, takesMethods = false): EntryPoint[] {
  const lines = text.split(/\r\n?|\n/);
  const found: EntryPoint[] = [];
  function visit(node: Statement, owner?: string, outer?: EntryPoint): void {
    if (node.kind === 'class') return node.body.forEach((inner) => visit(inner, node.name, outer));
    if (node.kind !== 'def') return within(node).forEach((inner) => visit(inner, owner, outer));
    const { definition } = node;
    const marks = node.decorators.map(lastName);
    const decoration = marks.find((name) => name === 'jit' || name === 'kernel');
    const { line } = definition.span;
    const own = lines.slice(line - 1, lastLine(definition)).join('\n');
    const name = owner === undefined ? definition.name : `${owner}.${definition.name}`;
    const kind = decoration === 'kernel' ? 'kernel' : own.includes('.launch(') ? 'launcher' : 'function';
    const takes =
      owner === undefined || marks.includes('staticmethod')
        ? undefined
        : marks.includes('classmethod')
          ? 'cls'
          : 'self';
    const isTest = marks.includes('parametrize');
    const entry: EntryPoint = {
      id: name,
      name,
      line,
      kind,
      isTest,
      definition,
      owner,
      decoration,
      takes,
      text: own,
      outer,
    };
    if (outer ? kind === 'kernel' : owner === undefined || takesMethods || decoration || COMPILES.test(own))
      found.push(entry);
    if (own.includes('def ', own.indexOf('\n')))
      for (const inner of definition.body) visit(inner, undefined, outer ?? entry);
  }
  for (const node of body) visit(node);
  return found;
}

export function lastLine({ body, span }: Definition): number {
  const last = body.at(-1);
  const inner = last?.kind === 'class' ? last.body.at(-1) : last;
  return inner?.kind === 'def' ? lastLine(inner.definition) : (inner?.span ?? span).endLine;
}

const mentions = (text: string, name: string): boolean => new RegExp(`\\b${name}\\b`).test(text);

/** A launcher, else a kernel, else the last function that nothing calls. */
export function defaultEntry(entries: readonly EntryPoint[], text: string): EntryPoint | undefined {
  const isUncalled = ({ definition }: EntryPoint): boolean =>
    text.split(new RegExp(`\\b${definition.name}\\b`)).length <= 2;
  const own = entries.filter(({ outer }) => !outer);
  return (
    own.findLast(({ kind }) => kind === 'launcher') ??
    own.findLast(({ kind }) => kind === 'kernel') ??
    own.filter((entry) => entry.decoration || /\bcute\./.test(entry.text)).findLast(isUncalled)
  );
}

/** The class, and those of the program that derive from it or that it derives from. */
function family({ body }: Program, name: string): string[] {
  const classes = body.filter((node) => node.kind === 'class');
  const basesOf = (own: string): string[] =>
    (classes.find((node) => node.name === own)?.bases.map(lastName) ?? []).flatMap((base) =>
      base === own ? [] : [base, ...basesOf(base)],
    );
  return [
    name,
    ...classes.filter((node) => basesOf(node.name).includes(name)).map((node) => node.name),
    ...basesOf(name),
  ];
}

const MOST_CALLERS = 2;

/** Whether it is host code that compiles or calls one of these launchers, or an object of their classes. */
export function isCallerOf(entry: EntryPoint, launchers: readonly EntryPoint[]): boolean {
  if (entry.decoration || entry.outer || launchers.includes(entry) || entry.definition.name.startsWith('test'))
    return false;
  return launchers.some(({ owner, definition }) =>
    owner === undefined ? mentions(entry.text, definition.name) : entry.text.includes(`${owner}(`),
  );
}

/** Those that need the fewest arguments come first. */
export function callersOf(launchers: readonly EntryPoint[], entries: readonly EntryPoint[]): EntryPoint[] {
  const needs = ({ definition }: EntryPoint): number => definition.params.filter(({ fallback }) => !fallback).length;
  const callers = entries.filter((entry) => isCallerOf(entry, launchers)).sort((a, b) => needs(a) - needs(b));
  return callers.slice(0, MOST_CALLERS);
}

/** The functions that may lead to a kernel: its launchers, and before those the ones that give them their arguments. */
export function routesTo(
  kernel: EntryPoint,
  entries: readonly EntryPoint[],
  program: Program,
): { callers: EntryPoint[]; launchers: EntryPoint[] } {
  if (kernel.outer) return { callers: [kernel.outer], launchers: [] };
  const kin = kernel.owner === undefined ? undefined : family(program, kernel.owner);
  const leadsTo = (entry: EntryPoint, to: EntryPoint): boolean =>
    entry !== to &&
    entry.kind !== 'kernel' &&
    !entry.outer &&
    (!kin || kin.includes(entry.owner ?? '')) &&
    mentions(entry.text, `${kin ? '\\w+\\.' : ''}${to.definition.name}`);
  const direct = entries.filter((entry) => (entry.decoration || entry.kind === 'launcher') && leadsTo(entry, kernel));
  const outer = entries.filter(
    (entry) => entry.decoration && !direct.includes(entry) && direct.some((to) => leadsTo(entry, to)),
  );
  const isOwn = ({ owner }: EntryPoint): number => Number(owner === kernel.owner);
  const launchers = [...outer, ...direct].sort((a, b) => isOwn(b) - isOwn(a)).slice(0, MOST_CALLERS + 1);
  return { callers: callersOf(launchers, entries), launchers };
}
