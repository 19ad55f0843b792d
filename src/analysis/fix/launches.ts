import type { Expr, FunctionDecl } from '../../languages/cpp/syntax/ast.ts';
import { bareType, perNode } from '../../languages/cpp/syntax/walk.ts';
import { type Span, encloses } from '../../machine/span.ts';
import { hiddenMention } from './hidden.ts';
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

/** The extents of a `dim3`, or the number that stands for one. Undefined if it may be changed after it is made. */
export function extentsOf(program: Program, block: Expr): readonly Expr[] | undefined {
  const { names, source } = program;
  if (block.kind === 'braces') return block.items;
  if (block.kind === 'call' && calleeName(block) === 'dim3') return block.args;
  const declared = names.of(block);
  const type = declared?.type && bareType(declared.type);
  const args = declared?.variable?.init?.args;
  const isDim3 = type?.kind === 'name' && type.name === 'dim3';
  if (!declared || !(isDim3 || type?.kind === 'auto')) return [block];
  const isWritten = (use: Expr): boolean => {
    const parent = source.parentOf(use);
    return names.changeOf(parent?.kind === 'member' ? parent : use) !== undefined;
  };
  if (!args || declared.uses.some(isWritten)) return undefined;
  return args.length === 1 ? extentsOf(program, args[0]) : args;
}

/** The expression behind `block.x`. */
export function extentNamed(program: Program, { object, name }: NodeOf<'member'>): Expr | undefined {
  const extents = /^[xyz]$/.test(name) ? extentsOf(program, object) : undefined;
  const declared = program.names.of(object)?.type;
  const type = declared && bareType(declared);
  return type?.kind === 'name' && type.name === 'dim3' ? extents?.at('xyz'.indexOf(name)) : undefined;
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
          : node.callee.kind === 'fundamental' || /^(min|max|ceil_div|(co)?size|size_t)$/.test(calleeName(node));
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
