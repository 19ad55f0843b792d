import { cuteFunctions } from '../../cute/table.ts';
import type { Expr, FunctionDecl } from '../../languages/cpp/syntax/ast.ts';
import { bareType, perNode } from '../../languages/cpp/syntax/walk.ts';
import { type Span, encloses } from '../../machine/span.ts';
import { hiddenMention } from './hidden.ts';
import type { Declaration } from './names.ts';
import { type NodeOf, type Source, calleeName } from './source.ts';
import type { Program } from './subject.ts';

/** The launches of a kernel as the source writes them, run or not. */
export interface WrittenLaunches {
  readonly sites: readonly NodeOf<'launch'>[];
  /** The sizes of dynamic shared memory that `cudaFuncSetAttribute` allows it. */
  readonly allowances: readonly Expr[];
  /** A mention of the kernel that may launch it in another way than `<<<…>>>`. */
  readonly other?: Span;
}

const attributesIn = perNode((source: Source) =>
  source.all('call').filter((call) => calleeName(call) === 'cudaFuncSetAttribute' && call.args.length === 3),
);

export function writtenLaunches({ source, names }: Program, kernel: FunctionDecl): WrittenLaunches {
  const sites = names.callsOf(kernel).filter((call) => call.kind === 'launch');
  const attributes = attributesIn(source).filter(({ args }) => names.mentionedBy(args[0]).has(kernel.name));
  const accounted = [...sites.map(({ callee }) => callee), ...attributes.map(({ args }) => args[0])].map((node) =>
    names.ingredientsOf(node),
  );
  return {
    sites,
    allowances: attributes.flatMap(({ args: [, attribute, size] }) =>
      attribute.kind === 'name' && attribute.name.includes('MaxDynamic') ? size : [],
    ),
    other:
      names.mentionsOf(kernel.name).find((mention) => !accounted.some((nodes) => nodes.has(mention)))?.span ??
      hiddenMention(source, kernel.name),
  };
}

export function wasMade({ seen }: Program, kernel: FunctionDecl, { span }: Pick<Expr, 'span'>): boolean {
  return seen.launchesOf(kernel.name).some((launch) => encloses(span, launch.span));
}

/** The extents of a block, from x on. One that is absent is 1. */
type Extents = readonly (Expr | undefined)[];

/** What a `dim3`, or the number that stands for one, may hold: as it is made, passed or assigned. Undefined if that is not shown. */
export function shapesOf(program: Program, block: Expr | undefined, depth = 0): Extents[] | undefined {
  const { names, source } = program;
  if (!block || depth > 8) return undefined;
  if (block.kind === 'braces') return [block.items];
  if (block.kind === 'call' && calleeName(block) === 'dim3') return [block.args];
  const declared = names.of(block);
  const type = declared?.type && bareType(declared.type);
  if (!declared || !(isDim3(declared) || type?.kind === 'auto')) return [[block]];
  const { scope: fn, role, variable, uses } = declared;
  const inner = (value: Expr | undefined): Extents[] | undefined => shapesOf(program, value, depth + 1);
  const args = variable?.init?.args ?? [];
  const calls = role === 'parameter' && fn?.kind === 'function' ? names.callsOf(fn) : [];
  const position = fn?.kind === 'function' ? fn.params.findIndex(({ name }) => name === declared.name) : -1;
  const first = variable
    ? [args.length === 1 ? inner(args[0]) : [args]]
    : calls.map((call) => inner(call.args[position]));
  const assigned = uses.map((use) => {
    const parent = source.parentOf(use);
    const field = parent?.kind === 'member' ? parent : undefined;
    const change = names.changeOf(field ?? use);
    if (!change) return [];
    if (change.kind !== 'assign' || change.op) return undefined;
    return field ? [[...'xyz'].map((axis) => (axis === field.name ? change.value : undefined))] : inner(change.value);
  });
  const all = [...first, ...assigned];
  return first.length > 0 && all.every((shapes) => shapes !== undefined) ? all.flat() : undefined;
}

function isDim3({ type }: Pick<Declaration, 'type'>): boolean {
  const bare = type && bareType(type);
  return bare?.kind === 'name' && bare.name === 'dim3';
}

/** Undefined unless the block has only one shape. */
export function extentsOf(program: Program, block: Expr): Expr[] | undefined {
  const shapes = shapesOf(program, block);
  return shapes?.length === 1 ? shapes[0].filter((extent) => extent !== undefined) : undefined;
}

/** The expression behind `block.x`. */
export function extentNamed(program: Program, { object, name }: NodeOf<'member'>): Expr | undefined {
  const isExtent = /^[xyz]$/.test(name) && isDim3(program.names.of(object) ?? {});
  return isExtent ? extentsOf(program, object)?.at('xyz'.indexOf(name)) : undefined;
}

/** Whether the expression has one value in each instance of its templates, whatever the program's input is. */
export function isSettled(program: Program, node: Expr, depth = 0): boolean {
  const all = (...parts: readonly (Expr | undefined)[]): boolean =>
    depth < 64 && parts.every((part) => part && isSettled(program, part, depth + 1));
  switch (node.kind) {
    case 'integer':
    case 'bool':
    case 'sizeof':
      return true;
    case 'binary':
      return all(node.left, node.right);
    case 'conditional':
      return all(node.condition, node.then, node.otherwise);
    case 'cast':
      return all(node.operand);
    case 'braces':
      return all(...node.items);
    case 'member':
      return all(extentNamed(program, node));
    case 'call': {
      const targets = program.names.targetsOf(node);
      const isPlain =
        targets.length > 0
          ? targets.every(({ specifiers }) => specifiers.includes('constexpr'))
          : node.callee.kind === 'fundamental' ||
            /^(min|max|size_t)$/.test(calleeName(node)) ||
            cuteFunctions.has(calleeName(node));
      return isPlain && all(...node.args);
    }
    case 'name': {
      const meanings = program.names.meaningsOf(node);
      // A library's constant, such as `cosize_v<L>` or `Tile::kThreads`, has no declaration here.
      if (meanings.length === 0) return node.args !== undefined || node.scope !== undefined;
      return meanings.every((declared) => {
        const { role, variable, value } = declared;
        if (role !== 'variable') return role !== 'parameter';
        return variable?.specifiers.includes('constexpr') || (!program.names.isChanged(declared) && all(value));
      });
    }
    default:
      return false;
  }
}
