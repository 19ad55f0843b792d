import type { Expr, FunctionDecl, Loop } from '../../languages/cpp/syntax/ast.ts';
import { type Node, bareType, perNode, plainName, walk } from '../../languages/cpp/syntax/walk.ts';
import { volume } from '../../machine/block.ts';
import { LIMITS } from '../../machine/limits.ts';
import { encloses } from '../../machine/span.ts';
import type { Launch } from '../../machine/trace.ts';
import { WARP } from '../../tensor/hardware.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { conditionsAt } from './conditions.ts';
import { ANY, type Interval, ZERO, combine, exactly, hull } from './interval.ts';
import { extentNamed, isSettled, shapesOf, wasMade, writtenLaunches } from './launches.ts';
import { type Declaration, isKernel } from './names.ts';
import { splitList } from './setting.ts';
import { type NodeOf, calleeName } from './source.ts';
import type { Program } from './subject.ts';
import { bitsOfType } from './type-size.ts';

const NATURAL: Interval = [0, Infinity];
const ANY_EXTENT: Interval = [1, LIMITS.threadsPerBlock];
const MOST_STEPS = 20_000;

export interface Premises {
  /** Set if the block may have any shape where the source does not show all launches. Otherwise it has that of the run. */
  readonly shape?: boolean;
  /** Set if the values of macros are not to be relied on. */
  readonly macros?: boolean;
  /** Expressions that are taken to be 0. */
  readonly zeros?: ReadonlySet<Expr>;
  /** Set if `k % stages` is taken to be no less than 0, where `k` comes from an argument. */
  readonly stages?: boolean;
  /** Variables that give a block its threads, and so are no larger than a block. */
  readonly threads?: ReadonlySet<Declaration | undefined>;
}

/**
 * The values that an integer expression may have in one instance of a kernel: in any block and any round, with any
 * arguments and data, and whether the run came there or not. It is read off the syntax.
 */
export class Bounds {
  /** What a variable is taken to hold while its own assignments, or a function's result, are worked out. */
  private readonly assumed = new Map<Declaration, Interval>();
  private readonly guarding = new Set<Node>();
  private steps = 0;

  constructor(
    private readonly program: Program,
    private readonly launch: Launch | undefined,
    private readonly open: Premises = {},
  ) {}

  of(node: Expr): Interval {
    this.steps = 0;
    return this.value(node);
  }

  private value(node: Expr): Interval {
    if (++this.steps > MOST_STEPS) return ANY;
    const own = this.open.zeros?.has(node) ? ZERO : this.unguarded(node);
    return own[0] === own[1] || this.hasZero(node) ? own : this.guarded(node, own);
  }

  /** A comparison in the source says nothing about a value that was worked out with a part left out. */
  private hasZero(node: Expr): boolean {
    const { zeros } = this.open;
    return zeros !== undefined && [...this.program.names.ingredientsOf(node)].some((part) => zeros.has(part as Expr));
  }

  private unguarded(node: Expr): Interval {
    switch (node.kind) {
      case 'integer':
      case 'bool':
        if (this.open.macros && !/^\d|^(true|false)$/.test(this.program.source.textOf(node.span))) return NATURAL;
        return [Number(node.value), Number(node.value)];
      case 'binary': {
        const left = this.value(node.left);
        const isStage = this.open.stages && node.op === '%' && left[0] === -Infinity;
        const [low, high] = combine(node.op, isStage ? NATURAL : left, this.value(node.right));
        const threads = this.launch && isThreadRank(node) ? blocksIn(this.program)(this.launch).most : Infinity;
        return [low, Math.min(high, threads - 1)];
      }
      case 'unary':
        if (node.op === '-' || node.op === '~')
          return combine('-', node.op === '-' ? ZERO : [-1, -1], this.value(node.operand));
        return node.op === '!' ? [0, 1] : node.op === '+' ? this.value(node.operand) : ANY;
      case 'conditional': {
        const condition = exactly(this.value(node.condition));
        if (!Number.isNaN(condition)) return this.value(condition ? node.then : node.otherwise);
        return hull(this.value(node.then), this.value(node.otherwise));
      }
      case 'cast':
        return this.value(node.operand);
      case 'braces':
        return node.items.length === 1 ? this.value(node.items[0]) : ANY;
      case 'sizeof': {
        const bytes = bitsOfType(this.program.names, node.operand) / 8;
        return bytes > 0 ? [bytes, bytes] : NATURAL;
      }
      case 'call':
        return this.result(node);
      case 'name':
      case 'member': {
        const declaration = node.kind === 'name' ? this.program.names.of(node) : undefined;
        const own = declaration ? this.variable(declaration, node) : this.builtIn(node);
        return declaration && this.open.threads?.has(declaration) ? clipped(own, LIMITS.threadsPerBlock) : own;
      }
      default:
        return ANY;
    }
  }

  private builtIn(node: NodeOf<'name' | 'member'>): Interval {
    if (node.kind === 'name') return node.name === 'warpSize' ? [WARP, WARP] : ANY;
    const written = extentNamed(this.program, node);
    if (written) return this.value(written);
    const object = node.object.kind === 'name' ? node.object.name : '';
    if (object === 'threadIdx' || object === 'blockDim') {
      const block = this.launch && blocksIn(this.program)(this.launch);
      const extent = block?.[this.open.shape ? 'sure' : 'likely'].at('xyz'.indexOf(node.name)) ?? ANY_EXTENT;
      return object === 'blockDim' ? extent : [0, extent[1] - 1];
    }
    return object === 'blockIdx' ? NATURAL : object === 'gridDim' ? [1, Infinity] : ANY;
  }

  /** Narrows by the comparisons of this same expression that hold wherever it is evaluated. */
  private guarded(node: Expr, own: Interval): Interval {
    let [low, high] = own;
    for (const { op, other } of conditionsAt(this.program, node)) {
      if (this.guarding.has(other) || this.hasZero(other)) continue;
      this.guarding.add(other);
      const limit = this.value(other);
      this.guarding.delete(other);
      if (op !== '>' && op !== '>=') high = Math.min(high, limit[1] - Number(op === '<'));
      if (op !== '<' && op !== '<=') low = Math.max(low, limit[0] + Number(op === '>'));
    }
    return low <= high ? [low, high] : own;
  }

  private assuming<T>(values: readonly (readonly [Declaration | undefined, Interval])[], work: () => T): T {
    const before = new Map(this.assumed);
    for (const [declaration, interval] of values) if (declaration) this.assumed.set(declaration, interval);
    const result = work();
    this.assumed.clear();
    for (const entry of before) this.assumed.set(...entry);
    return result;
  }

  private result(call: NodeOf<'call'>): Interval {
    const { names } = this.program;
    const [name, args] = [calleeName(call), call.args.map((arg) => this.value(arg))];
    const targets = names.targetsOf(call);
    if (targets.length > 0) return hull(...targets.map((fn) => this.returned(fn, call, args)));
    if (args.length === 1 && (bitsOfType(names, call.callee) >= 32 || name === 'aligned_size_t')) return args[0];
    if (args.length !== 2 || (name !== 'min' && name !== 'max')) return ANY;
    return [Math[name](args[0][0], args[1][0]), Math[name](args[0][1], args[1][1])];
  }

  private returned(fn: FunctionDecl, { callee }: NodeOf<'call'>, args: readonly Interval[]): Interval {
    const { names } = this.program;
    const params = fn.params.map((param) => names.at(param));
    if (params.some((param) => param && (this.assumed.has(param) || names.isChanged(param)))) return ANY;
    const results: Expr[] = [];
    walk(fn.body, (node) => {
      if (node.kind === 'return' && node.value) results.push(node.value);
      return node.kind !== 'lambda';
    });
    const given = ('args' in callee && callee.args) || [];
    const values = [
      ...args.map((arg, i) => [params[i], arg] as const),
      ...given.flatMap((arg, i) => (fn.template?.[i] ? [[names.at(fn.template[i]), this.value(arg)] as const] : [])),
    ];
    return results.length === 0
      ? ANY
      : this.assuming(values, () => hull(...results.map((result) => this.value(result))));
  }

  private variable(declaration: Declaration, use: Expr): Interval {
    const { role, type, value, variable } = declaration;
    const assumed = this.assumed.get(declaration);
    if (assumed) return assumed;
    if (role === 'alias' || (type?.kind === 'reference' && role !== 'parameter')) return ANY;
    const first = this.assuming([[declaration, ANY]], () =>
      role === 'parameter' || role === 'template parameter' ? this.passed(declaration) : value && this.value(value),
    );
    if (this.program.names.isChanged(declaration))
      return this.counter(declaration, first, use) ?? this.assigned(declaration, first);
    const isConstant = role === 'template parameter' || variable?.specifiers.includes('constexpr');
    const isMember = declaration.scope?.kind === 'struct' && !isConstant && !variable?.specifiers.includes('static');
    // The host can set a variable at the top of a file, as with cudaMemcpyToSymbol.
    const isSettable =
      !declaration.scope && variable && !isConstant && variable.type.kind !== 'const' && variable.specifiers.length > 0;
    if (isMember || isSettable) return ANY;
    return (isConstant && Number.isNaN(exactly(first ?? ANY)) ? this.observed(declaration) : undefined) ?? first ?? ANY;
  }

  private observed(declaration: Declaration): Interval | undefined {
    const numbers = this.program.seen
      .valuesOf(declaration, this.launch)
      .map((value) => (value instanceof Scalar ? value.data : value));
    const known = numbers.filter((n) => typeof n === 'number');
    return known.length > 0 && known.length === numbers.length ? [Math.min(...known), Math.max(...known)] : undefined;
  }

  /** What the calls from this kernel give a parameter. A kernel's own arguments may be anything. */
  private passed(declaration: Declaration): Interval {
    const { names, inputs } = this.program;
    const { scope: fn, role, name, value: fallback } = declaration;
    if (fn?.kind !== 'function') return ANY;
    const isTemplate = role === 'template parameter';
    const position = (isTemplate ? (fn.template ?? []) : fn.params).findIndex((param) => param.name === name);
    if (isKernel(fn) && !isTemplate) return ANY;
    if (isKernel(fn)) {
      const text = templateArguments(this.launch).at(position) ?? inputs.find((input) => input.name === name)?.value;
      if (text && /^-?\d+[uUlL]*$/.test(text)) return [parseInt(text), parseInt(text)];
    }
    const calls = names.callsOf(fn).filter((call) => {
      if (isKernel(fn)) return this.launch && encloses(call.span, this.launch.span);
      const kernels = names.kernelsReaching(call);
      return kernels.length === 0 || kernels.some((kernel) => kernel.name === this.launch?.kernel);
    });
    const isOnlyCalled = isKernel(fn) || names.mentionsOf(fn.name).every((mention) => names.isCallee(mention));
    if (calls.length === 0 || !isOnlyCalled) return ANY;
    const given = calls.map(
      ({ callee, args }) => (isTemplate ? ('args' in callee && callee.args) || [] : args).at(position) ?? fallback,
    );
    return hull(...given.map((arg) => (arg ? this.value(arg) : ANY)));
  }

  /** The counter of `for (i = first; i + lead < limit; i += step)`, in its body, has only the values that whole steps reach. */
  private counter(declaration: Declaration, first: Interval | undefined, use: Expr): Interval | undefined {
    const { scope, uses } = declaration;
    const { names, source } = this.program;
    if (scope?.kind !== 'loop' || !first || !source.ancestorsOf(use).includes(scope.body)) return undefined;
    const changes = uses.flatMap((each) => names.changeOf(each) ?? []);
    const [step, { condition }] = [changes.length === 1 ? this.stepOf(scope, changes[0]) : NaN, scope];
    if (!(step > 0) || condition?.kind !== 'binary' || (condition.op !== '<' && condition.op !== '<='))
      return undefined;
    const { left, right, op } = condition;
    const isSum = left.kind === 'binary' && left.op === '+' && uses.includes(left.left);
    const lead = uses.includes(left)
      ? 0
      : isSum
        ? this.assuming([[declaration, ANY]], () => this.value(left.right))[0]
        : NaN;
    if (!(lead >= 0)) return undefined;
    const last = this.value(right)[1] - lead - Number(op === '<');
    const isStrided = first[0] === first[1] && last < Infinity;
    return [first[0], Math.max(first[0], isStrided ? last - ((last - first[0]) % step) : last)];
  }

  private stepOf({ step }: Loop, change: Node): number {
    if (change !== step || !('op' in change) || change.op !== '+') return NaN;
    return change.kind === 'assign' ? exactly(this.value(change.value)) : 1;
  }

  /** The least interval that all assignments keep the variable in. A bound that goes on moving is given up. */
  private assigned(declaration: Declaration, first: Interval | undefined): Interval {
    const changes = declaration.uses.flatMap((use) => this.program.names.changeOf(use) ?? []);
    const after = (held: Interval, change: Node): Interval => {
      if (change.kind === 'increment') return combine(change.op, held, [1, 1]);
      if (change.kind !== 'assign') return ANY;
      return change.op ? combine(change.op, held, this.value(change.value)) : this.value(change.value);
    };
    const round = (held: Interval): Interval =>
      this.assuming([[declaration, held]], () => hull(held, ...changes.map((change) => after(held, change))));
    if (declaration.type && bareType(declaration.type).kind === 'pointer') return ANY;
    let held = round(first ?? ZERO);
    for (let next = round(held); next[0] < held[0] || next[1] > held[1]; next = round(held))
      held = [next[0] < held[0] ? -Infinity : held[0], next[1] > held[1] ? Infinity : held[1]];
    return held;
  }
}

/** Whether it is `threadIdx.y * blockDim.x + threadIdx.x`, in any order, which is less than the block's size. */
function isThreadRank(node: Expr): boolean {
  const spelled = (part: Expr, depth: number): string => {
    if (part.kind === 'member') return `${plainName(part.object)}.${part.name}`;
    if (part.kind !== 'binary' || depth === 0) return '';
    return [part.left, part.right]
      .map((side) => spelled(side, depth - 1))
      .sort()
      .join(part.op);
  };
  return spelled(node, 2) === 'blockDim.x*threadIdx.y+threadIdx.x';
}

function clipped([low, high]: Interval, most: number): Interval {
  return [Math.max(1, Math.min(low, most)), Math.min(high, most)];
}

/** The extents that a block may have in this instance of the kernel: at any of its launches, and with any input. */
const blocksIn = perNode((program: Program) =>
  perNode((launch: Launch): Readonly<Record<'likely' | 'sure', readonly Interval[]>> & { readonly most: number } => {
    const kernels = program.names.functionsNamed(launch.kernel).filter(isKernel);
    const ran = launch.blockDim.map((extent): Interval => [extent, extent]);
    const host = new Bounds(program, undefined);
    const shapes = [ran];
    const isAssumed = program.inputs.some(({ role, assumed }) => assumed && role === 'block size');
    let [isWritten, isShown] = [false, true];
    for (const kernel of kernels) {
      const { sites, other } = writtenLaunches(program, kernel);
      isShown &&= !other;
      for (const site of sites) {
        const isOwn = encloses(site.span, launch.span);
        isWritten ||= isOwn;
        // Another instance is bounded by its own launch.
        if (!isOwn && kernel.template && wasMade(program, kernel, site)) continue;
        const written = shapesOf(program, site.config[1]);
        const boundOf = (extent: Expr | undefined, axis: number): Interval => {
          const bound: Interval = extent ? host.of(extent) : [1, 1];
          const isAsRun =
            isOwn &&
            extent &&
            written?.length === 1 &&
            (kernel.template || bound[1] === Infinity) &&
            isSettled(program, extent);
          return isAsRun ? ran[axis] : bound;
        };
        if (!written && !isAssumed) shapes.push(ran.map(() => ANY_EXTENT));
        isShown &&= written !== undefined;
        for (const extents of written ?? []) shapes.push(ran.map((_, axis) => boundOf(extents.at(axis), axis)));
      }
    }
    const limits = kernels.map(({ launchBounds: [most] = [] }) =>
      most ? new Bounds(program, launch).of(most)[1] : Infinity,
    );
    const most = Math.min(LIMITS.threadsPerBlock, Math.max(...limits, volume(launch.blockDim)));
    const likely = ran.map((_, axis) => clipped(hull(...shapes.map((shape) => shape[axis])), most));
    return { most, likely, sure: isShown && (isWritten || !isAssumed) ? likely : ran.map(() => [1, most]) };
  }),
);

/** Of an instance such as `sgemm<128, Tile<4, 4>>`. */
function templateArguments(launch: Launch | undefined): string[] {
  return splitList(/<(.*)>$/s.exec(launch?.instance ?? '')?.[1] ?? '').filter((arg) => arg !== '');
}
