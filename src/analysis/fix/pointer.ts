import type { Asm, Expr } from '../../languages/cpp/syntax/ast.ts';
import { type Node, bareType, isReference } from '../../languages/cpp/syntax/walk.ts';
import { type Element, type Shape, asInteger, isConversion, isConvertingPtx, shapeAs } from './array-use.ts';
import { Bounds } from './bounds.ts';
import { isOnlyCalled, requireEditable } from './callers.ts';
import { requireAllRead } from './hidden.ts';
import { exactly } from './interval.ts';
import type { Declaration } from './names.ts';
import { type NodeOf, calleeName, isZero } from './source.ts';
import { type Program, refuse } from './subject.ts';

/** A step from one element to another: `index` times `stride` elements. Without an index it may be any distance. */
export interface Move {
  readonly node: Node;
  readonly index?: Expr | number;
  readonly stride: number;
}

/** An expression on the way to a sink that gives its address or its element, and those of no other memory. */
export interface Site extends Shape {
  readonly node: Node;
  /** How many of the sink's moves come before it. */
  readonly moves: number;
}

/** An argument of a call, as the parameter that it becomes. */
export interface Entry {
  readonly call: Node;
  readonly param: Declaration;
}

/** A site in a helper. It gives no other memory if all calls of the helpers on the way there are for this array. */
export interface HelperSite extends Site {
  readonly entries: readonly Entry[];
}

/** A place where memory is read or written through an address that was taken of an array. */
export interface Sink {
  readonly node: Node;
  /** In elements of the array; NaN if it may vary. */
  readonly width: number;
  /** What was added to the address on the way here. */
  readonly moves: readonly Move[];
  /** For wmma, which reads a whole tile: its leading dimension. */
  readonly leading?: Expr;
  /** Set for TMA, which copies a whole box as its tensor map says. */
  readonly isTensorCopy?: boolean;
  /** Set if the address comes through a function or a choice, by which others may come too. */
  readonly isShared: boolean;
  /** Set if those may be addresses of other memory. */
  readonly isMixed: boolean;
  /** In order, from the last variable that held the address. */
  readonly sites: readonly Site[];
  /** Those that follow, up to the first choice between addresses. */
  readonly helperSites: readonly HelperSite[];
}

interface Held extends Shape {
  readonly moves: readonly Move[];
  readonly isShared: boolean;
  readonly isMixed: boolean;
  readonly sites: readonly Site[];
  readonly helperSites: readonly HelperSite[];
  /** Absent past a choice between addresses. */
  readonly entries?: readonly Entry[];
  /** The variables and parameters on the way here, and the calls that were entered. */
  readonly through: readonly Declaration[];
  readonly calls: readonly Node[];
}

const MIXED = { isShared: true, isMixed: true, entries: undefined };
const MOST_STEPS = 5000;
const ATOMIC = /^atomic[A-Z]\w*$/;
const WMMA = /^(load|store)_matrix_sync$/;
const PTX_ACCESS = /^(?:@!?\w+\s+)?((?:ld|st|ldmatrix|stmatrix|atom|red|cp\.async\.c[ag])\.\S*)/;

/** The bytes that one thread moves with a PTX instruction. */
function bytesOfPtx(opcode: string, operands: string): number {
  if (opcode.startsWith('cp.async')) return Number(/\]\s*,\s*(4|8|16)\b/.exec(operands)?.[1] ?? 16);
  if (opcode.includes('matrix')) return 16;
  const bits = Number(/\.[a-z]+(\d+)(x2)?$/.exec(opcode)?.[1] ?? 128) * (opcode.endsWith('x2') ? 2 : 1);
  return (bits / 8) * Number(/\.v(\d)\./.exec(opcode)?.[1] ?? 1);
}

/** The variable that an address such as `&a[i]` or `a + i` starts from. */
function startOf(program: Program, address: Expr | undefined): Declaration | undefined {
  if (address?.kind === 'binary' && address.op === '+') return startOf(program, address.left);
  if (address?.kind === 'unary' && address.op === '&' && address.operand.kind === 'index')
    return startOf(program, address.operand.object);
  const start = address?.kind === 'name' ? program.names.of(address) : undefined;
  return start?.type?.kind === 'array' || start?.type?.kind === 'pointer' ? start : undefined;
}

/** Whether every call of its function gives a parameter an address from the same variable. */
function hasOneSource(program: Program, { scope: fn, name }: Declaration): boolean {
  const { names } = program;
  if (fn?.kind !== 'function' || !isOnlyCalled(program, fn)) return false;
  const position = fn.params.findIndex((param) => param.name === name);
  const starts = new Set(names.callsOf(fn).map(({ args }) => startOf(program, args.at(position))));
  return starts.size === 1 && !starts.has(undefined);
}

/** Follows an element of an array, or an address in it, to all that is done with it. It refuses what it does not know. */
class Follower {
  readonly sinks: Sink[] = [];
  private steps = 0;

  constructor(
    private readonly program: Program,
    private readonly element: Element,
    /** The file of the array. */
    private readonly home: string,
  ) {}

  private lose({ span }: Node, what = 'uses an address in it in a way that cannot be followed'): never {
    refuse(`${this.program.source.placeOf(span)} ${what}`);
  }

  private sink(
    node: Node,
    { moves, isShared, isMixed, sites, helperSites }: Held,
    width: number,
    leading?: Expr,
  ): void {
    this.sinks.push({ node, width, moves, isShared, isMixed, leading, sites, helperSites });
  }

  private copy(node: Node, { moves, isShared, isMixed }: Held): void {
    this.sinks.push({
      node,
      width: 128 / this.element.bits,
      moves,
      isShared,
      isMixed,
      sites: [],
      helperSites: [],
      isTensorCopy: true,
    });
  }

  follow(node: Node, given: Held): void {
    const parent = this.program.source.parentOf(node);
    if (!parent || ++this.steps > MOST_STEPS) this.lose(node);
    if (parent.kind === 'sizeof' || parent.kind === 'decltype') return;
    const { strides, width, isInteger, moves, isShared, entries } = given;
    const site = { node, strides, width, isInteger, moves: moves.length };
    const held = isShared
      ? { ...given, helperSites: [...given.helperSites, ...(entries ? [{ ...site, entries }] : [])] }
      : { ...given, sites: [...given.sites, site] };
    if (parent.kind === 'conditional' && parent.condition !== node) return this.follow(parent, { ...held, ...MIXED });
    if (held.strides.length === 0) this.followElement(node, parent, held);
    else this.followAddress(node, parent, held);
  }

  /** An element is read or written where it stands, unless something refers to it. */
  private followElement(node: Node, parent: Node, held: Held): void {
    const { names, source } = this.program;
    const refers = ({ type }: Pick<Declaration, 'type'>): boolean => type !== undefined && isReference(type);
    if (parent.kind === 'unary' && parent.op === '&') return this.follow(parent, { ...held, strides: [held.width] });
    const shape = parent.kind === 'cast' ? shapeAs(this.program, parent, parent.type, held, this.element) : undefined;
    if (shape) return this.follow(parent, { ...held, ...shape });
    if (parent.kind === 'member') {
      let field: Node = parent;
      for (
        let above = source.parentOf(field);
        above && 'object' in above && above.object === field;
        above = source.parentOf(field)
      )
        field = above;
      const above = source.parentOf(field);
      const isArray = names.meaningsOf(field).some(({ type }) => type?.kind === 'array');
      if (isArray || (above?.kind === 'unary' && above.op === '&'))
        this.lose(field, 'takes the address of a part of an element');
    }
    if (parent.kind === 'variable' && refers(parent)) return this.hold(parent, names.at(parent), held);
    if (parent.kind === 'return') {
      const fn = source.ancestorsOf(parent).find((above) => above.kind === 'function');
      if (fn && refers({ type: fn.returns })) return this.giveBack(parent, held);
    }
    if (parent.kind === 'call')
      for (const param of names.parametersFor(parent, node).filter(refers))
        this.hold(parent, param, this.entering(parent, param, held));
    this.sink(node, held, held.width);
  }

  private followAddress(node: Node, parent: Node, held: Held): void {
    const { names } = this.program;
    const [stride, ...inner] = held.strides;
    const moved = (index: Expr | undefined, sign = 1): Held =>
      isZero(index) ? held : { ...held, moves: [...held.moves, { node: parent, index, stride: sign * stride }] };
    if (inner.length > 0 && parent.kind !== 'cast' && parent.kind !== 'call')
      this.lose(node, 'takes a pointer to whole rows of it');
    switch (parent.kind) {
      case 'index':
        return parent.object === node && !held.isInteger
          ? this.follow(parent, { ...moved(parent.index), strides: [] })
          : this.lose(parent);
      case 'unary':
        return parent.op === '*' ? this.follow(parent, { ...held, strides: [] }) : this.lose(parent);
      case 'member':
        return this.followElement(node, parent, { ...held, strides: [] });
      case 'binary':
        if (parent.op === '+') return this.follow(parent, moved(parent.left === node ? parent.right : parent.left));
        return parent.op === '-' && parent.left === node && !names.of(parent.right)?.type?.kind.match(/pointer|array/)
          ? this.follow(parent, moved(parent.right, -1))
          : this.lose(parent);
      case 'cast':
        return this.follow(parent, {
          ...held,
          ...(shapeAs(this.program, parent, parent.type, held, this.element) ?? this.lose(parent)),
        });
      case 'variable':
        return this.hold(parent, names.at(parent), held);
      case 'assign': {
        if (parent.target === node) return;
        const target = parent.target.kind === 'index' ? parent.target.object : parent.target;
        return parent.op
          ? this.lose(parent)
          : this.hold(parent, names.of(target), { ...held, ...MIXED }, target !== parent.target);
      }
      case 'increment':
        return this.follow(parent, held);
      case 'expression':
      case 'loop':
        return;
      case 'return':
        return this.giveBack(parent, held);
      case 'call':
        return this.pass(parent, node, held);
      case 'asm':
        return this.passToPtx(parent, node, held);
      default:
        this.lose(parent);
    }
  }

  private entering(call: Node, param: Declaration, held: Held): Held {
    const isMixed = held.isMixed || !hasOneSource(this.program, param);
    return {
      ...held,
      isShared: true,
      isMixed,
      calls: [...held.calls, call],
      entries: held.entries && [...held.entries, { call, param }],
    };
  }

  /** With `isTable`, it goes into one element of a local array. */
  private hold(at: Node, holder: Declaration | undefined, given: Held, isTable = false): void {
    const { names, source } = this.program;
    if (
      !holder?.scope ||
      holder.scope.kind === 'struct' ||
      (holder.role === 'parameter' && at.kind !== 'call' && holder.type && (isTable || isReference(holder.type)))
    )
      this.lose(at, 'keeps an address in it where that cannot be followed');
    if (isTable !== (holder.type?.kind === 'array' && holder.role === 'variable')) this.lose(at);
    requireAllRead(this.program, holder);
    const isAddress = given.strides.length > 0;
    const places = holder.uses.map((use) => {
      const parent = source.parentOf(use);
      return !isTable ? use : parent?.kind === 'index' && parent.object === use ? parent : this.lose(use);
    });
    const changes = isAddress ? places.flatMap((place) => names.changeOf(place as Expr) ?? []) : [];
    const steps = changes.filter((change) => change.kind === 'increment' || (change.kind === 'assign' && change.op));
    const step = holder.role !== 'alias' && given.through.includes(holder) ? at : steps.at(0);
    const isShared = given.isShared || steps.length < changes.length;
    if (given.through.filter((other) => other === holder).length > 1) return;
    const isVoid =
      holder.type?.kind === 'pointer' &&
      bareType(holder.type.of).kind === 'fundamental' &&
      source.textOf(holder.type.span).includes('void');
    const held: Held = {
      ...given,
      strides: isVoid ? [NaN] : given.strides,
      moves: step ? [...given.moves, { node: step, stride: 1 }] : given.moves,
      isShared,
      isMixed: given.isMixed || steps.length < changes.length,
      sites: isShared ? given.sites : [],
      entries: steps.length < changes.length ? undefined : given.entries,
      through: [...given.through, holder],
    };
    for (const place of places) this.follow(place, held);
  }

  /** A function gives an address that it was passed back to that call, and one of its own to every call. */
  private giveBack(statement: Node, held: Held): void {
    const { names, source } = this.program;
    const fn = source.ancestorsOf(statement).find((above) => above.kind === 'function');
    const calls = held.calls.length > 0 ? held.calls.slice(-1) : fn ? names.callsOf(fn) : [];
    if (calls.length === 0) this.lose(statement);
    for (const call of calls) this.follow(call, { ...held, ...MIXED, calls: held.calls.slice(0, -1) });
  }

  private pass(call: NodeOf<'call'>, argument: Node, held: Held): void {
    const { names } = this.program;
    const name = calleeName(call);
    if (isConversion(this.program, call)) return this.follow(call, { ...held, ...asInteger(this.element) });
    const params = names.parametersFor(call, argument);
    if (held.strides.length > 1 && params.length > 0) {
      for (const fn of names.targetsOf(call)) requireEditable(this.program, fn, this.home);
      this.lose(argument, 'passes its rows to a function that may be given others');
    }
    if (params.length > 0) return params.forEach((param) => this.hold(call, param, this.entering(call, param, held)));
    if (
      call.args.length === 1 &&
      call.callee.kind !== 'member' &&
      held.isInteger &&
      /^(u?int(32|64)_t|unsigned.*|size_t)$/.test(this.program.source.textOf(call.callee.span))
    )
      return this.follow(call, held);
    if (name.startsWith('cp_async_bulk_tensor_')) return this.copy(call, held);
    if (ATOMIC.test(name)) return this.sink(call, held, held.width);
    if (WMMA.test(name) && call.args.length > 2)
      return this.sink(call, held, held.width === 1 ? 128 / this.element.bits : NaN, call.args[2]);
    const size = /^(__pipeline_)?memcpy_async$/.test(name) && call.args[0] === argument ? call.args.at(2) : undefined;
    const bytes = size ? exactly(new Bounds(this.program, this.element.launch).of(size)) : NaN;
    if (bytes <= 16) return this.sink(call, held, (8 * bytes) / this.element.bits);
    this.lose(call, `hands this memory to \`${name}\`, which would not follow a new layout`);
  }

  private passToPtx(asm: Asm, operand: Node, held: Held): void {
    const operands = [...asm.outputs, ...asm.inputs].map(({ value }) => value);
    const position = operands.findIndex((value) => value === operand);
    if (position < asm.outputs.length)
      return asm.outputs[position].constraint.includes('+') ? this.lose(asm) : undefined;
    if (isConvertingPtx(asm.text)) {
      for (const { value } of asm.outputs)
        this.hold(asm, this.program.names.of(value), { ...held, ...asInteger(this.element) });
      return;
    }
    if (asm.text.includes('cp.async.bulk.tensor.')) return this.copy(asm, held);
    const mention = new RegExp(`%${position}\\b`, 'g');
    for (const statement of asm.text.split(';').filter((text) => text.match(mention))) {
      const opcode = PTX_ACCESS.exec(statement.replace(/^[\s{}]+/, ''))?.[1];
      const address = new RegExp(`\\[\\s*%${position}\\s*(?:\\+\\s*(%?)(\\d+)\\s*)?\\]`).exec(statement);
      if (!opcode || !address || statement.match(mention)?.length !== 1)
        this.lose(
          asm,
          `hands this memory to \`${/[a-z][\w.:]*/.exec(statement)?.[0].split('.', 3).join('.')}\`, which would not follow a new layout`,
        );
      const [, isOperand, offset] = address;
      const move = {
        node: asm,
        index: isOperand ? operands[Number(offset)] : Number(offset),
        stride: 8 / this.element.bits,
      };
      const moves = Number(offset) > 0 || isOperand ? [...held.moves, move] : held.moves;
      this.sink(asm, { ...held, moves }, (8 * bytesOfPtx(opcode, statement)) / this.element.bits);
    }
  }
}

/** Every place, run or not, where the element or the address that `node` gives is used to reach memory. */
export function sinksOf(
  program: Program,
  node: Node,
  { strides, width, isInteger }: Shape,
  element: Element,
  home = node.span.file,
): Sink[] {
  const follower = new Follower(program, element, home);
  follower.follow(node, {
    strides,
    width,
    isInteger,
    moves: [],
    isShared: false,
    isMixed: false,
    sites: [],
    helperSites: [],
    entries: [],
    through: [],
    calls: [],
  });
  return follower.sinks;
}
