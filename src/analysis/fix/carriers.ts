import type { Expr } from '../../languages/cpp/syntax/ast.ts';
import { type Node, bareType, walk } from '../../languages/cpp/syntax/walk.ts';
import { requireAllRead } from './hidden.ts';
import type { Call, Declaration } from './names.ts';
import { type Program, refuse } from './subject.ts';

// How a value, or a type, gets from one place in the syntax to another without being used.

const SELECTS_TYPE = /^(conditional|remove_(cv|cvref|const|reference)|decay)(_t)?$/;

function usesOf(program: Program, holder: Declaration | undefined): Expr[] | undefined {
  if (holder) requireAllRead(program, holder);
  return holder?.uses;
}

/** The template parameters that a call deduces from what it gives this parameter. */
export function deducedBy({ names }: Program, { type, scope }: Declaration): Declaration[] {
  const found: Declaration[] = [];
  walk(type, (node) => {
    const declared = names.of(node);
    if (declared?.role === 'template parameter' && declared.scope === scope) found.push(declared);
  });
  return found;
}

function passed(program: Program, call: Call, argument: Node): Node[] | undefined {
  const params = program.names.parametersFor(call, argument);
  const whole = params.flatMap((param) =>
    deducedBy(program, param).filter(({ uses }) => param.type && uses.includes(bareType(param.type))),
  );
  return params.length > 0 ? [...params, ...whole].flatMap((holder) => usesOf(program, holder) ?? []) : undefined;
}

/** The nodes that stand for the same value or type next. Undefined if the parent does something else with it. */
export function carriersOf(program: Program, node: Node): readonly Node[] | undefined {
  const { source, names } = program;
  const parent = source.parentOf(node);
  switch (parent?.kind) {
    case 'const':
    case 'reference':
    case 'decltype':
    case 'expand':
      return [parent];
    case 'braces':
      return parent.type === node || (!parent.type && parent.items.length === 1) ? [parent] : undefined;
    case 'variable':
    case 'alias':
      return usesOf(program, names.at(parent));
    case 'bindings':
      return parent.names.flatMap((named) => usesOf(program, names.at(named)) ?? []);
    case 'function': {
      const param =
        parent.params.find(({ type, fallback }) => type === node || fallback === node) ??
        parent.template?.find(({ fallback }) => fallback === node);
      return param ? (usesOf(program, names.at(param)) ?? []) : names.callsOf(parent);
    }
    case 'struct':
      return usesOf(program, names.at(parent.template?.find(({ fallback }) => fallback === node) ?? parent));
    case 'return': {
      const fn = source.ancestorsOf(parent).find((above) => above.kind === 'function');
      return fn && names.callsOf(fn).length > 0 ? names.callsOf(fn) : undefined;
    }
    case 'call':
    case 'launch':
      if (parent.callee !== node) return passed(program, parent, node);
      return parent.kind === 'call' && parent.args.length === 0 && node.kind !== 'member' ? [parent] : undefined;
    case 'name':
    case 'member': {
      const position = parent.args?.findIndex((arg) => arg === node) ?? -1;
      if (position < 0) return parent.kind === 'name' && parent.name === 'type' ? [parent] : undefined;
      const params = names.templatesOf(parent).flatMap((head) => head.at(position) ?? head.filter(({ pack }) => pack));
      if (params.length > 0) return params.flatMap((param) => usesOf(program, names.at(param)) ?? []);
      return SELECTS_TYPE.test(parent.name) ? [parent] : undefined;
    }
    case 'expression':
    case 'staticAssert':
      return [];
    default:
      return undefined;
  }
}

/** Refuses a call that the run did not make, since what else it passes is then not known. */
export function requireCallMade({ source, seen }: Program, node: Node, what: string): void {
  const call = source.parentOf(node);
  if (call?.kind === 'call' && call.callee !== node && !seen.hasRun(call.span))
    refuse(`${source.placeOf(call.span)} passes ${what} on, and this run does not reach it`);
}

export function hasUnderscore({ names }: Program, { args }: Call): boolean {
  return args.some((arg) => names.mentionedBy(arg).has('_'));
}
