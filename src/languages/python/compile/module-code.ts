import { atOnce } from '../../../machine/step.ts';
import { Mask } from '../../../tensor/mask.ts';
import { declarationsIn, within } from '../syntax/assigned.ts';
import type { Program, Statement } from '../syntax/ast.ts';
import type { Flow } from './code.ts';
import type { Context } from './context.ts';
import { Frame, NamedScope, type Scope } from './scope.ts';
import { compileBlock } from './statement.ts';
import { Symbols } from './symbols.ts';

/** The compiled text of a module. */
export class ModuleCode {
  readonly symbols: Symbols;
  readonly body: Flow;
  private parts: ModuleParts | undefined = undefined;

  constructor(
    readonly program: Program,
    isLibrary: boolean,
  ) {
    this.symbols = new Symbols('module', isLibrary);
    this.body = compileBlock(this.symbols, program.body);
  }

  /** For a module of which only what is asked for is run. */
  get inParts(): ModuleParts {
    if (this.parts) return this.parts;
    const { symbols } = this;
    const statements = this.program.body.flatMap((node): Statement[] =>
      node.kind === 'import' ? node.names.map((each) => ({ ...node, names: [each] })) : [node],
    );
    const binding = (all: readonly Statement[]): Map<string, Flow> => {
      const pairs = all.flatMap((node) => [...declarationsIn([node]).bound].map((name) => [name, node] as const));
      const byName = new Map<string, Statement[]>();
      for (const [name, node] of pairs) byName.set(name, [...(byName.get(name) ?? []), node]);
      return new Map([...byName].map(([name, nodes]) => [name, compileBlock(symbols, nodes)]));
    };
    const isStar = (node: Statement): boolean => node.kind === 'import' && node.names[0].name === '*';
    // Optional parts of a package are imported under a `try`, an `if` or a `with`.
    const isTaken = (node: Statement): boolean =>
      node.kind === 'import'
        ? node.from !== undefined && !isStar(node)
        : within(node).some(isTaken) &&
          within(node).every((each) => isTaken(each) || /^(pass|assign)$/.test(each.kind));
    return (this.parts = {
      definitions: binding(statements.filter((node) => !isStar(node))),
      taken: binding(statements.filter(isTaken)),
      rest: compileBlock(
        symbols,
        statements.filter((node) => !isTaken(node)),
      ),
      starred: statements.flatMap((node) => (node.kind === 'import' && isStar(node) ? (node.from ?? []) : [])),
    });
  }
}

interface ModuleParts {
  /** The statements that bind each name. */
  readonly definitions: ReadonlyMap<string, Flow>;
  /** The `from … import` of each name, and all the other statements. */
  readonly taken: ReadonlyMap<string, Flow>;
  readonly rest: Flow;
  /** The modules of its `from … import *`. */
  readonly starred: readonly string[];
}

export function moduleScope(
  name: string,
  file: string,
  parent?: Scope,
  symbols = new Symbols('module', true),
): NamedScope {
  return new NamedScope(symbols, new Frame(name, file, symbols.isLibrary), parent, Infinity);
}

/** A module's code runs once, on the host, whatever thread or trace first names it. */
export function runAtTopLevel(cx: Context, body: Flow, scope: NamedScope): void {
  const { m, phase, undo, handlers, inputs, isTrial } = cx;
  const [restore, { trials, unevaluated, uncertainty, rerun, steps }, { assuming }] = [m.position(), m, inputs];
  const { diagnostics } = m.trace;
  const { length } = diagnostics;
  Object.assign(cx, { phase: 'host', undo: undefined, handlers: [], isTrial: false });
  Object.assign(m, {
    mask: Mask.all(1),
    path: m.path.chain()[0]?.from ?? m.path,
    round: undefined,
    trials: 0,
    unevaluated: 0,
    uncertainty: undefined,
    rerun: undefined,
  });
  inputs.assuming = false;
  try {
    m.undoLog.apart(() => atOnce(body(cx, scope)));
  } finally {
    restore();
    Object.assign(cx, { phase, undo, handlers, isTrial });
    Object.assign(m, { trials, unevaluated, uncertainty, rerun });
    inputs.assuming = assuming;
    // Tries are compared by their steps, and only the first of them runs the module.
    if (isTrial) m.steps = steps;
    // What is not followed there is named where it is used, if it ever is.
    // So is an error in a module that a try is the first to need, since no guess is at fault.
    const kept = diagnostics.splice(length).filter(({ severity }) => severity !== 'info' && !isTrial);
    // A package's top level does much that no kernel needs, with libraries and versions that are not here.
    diagnostics.push(
      ...(m.mode === 'inspect' ? kept.map((each) => ({ ...each, severity: 'warning' }) as const) : kept),
    );
  }
}
